"""Frame centroids and tag counts, computed from a subset of the LUs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...ml.arrays import Matrix, compute_row_norms, normalize_l2, scale_rows
from ...ml.sparse import DenseMatrix, SparseMatrix, normalize_l1, prune_below
from .config import ProfileConfig
from .features.base import EmbeddingView, TagSet
from .features.store import FeatureStore


class FrameProfile(NamedTuple):
    """The frames in one embedding view."""

    projection: DenseMatrix | None
    """In a dense view, the whitening matrix of shape (n_dims, n_dims)."""
    units: Matrix
    """Shape (n_units, n_dims)."""
    centroids: Matrix
    """Shape (n_dims, n_frames)."""
    coherence: DenseMatrix
    """The length of each frame's mean LU vector."""
    term_fractions: SparseMatrix | None
    """In a sparse view, each frame's fraction of each term, of shape (n_dims, n_frames)."""

    def project_vectors(self, vectors: Matrix) -> Matrix:
        """Whiten and L2-normalize `vectors` (n_vectors, n_dims)."""
        return normalize_l2(vectors if self.projection is None else vectors @ self.projection)


class FrameProfiles:
    """The frames' profiles in all views, computed only from the LUs in `unit_mask`.

    `alignment` has the shape (n_units, n_senses). `excluded_frames` are never retrieved.
    """

    def __init__(
        self,
        feature_store: FeatureStore,
        *,
        alignment: SparseMatrix,
        unit_mask: NDArray[np.bool_],
        excluded_frames: Sequence[int],
        config: ProfileConfig,
    ) -> None:
        self.feature_store = feature_store
        self.alignment = alignment
        self.unit_mask = unit_mask
        self._config = config
        frame_count = len(feature_store.training_data.frames)
        self.frame_mask = ~np.isin(np.arange(frame_count), excluded_frames)
        self.membership = scale_rows(feature_store.membership, unit_mask)
        self.membership.eliminate_zeros()
        self.frame_sizes = self.membership.sum(axis=0)
        frame_order = np.argsort(feature_store.unit_frame[unit_mask], kind="stable")
        frame_ends = np.cumsum(self.frame_sizes.astype(np.intp))
        self.frame_units = np.split(np.flatnonzero(unit_mask)[frame_order], frame_ends[:-1])
        unit_synsets = alignment @ feature_store.sense_mixtures
        self.synset_units = unit_synsets.T.tocsr()
        self.sense_profiles = {
            name: self._build_profile(view, unit_synsets @ view.items + view.units)
            for name, view in feature_store.sense_views.items()
        }
        self.word_profiles = {
            name: self._build_profile(view, view.units)
            for name, view in feature_store.word_views.items()
        }
        self.tag_counts = {
            name: self._count_tags(tag_set, unit_synsets)
            for name, tag_set in feature_store.tag_sets.items()
        }

    def _count_tags(self, tag_set: TagSet, unit_synsets: SparseMatrix) -> SparseMatrix:
        """Return the tag counts of each frame's LUs, of shape (n_tags, n_frames)."""
        if tag_set.synset_tags is None:
            unit_tags = tag_set.word_tags[self.feature_store.unit_word]
        else:
            unit_tags = unit_synsets @ tag_set.synset_tags
        return (unit_tags.T @ self.membership).tocsr()

    def _build_profile(self, view: EmbeddingView, units: Matrix) -> FrameProfile:
        config = self._config
        units = scale_rows(normalize_l2(units), self.unit_mask)
        frames = view.frames
        is_sparse = sparse.issparse(units)
        projection = None
        if not is_sparse:
            projection = self._compute_whitening(units)
            units = normalize_l2(units @ projection)
            frames = normalize_l2(frames @ projection)
        sums = self.membership.T @ units
        coherence = compute_row_norms(sums) / np.maximum(self.frame_sizes, 1)
        sums = sums + scale_rows(frames, config.frame_text_weight * self.frame_mask)
        term_fractions = None
        if is_sparse:
            term_fractions = normalize_l1(sums.T.tocsr(), config.term_smoothing)
            term_fractions = prune_below(term_fractions, config.min_term_fraction)
        related = self.feature_store.related_frames @ normalize_l2(sums)
        if is_sparse:
            related = prune_below(related, config.min_related_value)
        related = scale_rows(normalize_l2(related), config.related_frame_weight * self.frame_mask)
        centroids = normalize_l2(sums + related).T
        if is_sparse:
            centroids = prune_below(centroids, config.min_centroid_value)
        return FrameProfile(
            projection=projection,
            units=units,
            centroids=centroids,
            coherence=coherence,
            term_fractions=term_fractions,
        )

    def _compute_whitening(self, units: DenseMatrix) -> DenseMatrix:
        """Return the projection that shrinks within-frame variance, such as part of speech."""
        membership = scale_rows(self.membership, units.any(axis=1))
        residuals = units - membership @ (normalize_l1(membership.T) @ units)
        eigenvalues, eigenvectors = np.linalg.eigh(residuals.T @ residuals)
        # With few LUs the scatter is small, so the constant keeps the projection near isotropic.
        regularizer = self._config.shrinkage * eigenvalues.mean() + 1
        scales = np.sqrt(np.maximum(eigenvalues, 0) + regularizer)
        projection: DenseMatrix = (eigenvectors / scales).astype(np.float32)
        return projection
