"""Every `Command` and `Option` in the library's messages exists on the command line."""

import ast
from pathlib import Path

import pytest
import typer

import resource_db
from resource_db.cli.root import app
from tests.released.interface import list_commands

LIBRARY_DIRECTORY = Path(resource_db.__file__).parent


def get_flags(command):
    return {
        flag
        for parameter in command.params
        if parameter.param_type_name == "option"
        for flag in [*parameter.opts, *parameter.secondary_opts]
    }


@pytest.fixture(scope="module")
def flags_by_command():
    """Map each command and group to its flags. The key "" has the flags of all commands."""
    flags = {name: get_flags(command) | {"--help"} for name, command in list_commands().items()}
    group_names = {name.split()[0] for name in flags if " " in name}
    flags |= {name: {"--help"} for name in group_names}
    flags[""] = get_flags(typer.main.get_command(app)).union(*flags.values())
    return flags


def get_string_literals(node):
    if isinstance(node, ast.IfExp):
        return get_string_literals(node.body) + get_string_literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def find_terms(tree, class_name):
    """Yield (call, name) for each call of `class_name` in `tree` whose name is a literal."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == class_name:
            name_keywords = [keyword.value for keyword in node.keywords if keyword.arg == "name"]
            for name in get_string_literals([*node.args, *name_keywords][0]):
                yield node, name


def find_unknown_terms(source, flags_by_command):
    tree = ast.parse(source)
    flags = [f"--{name}" for _, name in find_terms(tree, "Option")]
    unknown_terms = [flag for flag in flags if flag not in flags_by_command[""]]
    for call, command in find_terms(tree, "Command"):
        if command not in flags_by_command:
            unknown_terms.append(command)
            continue
        for _, option in find_terms(call, "Option"):
            if f"--{option}" not in flags_by_command[command]:
                unknown_terms.append(f"{command} --{option}")
    return unknown_terms


def test_library_messages_name_existing_commands_and_options(flags_by_command):
    sources = {path: path.read_text("utf-8") for path in LIBRARY_DIRECTORY.rglob("*.py")}
    unknown_terms = [
        (path.name, term)
        for path, source in sources.items()
        if "messages import" in source
        for term in find_unknown_terms(source, flags_by_command)
    ]
    assert any("Command(" in source and "messages import" in source for source in sources.values())
    assert unknown_terms == []


@pytest.mark.parametrize(
    ("source", "expected_terms"),
    [
        ("""t"Run {Command('retrain')}." """, ["retrain"]),
        ("Option('exact' if is_exact else 'fuzzy')", ["--fuzzy"]),
        ("Command('train', options=(Option('force'),))", ["train --force"]),
        ("Command('space build', 'NAME', (Option('force'),))", []),
    ],
)
def test_unknown_terms_are_detected(flags_by_command, source, expected_terms):
    assert find_unknown_terms(source, flags_by_command) == expected_terms


def test_every_command_and_parameter_has_help_text():
    for name, command in list_commands().items():
        assert command.help, name
        assert [parameter.name for parameter in command.params if not parameter.help] == [], name
