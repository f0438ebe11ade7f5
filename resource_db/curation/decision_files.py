"""Importing decisions from a review sheet or an exported log."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import UUID, uuid5

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import FramelexError, InputError, UsageError
from ..files.table_reader import TableRow, read_json_rows, read_table
from ..framenet.annotation_markup import parse_sheet_example, serialize_example
from ..framenet.overlay.log_merge import LogMerger, find_loaded_uids, load_sheet_rows
from ..framenet.overlay.log_undo import describe_references, find_dangling_references
from ..framenet.overlay.log_writer import DecisionLogWriter, begin_action
from ..framenet.overlay.records import (
    DEFINE,
    EDIT,
    Choice,
    Decision,
    DecisionEvent,
    Definition,
    Event,
    LogRecord,
    fold_curator,
    is_same_curator,
)
from ..messages import Command, Message, Remedy
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from .decisions import changes_release, read_logged_decisions
from .frame_definitions import validate_frame
from .log_files import (
    TRUE_VALUES,
    LogParser,
    find_release,
    is_undo,
    join_long_cells,
    parse_definition,
    parse_flag,
    parse_proposal,
    sort_by_id,
    split_examples,
)
from .validation import DecisionValidator, resolve_curator

_REQUIRED_COLUMNS = "frame", "word", "verdict"
_OPTIONAL_COLUMNS = (
    "pos",
    "reason",
    "definition",
    "examples",
    "curator",
    "run",
    "probability",
    "lexicon",
    "decided_at",
    "settles",
    "undone",
    "parent",
    "parents",
    "elements",
    "clears_definition",
)
_COLUMN_ALIASES = {
    "word": ["lu", "lemma"],
    "verdict": ["decision"],
    "examples": ["example"],
    "pos": ["part of speech"],
}
_VERDICT_BY_SPELLING = {
    spelling: verdict
    for verdict, spellings in {
        "accept": ("accepted", "a", *TRUE_VALUES),
        "reject": ("rejected", "r", "no", "n", "false", "0"),
        "defer": ("deferred", "d", "maybe", "?"),
        "retract": ("retracted",),
        DEFINE: (),
    }.items()
    for spelling in (verdict, *spellings)
}
# Stored data: with other uids, rows that were loaded before would act again.
_SHEET_ROW_NAMESPACE = UUID("5b0e6f4c-7f0a-4d53-9a55-6c1f3e8a2d47")
_MAX_LISTED_ROWS = 10
_MIN_ROWS_FOR_PROGRESS = 1000


@pause_garbage_collection()
def import_sheet(
    store: Store, reporter: Reporter, path: Path, curator: str | None, as_curator: bool
) -> list[Decision]:
    """Validate every row of `path`, log the new ones in one transaction, and return them.

    `curator` signs the rows that name none. With `as_curator`, rows of other curators are refused
    and new rows are dated now.
    """
    default_release = require_resource(store, ResourceKind.FRAMENET)
    curator = resolve_curator(curator)
    importers = [
        _LexiconImporter(
            store, reporter, release=release, rows=rows, curator=curator, as_curator=as_curator
        )
        for release, rows in _group_by_release(store, reporter, default_release, path)
    ]
    with begin_action(store, default_release) as transaction:
        written_ids = [
            importer.write_rows(DecisionLogWriter(transaction.connection, importer.release))
            for importer in importers
        ]
    logged_rows = []
    for importer, ids in zip(importers, written_ids, strict=True):
        for note in importer.notes:
            reporter.note(note)
        logged_rows += read_logged_decisions(store, reporter, importer.release, ids)
    return logged_rows


def _read_judged_rows(reporter: Reporter, path: Path) -> list[TableRow]:
    """Read the rows of `path` that have a verdict."""
    if path.suffix.lower() == ".json":
        rows = read_json_rows(path, _COLUMN_ALIASES, reporter)
    else:
        rows = list(
            read_table(
                path, _REQUIRED_COLUMNS, _OPTIONAL_COLUMNS, _COLUMN_ALIASES, reporter=reporter
            ).rows
        )
    judged_rows = [row for row in rows if row.get("verdict")]
    if rows and not judged_rows:
        reporter.note(Message(t"No row of {path} has a verdict."))
    elif line_numbers := [
        str(row.line) for row in rows if row.get("reason") and not row.get("verdict")
    ]:
        line_list = ", ".join(line_numbers[:_MAX_LISTED_ROWS])
        reporter.note(f"Rows with a reason but no verdict were passed over: lines {line_list}.")
    for row in judged_rows:
        join_long_cells(row)
    return sort_by_id(judged_rows)


def _group_by_release(
    store: Store, reporter: Reporter, default_release: Resource, path: Path
) -> list[tuple[Resource, list[TableRow]]]:
    """Pair each lexicon's rows with its release. At least one of the lexicons must have one."""
    rows_by_lexicon = defaultdict(list)
    for row in _read_judged_rows(reporter, path):
        rows_by_lexicon[row.get("lexicon") or default_release.lexicon].append(row)
    releases = {lexicon: find_release(store, lexicon) for lexicon in rows_by_lexicon}
    groups = []
    for lexicon, rows in rows_by_lexicon.items():
        if release := releases[lexicon]:
            groups.append((release, rows))
            continue
        problem = f"the database has no release of the lexicon {lexicon}"
        if not any(releases.values()):
            raise rows[0].make_error(f"{problem}. Nothing was imported.")
        remedy = Remedy("Import one, and then load the file again.")
        reporter.note(Message(f"{len(rows):,} rows were skipped: {problem}.", remedy))
    return groups


