"""Reading the log of decisions, under the frame names of one release."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.decisions import (
    curated_frame,
    decision,
    decision_order,
    example,
    example_filler,
    item,
)
from ...db.tables.frame_edits import edited_element_name
from ...db.tables.framenet import annotation, frame_element, lexical_unit, sentence
from ...text.words import Word
from ..annotation_markup import format_example
from ..queries.frames import match_overlay_rows, match_word
from ..spans import Span
from .edit_events import describe_edit, deserialize_edit, serialize_edit
from .frame_edits import decode_edit
from .records import (
    DEFINE,
    EDIT,
    OPEN,
    UNDO,
    Decision,
    Example,
    ExampleProvenance,
    Item,
    Vote,
    WordStatus,
    get_current_votes,
    is_same_curator,
)

_undo_row = decision.alias("later")
IS_UNDONE = exists().where(_undo_row.c.undoes == decision.c.id)
IS_EFFECTIVE = (decision.c.verdict != UNDO) & ~IS_UNDONE

# Every row but the undos, and the order in which they count. Ties are broken by content, since
# ids differ between databases.
ORDERED_LOG = decision.join(decision_order)
LOG_ORDER = (
    decision_order.c.ordered_at,
    func.coalesce(decision.c.uid, ""),
    func.lower(decision.c.curator),
    decision.c.verdict,
    decision.c.definition,
    decision.c.reason,
    decision.c.id,
)
# In the order of `Vote`'s fields.
_VOTE_COLUMNS = (
    decision.c.id,
    decision.c.curator,
    decision.c.verdict,
    decision.c.reason,
    decision.c.settles,
    decision.c.lu,
    decision.c.definition,
    decision.c.decided_at,
    decision_order.c.ordered_at,
    decision.c.clears_definition,
    decision.c.lu_id,
    decision.c.uid,
)
_ITEM_SORT_KEY = attrgetter("frame", "lemma", "pos", "sense")


class DecisionFilters(NamedTuple):
    """Conditions on the log rows to read. `since` is an ISO time in UTC."""

    frame: str | None = None
    word: Word | None = None
    curator: str | None = None
    verdict: str | None = None
    since: str | None = None
    ids: Sequence[int] | None = None


class TrackedItem(NamedTuple):
    """An item under one release. The `logged_*` fields are those of its last decision."""

    id: int
    frame: str
    logged_frame: str
    has_frame: bool
    in_release: bool
    logged_lu_id: int | None
    lu: str
    word: Word
    status: str
    votes: list[Vote]


class VerdictCount(NamedTuple):
    """The number of items on which `verdict` is `curator`'s last one."""

    curator: str
    verdict: str
    item_count: int
    last_decided_at: str


class DecisionCounts(NamedTuple):
    """Totals over the decided items of a lexicon."""

    items_by_status: dict[str, int]
    frame_count: int
    verdict_counts: list[VerdictCount]


def read_word_statuses(
    store: Store, release: Resource, frame: str | None = None, lemmas: Sequence[str] = ()
) -> list[WordStatus]:
    """Return the sorted statuses of the decided words, optionally only of `frame` or `lemmas`."""
    followed_item = views.followed_item.c
    query = select(
        followed_item.frame, followed_item.lemma, followed_item.pos, followed_item.status
    ).where(followed_item.present)
    query = query.where(followed_item.lemma.in_(lemmas)) if lemmas else query
    rows = store.fetch_rows(
        query.where(*match_overlay_rows(views.followed_item, release, frame, None))
    )
    return sorted(WordStatus(*row) for row in rows)


def count_decisions(store: Store, release: Resource) -> DecisionCounts:
    """Count the decided items of `release`'s lexicon by status, frame and curator's verdict."""
    log = decision.c
    lexicon_frame_ids = select(curated_frame.c.id).where(curated_frame.c.lexicon == release.lexicon)
    is_decided = item.c.frame_id.in_(lexicon_frame_ids), item.c.status != OPEN
    status_query = select(item.c.status, func.count()).where(*is_decided).group_by(item.c.status)
    recency = func.row_number().over(
        partition_by=(log.item_id, log.curator), order_by=[key.desc() for key in LOG_ORDER]
    )
    votes = (
        select(log.curator, log.verdict, log.decided_at, recency.label("recency"))
        .select_from(ORDERED_LOG)
        .where(log.frame_id.in_(lexicon_frame_ids), log.item_id.is_not(None), IS_EFFECTIVE)
        .subquery()
        .c
    )
    curator_query = (
        select(votes.curator, votes.verdict, func.count(), func.max(votes.decided_at))
        .where(votes.recency == 1)
        .group_by(votes.curator, votes.verdict)
    )
    with store.read() as connection:
        frame_query = select(func.count(item.c.frame_id.distinct())).where(*is_decided)
        return DecisionCounts(
            items_by_status=dict(connection.execute(status_query).all()),
            frame_count=connection.scalar(frame_query) or 0,
            verdict_counts=sorted(map(VerdictCount._make, connection.execute(curator_query))),
        )


