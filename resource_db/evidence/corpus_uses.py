"""Sampling the uses of words from a stored corpus or a text, and pooling their frame scores."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..annotator.records import TargetQuery
from ..corpora.encoding import CorpusEncoder, batch_passages, encode_passages
from ..corpora.formats.text import list_corpus_files
from ..corpora.importers import IMPORT_BATCH_CHARACTERS, read_corpus_files
from ..corpora.queries import load_corpus, read_sentence_texts
from ..corpora.records import Corpus
from ..corpora.sentence_index import sample_evenly
from ..corpora.token_index import TokenIndex
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources
from ..errors import InputError
from ..files.cache import compute_digest, load_or_compute
from ..ml.arrays import Vectors
from ..progress import Reporter
from ..text.words import Word
from .config import USE_SAMPLING
from .occurrences import Occurrence
from .usage_profiles import select_evidence_corpora
from .use_scorers import UseScorer

WORD_BATCH_SIZE = 100
_NO_SENTENCE = -1


class PooledScores(NamedTuple):
    """The frame scores of n words' sampled uses.

    Attributes:
        mean_scores: Shape (n_words, n_frames), and 0 for a word without uses.
        use_counts: The sample sizes, of shape (n_words,).
        typical_sentences: The numbers of the sentences that agree most with the mean, of shape
            (n_words, sentence_count) and padded with -1.
    """

    mean_scores: NDArray[np.float16]
    use_counts: NDArray[np.int32]
    typical_sentences: NDArray[np.int32]


class CorpusUses:
    """The uses of words in `corpus`, whose sentences `read_texts` returns by their numbers.

    `content_key` identifies the content, and `resource` is None for a text that is not stored.
    """

    def __init__(
        self,
        corpus: Corpus,
        read_texts: Callable[[Sequence[int]], list[str]],
        content_key: str,
        resource: Resource | None = None,
    ) -> None:
        self.corpus = corpus
        self.resource = resource
        self._read_texts = read_texts
        self._content_key = content_key

    @cached_property
    def index(self) -> TokenIndex:
        return TokenIndex(self.corpus)

    def sample_uses(self, words: Sequence[Word]) -> list[dict[int, TargetQuery]]:
        """Return evenly spaced uses of each of `words`, by sentence number."""
        samples = list(map(self._sample_occurrences, words))
        numbers = sorted({item.sentence_number for sample in samples for item in sample})
        texts = dict(zip(numbers, self._read_texts(numbers), strict=True))
        return [
            {
                item.sentence_number: TargetQuery(texts[item.sentence_number], tuple(spans), word)
                for item in sample
                if (spans := item.find_character_spans(texts[item.sentence_number], word))
            }
            for word, sample in zip(words, samples, strict=True)
        ]

    def score_words(
        self, reporter: Reporter, scorer: UseScorer, words: Sequence[Word]
    ) -> PooledScores:
        """Return the scores of `words`, which must not be empty, through the disk cache."""
        digest = compute_digest(self._content_key, scorer.cache_key, USE_SAMPLING, *words)
        compute = partial(self._compute_scores, reporter, scorer, words)
        return load_or_compute(f"{digest}-uses.npz", _read_scores, compute, _write_scores)

    def read_typical_sentences(self, scores: PooledScores, row: int) -> list[str]:
        """Return the distinct texts of the typical sentences of the word at `row` of `scores`."""
        numbers = scores.typical_sentences[row]
        return list(dict.fromkeys(self._read_texts(numbers[numbers != _NO_SENTENCE].tolist())))

    def _compute_scores(
        self, reporter: Reporter, scorer: UseScorer, words: Sequence[Word]
    ) -> PooledScores:
        batches = list(batched(words, WORD_BATCH_SIZE, strict=False))
        means: list[Vectors] = []
        use_counts: list[int] = []
        typical = np.full((len(words), USE_SAMPLING.sentence_count), _NO_SENTENCE, np.int32)
        for batch in reporter.track(batches, "Scoring uses") if len(batches) > 1 else batches:
            samples = self.sample_uses(batch)
            scores = scorer.score_uses([use for sample in samples for use in sample.values()])
            offsets = np.cumsum([len(sample) for sample in samples])[:-1]
            for sample, word_scores in zip(samples, np.split(scores, offsets), strict=True):
                mean = word_scores.sum(axis=0) / max(len(sample), 1)
                numbers = _select_typical(list(sample), word_scores, mean)
                typical[len(means), : len(numbers)] = numbers
                means.append(mean.astype(np.float16))
                use_counts.append(len(sample))
        return PooledScores(np.array(means), np.array(use_counts, np.int32), typical)

    def _sample_occurrences(self, word: Word) -> list[Occurrence]:
        corpus = self.corpus
        first_positions, last_positions = self.index.find_spans(word)
        order = np.argsort(first_positions, kind="stable").astype(np.int32)
        sample = sample_evenly(order, USE_SAMPLING.max_uses_per_word)
        numbers = self.index.get_sentence_indexes(first_positions[sample]).tolist()
        occurrences = []
        for row, number in zip(sample.tolist(), numbers, strict=True):
            start, stop = corpus.starts[number : number + 2].tolist()
            occurrences.append(
                Occurrence(
                    sentence_number=number,
                    tokens=[corpus.types[token] for token in corpus.tokens[start:stop].tolist()],
                    first_index=int(first_positions[row]) - start,
                    last_index=int(last_positions[row]) - start,
                )
            )
        return occurrences


def load_corpus_uses(
    store: Store, reporter: Reporter, release: Resource, source: str
) -> CorpusUses:
    """Return the stored corpus named `source`, or else the text at that path."""
    path = Path(source)
    is_stored = any(
        corpus.has_name(source) for corpus in list_resources(store, ResourceKind.CORPUS)
    )
    if is_stored or not (source and (path.exists() or path.suffix or path.parent.name)):
        resource = select_evidence_corpora(store, release, [source])[0]
        return CorpusUses(
            load_corpus(store, resource),
            read_texts=partial(read_sentence_texts, store, resource),
            content_key=f"{resource.content_key} {resource.language}",
            resource=resource,
        )
    return _read_text(reporter, path, release.language)


def _read_text(reporter: Reporter, path: Path, language: str) -> CorpusUses:
    files = reporter.track(list_corpus_files(path, reporter), "Reading the text")
    passages = read_corpus_files(path, files, None, None, reporter)
    encoder = CorpusEncoder(language)
    blocks, texts = [], []
    digest = hashlib.sha256()
    for batch in map(encode_passages, batch_passages(passages, IMPORT_BATCH_CHARACTERS)):
        if batch.texts:
            block = encoder.encode_block(batch)
            blocks.append(block)
            texts += batch.texts
            digest.update(repr((batch.texts, block.types)).encode() + block.tokens.tobytes())
    if not blocks:
        raise InputError.from_location(path, "the text is empty")
    return CorpusUses(
        Corpus.from_blocks(blocks),
        read_texts=lambda numbers: [texts[number] for number in numbers],
        content_key=digest.hexdigest(),
    )


def _select_typical(numbers: list[int], scores: Vectors, mean: Vectors) -> list[int]:
    """Return the sentence `numbers` whose `scores` (n_uses, n_frames) agree most with `mean`."""
    order = np.argsort(-(scores @ (mean - mean.mean())), kind="stable")
    return [numbers[row] for row in order[: USE_SAMPLING.sentence_count]]


def _read_scores(path: Path) -> PooledScores:
    with np.load(path) as arrays:
        return PooledScores(**arrays)


def _write_scores(path: Path, scores: PooledScores) -> None:
    with path.open("wb") as stream:
        np.savez(stream, **scores._asdict())
