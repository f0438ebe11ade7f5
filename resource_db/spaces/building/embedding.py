"""Computing a space from a corpus: select words, count contexts, weight, and reduce."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...corpora.records import Corpus
from ...corpora.token_index import INDEXED_PARTS_OF_SPEECH, Spans, TokenIndex
from ...errors import UsageError
from ...ml.arrays import Matrix, Vectors, compute_row_norms, normalize_l2
from ...ml.svd import reduce_dimensions
from ...parallel import map_in_threads
from ...progress import Reporter
from ...text.pos_tags import OPEN_CLASSES
from ...text.words import Word
from ..records import SpaceConfig
from ..space import Space, SpaceVocabulary
from .contexts import OCCURRENCE_BATCH_SIZE, create_context_counter, has_letters
from .weighting import apply_weighting


@dataclass(frozen=True)
class EmbeddingConfig:
    """The fixed parameters of `compute_space`. Those that users set are in `SpaceConfig`.

    Attributes:
        default_dimensions: The SVD rank if `SpaceConfig.dims` is None.
        default_min_count: The minimum word frequency if `SpaceConfig.min_count` is None.
        small_corpus_tokens: Below this token count, the default minimum frequency is 1.
        max_lemmas: The maximum number of lemmas that get vectors.
        max_sample_rows: The number of lemmas that estimate the SVD axes and the mean vector.
        min_centered_norm: A centred vector with a smaller norm is only rounding error.
    """

    default_dimensions: int = 150
    default_min_count: int = 3
    small_corpus_tokens: int = 100_000
    max_lemmas: int = 200_000
    max_sample_rows: int = 20_000
    min_centered_norm: float = 1e-5


EMBEDDING_CONFIG = EmbeddingConfig()


def compute_space(
    corpus: Corpus, config: SpaceConfig, phrases: Collection[str], reporter: Reporter
) -> Space:
    """Compute vectors for the lemmas and tagged words of `corpus`, and for `phrases`."""
    index = TokenIndex(corpus)
    is_small = len(corpus.tokens) < EMBEDDING_CONFIG.small_corpus_tokens
    min_count = config.min_count or (1 if is_small else EMBEDDING_CONFIG.default_min_count)
    occurrences = select_target_words(index, phrases, min_count)
    if not occurrences:
        raise UsageError(f"The corpus is too small: no word occurs {min_count:,} or more times.")
    words = list(occurrences)
    blocks = count_contexts(index, config, list(occurrences.values()), reporter)
    del index, occurrences  # Free their memory before the SVD.

    is_lemma = np.array([not word.pos and word.lemma not in phrases for word in words])
    apply_weighting(blocks, _split_row_mask(is_lemma, blocks), config.measure)
    is_reduced = config.dims != 0
    matrix = (
        _reduce_blocks(blocks, is_lemma, config) if is_reduced else sparse.vstack(blocks, "csr")
    )

    is_nonzero = compute_row_norms(matrix, keep_order=True) > 0
    if is_reduced and not config.plain and is_nonzero.any():
        smooth_and_center(matrix, words, is_nonzero & is_lemma)
        is_nonzero &= compute_row_norms(matrix) > EMBEDDING_CONFIG.min_centered_norm
    if not is_nonzero.any():
        raise UsageError("The corpus is too small: no word is associated with any context.")
    vocabulary = SpaceVocabulary.from_words(compress(words, is_nonzero))
    return Space(vocabulary, normalize_l2(matrix[is_nonzero], in_place=True))


def select_target_words(
    index: TokenIndex, phrases: Collection[str], min_count: int
) -> dict[Word, Spans]:
    """Return the occurrences of each word that gets a vector, by descending frequency.

    These are the lemmas, the tagged open-class words and the `phrases` that occur at least
    `min_count` times in `index`.
    """
    frequencies = index.counts.sum(axis=1)
    occurrences: dict[Word, Spans] = {}
    for lemma_id in np.argsort(-frequencies, kind="stable")[: EMBEDDING_CONFIG.max_lemmas].tolist():
        if frequencies[lemma_id] < min_count:
            break
        if has_letters(lemma := index.lemmas[lemma_id]):
            positions = index.get_positions(lemma_id)
            occurrences[Word(lemma)] = (positions, positions)
    for phrase in sorted(phrases):
        occurrences[Word(phrase)] = index.find_spans(Word(phrase))
    for pos in OPEN_CLASSES:
        pos_id = INDEXED_PARTS_OF_SPEECH.index(pos)
        for lemma_id in np.flatnonzero(index.counts[:, pos_id] >= min_count).tolist():
            if Word(lemma := index.lemmas[lemma_id]) in occurrences:
                positions = index.get_positions(lemma_id, pos_id)
                occurrences[Word(lemma, pos)] = (positions, positions)

    counts = {word: len(first_tokens) for word, (first_tokens, _) in occurrences.items()}
    ranked_words = sorted(counts, key=lambda word: (-counts[word], word))
    return {word: occurrences[word] for word in ranked_words if counts[word] >= min_count}


def count_contexts(
    index: TokenIndex, config: SpaceConfig, occurrences: Sequence[Spans], reporter: Reporter
) -> list[Matrix]:
    """Return the co-occurrence matrix (n_words, n_contexts) as CSR blocks of consecutive rows.

    `occurrences` has one item per word.
    """
    counter = create_context_counter(index, config)
    word_starts = np.cumsum([0] + [len(first_tokens) for first_tokens, _ in occurrences])
    block_ids = word_starts[:-1] // OCCURRENCE_BATCH_SIZE
    block_starts = np.flatnonzero(np.diff(block_ids, prepend=-1)).tolist()
    row_ranges = list(pairwise([*block_starts, len(occurrences)]))

    def count_block(row_range: tuple[int, int]) -> Matrix:
        start, stop = row_range
        first_tokens, last_tokens = map(np.concatenate, zip(*occurrences[start:stop], strict=True))
        local_starts = word_starts[start : stop + 1] - word_starts[start]
        return counter.count(first_tokens, last_tokens, local_starts)

    results = map_in_threads(count_block, row_ranges)
    blocks = list(reporter.track(results, "Counting contexts", len(row_ranges)))
    if not any(block.nnz for block in blocks):
        raise UsageError("The corpus is too small: no word has a context that is frequent enough.")
    return blocks


def smooth_and_center(matrix: Vectors, words: Sequence[Word], is_lemma: NDArray[np.bool_]) -> None:
    """Smooth and centre `matrix` (n_words, n_dimensions) in place.

    Each tagged word is averaged with its lemma, which has more occurrences. The mean of the rows
    in the mask `is_lemma` is then subtracted, because that shared component inflates every cosine.
    """
    lemma_rows = {word.lemma: row for row, word in enumerate(words) if not word.pos}
    tagged_rows = [row for row, word in enumerate(words) if word.pos]
    normalize_l2(matrix, in_place=True)
    matrix[tagged_rows] += matrix[[lemma_rows[words[row].lemma] for row in tagged_rows]]
    normalize_l2(matrix, in_place=True)
    sample_rows = np.flatnonzero(is_lemma)[: EMBEDDING_CONFIG.max_sample_rows]
    matrix -= matrix[sample_rows].mean(axis=0)


def _reduce_blocks(
    blocks: Sequence[Matrix], is_lemma: NDArray[np.bool_], config: SpaceConfig
) -> Vectors:
    """Reduce `blocks` by a truncated SVD that is fitted on the most frequent lemmas."""
    is_sampled = is_lemma & (np.cumsum(is_lemma) <= EMBEDDING_CONFIG.max_sample_rows)
    word_count = int(is_sampled.sum())
    context_count = blocks[0].shape[1]
    max_dims = min(word_count, context_count)
    if (config.dims or 1) > max_dims:
        raise UsageError(
            f"dims must be at most {max_dims:,}, got {config.dims or 1}: the corpus gives"
            f" {word_count:,} words and {context_count:,} contexts."
        )
    masks = _split_row_mask(is_sampled, blocks)
    sample = [block[mask] for block, mask in zip(blocks, masks, strict=True) if mask.any()]
    dims = config.dims or min(EMBEDDING_CONFIG.default_dimensions, max_dims)
    return reduce_dimensions(blocks, dims, config.scaling, sample)


def _split_row_mask(mask: NDArray[np.bool_], blocks: Sequence[Matrix]) -> list[NDArray[np.bool_]]:
    block_ends = np.cumsum([block.shape[0] for block in blocks])
    return np.split(mask, block_ends[:-1])
