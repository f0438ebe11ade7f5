"""The Search page shows the command's hits, with totals."""


def test_prefix_applies_to_frame_names_only(first, trained):
    assert first.get("/search", q="kil", kind="frame").get_texts("//th") == ["Killing"]
    assert trained.search("victi*", "frame")
    assert first.get("/search", q="victi", kind="frame").get_texts("//th") == []


def test_phrase_is_marked_whole(first, trained):
    phrase = " ".join(trained.search("spear", "sentence")[0].text.split()[:2])
    marks = first.get("/search", q=f'"{phrase}"', kind="sentence").get_texts("//mark")
    assert {mark.lower() for mark in marks} == {phrase.lower()}


def test_total_counts_hits_beyond_the_limit(first, trained):
    total = len(trained.search("the", "sentence"))
    assert total > 2
    page = first.get("/search", q="the", kind="sentence", limit=2)
    assert page.get_class_texts("total") == [f"2 of {total} matches"]


def test_query_without_words_stays_on_the_search_page(first):
    page = first.get("/search", q="?")
    assert page.get_texts("//h1") == ["Search"]
    assert "letters or digits" in page.text


def test_suggestions_link_to_the_corrected_page(first):
    page = first.get("/frame/Kiling")
    assert page.get_texts("//p[@role='alert']/a[@href='/frame/Killing']") == ["Killing"]
    assert "Did you mean Killing" in page.messages
