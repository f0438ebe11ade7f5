"""Reviewing with plain forms, on both engines."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest

from resource_db.web import history
from tests.web.http_client import PASSWORD, HttpSession, Page, run_server

KILLING = "/review/Killing"


def get_statuses(db):
    return {(item.frame, item.lu): item.status for item in db.items()}


def test_best_candidate_is_shown_with_its_evidence(first):
    page = first.get("/review/killing")
    assert page.queue == ["slay.v", "detain.v", "slaying.n", "assassinate.v"]
    assert page.get_value("word") == "slay.v"
    for evidence in "80%", "put to death", "synonym of murder.v", "the killing sense of murder":
        assert evidence in page.get_class_texts("candidate")[0]


def test_accepting_saves_and_reranks(first, trained):
    page = first.post(KILLING, word="slay.v", verdict="accept", reason="old", definition="to kill")
    assert page.messages == "Accepted slay.v."
    assert page.queue == ["assassinate.v", "detain.v", "slaying.n"]
    assert "Lifted by accepting slay.v" in page.text
    (decision,) = trained.history()
    assert (decision.curator, decision.reason, decision.definition) == ("first", "old", "to kill")


def test_decided_word_keeps_its_evidence(first):
    first.post(KILLING, word="slay.v", verdict="reject", reason="archaic")
    page = first.get(KILLING, word="Slay.v")
    assert page.get_class_texts("verdicts") == ["reject first: archaic"]
    assert "put to death" in page.text


def test_filter_and_queue_index_persist_after_decision(first):
    page = first.post(KILLING, word="detain.v", verdict="defer", only="v", at=1)
    assert (page.queue, page.get_value("word")) == (["slay.v", "assassinate.v"], "assassinate.v")
    assert first.get(KILLING, queue="deferred").queue == ["detain.v"]


def test_long_queue_is_paginated(first):
    page = first.get(KILLING, length=3)
    assert len(page.queue) == 3
    (more,) = page.tree.xpath("//a[.='Show more']/@href")
    assert first.get(more).get_value("word") == "assassinate.v"


def test_move_is_undone_atomically_and_once(first, trained):
    first.post(KILLING, word="slay.v", verdict="accept")
    page = first.post(KILLING, word="detain.v", target=["", "Arrest"])
    assert page.messages == "Moved detain.v to Arrest."
    assert get_statuses(trained)["Arrest", "detain.v"] == "accepted"
    assert first.post("/undo", undone=page.get_value("undone")).get_value("word") == "detain.v"
    assert first.post("/undo", undone=page.get_value("undone")).status >= 400
    assert get_statuses(trained) == {("Killing", "slay.v"): "accepted"}


def test_undo_finds_action_before_large_undone_action(first, trained):
    first.post(KILLING, word="detain.v", target="Arrest")
    trained.reject("Giving", *(f"word{number}.n" for number in range(60)), curator="first")
    page = first.get(KILLING)
    assert page.get_texts("//*[@name='undone']") == ["U Undo all the decisions made with word59.n"]
    page = first.post("/undo", undone=page.get_value("undone"))
    assert page.messages == "Took back your 60 decisions."
    assert page.get_texts("//*[@name='undone']") == ["U Undo move detain.v in Killing"]


def test_move_warns_about_unmoved_sentences(first):
    assert "sentences stay behind" in first.post(KILLING, word="kill.v", target="Arrest").messages


def test_default_curator_comes_from_environment(create_client, db, monkeypatch):
    monkeypatch.setenv("FRAMELEX_CURATOR", "second")
    assert create_client(db).get("/").get_class_texts("curator") == ["second"]


def test_undo_of_another_curators_action_is_refused(first, second, trained):
    page = first.post(KILLING, word="slay.v", verdict="accept")
    assert second.post("/undo", undone=page.get_value("undone")).status >= 400
    assert second.post("/history/undo", undone=page.get_value("undone")).status >= 400
    assert second.post("/undo").status >= 400
    assert len(trained.history()) == 1


def test_repeated_decision_is_logged_once(first, trained):
    for fields in (
        {"word": "slay.v", "verdict": "accept", "reason": "old", "sentence": "They *slay*"},
        {"word": "slaying.n", "verdict": "defer"},
        {"word": "detain.v", "target": "Arrest"},
        {"word": "kill.v", "target": "Arrest"},
    ):
        first.post(KILLING, **fields)
        log_before = trained.history()
        assert "Nothing has changed" in first.post(KILLING, **fields).messages, fields
        assert trained.history() == log_before


def test_lu_of_the_release_is_retracted(first, trained):
    page = first.get(KILLING, word="kamikaze [person].n")
    assert page.tree.xpath("//*[@name='verdict']/@value") == ["accept", "retract"]
    first.post(KILLING, word=page.get_value("word"), verdict="retract")
    assert [unit.lu for unit in trained.lu("kamikaze.n")] == ["kamikaze [attack].n"]


def test_example_is_marked_by_offsets_or_in_notation(first, trained):
    marks = {"target": [[4, 8]], "roles": [["Killer", 0, 3]], "absent": [["Victim", "DNI"]]}
    accept = {"word": "slay.v", "verdict": "accept"}
    first.post(KILLING, **accept, sentence="Fox slew", marks=json.dumps(marks))
    first.post(KILLING, **accept, sentence="They *slay* [hens]victim")
    assert [sentence.marked for sentence in trained.sentences(lu="slay.v")] == [
        "[Fox]Killer *slew* [DNI]Victim",
        "They *slay* [hens]Victim",
    ]


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"word": "slay"}, "part of speech"),
        ({"verdict": "acept"}, "Did you mean accept"),
        ({"verdict": ""}, "Name the frame"),
        ({"verdict": "", "target": "Arest"}, "Did you mean Arrest"),
        ({"reason": "a\0b"}, "NUL"),
        ({"sentence": "No target"}, "arget"),
        ({"sentence": "x", "marks": "[1]"}, "cannot be read"),
        ({"sentence": "x", "marks": '{"target":[[0,9]],"roles":[],"absent":[]}'}, "outside"),
        ({"sentence": "x", "marks": '{"target":[],"roles":[],"absent":[]}'}, "target"),
    ],
)
def test_invalid_decision_reports_error_and_logs_nothing(first, trained, fields, expected_message):
    page = first.post(KILLING, **{"word": "slay.v", "verdict": "accept", **fields})
    assert page.status in (400, 404)
    assert expected_message in page.messages
    assert "Nothing was saved" in page.text
    assert trained.history() == []


def test_second_opinion_is_blind_and_its_conflict_is_settled(first, second, trained):
    first.post(KILLING, word="slay.v", verdict="accept", reason="my own reason")
    assert first.get(KILLING, queue="second").queue == []
    page = second.get(KILLING, queue="second")
    assert page.queue == ["slay.v"]
    assert "put to death" in page.text
    assert "my own reason" not in page.text
    assert "slay.v" not in page.get_class_texts("members")[0]
    assert page.get_class_texts("badge") == []
    assert "disagrees" in second.post(KILLING, word="slay.v", verdict="reject").messages
    assert "first and second" in first.get("/history/agreement").text
    assert first.get("/history/conflicts").get_class_texts("verdicts", "/li") == [
        "accept first: my own reason",
        "reject second",
    ]
    page = first.post("/history/conflicts", frame="Killing", word="slay.v", verdict="reject")
    assert "No conflicts" in page.text
    assert get_statuses(trained) == {("Killing", "slay.v"): "rejected"}


def submit(client, page, button_path, **fields):
    """Submit the form of the first button at XPath `button_path`, with the page's own values."""
    button = page.tree.xpath(button_path)[0]
    (form,) = button.xpath("ancestor::form")
    values = dict(form.form_values()) | {button.get("name", "button"): button.get("value", "")}
    return client.post(form.action, **(values | fields))


