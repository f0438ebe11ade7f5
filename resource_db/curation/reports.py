"""Reports on the log: history, conflicts, progress, agreement and second opinions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby
from operator import attrgetter

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, require_resource
from ..errors import UsageError
from ..framenet.overlay.log_reader import (
    DecisionFilters,
    count_decisions,
    list_decided_frame_names,
    read_decisions,
    read_frame_votes,
    read_items,
    read_tracked_items,
)
from ..framenet.overlay.records import (
    ACCEPT,
    DEFER,
    DEFERRED,
    DEFINE,
    EDIT,
    OPEN,
    REJECT,
    RETRACT,
    STATUSES,
    UNDO,
    VERDICTS,
    Decision,
    Item,
    Vote,
    fold_curator,
    format_utc_time,
    get_current_votes,
    is_same_curator,
)
from ..framenet.queries.frames import (
    find_frame_name,
    list_frame_names,
    read_release_units,
    resolve_frame_name,
)
from ..proposals.inference import build_evidence
from ..proposals.queries import (
    find_release_frames,
    read_candidate_provenance,
    read_word_predictions,
)
from ..proposals.records import Candidate, WordPrediction
from ..proposals.runs import find_stored_run
from ..text.words import Word, parse_word
from .records import Agreement, CuratorProgress, Dispute, Progress
from .validation import resolve_curator

# Removes floating-point error, so that chance agreement is exactly 0.
_KAPPA_DECIMALS = 12


def list_history(
    store: Store,
    frame: str | None,
    word: str | None,
    curator: str | None,
    verdict: str | None,
    since: str | None,
    limit: int | None,
    offset: int,
) -> list[Decision]:
    """Return up to `limit` log rows, newest first, skipping `offset`.

    `frame`, `word`, `curator`, `verdict` and the ISO time `since` each filter them, unless None.
    """
    release = find_resource(store, ResourceKind.FRAMENET)
    filters = DecisionFilters(
        frame=_resolve_frame_filter(store, release, frame),
        word=parse_word(word) if word else None,
        curator=curator,
        verdict=_validate_choice("verdict", verdict, (*VERDICTS, UNDO, DEFINE, EDIT)),
        since=format_utc_time(since) if since else None,
    )
    return read_decisions(store, release, filters, limit=limit, offset=offset)


def _resolve_frame_filter(store: Store, release: Resource | None, text: str | None) -> str | None:
    """Return the frame that `text` names in `release`, or else in the log."""
    if not text:
        return None
    if release and (name := find_frame_name(store, release, text)):
        return name
    names = list_frame_names(store, release) if release else []
    return resolve_name("frame", text, names + list_decided_frame_names(store))


def _validate_choice(parameter: str, text: str | None, choices: tuple[str, ...]) -> str | None:
    if text and text.lower() not in choices:
        raise UsageError(f"'{text}' is not a {parameter}. Use {', '.join(choices)}.")
    return text.lower() if text else None


def list_items(store: Store, frame: str | None, word: str | None, status: str | None) -> list[Item]:
    """Return the decided items. `frame`, `word` and `status` each filter them, unless None."""
    release = require_resource(store, ResourceKind.FRAMENET)
    frame = _resolve_frame_filter(store, release, frame)
    status = _validate_choice("status", status, STATUSES)
    return read_items(
        store, release, frame=frame, word=parse_word(word) if word else None, status=status
    )


def compute_progress(store: Store) -> Progress:
    """Count the decided items by status, and each curator's last verdicts."""
    counts = count_decisions(store, require_resource(store, ResourceKind.FRAMENET))
    curators = []
    for curator, group in groupby(counts.verdict_counts, attrgetter("curator")):
        rows = list(group)
        item_counts = Counter({row.verdict: row.item_count for row in rows})
        curators.append(
            CuratorProgress(
                curator=curator,
                accepted=item_counts[ACCEPT],
                rejected=item_counts[REJECT],
                deferred=item_counts[DEFER],
                retracted=item_counts[RETRACT],
                last_decided_at=max(row.last_decided_at for row in rows),
            )
        )
    statuses = dict.fromkeys(STATUSES, 0) | counts.items_by_status
    return Progress(statuses=statuses, frames=counts.frame_count, curators=curators)


