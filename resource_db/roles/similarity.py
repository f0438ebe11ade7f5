"""Word similarity for role scoring: from a thesaurus, from vector spaces, or by exact match."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, get_cache_key
from ..ml.arrays import Float32Array, Float64Array, Int64Array
from ..spaces.metadata import SpaceMetadata, SpaceMethod
from ..text.words import Word
from .exemplar_matrix import ExemplarMatrix, PairQueries, SimilarWords
from .queries.exemplars import read_thesaurus_entries, read_thesaurus_words
from .records import Scoring

if TYPE_CHECKING:
    from ..ml.arrays import Matrix

SPACE_NEIGHBOR_COUNT = 200
"""The length of an entry in Lin's thesaurus."""
WORD_BATCH_SIZE = 256

type NeighborList = tuple[Int64Array, Float64Array]
"""A word's neighbors, nearest first: their indexes in a memory (or -1) and their similarities."""


class WordSimilarity:
    """The base similarity, exact match: a word is similar only to itself."""

    resource_names: Sequence[str] = ()

    @property
    def taxonomic(self) -> WordSimilarity:
        """The component that best separates taxonomic similarity from topical relatedness."""
        return self

    def has_word(self, lemma: str, pos: str) -> bool:
        """Return whether `lemma` with the part of speech `pos` is in the vocabulary."""
        return False

    def is_lemma(self, form: str, pos: str) -> bool:
        """Return whether `form` is certainly uninflected. Most spaces have inflected forms too."""
        return False

    def compute_relatedness(self, queries: PairQueries) -> Float64Array:
        """Return the verb-noun cosine (n_pairs,) of `queries`, or NaN where no space has both."""
        return np.full(len(queries.verb_indexes), np.nan)

    def find_similar_words(
        self, lemmas: Sequence[str], pos: str, memory: ExemplarMatrix
    ) -> SimilarWords:
        """Return the neighbors of each of `lemmas` among the words of `pos` in `memory`."""
        covered_lemmas = [lemma for lemma in lemmas if self.has_word(lemma, pos)]
        neighbors_by_lemma = dict(self._find_neighbors(covered_lemmas, pos, memory))
        empty_row = (np.empty(0, np.int64), np.empty(0))
        rows = [neighbors_by_lemma.get(lemma, empty_row) for lemma in lemmas]
        word_indexes, similarities = map(np.concatenate, zip(empty_row, *rows, strict=True))
        row_sizes = np.array([len(indexes) for indexes, _ in rows], np.int64)

        # Remove each lemma from its own row, and insert it at the front with similarity 1.
        lemma_indexes = memory.find_word_indexes(lemmas, pos)
        is_other_word = word_indexes != np.repeat(lemma_indexes, row_sizes)
        entries = np.flatnonzero((word_indexes >= 0) & (similarities > 0) & is_other_word)
        row_starts = np.searchsorted(entries, np.append(0, np.cumsum(row_sizes)))
        is_in_memory = lemma_indexes >= 0
        positions = row_starts[:-1][is_in_memory]
        return SimilarWords(
            row_starts=row_starts + np.append(0, np.cumsum(is_in_memory)),
            word_indexes=np.insert(word_indexes[entries], positions, lemma_indexes[is_in_memory]),
            similarities=np.insert(np.minimum(similarities[entries], 1), positions, 1),
        )

    def compute_matrix(
        self, lemmas: Sequence[str], pos: str, memory: ExemplarMatrix
    ) -> Float32Array:
        """Return the similarity (n_lemmas, n_words) of `lemmas` to `memory`'s words of `pos`."""
        row_starts, word_indexes, similarities = self.find_similar_words(lemmas, pos, memory)
        matrix = np.zeros((len(lemmas), len(memory.get_word_index(pos))), np.float32)
        rows = np.repeat(np.arange(len(lemmas)), np.diff(row_starts))
        matrix[rows, word_indexes] = similarities
        return matrix

    def _find_neighbors(
        self, lemmas: list[str], pos: str, memory: ExemplarMatrix
    ) -> Iterable[tuple[str, NeighborList]]:
        """Return each of `lemmas`, which are all in the vocabulary, with its neighbors."""
        return ()


