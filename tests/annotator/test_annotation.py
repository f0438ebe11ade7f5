"""Annotating texts, tables and corpora, and writing the results."""

import io
from itertools import islice

import numpy as np
import pytest

from resource_db import InputError, UsageError
from resource_db.annotator import annotation as annotation_module
from resource_db.annotator.records import TargetQuery

SENTENCE = "The hunter killed a wolf."
DUTCH = "De jager heeft gisteren twee wolven gedood."


def annotate_table(db, tmp_path, *rows):
    path = tmp_path / "targets.txt"
    path.write_text("\n".join(["sentence\tstart\tstop\tframe", *rows]), encoding="utf-8")
    return [row for sentence in db.annotate_sentences(path=path) for row in sentence.annotations]


def test_text_gets_frames_elements_and_syntax(trained):
    annotations = trained.annotate(f"{SENTENCE}\nThe plan was killed by a banker.")
    first, second = [annotation for annotation in annotations if annotation.is_lu]
    assert (first.sentence, first.start, first.stop) == (SENTENCE, 11, 17)
    assert (first.lemma, first.pos, first.frame) == ("kill", "v", "Killing")
    assert [(e.fe, e.start, e.stop, e.text, e.pt, e.gf) for e in first.elements] == [
        ("Killer", 0, 10, "The hunter", "NP", "Ext"),
        ("Victim", 18, 24, "a wolf", "NP", "Obj"),
    ]
    assert second.frame == "Process_stop"
    assert [(e.fe, e.pt) for e in second.elements] == [("Process", "NP"), ("Agent", "PP")]
    other_words = [(a.lemma, a.pos) for a in annotations if not a.is_lu]
    assert other_words == [("hunter", "n"), ("wolf", "n"), ("plan", "n"), ("banker", "n")]


def test_batching_does_not_change_scores(trained):
    annotator = trained.load_annotator()
    queries = [
        TargetQuery("The deal was killed by a farmer and by a banker.", ((13, 19),)),
        TargetQuery(SENTENCE, ((11, 17),)),
        TargetQuery(SENTENCE, ((20, 24),)),
    ]
    probabilities, vectors = annotator.score_targets(queries)
    assert annotator.frame_names[probabilities[1].argmax()] == "Killing"
    np.testing.assert_allclose(probabilities.sum(1), 1, rtol=1e-5)
    for index, query in enumerate(queries):
        np.testing.assert_allclose(
            annotator.score_targets([query]).vectors[0], vectors[index], atol=1e-5
        )
    assert annotator.score_targets([]).vectors.shape == (0, 32)


def test_table_gives_one_row_per_target_and_keeps_frames(trained, tmp_path, notes):
    rows = annotate_table(
        trained,
        tmp_path,
        f"{SENTENCE}\t11\t17\t",
        f"{DUTCH}\t36\t42\t",
        f"{SENTENCE}\t11\t17\tarrest",
        f"{SENTENCE}\t24\t25\tGiving",
    )
    assert [(row.start, row.frame, row.is_lu) for row in rows] == [
        (11, "Killing", True),
        (36, None, False),
        (11, "Arrest", False),
        (24, "Giving", False),
    ]
    assert {element.fe for element in rows[2].elements} <= {"Authorities", "Suspect", "Place"}
    assert (
        "targets.txt, line 3: the sentence is not in the annotator's language" in notes.messages[-1]
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("11\t26\t", "the span from 11 to 26 is outside the sentence of 25 characters"),
        ("-1\t3\t", "the span from -1 to 3 is outside"),
        ("3\t4\t", "the span from 3 to 4 is only white space"),
        ("11\t\t", "the stop is missing"),
        ("11\t17\tKiling", "There is no frame 'Kiling'. Did you mean Killing"),
    ],
)
def test_bad_row_is_reported_before_any_result(trained, tmp_path, monkeypatch, cells, message):
    monkeypatch.setattr(annotation_module, "INPUT_BATCH_SIZE", 1)
    path = tmp_path / "targets.tsv"
    path.write_text(f"sentence\tstart\tstop\tframe\n{SENTENCE}\t11\t17\t\n{SENTENCE}\t{cells}\n")
    with pytest.raises(InputError, match=f"line 3: {message}"):
        trained.annotate_sentences(path=path)


