"""The Validation page, and the filters of Downloads."""


def test_findings_link_to_where_they_are_fixed(first, trained):
    assert "no errors or warnings" in first.get("/history/validation").text
    trained.accept("Killing", "slay.v", definition="kill", examples=["[<b>We</b>]Killer *slew*"])
    trained.define_frame("Jailing", "Locking up.", ["Authorities"], parent="Arrest")
    page = first.get("/history/validation")
    assert "1 error and 1 warning" in page.text
    assert "<b>We</b> slew" in page.text
    frame_link, word_link = page.tree.xpath("//a[text()='Fix']/@href")
    assert first.get(frame_link).status == 200
    assert "Jailing" in frame_link
    assert first.get(word_link).get_value("word") == "slay.v"

    assert "0 errors and 1 warning" in first.get(page.url, rule="missing-core-fe").text
    assert "arrest.n" in first.get(page.url, frame="Arrest", include_release="on").text
    assert "Name a frame" in first.get(page.url, include_release="on").messages


def test_download_can_hold_only_the_additions(first, trained):
    trained.accept("Killing", "slay.v")
    page = first.get("/history/downloads")
    assert page.tree.xpath("//input[@form='export-ontolex']/@name") == ["finished", "additions"]
    with first.send("/history/downloads/ontolex", suffix="ttl", additions="on") as response:
        assert '"slay.v"' in response.text
        assert '"kill.v"' not in response.text
    assert "See Validation" in first.get("/history/downloads").messages
