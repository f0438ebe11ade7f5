"""Curators' decisions, the expanded lexicon's views, and full-text search."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# The singular views join the log to each release of its lexicon. The plural ones are for users.
# `{lexicon}` and `{created}` read a key of JSON, which each engine does in its own way.
VIEWS: dict[str, str] = {
    "lexicon_release": """
        SELECT id, name, {lexicon} AS lexicon
        FROM resource WHERE kind = 'framenet' AND name IS NOT NULL""",
    # A renamed frame keeps its id and date of creation, and another may take its old name.
    "followed_frame": """
        SELECT r.id AS resource_id, r.name AS resource, c.id, f.id AS frame_id,
            coalesce(f.name, c.name) AS frame, coalesce(f.source_id, c.source_id) AS source_id,
            f.id IS NOT NULL OR c.definition IS NOT NULL AS present
        FROM curated_frame c
        JOIN lexicon_release r ON r.lexicon = c.lexicon
        LEFT JOIN frame f ON f.id = coalesce(
            (SELECT n.id FROM frame n
                WHERE n.resource_id = r.id AND n.source_id = c.source_id AND (n.name = c.name
                    OR coalesce({created}, '') = c.created)),
            (SELECT n.id FROM frame n
                WHERE n.resource_id = r.id AND n.folded_name = c.folded_name AND n.name = c.name
                    AND NOT EXISTS (SELECT 1 FROM curated_frame o
                        WHERE o.lexicon = c.lexicon AND o.source_id = n.source_id)))""",
    # Its name in the lexicon's default release, or else in the oldest that has it.
    "current_frame": """
        SELECT c.id, c.lexicon,
            coalesce((SELECT x.frame FROM followed_frame x JOIN resource r ON r.id = x.resource_id
                WHERE x.id = c.id AND x.present ORDER BY r.is_default DESC, r.id LIMIT 1),
                c.name) AS frame
        FROM curated_frame c""",
    # A word without a sense label is any LU of its lemma, but only the one named is retracted.
    # Release 1.5 writes `aid_((entity)).n` where 1.7 has `aid [entity].n`.
    "followed_item": """
        SELECT x.resource_id, x.resource, i.id, i.frame_id AS curated_frame_id, x.frame_id,
            x.frame, x.present, i.source_id, i.lu, i.lemma, i.pos, i.sense, i.status, i.definition,
            coalesce(
                (SELECT min(u.id) FROM lexical_unit u
                    WHERE u.frame_id = x.frame_id AND lower(u.name) = lower(i.lu)),
                (SELECT min(u.id) FROM lexical_unit u JOIN lemma l ON l.id = u.lemma_id
                    WHERE u.frame_id = x.frame_id AND l.form = i.lemma AND l.pos = i.pos
                        AND i.sense = '' AND i.status <> 'retracted'),
                CASE WHEN i.sense <> '' OR i.status = 'retracted' THEN
                    (SELECT min(u.id) FROM lexical_unit u WHERE u.frame_id = x.frame_id
                        AND {unit_name} = {item_name}) END) AS unit_id
        FROM item i JOIN followed_frame x ON x.id = i.frame_id
        WHERE i.status <> 'open'""",
    "added_frame": """
        SELECT x.resource_id, x.resource, c.id, c.source_id, c.name AS frame, c.folded_name,
            c.definition, p.frame AS parent
        FROM curated_frame c
        JOIN followed_frame x ON x.id = c.id
        LEFT JOIN followed_frame p
            ON p.id = c.parent_id AND p.resource_id = x.resource_id AND p.present
        WHERE c.definition IS NOT NULL AND x.frame_id IS NULL""",
    "added_unit": """
        SELECT * FROM followed_item WHERE status = 'accepted' AND present AND unit_id IS NULL""",
    "retracted_unit": """
        SELECT resource_id, unit_id FROM followed_item
        WHERE status = 'retracted' AND unit_id IS NOT NULL""",
    # A release that was exported from this log has the examples already.
    "added_annotation": """
        SELECT i.resource_id, i.resource, e.id, e.source_id, e.item_id, i.unit_id, i.frame_id,
            i.frame, coalesce((SELECT name FROM lexical_unit WHERE id = i.unit_id), i.lu) AS lu,
            i.lemma, i.pos, e.text, e.target
        FROM example e JOIN followed_item i ON i.id = e.item_id
        WHERE e.shown AND i.status = 'accepted' AND i.present AND NOT EXISTS (
            SELECT 1 FROM annotation a
            WHERE a.unit_id = i.unit_id AND a.source_id = e.source_id)""",
    "added_filler": """
        SELECT a.*, x.position, x.start, x.stop, x.null_instantiation, x.pt, x.gf,
            coalesce((SELECT min(e.name) FROM frame_element e
                WHERE e.frame_id = a.frame_id AND e.source_id = x.source_id), x.fe) AS fe
        FROM example_filler x JOIN added_annotation a ON a.id = x.example_id""",
    "frames": """
        SELECT r.name AS resource, f.name AS frame, f.definition, f.source_id AS frame_id,
            0 AS added
        FROM frame f JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, frame, definition, source_id, 1 FROM added_frame""",
    "frame_elements": """
        SELECT r.name AS resource, f.name AS frame, e.name AS fe, e.core_type, e.definition
        FROM frame_element e
        JOIN frame f ON f.id = e.frame_id
        JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT f.resource, f.frame, e.name, e.core_type, e.definition
        FROM curated_element e JOIN added_frame f ON f.id = e.frame_id""",
    "frame_relations": """
        SELECT r.name AS resource, t.name AS type, p.name AS parent, c.name AS child
        FROM frame_relation x
        JOIN relation_type t ON t.id = x.type_id
        JOIN frame p ON p.id = x.parent_id
        JOIN frame c ON c.id = x.child_id
        JOIN resource r ON r.id = x.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, 'Inheritance', parent, frame FROM added_frame WHERE parent IS NOT NULL""",
    "lexical_units": """
        SELECT r.name AS resource, f.name AS frame, u.name AS lu, l.form AS lemma, l.pos,
            u.status, u.definition, u.source_id AS lu_id, 0 AS added
        FROM lexical_unit u
        JOIN frame f ON f.id = u.frame_id
        JOIN lemma l ON l.id = u.lemma_id
        JOIN resource r ON r.id = u.resource_id
        WHERE r.name IS NOT NULL AND u.id NOT IN (SELECT unit_id FROM retracted_unit)
        UNION ALL
        SELECT resource, frame, lu, lemma, pos, 'Added', definition, source_id, 1
        FROM added_unit""",
    "annotations": """
        SELECT r.name AS resource, a.source_id AS annotation_id, f.name AS frame, a.lu,
            s.text AS sentence, a.status, s.source_id AS sentence_id, 0 AS added
        FROM annotation a
        JOIN frame f ON f.id = a.frame_id
        JOIN sentence s ON s.id = a.sentence_id
        JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
            AND coalesce(a.unit_id, 0) NOT IN (SELECT unit_id FROM retracted_unit)
        UNION ALL
        SELECT resource, source_id, frame, lu, text, 'MANUAL', source_id, 1
        FROM added_annotation""",
    "fillers": """
        SELECT r.name AS resource, a.source_id AS annotation_id, f.name AS frame, a.lu, x.fe,
            substr(s.text, x.start + 1, x.stop - x.start) AS text, x.head, x.gf, x.pt,
            x.null_instantiation, x.role, x.rank, x.start, x.stop, 0 AS added
        FROM filler x
        JOIN annotation a ON a.id = x.annotation_id
        JOIN frame f ON f.id = a.frame_id
        JOIN sentence s ON s.id = a.sentence_id
        JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
            AND coalesce(a.unit_id, 0) NOT IN (SELECT unit_id FROM retracted_unit)
        UNION ALL
        SELECT resource, source_id, frame, lu, fe, substr(text, start + 1, stop - start), NULL,
            gf, pt, null_instantiation, NULL, 1, start, stop, 1
        FROM added_filler""",
    "decisions": """
        SELECT c.lexicon, c.frame,
            i.lemma, i.pos, d.verdict, d.reason, d.curator, d.decided_at, d.id, d.action, d.lu,
            i.sense, d.definition, d.run, d.probability, d.release, d.frame AS frame_as_decided,
            CAST(d.settles AS INTEGER) AS settles, d.undoes,
            CAST(EXISTS (SELECT 1 FROM decision u WHERE u.undoes = d.id) AS INTEGER) AS undone,
            i.status
        FROM decision d
        JOIN current_frame c ON c.id = d.frame_id
        LEFT JOIN item i ON i.id = d.item_id""",
    "candidates": """
        SELECT c.lexicon, c.frame, c.lemma, c.pos, c.probability,
            coalesce((SELECT min(i.status) FROM item i JOIN current_frame f ON f.id = i.frame_id
                WHERE i.lemma = c.lemma AND i.pos = c.pos AND i.status <> 'open'
                    AND f.lexicon = c.lexicon AND f.frame = c.frame), 'open') AS status,
            c.rank, c.score, c.frequency, CAST(c.is_new AS INTEGER) AS is_new, r.version AS run
        FROM candidate c JOIN resource r ON r.id = c.resource_id
        WHERE r.name IS NOT NULL""",
}

SEARCHED = {
    "frame": "definition",
    "frame_element": "definition",
    "lexical_unit": "definition",
    "sentence": "text",
}
APPEND_ONLY = "The log of decisions is append-only."


def upgrade() -> None:
    _create_tables()
    sqlite = op.get_context().dialect.name == "sqlite"
    key = ("json_extract({}, '$.{}')" if sqlite else "{}::json ->> '{}'").format
    keys = {"lexicon": key("details", "lexicon"), "created": key("n.attributes", "cDate")}
    respelt = "replace(replace(replace(lower({}), '_', ' '), '((', '['), '))', ']')".format
    keys |= {"unit_name": respelt("u.name"), "item_name": respelt("i.lu")}
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query.format(**keys)}")
    for statement in _sqlite_statements() if sqlite else _postgresql_statements():
        op.execute(statement)


def _sqlite_statements() -> list[str]:
    statements = [
        f"""CREATE TRIGGER decision_{event.lower()} BEFORE {event} ON decision
            BEGIN SELECT RAISE(ABORT, '{APPEND_ONLY}'); END"""
        for event in ("UPDATE", "DELETE")
    ]
    for table, column in SEARCHED.items():
        index = f"{table}_search"
        statements += [
            f"""CREATE VIRTUAL TABLE {index} USING fts5({column}, content={table},
                content_rowid=id, columnsize=0, tokenize='unicode61 remove_diacritics 0')""",
            f"INSERT INTO {index} ({index}) VALUES ('rebuild')",
            f"""CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN
                INSERT INTO {index} (rowid, {column}) VALUES (new.id, new.{column}); END""",
            f"""CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN
                INSERT INTO {index} ({index}, rowid, {column})
                VALUES ('delete', old.id, old.{column}); END""",
        ]
    return statements


def _postgresql_statements() -> list[str]:
    return [
        f"""CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE EXCEPTION ''{APPEND_ONLY}''; END'""",
        """CREATE TRIGGER decision_change BEFORE UPDATE OR DELETE ON decision
            FOR EACH ROW EXECUTE FUNCTION refuse_change()""",
        # Without these marks PostgreSQL sees no compounds, paths or tags: only SQLite's words.
        # A plain SQL function would be inlined and lose its COST, which favours the index.
        """CREATE FUNCTION search_words(text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE COST 5000
            AS $$ BEGIN RETURN to_tsvector('pg_catalog.simple',
                translate($1, 'ς-./@<&_+~', 'σ         ')); END $$""",
        *(
            f"CREATE INDEX {table}_search ON {table} USING gin (search_words({column}))"
            for table, column in SEARCHED.items()
        ),
        # The planner takes a word that it has no count of to be common, and reads every sentence.
        "ALTER INDEX sentence_search ALTER COLUMN 1 SET STATISTICS 1000",
    ]