def create_conflicts(db, *words):
    db.accept("Killing", *words, curator="first")
    db.reject("Killing", *words, curator="second")


@pytest.mark.parametrize(
    ("path", "button_path", "fields"),
    [
        (KILLING + "?word=slay.v", "//button[@value='reject']", {}),
        (KILLING + "?word=slay.v", "//button[@id='move']", {"target": "Arrest"}),
        (KILLING, "//button[@name='undone']", {}),
        ("/history", "//button[@name='undone']", {}),
        ("/history/conflicts", "//button[@value='reject']", {}),
    ],
)
def test_form_is_refused_after_a_colleague_changes_the_word(
    first, trained, path, button_path, fields
):
    create_conflicts(trained, "slay.v")
    stale_page = first.get(path)
    trained.settle("Killing", "slay.v", "accept", curator="second")
    log_before = trained.history()
    page = submit(first, stale_page, button_path, **fields)
    assert page.status == 409
    assert "second settled slay.v in Killing" in page.messages
    assert trained.history() == log_before


@pytest.mark.parametrize("state_token", [None, "", "latest", "-1"])
@pytest.mark.parametrize(
    ("path", "button_path", "fields"),
    [
        (KILLING + "?word=slay.v", "//button[@value='reject']", {}),
        (KILLING + "?word=slay.v", "//button[@id='move']", {"target": "Arrest"}),
        (KILLING, "//button[@name='undone']", {}),
        ("/history", "//button[@name='undone']", {}),
        ("/history/conflicts", "//button[@value='reject']", {}),
    ],
)
@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_write_without_valid_state_token_is_refused(
    first, trained, path, button_path, fields, state_token
):
    """The test client omits a field whose value is None."""
    create_conflicts(trained, "slay.v")
    log_before = trained.history()
    page = submit(first, first.get(path), button_path, **fields, state_token=state_token)
    assert page.status == 400
    assert "state_token must be" in page.messages
    assert trained.history() == log_before


