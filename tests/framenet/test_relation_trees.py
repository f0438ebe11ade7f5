"""Frame relations as trees and as a graph."""

import json
import shutil
import subprocess

import pytest

from resource_db import NotFoundError, UsageError
from tests.conftest import skip_or_fail
from tests.samples.framenet import write_release

# A diamond from Top to Foot, a cycle below it, and a cycle with no root.
RELATIONS = [
    ("Top", "Left"),
    ("Top", "Right"),
    ("Left", "Foot"),
    ("Right", "Foot"),
    ("Foot", "Toe"),
    ("Toe", "Foot"),
    ("Hen", "Egg"),
    ("Egg", "Hen"),
]


@pytest.fixture
def cyclic_db(empty_db, tmp_path):
    names = ["Lone", *sorted({name for relation in RELATIONS for name in relation})]
    frames = {name: {"definition": "x", "fes": "A"} for name in names}
    empty_db.import_framenet(write_release(tmp_path / "cyclic", frames, RELATIONS))
    return empty_db


def parse_graph_edges(graph):
    """Return the sorted (tail, head) pairs that Graphviz reads from `graph`."""
    if not shutil.which("dot"):
        skip_or_fail("Graphviz")
    process = subprocess.run(
        ["dot", "-Tjson0"], input=graph.encode(), capture_output=True, check=True
    )
    layout = json.loads(process.stdout)
    names = [node["name"] for node in layout["objects"]]
    return sorted((names[edge["tail"]], names[edge["head"]]) for edge in layout["edges"])


def test_tree_expands_each_frame_once(cyclic_db, framelex):
    assert framelex("relations", "left").stdout.splitlines() == [
        "Above Left",
        "└─ Top (Inheritance)",
        "",
        "Below Left",
        "└─ Foot (Inheritance)",
        "   └─ Toe (Inheritance)",
        "      └─ Foot (Inheritance) …",
    ]
    assert framelex("relations", "Top", "--depth", "2").stdout.splitlines() == [
        "Below Top",
        "├─ Left (Inheritance)",
        "│  └─ Foot (Inheritance)",
        "└─ Right (Inheritance)",
        "   └─ Foot (Inheritance) …",
    ]


def test_every_relation_is_listed_and_drawn_once(cyclic_db):
    assert sorted((branch.parent, branch.child) for branch in cyclic_db.relations()) == sorted(
        RELATIONS
    )
    assert parse_graph_edges(cyclic_db.relation_graph()) == sorted(RELATIONS)
    ancestor_graph = cyclic_db.relation_graph("Foot", "inheritance", "up", depth=1)
    assert parse_graph_edges(ancestor_graph) == [
        ("Left", "Foot"),
        ("Right", "Foot"),
        ("Toe", "Foot"),
    ]
    assert cyclic_db.relations("Lone") == []


def test_invalid_arguments_raise_errors_that_name_the_cause(cyclic_db):
    with pytest.raises(NotFoundError, match="Did you mean Inheritance"):
        cyclic_db.relations("Top", "Inheritence")
    with pytest.raises(NotFoundError, match="no direction"):
        cyclic_db.relations("Top", direction="sideways")
    with pytest.raises(UsageError, match="1 or more"):
        cyclic_db.relations("Top", depth=0)


def test_real_trees_match_recursive_sql(real):
    actual = sorted((branch.type, branch.parent, branch.child) for branch in real.relations())
    assert actual == sorted(real.sql("SELECT type, parent, child FROM frame_relations").rows)
    descendants = real.sql(
        """WITH RECURSIVE below(frame) AS (SELECT 'Event' UNION SELECT child
        FROM frame_relations JOIN below ON parent = frame WHERE type = 'Inheritance')
        SELECT frame FROM below WHERE frame <> 'Event'"""
    )
    tree = real.relations("Event", "Inheritance", "down")
    assert {branch.frame for branch in tree} == {frame for (frame,) in descendants.rows}
    editorial_branches = [
        branch for branch in real.relations("Killing") if branch.type == "ReFraming_Mapping"
    ]
    assert [branch.frame for branch in editorial_branches] == ["Death", "Execution"]
    assert len(real.relations("Killing", "ReFraming_Mapping")) > len(editorial_branches)
    assert ("Transitive_action", "Killing") in parse_graph_edges(real.relation_graph("Killing"))
