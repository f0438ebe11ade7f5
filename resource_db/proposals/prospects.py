"""Prioritizing frames for review, and looking up single candidates."""

from itertools import islice

from ..db.engine import Store
from ..framenet.queries.frames import list_frame_names, resolve_frame_name
from ..progress import Reporter
from ..text.words import PARTS_OF_SPEECH, Word, parse_word
from .inference import build_evidence
from .queries import read_top_candidates, read_word_predictions
from .records import Candidate, Prospect
from .runs import require_current_run
from .word_status import WordStatuses

SUMMED_CANDIDATE_COUNT = 10
MAX_REVIEW_DEPTH = 40
"""Candidates below this rank are too improbable to affect a frame's priority."""


def rank_prospects(store: Store, reporter: Reporter, limit: int | None) -> list[Prospect]:
    """Return the `limit` frames whose best undecided candidates have the most expected LUs."""
    release, run = require_current_run(store, reporter)
    top_candidates = store.cache.get_or_compute(
        ("leading", run.id, run.checksum),
        lambda: read_top_candidates(store, run, MAX_REVIEW_DEPTH),
    )
    statuses = WordStatuses(store, release).by_frame
    prospects = []
    for frame in top_candidates.keys() & list_frame_names(store, release):
        decided_words = statuses.get(frame, ())
        undecided = (pair for pair in top_candidates[frame] if pair[0] not in decided_words)
        if probabilities := dict(islice(undecided, SUMMED_CANDIDATE_COUNT)):
            expected_count = round(sum(probabilities.values()), 4)
            prospects.append(Prospect(frame, expected_count, list(map(str, probabilities))))
    prospects.sort(key=lambda prospect: (-prospect.expected, prospect.frame))
    return prospects[: limit or None]


def find_candidate(store: Store, reporter: Reporter, frame: str, name: str) -> Candidate | None:
    """Return the stored evidence for the word `name` in `frame`, or None if the run lacks it."""
    release, run = require_current_run(store, reporter)
    frame = resolve_frame_name(store, release, frame)
    word = parse_word(name)
    if not (prediction := read_word_predictions(store, run, [word]).get(word)):
        return None
    statuses = WordStatuses(store, release, frame)
    other_frames = [other for other in statuses.find_frames([word]).get(word, ()) if other != frame]
    probabilities = {item.frame: item.probability for item in prediction.frame_predictions}
    probability = probabilities.get(frame)
    return Candidate(
        frame=frame,
        lemma=word.lemma,
        pos=word.pos,
        probability=probability,
        score=None if probability is None else round(probability * prediction.weight, 6),
        status=statuses.get_status(frame, word),
        frequency=prediction.frequency,
        run=run.version,
        evidence=build_evidence(prediction, frame, other_frames, statuses=statuses),
    )


def list_ranked_words(store: Store, reporter: Reporter, name: str) -> list[str]:
    """Return the run's words that match `name`, whose part of speech is optional."""
    _, run = require_current_run(store, reporter)
    word = parse_word(name)
    words = [word] if word.pos else [Word(word.lemma, pos) for pos in PARTS_OF_SPEECH]
    return sorted(map(str, read_word_predictions(store, run, words)))
