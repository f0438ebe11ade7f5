"""Frames in a vector space: centroids, nearest frames, cohesion, outliers and 2-D maps."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import NotFoundError, UsageError
from ..framenet.queries.frames import resolve_frame_name
from ..framenet.queries.usage import read_frame_members
from ..messages import Option, Remedy
from ..ml.arrays import Vectors, compute_row_norms, normalize_l2
from ..progress import Reporter
from ..text.words import Word, parse_word
from .loading import load_space
from .records import Cohesion, MapPoint, NearFrame, Outlier
from .space import COSINE_DIGITS, Space


class FrameCentroids:
    """The LU vectors and the centroid of each frame in `members`.

    Attributes:
        names: The frame names.
        words: The LUs of each frame that have a vector.
        vectors: Their unit vectors, of shape (n_frame_words, n_dimensions) for each frame.
        centroids: Unit vectors of shape (n_frames, n_dimensions); zeros for an empty frame.
    """

    def __init__(self, space: Space, members: Mapping[str, Sequence[Word]]) -> None:
        self.names = list(members)
        self.words: dict[str, list[Word]] = {}
        self.vectors: dict[str, Vectors] = {}
        for frame, words in members.items():
            vectors = space.embed(words)
            has_vector = compute_row_norms(vectors) > 0
            self.words[frame] = list(compress(words, has_vector))
            self.vectors[frame] = vectors[has_vector]
        sums = np.array([vectors.sum(axis=0) for vectors in self.vectors.values()], np.float32)
        self.centroids: Vectors = normalize_l2(sums, in_place=True)

    def rank_frames(self, vector: Vectors) -> list[tuple[str, float]]:
        """Return (frame, cosine with the unit `vector`) for the non-empty frames, descending."""
        cosines = self.centroids @ vector
        order = np.argsort(-cosines, kind="stable")
        frames = [self.names[index] for index in order.tolist()]
        ranking = zip(frames, cosines[order].tolist(), strict=True)
        return [(frame, cosine) for frame, cosine in ranking if self.words[frame]]

    def compute_cohesion(self, frame: str) -> float | None:
        """Return the mean pairwise cosine of the LUs of `frame`, or None if it has no pair."""
        word_count = len(self.words[frame])
        if word_count < 2:
            return None
        total = self.vectors[frame].sum(axis=0, dtype=np.float64)
        return float(total @ total - word_count) / (word_count * (word_count - 1))

    def compute_typicality(self, frame: str) -> Vectors:
        """Return each LU's cosine with the leave-one-out centroid of `frame`, shape (n_words,)."""
        vectors = self.vectors[frame]
        other_centroids = normalize_l2(vectors.sum(axis=0) - vectors, in_place=True)
        return np.asarray((other_centroids * vectors).sum(axis=1))


