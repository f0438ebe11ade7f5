"""Template functions that identify a form's draft, which static/drafts.js stores in the browser."""

import hashlib
import json
from collections.abc import Iterable

from ..framenet.overlay.records import UNDO, Decision
from .context import get_curator, get_db


def get_draft_attributes(*key: str, revision: int = 0) -> dict[str, str | int]:
    """Return the HTML attributes of a draft's container, for this database, curator and `key`.

    `revision` is the id of the last decision that consumed the container's fields.
    """
    scoped_key = json.dumps([get_db().name, get_curator(), *key])
    return {
        "data-draft": hashlib.sha256(scoped_key.encode()).hexdigest()[:32],
        "data-draft-revision": revision,
    }


def get_draft_revision(verdict: str, frame: str | None = None) -> int:
    """Return the id of the curator's last `verdict` decision in `frame` that is not undone."""
    return get_latest_id(get_db().history(frame, curator=get_curator(), verdict=verdict))


def get_latest_id(decisions: Iterable[Decision]) -> int:
    """Return the highest id of `decisions` that is neither undone nor an undo, or 0."""
    return max((decision.id for decision in decisions if is_in_effect(decision)), default=0)


def is_in_effect(decision: Decision) -> bool:
    return not decision.undone and decision.verdict != UNDO
