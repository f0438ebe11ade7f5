"""Evaluating the sentence ranking on the annotations of words that have several frames."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..corpora.metadata import CorpusMetadata
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources, require_resource
from ..errors import UsageError
from ..framenet.queries.usage import count_annotations, sample_frame_uses
from ..framenet.records import AnnotatedUse
from ..progress import Reporter
from ..spaces.metadata import SpaceMetadata
from ..text.words import Word
from .config import SAMPLING
from .context_features import TokenContext
from .discriminant import score_typicality
from .records import ExampleQuality
from .usage_profiles import UsageProfiles, select_evidence_corpora

MIN_ANNOTATIONS = 10
MIN_SCORED_SENTENCES = 5
METRIC_DECIMALS = 4

RANDOM_ORDER = "random"
FRAME_ALONE = "frame alone"
WITH_RIVALS = "with rival frames"
WITH_WORD_ANNOTATIONS = "with own annotations"
METHODS = RANDOM_ORDER, FRAME_ALONE, WITH_RIVALS, WITH_WORD_ANNOTATIONS


class RankingMetrics(NamedTuple):
    """The quality of one ranking of sentences."""

    precision_at_1: float
    precision_at_5: float
    average_precision: float


def evaluate_examples(
    store: Store, reporter: Reporter, max_words: int | None
) -> list[ExampleQuality]:
    """Return each method's mean metrics, overall and by part of speech.

    They are measured on up to `max_words` ambiguous words that were not used for tuning.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    frames_by_word = _find_ambiguous_words(store, release)
    words = sorted(frames_by_word, key=_hash_word)[: max_words or None]
    # Words with the same frames are adjacent, so that they hit the cache of annotations.
    words.sort(key=frames_by_word.__getitem__)
    profiles = _load_independent_profiles(store, reporter, release)
    results = defaultdict(list)
    for word in reporter.track(words, "Ranking annotations"):
        uses_by_frame = {
            frame: sample_frame_uses(store, release, frame, SAMPLING.max_uses_per_word, word)
            for frame in frames_by_word[word]
        }
        for method, metrics in _evaluate_word(profiles, word, uses_by_frame):
            results["all", method].append(metrics)
            results[word.pos, method].append(metrics)
    if not results:
        raise UsageError(
            f"'{release.name}' has too few words with {MIN_ANNOTATIONS} annotations in each of"
            " two frames."
        )
    return [
        _average_metrics(pos, method, results[pos, method])
        for pos in ("all", "v", "n", "a")
        for method in METHODS
        if results[pos, method]
    ]


def compute_ranking_metrics(is_relevant: NDArray[np.bool_]) -> RankingMetrics:
    """Return the metrics of a ranking, given `is_relevant` (n_sentences,) in ranked order."""
    from sklearn.metrics import average_precision_score

    scores = -np.arange(len(is_relevant))
    return RankingMetrics(
        precision_at_1=float(is_relevant[0]),
        precision_at_5=float(is_relevant[:5].mean()),
        average_precision=float(average_precision_score(is_relevant, scores)),
    )


def compute_chance_metrics(relevant_count: int, total_count: int) -> RankingMetrics:
    """Return the expected metrics of a random order of `total_count` sentences."""
    ranks = np.arange(1, total_count + 1)
    # The expected precision at each rank, given that the sentence there is relevant.
    precisions = (1 + (ranks - 1) * (relevant_count - 1) / (total_count - 1)) / ranks
    relevant_fraction = relevant_count / total_count
    return RankingMetrics(
        precision_at_1=relevant_fraction,
        precision_at_5=relevant_fraction,
        average_precision=float(precisions.mean()),
    )


def is_tuning_word(word: Word) -> bool:
    """Return whether `word` is in the third of the words on which the parameters were tuned."""
    return _hash_word(word) % 3 == 0


def _hash_word(word: Word) -> int:
    return crc32(str(word).encode())


