"""Library messages are structured, and hold no command-line syntax as literal text."""

import ast
import pickle
import re
from pathlib import Path

import pytest

from resource_db import InputError, UsageError
from resource_db.messages import Command, Message, Option, Remedy

PACKAGE_DIRECTORY = Path(__file__).parents[1] / "resource_db"
COMMAND_LINE_SYNTAX = re.compile(
    r"(?<![\w-])--[a-z]|(?<![\w.])framelex [a-z-]|`(framelex|pip|make|brew|apt)\b|between stars"
)
TERM_CLASSES = {"Markup", "ShellCommand"}
# The first logs to the server's terminal; the second answers an administrator's misconfiguration.
EXEMPT_MODULES = {"web/proxy.py", "web/security.py"}


def find_command_line_syntax(node):
    """Yield the string literals under `node` that match, except docstrings and typed terms."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Call(func=ast.Name(id=name)) if name in TERM_CLASSES:
            return
        case ast.Constant(value=str(text)) if COMMAND_LINE_SYNTAX.search(text):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from find_command_line_syntax(child)


@pytest.mark.parametrize("literal", ['"Give --force."', 'f"Run `framelex train` for {name}."'])
def test_literal_syntax_is_detected(literal):
    assert list(find_command_line_syntax(ast.parse(f"raise UsageError({literal})")))


def test_library_messages_hold_no_command_line_syntax():
    violations = [
        f"{path.relative_to(PACKAGE_DIRECTORY)}: {text}"
        for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))
        if path.relative_to(PACKAGE_DIRECTORY).as_posix() not in EXEMPT_MODULES
        for text in find_command_line_syntax(ast.parse(path.read_text("utf-8")))
    ]
    assert violations == [], "Use Command or Option from messages.py in a t-string."


def test_error_text_is_the_command_line_wording():
    command = Command("import corpus", "PATH", options=(Option("language", "nl"),), use="fn-nl")
    error = UsageError(t"There are {0:,} corpora.", Remedy(t"Run {command}."))
    assert str(error) == (
        "There are 0 corpora. Run `framelex --use fn-nl import corpus PATH --language nl`."
    )


def test_terms_survive_nesting_and_pickling():
    """Errors of worker processes are pickled."""
    path = Path("list.csv")
    cause = UsageError(t"{Option('exact')} is invalid.")
    error = pickle.loads(pickle.dumps(InputError.from_location(path, Message(t"{cause}"), line=2)))
    assert str(error) == "list.csv, line 2: --exact is invalid."
    assert {path, Option("exact")} <= set(error.message.parts)
