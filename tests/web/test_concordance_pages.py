"""The Concordance and Sketch pages, corpus search, and sending a line to Review."""

import json

SENTENCE = "The <b>fox</b> slew a hen, and then slew a duck."


def test_line_is_sent_to_review_and_keeps_its_corpus(first, trained, tmp_path):
    (tmp_path / "fables.txt").write_text(SENTENCE + "\n", encoding="utf-8")
    trained.import_corpus(tmp_path / "fables.txt")
    assert first.get("/word/kill.v").get_texts("//a[@href='/sketch/kill.v']") == ["Sketch"]
    assert "a" in first.get("/sketch/slay.v").get_class_texts("word")
    assert first.get("/search", q="duck", kind="corpus").get_texts("//mark") == ["duck"]
    page = first.get("/concordance/slay.v")
    assert page.get_class_texts("target") == ["slew", "slew"]
    assert "<b>fox</b>" in page.text

    start = SENTENCE.rindex("slew")
    assert page.get_texts(f"//button[@value='{start} fables:0']") == ["Mark"]
    page = first.get("/review-line", frame="Killing", word="slay.v", line=f"{start} fables:0")
    marks = json.dumps({"target": [[start, start + 4]], "roles": [], "absent": []})
    assert page.get_texts(f"//button[@id='sent-line'][@data-marks='{marks}']") == ["Use"]
    for sentence in SENTENCE, SENTENCE.replace("duck", "goose"):
        fields = {"sentence": sentence, "marks": marks, "sentence_id": "fables:0"}
        first.post("/review/Killing", word="slay.v", verdict="accept", **fields)
    rows = trained.sql("SELECT origin, corpus FROM annotation_origins ORDER BY sentence").rows
    assert rows == [("typed", "fables"), ("typed", None)]