@contextmanager
def _locate_errors(row: TableRow) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FramelexError as error:
        raise row.make_error(t"{error} Nothing was imported.") from error


def _compute_uid(lexicon: str, event: Event, run: str) -> str:
    """Return the identity of a sheet row, from what it says and the `run` that it answers."""
    content: list[object] = [lexicon, event.frame, fold_curator(event.curator), event.definition]
    if isinstance(event, Definition):
        elements = [[fe.name, fe.core_type, fe.definition] for fe in event.elements]
        content += [DEFINE, event.parents, elements]
    else:
        content += [event.verdict, event.word.lemma, event.word.pos, event.sense, event.reason]
        content += [event.settles, event.clears_definition, run]
        content += sorted(map(serialize_example, event.examples))
    return str(uuid5(_SHEET_ROW_NAMESPACE, json.dumps(content)))


class _LexiconImporter:
    """Validates the `rows` of one lexicon. A dated row is part of a log; any other, of a sheet."""

    def __init__(
        self,
        store: Store,
        reporter: Reporter,
        release: Resource,
        rows: Sequence[TableRow],
        curator: str,
        as_curator: bool,
    ) -> None:
        self.release = release
        self.notes: list[str] = []
        """What to report once the transaction is committed."""
        self._store = store
        self._reporter = reporter
        self._curator = curator
        self._as_curator = as_curator
        self._validator = DecisionValidator(store, release)
        self._log_parser = LogParser(store, release, validator=self._validator, rows=rows)
        self._records: list[LogRecord] = []
        self._sheet_events: list[Event] = []
        self._no_op_uids: list[str] = []
        self._first_rows: dict[tuple[object, ...], tuple[int, tuple[object, ...]]] = {}
        shows_progress = len(rows) > _MIN_ROWS_FOR_PROGRESS
        for row in reporter.track(rows, "Validating rows") if shows_progress else rows:
            if not is_undo(row):
                with _locate_errors(row):
                    self._parse_row(row)

    def write_rows(self, log: DecisionLogWriter) -> list[int]:
        """Write the new rows to `log`, and return their ids."""
        existing_references = find_dangling_references(log.connection, self.release)
        LogMerger(log, redate=self._as_curator).merge(self._records)
        if superseded_events := load_sheet_rows(log, self._sheet_events, self._no_op_uids):
            words = ", ".join(event.lu for event in superseded_events[:_MAX_LISTED_ROWS])
            self.notes.append(
                f"Rows that were loaded before, and changed or undone since, did not act again"
                f" ({len(superseded_events):,}): {words}. To repeat one, give it a new reason."
            )
        references = find_dangling_references(log.connection, self.release)
        if references := references - existing_references:
            self.notes.append(
                Message(
                    "In the merged log, a frame's definition lacks what others depend on."
                    f" {describe_references(references)}.",
                    Remedy(
                        t"The decisions are kept: define it again with {Command('new-frame')},"
                        t" or correct it with {Command('edit-frame')}."
                    ),
                )
            )
        return log.written_ids

    def _parse_row(self, row: TableRow) -> None:
        curator = resolve_curator(row.get("curator") or self._curator)
        if self._as_curator and not is_same_curator(curator, self._curator):
            raise UsageError(f"The row is {curator}'s, and you sign as {self._curator}.")
        if row.get("verdict").lower() == EDIT and row.get("decided_at"):
            edit = self._log_parser.parse_edit(row, curator)
            self._records.append(self._log_parser.parse_record(row, edit))
            return
        if not (verdict := _VERDICT_BY_SPELLING.get(row.get("verdict").lower())):
            raise UsageError(
                f"'{row.get('verdict')}' is no verdict. Write accept, reject or defer."
            )
        if not row.get("decided_at"):
            if not parse_flag(row, "undone"):
                self._add_sheet_event(row, self._parse_new_event(row, verdict, curator))
            return
        # A dated row without an action was entered by hand, so it is validated as a new decision.
        if row.get("action"):
            event = self._log_parser.parse_event(row, verdict, curator)
        else:
            event = self._parse_new_event(row, verdict, curator)
            if isinstance(event, DecisionEvent):
                self._validator.check_examples(event)
        self._records.append(self._log_parser.parse_record(row, event))

    def _parse_new_event(self, row: TableRow, verdict: str, curator: str) -> Event:
        if verdict == DEFINE:
            draft = parse_definition(row, curator)
            return validate_frame(self._store, self.release, self._validator, draft)
        word = row.parse_word()
        choice = Choice(
            frame=row.require_text("frame"),
            # Candidates are in lower case, but a spreadsheet turns `true` into `TRUE`.
            word=word.lower() if row.get("run") else word,
            verdict=verdict,
            reason=row.get("reason"),
            definition=row.get("definition"),
            examples=[parse_sheet_example(line) for line in split_examples(row)],
            clears_definition=parse_flag(row, "clears_definition"),
        )
        event = self._validator.build_event(choice, curator)
        event = replace(event, settles=parse_flag(row, "settles"))
        if row.get("run") or row.get("decided_at"):
            return parse_proposal(row, event)
        return event

    def _add_sheet_event(self, row: TableRow, event: Event) -> None:
        uid = _compute_uid(self.release.lexicon, event, row.get("run"))
        if isinstance(event, DecisionEvent):
            self._check_decision(event, uid)
            self._check_unique(row, event)
            if not changes_release(self._store, self._reporter, self.release, event):
                self._no_op_uids.append(uid)
                return
        self._sheet_events.append(replace(event, uid=uid))

    def _check_decision(self, event: DecisionEvent, uid: str) -> None:
        """Validate the verdict and examples, unless the row was loaded before and will not act."""
        try:
            self._validator.check_verdict(event)
            self._validator.check_examples(event)
        except FramelexError:
            with self._store.read() as connection:
                if not find_loaded_uids(connection, [uid]):
                    raise

    def _check_unique(self, row: TableRow, event: DecisionEvent) -> None:
        """Raise UsageError if an earlier row of the same curator contradicts `event`."""
        key = event.frame, event.word, event.sense, fold_curator(event.curator)
        content = event.verdict, event.reason, event.definition, event.examples
        first_line, first_content = self._first_rows.setdefault(key, (row.line, content))
        if first_content != content:
            raise UsageError(f"Line {first_line} says otherwise of {event.lu} in {event.frame}.")
