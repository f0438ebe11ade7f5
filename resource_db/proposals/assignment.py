"""Assigning frames to words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from ..db.engine import Store
from ..db.records import Resource
from ..errors import UsageError
from ..framenet.queries.headwords import expand_inflected_words
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..text.words import UNSPECIFIED_POS, Word, parse_word
from .feedback import (
    UNRANKED_PROBABILITY,
    LogitShifts,
    apply_logit_shifts,
    exceeds_listing_threshold,
)
from .inference import build_evidence, validate_request
from .predictor import select_predictor
from .queries import find_parts_of_speech, read_word_predictions
from .records import WEAK_PROBABILITY, Candidate, CandidateFilters, Evidence, WordPrediction
from .runs import require_current_run
from .word_status import WordStatuses


def assign_words(
    store: Store, reporter: Reporter, names: Sequence[str], limit: int | None
) -> list[Candidate]:
    """Return for each word in `names` the frames of its LUs, then its best `limit` candidates."""
    validate_request(limit, CandidateFilters())
    release, run = require_current_run(store, reporter)
    with pause_garbage_collection():
        words = resolve_words(store, reporter, release=release, run=run, names=names)
        statuses = WordStatuses(store, release)
        word_frames = statuses.find_frames(words)
        predictions = predict_words(
            store, reporter, release=release, run=run, words=words, lu_words=word_frames
        )
        shifts: dict[Word, dict[str, LogitShifts]] = defaultdict(dict)
        for frame, frame_shifts in statuses.compute_shifts(run, statuses.by_frame, words).items():
            for word, word_shifts in frame_shifts.items():
                shifts[word][frame] = word_shifts
        candidates: list[Candidate] = []
        for word in words:
            prediction = predictions.get(word) or WordPrediction(
                word=word, frequency=0, weight=0, frame_predictions=[], similar_words={}
            )
            lu_frames = word_frames.get(word, [])
            rows = _iter_assignments(
                prediction, run=run, lu_frames=lu_frames, shifts=shifts[word], statuses=statuses
            )
            candidates += islice(rows, len(lu_frames) + limit if limit else None)
        return candidates


def resolve_words(
    store: Store, reporter: Reporter, *, release: Resource, run: Resource, names: Sequence[str]
) -> list[Word]:
    """Return the distinct words that `names` may mean, which may be inflected or untagged."""
    words = [parse_word(name) for name in names]
    if not all(word.lemma for word in words):
        raise UsageError("A word cannot be empty.")
    if not all(word.pos for word in words):
        words = expand_inflected_words(store, release, words)
    return _resolve_parts_of_speech(store, reporter, release=release, run=run, words=words)


def predict_words(
    store: Store,
    reporter: Reporter,
    *,
    release: Resource,
    run: Resource,
    words: Sequence[Word],
    lu_words: Collection[Word] = (),
) -> dict[Word, WordPrediction]:
    """Return the predictions of `words`, computing those that `run` lacks except for `lu_words`."""
    predictions = read_word_predictions(store, run, words)
    missing = [word for word in words if word.pos and not (word in predictions or word in lu_words)]
    if missing:
        computed = select_predictor(store, reporter, release).predict_new_words(run, missing)
        predictions |= {prediction.word: prediction for prediction in computed}
    return predictions


def _resolve_parts_of_speech(
    store: Store, reporter: Reporter, *, release: Resource, run: Resource, words: Iterable[Word]
) -> list[Word]:
    """Expand each untagged word to its parts of speech, to those of its lemma, or to a guess."""
    expansions = {word: [word] for word in words}

    def expand_words(lookups: dict[Word, Word]) -> list[Word]:
        """Expand each key by looking up its value, and return the keys that remain untagged."""
        parts_of_speech = find_parts_of_speech(store, run, lookups.values())
        for word, (lemma, _) in lookups.items():
            if tags := sorted(parts_of_speech.get(lemma, set()) - {UNSPECIFIED_POS}):
                expansions[word] = [Word(lemma, pos) for pos in tags]
        return [word for word in lookups if not expansions[word][0].pos]

    if untagged := expand_words({word: word for word in expansions if not word.pos}):
        from ..text.lemmatizer import lemmatize

        lemmas = {word: Word(lemmatize(word.lemma, "", run.language)) for word in untagged}
        untagged = expand_words(lemmas)
    if untagged:
        guesses = select_predictor(store, reporter, release).guess_parts_of_speech(run, untagged)
        expansions |= {word: [Word(word.lemma, pos)] for word, pos in guesses.items()}
    return list(dict.fromkeys(word for expansion in expansions.values() for word in expansion))


def _iter_assignments(
    prediction: WordPrediction,
    *,
    run: Resource,
    lu_frames: list[str],
    shifts: dict[str, LogitShifts],
    statuses: WordStatuses,
) -> Iterator[Candidate]:
    """Yield the word's `lu_frames`, then its open frames, or else one row without a frame."""
    word = prediction.word

    def build_row(
        frame: str | None, probability: float | None, *, status: str, evidence: Evidence
    ) -> Candidate:
        score = None
        if probability is not None and status != "lu":
            score = round(probability * prediction.weight, 6)
        return Candidate(
            frame=frame,
            lemma=word.lemma,
            pos=word.pos,
            probability=probability,
            score=score,
            status=status,
            frequency=prediction.frequency,
            run=run.version,
            evidence=evidence,
        )

    for frame in lu_frames:
        yield build_row(frame, 1.0, status="lu", evidence=Evidence(known_in=lu_frames))
    base_probabilities = {
        frame: UNRANKED_PROBABILITY for frame in shifts if exceeds_listing_threshold(shifts[frame])
    }
    base_probabilities |= {item.frame: item.probability for item in prediction.frame_predictions}
    probabilities = {
        frame: apply_logit_shifts(probability, shifts.get(frame, {})).probability
        for frame, probability in base_probabilities.items()
        if frame not in lu_frames and statuses.is_open(frame, word)
    }
    for rank, frame in enumerate(sorted(probabilities, key=lambda frame: -probabilities[frame])):
        is_weak = rank == 0 and not lu_frames and probabilities[frame] < WEAK_PROBABILITY
        status = "no frame fits" if is_weak else statuses.get_status(frame, word)
        evidence = build_evidence(
            prediction, frame, lu_frames, statuses=statuses, shifts=shifts.get(frame)
        )
        yield build_row(frame, probabilities[frame], status=status, evidence=evidence)
    if not probabilities and not lu_frames:
        status = "no frame fits" if prediction.frame_predictions else "unknown word"
        yield build_row(None, None, status=status, evidence=Evidence())
