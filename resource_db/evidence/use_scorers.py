"""Frame scores for a batch of uses: from the annotator if there is one, or else from a space."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from ..annotator.records import TargetQuery
from ..annotator.runs import find_annotator_run, has_full_extra, load_annotator
from ..db.engine import Store
from ..db.records import Resource
from ..files.cache import compute_digest, load_or_compute
from ..framenet.definition_markup import extract_definition_text
from ..framenet.overlay.team_frames import read_team_frames
from ..framenet.queries.annotations import AnnotationFilter, find_curator_examples
from ..framenet.queries.frames import find_units, list_frame_names, read_release_frames
from ..framenet.queries.usage import read_frame_definition, read_frame_members, sample_frame_uses
from ..framenet.records import PROBLEM_STATUS, AnnotatedUse, Frame
from ..ml.arrays import Vectors
from ..progress import Reporter
from ..spaces.loading import find_default_space, load_space
from ..text.words import Word, is_english, parse_word
from .config import CONTEXT, DISCRIMINANT, SCORERS, USE_SAMPLING
from .context_features import ContextVectorizer, TokenContext
from .frame_profiles import FrameEvidence, FrameProfiles, estimate_background

# The dictionary's abbreviation, as in `COD: amount to`.
_DEFINITION_SOURCE = re.compile(r"^\w{2,3}:\s*")


class UseScorer(Protocol):
    """Scores uses for the frames of the expanded lexicon, in the order of `list_frame_names`."""

    @property
    def cache_key(self) -> str:
        """A digest of everything that the scores depend on. It does not load the model."""

    def score_uses(self, uses: Sequence[TargetQuery]) -> Vectors:
        """Return the log-likelihood ratios (n_uses, n_frames) of each frame against no frame."""


def select_use_scorer(store: Store, reporter: Reporter, release: Resource) -> UseScorer:
    """Return the annotator's scorer if `release` has one that can be loaded, or else a space's."""
    if has_full_extra() and (run := find_annotator_run(store, release)):
        return AnnotatorScorer(store, reporter, release, run)
    return SpaceScorer(store, reporter, release)


class AnnotatorScorer:
    """Scores uses with the frame classifier of the annotator `run`."""

    def __init__(self, store: Store, reporter: Reporter, release: Resource, run: Resource) -> None:
        self._store = store
        self._reporter = reporter
        self._release = release
        self._run = run
        self._frame_names = list_frame_names(store, release)

    @cached_property
    def cache_key(self) -> str:
        # A team's frame is scored from its definition and its LUs, without training.
        team_frames = read_team_frames(self._store, self._release)
        names = [frame.name for frame in team_frames]
        members = read_frame_members(self._store, self._release, names) if names else {}
        keys = self._run.checksum, self._release.content_key
        return compute_digest(*keys, team_frames, members, SCORERS)

    def score_uses(self, uses: Sequence[TargetQuery]) -> Vectors:
        annotator = load_annotator(self._store, self._reporter)
        probabilities = annotator.score_targets(uses).frame_probabilities
        probabilities = probabilities[:, _find_columns(annotator.frame_names, self._frame_names)]
        ratios = (probabilities + SCORERS.annotator_smoothing) / SCORERS.annotator_threshold
        scores: Vectors = (SCORERS.annotator_weight * np.log(ratios)).astype(np.float32)
        return scores


class SpaceScorer:
    """Scores uses and definitions with the default space's vectors and the frames' profiles.

    The release's profiles are cached on disk. Those of the team's frames, and of frames with
    curators' examples, are fitted when they are needed.
    """

    def __init__(self, store: Store, reporter: Reporter, release: Resource) -> None:
        self._store = store
        self._reporter = reporter
        self._release = release
        self._frame_names = list_frame_names(store, release)
        self._space = find_default_space(store, release.language)
        self._release_key = compute_digest(
            release.content_key,
            release.language,
            self._space and self._space.content_key,
            CONTEXT,
            DISCRIMINANT,
            USE_SAMPLING,
        )

    @cached_property
    def cache_key(self) -> str:
        return compute_digest(self._release_key, self._changed_frames, SCORERS)

    def score_uses(self, uses: Sequence[TargetQuery]) -> Vectors:
        contexts = [TokenContext.from_use(_to_annotated_use(use)) for use in uses]
        parts_of_speech = [use.word.pos if use.word else "" for use in uses]
        features = self._vectorizer.transform(contexts)
        z_scores = self._profiles.score_contexts(features, parts_of_speech)[:, self._columns]
        scores: Vectors = SCORERS.context_weight * (z_scores - SCORERS.context_threshold)
        return scores

    def score_definition(self, definition: str) -> Vectors | None:
        """Return the log-likelihood ratios (n_frames,), or None if no word has a vector."""
        vector = self._vectorizer.embed_text(definition)
        if not vector.any():
            return None
        cosines = self._profiles.score_definition(vector)[self._columns]
        weights = np.array([SCORERS.topic_weight, SCORERS.definition_weight], np.float32)
        scores: Vectors = cosines @ weights - SCORERS.definition_threshold
        return scores

    @cached_property
    def _vectorizer(self) -> ContextVectorizer:
        space = load_space(self._store, self._space) if self._space else None
        return ContextVectorizer(space, self._release.language)

    @cached_property
    def _columns(self) -> list[int]:
        return _find_columns(self._profiles.names.tolist(), self._frame_names)

    @cached_property
    def _profiles(self) -> FrameProfiles:
        profiles = load_or_compute(
            f"{self._release_key}-frames.npz",
            _read_profiles,
            self._fit_release_profiles,
            _write_profiles,
        )
        frames = [
            frame._replace(uses=[*self._sample_uses(frame.name), *frame.uses])
            for frame in self._changed_frames
        ]
        return profiles.update(self._vectorizer, frames)

    @cached_property
    def _changed_frames(self) -> list[FrameEvidence]:
        """The team's frames and the frames with curators' examples, with only those as uses."""
        store, release = self._store, self._release
        uses: dict[str, list[AnnotatedUse]] = {
            frame.name: [] for frame in read_team_frames(store, release)
        }
        for example in find_curator_examples(store, release, AnnotationFilter()):
            query = TargetQuery(example.sentence, tuple(example.target), parse_word(example.lu))
            uses.setdefault(example.frame, []).append(_to_annotated_use(query))
        return [
            self._build_evidence(
                name,
                definition=read_frame_definition(store, release, name),
                units={
                    Word(unit.lemma, unit.pos): unit.definition
                    for unit in find_units(store, release, name)
                    if unit.status != PROBLEM_STATUS
                },
                uses=uses[name],
            )
            for name in self._frame_names
            if name in uses
        ]

    def _fit_release_profiles(self) -> FrameProfiles:
        release_frames = read_release_frames(self._store, self._release)
        frames = [
            self._read_release_evidence(frame)
            for frame in self._reporter.track(release_frames, "Sampling annotations, once")
        ]
        background = estimate_background(self._vectorizer, frames)
        tracked_frames = self._reporter.track(frames, "Fitting frame profiles, once")
        return FrameProfiles.fit(self._vectorizer, tracked_frames, background)

    def _read_release_evidence(self, frame: Frame) -> FrameEvidence:
        return self._build_evidence(
            frame.name,
            definition=extract_definition_text(frame.markup),
            units={
                unit.word: unit.definition
                for unit in frame.lexical_units
                if unit.status != PROBLEM_STATUS
            },
            uses=self._sample_uses(frame.name),
        )

    def _build_evidence(
        self, name: str, *, definition: str, units: dict[Word, str], uses: list[AnnotatedUse]
    ) -> FrameEvidence:
        # Frames are named and defined in English, whatever the language of the LUs and the space.
        description = f"{name} {definition}" if is_english(self._release.language) else ""
        definitions = {word: _DEFINITION_SOURCE.sub("", text) for word, text in units.items()}
        return FrameEvidence(name=name, description=description, units=definitions, uses=uses)

    def _sample_uses(self, frame: str) -> list[AnnotatedUse]:
        return sample_frame_uses(self._store, self._release, frame, USE_SAMPLING.max_uses_per_frame)


def _to_annotated_use(use: TargetQuery) -> AnnotatedUse:
    return AnnotatedUse(use.word or Word(""), use.sentence, use.spans[0][0], use.spans[-1][1])


def _find_columns(names: Sequence[str], selected_names: Sequence[str]) -> list[int]:
    columns = {name: column for column, name in enumerate(names)}
    return [columns[name] for name in selected_names]


def _read_profiles(path: Path) -> FrameProfiles:
    with np.load(path) as arrays:
        return FrameProfiles(**arrays)


def _write_profiles(path: Path, profiles: FrameProfiles) -> None:
    with path.open("wb") as stream:
        np.savez(stream, **profiles._asdict())
