"""The tokens of each searchable text, as `text.search_terms.join_tokens` returns them.

Migration 0010 creates each engine's full-text index over these tables.
"""

from sqlalchemy import Column, ForeignKey, Integer, Table

from . import define_text_columns, framenet, metadata

SEARCHED_COLUMNS = {
    framenet.frame: "definition",
    framenet.frame_element: "definition",
    framenet.lexical_unit: "definition",
    framenet.sentence: "text",
}

TOKEN_TABLES = {
    source: Table(
        f"{source.name}_tokens",
        metadata,
        Column("id", Integer, ForeignKey(source.c.id), primary_key=True, autoincrement=False),
        Column("resource_id", Integer, nullable=False),
        *define_text_columns("tokens"),
    )
    for source in SEARCHED_COLUMNS
}