def list_decided_frame_names(store: Store) -> list[str]:
    """Return every frame name that occurs in the log, sorted."""
    return sorted(name for (name,) in store.fetch_rows(select(decision.c.frame).distinct()))


def list_curated_frames(store: Store, lexicon: str) -> list[str]:
    """Return the first name of each frame of `lexicon` in the log, also if it is gone or undone."""
    query = select(curated_frame.c.name).where(curated_frame.c.lexicon == lexicon)
    return [name for (name,) in store.fetch_rows(query)]


def list_lexicons(store: Store) -> list[str]:
    """Return the lexicons that have rows in the log."""
    has_rows = exists().where(decision.c.frame_id == curated_frame.c.id)
    query = select(curated_frame.c.lexicon).where(has_rows).distinct()
    return sorted(lexicon for (lexicon,) in store.fetch_rows(query))


def resolve_curator(connection: Connection, name: str) -> str:
    """Return the log's spelling of the curator `name`, or `name` if the log has none."""
    if connection.scalar(select(exists().where(decision.c.curator == name))):
        return name
    stored_names = connection.scalars(select(decision.c.curator).distinct()).all()
    return next(
        (stored_name for stored_name in stored_names if is_same_curator(stored_name, name)), name
    )


def read_votes(connection: Connection, items: Select[Any] | Sequence[int]) -> dict[int, list[Vote]]:
    """Map each of `items` to its decisions that are not undone, in `LOG_ORDER`."""
    query = (
        select(decision.c.item_id, *_VOTE_COLUMNS)
        .select_from(ORDERED_LOG)
        .where(decision.c.item_id.in_(items), ~IS_UNDONE)
        .order_by(*LOG_ORDER)
    )
    votes = defaultdict(list)
    for item_id, *values in connection.execute(query):
        votes[item_id].append(Vote(*values))
    return votes


def read_frame_votes(
    store: Store, release: Resource, frame: str
) -> dict[tuple[Word, str], list[Vote]]:
    """Map each decided (word, sense) of `frame` to its votes."""
    followed_item = views.followed_item.c
    query = select(followed_item.id, followed_item.lemma, followed_item.pos, followed_item.sense)
    query = query.where(*match_overlay_rows(views.followed_item, release, frame, None))
    with store.read() as connection:
        rows = connection.execute(query).all()
        votes = read_votes(connection, query.with_only_columns(followed_item.id))
    return {(Word(row.lemma, row.pos), row.sense): votes[row.id] for row in rows}


def read_release_sentences(store: Store, release: Resource, lu_id: int) -> list[str]:
    """Return the sentences in which `release` annotates the LU `lu_id`, even if it is retracted."""
    query = select(sentence.c.text).select_from(
        annotation.join(sentence).join(lexical_unit, lexical_unit.c.id == annotation.c.unit_id)
    )
    query = query.where(lexical_unit.c.resource_id == release.id, lexical_unit.c.source_id == lu_id)
    return [text for (text,) in store.fetch_rows(query)]


def get_last_id(store: Store) -> int:
    """Return the id of the last row of the log, or 0 if it is empty."""
    with store.read() as connection:
        return connection.scalar(select(func.max(decision.c.id))) or 0


def get_state_token(store: Store, release: Resource, frame: str, word: Word, sense: str) -> int:
    """Return the id of the item's last row in the log, undo rows included, or 0 if it has none."""
    followed_frame = views.followed_frame.c
    query = select(func.max(decision.c.id)).where(
        decision.c.item_id == item.c.id,
        item.c.frame_id == followed_frame.id,
        item.c.sense == sense,
        match_word(word, item.c.lemma, item.c.pos),
        followed_frame.resource_id == release.id,
        followed_frame.frame == frame,
    )
    with store.read() as connection:
        return connection.scalar(query) or 0


