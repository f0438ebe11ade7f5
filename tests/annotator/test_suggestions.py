"""`accept --sentence` with an annotator."""

from resource_db.framenet.annotation_markup import parse_example

SENTENCE = "The hunter killed a wolf ."
ORIGINS_QUERY = "SELECT origin, run, corpus FROM annotation_origins"


def test_suggested_labels_are_stored_with_their_run(trained, tmp_path):
    (tmp_path / "news.txt").write_text(SENTENCE + "\n", encoding="utf-8")
    trained.import_corpus(tmp_path / "news.txt")
    [decision] = trained.accept("Killing", "kill.v", sentence_ids=["news:0"])
    fillers = parse_example(decision.examples[0]).fillers
    labels = [(span.fe, SENTENCE[span.start : span.stop]) for span in fillers]
    assert labels == [("Killer", "The hunter"), ("Victim", "a wolf")]
    [(origin, run, corpus)] = trained.sql(ORIGINS_QUERY).rows
    [annotator] = [resource for resource in trained.info() if resource.kind == "annotator"]
    assert (origin, corpus) == ("confirmed", "news")
    assert run == f"{annotator.name}@{annotator.checksum[:12]}"

    trained.accept("Killing", "kill.v", examples=["The [hunter]Killer *killed* a wolf ."])
    assert trained.accept("Killing", "kill.v", sentence_ids=["news:0"]) == []
    assert trained.sql(ORIGINS_QUERY).rows == [("corrected", run, "news")]
