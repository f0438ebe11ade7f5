"""The expanded lexicon as Berkeley's XML, CoNLL and OntoLex."""

import random
import stat
from collections import Counter
from contextlib import contextmanager

import nltk
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from nltk.corpus.reader import FramenetCorpusReader

import resource_db
from resource_db.files import xml_writer
from tests.benchmarks.valence import read_table_patterns
from tests.samples.curation import SPECIAL_CHARACTER_TEXT, make_sample_decisions
from tests.samples.framenet import FRAMES, write_release

VIEWS = {
    "frames": "frame, frame_id, definition",
    "frame_elements": "frame, fe, core_type, definition",
    "frame_relations": "type, parent, child",
    "lexical_units": "frame, lu, lu_id, lemma, pos, status, definition",
    "annotations": "annotation_id, frame, lu, sentence, status",
    "fillers": "annotation_id, fe, text, gf, pt, null_instantiation",
}
SCHEMAS = {
    "frame/*.xml": "frame",
    "lu/*.xml": "lexUnit",
    "fulltext/*.xml": "fullText",
    "frRelation.xml": "frameRelations",
    "semTypes.xml": "semTypes",
    "frameIndex.xml": "frameIndex",
    "luIndex.xml": "luIndex",
    "fulltextIndex.xml": "fulltextIndex",
}


def read_views(db):
    return {
        view: Counter(db.sql(f"SELECT {columns} FROM {view}").rows)
        for view, columns in VIEWS.items()
    }


@contextmanager
def import_into_new_database(export):
    with resource_db.open(export.parent / f"{export.name}.db", create=True) as imported:
        imported.import_framenet(export)
        yield imported


@pytest.fixture
def open_nltk_reader(monkeypatch):
    def open_reader(root):
        monkeypatch.setattr(nltk.data, "path", [str(root)])
        return FramenetCorpusReader(str(root), r".*\.xml")

    return open_reader


@pytest.fixture
def curated(db):
    make_sample_decisions(db)
    return db


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_importing_an_export_gives_the_expanded_lexicon_back(curated, tmp_path, name):
    curated.export_framenet(tmp_path / name)
    with import_into_new_database(tmp_path / name) as imported:
        assert read_views(imported) == read_views(curated)
        assert imported.lu("slay.v")[0].definition == SPECIAL_CHARACTER_TEXT


def test_nltk_reads_the_additions(curated, tmp_path, open_nltk_reader, notes):
    curated.export_framenet(tmp_path / "out")
    framenet = open_nltk_reader(tmp_path / "out")
    units = {(unit.frame.name, unit.name) for unit in framenet.lus()}
    assert {("Killing", "slay.v"), ("Culling", "cull.v")} <= units
    assert not {"gift.n", "nab.v", "steal.v", "die.v", "lend.v"} & {name for _, name in units}
    assert "held out until they are settled: 1." in notes.messages[-1]
    (example,) = framenet.lus("^slay")[0].exemplars
    assert (example.text, example.Target) == ("The fox slew a <hen>, sadly.", [(8, 12)])
    assert example.FE == ([(0, 7, "Killer"), (13, 20, "Victim")], {"Place": "DNI"})
    assert "slew" in str(example)
    (relation,) = framenet.frame_relations("Culling")
    assert (relation.Parent.name, len(relation.feRelations)) == ("Killing", 5)
    assert len(framenet.docs()[0].sentence) == 2
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "out").rglob("*.xml")}
    assert modes == {0o644}


def test_ids_are_stable_across_later_decisions(curated, tmp_path):
    curated.export_framenet(tmp_path / "before")
    curated.accept("Killing", "assassinate.v")
    curated.export_framenet(tmp_path / "after")
    before, after = (
        {path.name: path.read_bytes() for path in tmp_path.glob(f"{name}/lu/*")}
        for name in ("before", "after")
    )
    assert len(after) == len(before) + 1
    assert before.items() <= after.items()


def test_a_retracted_lu_leaves_the_full_texts(db, tmp_path):
    db.retract("Killing", "kill.v")
    db.export_framenet(tmp_path / "out")
    with import_into_new_database(tmp_path / "out") as imported:
        assert read_views(imported) == read_views(db)
        assert [unit.frame for unit in imported.lu("kill.v")] == ["Process_stop"]


