"""A thesaurus in memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...text.words import Word


@dataclass(frozen=True)
class Thesaurus:
    """A word-by-word similarity matrix in CSR layout. No word is its own neighbour.

    Attributes:
        words: The distinct words.
        spellings: The original spelling of each word.
        starts: The offset of each word's row, of shape (n_words + 1,).
        neighbors: Indexes into `words`, nearest first within a row, of shape (n_neighbors,).
        similarities: The similarity of each of `neighbors`, of shape (n_neighbors,).
    """

    words: list[Word]
    spellings: list[str]
    starts: NDArray[np.int64]
    neighbors: NDArray[np.int32]
    similarities: NDArray[np.float64]

    def get_neighbor_slice(self, word_index: int) -> slice:
        """Return the slice of `neighbors` and `similarities` for `words[word_index]`."""
        return slice(self.starts[word_index], self.starts[word_index + 1])
