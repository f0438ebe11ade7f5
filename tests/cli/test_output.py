def test_only_tables_are_truncated_by_default(empty_db, framelex):
    query = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 30) SELECT * FROM n"
    )
    table = framelex("sql", query)
    assert table.stdout.split()[2:] == [str(number) for number in range(1, 21)]
    assert "--limit 0" in table.stderr
    assert len(framelex("sql", query, "--limit", 0).stdout.splitlines()) == 32
    assert framelex.json("sql", query) == [{"i": number} for number in range(1, 31)]
    assert framelex("sql", query, "--format", "tsv", "--limit", 2).stdout == "i\n1\n2\n"


def test_table_output_strips_escape_sequences(empty_db, framelex):
    assert "\x1b" not in framelex("sql", "SELECT 'a\x1b[2Jb' AS text").stdout


def test_info_lists_resource_counts(db, framelex):
    sample, lin = framelex.json("info")
    assert (sample["kind"], sample["details"]["frames"], sample["default"]) == ("framenet", 5, True)
    assert lin["contents"] == "14 entries, 28 neighbors"