def test_decision_on_another_word_keeps_state_token_valid(first, trained):
    page = first.get(KILLING)
    trained.accept("Killing", "detain.v", curator="second")
    for expected in "Accepted slay.v.", "That was so already. Nothing has changed.":
        assert submit(first, page, "//button[@value='accept']").messages == expected


def test_refused_second_opinion_reveals_no_verdict(second, trained):
    trained.accept("Killing", "slay.v", curator="first")
    stale_page = second.get(KILLING, queue="second")
    trained.accept("Killing", "slay.v", curator="third")
    page = submit(second, stale_page, "//button[@value='reject']")
    assert page.status == 409
    assert "accept" not in page.messages


def test_deferred_second_opinion_is_in_deferred_and_stays_blind(first, second, trained):
    trained.accept("Killing", "slay.v", reason="my own reason", definition="mine", curator="first")
    submit(second, second.get(KILLING, queue="second"), "//button[@value='defer']")
    page = second.get(KILLING, queue="deferred")
    assert page.queue == ["slay.v"]
    assert "my own reason" not in page.text
    assert (page.get_class_texts("badge"), page.get_value("definition")) == ([], "")
    assert first.get(KILLING, queue="deferred").queue == []
    assert submit(second, page, "//button[@value='accept']").queue == []
    assert trained.lu("slay.v")[0].definition == "mine"


def test_move_names_a_target_that_already_has_the_word(first, trained):
    trained.accept("Arrest", "kill.v", curator="first")
    page = first.post(KILLING, word="kill.v", target="arrest")
    assert page.messages.startswith("Moved kill.v to Arrest.")


def test_definition_changes_only_if_it_is_edited(first, trained):
    def submit_and_get_definitions(button_path, **fields):
        submit(first, first.get(KILLING, word="kill.v"), button_path, **fields)
        return {unit.frame: unit.definition for unit in trained.lu("kill.v")}

    original = submit_and_get_definitions("//button[@value='accept']")
    assert trained.history() == []
    for definition in "", "to end a life":
        definitions = submit_and_get_definitions("//button[@value='accept']", definition=definition)
        assert definitions["Killing"] == definition
    definitions = submit_and_get_definitions("//button[@id='move']", target="Process_stop")
    assert definitions == {"Process_stop": original["Process_stop"]}


def test_history_offers_undo_under_any_spelling_of_the_curator(first, trained):
    trained.accept("Killing", "slay.v", curator="FIRST")
    submit(first, first.get("/history"), "//button[@name='undone']")
    assert trained.items() == []


