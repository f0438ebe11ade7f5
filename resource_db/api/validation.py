"""Validation of the expanded lexicon."""

from typing import TYPE_CHECKING

from .base import ApiMixin

if TYPE_CHECKING:
    from ..framenet.validation.records import Finding


class ValidationMethods(ApiMixin):
    """Validation reads the expanded lexicon, and changes nothing."""

    def validate(self, frame: str | None = None, include_release: bool = False) -> list[Finding]:
        """Return the findings that the team's changes introduced, with errors first.

        `frame` restricts them to one frame. `include_release` adds the release's own, and reads
        all its sentences.
        """
        from ..framenet.validation.pipeline import validate_lexicon

        return validate_lexicon(self._store, self._reporter, frame, include_release)
