"""The manual's SQL queries return rows, and the same rows on both engines."""

from pathlib import Path

import resource_db
from tests.samples.curation import make_sample_decisions
from tests.samples.wordnet import write_wordnet
from tests.test_docs import find_examples

PAGE = Path(__file__).parents[2] / "docs" / "sql.md"
QUERIES = [code for language, code in find_examples(PAGE) if language == "sql"]


def test_queries_return_same_rows_on_both_engines(
    sqlite_location, postgresql_location, release, lin, tmp_path
):
    wordnet, results = write_wordnet(tmp_path / "wn"), []
    for location in sqlite_location, postgresql_location:
        with resource_db.open(location, create=True) as db:
            db.import_framenet(release)
            db.import_thesaurus(lin)
            db.import_wordnet(wordnet)
            db.train()
            make_sample_decisions(db)
            results.append({query: db.sql(query).rows for query in QUERIES})
    assert "FROM exemplars" in QUERIES[0]
    assert [query for query, rows in results[0].items() if not rows] == []
    assert results[0] == results[1]


def test_queries_return_rows_on_real_data(real):
    """The last three queries are on decisions, and the real database has none."""
    empty_queries = [query for query in QUERIES if not real.sql(query).rows]
    assert empty_queries == QUERIES[-3:]
