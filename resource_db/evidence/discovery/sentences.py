"""Selecting corpus sentences that illustrate a group of words."""

from collections.abc import Collection, Sequence

from ...corpora.queries import read_sentence_texts
from ...corpora.sentence_index import load_sentence_index, sample_evenly
from ...db.engine import Store
from ...db.records import Resource
from ...progress import Reporter
from ...text.words import Word
from ..occurrences import Occurrence, compute_readability_penalty, find_occurrences

SAMPLE_SIZE = 40
MAX_SENTENCES = 3


class SentenceSelector:
    """Selects sentences from `corpora`."""

    def __init__(self, store: Store, reporter: Reporter, corpora: Sequence[Resource]) -> None:
        self._store = store
        self._indexes = [
            (corpus, load_sentence_index(store, reporter, corpus)) for corpus in corpora
        ]

    def select_sentences(self, words: Sequence[Word]) -> list[str]:
        """Return a distinct sentence for each of the first `MAX_SENTENCES` `words` that has one."""
        lemmas = {word.lemma for word in words}
        sentences: list[str] = []
        for word in words:
            sentence = self._find_best_sentence(word, lemmas - {word.lemma})
            if sentence and sentence not in sentences:
                sentences.append(sentence)
            if len(sentences) == MAX_SENTENCES:
                break
        return sentences

    def _find_best_sentence(self, word: Word, related_lemmas: Collection[str]) -> str | None:
        """Return the best of a sample from the corpus that has `word` most often."""
        if not self._indexes:
            return None
        matches = [(corpus, index, index.find_sentences(word)) for corpus, index in self._indexes]
        corpus, index, numbers = max(matches, key=lambda match: len(match[2]))
        if not len(numbers):
            return None

        def score_occurrence(occurrence: Occurrence) -> float:
            # Another word of the group suggests that the sentence has the group's sense.
            has_related = any(token.lemma in related_lemmas for token in occurrence.tokens)
            return has_related - compute_readability_penalty(occurrence)

        subcorpus = index.extract_subcorpus(sample_evenly(numbers, SAMPLE_SIZE))
        best = max(find_occurrences(subcorpus, word), key=score_occurrence, default=None)
        return read_sentence_texts(self._store, corpus, [best.sentence_number])[0] if best else None
