"""Editing frames."""

from typing import TYPE_CHECKING

from .base import ApiMixin

if TYPE_CHECKING:
    from ..curation.frame_editing import EditChoices
    from ..framenet.mapping_suggestions import ElementMapping, MappingSuggestion
    from ..framenet.overlay.edit_events import Edit
    from ..framenet.overlay.records import Decision


class FrameEditingMethods(ApiMixin):
    """Edits apply to any frame, and are logged like decisions. The release is never changed."""

    def edit_frame(
        self,
        frame: str,
        *edits: Edit,
        reason: str = "",
        curator: str | None = None,
        state_token: int | None = None,
    ) -> list[Decision]:
        """Apply `edits`, from `resource_db.edits`, to `frame` in order and as one action.

        Return a row for each edit that changes something. With `state_token`, raise
        `StaleStateError` if another curator has edited `frame` since. `reason` and `curator` go
        into the log.
        """
        from ..curation.frame_editing import edit_frame

        return edit_frame(
            self._store,
            self._reporter,
            frame=frame,
            edits=edits,
            reason=reason,
            curator=curator,
            state_token=state_token,
        )

    def list_mappings(self, frame: str) -> list[ElementMapping]:
        """Return the FE mappings of the relations between `frame` and its parents."""
        from ..curation.frame_editing import list_mappings

        return list_mappings(self._store, frame)

    def suggest_mappings(
        self, frame: str, parent: str, relation_type: str = "Inheritance"
    ) -> list[MappingSuggestion]:
        """Suggest FE mappings from `parent` to `frame`, by name, semantic type and core type.

        FEs that their relation of `relation_type` already maps are skipped. Nothing is logged.
        """
        from ..curation.frame_editing import suggest_mappings

        return suggest_mappings(self._store, frame, parent, relation_type)

    def list_edit_choices(self) -> EditChoices:
        """Return the relation types, semantic types and LU statuses that edits may use."""
        from ..curation.frame_editing import list_edit_choices

        return list_edit_choices(self._store)