class FrameSpace:
    """Queries on the expanded lexicon in the space `space_name`, or in the default space."""

    def __init__(self, store: Store, reporter: Reporter, space_name: str | None) -> None:
        self._store = store
        self._reporter = reporter
        self._release = require_resource(store, ResourceKind.FRAMENET)
        self._resource = require_release_space(store, self._release, space_name)
        self._space = load_space(store, self._resource)

    def find_nearest_frames(self, frame: str) -> list[NearFrame]:
        """Return the other frames, by descending cosine of their centroids with `frame`'s."""
        frame = resolve_frame_name(self._store, self._release, frame)
        centroids = self._compute_centroids()
        self._require_vectors(centroids, frame, min_count=1)
        ranking = centroids.rank_frames(centroids.centroids[centroids.names.index(frame)])
        return [NearFrame(name, _round_cosine(cosine)) for name, cosine in ranking if name != frame]

    def find_sentence_frames(self, text: str) -> list[NearFrame]:
        """Return the frames, by descending cosine of their centroids with the vector of `text`."""
        from .sentence_vectors import embed_texts

        (vector,) = embed_texts([text], self._space, self._release.language)
        if not vector.any():
            raise NotFoundError(f"'{self._resource.name}' has no vector for any word of the text.")
        ranking = self._compute_centroids().rank_frames(vector)
        return [NearFrame(name, _round_cosine(cosine)) for name, cosine in ranking]

    def compute_cohesion(self, frames: Sequence[str]) -> list[Cohesion]:
        """Return the cohesion of `frames` in order. If empty, use all frames, ascending."""
        members = self._read_members(frames)
        centroids = FrameCentroids(self._space, members)
        results = []
        for frame, words in members.items():
            cohesion = centroids.compute_cohesion(frame)
            results.append(
                Cohesion(
                    frame=frame,
                    lus=len(words),
                    covered=len(centroids.words[frame]),
                    cohesion=None if cohesion is None else _round_cosine(cohesion),
                )
            )
        if not frames:
            results.sort(key=lambda result: (result.cohesion is None, result.cohesion))
        return results

    def find_outliers(self, frame: str) -> list[Outlier]:
        """Return the LUs of `frame` by ascending typicality, each with its nearest other frame."""
        frame = resolve_frame_name(self._store, self._release, frame)
        centroids = self._compute_centroids()
        self._require_vectors(centroids, frame, min_count=2)
        typicalities = centroids.compute_typicality(frame).tolist()
        outliers = []
        for word, vector, typicality in zip(
            centroids.words[frame], centroids.vectors[frame], typicalities, strict=True
        ):
            other_frames = (
                (name, _round_cosine(cosine))
                for name, cosine in centroids.rank_frames(vector)
                if word not in centroids.words[name]
            )
            rival, rival_similarity = next(other_frames, (None, None))
            outliers.append(
                Outlier(
                    frame=frame,
                    lu=str(word),
                    similarity=_round_cosine(typicality),
                    rival=rival,
                    rival_similarity=rival_similarity,
                )
            )
        return sorted(outliers, key=lambda outlier: outlier.similarity)

    def project_words(self, frames: Sequence[str], words: Sequence[str]) -> list[MapPoint]:
        """Return 2-D coordinates for the LUs of `frames` and for the additional `words`."""
        if not frames:
            raise UsageError("Name at least one frame to map.")
        members = self._read_members(frames)
        members[""] = list(dict.fromkeys(map(parse_word, words)))
        entries = [(frame, word) for frame, frame_words in members.items() for word in frame_words]
        vectors = self._space.embed(word for _, word in entries)
        has_vector = compute_row_norms(vectors) > 0
        if not has_vector.all():
            unknown_words = ", ".join(str(word) for _, word in compress(entries, ~has_vector))
            self._reporter.note(f"'{self._resource.name}' has no vector for {unknown_words}.")
        if not has_vector.any():
            return []
        points = project_to_plane(vectors[has_vector]).round(COSINE_DIGITS).tolist()
        return [
            MapPoint(frame=frame, lu=str(word), x=x, y=y)
            for (frame, word), (x, y) in zip(compress(entries, has_vector), points, strict=True)
        ]

    def _read_members(self, frames: Iterable[str] = ()) -> dict[str, list[Word]]:
        """Return the LUs of `frames` by canonical name, or of every frame that has LUs."""
        names = list(
            dict.fromkeys(resolve_frame_name(self._store, self._release, name) for name in frames)
        )
        members = read_frame_members(self._store, self._release, names)
        return {name: members.get(name, []) for name in names or members}

    def _compute_centroids(self) -> FrameCentroids:
        return FrameCentroids(self._space, self._read_members())

    def _require_vectors(self, centroids: FrameCentroids, frame: str, min_count: int) -> None:
        vector_count = len(centroids.words.get(frame, ()))
        if vector_count < min_count:
            raise NotFoundError(
                f"'{self._resource.name}' has vectors for {vector_count} of the LUs of {frame},"
                f" but at least {min_count} must have one."
            )


def require_release_space(store: Store, release: Resource, name: str | None) -> Resource:
    """Return the space `name`, or the default one, which must be in the language of `release`."""
    space = require_resource(store, ResourceKind.SPACE, name, release.language)
    if not space.has_language(release.language):
        raise UsageError(
            f"The space '{space.name}' is in language '{space.language}', but the FrameNet"
            f" '{release.name}' is in '{release.language}'.",
            Remedy(t"Choose another with {Option('use')}."),
        )
    return space


def project_to_plane(vectors: Vectors) -> NDArray[np.float64]:
    """Project `vectors` (n_words, n_dimensions) onto their first two principal components.

    Return shape (n_words, 2), scaled so that the largest absolute coordinate is 1. This avoids
    scikit-learn's PCA, whose import alone takes about a second.
    """
    centered = vectors - vectors.mean(axis=0, dtype=np.float64)
    principal_axes = np.linalg.svd(centered, full_matrices=False).Vh[:2]
    points = np.zeros((len(vectors), 2))
    points[:, : len(principal_axes)] = centered @ principal_axes.T
    # The sign of an axis is arbitrary. Fixing it makes the map the same on every platform.
    extreme_rows = np.abs(points).argmax(axis=0)
    points *= np.sign(points[extreme_rows, [0, 1]])
    return np.asarray(points / (np.abs(points).max() or 1))


def _round_cosine(cosine: float) -> float:
    return round(cosine, COSINE_DIGITS)