def _find_ambiguous_words(store: Store, release: Resource) -> dict[Word, list[str]]:
    """Map each test word with two well-annotated frames to its frames, most annotated first."""
    return {
        word: sorted(counts, key=lambda frame: -counts[frame])
        for word, counts in count_annotations(store, release).items()
        if sum(count >= MIN_ANNOTATIONS for count in counts.values()) > 1
        and not is_tuning_word(word)
    }


def _load_independent_profiles(
    store: Store, reporter: Reporter, release: Resource
) -> UsageProfiles:
    """Return profiles from a space and corpora that contain none of FrameNet's sentences."""
    spaces = [
        space
        for space in list_resources(store, ResourceKind.SPACE)
        if space.has_language(release.language)
        and not SpaceMetadata.from_resource(space).uses_framenet_text
    ]
    space = max(
        spaces,
        key=lambda space: (
            space in store.selection,
            SpaceMetadata.from_resource(space).vector_count,
        ),
        default=None,
    )
    corpora = [
        corpus
        for corpus in select_evidence_corpora(store, release)
        if not CorpusMetadata.from_resource(corpus).framenet_checksum
    ]
    reporter.note(f"Using the space '{space.name}'." if space else "Using no space.")
    return UsageProfiles(store, reporter, release=release, corpora=corpora, space=space)


def _evaluate_word(
    profiles: UsageProfiles, word: Word, uses_by_frame: Mapping[str, Sequence[AnnotatedUse]]
) -> Iterator[tuple[str, RankingMetrics]]:
    """Yield (method, metrics) for each frame of `word` that has enough test sentences.

    A hashed half of the sentences is the test set, which is withheld from every LU's training.
    """
    test_set = [
        (frame, use)
        for frame, uses in uses_by_frame.items()
        for use in uses
        if crc32(use.text.encode()) % 2
    ]
    # Hash order breaks ties between scores independently of the frame.
    test_set.sort(key=lambda pair: crc32(pair[1].text.encode()))
    test_texts = {use.text for _, use in test_set}
    gold_frames = np.array([frame for frame, _ in test_set])
    features = profiles.vectorizer.transform([TokenContext.from_use(use) for _, use in test_set])

    def is_training_use(use: AnnotatedUse) -> bool:
        return use.text not in test_texts

    def is_other_word_use(use: AnnotatedUse) -> bool:
        return use.word != word and is_training_use(use)

    unseen_directions = {
        frame: profiles.compute_direction(frame, word, is_other_word_use) for frame in uses_by_frame
    }
    seen_directions = {
        frame: profiles.compute_direction(frame, word, is_training_use) for frame in uses_by_frame
    }
    for frame in uses_by_frame:
        is_relevant = gold_frames == frame
        relevant_count = int(is_relevant.sum())
        if not MIN_SCORED_SENTENCES <= relevant_count < len(is_relevant):
            continue
        yield RANDOM_ORDER, compute_chance_metrics(relevant_count, len(is_relevant))
        rivals = [other for other in uses_by_frame if other != frame][: SAMPLING.max_rivals]
        directions_by_method = {
            FRAME_ALONE: [unseen_directions[frame]],
            WITH_RIVALS: [unseen_directions[name] for name in [frame, *rivals]],
            WITH_WORD_ANNOTATIONS: [seen_directions[name] for name in [frame, *rivals]],
        }
        for method, directions in directions_by_method.items():
            scores = score_typicality(profiles.background, features, np.array(directions))
            yield method, compute_ranking_metrics(is_relevant[np.argsort(-scores, kind="stable")])


def _average_metrics(pos: str, method: str, results: Sequence[RankingMetrics]) -> ExampleQuality:
    mean = RankingMetrics._make(np.mean(results, axis=0).round(METRIC_DECIMALS).tolist())
    return ExampleQuality(
        pos=pos,
        method=method,
        lus=len(results),
        first=mean.precision_at_1,
        first_five=mean.precision_at_5,
        average_precision=mean.average_precision,
    )