class ThesaurusSimilarity(WordSimilarity):
    """The similarities that the entries of `thesaurus` list."""

    def __init__(self, store: Store, thesaurus: Resource) -> None:
        self.resource_names = [thesaurus.name]
        self._store = store
        self._thesaurus = thesaurus
        self._lemma_ids: dict[str, dict[str, int]] = {}
        self._headword_ids: dict[str, dict[str, int]] = {}
        for pos in ("v", "n"):
            words = read_thesaurus_words(store, thesaurus, pos)
            self._lemma_ids[pos] = {form: lemma_id for form, lemma_id, _ in words}
            self._headword_ids[pos] = {
                form: lemma_id for form, lemma_id, has_entry in words if has_entry
            }
        self._get_id_mapping = lru_cache(maxsize=4)(self._build_id_mapping)

    def has_word(self, lemma: str, pos: str) -> bool:
        return lemma in self._headword_ids[pos]

    def is_lemma(self, form: str, pos: str) -> bool:
        return self.has_word(form, pos)

    def _build_id_mapping(self, pos: str, memory: ExemplarMatrix) -> Int64Array:
        """Return the index in `memory` of each lemma id, or -1. The last element is always -1."""
        lemma_ids = self._lemma_ids[pos]
        mapping = np.full(max(lemma_ids.values(), default=0) + 2, -1)
        mapping[list(lemma_ids.values())] = memory.find_word_indexes(lemma_ids, pos)
        return mapping

    def _find_neighbors(
        self, lemmas: list[str], pos: str, memory: ExemplarMatrix
    ) -> Iterable[tuple[str, NeighborList]]:
        mapping = self._get_id_mapping(pos, memory)
        lemma_by_id = {self._headword_ids[pos][lemma]: lemma for lemma in lemmas}
        entries = read_thesaurus_entries(self._store, self._thesaurus, sorted(lemma_by_id))
        for lemma_id, neighbor_ids, similarities in entries:
            yield lemma_by_id[lemma_id], (mapping.take(neighbor_ids, mode="clip"), similarities)


class _DenseSimilarity(WordSimilarity):
    """A similarity that `compute_matrix` defines, truncated to each word's nearest neighbors."""

    def _find_neighbors(
        self, lemmas: list[str], pos: str, memory: ExemplarMatrix
    ) -> Iterable[tuple[str, NeighborList]]:
        # One of the nearest words is the word itself.
        count = min(SPACE_NEIGHBOR_COUNT + 1, len(memory.get_word_index(pos)))
        for start in range(0, len(lemmas), WORD_BATCH_SIZE):
            batch = lemmas[start : start + WORD_BATCH_SIZE]
            for lemma, row in zip(batch, self.compute_matrix(batch, pos, memory), strict=True):
                nearest = np.argpartition(row, -count)[-count:]
                nearest = nearest[np.argsort(-row[nearest], kind="stable")]
                yield lemma, (nearest, row[nearest].astype(float))


class SpaceSimilarity(_DenseSimilarity):
    """The cosine similarity in the vector space `resource`."""

    def __init__(self, store: Store, resource: Resource) -> None:
        from ..spaces.loading import load_space

        self.resource_names = [resource.name]
        self._space = load_space(store, resource)
        self._get_memory_vectors = lru_cache(maxsize=4)(self._select_memory_vectors)

    def find_rows(self, lemmas: Iterable[str], pos: str) -> Int64Array:
        """Return the space's row for each of `lemmas` with the part of speech `pos`, or -1."""
        return self._space.find_rows([Word(lemma, pos) for lemma in lemmas])

    def has_word(self, lemma: str, pos: str) -> bool:
        return bool(self.find_rows([lemma], pos)[0] >= 0)

    def compute_relatedness(self, queries: PairQueries) -> Float64Array:
        verb_rows = self.find_rows(queries.verbs, "v")[queries.verb_indexes]
        noun_rows = self.find_rows(queries.nouns, "n")[queries.noun_indexes]
        cosines = self._space.compute_paired_cosines(verb_rows, noun_rows)
        return np.where((verb_rows >= 0) & (noun_rows >= 0), cosines, np.nan)

    def compute_matrix(
        self, lemmas: Sequence[str], pos: str, memory: ExemplarMatrix
    ) -> Float32Array:
        from ..spaces.space import compute_cosines

        rows = self.find_rows(lemmas, pos)
        memory_vectors, missing_columns = self._get_memory_vectors(pos, memory)
        matrix = compute_cosines(self._space.matrix[rows], memory_vectors)
        matrix[rows < 0] = 0
        matrix[:, missing_columns] = 0
        lemma_indexes = memory.find_word_indexes(lemmas, pos)
        is_in_memory = lemma_indexes >= 0
        matrix[is_in_memory, lemma_indexes[is_in_memory]] = 1
        return matrix

    def _select_memory_vectors(self, pos: str, memory: ExemplarMatrix) -> tuple[Matrix, Int64Array]:
        """Return a vector for each word of `memory`, and the indexes of the placeholder vectors."""
        rows = self.find_rows(memory.get_word_index(pos), pos)
        return self._space.matrix[rows], np.flatnonzero(rows < 0)