def test_foreign_or_empty_text_is_refused(trained, tmp_path, notes):
    with pytest.raises(InputError, match="line 2: it is not in the annotator's language, 'en'"):
        trained.annotate(f"\n{DUTCH}")
    with pytest.raises(UsageError, match="empty"):
        trained.annotate(" \n")
    with pytest.raises(UsageError, match="exactly one"):
        trained.annotate_sentences(SENTENCE, corpus="news")
    path = tmp_path / "mixed.txt"
    path.write_text(f"{SENTENCE}\n\n{SENTENCE}\n{DUTCH}\n\u200b\n")
    results = list(trained.annotate_sentences(path=path))
    assert [bool(result.annotations) for result in results] == [True, True, False, False]
    assert "mixed.txt, line 4:" in notes.messages[-1]


def test_long_sentence_is_windowed(trained):
    sentence = "the hunter killed a wolf , " * 80 + "the banker arrested a doctor"
    units = [annotation for annotation in trained.annotate(sentence) if annotation.is_lu]
    assert units[-1].start > len(sentence) - 100
    start = sentence.index("arrested")
    [last] = trained.load_annotator().annotate_targets(
        [TargetQuery(sentence, ((start, start + 8),))]
    )
    assert last.frame == "Arrest"


def test_corpus_is_streamed(trained, tmp_path, monkeypatch):
    from resource_db.annotator import queries

    path = tmp_path / "news.txt"
    texts = [f"The hunter killed {number} wolves." for number in range(7)]
    path.write_text("\n\n".join(texts))
    trained.import_corpus(path)
    monkeypatch.setattr(queries, "CORPUS_BATCH_SIZE", 3)
    assert [result.sentence for result in trained.annotate_sentences(corpus="news")] == texts

    remaining = iter(enumerate(texts))
    monkeypatch.setattr(annotation_module, "iter_corpus_sentences", lambda *_: remaining)
    monkeypatch.setattr(annotation_module, "INPUT_BATCH_SIZE", 2)
    assert list(islice(trained.annotate_sentences(corpus="news"), 1))
    assert len(list(remaining)) == 5

    trained.import_corpus(path, name="nieuws", language="nl")
    with pytest.raises(UsageError, match="'nieuws' is in the language 'nl'"):
        trained.annotate_sentences(corpus="nieuws")


def test_conll_has_bios_tags(trained):
    stream = io.StringIO()
    trained.write_annotations(stream, trained.annotate_sentences(SENTENCE), "conll")
    [block] = [block for block in stream.getvalue().split("\n\n") if "kill.v" in block]
    rows = [line.split("\t") for line in block.splitlines()]
    assert [row[14] for row in rows] == ["B-Killer", "I-Killer", "O", "B-Victim", "I-Victim", "O"]
    assert rows[2][12:14] == ["kill.v", "Killing"]


def test_full_text_is_imported_again(trained, annotated_release, tmp_path):
    import shutil

    release = shutil.copytree(annotated_release, tmp_path / "extended")
    sentences = trained.annotate_sentences(f"{SENTENCE} <b> & \x01.")
    with (release / "fulltext" / "predicted.xml").open("w", encoding="utf-8") as stream:
        trained.write_annotations(stream, sentences, "xml")
    trained.import_framenet(release)
    rows = trained.sql(
        "SELECT fe, text, pt, gf FROM fillers WHERE resource = 'extended' AND lu = 'kill.v'"
        " AND annotation_id < 100 ORDER BY start"
    ).rows
    assert rows[0] == ("Killer", "The hunter", "NP", "Ext")
    assert 'status="MANUAL"' not in (release / "fulltext" / "predicted.xml").read_text()
