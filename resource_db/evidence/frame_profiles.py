"""Context and definition profiles of all frames, as matrices that score a batch at once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..framenet.records import AnnotatedUse
from ..ml.arrays import Vectors, normalize_l2
from ..text.words import UNSPECIFIED_POS, Word
from .config import USE_SAMPLING
from .context_features import ContextVectorizer, TokenContext
from .discriminant import BackgroundDistribution, fit_discriminant

PROFILED_PARTS_OF_SPEECH = (UNSPECIFIED_POS, "n", "v", "a")
"""Any other part of speech is scored with the first, which is fitted on all of them."""


class FrameEvidence(NamedTuple):
    """The data that a frame's profile is fitted on. `units` maps each LU to its definition."""

    name: str
    description: str
    units: Mapping[Word, str]
    uses: Sequence[AnnotatedUse]


class FrameProfiles(NamedTuple):
    """Linear discriminants and definition vectors of n frames.

    Attributes:
        names: The frame names, of shape (n_frames,).
        background: `BackgroundDistribution.to_array` of a sample of all frames' uses.
        directions: Shape (len(PROFILED_PARTS_OF_SPEECH), n_frames, n_features).
        topics: The unit vector of each frame's LUs and description, (n_frames, dimensions).
        definitions: The unit vector of each LU's definition, (n_units, dimensions).
        definition_frames: The frame index of each of `definitions`, (n_units,).
    """

    names: NDArray[np.str_]
    background: Vectors
    directions: Vectors
    topics: Vectors
    definitions: Vectors
    definition_frames: NDArray[np.intp]

    @classmethod
    def fit(
        cls,
        vectorizer: ContextVectorizer,
        frames: Iterable[FrameEvidence],
        background: BackgroundDistribution,
    ) -> Self:
        """Fit a profile for each of `frames` against `background`."""
        names, directions, topics, definition_frames = [], [], [], []
        definitions: list[Vectors] = []
        for index, frame in enumerate(frames):
            lemmas = " ".join(word.lemma for word in frame.units)
            topic = vectorizer.embed_text(lemmas) + vectorizer.embed_text(frame.description)
            topic = normalize_l2(topic[None])[0]
            features = vectorizer.transform([TokenContext.from_use(use) for use in frame.uses])
            words = [use.word for use in frame.uses]
            directions.append(
                [
                    fit_discriminant(background, Word("", pos), features, words, topic)
                    for pos in PROFILED_PARTS_OF_SPEECH
                ]
            )
            names.append(frame.name)
            topics.append(topic)
            definitions += map(vectorizer.embed_text, frame.units.values())
            definition_frames += [index] * len(frame.units)
        direction_shape = -1, len(PROFILED_PARTS_OF_SPEECH), vectorizer.feature_count
        return cls(
            names=np.array(names, np.str_),
            background=background.to_array(),
            directions=np.array(directions, np.float32).reshape(direction_shape).swapaxes(0, 1),
            topics=np.array(topics, np.float32).reshape(-1, vectorizer.dimensions),
            definitions=np.array(definitions, np.float32).reshape(-1, vectorizer.dimensions),
            definition_frames=np.array(definition_frames, np.intp),
        )

    def update(self, vectorizer: ContextVectorizer, frames: Sequence[FrameEvidence]) -> Self:
        """Return a copy in which `frames` are added, or replace the profiles of the same name."""
        if not frames:
            return self
        added = self.fit(vectorizer, frames, BackgroundDistribution.from_array(self.background))
        is_kept = ~np.isin(self.names, added.names)
        is_kept_unit = is_kept[self.definition_frames]
        kept_unit_frames = (np.cumsum(is_kept) - 1)[self.definition_frames[is_kept_unit]]
        return self._replace(
            names=np.concatenate([self.names[is_kept], added.names]),
            directions=np.concatenate([self.directions[:, is_kept], added.directions], axis=1),
            topics=np.vstack([self.topics[is_kept], added.topics]),
            definitions=np.vstack([self.definitions[is_kept_unit], added.definitions]),
            definition_frames=np.append(kept_unit_frames, added.definition_frames + is_kept.sum()),
        )

    def score_contexts(self, features: Vectors, parts_of_speech: Sequence[str]) -> Vectors:
        """Return the z-scores (n_uses, n_frames) of `features` (n_uses, n_features)."""
        centered = features - BackgroundDistribution.from_array(self.background).mean
        profiled = [pos if pos in PROFILED_PARTS_OF_SPEECH else "" for pos in parts_of_speech]
        scores = np.empty((len(features), len(self.names)), np.float32)
        for pos, directions in zip(PROFILED_PARTS_OF_SPEECH, self.directions, strict=True):
            mask = np.array([other == pos for other in profiled], bool)
            scores[mask] = centered[mask] @ directions.T
        return scores

    def score_definition(self, vector: Vectors) -> Vectors:
        """Return (n_frames, 2): the cosines of `vector` to the topic and the nearest definition."""
        nearest = np.zeros(len(self.names), np.float32)
        np.maximum.at(nearest, self.definition_frames, self.definitions @ vector)
        return np.column_stack([self.topics @ vector, nearest])


def estimate_background(
    vectorizer: ContextVectorizer, frames: Iterable[FrameEvidence]
) -> BackgroundDistribution:
    """Return the distribution of a systematic sample of the uses of `frames`."""
    uses = [use for frame in frames for use in frame.uses]
    stride = len(uses) // USE_SAMPLING.background_use_count + 1
    contexts = [TokenContext.from_use(use) for use in uses[::stride]]
    return BackgroundDistribution.from_samples(vectorizer.transform(contexts))
