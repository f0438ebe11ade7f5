"""The real FrameNets and thesaurus, against NLTK's readers and an independent count."""

import json
import random
from collections import Counter

import nltk
import pytest
from nltk.corpus.reader import FramenetCorpusReader

import resource_db

EXPECTED_COUNTS = {
    "1.7": {
        "frames": 1221,
        "frame_elements": 11_428,
        "lexical_units": 13_631,
        "frame_relations": 2070,
        "fe_relations": 12_393,
        "semantic_types": 109,
        "documents": 107,
        "sentences": 182_650,
        "annotations": 202_867,
        "fe_labels": 461_303,
    },
    "1.5": {
        "frames": 1019,
        "frame_elements": 9634,
        "lexical_units": 11_942,
        "sentences": 159_544,
        # Two more name the frame Test35, which the release lacks. They are stored without a frame.
        "annotations": 178_549,
    },
}


@pytest.fixture(scope="module", params=EXPECTED_COUNTS)
def release_readers(request, nltk_data):
    """Yield a release's version, a database of it, and NLTK's reader of it."""
    version = request.param
    location = request.getfixturevalue("real_location" if version == "1.7" else "real_15_location")
    with pytest.MonkeyPatch.context() as patch, resource_db.open(location) as db:
        patch.setattr(nltk.data, "path", [str(nltk_data)])
        root = nltk_data / "corpora" / f"framenet_v{version.replace('.', '')}"
        yield version, db, FramenetCorpusReader(str(root), r".*\.xml")


def test_release_has_the_expected_counts(release_readers):
    version, db, _ = release_readers
    release = db.info()[0]
    assert release.version == version
    assert {name: release.details[name] for name in EXPECTED_COUNTS[version]} == EXPECTED_COUNTS[
        version
    ]
    if version == "1.7":
        query = "SELECT count(*) FROM fillers WHERE null_instantiation IS NOT NULL"
        assert db.sql(query).rows == [(52_809,)]


def test_every_frame_and_lu_equals_nltks(release_readers):
    version, db, reader = release_readers
    frames = reader.frames()
    assert sorted(db.sql("SELECT source_id, name, markup FROM frame").rows) == sorted(
        (frame.ID, frame.name, frame.definitionMarkup) for frame in frames
    )
    # NLTK keeps a frame's elements and LUs by name, and so only one of two that share it.
    dropped_elements = [("Activity_ongoing", "Duration", "Peripheral")] * (version == "1.5")
    assert sorted(db.sql("SELECT frame, fe, core_type FROM frame_elements").rows) == sorted(
        [(frame.name, fe.name, fe.coreType) for frame in frames for fe in frame.FE.values()]
        + dropped_elements
    )
    core_sets = dict(db.sql("SELECT name, core_sets FROM frame").rows)
    for frame in frames:
        assert json.loads(core_sets[frame.name]) == [
            [fe.ID for fe in members] for members in frame.FEcoreSets
        ]
    assert sorted(db.sql("SELECT type, parent, child FROM frame_relations").rows) == sorted(
        (relation.type.name, relation.superFrameName, relation.subFrameName)
        for relation in reader.frame_relations()
    )
    # NLTK leaves out LUs whose status is Problem.
    query = "SELECT lu_id, frame, lu, status FROM lexical_units WHERE status <> 'Problem'"
    actual = Counter(db.sql(query).rows)
    expected = Counter(
        (lu.ID, frame.name, lu.name, lu.status) for frame in frames for lu in frame.lexUnit.values()
    )
    duplicate_names = ["ecoterrorism.n", "press.v", "rainforest.n"] * (version == "1.5")
    assert expected <= actual
    assert sorted(lu for _, _, lu, _ in (actual - expected).elements()) == duplicate_names


def test_a_sample_of_annotations_equals_nltks(release_readers):
    _, db, reader = release_readers
    compared_count = 0
    for lu in random.Random(0).sample(sorted(reader.lus(), key=lambda lu: lu.ID), 150):
        actual = {
            (row.annotation_id, row.sentence): row for row in db.sentences(lu.frame.name, lu.name)
        }
        for expected in (
            annotation for sentence in lu.exemplars for annotation in sentence.annotationSet[1:]
        ):
            annotated = actual[expected.ID, expected.text]
            assert annotated.target == sorted(expected.get("Target", []))
            ranks = [expected[layer] for layer in ("FE", "FE2", "FE3") if layer in expected]
            overt = {(span.start, span.stop, span.fe) for span in annotated.fillers if span.text}
            assert overt == {span for spans, _ in ranks for span in spans}
            null_types = {
                span.fe: span.null_instantiation
                for span in annotated.fillers
                if span.null_instantiation
            }
            assert null_types == {fe: kind for _, kinds in ranks for fe, kind in kinds.items()}
            compared_count += 1
    assert compared_count > 1000


def test_lin_thesaurus_is_imported_completely(real):
    thesaurus = next(resource for resource in real.info() if resource.name == "lin_thesaurus")
    assert (thesaurus.details["entries"], thesaurus.details["neighbors"]) == (60_878, 9_904_722)
    assert "permission" in thesaurus.licence
    first = real.neighbors("abandon.v")[0]
    assert (first.neighbor, first.similarity) == ("give up", 0.142741)
    assert all(real.neighbors(word) for word in ("cat.n", "null", "nan.n", "one.n", "quickly.adv"))
