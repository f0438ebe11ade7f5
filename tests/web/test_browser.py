"""The workbench in Chromium, on both engines."""

import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import resource_db
from tests.conftest import skip_or_fail
from tests.web.browser import launch_chromium, wait_until_loaded
from tests.web.http_client import PASSWORD, run_server, serve_in_thread

NLTK_SCRIPT = """
import sys, nltk
from nltk.corpus.reader import FramenetCorpusReader
nltk.data.path.append(sys.argv[1])
unit = FramenetCorpusReader(sys.argv[1], []).frame("Killing").lexUnit["slay.v"]
print(unit.definition, unit.exemplars[0].FE[0])
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        skip_or_fail("Chromium")
    with launch_chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """Yield a function that opens a URL in a new profile. Fail on a script or policy error."""
    errors = []

    def record_policy_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_url(url, **options):
        page = stack.enter_context(browser.new_context(**options)).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", record_policy_violation)
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_url
    assert errors == []


@pytest.fixture
def url(trained, compiled_templates):
    with serve_in_thread(trained, compiled_templates, curator="first") as base_url:
        yield base_url


def press_key(page, key):
    page.keyboard.press(key)
    wait_until_ready(page)


def wait_until_ready(page):
    page.wait_for_function("() => !document.querySelector('main').ariaBusy")


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/Killing?word=slay.v")


def mark_words(page, start, stop, role):
    page.keyboard.press("e")
    select_text(page, start, stop)
    page.get_by_role("button", name=role, exact=True).click()


def create_conflicts(db):
    db.accept("Killing", "a.n", "b.n", "c.n", curator="first")
    db.reject("Killing", "a.n", "b.n", "c.n", curator="second")


def select_text(page, start, stop):
    """Select characters `start` to `stop` of the focused field with the keyboard."""
    page.keyboard.press("Control+Home")
    for key in ["ArrowRight"] * start + ["Shift+ArrowRight"] * (stop - start):
        page.keyboard.press(key)


def test_keyboard_shortcuts_decide_move_and_undo(open_page, url, trained):
    page = open_page(url + "review/Killing")
    page.evaluate("window.sameLoad = true")
    page.keyboard.type("gnrare and dated\n")
    assert trained.history() == []
    press_key(page, "a")
    expect(page.locator("#messages")).to_have_text("Accepted slay.v.")
    expect(page.locator("#candidate")).to_have_text("assassinate.v")
    press_key(page, "j")
    assert page.url.endswith("word=detain.v")
    press_key(page, "1")
    assert [unit.frame for unit in trained.lu("detain.v")] == ["Arrest"]
    press_key(page, "u")
    expect(page.locator("#candidate")).to_have_text("detain.v")
    page.keyboard.type("mGiving")
    press_key(page, "Enter")
    press_key(page, "d")
    page.keyboard.type("wzap.v")
    press_key(page, "Enter")
    press_key(page, "r")
    assert page.evaluate("window.sameLoad")
    assert [(item.frame, item.lu, item.status) for item in trained.items()] == [
        ("Giving", "detain.v", "accepted"),
        ("Killing", "detain.v", "rejected"),
        ("Killing", "slay.v", "accepted"),
        ("Killing", "slaying.n", "deferred"),
        ("Killing", "zap.v", "rejected"),
    ]
    (slay,) = trained.history(word="slay.v")
    assert (slay.reason, slay.definition) == ("rare and dated", "put to death")


def test_marked_example_is_exported_and_read_by_nltk(open_page, url, trained, tmp_path):
    page = open_page(url + "review/Killing")
    page.keyboard.type("fto kill\neA fox slew hens\n")
    for start, stop, role in (0, 4, "Killer"), (7, 8, "Target"), (10, 15, "Victim"):
        mark_words(page, start, stop, role)
    page.select_option("#absence", "INI")
    page.get_by_role("button", name="Instrument").click()
    page.keyboard.press("e")
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text("𝔸h! ")
    expect(page.locator("#marked")).to_have_text("𝔸h! A foxKiller slew hensVictim INIInstrument")
    page.keyboard.press("Escape")
    press_key(page, "a")
    (example,) = trained.sentences(lu="slay.v")
    assert example.marked == "𝔸h! [A fox]Killer *slew* [hens]Victim [INI]Instrument"
    page.goto(url + "history/downloads")
    with page.expect_download() as download:
        page.get_by_label("Expanded FrameNet as zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path / "export")
    root = next((tmp_path / "export").rglob("frameIndex.xml")).parent
    result = subprocess.run(
        [sys.executable, "-c", NLTK_SCRIPT, root], capture_output=True, text=True
    )
    assert "to kill [(4, 9, 'Killer'), (15, 19, 'Victim')]" in result.stdout, result.stderr


def test_stale_decision_is_refused_then_becomes_conflict(open_page, url, trained):
    pages = []
    for name in "first", "second":
        trained.add_account(name, PASSWORD)
        pages.append(page := open_page(url + "review/Killing"))
        sign_in(page, name)
    press_key(pages[0], "a")
    page.keyboard.type("ntoo rare\n")
    press_key(page, "r")
    expect(page.locator("#messages .failed")).to_contain_text("Not saved. Meanwhile first")
    expect(page.locator(".verdicts")).to_have_text("accept first")
    expect(page.get_by_label("Reason")).to_have_value("too rare")
    assert len(trained.history()) == 1
    press_key(page, "r")
    expect(page.locator("#messages")).to_contain_text("Another curator disagrees")
    assert trained.conflicts()[0].verdicts == {"first": "accept", "second": "reject"}
    page.goto(url + "history/conflicts")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("main")).to_contain_text("No conflicts")
    assert trained.lu("slay.v")[0].added


def test_failed_write_is_reported_and_draft_survives_restart(
    open_page, trained, compiled_templates
):
    with serve_in_thread(trained, compiled_templates) as url:
        page = open_page(url + "review/Killing")
        press_key(page, "d")
        page.keyboard.type("nmy reason\nmNowhere")
        press_key(page, "Enter")
        expect(page.locator("#messages")).to_contain_text("Not saved. There is no frame")
        page.keyboard.press("Escape")
    press_key(page, "a")
    expect(page.locator("#messages .failed")).to_contain_text("may not be saved")
    expect(page.locator("#messages .saved")).to_have_count(0)
    expect(page.locator("#candidate")).to_have_text("detain.v")
    expect(page.get_by_label("Reason")).to_have_value("my reason")
    assert [decision.lu for decision in trained.history()] == ["slay.v"]
    with serve_in_thread(trained, compiled_templates, port=urlsplit(url).port):
        press_key(page, "j")
        press_key(page, "k")
        expect(page.get_by_label("Reason")).to_have_value("my reason")
        press_key(page, "a")
    assert trained.history(word="detain.v")[0].reason == "my reason"


def test_key_repeat_and_keys_during_request_are_ignored(open_page, url, trained):
    page = open_page(url + "review/Killing")
    pending_routes = []
    page.route("**/review/Killing", lambda route: pending_routes.append(route))
    page.keyboard.down("a")
    page.keyboard.press("r")
    expect(page.locator("#messages")).to_have_text("Saving…")
    (request,) = pending_routes
    request.continue_()
    expect(page.locator("#messages")).to_have_text("Accepted slay.v.")
    page.keyboard.down("a")
    wait_until_loaded(page)
    assert (len(pending_routes), len(trained.history())) == (1, 1)


def test_type_ahead_applies_to_next_candidate(open_page, url, trained):
    page = open_page(url + "review/Killing")
    pending_routes = []
    page.route("**/review/Killing", lambda route: pending_routes.append(route))
    page.keyboard.type("nold\ndnto")
    expect(page.locator("#messages")).to_have_text("Saving…")
    pending_routes[0].continue_()
    expect(page.locator("#candidate")).to_have_text("detain.v")
    page.keyboard.type("o rare")
    expect(page.get_by_label("Reason")).to_have_value("too rare")
    assert [(row.lu, row.reason) for row in trained.history()] == [("slay.v", "old")]
    page.keyboard.press("Escape")
    wait_until_ready(page)
    press_key(page, "u")
    expect(page.get_by_label("Reason")).to_have_value("old")


@pytest.mark.parametrize("path", ["review/Killing", "history/conflicts", "history"])
def test_slow_double_click_is_one_action(open_page, url, trained, path):
    create_conflicts(trained)
    for word in "d.n", "e.n", "f.n":
        trained.defer("Killing", word, curator="first")
    row_count = len(trained.history())
    page = open_page(url + path)
    if path == "history":
        # The undo adds a row, which moves the first button to the position of the second.
        page.get_by_role("button", name="Undo").nth(1).hover()
    else:
        page.get_by_role("button", name="Accept").first.hover()
    for click_count in 1, 2:
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        wait_until_ready(page)
    assert len(trained.history()) == row_count + 1


def test_key_during_write_cooldown_is_ignored(open_page, url, trained):
    page = open_page(url + "review/Killing")
    # The second press comes from the page, so that its timing does not depend on the load.
    page.evaluate("""() => new MutationObserver((records, observer) => {
        observer.disconnect();
        const event = new KeyboardEvent("keydown", { key: "a", bubbles: true });
        setTimeout(() => document.body.dispatchEvent(event), 100);
    }).observe(document.querySelector("main"), { childList: true })""")
    press_key(page, "a")
    assert [decision.lu for decision in trained.history()] == ["slay.v"]
    press_key(page, "a")
    assert len(trained.history()) == 2


def test_accepting_right_after_marking_saves_the_mark(open_page, url, trained, tmp_path):
    (corpus := tmp_path / "tales.txt").write_text("The fox will slay hens tonight .\n")
    trained.import_corpus(corpus)
    page = open_page("about:blank")
    for start, stop, role in (0, 7, "Killer"), (18, 22, "Victim"):
        page.goto(url + "review/Killing?word=slay.v")
        page.get_by_role("button", name="Use as the example").click()
        mark_words(page, start, stop, role)
        press_key(page, "a")
    (example,) = trained.sentences(lu="slay.v")
    assert example.marked.startswith("[The fox]Killer will *slay* [hens]Victim tonight")


def test_draft_survives_navigation_deferral_and_undo(open_page, url, trained):
    page = open_page(url + "review/Killing")
    definition = page.get_by_label("Definition", exact=True)

    def expect_draft():
        expect(page.locator("#candidate")).to_have_text("slay.v")
        expect(definition).to_have_value("to kill")
        expect(page.locator("#marked")).to_have_text("FoxKiller slew")

    page.keyboard.type("fto kill\neFox slew\n")
    mark_words(page, 0, 3, "Killer")
    mark_words(page, 4, 8, "Target")
    press_key(page, "j")
    expect(definition).to_have_value("")
    expect(page.locator("#marked")).to_be_empty()
    page.go_back()
    expect_draft()
    for keys in "jk", "du", "au":
        for key in keys:
            press_key(page, key)
        expect_draft()
    press_key(page, "d")
    page.goto(url + "review/Killing?queue=deferred")
    expect_draft()
    press_key(page, "a")
    assert trained.sentences(lu="slay.v")[0].marked == "[Fox]Killer *slew*"
    page.goto(url + "review/Killing?word=slay.v")
    expect(page.locator(".saved-examples")).to_contain_text("FoxKiller slew")
    expect(page.get_by_label("Example sentence")).to_have_value("")
    expect(page.locator(".draft-notice")).to_have_count(0)


def test_draft_belongs_to_its_curator_and_can_be_discarded(open_page, url, trained):
    for name in "first", "second":
        trained.add_account(name, PASSWORD)
    page = open_page(url + "review/Killing")
    sign_in(page, "first")
    page.keyboard.type("nmine\n")
    for name, expected_reason in ("second", ""), ("first", "mine"):
        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url("**/sign-in*")
        page.goto(url + "review/Killing")
        sign_in(page, name)
        expect(page.get_by_label("Reason")).to_have_value(expected_reason)
    page.get_by_role("button", name="Discard").click()
    page.reload()
    expect(page.get_by_label("Reason")).to_have_value("")


def test_new_frame_form_survives_going_back_and_undo(open_page, url, trained):
    page = open_page(url + "frames/new")
    name = page.locator("[name=name]")
    name.fill("Hunting")
    page.locator("[name=definition]").fill("A Killer pursues a Victim.")
    page.locator("[name=parent]").fill("Killing")
    page.get_by_role("link", name="History").click()
    page.wait_for_url("**/history")
    page.go_back()
    page.get_by_role("button", name="Define the frame").click()
    page.wait_for_url("**/frame/Hunting")
    page.goto(url + "frames/new")
    expect(name).to_have_value("")
    trained.undo(curator="first")
    page.reload()
    expect(name).to_have_value("Hunting")


def test_settling_keeps_the_reasons_of_other_conflicts(open_page, url, trained):
    create_conflicts(trained)
    page = open_page(url + "history/conflicts")
    reasons = page.get_by_label("Reason")
    reasons.nth(0).fill("for a")
    reasons.nth(2).fill("for c")
    page.get_by_role("button", name="Accept").first.click()
    expect(reasons).to_have_count(2)
    assert [reason.input_value() for reason in reasons.all()] == ["", "for c"]
    assert trained.history()[0].reason == "for a"


def test_back_navigation_restores_previous_candidate(open_page, url):
    page = open_page(url + "review/Killing")
    press_key(page, "j")
    page.go_back()
    expect(page.locator("#candidate")).to_have_text("slay.v")


def test_uploaded_pairs_are_displayed_then_downloaded(open_page, url, tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("verb,noun,role\nkill,wolf,patient\n")
    page = open_page(url + "roles")
    page.get_by_label("File").set_input_files(pairs)
    page.get_by_role("button", name="Show scores").click()
    expect(page.locator(".scores")).to_contain_text("wolf")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    assert "kill,wolf,A1" in download.value.path().read_text()


def test_modified_upload_is_reselected_and_result_survives_back_navigation(
    open_page, url, tmp_path
):
    (pairs := tmp_path / "pairs.csv").write_text("verb,noun,role\nkill,wolf,nonsense\n")
    page = open_page(url + "roles")
    page.get_by_label("File").set_input_files(pairs)
    show_scores = page.get_by_role("button", name="Show scores")
    show_scores.click()
    expect(page.locator("#messages .failed")).to_contain_text("line 2")
    pairs.write_text("verb,noun,role\nkill,wolf,patient\n")
    os.utime(pairs, (0, pairs.stat().st_mtime + 10))
    show_scores.click()
    expect(page.locator("#messages .failed")).to_contain_text("pairs.csv has changed")
    page.get_by_label("File").set_input_files(pairs)
    show_scores.click()
    page.locator(".scores").get_by_role("link", name="kill").click()
    expect(page.locator(".scores.explained")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Your list")).to_be_visible()
    expect(page.locator(".scores")).to_contain_text("wolf")


def test_real_review_works_by_keyboard_in_tablet_viewport(open_page, real, tmp_path):
    copy = tmp_path / "real.db"
    key_presses = []
    real.backup(copy)
    with run_server(copy) as server:
        page = open_page(server.url + "review/Self_motion", viewport={"width": 768, "height": 1024})
        for key in "arrda" * 10:
            key_presses.append((page.text_content("#candidate"), key))
            press_key(page, key)
        for path in "", "review", "frame/Self_motion", "word/run.v", "history", "roles":
            page.goto(server.url + path)
            wait_until_loaded(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= 768, path
    with resource_db.open(copy) as db:
        assert [
            (row.lu, row.verdict[0]) for row in reversed(db.history("Self_motion"))
        ] == key_presses
    assert len(dict(key_presses)) == 50
    copy.unlink()
