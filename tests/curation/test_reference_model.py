"""Any sequence of decisions and undos agrees with a reference model that replays it."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from resource_db import FramelexError, UsageError
from resource_db.framenet.overlay.records import Choice

CURATORS, FRAMES = ["first", "second"], ["Killing", "Giving"]
WORDS, RELEASE = ["slay.v", "murder.v"], {("Killing", "murder.v")}
VERDICTS = ["accept", "reject", "defer", "retract"]
CHOICES = st.tuples(*map(st.sampled_from, (FRAMES, WORDS, VERDICTS)))
STEPS = st.tuples(
    st.sampled_from(CURATORS),
    st.sampled_from(["decide", "decide", "decide", "settle", "undo"]),
    st.lists(CHOICES, min_size=1, max_size=2, unique_by=lambda choice: choice[:2]),
)


class ReferenceModel:
    """A list of actions. Undo deletes one, and the state is replayed from the rest."""

    def __init__(self):
        self.actions = []

    def get_verdicts(self):
        results = {}
        for curator, settles, choices in self.actions:
            for frame, word, verdict in choices:
                earlier = {} if settles else results.get((frame, word), {})
                results[frame, word] = earlier | {curator: verdict}
        return results

    def get_statuses(self):
        results = {}
        for key, verdicts in self.get_verdicts().items():
            current_verdicts = set(verdicts.values())
            if "accept" in current_verdicts:
                results[key] = "accepted" if current_verdicts <= {"accept", "defer"} else "conflict"
            elif current_verdicts == {"defer"}:
                results[key] = "deferred"
            else:
                results[key] = "retracted" if "retract" in current_verdicts else "rejected"
        return results

    def get_lexicon(self):
        statuses = self.get_statuses()
        remaining_units = {key for key in RELEASE if statuses.get(key) != "retracted"}
        return remaining_units | {key for key in statuses if statuses[key] == "accepted"}

    def step(self, curator, kind, choices):
        """False where the step must be refused."""
        if kind == "undo":
            action_indexes = [
                index for index, action in enumerate(self.actions) if action[0] == curator
            ]
            return bool(action_indexes and self.actions.pop(action_indexes[-1]))
        new_choices = []
        for frame, word, verdict in choices:
            current_verdicts = self.get_verdicts().get((frame, word), {})
            if (frame, word) in RELEASE:
                if verdict in ("reject", "defer"):
                    return False
                if verdict == "accept" and not current_verdicts:
                    continue
            elif verdict == "retract" and not {"accept", "retract"} & set(
                current_verdicts.values()
            ):
                return False
            if current_verdicts.get(curator) != verdict or (
                kind == "settle" and len(current_verdicts) > 1
            ):
                new_choices.append((frame, word, verdict))
        self.actions += [(curator, kind == "settle", new_choices)] if new_choices else []
        return True


def perform_action(db, curator, kind, choices):
    if kind == "undo":
        db.undo(curator=curator)
    elif kind == "settle":
        db.settle(*choices[0], curator=curator)
    else:
        db.decide([Choice(*choice) for choice in choices], curator)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(STEPS, min_size=6, max_size=16))
def test_the_log_matches_the_model(db, steps):
    # The log cannot be emptied, so each example starts by undoing the one before.
    for curator in CURATORS:
        with suppress(UsageError):
            while db.undo(curator=curator):
                pass
    model = ReferenceModel()
    for curator, kind, choices in steps:
        step = curator, kind, choices[:1] if kind == "settle" else choices
        if model.step(*step):
            perform_action(db, *step)
        else:
            with pytest.raises(FramelexError):
                perform_action(db, *step)
        items = {(item.frame, item.lu): item for item in db.items()}
        assert {key: item.verdicts for key, item in items.items()} == model.get_verdicts()
        assert {key: item.status for key, item in items.items()} == model.get_statuses()
    actual_items = {
        (frame_name, unit.lu)
        for frame_name in FRAMES
        for unit in db.frame(frame_name).lexical_units
        if unit.lu in WORDS
    }
    view_rows = db.sql(f"SELECT frame, lu FROM lexical_units WHERE lu IN {tuple(WORDS)}").rows
    assert sorted(view_rows) == sorted(actual_items) == sorted(model.get_lexicon())
    progress = db.progress()
    assert +Counter(progress.statuses) == Counter(model.get_statuses().values())
    last = {(by, *choice[:2]): choice[2] for by, _, choices in model.actions for choice in choices}
    assert {
        record.curator: record.accepted for record in progress.curators if record.accepted
    } == Counter(by for (by, *_), verdict in last.items() if verdict == "accept")
