"""Storing and reading training runs: each frame's candidates and each word's predictions."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import orjson
from sqlalchemy import bindparam, func, select

from ..db.engine import Store
from ..db.records import Resource
from ..db.tables import framenet
from ..db.tables.decisions import decision
from ..db.tables.proposals import assessment, booster, candidate
from ..db.tables.resources import lemma, resource
from ..db.tables.wordnets import sense
from ..framenet.overlay.log_reader import IS_EFFECTIVE
from ..framenet.queries.headwords import batch_lemmas
from ..progress import Reporter
from ..text.words import Word, get_lemma_language
from .records import (
    CandidateVocabulary,
    FramePrediction,
    FrameProbabilities,
    RankedCandidate,
    TrainingRun,
    WordPrediction,
)

if TYPE_CHECKING:  # it imports NumPy, which a decision must not load
    from ..db.staging import StagedImport

PREDICTION_BATCH_SIZE = 2000
MIN_TRANSFER_PROBABILITY = 0.02

_SPELLINGS_QUERY = (
    select(sense.c.spelling)
    .join_from(lemma, sense)
    .where(
        lemma.c.language == bindparam("language"),
        lemma.c.form == bindparam("form"),
        lemma.c.pos == bindparam("pos"),
    )
    .order_by(sense.c.rank, sense.c.spelling)
)


def read_ranked_candidates(store: Store, run: Resource, frame: str) -> list[RankedCandidate]:
    """Return the list that `run` stores for `frame`, without applying decisions."""
    columns = candidate.c["lemma", "pos", "probability", "score", "frequency", "is_new"]
    query = (
        select(*columns)
        .where(candidate.c.resource_id == run.id, candidate.c.frame == frame)
        .order_by(candidate.c.rank)
    )
    return [
        RankedCandidate(frame, Word(form, pos), *values)
        for form, pos, *values in store.fetch_rows(query)
    ]


def read_top_candidates(
    store: Store, run: Resource, depth: int
) -> dict[str, list[tuple[Word, float]]]:
    """Return the first `depth` candidates of each frame in `run`, with their probabilities."""
    query = (
        select(*candidate.c["frame", "lemma", "pos", "probability"])
        .where(candidate.c.resource_id == run.id, candidate.c.rank <= depth)
        .order_by(candidate.c.frame, candidate.c.rank)
    )
    candidates = defaultdict(list)
    for frame, form, pos, probability in store.fetch_rows(query):
        candidates[frame].append((Word(form, pos), probability))
    return dict(candidates)


def read_candidate_provenance(
    store: Store, release: Resource, frame: str
) -> dict[Word, tuple[str, float]]:
    """Return the run version and the probability of each candidate of `frame`."""
    published_ids = select(resource.c.id).where(resource.c.name.is_not(None)).correlate(None)
    query = (
        select(candidate.c.lemma, candidate.c.pos, resource.c.version, candidate.c.probability)
        .join(resource)
        .where(
            candidate.c.resource_id.in_(published_ids),
            candidate.c.frame == frame,
            candidate.c.lexicon == release.lexicon,
        )
    )
    return {
        Word(form, pos): (version, probability)
        for form, pos, version, probability in store.fetch_rows(query)
    }


def read_word_predictions(
    store: Store, run: Resource, words: Iterable[Word]
) -> dict[Word, WordPrediction]:
    """Return the predictions of those of `words` that `run` stores."""
    query_words = set(words)
    columns = assessment.c["lemma", "pos", "frequency", "weight", "fits", "relatives"]
    query = select(*columns).where(assessment.c.resource_id == run.id)
    predictions = {}
    for lemmas in batch_lemmas(query_words):
        rows = store.fetch_rows(query.where(assessment.c.lemma.in_(lemmas)))
        for form, pos, frequency, weight, frames_json, similar_words_json in rows:
            if (word := Word(form, pos)) in query_words:
                predictions[word] = WordPrediction(
                    word=word,
                    frequency=frequency,
                    weight=weight,
                    frame_predictions=list(map(FramePrediction._make, json.loads(frames_json))),
                    similar_words=json.loads(similar_words_json),
                )
    return predictions


def read_frame_probabilities(store: Store, run: Resource) -> FrameProbabilities:
    """Return for all words of `run` the frames that reach `MIN_TRANSFER_PROBABILITY`."""
    query = select(*assessment.c["lemma", "pos", "fits"]).where(assessment.c.resource_id == run.id)
    return {
        Word(form, pos): [
            (frame, probability, sense_name)
            for frame, probability, _, sense_name, *_ in orjson.loads(frames_json)
            if probability >= MIN_TRANSFER_PROBABILITY
        ]
        for form, pos, frames_json in sorted(map(tuple, store.fetch_rows(query)))
    }


def read_run_vocabulary(store: Store, run: Resource) -> CandidateVocabulary:
    """Return the weight and frequency of each word of `run`, sorted by word."""
    columns = assessment.c["lemma", "pos", "weight", "frequency"]
    rows = store.fetch_rows(select(*columns).where(assessment.c.resource_id == run.id))
    return {
        Word(form, pos): (weight, frequency)
        for form, pos, weight, frequency in sorted(map(tuple, rows))
    }


def read_boosters(store: Store, run: Resource) -> dict[str, str]:
    """Return the `TrainingRun.trees` of `run`."""
    query = select(booster.c.name, booster.c.trees).where(booster.c.resource_id == run.id)
    return dict(map(tuple, store.fetch_rows(query)))


def find_parts_of_speech(store: Store, run: Resource, words: Iterable[Word]) -> dict[str, set[str]]:
    """Return the parts of speech under which `run` or any resource has each lemma of `words`."""
    languages = [run.language, get_lemma_language(run.language)]
    parts_of_speech = defaultdict(set)
    for lemmas in batch_lemmas(words):
        in_resources = select(lemma.c.form, lemma.c.pos).where(
            lemma.c.form.in_(lemmas), lemma.c.language.in_(languages)
        )
        in_run = select(assessment.c.lemma, assessment.c.pos).where(
            assessment.c.resource_id == run.id, assessment.c.lemma.in_(lemmas)
        )
        for form, pos in store.fetch_rows(in_resources.union(in_run)):
            parts_of_speech[form].add(pos)
    return dict(parts_of_speech)


def find_wordnet_spellings(store: Store, language: str, word: Word) -> list[str]:
    """Return the wordnets' spelling of each sense of `word`, most frequent sense first."""
    parameters = {"language": language, "form": word.lemma, "pos": word.pos}
    with store.connect() as connection:
        return list(connection.scalars(_SPELLINGS_QUERY, parameters))


