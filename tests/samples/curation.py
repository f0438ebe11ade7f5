"""Decisions of every kind on the sample FrameNet."""

SPECIAL_CHARACTER_TEXT = '=1+1 <b>bold</b> & "é"\nsecond line'
EXAMPLE = "[The fox]Killer.NP.Ext *slew* [a <hen>]Victim.NP.Obj, sadly. [DNI]Place"


def make_sample_decisions(db):
    first = {"curator": "first"}
    db.accept(
        "Killing",
        "slay.v",
        definition=SPECIAL_CHARACTER_TEXT,
        examples=[EXAMPLE],
        reason=SPECIAL_CHARACTER_TEXT,
        **first,
    )
    db.accept("Killing", "kill.v", examples=["[Frost]Cause *kills*."], **first)
    db.reject("Killing", "die.v", reason="no agent", **first)
    db.defer("Giving", "lend.v", **first)
    db.retract("Giving", "gift.n", **first)
    db.accept("Arrest", "nab.v", **first)
    db.reject("Arrest", "nab.v", curator="second")
    db.accept("Giving", "steal.v", **first)
    db.undo(**first)
    db.define_frame(
        "Culling", "A Killer thins a herd.", parent="Killing", seeds=["cull.v"], **first
    )


def read_lexicon(db, with_log=True):
    """Return the expanded lexicon's rows, without local ids or the spelling of curators' names."""
    queries = [
        "SELECT resource, frame, definition, frame_id FROM frames",
        "SELECT resource, frame, fe, core_type, definition FROM frame_elements",
        "SELECT resource, type, parent, child FROM frame_relations",
        "SELECT resource, frame, lu, status, definition, lu_id FROM lexical_units",
        "SELECT resource, frame, lu, sentence FROM annotations",
        "SELECT resource, frame, lu, fe, start, stop, pt, gf, null_instantiation FROM fillers",
    ]
    if with_log:
        queries.append(
            """SELECT lexicon, frame, lu, verdict, reason, lower(curator), settles, undone, status
            FROM decisions"""
        )
    return {query: sorted(db.sql(query).rows, key=repr) for query in queries}
