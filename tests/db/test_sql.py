import pytest

from resource_db import UsageError

WRITE_STATEMENTS = [
    "DELETE FROM neighbor",
    "DROP VIEW frames",
    "UPDATE frame SET name = 'x' RETURNING name",
    "WITH gone AS (DELETE FROM neighbor RETURNING 1) SELECT * FROM gone",
    "SELECT 1; DELETE FROM neighbor",
    "SELECT 1; COMMIT; DELETE FROM neighbor",
    "CREATE TEMP TABLE copied AS SELECT 1",
    "SELECT * INTO copied FROM frames",
    "PRAGMA user_version = 3",
    "ATTACH '{file}' AS other",
    "VACUUM INTO '{file}'",
    "COPY frame TO '{file}'",
    "",
]


def test_sql_cannot_write(db, tmp_path):
    file = tmp_path / "written"
    before = db.sql("SELECT * FROM neighbors ORDER BY 2, 3, 6").rows
    for query in WRITE_STATEMENTS:
        with pytest.raises(UsageError):
            db.sql(query.format(file=file))
    assert db.sql("SELECT * FROM neighbors ORDER BY 2, 3, 6").rows == before
    assert not file.exists()


def test_query_is_not_parsed_for_parameters(db):
    result = db.sql("SELECT frame, ':a?' AS frame FROM frames WHERE frame LIKE 'K%';")
    assert (result.columns, result.rows) == (["frame", "frame_"], [("Killing", ":a?")])


def test_numbers_and_order_are_the_same_on_both_engines(db):
    rows = db.sql("SELECT sum(count), avg(count) FROM exemplars WHERE noun = 'wolf'").rows
    assert repr(rows) == "[(2, 2.0)]"
    query = "SELECT lu FROM lexical_units WHERE frame = 'Arrest' ORDER BY lu"
    assert db.sql(query, limit=2).rows == [("(can't) hold.v",), ("arrest.n",)]


def test_endless_query_times_out(empty_db):
    endless_query = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    )
    with pytest.raises(UsageError, match="--timeout"):
        empty_db.sql(endless_query, timeout=0.1)
