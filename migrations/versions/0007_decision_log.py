"""A log that can be merged: row identities, an order of its own, and one spelling per curator."""

import unicodedata
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
APPEND_ONLY = "The log of decisions is append-only."


def upgrade() -> None:
    is_sqlite = op.get_context().dialect.name == "sqlite"
    op.add_column("decision", sa.Column("uid", TEXT, nullable=True))
    op.add_column(
        "decision",
        sa.Column("clears_definition", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index("ix_decision_uid", "decision", ["uid"])
    op.create_index("ix_decision_curator", "decision", ["curator"])
    op.create_table(
        "skipped_sheet_row",
        sa.Column("uid", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("uid", name="pk_skipped_sheet_row"),
    )
    _create_decision_order()
    _unify_curator_names(is_sqlite)
    if not is_sqlite:
        op.execute("""CREATE TRIGGER decision_truncate BEFORE TRUNCATE ON decision
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()""")


def _create_decision_order() -> None:
    """Give the stored rows of each word or frame increasing times, so that their order is kept."""
    table = op.create_table(
        "decision_order",
        sa.Column("decision_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ordered_at", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["decision_id"], ["decision.id"], name="fk_decision_order_decision_id"
        ),
        sa.PrimaryKeyConstraint("decision_id", name="pk_decision_order"),
    )
    query = """SELECT id, frame_id, item_id, decided_at FROM decision
        WHERE verdict <> 'undo' ORDER BY id"""
    last_times: dict[tuple[int, int | None], datetime] = {}
    rows = []
    for decision_id, frame_id, item_id, decided_at in op.get_bind().execute(sa.text(query)):
        time = datetime.fromisoformat(decided_at.removesuffix("Z"))
        if previous := last_times.get((frame_id, item_id)):
            time = max(time, previous + timedelta(microseconds=1))
        last_times[frame_id, item_id] = time
        ordered_at = time.isoformat(timespec="microseconds") + "Z"
        rows.append({"decision_id": decision_id, "ordered_at": ordered_at})
    op.bulk_insert(table, rows)


def _unify_curator_names(is_sqlite: bool) -> None:
    """Replace each name that differs from an earlier one only in case with that earlier one."""
    connection = op.get_bind()
    query = "SELECT curator FROM decision GROUP BY curator ORDER BY min(id)"
    spellings: dict[str, str] = {}
    renames = []
    for name in connection.scalars(sa.text(query)).all():
        spelling = spellings.setdefault(unicodedata.normalize("NFC", name.casefold()), name)
        if spelling != name:
            renames.append({"old": name, "new": spelling})
    if not renames:
        return
    if is_sqlite:
        op.execute("DROP TRIGGER decision_update")
    else:
        op.execute("ALTER TABLE decision DISABLE TRIGGER decision_change")
    connection.execute(sa.text("UPDATE decision SET curator = :new WHERE curator = :old"), renames)
    if is_sqlite:
        op.execute(f"""CREATE TRIGGER decision_update BEFORE UPDATE ON decision
            BEGIN SELECT RAISE(ABORT, '{APPEND_ONLY}'); END""")
    else:
        op.execute("ALTER TABLE decision ENABLE TRIGGER decision_change")
    _refresh_items()


def _refresh_items() -> None:
    """Derive each item's status and spelling again: a curator's last verdict now replaces more."""
    connection = op.get_bind()
    query = """SELECT item_id, curator, verdict, settles, lu FROM decision d
        WHERE item_id IS NOT NULL AND verdict <> 'undo'
            AND NOT EXISTS (SELECT 1 FROM decision u WHERE u.undoes = d.id)
        ORDER BY item_id, id"""
    updates = []
    for item_id, group in groupby(connection.execute(sa.text(query)), attrgetter("item_id")):
        votes = list(group)
        status = _derive_status(votes)
        if status == "retracted":
            spellings = [vote.lu for vote in reversed(votes) if vote.verdict == "retract"]
        else:
            spellings = [vote.lu for vote in votes if vote.verdict == "accept"] or [votes[0].lu]
        updates.append({"id": item_id, "status": status, "lu": spellings[0]})
    if updates:
        update = sa.text("UPDATE item SET status = :status, lu = :lu WHERE id = :id")
        connection.execute(update, updates)


def _derive_status(votes: list[Any]) -> str:
    """`lexicon.decisions.status_of` as of this revision."""
    last_verdicts: dict[str, str] = {}
    for vote in votes:
        if vote.settles:
            last_verdicts.clear()
        last_verdicts[vote.curator] = vote.verdict
    verdicts = set(last_verdicts.values())
    if "accept" in verdicts:
        return "conflict" if verdicts & {"reject", "retract"} else "accepted"
    if "retract" in verdicts:
        return "retracted"
    return "rejected" if "reject" in verdicts else "deferred"
