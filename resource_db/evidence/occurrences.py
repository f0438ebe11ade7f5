"""A word's occurrences in a corpus, and frame-independent penalties on them as examples."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..corpora.alignment import find_character_spans
from ..corpora.records import Corpus, TokenType
from ..corpora.token_index import TokenIndex
from ..text.words import Word
from .config import PENALTIES, SAMPLING
from .context_features import TokenContext


class Occurrence(NamedTuple):
    """A word that spans `tokens[first_index]` to `tokens[last_index]` of a corpus sentence."""

    sentence_number: int
    tokens: list[TokenType]
    first_index: int
    last_index: int

    def get_context(self, use_lemmas: bool) -> TokenContext:
        """Return the word's context, as lemmas if `use_lemmas` and else as lower-case forms."""
        texts = [token.lemma if use_lemmas else token.form.lower() for token in self.tokens]
        return TokenContext(
            texts[: self.first_index], texts[self.first_index], texts[self.last_index + 1 :]
        )

    def find_character_spans(self, text: str, word: Word) -> list[tuple[int, int]]:
        """Return the (start, stop) offsets of `word` in the sentence's `text`."""
        return find_character_spans(text, self.tokens, word, self.first_index, self.last_index)


def find_occurrences(subcorpus: Corpus, word: Word) -> list[Occurrence]:
    """Return the occurrences of `word` in `subcorpus`, in corpus order."""
    first_positions, last_positions = TokenIndex(subcorpus).find_spans(word)
    spans = zip(first_positions.tolist(), last_positions.tolist(), strict=True)
    return _build_occurrences(subcorpus, spans)


def sample_background_occurrences(subcorpus: Corpus) -> list[Occurrence]:
    """Return a systematic sample of the longer words in `subcorpus`, mostly content words."""
    min_length = SAMPLING.min_background_word_length
    is_long_word = np.array(
        [token.form.isalpha() and len(token.form) >= min_length for token in subcorpus.types], bool
    )
    positions = np.flatnonzero(is_long_word[subcorpus.tokens])[:: SAMPLING.background_stride]
    return _build_occurrences(subcorpus, ((position, position) for position in positions.tolist()))


def compute_readability_penalty(occurrence: Occurrence) -> float:
    """Return 0 for a complete sentence of medium length and plain words, and more otherwise."""
    forms = [token.form for token in occurrence.tokens]
    length_ratio = max(len(forms) / PENALTIES.max_tokens, PENALTIES.min_tokens / len(forms), 1)
    symbol_count = sum(not form.isalpha() or (len(form) > 1 and form.isupper()) for form in forms)
    excess_symbol_fraction = max(symbol_count / len(forms) - PENALTIES.max_symbol_fraction, 0)
    open_end_count = forms[0][:1].islower() + forms[-1][-1:].isalnum()
    target = occurrence.tokens[occurrence.first_index]
    is_capitalized = occurrence.first_index > 0 and target.form[:1].isupper()
    is_name = target.upos == "PROPN" or is_capitalized
    return (
        PENALTIES.length_weight * math.log(length_ratio)
        + PENALTIES.symbol_weight * excess_symbol_fraction
        + PENALTIES.fragment_weight * open_end_count
        + PENALTIES.proper_name_weight * is_name
    )


def compute_pos_penalties(
    word: Word, type_counts: Iterable[tuple[TokenType, int]]
) -> dict[str, float]:
    """Map each lower-case form to -log P(part of speech of `word` | form), smoothed and capped.

    The probability is estimated from the tagged types in `type_counts`.
    """
    tagged_counts = Counter[str]()
    matching_counts = Counter[str]()
    for token, count in type_counts:
        if token.word.pos and word.pos:
            form = token.form.lower()
            tagged_counts[form] += count
            matching_counts[form] += count * (token.word.pos == word.pos)
    penalties = {}
    for form, count in tagged_counts.items():
        ratio = (count + PENALTIES.pos_smoothing) / (
            matching_counts[form] + PENALTIES.pos_smoothing
        )
        penalties[form] = min(math.log(ratio), PENALTIES.max_pos_penalty)
    return penalties


def _build_occurrences(subcorpus: Corpus, spans: Iterable[tuple[int, int]]) -> list[Occurrence]:
    """Convert `spans`, the (first, last) token positions in `subcorpus`, to occurrences."""
    tokens = list(map(subcorpus.types.__getitem__, subcorpus.tokens.tolist()))
    starts = subcorpus.starts.tolist()
    # A subcorpus stores the original sentence numbers as its document ids.
    sentence_numbers = subcorpus.documents.tolist()
    sentence_indexes = np.repeat(np.arange(len(sentence_numbers)), subcorpus.lengths)
    occurrences = []
    for first_position, last_position in sorted(set(spans)):
        index = int(sentence_indexes[first_position])
        start = starts[index]
        occurrences.append(
            Occurrence(
                sentence_number=sentence_numbers[index],
                tokens=tokens[start : starts[index + 1]],
                first_index=first_position - start,
                last_index=last_position - start,
            )
        )
    return occurrences