def _create_tables() -> None:
    op.create_table(
        "curated_frame",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("lexicon", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("folded_name", TEXT, nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("definition", TEXT, nullable=True),
        sa.Column("parent_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["parent_id"],
            ["curated_frame.id"],
            name="fk_curated_frame_parent_id",
            deferrable=True,
            initially="DEFERRED",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_curated_frame"),
        sa.UniqueConstraint(
            "lexicon", "source_id", "name", name="uq_curated_frame_lexicon_source_id_name"
        ),
    )
    op.create_index("ix_curated_frame_parent_id", "curated_frame", ["parent_id"])
    op.create_table(
        "curated_element",
        sa.Column("frame_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("core_type", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["frame_id"], ["curated_frame.id"], name="fk_curated_element_frame_id"
        ),
        sa.PrimaryKeyConstraint("frame_id", "position", name="pk_curated_element"),
    )
    op.create_table(
        "item",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("frame_id", sa.Integer(), nullable=False),
        sa.Column("lemma", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("sense", TEXT, nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("lu", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["frame_id"], ["curated_frame.id"], name="fk_item_frame_id"),
        sa.PrimaryKeyConstraint("id", name="pk_item"),
        sa.UniqueConstraint(
            "lemma", "pos", "sense", "frame_id", name="uq_item_lemma_pos_sense_frame_id"
        ),
        sa.UniqueConstraint("source_id", name="uq_item_source_id"),
    )
    op.create_index("ix_item_frame_id", "item", ["frame_id"])
    op.create_index("ix_item_status", "item", ["status"])
    op.create_table(
        "decision",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("action", sa.Integer(), nullable=False),
        sa.Column("frame_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=True),
        sa.Column("release", TEXT, nullable=False),
        sa.Column("frame", TEXT, nullable=False),
        sa.Column("lu", TEXT, nullable=False),
        sa.Column("verdict", TEXT, nullable=False),
        sa.Column("reason", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.Column("curator", TEXT, nullable=False),
        sa.Column("decided_at", TEXT, nullable=False),
        sa.Column("run", TEXT, nullable=True),
        sa.Column("probability", sa.Double(), nullable=True),
        sa.Column("settles", sa.Boolean(), nullable=False),
        sa.Column("lu_id", sa.BigInteger(), nullable=True),
        sa.Column("undoes", sa.Integer(), nullable=True),
        sa.Column("details", TEXT, nullable=True),
        sa.ForeignKeyConstraint(["frame_id"], ["curated_frame.id"], name="fk_decision_frame_id"),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name="fk_decision_item_id"),
        sa.ForeignKeyConstraint(["undoes"], ["decision.id"], name="fk_decision_undoes"),
        sa.PrimaryKeyConstraint("id", name="pk_decision"),
    )
    op.create_index("ix_decision_frame_id", "decision", ["frame_id"])
    op.create_index("ix_decision_item_id", "decision", ["item_id"])
    op.create_index("ix_decision_undoes", "decision", ["undoes"])
    op.create_table(
        "example",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("decision_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("target", TEXT, nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["decision_id"], ["decision.id"], name="fk_example_decision_id"),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name="fk_example_item_id"),
        sa.PrimaryKeyConstraint("id", name="pk_example"),
        sa.UniqueConstraint("source_id", name="uq_example_source_id"),
    )
    op.create_index("ix_example_decision_id", "example", ["decision_id"])
    op.create_index("ix_example_item_id", "example", ["item_id"])
    op.create_table(
        "example_filler",
        sa.Column("example_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("fe", TEXT, nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.Column("stop", sa.Integer(), nullable=True),
        sa.Column("null_instantiation", TEXT, nullable=True),
        sa.Column("pt", TEXT, nullable=True),
        sa.Column("gf", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["example_id"], ["example.id"], name="fk_example_filler_example_id"
        ),
        sa.PrimaryKeyConstraint("example_id", "position", name="pk_example_filler"),
    )
