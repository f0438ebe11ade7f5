"""SQLite and PostgreSQL give the same answers, in the same order."""

from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resource_db
from tests.samples import whole

FRAMES = st.sampled_from(["Killing", "giving", "ARREST", "Culling", "Process_stop", "Kiling"])
WORDS = st.sampled_from(
    ["kill.v", "kill", "Slay.v", "gift.n", "give up.v", "grant.v", "nab.v", "éclair.n", "Z%_'.a"]
)
VERBS = st.sampled_from(["kill", "arrested", "give", "slay", "zzz"])
NOUNS = st.sampled_from(["cop", "wolves", "Soldier", "deer", "zzz"])
TEXTS = st.sampled_from(["wolf", "Åland", "kill*", '"a wolf"', "sense of", "=1+1", "hen", "%"])


def make_call_strategy(name, *arguments, **options):
    return st.tuples(st.just(name), st.tuples(*arguments), st.fixed_dictionaries(options))


CURATOR = st.sampled_from(["first", "second"])
CALLS = st.one_of(
    *(
        make_call_strategy(name, FRAMES, WORDS, curator=CURATOR)
        for name in ("accept", "reject", "retract")
    ),
    *(
        make_call_strategy(name, FRAMES)
        for name in ("frame", "sentences", "relations", "propose", "items")
    ),
    *(make_call_strategy(name, WORDS) for name in ("lu", "valence", "neighbors", "assign")),
    *(
        make_call_strategy(name)
        for name in ("frames", "history", "conflicts", "agreement", "exemplars")
    ),
    make_call_strategy("undo", curator=CURATOR),
    make_call_strategy("search", TEXTS),
    make_call_strategy("score", VERBS, NOUNS),
    make_call_strategy("similarity", NOUNS, NOUNS),
    make_call_strategy("examples", FRAMES, WORDS),
)


@pytest.fixture(scope="module")
def databases(server, tmp_path_factory):
    with ExitStack() as stack:
        opened_databases = []
        for location in tmp_path_factory.mktemp("engines") / "test.db", server.create_database():
            opened_databases.append(stack.enter_context(resource_db.open(location, create=True)))
            whole.populate_database(opened_databases[-1], tmp_path_factory.mktemp("files"))
        yield opened_databases


def drop_volatile_keys(value):
    """Remove timestamps and random decision ids, which differ between any two databases."""
    if isinstance(value, dict):
        return {
            key: drop_volatile_keys(item)
            for key, item in value.items()
            if key != "uid" and not key.endswith("_at")
        }
    return list(map(drop_volatile_keys, value)) if isinstance(value, list) else value


def call_method(db, name, arguments, options):
    try:
        return drop_volatile_keys(whole.to_json_records([getattr(db, name)(*arguments, **options)]))
    except (resource_db.UsageError, resource_db.NotFoundError) as error:
        return str(error)


@settings(max_examples=300)
@given(CALLS)
def test_engines_return_equal_results(databases, call):
    sqlite, postgresql = (call_method(db, *call) for db in databases)
    assert sqlite == postgresql


def test_engines_have_equal_view_rows(databases):
    sqlite, postgresql = (drop_volatile_keys(whole.read_views(db)) for db in databases)
    for view in whole.VIEWS:
        assert sorted(sqlite[view], key=str) == sorted(postgresql[view], key=str) != []