def read_items(
    store: Store,
    release: Resource,
    frame: str | None = None,
    word: Word | None = None,
    status: str | None = None,
) -> list[Item]:
    """Return the decided items that match `frame`, `word` and `status`, by frame and word."""
    columns = views.followed_item.c
    conditions = match_overlay_rows(views.followed_item, release, frame, word)
    if status:
        conditions.append(columns.status == status)
    query = select(
        columns.id,
        columns.frame,
        columns.lu,
        columns.lemma,
        columns.pos,
        columns.sense,
        columns.status,
        columns.definition,
    ).where(*conditions)
    with store.read() as connection:
        rows = connection.execute(query).all()
        votes = read_votes(connection, select(columns.id).where(*conditions))
    return [_build_item(row, votes[row.id]) for row in sorted(rows, key=_ITEM_SORT_KEY)]


def _build_item(row: Any, votes: Sequence[Vote]) -> Item:
    current_votes = sorted(get_current_votes(votes).items())
    return Item(
        frame=row.frame,
        lu=row.lu,
        lemma=row.lemma,
        pos=row.pos,
        sense=row.sense,
        status=row.status,
        definition=row.definition,
        verdicts={curator: vote.verdict for curator, vote in current_votes},
        reasons={curator: vote.reason for curator, vote in current_votes if vote.reason},
    )


def read_tracked_items(store: Store, release: Resource) -> list[TrackedItem]:
    """Return every decided item with its votes and its counterpart in `release`."""
    is_under_release = views.followed_item.c.resource_id == release.id
    decision_query = (
        select(decision.c.item_id, decision.c.frame, decision.c.lu_id)
        .select_from(ORDERED_LOG)
        .where(IS_EFFECTIVE)
        .order_by(*LOG_ORDER)
    )
    with store.read() as connection:
        rows = connection.execute(select(views.followed_item).where(is_under_release)).all()
        votes = read_votes(connection, select(views.followed_item.c.id).where(is_under_release))
        last_decisions = {row.item_id: row for row in connection.execute(decision_query)}
    return [
        TrackedItem(
            id=row.id,
            frame=row.frame,
            logged_frame=last_decisions[row.id].frame,
            has_frame=bool(row.present),
            in_release=row.unit_id is not None,
            logged_lu_id=last_decisions[row.id].lu_id,
            lu=row.lu,
            word=Word(row.lemma, row.pos),
            status=row.status,
            votes=votes[row.id],
        )
        for row in sorted(rows, key=_ITEM_SORT_KEY)
    ]


def read_examples(
    connection: Connection, release: Resource | None, condition: ColumnElement[bool]
) -> list[tuple[Any, Example]]:
    """Return (row, example) for each `example` row that meets `condition`, oldest first.

    A frame element has its name in `release`, if that has it. One that curators have renamed has
    the name that it was logged with, which is the valid one at that position of the log.
    """
    rows = connection.execute(select(example).where(condition).order_by(example.c.id)).all()
    if not rows:
        return []
    followed_frame = views.followed_frame.c
    is_renamed = exists().where(
        edited_element_name.c.frame_id == followed_frame.id,
        edited_element_name.c.source_id == frame_element.c.source_id,
    )
    name_query = select(func.min(frame_element.c.name)).where(
        ~is_renamed,
        frame_element.c.source_id == example_filler.c.source_id,
        frame_element.c.frame_id == followed_frame.frame_id,
        followed_frame.id == item.c.frame_id,
        followed_frame.resource_id == (release.id if release else 0),
    )
    element_name = func.coalesce(name_query.scalar_subquery(), example_filler.c.fe)
    filler_query = (
        select(example_filler, element_name.label("name"))
        .select_from(example_filler.join(example).join(item))
        .where(condition)
        .order_by(example_filler.c.position)
    )
    filler_rows = defaultdict(list)
    for filler_row in connection.execute(filler_query):
        filler_rows[filler_row.example_id].append(filler_row)
    return [(row, _build_example(row, filler_rows[row.id])) for row in rows]


def _build_example(row: Any, filler_rows: Sequence[Any]) -> Example:
    fillers = [
        Span(
            fe=filler.name,
            start=filler.start,
            stop=filler.stop,
            text=None if filler.start is None else row.text[filler.start : filler.stop],
            null_instantiation=filler.null_instantiation,
            pt=filler.pt,
            gf=filler.gf,
        )
        for filler in filler_rows
    ]
    target = [(start, stop) for start, stop in json.loads(row.target)]
    provenance = ExampleProvenance(
        origin=row.origin, run=row.run, corpus=row.corpus, document=row.document
    )
    return Example(sentence=row.text, target=target, fillers=fillers, provenance=provenance)


