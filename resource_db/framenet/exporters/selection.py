"""Restricting an export to the finished LUs or to the team's additions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ...errors import NotFoundError
from ..changes import LexiconChanges
from ..records import Frame, LexicalUnit, Lexicon
from ..validation.records import ERROR, Finding
from ..validation.unit_rules import check_completeness


class ExportSelection(NamedTuple):
    """The filters of an export, which combine.

    `finished` keeps the LUs that have a definition, a sentence and no error. `additions` keeps what
    the team added or edited, without the release's sentences.
    """

    finished: bool = False
    additions: bool = False

    def describe(self) -> list[str]:
        """Return a line of the credits for each filter."""
        lines = []
        if self.finished:
            lines.append("Only the lexical units with a definition, a sentence and no error.")
        if self.additions:
            lines.append("Only the curators' additions, with the frames that they need.")
        return lines


def select_lexicon(
    changes: LexiconChanges, findings: Iterable[Finding], selection: ExportSelection
) -> Lexicon:
    """Return the part of `changes.lexicon` in `selection`. Raise NotFoundError if it is empty."""
    lexicon = changes.lexicon
    if selection.finished:
        lexicon = _select_finished(lexicon, changes, findings)
    if selection.additions:
        lexicon = _select_additions(lexicon, changes)
        if not lexicon.frames:
            kind = "finished additions" if selection.finished else "additions"
            raise NotFoundError(f"The team has no {kind}, so nothing was exported.")
    return lexicon


def _select_finished(
    lexicon: Lexicon, changes: LexiconChanges, findings: Iterable[Finding]
) -> Lexicon:
    invalid_units = {(item.frame, item.lu) for item in findings if item.severity == ERROR}

    def is_finished(frame: Frame, unit: LexicalUnit) -> bool:
        is_incomplete = any(check_completeness(unit, changes.has_sentences(frame, unit)))
        return not is_incomplete and (frame.name, unit.name) not in invalid_units

    frames = [
        replace(
            frame, lexical_units=[unit for unit in frame.lexical_units if is_finished(frame, unit)]
        )
        for frame in lexicon.frames
    ]
    return replace(lexicon, frames=frames)


def _select_additions(lexicon: Lexicon, changes: LexiconChanges) -> Lexicon:
    """Keep the changed LUs and frames, and both ends of each changed relation."""
    frame_ids = {
        frame_id
        for relation in changes.relations - changes.release_relations
        for frame_id in (relation.parent_id, relation.child_id)
    }
    frames = []
    for frame in lexicon.frames:
        units = [
            _set_sentence_count(unit, len(changes.get_examples(frame, unit)))
            for unit in frame.lexical_units
            if changes.is_unit_changed(unit)
        ]
        if units or frame.id in frame_ids or changes.is_frame_changed(frame):
            frame_ids.add(frame.id)
            frames.append(replace(frame, lexical_units=units))
    relations = [
        relation
        for relation in lexicon.relations
        if relation.parent_id in frame_ids and relation.child_id in frame_ids
    ]
    return replace(lexicon, frames=frames, relations=relations, documents=[])


def _set_sentence_count(unit: LexicalUnit, count: int) -> LexicalUnit:
    return replace(unit, sentence_count={"annotated": str(count), "total": str(count)})
