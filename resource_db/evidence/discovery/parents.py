"""Predicting the frame from which a new frame inherits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...framenet.entries import RelationEntry
from ...text.words import Word
from .config import DISCOVERY_CONFIG, DiscoveryConfig
from .features import WordFeatures

INHERITANCE = "Inheritance"


def index_parents(relations: Iterable[RelationEntry]) -> dict[str, list[str]]:
    """Map each frame that inherits in `relations` to its parents."""
    parents = defaultdict(list)
    for relation in relations:
        if relation.type == INHERITANCE:
            parents[relation.child].append(relation.parent)
    return dict(parents)


def index_word_frames(members: Mapping[str, Sequence[Word]]) -> dict[Word, list[str]]:
    """Invert `members`, the words of each frame."""
    frames = defaultdict(list)
    for frame, words in members.items():
        for word in words:
            frames[word].append(frame)
    return dict(frames)


def predict_parents(
    features: WordFeatures,
    groups: Sequence[Sequence[int]],
    *,
    word_frames: Mapping[Word, Sequence[str]],
    frame_parents: Mapping[str, Sequence[str]],
    config: DiscoveryConfig = DISCOVERY_CONFIG,
) -> list[str | None]:
    """Return a parent for each of `groups`, rows of `features`, or None if no LU is similar.

    The nearest LUs of `word_frames` vote for their frames and for those frames' parents: a new
    frame is either a child or a sibling of the frames that it resembles.
    """
    unit_rows = [row for row, word in enumerate(features.words) if word in word_frames]
    group_rows = [row for group in groups for row in group]
    similarities = features.compute_similarities(group_rows, unit_rows)
    parents: list[str | None] = []
    start = 0
    for group in groups:
        unit_scores = similarities[start : start + len(group)].mean(axis=0)
        start += len(group)
        votes: dict[str, float] = defaultdict(float)
        nearest = np.argsort(-unit_scores, kind="stable")[: config.neighbor_count]
        for index in nearest[unit_scores[nearest] > 0].tolist():
            frames = word_frames[features.words[unit_rows[index]]]
            weight = float(unit_scores[index]) / len(frames)
            for frame in frames:
                votes[frame] += config.own_frame_weight * weight
                for parent in frame_parents.get(frame, ()):
                    votes[parent] += weight
        parents.append(max(sorted(votes), key=votes.__getitem__, default=None))
    return parents
