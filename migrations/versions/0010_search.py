"""Full-text indexes over tokens that Python makes, and lemmas of any length on PostgreSQL.

The tokenizer here is a frozen copy of `lexicon.search`, so that the stored text is indexed in the
transaction that drops the old indexes.
"""

import re
import unicodedata
from functools import cache

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SEARCHED_COLUMNS = {
    "frame": "definition",
    "frame_element": "definition",
    "lexical_unit": "definition",
    "sentence": "text",
}
ROW_BATCH_SIZE = 20_000
MAX_TOKEN_LENGTH = 200
# Over the classes of `_classify_character`.
_TOKEN_CLASSES = re.compile(r"um*|w[wm]*")
_UNSPACED_SCRIPTS = re.compile(r"CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|^(THAI|LAO|KHMER|MYANMAR) ")
# The soft hyphen, the zero-width joiners and the halfwidth voicing marks.
_MARK_LIKE = "\u00ad\u200c\u200d\uff9e\uff9f"
# The invisible ones, variation selectors, and the punctuation that NFKC makes of such as U+2474.
_IGNORED = re.compile(r"[\u00ad\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]|(?![a-z0-9])[ -~]")


def upgrade() -> None:
    for table, column in SEARCHED_COLUMNS.items():
        _create_token_table(table, column)
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in _list_sqlite_statements() if is_sqlite else _list_postgresql_statements():
        op.execute(statement)


def _create_token_table(table: str, column: str) -> None:
    name = f"{table}_tokens"
    token_table = op.create_table(
        name,
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("tokens", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["id"], [f"{table}.id"], name=f"fk_{name}_id"),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )
    connection = op.get_bind()
    next_batch = sa.text(
        f"SELECT id, resource_id, {column} FROM {table}"
        f" WHERE id > :last_id ORDER BY id LIMIT {ROW_BATCH_SIZE}"
    )
    last_id = -1
    while rows := connection.execute(next_batch, {"last_id": last_id}).all():
        token_rows = [
            {"id": row_id, "resource_id": resource_id, "tokens": _join_tokens(text)}
            for row_id, resource_id, text in rows
        ]
        connection.execute(sa.insert(token_table), token_rows)
        last_id = rows[-1].id


def _list_sqlite_statements() -> list[str]:
    statements = []
    for table in SEARCHED_COLUMNS:
        index, content = f"{table}_search", f"{table}_tokens"
        statements += [
            f"DROP TRIGGER {index}_insert",
            f"DROP TRIGGER {index}_delete",
            f"DROP TABLE {index}",
            # The ascii tokenizer splits at spaces, and leaves all other scripts as they are.
            f"""CREATE VIRTUAL TABLE {index} USING fts5(tokens, content={content},
                content_rowid=id, columnsize=0, tokenize=ascii)""",
            f"INSERT INTO {index} ({index}) VALUES ('rebuild')",
            f"""CREATE TRIGGER {index}_insert AFTER INSERT ON {content} BEGIN
                INSERT INTO {index} (rowid, tokens) VALUES (new.id, new.tokens); END""",
            f"""CREATE TRIGGER {index}_delete AFTER DELETE ON {content} BEGIN
                INSERT INTO {index} ({index}, rowid, tokens)
                VALUES ('delete', old.id, old.tokens); END""",
        ]
    return statements


def _list_postgresql_statements() -> list[str]:
    statements = [f"DROP INDEX {table}_search" for table in SEARCHED_COLUMNS]
    # A plain SQL function would be inlined and lose its COST, which favours the index.
    statements.append(
        """CREATE OR REPLACE FUNCTION search_words(text) RETURNS tsvector
            LANGUAGE plpgsql IMMUTABLE COST 5000
            AS $$ BEGIN RETURN array_to_tsvector(string_to_array(btrim($1), ' ')); END $$"""
    )
    statements += [
        f"CREATE INDEX {table}_search ON {table}_tokens USING gin (search_words(tokens))"
        for table in SEARCHED_COLUMNS
    ]
    # The planner takes a word that it has no count of to be common, and reads every sentence.
    statements.append("ALTER INDEX sentence_search ALTER COLUMN 1 SET STATISTICS 1000")
    # A b-tree entry holds at most 2,704 bytes, so these two index a form by its hash.
    statements += [
        "ALTER TABLE lemma DROP CONSTRAINT uq_lemma_form_pos_language",
        "CREATE UNIQUE INDEX uq_lemma_form_pos_language ON lemma (md5(form), pos, language)",
        "CREATE INDEX ix_lemma_form ON lemma USING hash (form)",
        "ANALYZE lemma",
    ]
    return statements + [f"ANALYZE {table}_tokens" for table in SEARCHED_COLUMNS]


@cache
def _classify_character(character: str) -> str:
    """Return `w` in a word, `u` in a script without spaces, `m` for a mark, or else a space."""
    category = unicodedata.category(character)[0]
    if category == "M" or character in _MARK_LIKE:
        return "m"
    if category not in "LN":
        return " "
    return "u" if _UNSPACED_SCRIPTS.search(unicodedata.name(character, "")) else "w"


def _fold_token(token: str) -> str:
    """Fold case and compatibility forms. Both Turkish forms of `i` become `i`, like `I`."""
    if token.isascii():
        return token.lower()[:MAX_TOKEN_LENGTH]
    folded = unicodedata.normalize("NFKC", token).casefold()
    folded = _IGNORED.sub("", folded.replace("i\u0307", "i").replace("ı", "i"))
    return unicodedata.normalize("NFC", folded)[:MAX_TOKEN_LENGTH]


def _join_tokens(text: str) -> str:
    matches = _TOKEN_CLASSES.finditer("".join(map(_classify_character, text)))
    tokens = (_fold_token(text[match.start() : match.end()]) for match in matches)
    return f" {' '.join(filter(None, tokens))} "
