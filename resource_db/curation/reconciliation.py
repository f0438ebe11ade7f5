"""Reporting the effect of a new release on the team's decisions."""

from collections.abc import Iterator

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..framenet.overlay.edit_faults import (
    DanglingReference,
    describe_duplicate_name,
    find_edit_faults,
)
from ..framenet.overlay.edit_log import read_patches
from ..framenet.overlay.frame_patches import ElementPatch
from ..framenet.overlay.log_reader import TrackedItem, read_tracked_items
from ..framenet.overlay.records import ACCEPTED, REJECTED, RETRACTED
from ..framenet.overlay.team_frames import find_absorbed_frames, find_missing_parents
from ..framenet.queries.annotations import AnnotationFilter, find_curator_examples
from ..framenet.queries.frames import list_element_names, read_unedited_frame, read_units_by_id
from .records import Fate

CONTRADICTED = "contradicted"
ORPHANED = "orphaned"
ABSORBED = "absorbed"
FOLLOWED = "followed"
OUTCOME_ORDER = CONTRADICTED, ORPHANED, ABSORBED, FOLLOWED
_TEAM_FRAME_STATUS = "defined"
_EDITED_FRAME_STATUS = "edited"


def reconcile_release(store: Store, name: str | None) -> list[Fate]:
    """Return the decisions that the release `name` (default: the one in use) affects.

    Nothing is written, because the views already apply the log to every release.
    """
    release = require_resource(store, ResourceKind.FRAMENET, name)
    results = [
        *_reconcile_frames(store, release),
        *_reconcile_edits(store, release),
        *_reconcile_examples(store, release),
        *_reconcile_items(store, release),
    ]
    return sorted(
        results, key=lambda row: (OUTCOME_ORDER.index(row.fate), row.frame, row.lu, row.note)
    )


def _reconcile_items(store: Store, release: Resource) -> Iterator[Fate]:
    items = read_tracked_items(store, release)
    missing_ids = {item.logged_lu_id for item in items if item.logged_lu_id and not item.in_release}
    successors = read_units_by_id(store, release, missing_ids)
    for item in items:
        outcomes = []
        if classification := _classify_item(item, successors.get(item.logged_lu_id or 0)):
            outcomes.append(classification)
        if item.has_frame and item.frame != item.logged_frame:
            outcomes.append((FOLLOWED, f"The frame was {item.logged_frame}."))
        for outcome, note in outcomes:
            yield Fate(fate=outcome, frame=item.frame, lu=item.lu, status=item.status, note=note)


def _classify_item(item: TrackedItem, successor: tuple[str, str] | None) -> tuple[str, str] | None:
    """Return (outcome, note), or None if the release does not affect `item`.

    `successor` is the (frame, LU name) that now has the id which `item` had in its release.
    """
    if not item.has_frame:
        return ORPHANED, "The release has no such frame."
    was_in_release = bool(item.logged_lu_id)
    if item.in_release == was_in_release:
        return None
    if item.in_release:
        if item.status == REJECTED:
            return CONTRADICTED, "The release has this LU. Retract it to keep it out."
        if item.status == RETRACTED:
            return CONTRADICTED, "The release has this LU. It stays retracted."
        return ABSORBED, "The release has this LU."
    successor_note = ""
    if successor:
        successor_frame, successor_lu = successor
        if successor_frame == item.frame and item.status != ACCEPTED:
            return ORPHANED, f"The LU is now {successor_lu}. Decide on it anew."
        successor_note = f" Its id is now that of {successor_lu} in {successor_frame}."
    if item.status == ACCEPTED:
        return CONTRADICTED, f"The release lacks this LU. It stays as an addition.{successor_note}"
    return ABSORBED, f"The release lacks this LU.{successor_note}"


def _reconcile_frames(store: Store, release: Resource) -> Iterator[Fate]:
    for frame in find_absorbed_frames(store, release):
        note = "The release has this frame, which now counts."
        yield Fate(fate=ABSORBED, frame=frame, lu="", status=_TEAM_FRAME_STATUS, note=note)
    for frame, parent in find_missing_parents(store, release):
        note = f"The release lacks its parent, {parent}."
        yield Fate(fate=ORPHANED, frame=frame, lu="", status=_TEAM_FRAME_STATUS, note=note)


def _reconcile_edits(store: Store, release: Resource) -> Iterator[Fate]:
    with store.read() as connection:
        faults = find_edit_faults(connection, release)
        patches = read_patches(connection, release)
    for frame, patch in patches.items():
        added_names = {element.name for element in patch.elements.values() if element.provenance}
        for element in read_unedited_frame(store, release, frame).elements:
            changes = patch.elements.get(element.id, ElementPatch())
            keeps_name = changes.provenance or not (changes.name or changes.is_removed)
            if element.name in added_names and keeps_name:
                faults.discard(DanglingReference(frame, describe_duplicate_name(element.name)))
                note = f"The release has the added FE {element.name}."
                yield Fate(
                    fate=ABSORBED, frame=frame, lu="", status=_EDITED_FRAME_STATUS, note=note
                )
    for frame, dependent in faults:
        note = f"The release does not fit {dependent}."
        yield Fate(fate=ORPHANED, frame=frame, lu="", status=_EDITED_FRAME_STATUS, note=note)


def _reconcile_examples(store: Store, release: Resource) -> Iterator[Fate]:
    used_elements = {
        (example.frame, example.lu, filler.fe)
        for example in find_curator_examples(store, release, AnnotationFilter())
        for filler in example.fillers
    }
    frames = {frame for frame, _, _ in used_elements}
    element_names = {frame: list_element_names(store, release, frame) for frame in frames}
    for frame, lu, element in used_elements:
        if element not in element_names[frame]:
            note = f"An example marks {element}, which the frame lacks."
            yield Fate(fate=ORPHANED, frame=frame, lu=lu, status=ACCEPTED, note=note)
