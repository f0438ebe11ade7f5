"""The workbench's Text page, with the tiny annotator."""

from urllib.parse import urlsplit

import pytest

from resource_db.web import PageReporter, Site, create_app
from resource_db.web import text as text_page
from tests.web.conftest import Client

SENTENCE = "The hunter killed a wolf."
DUTCH = "De jager heeft gisteren twee wolven gedood."


@pytest.fixture
def notes():
    return PageReporter()


@pytest.fixture
def client(trained):
    return Client(create_app(trained, Site(curator="first")))


def test_page_shows_targets_frames_and_roles(client, trained):
    assert "5,000 characters" in client.get("/text").text
    page = client.post("/text", text=f"{SENTENCE}\r\nThe plan was killed by a banker.")
    assert page.get_class_texts("source-text") == [SENTENCE, "The plan was killed by a banker."]
    assert page.get_class_texts("source-text", "/a")[:3] == ["hunter", "killed", "wolf"]
    row = "//tr[@id='target-0-1']"
    assert page.get_texts(f"{row}//a") == ["kill.v", "Killing"]
    assert page.get_texts(f"{row}//small") == ["Killer", "Victim"]
    assert len(set(page.tree.xpath(f"{row}//small/@class"))) == 2
    assert "2 LUs in 2 sentences 4 gaps" in page.text
    assert trained.history() == []


def test_gap_with_frame_links_to_review(client, trained):
    trained.retract("Giving", "give.v", curator="first")
    text = "The hunter gave a wolf to a banker."
    gaps = [row for row in trained.annotate(text) if row.frame and not row.is_lu]
    links = client.post("/text", text=text).tree.xpath("//td/a[.='Review']/@href")
    assert gaps
    assert links == [f"/review/{gap.frame}?word={gap.lemma}.{gap.pos}" for gap in gaps]
    review_page = client.get(links[0])
    assert (review_page.status, urlsplit(review_page.url).path) == (200, f"/review/{gaps[0].frame}")


@pytest.mark.parametrize(("threshold", "expected_count"), [(0, 0), (1.01, 3)])
def test_low_probabilities_are_flagged(client, monkeypatch, threshold, expected_count):
    monkeypatch.setattr(text_page, "MIN_CONFIDENT_PROBABILITY", threshold)
    page = client.post("/text", text=SENTENCE)
    badges = page.get_texts("//tr[@id='target-0-1']//*[@class='badge uncertain']")
    assert len(badges) == expected_count


def test_markup_stays_text(client):
    text = '\nThe hunter killed </textarea><b id="injected">a wolf</b>.'
    page = client.post("/text", text=text)
    assert page.tree.xpath("//*[@id='injected']") == []
    assert page.get_class_texts("source-text") == [text.strip()]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("wolf " * 1001, "The text has 5,005 characters, and the limit is 5,000."),
        (" ", "The text to annotate is empty."),
        (DUTCH, "not in the annotator's language"),
    ],
    ids=["long", "empty", "foreign"],
)
def test_invalid_text_gets_message_and_stays_in_form(client, text, expected_message):
    page = client.post("/text", text=text)
    assert expected_message in page.messages
    assert page.get_texts("//textarea") == [text.strip()]


def test_foreign_sentence_gets_note_with_line(client):
    page = client.post("/text", text=f"{SENTENCE}\n\n{DUTCH}")
    assert "line 3" in page.get_class_texts("notice")[0]


def test_missing_annotator_is_explained_without_commands(db):
    client = Client(create_app(db, Site(curator="first")))
    for page in client.get("/text"), client.post("/text", text=SENTENCE):
        assert "administrator can train one" in page.messages
        assert "framelex " not in page.text
