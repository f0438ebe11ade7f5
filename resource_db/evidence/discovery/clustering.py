"""Clustering words by their pairwise similarities."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ...ml.sparse import DenseMatrix

MIN_GROUP_SIZE = 3
"""A smaller cluster is not suggested as a frame."""


class Cluster(NamedTuple):
    """Word indexes, and each word's mean similarity to the others (0 if it is alone)."""

    rows: list[int]
    centralities: list[float]

    @property
    def cohesion(self) -> float:
        return sum(self.centralities) / len(self.rows)


def cluster_words(similarities: DenseMatrix, min_similarity: float) -> list[Cluster]:
    """Partition the rows of the symmetric `similarities` (n_words, n_words) by average linkage."""
    if len(similarities) < 2:
        return [Cluster([row], [0]) for row in range(len(similarities))]
    distances = np.maximum(1 - squareform(similarities, checks=False), 0)
    labels = fcluster(linkage(distances, "average"), 1 - min_similarity, "distance")
    return [_build_cluster(similarities, rows) for rows in group_indexes(labels.tolist())]


def group_indexes(labels: Iterable[Hashable]) -> list[list[int]]:
    """Return the indexes of each distinct value of `labels`, in order of first occurrence."""
    groups = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
    return list(groups.values())


def _build_cluster(similarities: DenseMatrix, rows: list[int]) -> Cluster:
    block = similarities[np.ix_(rows, rows)]
    centralities = (block.sum(axis=1) - block.diagonal()) / max(len(rows) - 1, 1)
    return Cluster(rows, centralities.tolist())
