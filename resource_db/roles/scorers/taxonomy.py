"""A wordnet's noun classes, for the models that generalize over them."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from ...db.engine import Store
from ...db.records import ResourceKind
from ...db.resources import get_cache_key, require_resource
from ...ml.sparse import SparseMatrix
from ...wordnet.queries import load_wordnet
from ...wordnet.records import WordNet
from ..exemplar_matrix import ExemplarMatrix
from ..records import Scoring
from ..similarity import WordSimilarity
from .base import Scorer


class Taxonomy:
    """The classes of each noun in `wordnet`: its synsets and their transitive hypernyms."""

    def __init__(self, wordnet: WordNet) -> None:
        self._hypernyms = [synset.hypernyms for synset in wordnet.synsets]
        self.synsets_by_noun: dict[str, list[int]] = {}
        for index, synset in enumerate(wordnet.synsets):
            for sense in synset.senses:
                if sense.word.pos == "n":
                    self.synsets_by_noun.setdefault(sense.word.lemma, []).append(index)
        self.get_classes = cache(self._find_classes)

    def _find_classes(self, noun: str) -> list[int]:
        classes = set(self.synsets_by_noun.get(noun, ()))
        stack = list(classes)
        while stack:
            for hypernym in self._hypernyms[stack.pop()]:
                if hypernym not in classes:
                    classes.add(hypernym)
                    stack.append(hypernym)
        return sorted(classes)

    def build_class_matrix(self, nouns: Iterable[str]) -> SparseMatrix:
        """Return the uniform distribution (n_nouns, n_synsets) of `nouns` over their classes."""
        rows = [self.get_classes(noun) for noun in nouns]
        row_sizes = np.array([len(row) for row in rows], np.int64)
        values = 1 / np.repeat(row_sizes, row_sizes)
        columns = np.array([synset for row in rows for synset in row], np.int64)
        row_starts = np.append(0, np.cumsum(row_sizes))
        return sparse.csr_array((values, columns, row_starts), (len(rows), len(self._hypernyms)))


class TaxonomyScorer(Scorer):
    """A scorer that generalizes through `taxonomy` instead of word similarity."""

    def __init__(self, scoring: Scoring, memory: ExemplarMatrix, taxonomy: Taxonomy) -> None:
        super().__init__(scoring, memory, WordSimilarity())
        self.taxonomy = taxonomy

    @cached_property
    def class_matrix(self) -> SparseMatrix:
        """The class distribution (n_nouns, n_synsets) of the memory's nouns."""
        return self.taxonomy.build_class_matrix(self.memory.nouns)

    def has_word(self, lemma: str, pos: str) -> bool:
        is_in_taxonomy = pos == "n" and lemma in self.taxonomy.synsets_by_noun
        return is_in_taxonomy or super().has_word(lemma, pos)


def load_taxonomy(store: Store, language: str) -> Taxonomy:
    """Return the cached taxonomy of the wordnet of `language`."""
    wordnet = require_resource(store, ResourceKind.WORDNET, language=language)
    cache_key = ("taxonomy", get_cache_key(wordnet))
    return store.cache.get_or_compute(cache_key, lambda: Taxonomy(load_wordnet(store, wordnet)))
