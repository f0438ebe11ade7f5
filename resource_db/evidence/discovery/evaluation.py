"""Evaluating frame discovery by hiding whole frames."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, harmonic_mean

from ...db.engine import Store
from ...errors import UsageError
from ...framenet.queries.frames import read_frame_relations
from ...framenet.queries.usage import read_frame_members
from ...ml.hashing import compute_stable_hash
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ...proposals.runs import require_current_run
from ...text.words import Word
from ...wordnet.synset_graph import SynsetGraph
from .clustering import MIN_GROUP_SIZE, cluster_words, group_indexes
from .config import DISCOVERY_CONFIG
from .features import load_synset_graph, load_word_features
from .parents import index_parents, index_word_frames, predict_parents
from .records import GroupingScore

FOLD_COUNT = 10
TEST_FOLD, DEVELOPMENT_FOLD = 0, 1


@pause_garbage_collection()
def evaluate_discovery(store: Store, reporter: Reporter, development: bool) -> list[GroupingScore]:
    """Cluster the words that only the hidden frames have, and score the clusters and parents.

    `development` hides the frames on which the parameters were chosen, instead of the test frames.
    """
    release, run = require_current_run(store, reporter)
    members = read_frame_members(store, release)
    fold = DEVELOPMENT_FOLD if development else TEST_FOLD
    hidden = {frame for frame in members if compute_stable_hash(frame) % FOLD_COUNT == fold}
    visible_frames = index_word_frames({name: members[name] for name in members.keys() - hidden})
    word_frames = index_word_frames(members)
    words = sorted(word_frames.keys() - visible_frames.keys())
    if len(words) < MIN_GROUP_SIZE:
        raise UsageError(
            f"The hidden tenth of the frames of '{release.name}' has {len(words)} words of its own,"
            f" and the evaluation needs at least {MIN_GROUP_SIZE}."
        )
    gold_frames = [set(word_frames[word]) for word in words]

    graph = load_synset_graph(store, release)
    all_words = words + sorted(visible_frames)
    features = load_word_features(store, all_words, release=release, run=run, graph=graph)
    rows = range(len(words))
    similarities = features.compute_similarities(rows, rows)
    clusters = [item.rows for item in cluster_words(similarities, DISCOVERY_CONFIG.min_similarity)]

    gold_parents = index_parents(read_frame_relations(store, release))
    visible_parents = {
        frame: [parent for parent in parents if parent not in hidden]
        for frame, parents in gold_parents.items()
        if frame not in hidden
    }
    groups = [cluster for cluster in clusters if len(cluster) >= MIN_GROUP_SIZE]
    group_frames = [
        _find_mode([frame for row in group for frame in gold_frames[row]]) for group in groups
    ]
    parents = predict_parents(
        features, groups, word_frames=visible_frames, frame_parents=visible_parents
    )
    commonest_parent = _find_mode([name for names in visible_parents.values() for name in names])
    baseline_clusters = group_indexes(_get_baseline_label(word, graph) for word in words)
    return [
        score_clusters("one word per group", [[row] for row in rows], gold_frames),
        _add_parent_scores(
            score_clusters("baseline", baseline_clusters, gold_frames),
            predictions=[(frame, commonest_parent) for frame in group_frames],
            gold_parents=gold_parents,
        ),
        _add_parent_scores(
            score_clusters("suggest-frames", clusters, gold_frames),
            predictions=list(zip(group_frames, parents, strict=True)),
            gold_parents=gold_parents,
        ),
    ]


def score_clusters(
    method: str, clusters: Sequence[Sequence[int]], gold_frames: Sequence[set[str]]
) -> GroupingScore:
    """Return the B-cubed scores of `clusters`, a partition of the indexes of `gold_frames`.

    Two words belong together if they share a frame.
    """
    precisions, recalls = [], []
    for cluster in clusters:
        for row in cluster:
            is_related = [not gold_frames[row].isdisjoint(frames) for frames in gold_frames]
            correct_count = sum(is_related[other_row] for other_row in cluster)
            precisions.append(correct_count / len(cluster))
            recalls.append(correct_count / sum(is_related))
    precision, recall = fmean(precisions), fmean(recalls)
    return GroupingScore(
        method=method,
        frames=len({frame for frames in gold_frames for frame in frames}),
        words=len(gold_frames),
        precision=precision,
        recall=recall,
        f1=harmonic_mean([precision, recall]),
    )


def _get_baseline_label(word: Word, graph: SynsetGraph | None) -> int | str:
    """Return the hypernym of the most frequent sense of `word`, that sense, or else its lemma."""
    if not graph or not (priors := graph.compute_sense_priors(word)):
        return word.lemma
    synset_index = max(priors, key=priors.__getitem__)
    return next(iter(graph.synsets[synset_index].hypernyms), synset_index)


def _find_mode(names: Collection[str]) -> str:
    """Return the most frequent of `names`, the first in sorted order on a tie, or "" if empty."""
    counts = Counter(names)
    return max(sorted(counts), key=counts.__getitem__, default="")


def _add_parent_scores(
    score: GroupingScore,
    predictions: Sequence[tuple[str, str | None]],
    gold_parents: Mapping[str, Sequence[str]],
) -> GroupingScore:
    """Score the (hidden frame, predicted parent) `predictions` whose frame has a parent."""
    pairs = [(frame, parent) for frame, parent in predictions if frame in gold_parents]
    if not pairs:
        return score
    return replace(
        score,
        groups=len(pairs),
        parent=fmean(parent in gold_parents[frame] for frame, parent in pairs),
        ancestor=fmean(parent in _find_ancestors(frame, gold_parents) for frame, parent in pairs),
    )


def _find_ancestors(frame: str, frame_parents: Mapping[str, Sequence[str]]) -> set[str]:
    ancestors = set(frame_parents.get(frame, ()))
    while added := {name for item in ancestors for name in frame_parents.get(item, ())} - ancestors:
        ancestors |= added
    return ancestors