def find_release_frames(
    store: Store, release: Resource, words: Iterable[Word]
) -> list[tuple[Word, str]]:
    """Return the (word, frame) pairs of the imported `release` for the lemmas of `words`."""
    query = (
        select(lemma.c.form, lemma.c.pos, framenet.frame.c.name)
        .select_from(lemma.join(framenet.lexical_unit).join(framenet.frame))
        # `+ 0` keeps SQLite from starting at the release and scanning all its LUs.
        .where(framenet.lexical_unit.c.resource_id + 0 == release.id)
    )
    return [
        (Word(form, pos), frame)
        for lemmas in batch_lemmas(words)
        for form, pos, frame in store.fetch_rows(query.where(lemma.c.form.in_(lemmas)))
    ]


def get_action_sizes(store: Store, actions: Collection[int]) -> dict[int, int]:
    """Return the number of decisions in effect for each of `actions`."""
    if not actions:
        return {}
    query = (
        select(decision.c.action, func.count().label("size"))
        # An action has the id of its first row, so this bound lets the query use the primary key.
        .where(decision.c.id >= min(actions), decision.c.action.in_(actions), IS_EFFECTIVE)
        .group_by(decision.c.action)
    )
    return dict.fromkeys(actions, 0) | {row.action: row.size for row in store.fetch_rows(query)}


def insert_run(
    stage: StagedImport, resource_id: int, lexicon: str, run: TrainingRun, reporter: Reporter
) -> None:
    """Insert the trees, candidates and predictions of `run` under `resource_id`."""
    stage.insert(booster, ((resource_id, name, text) for name, text in run.trees.items()))
    stage.insert(candidate, _iter_candidate_rows(resource_id, lexicon, run.ranked_candidates))
    predictions = sorted(run.word_predictions, key=lambda prediction: prediction.word)
    prediction_rows = (
        (resource_id, *word, frequency, weight, _encode_json(frames), _encode_json(similar_words))
        for word, frequency, weight, frames, similar_words in reporter.track(
            predictions, "Storing the run"
        )
    )
    stage.insert(assessment, prediction_rows, PREDICTION_BATCH_SIZE)
    stage.update_details(resource_id, words=len(predictions), candidates=len(run.ranked_candidates))


def _iter_candidate_rows(
    resource_id: int, lexicon: str, candidates: Iterable[RankedCandidate]
) -> Iterator[tuple[object, ...]]:
    for frame, frame_candidates in groupby(candidates, lambda item: item.frame):
        for rank, item in enumerate(frame_candidates, 1):
            values = item.probability, item.score, item.frequency, item.is_new
            yield resource_id, lexicon, frame, rank, item.word.lemma, item.word.pos, *values


def _encode_json(value: object) -> str:
    return orjson.dumps(value, default=list).decode()
