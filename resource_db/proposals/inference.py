"""Candidates for frames: from the stored lists with decisions applied, or from seed words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from ..db.engine import Store
from ..db.records import Resource
from ..errors import NotFoundError, UsageError
from ..framenet.queries.frames import list_frame_names, resolve_frame_name
from ..messages import Command, Message, Option, Remedy
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..text.spelling_variants import VariantFilter
from ..text.words import PARTS_OF_SPEECH, Word, parse_word
from .feedback import LogitShifts, apply_logit_shifts, rerank_candidates
from .predictor import select_predictor
from .queries import read_ranked_candidates, read_run_vocabulary, read_word_predictions
from .records import (
    Candidate,
    CandidateFilters,
    CandidateVocabulary,
    Evidence,
    FramePrediction,
    RankedCandidate,
    Rival,
    WordPrediction,
)
from .runs import require_current_run
from .word_status import WordStatuses

MAX_RIVALS = 3
MIN_RIVAL_PROBABILITY = 0.05
MAX_FRAMES_WITHOUT_PROGRESS = 20
SEEDED_FRAME_NAME = "(new)"


def validate_request(limit: int | None, filters: CandidateFilters) -> None:
    """Raise `UsageError` if `limit` or a value of `filters` is out of range."""
    if (limit or 0) < 0:
        raise UsageError(f"limit cannot be negative, got {limit}.")
    for pos in filters.pos:
        if pos not in PARTS_OF_SPEECH:
            raise UsageError(f"'{pos}' is not a part of speech. Write n, v, a or adv.")
    if not 0 <= filters.min_probability <= 1:
        raise UsageError(f"min_probability must be between 0 and 1, got {filters.min_probability}.")


def propose_candidates(
    store: Store,
    reporter: Reporter,
    frames: Sequence[str] | None,
    limit: int | None,
    filters: CandidateFilters,
) -> list[Candidate]:
    """Return the best `limit` candidates that pass `filters` for each of `frames` (None: all)."""
    validate_request(limit, filters)
    release, run = require_current_run(store, reporter)
    if frames is None:
        names = list_frame_names(store, release)
    else:
        names = list(dict.fromkeys(resolve_frame_name(store, release, name) for name in frames))
    with pause_garbage_collection():
        single_frame = names[0] if len(names) == 1 and not filters.new_only else None
        statuses = WordStatuses(store, release, single_frame)
        shifts = statuses.compute_shifts(run, names)
        excluded = {word for word, _ in statuses.get_accepted_pairs()} if filters.new_only else ()
        shows_progress = len(names) > MAX_FRAMES_WITHOUT_PROGRESS
        selected = []
        for frame in reporter.track(names, "Listing candidates") if shows_progress else names:
            ranked = read_ranked_candidates(store, run, frame)
            if frame in shifts:
                if not ranked:
                    _report_untrained_frame(reporter, frame)
                ranked = _apply_decisions(
                    store,
                    run,
                    frame=frame,
                    candidates=ranked,
                    statuses=statuses,
                    shifts=shifts[frame],
                    includes_deferred=filters.deferred,
                )
            ranked = [
                item for item in ranked if filters.accepts(item) and item.word not in excluded
            ]
            selected += ranked[: limit or None]
        words = {candidate.word for candidate in selected}
        predictions = read_word_predictions(store, run, words)
        lu_frames = statuses.find_frames(words)
        return [
            _build_candidate(
                candidate,
                predictions[candidate.word],
                run=run,
                lu_frames=lu_frames.get(candidate.word, ()),
                statuses=statuses,
                shifts=shifts.get(candidate.frame, {}).get(candidate.word),
            )
            for candidate in selected
        ]


def propose_for_seeds(
    store: Store,
    reporter: Reporter,
    seed_names: Sequence[str],
    limit: int | None,
    filters: CandidateFilters,
) -> list[Candidate]:
    """Return the best `limit` candidates that pass `filters` for a new frame of `seed_names`."""
    validate_request(limit, filters)
    release, run = require_current_run(store, reporter)
    with pause_garbage_collection():
        vocabulary = read_run_vocabulary(store, run)
        seeds = _resolve_seeds(
            [parse_word(name) for name in seed_names if name.strip()], vocabulary
        )
        reporter.note("Loading the model, for a frame that it has not seen.")
        result = select_predictor(store, reporter, release).propose_for_seeds(
            run, frame=SEEDED_FRAME_NAME, seeds=seeds, vocabulary=vocabulary
        )
    predictions = {prediction.word: prediction for prediction in result.word_predictions}
    statuses = WordStatuses(store, release)
    lu_frames = statuses.find_frames([candidate.word for candidate in result.ranked_candidates])
    selected = [
        candidate
        for candidate in result.ranked_candidates
        if filters.accepts(candidate._replace(is_new=candidate.word not in lu_frames))
    ]
    return [
        _build_candidate(
            candidate,
            predictions[candidate.word],
            run=run,
            lu_frames=lu_frames.get(candidate.word, ()),
            statuses=statuses,
        )
        for candidate in selected[: limit or None]
    ]


def build_evidence(
    prediction: WordPrediction,
    frame: str,
    lu_frames: Sequence[str],
    statuses: WordStatuses | None = None,
    shifts: LogitShifts | None = None,
) -> Evidence:
    """Return the evidence in `prediction` for `frame`, for a word that is an LU of `lu_frames`.

    With `statuses`, a frame that has rejected the word is not a rival.
    """
    match = FramePrediction(frame)
    rivals = []
    for other in prediction.frame_predictions:
        if other.frame == frame:
            match = other
        elif (
            other.probability >= MIN_RIVAL_PROBABILITY
            and other.frame not in lu_frames
            and (not statuses or statuses.is_open(other.frame, prediction.word))
        ):
            rivals.append(Rival(other.frame, other.probability))
    adjusted = apply_logit_shifts(match.probability, shifts or {})
    return Evidence(
        nearest=list(match.nearest),
        sense=match.sense,
        gloss=match.gloss,
        links=list(match.links),
        rivals=rivals[:MAX_RIVALS],
        known_in=list(lu_frames),
        same_sense_in=match.same_sense_in,
        lifted_by=adjusted.lifted_by,
        lowered_by=adjusted.lowered_by,
    )


def _build_candidate(
    candidate: RankedCandidate,
    prediction: WordPrediction,
    *,
    run: Resource,
    lu_frames: Sequence[str],
    statuses: WordStatuses,
    shifts: LogitShifts | None = None,
) -> Candidate:
    return Candidate(
        frame=candidate.frame,
        lemma=candidate.word.lemma,
        pos=candidate.word.pos,
        probability=candidate.probability,
        score=candidate.score,
        status=statuses.get_status(candidate.frame, candidate.word),
        frequency=candidate.frequency,
        run=run.version,
        evidence=build_evidence(
            prediction, candidate.frame, lu_frames, statuses=statuses, shifts=shifts
        ),
    )


def _report_untrained_frame(reporter: Reporter, frame: str) -> None:
    text = f"{frame} is newer than the model, so only relatives of its LUs are listed."
    reporter.note(Message(text, Remedy(t"Run {Command('train')} for a full list.")))


def _apply_decisions(
    store: Store,
    run: Resource,
    *,
    frame: str,
    candidates: list[RankedCandidate],
    statuses: WordStatuses,
    shifts: Mapping[Word, LogitShifts],
    includes_deferred: bool,
) -> list[RankedCandidate]:
    """Rerank `candidates`, and drop decided words, the frame's LUs and their spelling variants."""
    reranked = rerank_candidates(
        frame,
        candidates,
        shifts,
        read_predictions=partial(read_word_predictions, store, run),
        find_lu_words=statuses.find_frames,
    )
    excluded = [
        word
        for word, status in statuses.by_frame[frame].items()
        if not (includes_deferred and status == "deferred")
    ]
    if len(reranked) > len(candidates):
        excluded += statuses.get_release_words(frame)
    words = [candidate.word for candidate in reranked]
    indexes = VariantFilter(run.language).find_distinct_indexes(words, excluded)
    return [reranked[index] for index in indexes]


def _resolve_seeds(seeds: list[Word], vocabulary: CandidateVocabulary) -> list[Word]:
    """Give each untagged seed the part of speech that most seeds allow, then its most frequent."""
    if not seeds:
        raise UsageError(t"Name at least one seed, as in {Option('seeds', 'fry.v,boil.v')}.")
    seed_matches = []
    for seed in seeds:
        matches = [
            word for word in vocabulary if word.lemma == seed.lemma and seed.pos in ("", word.pos)
        ]
        if not matches:
            raise NotFoundError.from_suggestions("word", str(seed), map(str, vocabulary))
        seed_matches.append(matches)
    pos_counts = Counter(word.pos for matches in seed_matches for word in matches)

    def get_priority(word: Word) -> tuple[int, int]:
        _, frequency = vocabulary[word]
        return pos_counts[word.pos], frequency

    return [max(matches, key=get_priority) for matches in seed_matches]
