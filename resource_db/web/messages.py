"""The library's notes and errors in the workbench's terms: no commands, options or server paths."""

from collections.abc import Mapping
from pathlib import PurePath

from ..messages import Command, Markup, Message, Option, Part, Remedy, ShellCommand

ADMINISTRATOR_REMEDY = "Ask the workbench’s administrator."
IMPORT_REMEDY = "The workbench’s administrator can import it."
COMMAND_REMEDIES = {
    "conflicts": "See Conflicts, under History.",
    "history": "See History.",
    "validate": "See Validation, under History.",
    "settle": "Settle it in Conflicts, under History.",
    "undo": "If that is a mistake, undo it in History.",
    "train": "The workbench’s administrator can train the model.",
    "train-annotator": "The workbench’s administrator can train the annotator.",
    "import": IMPORT_REMEDY,
    "quickstart": IMPORT_REMEDY,
}
# Advice on any other option is omitted: the workbench has no control for it.
OPTION_REMEDIES = {
    "fe": "To keep those roles, mark them again on the word’s examples in its new frame.",
}
MARKUP_REMEDY = "Select the word in the sentence, and mark it as the target."


def render_message(message: str, file_names: Mapping[PurePath, str] | None = None) -> str:
    """Return the workbench's wording of `message`, which may be a `Message` or plain text.

    A path is shown as its entry in `file_names`, or else without its directory.
    """
    parts = Message(message).parts
    for path, name in (file_names or {}).items():
        parts = tuple(_replace_path(part, path, name) for part in parts)
    return "".join(map(_render_part, parts)).strip()


def _replace_path(part: Part, path: PurePath, name: str) -> Part:
    if isinstance(part, str):
        return part.replace(str(path), name)
    return name if part == path else part


def _render_part(part: Part) -> str:
    match part:
        case Remedy():
            return _render_remedy(part)
        case PurePath():
            return part.name
        case Option() | Command():
            return f"“{part.name.replace('-', ' ')}”"
        case ShellCommand() | Markup():
            return ""
        case _:
            return part


def _render_remedy(remedy: Remedy) -> str:
    """Choose the advice by the first term in `remedy`. Advice with no term is shown unchanged."""
    for part in remedy.parts:
        match part:
            case Command():
                return COMMAND_REMEDIES.get(part.name.split()[0], ADMINISTRATOR_REMEDY)
            case ShellCommand():
                return ADMINISTRATOR_REMEDY
            case Option():
                return OPTION_REMEDIES.get(part.name, "")
            case Markup():
                return MARKUP_REMEDY
    return "".join(map(_render_part, remedy.parts))
