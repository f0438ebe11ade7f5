"""Rows and queries of the full-text index: FTS5 on SQLite, GIN on PostgreSQL."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Select, Table, cast, column, func, select, table
from sqlalchemy.types import UserDefinedType

from ...db.engine import Store
from ...db.tables.search import SEARCHED_COLUMNS, TOKEN_TABLES
from ...text.search_terms import SearchTerm, join_tokens


class _TsQuery(UserDefinedType[str]):
    """Declared here because importing SQLAlchemy's PostgreSQL dialect slows SQLite's look-ups."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "tsquery"


def build_token_rows(source: Table, rows: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """Yield the row of `TOKEN_TABLES[source]` for each of the `rows` of `source`."""
    id_index, resource_index, text_index = map(
        source.c.keys().index, ("id", "resource_id", SEARCHED_COLUMNS[source])
    )
    for row in rows:
        yield row[id_index], row[resource_index], join_tokens(row[text_index])


def select_matching_ids(store: Store, source: Table, terms: list[SearchTerm]) -> Select[Any]:
    """Select the ids of the rows of `source` whose text matches all `terms`.

    Tokens contain no ASCII punctuation, so they cannot be read as either engine's operators.
    """
    if store.is_sqlite:
        phrases = (f'"{" ".join(term.tokens)}"{"*" * term.is_prefix}' for term in terms)
        index = table(f"{source.name}_search", column("rowid"), column("tokens"))
        return select(index.c.rowid).where(index.c.tokens.match(" ".join(phrases)))
    # A cast takes lexemes literally, where to_tsquery would parse them by the server's locale.
    query = " & ".join(
        " & ".join(f"'{token}'" for token in term.tokens) + ":*" * term.is_prefix for term in terms
    )
    columns = TOKEN_TABLES[source].c
    has_tokens = func.search_words(columns.tokens).bool_op("@@")(cast(query, _TsQuery()))
    has_phrases = [
        func.strpos(columns.tokens, term.substring) > 0 for term in terms if len(term.tokens) > 1
    ]
    return select(columns.id).where(has_tokens, *has_phrases)
