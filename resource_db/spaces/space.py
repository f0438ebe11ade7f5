"""A vector space: a vocabulary and one matrix."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..ml.arrays import Matrix, Vectors, normalize_l2
from ..text.words import UNSPECIFIED_POS, Word

REDUCED_DIMENSIONS = 300
PAIR_BATCH_SIZE = 5000
COSINE_DIGITS = 6


class SpaceVocabulary(NamedTuple):
    """The lemma, part of speech and original spelling of each row of a matrix."""

    lemmas: list[str]
    parts_of_speech: list[str]
    spellings: list[str]

    @classmethod
    def from_words(cls, words: Iterable[Word]) -> Self:
        """Return a vocabulary with one row for each of `words`."""
        words = list(words)
        return cls(
            lemmas=[word.lemma for word in words],
            parts_of_speech=[word.pos for word in words],
            spellings=list(map(str, words)),
        )


class Space:
    """A `vocabulary` and its L2-normalized `matrix` (n_words, n_dimensions), dense or CSR."""

    def __init__(self, vocabulary: SpaceVocabulary, matrix: Matrix) -> None:
        self.vocabulary = vocabulary
        self.matrix = matrix

    @cached_property
    def words(self) -> list[Word]:
        """The word of each row."""
        return list(map(Word, self.vocabulary.lemmas, self.vocabulary.parts_of_speech, strict=True))

    @cached_property
    def vectors(self) -> Vectors:
        """The matrix as a dense array. A sparse matrix is first reduced by SVD."""
        if isinstance(self.matrix, np.ndarray):
            return self.matrix
        from ..ml.svd import reduce_dimensions

        reduced_matrix = reduce_dimensions([self.matrix], REDUCED_DIMENSIONS, 1)
        vectors: Vectors = normalize_l2(reduced_matrix, in_place=True)
        return vectors

    def find_rows(self, words: Iterable[Word]) -> NDArray[np.int64]:
        """Return the row that `select_word_row` selects for each of `words`, or -1."""
        first_rows, next_rows = self._lemma_row_lists
        _, parts_of_speech, spellings = self.vocabulary
        rows = []
        for word in words:
            lemma_rows = []
            row = first_rows.get(word.lemma, -1)
            while row >= 0:
                lemma_rows.append(row)
                row = next_rows[row]
            if len(lemma_rows) == 1 and not parts_of_speech[lemma_rows[0]]:
                rows.append(lemma_rows[0])
            else:
                rows.append(select_word_row(word, lemma_rows, parts_of_speech, spellings))
        return np.array(rows, np.int64)

    def embed(self, words: Iterable[Word]) -> Vectors:
        """Return unit vectors of shape (n_words, n_dimensions), with zeros for unknown `words`.

        An unknown phrase gets the mean direction of its words, if all of them have vectors.
        """
        words = list(words)
        rows = self.find_rows(words)
        vectors = self.vectors[rows]
        vectors[rows < 0] = 0
        for index in np.flatnonzero(rows < 0).tolist():
            if len(constituents := words[index].lemma.replace("-", " ").split()) > 1:
                constituent_rows = self.find_rows(map(Word, constituents))
                if constituent_rows.min() >= 0:
                    vectors[index] = self.vectors[constituent_rows].sum(axis=0)
        normalize_l2(vectors, in_place=True)
        return vectors

    def compute_cosines(self, rows: ArrayLike, other_rows: ArrayLike) -> Vectors:
        """Return the cosines of `rows` with `other_rows`, of shape (n_rows, n_other_rows)."""
        return compute_cosines(self.matrix[rows], self.matrix[other_rows])

    def compute_paired_cosines(
        self, rows: NDArray[np.int64], other_rows: NDArray[np.int64]
    ) -> Vectors:
        """Return the cosine of each `rows[i]` with `other_rows[i]`, of shape (n_pairs,)."""
        cosines = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), PAIR_BATCH_SIZE):
            batch = slice(start, start + PAIR_BATCH_SIZE)
            cosines[batch] = (self.matrix[rows[batch]] * self.matrix[other_rows[batch]]).sum(axis=1)
        return cosines

    @cached_property
    def _lemma_row_lists(self) -> tuple[dict[str, int], list[int]]:
        """Linked lists of rows: each lemma's first row, and each row's successor or -1."""
        lemmas = self.vocabulary.lemmas
        first_rows: dict[str, int] = {}
        next_rows = [-1] * len(lemmas)
        for row in reversed(range(len(lemmas))):
            next_rows[row] = first_rows.get(lemmas[row], -1)
            first_rows[lemmas[row]] = row
        return first_rows, next_rows


def select_word_row(
    word: Word, rows: Iterable[int], parts_of_speech: Sequence[str], spellings: Sequence[str]
) -> int:
    """Return the best of a lemma's `rows` for `word`, or -1 if none has a compatible tag.

    An exact part of speech is preferred to an empty one, and then a lower-case spelling.
    `rows` index `parts_of_speech` and `spellings`.
    """

    def get_sort_key(row: int) -> tuple[bool, bool]:
        return parts_of_speech[row] != word.pos, spellings[row] != spellings[row].lower()

    compatible_rows = (
        row for row in rows if not word.pos or parts_of_speech[row] in (word.pos, UNSPECIFIED_POS)
    )
    return min(compatible_rows, key=get_sort_key, default=-1)


def compute_cosines(left: Matrix, right: Matrix) -> Vectors:
    """Return the cosines between the unit rows of `left` and `right`, shape (n_left, n_right)."""
    products = left @ right.T
    return np.asarray(products if isinstance(products, np.ndarray) else products.toarray())


def round_cosines(cosines: ArrayLike) -> NDArray[np.float64]:
    """Round away the float32 error in `cosines`, which could exceed 1 or break a tie."""
    return np.asarray(np.asarray(cosines, np.float64).round(COSINE_DIGITS).clip(-1, 1))