@pytest.mark.parametrize("kind", ["framenet", "conll", "ontolex"])
def test_only_force_replaces(db, tmp_path, kind):
    export = getattr(db, f"export_{kind}")
    export(tmp_path / "out")
    with pytest.raises(resource_db.UsageError, match="--force"):
        export(tmp_path / "out")
    db.accept("Killing", "slay.v", examples=["[Foxes]Killer *slay*."])
    export(tmp_path / "out", force=True)
    written = [path for path in [tmp_path / "out", *tmp_path.glob("out/frame/*")] if path.is_file()]
    assert any("slay.v" in path.read_text("utf-8") for path in written)
    assert not list(tmp_path.glob(".framelex-*"))


def test_force_refuses_an_unrelated_directory_and_the_database(sqlite_location, release, tmp_path):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        with pytest.raises(resource_db.UsageError, match="not an export"):
            db.export_framenet(tmp_path, force=True)
        for export in db.export_conll, db.export_ontolex, db.backup:
            with pytest.raises(resource_db.UsageError, match="database in use"):
                export(sqlite_location, force=True)
        (tmp_path / "empty").mkdir()
        db.export_framenet(tmp_path / "empty")
        assert (tmp_path / "empty" / "frame" / "Killing.xml").is_file()


def test_frame_name_cannot_escape_the_output_directory(sqlite_location, release, tmp_path):
    path = release / "frame" / "Giving.xml"
    path.write_text(path.read_text("utf-8").replace('"Giving"', '"../../Giving"'), "utf-8")
    (tmp_path / "inner").mkdir()
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        db.export_framenet(tmp_path / "inner" / "out")
        assert [path.name for path in (tmp_path / "inner").iterdir()] == ["out"]
        with import_into_new_database(tmp_path / "inner" / "out") as imported:
            assert read_views(imported) == read_views(db)


PRINTABLE = st.characters(exclude_categories=["Cs", "Cc", "Cn"], include_characters="\n\t\r")


@settings(max_examples=12)
@given(
    definition=st.text(PRINTABLE, max_size=20),
    words=st.lists(st.text("aé<&\"'ß字", min_size=1, max_size=4), min_size=1, max_size=4),
    first_id=st.sampled_from([1, 10**12]),
)
def test_import_after_export_is_the_identity(tmp_path_factory, definition, words, first_id):
    directory = tmp_path_factory.mktemp("identity")
    sentence = f"[Maker.NP.Ext {words[0]}/NN1 ] " + " ".join(f"*{word}/VVD" for word in words)
    frame = {
        "definition": definition,
        "fes": "Maker",
        "lus": {f"{word}.v": [sentence] for word in words},
    }
    write_release(directory / "in", FRAMES | {"Made_up": frame}, first_id=first_id)
    with import_into_new_database(directory / "in") as db:
        db.export_framenet(directory / "out")
        with import_into_new_database(directory / "out") as imported:
            assert read_views(imported) == read_views(db)
            for table in "frame", "frame_element", "lexical_unit", "sentence", "semantic_type":
                query = f"SELECT * FROM {table}"
                assert Counter(row[2:] for row in imported.sql(query).rows) == Counter(
                    row[2:] for row in db.sql(query).rows
                )


def test_attributes_keep_their_namespaces_and_line_ends():
    values = {"{urn:a}x": "1\n2", "{http://www.w3.org/XML/1998/namespace}lang": "nl", "y": '"<'}
    assert dict(etree.fromstring(xml_writer.format_element("e", values)).items()) == values


def read_blocks(path):
    text = path.read_text("utf-8")
    return [[line.split("\t") for line in block.splitlines()] for block in text.split("\n\n")[:-1]]


def test_conll_has_each_annotation_once(curated, tmp_path):
    curated.export_conll(tmp_path / "all.conll")
    blocks = read_blocks(tmp_path / "all.conll")
    assert {len(row) for block in blocks for row in block} == {15}
    by_text = {" ".join(row[1] for row in block): block for block in blocks}
    assert len(by_text) == len(blocks) == 9
    assert [(row[1], *row[12:]) for row in by_text["The fox slew a < hen > , sadly ."]][:5] == [
        ("The", "_", "_", "B-Killer"),
        ("fox", "_", "_", "I-Killer"),
        ("slew", "slay.v", "Killing", "O"),
        ("a", "_", "_", "B-Victim"),
        ("<", "_", "_", "I-Victim"),
    ]
    first_row = by_text["Cops arrested the thieves"][0]
    assert first_row[3:6] + first_row[14:] == ["cop", "NN2", "NN2", "S-Authorities"]
    for part, count in ("fulltext", 2), ("exemplars", 7):
        curated.export_conll(tmp_path / part, part=part)
        assert len(read_blocks(tmp_path / part)) == count
    assert "'sample'" in (tmp_path / "all.conll.credits.txt").read_text("utf-8")


