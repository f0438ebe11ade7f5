"""Corpus sentences that show a word in a frame."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..corpora.queries import read_sentence_texts
from ..corpora.sentence_ids import format_sentence_id
from ..corpora.sentence_index import sample_evenly
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import UsageError
from ..framenet.queries.frames import find_units, resolve_frame_name
from ..progress import Reporter
from ..proposals.inference import validate_request
from ..proposals.queries import read_word_predictions
from ..proposals.records import Candidate, CandidateFilters, FramePrediction
from ..proposals.runs import find_stored_run
from ..spaces.loading import find_default_space
from ..text.words import Word, parse_word
from .config import SAMPLING
from .discriminant import score_typicality
from .occurrences import (
    Occurrence,
    compute_pos_penalties,
    compute_readability_penalty,
    find_occurrences,
)
from .records import CorpusExample
from .usage_profiles import UsageProfiles, select_evidence_corpora

SENTENCE_BATCH_SIZE = 5000
SCORE_DECIMALS = 3
_NON_LETTERS = re.compile(r"[\W\d]+")


class _ScoredOccurrence(NamedTuple):
    score: float
    corpus_index: int
    occurrence: Occurrence


def find_examples(
    store: Store,
    reporter: Reporter,
    frame: str,
    word_text: str,
    limit: int | None,
    corpus_names: Sequence[str],
) -> list[CorpusExample]:
    """Return up to `limit` sentences containing `word_text`, by descending score for `frame`.

    The word need not be an LU. `corpus_names` defaults as in `select_evidence_corpora`.
    """
    validate_request(limit, CandidateFilters())
    release = require_resource(store, ResourceKind.FRAMENET)
    frame = resolve_frame_name(store, release, frame)
    word = parse_word(word_text)
    if not word.lemma or not word.lemma.isprintable():
        raise UsageError(f"Name a word, such as slay.v, not {word_text!r}.")
    return _SentenceRanker(store, reporter, release, corpus_names).rank_sentences(
        frame, word, limit
    )


def attach_sentences(
    store: Store, reporter: Reporter, candidates: list[Candidate], count: int
) -> list[Candidate]:
    """Return copies of `candidates` with their `count` best sentences in their evidence."""
    ranker = _SentenceRanker(store, reporter, require_resource(store, ResourceKind.FRAMENET))
    updated_candidates = []
    for candidate in reporter.track(candidates, "Finding sentences"):
        word = Word(candidate.lemma, candidate.pos)
        examples = ranker.rank_sentences(candidate.frame, word, count) if candidate.frame else []
        evidence = replace(candidate.evidence, sentences=[example.sentence for example in examples])
        updated_candidates.append(replace(candidate, evidence=evidence))
    return updated_candidates


class _SentenceRanker:
    """Ranks the sentences of a word in the corpora `corpus_names` for frames of `release`."""

    def __init__(
        self, store: Store, reporter: Reporter, release: Resource, corpus_names: Sequence[str] = ()
    ) -> None:
        self._store = store
        self._reporter = reporter
        self._release = release
        self._corpora = select_evidence_corpora(store, release, corpus_names)
        space = find_default_space(store, release.language)
        inputs = [release, *self._corpora, space]
        input_keys = [(resource.id, resource.content_key) for resource in inputs if resource]
        self._profiles = store.cache.get_or_compute(
            ("profiles", *input_keys),
            lambda: UsageProfiles(
                store, reporter, release=release, corpora=self._corpora, space=space
            ),
        )

    def rank_sentences(self, frame: str, word: Word, limit: int | None) -> list[CorpusExample]:
        """Return the `limit` best distinct sentences, or all if `limit` is 0 or None."""
        ranking = sorted(self._score_occurrences(frame, word, limit), key=lambda row: -row.score)
        examples = self._read_distinct_examples(
            ranking, word, batch_size=limit or len(ranking) or 1
        )
        return list(islice(examples, limit or None))

    def _score_occurrences(
        self, frame: str, word: Word, limit: int | None
    ) -> Iterator[_ScoredOccurrence]:
        profiles = self._profiles
        sentences_by_corpus = [index.find_sentences(word) for index in profiles.indexes]
        sentence_count = sum(map(len, sentences_by_corpus))
        if not sentence_count:
            return
        frames = [frame, *self._find_rival_frames(frame, word)]
        directions = np.array([profiles.compute_direction(name, word) for name in frames])
        type_counts = (index.count_token_types(word.lemma) for index in profiles.indexes)
        pos_penalties = compute_pos_penalties(word, chain.from_iterable(type_counts))
        batches = _sample_sentence_batches(sentences_by_corpus, limit)
        shows_progress = not limit and sentence_count > SENTENCE_BATCH_SIZE
        tracked_batches = (
            self._reporter.track(batches, "Scoring sentences") if shows_progress else batches
        )
        for corpus_index, sentence_numbers in tracked_batches:
            subcorpus = profiles.indexes[corpus_index].extract_subcorpus(sentence_numbers)
            occurrences = find_occurrences(subcorpus, word)
            contexts = [occurrence.get_context(profiles.uses_lemmas) for occurrence in occurrences]
            features = profiles.vectorizer.transform(contexts)
            typicalities = score_typicality(profiles.background, features, directions).tolist()
            for occurrence, typicality in zip(occurrences, typicalities, strict=True):
                target = occurrence.tokens[occurrence.first_index]
                pos_penalty = 0 if target.upos else pos_penalties.get(target.form.lower(), 0)
                score = typicality - compute_readability_penalty(occurrence) - pos_penalty
                yield _ScoredOccurrence(round(score, SCORE_DECIMALS), corpus_index, occurrence)

    def _find_rival_frames(self, frame: str, word: Word) -> list[str]:
        """Return the frames of `word`'s other senses: those of its LUs, then predicted ones."""
        units = find_units(self._store, self._release, None, word)
        rivals = [unit.frame for unit in sorted(units, key=lambda unit: -unit.annotations)]
        run = find_stored_run(self._store, self._release)
        word_predictions = read_word_predictions(self._store, run, [word]) if run else {}
        predictions = word_predictions[word].frame_predictions if word_predictions else []
        frame_prediction = next(
            (prediction for prediction in predictions if prediction.frame == frame),
            FramePrediction(frame),
        )
        rivals += [
            prediction.frame
            for prediction in predictions
            if prediction.probability >= SAMPLING.min_rival_probability
            and prediction.sense != frame_prediction.sense
            # A model that is older than the release may predict a frame that has been removed.
            and prediction.frame in self._profiles.frames
        ]
        same_sense_frames = frame, frame_prediction.same_sense_in
        rivals = [name for name in dict.fromkeys(rivals) if name not in same_sense_frames]
        return rivals[: SAMPLING.max_rivals]

    def _read_distinct_examples(
        self, ranking: Sequence[_ScoredOccurrence], word: Word, batch_size: int
    ) -> Iterator[CorpusExample]:
        """Yield `ranking` with texts, skipping sentences that have the letters of an earlier one.

        Digits are ignored, since news reports repeat a sentence with different figures.
        """
        seen_keys = set()
        for start in range(0, len(ranking), batch_size):
            batch = ranking[start : start + batch_size]
            texts = self._read_texts(batch)
            for score, corpus_index, occurrence in batch:
                text = texts[corpus_index][occurrence.sentence_number]
                key = _NON_LETTERS.sub("", text.lower())
                if key not in seen_keys:
                    seen_keys.add(key)
                    corpus_name = self._corpora[corpus_index].name
                    yield CorpusExample(
                        sentence=text,
                        corpus=corpus_name,
                        score=score,
                        target=occurrence.find_character_spans(text, word),
                        sentence_id=format_sentence_id(corpus_name, occurrence.sentence_number),
                    )

    def _read_texts(self, batch: Sequence[_ScoredOccurrence]) -> dict[int, dict[int, str]]:
        """Return the sentence texts of `batch`, by corpus index and sentence number."""
        texts = {}
        for corpus_index in {row.corpus_index for row in batch}:
            numbers = [
                row.occurrence.sentence_number for row in batch if row.corpus_index == corpus_index
            ]
            sentences = read_sentence_texts(self._store, self._corpora[corpus_index], numbers)
            texts[corpus_index] = dict(zip(numbers, sentences, strict=True))
        return texts


def _sample_sentence_batches(
    sentences_by_corpus: Sequence[NDArray[np.int32]], limit: int | None
) -> list[tuple[int, NDArray[np.int32]]]:
    """Return (corpus index, sentence numbers) batches of a sample large enough for `limit`."""
    fraction = 1.0
    if limit:
        sample_size = max(SAMPLING.min_sentence_count, SAMPLING.sentences_per_result * limit)
        fraction = sample_size / sum(map(len, sentences_by_corpus))
    batches = []
    for corpus_index, sentence_numbers in enumerate(sentences_by_corpus):
        sample = sample_evenly(sentence_numbers, int(fraction * len(sentence_numbers)) + 1)
        for start in range(0, len(sample), SENTENCE_BATCH_SIZE):
            batches.append((corpus_index, sample[start : start + SENTENCE_BATCH_SIZE]))
    return batches
