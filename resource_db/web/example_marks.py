"""The JSON format in which static/marking.js exchanges an example's target and roles."""

import json
from collections.abc import Sequence

from ..errors import UsageError
from ..framenet.overlay.records import Example
from ..framenet.spans import Span


def parse_marks(sentence: str, marks_json: str) -> Example:
    """Return `sentence` with the target, roles and null instantiations of `marks_json`."""
    try:
        marks = json.loads(marks_json)
        target = [(int(start), int(stop)) for start, stop in marks["target"]]
        fillers = [_parse_role(*role) for role in marks["roles"]]
        fillers += [Span(str(fe), None, None, None, str(kind)) for fe, kind in marks["absent"]]
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise UsageError("The example's marks cannot be read. Mark it again.") from error
    if not target:
        raise UsageError("Mark the example's target: select the word, then choose Target.")
    return Example(sentence, target, fillers)


def _parse_role(fe: str, start: int, stop: int, pt: str = "", gf: str = "") -> Span:
    return Span(str(fe), int(start), int(stop), None, pt=str(pt) or None, gf=str(gf) or None)


def serialize_marks(target: Sequence[tuple[int, int]], fillers: Sequence[Span] = ()) -> str:
    """Return the JSON that `parse_marks` reads."""
    roles = [
        [span.fe, span.start, span.stop, span.pt or "", span.gf or ""]
        for span in fillers
        if span.start is not None
    ]
    absent = [[span.fe, span.null_instantiation] for span in fillers if span.null_instantiation]
    return json.dumps({"target": target, "roles": roles, "absent": absent})