def test_history_undoes_a_whole_move_and_a_whole_sheet(first, trained, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "frame,word,verdict\nKilling,a.n,accept\nGiving,b.n,reject\nArrest,c.n,defer\n"
    )
    trained.import_decisions(sheet, curator="first")
    trained.move("kill.v", "Killing", "Arrest", curator="first")
    page = first.get("/history", frame="Killing")
    assert page.get_texts("//button[@name='undone']") == ["Undo all 2", "Undo all 3"]
    page = submit(first, page, "//button[@name='undone']")
    assert [unit.frame for unit in trained.lu("kill.v")] == ["Killing", "Process_stop"]
    assert submit(first, page, "//button[@name='undone']").messages == "Took back your 3 decisions."
    assert trained.items() == []


def test_conflicts_keeps_its_page_until_that_is_empty(first, trained, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 2)
    create_conflicts(trained, "a.n", "b.n", "c.n", "d.n")
    page = first.get("/history/conflicts", offset=100)
    for expected_words in ["c.n", "d.n"], ["d.n"], ["a.n", "b.n"]:
        assert page.tree.xpath("//*[@name='word']/@value") == expected_words
        page = submit(first, page, "//button[@value='accept']")


def test_word_with_several_senses_asks_for_one(first, trained):
    page = first.get(KILLING, word="kamikaze.n")
    assert page.get_class_texts("senses", "/li") == [
        "1 kamikaze [attack].n",
        "2 kamikaze [person].n",
    ]
    page = first.get(page.tree.xpath("//*[@class='senses']//@href")[1])
    page = submit(first, page, "//button[@value='accept']", sentence="One *kamikaze* flew")
    for sense, expected_examples in ("person", ["One kamikaze flew"]), ("attack", []):
        page = first.get(KILLING, word=f"kamikaze [{sense}].n")
        assert page.get_class_texts("saved-examples", "//p") == expected_examples
    (link,) = first.get("/history").tree.xpath("//table//a[@class='word']/@href")
    assert first.get(link).get_value("word") == "kamikaze [person].n"


def test_review_resumes_in_the_last_frame(first):
    assert first.get("/review").url.endswith("/Killing")
    first.post("/review/Giving", word="grant.v", verdict="accept")
    page = first.get("/review")
    assert page.url.endswith("/Giving")
    assert "Nothing to review here" in page.text


def test_concurrent_decisions_are_all_logged(trained, location):
    names = [f"curator{number}" for number in range(20)]
    for name in names:
        trained.add_account(name, PASSWORD)

    def accept_words(name):
        session = HttpSession(server.url).sign_in(name)
        token = session.get(KILLING).get_value("csrf_token")
        for word in "slay.v", "detain.v", f"{name}.n":
            fields = {"csrf_token": token, "word": word, "verdict": "accept"}
            assert post_until_current(session, fields).get_class_texts("saved") == [
                f"Accepted {word}."
            ]

    def post_until_current(session, fields):
        # Each refusal follows another curator's decision on the word, which bounds the retries.
        for _ in names:
            try:
                state_token = trained.get_state_token()
                return Page(session.fetch(KILLING, fields | {"state_token": state_token}))
            except HTTPError as error:
                with error:
                    assert error.code == 409
        pytest.fail(f"Every attempt was refused: {fields['word']}")

    with run_server(location) as server, ThreadPoolExecutor(20) as pool:
        list(pool.map(accept_words, names))
        assert "Traceback" not in server.log()
    assert sorted((decision.curator, decision.lu) for decision in trained.history()) == sorted(
        (name, word) for name in names for word in ("slay.v", "detain.v", f"{name}.n")
    )


def test_candidate_evidence_reflects_decisions_in_other_frames(trained):
    trained.accept("Arrest", "detain.v", curator="first")
    trained.reject("Killing", "slaying.n", curator="first")
    single_frame_candidates = trained.propose("Killing")
    (detain,) = (candidate for candidate in single_frame_candidates if candidate.word == "detain.v")
    assert (detain.evidence.known_in, detain.evidence.rivals) == (["Arrest"], [])
    assert trained.candidate("Killing", "detain.v").evidence == detain.evidence
    assert single_frame_candidates == [
        candidate
        for candidate in trained.propose(["Killing", "Arrest"])
        if candidate.frame == "Killing"
    ]
