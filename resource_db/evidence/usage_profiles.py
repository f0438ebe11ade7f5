"""Fitting each frame's discriminant from its annotations, LUs and definition."""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ..corpora.metadata import CorpusMetadata
from ..corpora.queries import select_corpora
from ..corpora.sentence_index import load_sentence_index, sample_evenly
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources
from ..errors import NotFoundError, UsageError
from ..files.cache import load_or_compute
from ..framenet.queries.annotations import AnnotationFilter, find_curator_examples
from ..framenet.queries.frames import find_units, list_frame_names
from ..framenet.queries.usage import read_frame_definition, sample_frame_uses
from ..framenet.records import AnnotatedUse
from ..messages import Command, Option, Remedy
from ..ml.arrays import Vectors, normalize_l2
from ..progress import Reporter
from ..proposals.queries import read_ranked_candidates
from ..proposals.runs import find_stored_run
from ..spaces.loading import load_space
from ..text.words import Word, is_english, parse_word
from .config import SAMPLING
from .context_features import ContextVectorizer, TokenContext
from .discriminant import BackgroundDistribution, fit_discriminant
from .occurrences import sample_background_occurrences

_ANNOTATION_CACHE_SIZE = 256


class UsageProfiles:
    """Fits discriminants for the frames of `release` against a background from `corpora`.

    It caches only what decisions cannot change: the corpus indexes, the word vectors of `space`
    and the release's annotations.
    """

    def __init__(
        self,
        store: Store,
        reporter: Reporter,
        release: Resource,
        corpora: Sequence[Resource],
        space: Resource | None,
    ) -> None:
        self._store = store
        self._release = release
        self.frames = frozenset(list_frame_names(store, release))
        self.indexes = [load_sentence_index(store, reporter, corpus) for corpus in corpora]
        self.vectorizer = ContextVectorizer(
            load_space(store, space) if space else None, release.language
        )
        # Annotations are untagged, and only English forms are cheap to look up unlemmatized.
        self.uses_lemmas = not is_english(release.language)
        inputs = [*corpora, space] if space else corpora
        input_keys = [(resource.content_key, resource.language) for resource in inputs]
        digest = hashlib.sha256(repr(input_keys).encode()).hexdigest()
        self.background = load_or_compute(
            f"{digest}-background.npy",
            lambda path: BackgroundDistribution.from_array(np.asarray(np.load(path, "r"))),
            self._estimate_background,
            lambda path, background: np.save(path, background.to_array()),
        )
        self._get_annotations = lru_cache(_ANNOTATION_CACHE_SIZE)(self._load_annotations)

    def compute_direction(
        self, frame: str, word: Word, is_allowed: Callable[[AnnotatedUse], bool] = lambda use: True
    ) -> Vectors:
        """Return the direction (n_features,) along which uses of `word` evoke `frame`.

        It is fitted on the annotations and curators' examples for which `is_allowed` is true.
        """
        units = find_units(self._store, self._release, frame)
        unit_words = [Word(unit.lemma, unit.pos) for unit in units]
        samples = [self._get_annotations(frame, None)]
        if word in unit_words:
            samples.append(self._get_annotations(frame, word))
        samples.append(self._load_curator_examples(frame))
        uses = [use for sample_uses, _ in samples for use in sample_uses]
        features = np.vstack([sample_features for _, sample_features in samples])
        # The word's sample may overlap the frame's.
        index_by_use = {use: index for index, use in enumerate(uses) if is_allowed(use)}
        indexes = sorted(index_by_use.values())
        return fit_discriminant(
            self.background,
            word=word,
            features=features[indexes],
            annotated_words=[uses[index].word for index in indexes],
            topic=self._embed_topic(frame, word, unit_words),
        )

    def _estimate_background(self) -> BackgroundDistribution:
        contexts = []
        for index in self.indexes:
            sentence_numbers = np.arange(len(index.starts) - 1, dtype=np.int32)
            sample_size = SAMPLING.background_sentence_count // len(self.indexes) + 1
            subcorpus = index.extract_subcorpus(sample_evenly(sentence_numbers, sample_size))
            for occurrence in sample_background_occurrences(subcorpus):
                contexts.append(occurrence.get_context(self.uses_lemmas))
        return BackgroundDistribution.from_samples(self.vectorizer.transform(contexts))

    def _load_annotations(
        self, frame: str, word: Word | None
    ) -> tuple[list[AnnotatedUse], Vectors]:
        """Return a sample of the release's uses of `frame`, or of its `word`, with features."""
        max_count = SAMPLING.max_uses_per_word if word else SAMPLING.max_uses_per_frame
        uses = sample_frame_uses(self._store, self._release, frame, max_count, word)
        return uses, self.vectorizer.transform([TokenContext.from_use(use) for use in uses])

    def _load_curator_examples(self, frame: str) -> tuple[list[AnnotatedUse], Vectors]:
        examples = find_curator_examples(self._store, self._release, AnnotationFilter(frame))
        uses = [
            AnnotatedUse(
                parse_word(example.lu),
                example.sentence,
                example.target[0][0],
                example.target[-1][1],
            )
            for example in examples
        ]
        return uses, self.vectorizer.transform([TokenContext.from_use(use) for use in uses])

    def _embed_topic(self, frame: str, word: Word, unit_words: Sequence[Word]) -> Vectors:
        """Return the unit vector (dimensions,) of `frame`'s LUs and definition, without `word`."""
        topic_words = list(unit_words)
        if self.uses_lemmas and (run := find_stored_run(self._store, self._release)):
            # A new language's lexicon has few LUs, and its definitions are still in English.
            candidates = read_ranked_candidates(self._store, run, frame)
            topic_words += [
                candidate.word for candidate in candidates[: SAMPLING.topic_candidate_count]
            ]
        lemmas = " ".join(other.lemma for other in topic_words if other.lemma != word.lemma)
        definition = read_frame_definition(self._store, self._release, frame)
        description = f"{frame} {definition}".replace(word.lemma, " ")
        total = self.vectorizer.embed_text(lemmas) + self.vectorizer.embed_text(description)
        topic: Vectors = normalize_l2(total[None], in_place=True)[0]
        return topic


def select_evidence_corpora(
    store: Store, release: Resource, names: Sequence[str] = ()
) -> list[Resource]:
    """Return the corpora `names`, else the selected ones, else all running text in the language."""
    if names:
        corpora = select_corpora(store, names)
        if not corpora[0].has_language(release.language):
            raise UsageError(
                f"'{corpora[0].name}' is in the language '{corpora[0].language}', and"
                f" '{release.name}' in '{release.language}'.",
                Remedy(t"Choose another FrameNet with {Option('use')}."),
            )
        return corpora
    corpora = [
        corpus
        for corpus in list_resources(store, ResourceKind.CORPUS)
        if corpus.has_language(release.language)
    ]
    if selected_corpora := store.selection.filter_resources(corpora):
        return selected_corpora
    text_corpora = [
        corpus for corpus in corpora if CorpusMetadata.from_resource(corpus).is_running_text
    ]
    if text_corpora:
        return text_corpora
    command = Command("import corpus", "PATH", options=(Option("language", release.language),))
    raise NotFoundError(
        f"The database has no corpus in the language '{release.language}'.",
        Remedy(t"Run {command}."),
    )
