"""A thesaurus as sparse matrices over the ranker's words."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from ....ml.sparse import (
    SparseMatrix,
    build_one_hot,
    filter_entries,
    get_row_positions,
    replace_values,
)
from ....spaces.thesauri.records import Thesaurus
from ....text.words import UNSPECIFIED_POS, Word

RANK_OFFSET = 3
# A thesaurus files the parts of speech that are not listed here as adjectives.
_THESAURUS_POS = {"n": "n", "v": "v", "num": "n"}


class ThesaurusIndex:
    """Map `words` to the entries of `thesaurus`."""

    def __init__(self, thesaurus: Thesaurus, words: Sequence[Word]) -> None:
        self.entry_words = thesaurus.words
        entry_count = len(thesaurus.words)
        self.similarities = sparse.csr_array(
            (np.float32(thesaurus.similarities), thesaurus.neighbors, np.int32(thesaurus.starts)),
            shape=(entry_count, entry_count),
        )
        """Shape (n_entries, n_entries). Each row is stored in descending order."""
        entry_index = {word: index for index, word in enumerate(thesaurus.words)}
        entries = [_find_entry(word, entry_index) for word in words]
        self.word_entries = build_one_hot(entries, len(entry_index))
        """Shape (n_words, n_entries)."""

    def select_top_similarities(self, count: int) -> SparseMatrix:
        """Return the similarities of each entry's first `count` neighbors."""
        return filter_entries(self.similarities, get_row_positions(self.similarities) < count)

    def compute_rank_weights(self, count: int) -> SparseMatrix:
        """Return each entry's first `count` neighbors, weighted by reciprocal rank."""
        neighbors = self.select_top_similarities(count)
        return replace_values(neighbors, RANK_OFFSET / (get_row_positions(neighbors) + RANK_OFFSET))

    def compute_word_neighbors(self, count: int) -> SparseMatrix:
        """Return `compute_rank_weights(count)` between words, of shape (n_words, n_words)."""
        return self.word_entries @ self.compute_rank_weights(count) @ self.word_entries.T


def _find_entry(word: Word, entry_index: Mapping[Word, int]) -> int:
    for pos in word.pos, UNSPECIFIED_POS, _THESAURUS_POS.get(word.pos, "a"):
        if (index := entry_index.get(Word(word.lemma, pos))) is not None:
            return index
    return -1
