"""An action that passes a state token is refused if a colleague has changed its word since."""

import pytest

from resource_db.framenet.overlay.records import Choice, StaleStateError


@pytest.mark.parametrize("scope", [(), ("killing", "Slay.v")])
def test_stale_actions_are_explained_and_log_nothing(db, scope):
    (accepted,) = db.accept("Killing", "slay.v", curator="first")
    db.reject("Killing", "slay.v", curator="second")
    token = db.get_state_token(*scope)
    db.settle("Killing", "slay.v", "reject", curator="second", state_token=token)
    expected = db.history()
    choices = [
        Choice("Killing", "zap.v", "accept"),
        Choice("Killing", "slay.v", "accept", state_token=token),
    ]
    for attempt in [
        lambda: db.settle("Killing", "slay.v", "accept", curator="first", state_token=token),
        lambda: db.decide(choices, "first"),
        lambda: db.move("slay.v", "Killing", "Giving", curator="first", state_token=token),
        lambda: db.undo(action=accepted.action, curator="first", state_token=token),
    ]:
        with pytest.raises(StaleStateError, match=r"second settled slay\.v in Killing .* reject"):
            attempt()
    assert db.history() == expected


def test_other_words_senses_and_own_changes_leave_a_token_valid(db):
    token = db.get_state_token()
    db.accept("Killing", "slay [dragon].v", "zap.v", curator="second")
    assert db.get_state_token("Killing", "slay [giant].v") == 0
    for verdict in "accept", "reject":
        choice = Choice("Killing", "slay [giant].v", verdict, state_token=token)
        assert len(db.decide([choice], "first")) == 1
