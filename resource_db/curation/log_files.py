"""The log as a file: exporting it, and parsing the rows of an export."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, list_resources
from ..errors import InputError, NotFoundError, UsageError
from ..files import limits
from ..files.paths import resolve_output_format
from ..files.table_reader import TableRow
from ..files.table_writer import flatten_cell, save_records, to_mapping
from ..framenet.annotation_markup import deserialize_example, serialize_example, validate_text
from ..framenet.entries import get_sense_label
from ..framenet.overlay.edit_events import deserialize_edit
from ..framenet.overlay.log_reader import (
    DecisionFilters,
    list_curated_frames,
    list_lexicons,
    read_decisions,
)
from ..framenet.overlay.records import (
    CORE_TYPES,
    DEFINE,
    UNDO,
    Decision,
    DecisionEvent,
    Definition,
    EditEvent,
    Event,
    LogRecord,
    NewElement,
    compute_order_time,
    format_utc_time,
)
from ..framenet.queries.frames import find_frame_name
from ..progress import Reporter
from ..text.words import parse_word
from .edit_validation import check_logged_edit
from .frame_definitions import validate_identifier
from .validation import MAX_NAME_LENGTH, DecisionValidator, validate_name

TRUE_VALUES = "yes", "y", "true", "1"
# A character takes at most two of the 32,767 UTF-16 units that an Excel cell holds.
MAX_PART_LENGTH = 16_000
# Encloses the parts of a split cell, whose edge white space a reader would trim.
_PART_DELIMITER = "|"
_LONG_COLUMNS = "reason", "definition", "examples", "elements", "edit"
# Schema 0006 exports truncated a cell at Excel's limit, and a reader trims a final space.
_MIN_TRUNCATED_LENGTH = limits.MAX_EXCEL_CELL_CHARACTERS - 1
_MAX_LU_ID = 2**63 - 1


def export_log(
    store: Store, reporter: Reporter, path: Path, output_format: str | None, force: bool
) -> int:
    """Write the log to `path` and return its row count. `force` allows overwriting the file.

    The log is that of the selected release's lexicon, or of every lexicon if none is selected.
    `output_format` defaults to the suffix of `path`.
    """
    lexicons = list_lexicons(store)
    release = find_resource(store, ResourceKind.FRAMENET)
    if release and release in store.selection:
        if omitted_lexicons := [lexicon for lexicon in lexicons if lexicon != release.lexicon]:
            reporter.note(
                f"The log has only the decisions of {release.lexicon}, the chosen release's"
                f" lexicon, and not those of {', '.join(omitted_lexicons)}."
            )
        lexicons = [release.lexicon]
    decisions = [row for lexicon in lexicons for row in _read_lexicon_log(store, lexicon)]
    decisions.sort(key=lambda row: row.id)
    columns = [field.name for field in fields(Decision)]
    if resolve_output_format(path, output_format) == "json":
        save_records(path, columns, decisions, output_format, force)
    else:
        rows = [_split_long_cells(row) for row in decisions]
        blank_row = dict.fromkeys(columns) | {name: None for row in rows for name in row}
        save_records(path, list(blank_row), (blank_row | row for row in rows), output_format, force)
    return len(decisions)


def find_release(store: Store, lexicon: str) -> Resource | None:
    """Return the release in use if it is of `lexicon`, else the first that is."""
    releases = [
        find_resource(store, ResourceKind.FRAMENET),
        *list_resources(store, ResourceKind.FRAMENET),
    ]
    return next((release for release in releases if release and release.lexicon == lexicon), None)


def _read_lexicon_log(store: Store, lexicon: str) -> list[Decision]:
    release = find_release(store, lexicon)
    rows = read_decisions(store, release, DecisionFilters(), format_example=serialize_example)
    return [row for row in rows if row.lexicon == lexicon]


def _format_part_column(column: str, number: int) -> str:
    return column if number == 1 else f"{column}_part_{number}"


def _split_long_cells(decision: Decision) -> dict[str, Any]:
    """Return the cells of `decision`, with a long one continued in `COLUMN_part_2` and so on."""
    # An example may contain a comma, but no line break.
    cells = {**to_mapping(decision), "examples": "\n".join(decision.examples)}
    for column in _LONG_COLUMNS:
        text = flatten_cell(cells[column])
        if len(text) > MAX_PART_LENGTH:
            for number, start in enumerate(range(0, len(text), MAX_PART_LENGTH), 1):
                part = text[start : start + MAX_PART_LENGTH]
                cells[_format_part_column(column, number)] = (
                    _PART_DELIMITER + part + _PART_DELIMITER
                )
    return cells


def join_long_cells(row: TableRow) -> None:
    """Reverse `_split_long_cells` in place."""
    for column in _LONG_COLUMNS:
        parts = [row.get(column)]
        while part := row.get(_format_part_column(column, len(parts) + 1)):
            parts.append(part)
        if len(parts) > 1:
            row.cells[column] = "".join(part[1:-1] for part in parts)
        elif len(parts[0]) >= _MIN_TRUNCATED_LENGTH and row.path.suffix.lower() == ".xlsx":
            raise row.make_error(
                f"the {column} cell was cut off at Excel's limit; export the log again"
            )


def parse_flag(row: TableRow, column: str) -> bool:
    """Return whether the Boolean `column` of `row` is true."""
    return row.get(column).lower() in TRUE_VALUES


def sort_by_id(rows: list[TableRow]) -> list[TableRow]:
    """Restore the order of a log that was sorted in a spreadsheet, if its ids are distinct."""
    ids = {row.get("id") for row in rows if row.get("decided_at")}
    if len(ids) == len(rows) and all(row_id.isdecimal() for row_id in ids):
        return sorted(rows, key=lambda row: (len(row.get("id")), row.get("id")))
    return rows


def parse_definition(row: TableRow, curator: str) -> Definition:
    """Return the frame definition in `row`, unvalidated."""
    try:
        elements = [
            NewElement(
                name=str(element["name"]),
                core_type=str(element["core_type"]),
                definition=str(element["definition"]),
            )
            for element in json.loads(row.get("elements") or "[]")
        ]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UsageError("The elements are not as an exported log has them.") from error
    parents = re.split(r"[,\n]", row.get("parents") or row.get("parent"))
    return Definition(
        frame=row.require_text("frame"),
        definition=row.get("definition"),
        parents=[parent.strip() for parent in parents if parent.strip()],
        elements=elements,
        curator=curator,
    )


def parse_proposal(row: TableRow, event: DecisionEvent) -> DecisionEvent:
    """Return `event` with the run and probability in `row`: the model may have changed since."""
    run = validate_name(row.get("run"), "run") if row.get("run") else None
    return replace(event, run=run, probability=_parse_probability(row))


def _parse_probability(row: TableRow) -> float | None:
    """Return the `probability` cell, or None unless it is a number between 0 and 1."""
    try:
        probability = row.parse_number("probability")
    except InputError:
        return None
    return probability if 0 <= probability <= 1 else None


def split_examples(row: TableRow) -> list[str]:
    """Return the lines of the `examples` cell."""
    return [line for line in row.get("examples").split("\n") if line.strip()]


class LogParser:
    """Parses the dated `rows` of one lexicon as they were decided.

    The rules for new decisions are not applied: a row may predate them, or refer to a frame or
    element that was undone later.
    """

    def __init__(
        self,
        store: Store,
        release: Resource,
        validator: DecisionValidator,
        rows: Iterable[TableRow],
    ) -> None:
        self._store = store
        self._release = release
        self._validator = validator
        self._curated_frames = set(list_curated_frames(store, release.lexicon))
        self._undo_rows = {row.get("undoes"): row for row in rows if is_undo(row)}

    def parse_record(self, row: TableRow, event: Event | EditEvent) -> LogRecord:
        """Return `event` with the identity, times and undo that `row` gives it."""
        undo_row = self._undo_rows.get(row.get("id")) if row.get("id") else None
        undone_at = undo_row and undo_row.get("decided_at")
        return LogRecord(
            event=event,
            decided_at=format_utc_time(row.get("decided_at")),
            uid=validate_name(row.get("uid"), "uid") if row.get("uid") else None,
            ordered_at=_parse_order_time(row.get("ordered_at")),
            action=row.get("action"),
            is_undone=parse_flag(row, "undone"),
            undone_at=format_utc_time(undone_at) if undone_at else None,
            undo_action=undo_row.get("action") if undo_row else "",
        )

    def parse_event(self, row: TableRow, verdict: str, curator: str) -> Event:
        """Return the event of an exported `row`."""
        if verdict == DEFINE:
            return self._parse_definition(row, curator)
        frame = self._resolve_frame(row.require_text("frame"))
        lu = validate_text(row.require_text("word"), "word", max_length=MAX_NAME_LENGTH)
        word = parse_word(lu)
        if not (word.lemma and word.pos):
            raise UsageError(f"'{lu}' lacks a word or a part of speech.")
        is_legacy = not row.get("ordered_at")
        lu_id = self._validator.find_unit_id(frame, lu) if is_legacy else _parse_lu_id(row)
        event = DecisionEvent(
            frame=frame,
            lu=lu,
            word=word,
            sense=get_sense_label(lu),
            verdict=verdict,
            curator=curator,
            reason=validate_text(row.get("reason"), "reason"),
            definition=validate_text(row.get("definition"), "definition"),
            examples=[deserialize_example(line, is_legacy) for line in split_examples(row)],
            lu_id=lu_id,
            settles=parse_flag(row, "settles"),
            clears_definition=parse_flag(row, "clears_definition"),
        )
        return parse_proposal(row, event)

    def parse_edit(self, row: TableRow, curator: str) -> EditEvent:
        """Return the frame edit of an exported `row`."""
        resolved = deserialize_edit(row.require_text("edit"))
        check_logged_edit(resolved)
        if resolved.parent and self._resolve_frame(resolved.parent) != resolved.parent:
            raise UsageError(f"The edit misspells the frame '{resolved.parent}'.")
        return EditEvent(
            frame=self._resolve_frame(row.require_text("frame")),
            resolved=resolved,
            curator=curator,
            reason=validate_text(row.get("reason"), "reason"),
        )

    def _parse_definition(self, row: TableRow, curator: str) -> Definition:
        draft = parse_definition(row, curator)
        name = validate_identifier(draft.frame, "frame")
        name = find_frame_name(self._store, self._release, name) or name
        if not (definition := validate_text(draft.definition, "definition")):
            raise UsageError(f"Give {name} a definition.")
        _validate_elements(draft.elements)
        parents = list(dict.fromkeys(map(self._resolve_frame, draft.parents)))
        self._validator.register_pending_frame(
            name, parents, [element.name for element in draft.elements]
        )
        self._curated_frames.add(name)
        return replace(draft, frame=name, definition=definition, parents=parents)

    def _resolve_frame(self, name: str) -> str:
        return name if name in self._curated_frames else self._validator.resolve_frame(name)


def is_undo(row: TableRow) -> bool:
    """Return whether `row` is an undo, which its target's `undone` cell also states."""
    return row.get("verdict").lower() == UNDO


def _validate_elements(elements: Sequence[NewElement]) -> None:
    """Check that `elements` can be stored. Inherited ones need not be valid as new ones."""
    for element in elements:
        validate_name(element.name, "frame element's name")
        validate_text(element.definition, "definition", max_length=None)
        if element.core_type not in CORE_TYPES:
            raise NotFoundError.from_suggestions("core type", element.core_type, CORE_TYPES)


def _parse_order_time(text: str) -> str | None:
    if not text:
        return None
    with suppress(ValueError):
        if text.endswith("Z") and datetime.fromisoformat(text).year < datetime.max.year:
            return compute_order_time(None, text)
    raise UsageError(f"The ordered_at '{text}' is not a time as an exported log has it.")


def _parse_lu_id(row: TableRow) -> int | None:
    lu_id = row.parse_integer("lu_id") if row.get("lu_id") else None
    if lu_id is not None and abs(lu_id) > _MAX_LU_ID:
        raise UsageError(f"The lu_id {lu_id} is out of range.")
    return lu_id