def test_rdflib_reads_the_ontolex(curated, tmp_path):
    curated.export_ontolex(tmp_path / "out.ttl", base="https://example.org/fn/")
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    query = """SELECT ?word ?frame ?definition {
        ?entry ontolex:canonicalForm/ontolex:writtenRep ?word ; ontolex:sense ?lu .
        ?lu ontolex:isLexicalizedSenseOf/skos:prefLabel ?frame .
        OPTIONAL { ?lu skos:definition ?definition } }"""
    actual = [tuple(str(value or "") for value in row) for row in graph.query(query)]
    stored = curated.sql("SELECT lemma, frame, definition FROM lexical_units").rows
    assert sorted(actual) == sorted(stored)
    assert len(list(graph.subject_objects(rdflib.SKOS.broader))) == 3
    assert "'sample'" in next(graph.objects(None, rdflib.DCTERMS.rights))
    with pytest.raises(resource_db.UsageError, match="not an IRI"):
        curated.export_ontolex(tmp_path / "other.ttl", base="no iri>")


def find_schema_errors(root, schemas, pattern, names):
    """Return (file name, error type) for the schema violations in the files `names`."""
    schema = etree.XMLSchema(file=str(schemas / f"{SCHEMAS[pattern]}.xsd"))
    errors = set()
    for path in root.glob(pattern):
        if path.name in names and not schema.validate(etree.parse(path)):
            errors |= {(path.name, error.type_name) for error in schema.error_log}
    return errors


def read_valences(path):
    return {(annotation, *units) for annotation, units in read_table_patterns(path)}


def test_real_framenet_survives_a_round_trip(real, nltk_data, tmp_path, open_nltk_reader):
    berkeley, export = nltk_data / "corpora" / "framenet_v17", tmp_path / "out"
    real.backup(tmp_path / "copy.db")
    with resource_db.open(tmp_path / "copy.db") as db:
        db.accept(
            "Killing",
            "zap.v",
            definition=SPECIAL_CHARACTER_TEXT,
            examples=["[Rays]Cause *zap* [us]Victim"],
        )
        db.define_frame("Culling", "A Killer thins a herd.", parent="Killing", seeds=["cull.v"])
        db.retract("Giving", "gift.n")
        db.export_framenet(export)
        with import_into_new_database(export) as imported:
            assert read_views(imported) == read_views(db)
            assert imported.info()[0].licence == db.info()[0].licence

    original_names = {path.name for path in berkeley.glob("lu/*.xml")}
    exported_names = {path.name for path in export.glob("lu/*.xml")}
    sample = set(random.Random(0).sample(sorted(original_names & exported_names), 1000))
    for pattern in SCHEMAS:
        names = (
            sample | (exported_names - original_names)
            if "lu/" in pattern
            else {path.name for path in export.glob(pattern)}
        )
        exported_errors, original_errors = (
            find_schema_errors(root, berkeley / "schema", pattern, names)
            for root in (export, berkeley)
        )
        assert exported_errors <= original_errors, pattern
    # Berkeley's tables differ from its own annotations now and then: see docs/queries.md.
    written, original = (
        set().union(*(read_valences(root / "lu" / name) for name in sample))
        for root in (export, berkeley)
    )
    assert len(written & original) > 0.99 * max(len(written), len(original))

    framenet = open_nltk_reader(export)
    assert (len(framenet.frames()), len(framenet.lus())) == (1222, 13_572 + 2 - 1)
    assert framenet.lus(r"^zap\.v", frame="Killing")[0].exemplars[0].text == "Rays zap us"
    assert len(framenet.lus(r"^slay\.v")[0].exemplars) == 30
    assert len(framenet.docs()) == 107
    assert framenet.docs()[0].sentence[0].text