def read_decisions(
    store: Store,
    release: Resource | None,
    filters: DecisionFilters,
    limit: int | None = None,
    offset: int = 0,
    format_example: Callable[[Example], str] = format_example,
) -> list[Decision]:
    """Return up to `limit` log rows that match `filters`, newest first, skipping `offset`.

    The rows are those of `release`'s lexicon, or of every lexicon if `release` is None.
    `format_example` converts each of their examples to text.
    """
    with store.read() as connection:
        if filters.curator:
            filters = filters._replace(curator=resolve_curator(connection, filters.curator))
        query = _select_decisions(release, filters)
        rows = connection.execute(query.limit(limit).offset(offset or None)).all()
        if not rows:
            return []
        examples = defaultdict(list)
        is_in_id_range = example.c.decision_id.between(rows[-1].id, rows[0].id)
        for example_row, stored_example in read_examples(connection, release, is_in_id_range):
            examples[example_row.decision_id].append(format_example(stored_example))
    if filters.ids is not None:
        ids = set(filters.ids)
        rows = [row for row in rows if row.id in ids]
    return [_build_decision(row, examples[row.id]) for row in rows]


def _select_decisions(
    release: Resource | None, filters: DecisionFilters
) -> Select[*tuple[Any, ...]]:
    """Return the query for `read_decisions`. It applies only the range of `filters.ids`."""
    log = decision.c
    followed_frame = views.followed_frame.c
    is_in_release = (
        followed_frame.present,
        followed_frame.resource_id == (release.id if release else 0),
    )
    name_query = select(followed_frame.frame).where(
        followed_frame.id == log.frame_id, *is_in_release
    )
    frame_name = func.coalesce(name_query.scalar_subquery(), log.frame)
    query = (
        select(
            decision, curated_frame.c.lexicon, frame_name.label("name"), IS_UNDONE.label("undone")
        )
        .add_columns(item.c.lemma, item.c.pos, item.c.sense, item.c.status)
        .add_columns(decision_order.c.ordered_at)
        .select_from(decision.join(curated_frame).outerjoin(item, item.c.id == log.item_id))
        .outerjoin(decision_order, decision_order.c.decision_id == log.id)
        .order_by(log.id.desc())
    )
    if release:
        query = query.where(curated_frame.c.lexicon == release.lexicon)
    if filters.word:
        query = query.where(match_word(filters.word, item.c.lemma, item.c.pos))
    if filters.since:
        query = query.where(log.decided_at >= filters.since)
    if filters.frame:
        frame_ids = select(followed_frame.id).where(
            followed_frame.frame == filters.frame, *is_in_release
        )
        query = query.where((log.frame == filters.frame) | log.frame_id.in_(frame_ids))
    if filters.curator:
        query = query.where(log.curator == filters.curator)
    if filters.verdict:
        query = query.where(log.verdict == filters.verdict)
    if filters.ids is not None:
        query = query.where(
            log.id.between(min(filters.ids, default=0), max(filters.ids, default=0))
        )
    return query


def _build_decision(row: Any, examples: list[str]) -> Decision:
    edit = decode_edit(row.details, row.definition) if row.verdict == DEFINE else None
    resolved = deserialize_edit(row.details) if row.verdict == EDIT else None
    parents = list(edit.parents) if edit else []
    return Decision(
        id=row.id,
        action=row.action,
        lexicon=row.lexicon,
        frame=row.name,
        lu=row.lu,
        lemma=row.lemma or "",
        pos=row.pos or "",
        sense=row.sense or "",
        verdict=row.verdict,
        reason=row.reason,
        curator=row.curator,
        decided_at=row.decided_at,
        run=row.run,
        probability=row.probability,
        definition=row.definition,
        examples=examples,
        settles=row.settles,
        undoes=row.undoes,
        undone=row.undone,
        release=row.release,
        status=row.status or "",
        parent=parents[0] if parents else None,
        elements=list(edit.elements) if edit else [],
        parents=parents,
        clears_definition=row.clears_definition,
        lu_id=row.lu_id,
        uid=row.uid,
        ordered_at=row.ordered_at,
        summary=describe_edit(resolved.edit) if resolved else "",
        edit=serialize_edit(resolved) if resolved else "",
    )
