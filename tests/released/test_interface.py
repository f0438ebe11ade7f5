"""Programs written for the released interface, `interface.json`, keep working."""

import json
from pathlib import Path

import pytest

from tests.released.interface import describe_interface

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_bytes())

# The changelog gives the upgrade step for each of these.
CHANGED_DEFAULTS = {("Database.accept", "definition"): "None"}


@pytest.fixture(scope="module")
def current():
    return describe_interface()


def test_released_names_are_still_exported(current):
    assert set(RELEASED["exports"]) <= set(current["exports"])


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_function_accepts_released_arguments(name, current):
    expected = [
        item | {"default": CHANGED_DEFAULTS.get((name, item["name"]), item["default"])}
        for item in RELEASED["functions"][name]["parameters"]
    ]
    actual = current["functions"][name]["parameters"]
    assert [parameter for parameter in actual if parameter in expected] == expected

    expected_positional = [item for item in expected if "POSITIONAL" in item["kind"]]
    assert actual[: len(expected_positional)] == expected_positional

    added = [parameter for parameter in actual if parameter not in expected]
    assert [parameter["name"] for parameter in added if parameter["default"] is None] == []


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_function_returns_released_type(name, current):
    assert current["functions"][name]["returns"] == RELEASED["functions"][name]["returns"]


@pytest.mark.parametrize("name", RELEASED["records"])
def test_record_keeps_released_attributes(name, current):
    assert set(RELEASED["records"][name]) <= set(current["records"][name])


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_command_keeps_released_arguments_and_options(name, current):
    expected, actual = RELEASED["commands"][name], current["commands"][name]
    assert actual["argument_count"] >= expected["argument_count"]
    assert set(expected["options"]) <= set(actual["options"])