class BlendedSimilarity(_DenseSimilarity):
    """The mean cosine in those of `spaces` that have the query word, combined with `thesaurus`."""

    def __init__(self, thesaurus: WordSimilarity, spaces: Sequence[SpaceSimilarity]) -> None:
        self._thesaurus = thesaurus
        self._spaces = spaces
        self._components = [thesaurus, *spaces]
        self.resource_names = [
            name for component in self._components for name in component.resource_names
        ]

    @property
    def taxonomic(self) -> WordSimilarity:
        return self._thesaurus

    def has_word(self, lemma: str, pos: str) -> bool:
        return any(component.has_word(lemma, pos) for component in self._components)

    def is_lemma(self, form: str, pos: str) -> bool:
        return self._thesaurus.is_lemma(form, pos)

    def compute_relatedness(self, queries: PairQueries) -> Float64Array:
        cosines = [space.compute_relatedness(queries) for space in self._spaces]
        return np.asarray(np.ma.masked_invalid(cosines).mean(0).filled(np.nan))

    def compute_matrix(
        self, lemmas: Sequence[str], pos: str, memory: ExemplarMatrix
    ) -> Float32Array:
        matrices = [space.compute_matrix(lemmas, pos, memory) for space in self._spaces]
        matrix = sum(matrices[1:], matrices[0])
        if len(matrices) > 1:
            space_counts = np.sum([space.find_rows(lemmas, pos) >= 0 for space in self._spaces], 0)
            matrix /= np.maximum(space_counts, 1).astype(np.float32)[:, None]

        row_starts, columns, similarities = self._thesaurus.find_similar_words(lemmas, pos, memory)
        rows = np.repeat(np.arange(len(lemmas)), np.diff(row_starts))
        # A noisy-OR keeps the combination within 1.
        matrix[rows, columns] = 1 - (1 - matrix[rows, columns]) * (1 - similarities)
        return matrix


def select_similarity_source(store: Store, scoring: Scoring, language: str) -> Resource | None:
    """Return the resource that `scoring` names, else the thesaurus or the space of `language`."""
    if scoring.exact:
        return None
    thesaurus = find_resource(store, ResourceKind.THESAURUS, scoring.thesaurus, language)
    if thesaurus and not scoring.space:
        return thesaurus
    return find_resource(store, ResourceKind.SPACE, scoring.space, language)


def load_similarity(store: Store, resource: Resource | None) -> WordSimilarity:
    """Return the cached similarity of the space or thesaurus `resource`; for None, exact match."""
    if not resource:
        return WordSimilarity()
    if resource.kind == ResourceKind.SPACE:
        return _load_space_similarity(store, resource)
    cache_key = ("similarity", get_cache_key(resource))
    return store.cache.get_or_compute(cache_key, lambda: ThesaurusSimilarity(store, resource))


def load_blended_similarity(store: Store, scoring: Scoring, language: str) -> WordSimilarity:
    """Return the similarity that `scoring` names, or else a blend of the resources of `language`.

    The blend has the thesaurus, the default space and, if that was built, a pretrained space.
    """
    from ..spaces.loading import find_default_space, find_pretrained_space

    default_space = find_default_space(store, language)
    if scoring.names_similarity or not default_space:
        return load_similarity(store, select_similarity_source(store, scoring, language))
    spaces = [default_space]
    is_built = SpaceMetadata.from_resource(default_space).method == SpaceMethod.BUILT
    if is_built and (pretrained_space := find_pretrained_space(store, language)):
        spaces.append(pretrained_space)
    thesaurus = find_resource(store, ResourceKind.THESAURUS, language=language)
    return BlendedSimilarity(
        load_similarity(store, thesaurus),
        [_load_space_similarity(store, space) for space in spaces],
    )


def _load_space_similarity(store: Store, space: Resource) -> SpaceSimilarity:
    cache_key = ("similarity", get_cache_key(space))
    return store.cache.get_or_compute(cache_key, lambda: SpaceSimilarity(store, space))