def compute_agreement(store: Store) -> list[Agreement]:
    """Return the agreement of each pair of curators on their last verdicts.

    A verdict is an acceptance or not. Deferrals and settlements are excluded.
    """
    verdict_pairs: dict[tuple[str, str], list[Dispute]] = defaultdict(list)
    for item in read_tracked_items(store, require_resource(store, ResourceKind.FRAMENET)):
        last_verdicts = {vote.curator: vote.verdict for vote in item.votes if not vote.settles}
        curators = sorted(name for name, verdict in last_verdicts.items() if verdict != DEFER)
        for curator_a, curator_b in combinations(curators, 2):
            verdict_pairs[curator_a, curator_b].append(
                Dispute(
                    frame=item.frame,
                    lu=item.lu,
                    verdict_a=last_verdicts[curator_a],
                    verdict_b=last_verdicts[curator_b],
                )
            )
    return [
        _build_agreement(curator_a, curator_b, pairs)
        for (curator_a, curator_b), pairs in sorted(verdict_pairs.items())
    ]


def _build_agreement(curator_a: str, curator_b: str, pairs: Sequence[Dispute]) -> Agreement:
    disputes = [pair for pair in pairs if (pair.verdict_a == ACCEPT) != (pair.verdict_b == ACCEPT)]
    # Cohen's kappa. Importing scikit-learn's takes longer than the whole report.
    rejection_rate_a = sum(pair.verdict_a != ACCEPT for pair in pairs) / len(pairs)
    rejection_rate_b = sum(pair.verdict_b != ACCEPT for pair in pairs) / len(pairs)
    expected_disagreement = rejection_rate_a * (1 - rejection_rate_b) + rejection_rate_b * (
        1 - rejection_rate_a
    )
    observed_disagreement = len(disputes) / len(pairs)
    kappa = None
    if expected_disagreement:
        kappa = round(1 - observed_disagreement / expected_disagreement, _KAPPA_DECIMALS)
    return Agreement(
        curator_a=curator_a,
        curator_b=curator_b,
        items=len(pairs),
        agreed=len(pairs) - len(disputes),
        kappa=kappa,
        disputed=disputes,
    )


def list_deferred(store: Store, frame: str, curator: str | None) -> list[Item]:
    """Return the items of `frame` that are deferred, or on which `curator`'s deferral stands."""
    release = require_resource(store, ResourceKind.FRAMENET)
    curator = resolve_curator(curator)
    items = read_items(store, release, resolve_frame_name(store, release, frame))
    return [
        item
        for item in items
        if item.status == DEFERRED
        or any(
            verdict == DEFER and is_same_curator(name, curator)
            for name, verdict in item.verdicts.items()
        )
    ]


def _needs_second_opinion(votes: Sequence[Vote], curator: str, include_deferred: bool) -> bool:
    """Return whether others have judged an unsettled word, and `curator` has not."""
    if any(vote.settles for vote in votes):
        return False
    verdicts = {fold_curator(name): vote.verdict for name, vote in get_current_votes(votes).items()}
    curator_verdict = verdicts.pop(fold_curator(curator), None)
    is_undecided = curator_verdict is None or (include_deferred and curator_verdict == DEFER)
    return is_undecided and bool({ACCEPT, REJECT} & set(verdicts.values()))


def list_second_opinions(
    store: Store, frame: str, curator: str | None, include_deferred: bool
) -> list[Candidate]:
    """Return the words of `frame` that others have judged and `curator` has not, as candidates.

    They are alphabetical and have only the model's evidence, so as not to reveal the verdicts.
    `include_deferred` adds the words that `curator` has deferred.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    curator = resolve_curator(curator)
    frame = resolve_frame_name(store, release, frame)
    units = read_release_units(store, release, frame)
    release_words = {Word(unit.lemma, unit.pos) for unit in units}
    words = sorted(
        word
        for (word, sense), votes in read_frame_votes(store, release, frame).items()
        if not sense and word not in release_words
        if _needs_second_opinion(votes, curator, include_deferred)
    )
    run = find_stored_run(store, release)
    predictions = read_word_predictions(store, run, words) if run else {}
    provenance = read_candidate_provenance(store, release, frame)
    word_frames = sorted(find_release_frames(store, release, words))
    candidates = []
    for word in words:
        version, probability = provenance.get(word, ("", None))
        prediction = predictions.get(word) or WordPrediction(
            word=word, frequency=0, weight=0, frame_predictions=[], similar_words={}
        )
        unit_frames = [unit_frame for unit_word, unit_frame in word_frames if unit_word == word]
        evidence = build_evidence(prediction, frame, unit_frames)
        candidates.append(
            Candidate(
                frame=frame,
                lemma=word.lemma,
                pos=word.pos,
                probability=probability,
                score=None,
                status=OPEN,
                frequency=prediction.frequency,
                run=version,
                evidence=evidence,
            )
        )
    return candidates
