"""Finding the lexicon's words in a sentence: inflected, multi-word and discontinuous ones too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..text.lemmatizer import lemmatize
from ..text.tokenization import tokenize
from ..text.words import Word, normalize
from .records import Spans, TargetCandidate

MAX_GAP_TOKENS = 4
"""How many tokens may separate the words of a verb or an idiom, as in `pick the old box up`."""

_INFLECTED_PARTS_OF_SPEECH = ("n", "v", "a")
_SEPARABLE_PARTS_OF_SPEECH = ("v", "idio")
_WILDCARDS = {"one's", "someone's", "oneself", "someone", "something"}


class Token(NamedTuple):
    form: str
    start: int
    stop: int


def find_tokens(sentence: str) -> list[Token]:
    """Return the tokens of `sentence`, normalised, with their offsets."""
    text = sentence.replace("’", "'")
    tokens, stop = [], 0
    for form in tokenize(text):
        start = text.index(form, stop)
        stop = start + len(form)
        tokens.append(Token(normalize(form), start, stop))
    return tokens


class LexiconMatcher:
    """Matches `words` in sentences of `language`. Hyphens count as spaces on both sides."""

    def __init__(self, words: Iterable[Word], language: str) -> None:
        self._language = language
        self._patterns: dict[str, list[tuple[Word, list[str]]]] = defaultdict(list)
        for word in words:
            lemma = " ".join(part for part in word.lemma.split() if part not in _WILDCARDS)
            forms = [token.form for token in _split_compounds(find_tokens(lemma or word.lemma))]
            if forms:
                self._patterns[forms[0]].append((word, forms))

    def find_candidates(self, sentence: str) -> list[TargetCandidate]:
        """Return every match in `sentence`. Matches may overlap, or differ in part of speech."""
        tokens = _split_compounds(find_tokens(sentence))
        lemmas = [_list_lemmas(token.form, self._language) for token in tokens]
        candidates = []
        for index, token in enumerate(tokens):
            for lemma in lemmas[index]:
                for word, forms in self._patterns.get(lemma, ()):
                    if len(forms) == 1 and not self._is_form_of(token.form, word, lemma):
                        continue
                    candidates += [
                        TargetCandidate(_join_tokens(tokens, indexes), word)
                        for indexes in _match_pattern(word, forms, lemmas, index)
                    ]
        return candidates

    def find_words(self, target: str) -> list[Word]:
        """Return the words that match from the first to the last token of `target`."""
        tokens = _split_compounds(find_tokens(target))
        return [
            word
            for spans, word in self.find_candidates(target)
            if (spans[0][0], spans[-1][1]) == (tokens[0].start, tokens[-1].stop)
        ]

    def _is_form_of(self, form: str, word: Word, lemma: str) -> bool:
        return form == lemma or lemmatize(form, word.pos, self._language) == lemma


@lru_cache(maxsize=2**16)
def _list_lemmas(form: str, language: str) -> tuple[str, ...]:
    lemmas = (lemmatize(form, pos, language) for pos in _INFLECTED_PARTS_OF_SPEECH)
    return tuple(dict.fromkeys([form, *lemmas]))


def _split_compounds(tokens: list[Token]) -> list[Token]:
    """Split hyphenated tokens into their words, and drop the hyphens."""
    parts = []
    for token in tokens:
        if len(token.form) != token.stop - token.start:
            parts.append(token)  # normalisation changed its length, so inner offsets are unknown
            continue
        start = token.start
        for form in token.form.split("-"):
            if form:
                parts.append(Token(form, start, start + len(form)))
            start += len(form) + 1
    return parts


def _match_pattern(
    word: Word, forms: list[str], lemmas: list[tuple[str, ...]], first_index: int
) -> Iterator[list[int]]:
    """Yield the token indexes of `forms` from `first_index`, each at its nearest occurrence."""
    indexes = [first_index]
    gap_allowance = MAX_GAP_TOKENS if word.pos in _SEPARABLE_PARTS_OF_SPEECH else 0
    for form in forms[1:]:
        reach = range(indexes[-1] + 1, min(indexes[-1] + 2 + gap_allowance, len(lemmas)))
        index = next((index for index in reach if form in lemmas[index]), None)
        if index is None:
            return
        gap_allowance -= index - reach.start
        indexes.append(index)
    yield indexes


def _join_tokens(tokens: list[Token], indexes: list[int]) -> Spans:
    spans: list[tuple[int, int]] = []
    for index in indexes:
        start = spans.pop()[0] if index - 1 in indexes else tokens[index].start
        spans.append((start, tokens[index].stop))
    return tuple(spans)


def merge_spans(sentence: str, spans: Iterable[tuple[int, int]]) -> Spans:
    """Sort `spans`, and join those that only spaces or hyphens separate, as matches are."""
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        if merged and not sentence[merged[-1][1] : start].strip(" -"):
            start, previous_stop = merged.pop()
            stop = max(stop, previous_stop)
        merged.append((start, stop))
    return tuple(merged)
