"""Import of FrameNet releases: their contents, faults and formats."""

import re
import shutil
import zipfile
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

import resource_db
from resource_db import InputError
from resource_db.framenet import records
from resource_db.framenet.annotation_markup import parse_example
from resource_db.framenet.formats import registry
from resource_db.framenet.formats.release_reader import SentenceGroup
from resource_db.framenet.layers import build_layers
from tests.db.contents import read_all_rows

FILLER_QUERY = "SELECT fe, text, rank, null_instantiation FROM fillers WHERE annotation_id = 100012"


def replace_in_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def find_kill_unit_file(release):
    return next(path for path in (release / "lu").iterdir() if "hunter" in path.read_text("utf-8"))


def test_a_sentence_in_a_full_text_and_an_lu_file_is_stored_once(empty_db, release):
    details = empty_db.import_framenet(release).resource.details
    counts = {key: details[key] for key in ("frames", "lexical_units", "sentences", "annotations")}
    assert counts == {"frames": 5, "lexical_units": 15, "sentences": 8, "annotations": 8}
    query = "SELECT subcorpus FROM annotation WHERE source_id = 100002 AND in_document"
    assert empty_db.sql(query).rows == [("sample",)]


def test_different_sentences_that_share_an_id_are_both_kept(empty_db, release):
    replace_in_file(release / "fulltext" / "Tales__tale.xml", "hunter", "farmer")
    empty_db.import_framenet(release)
    query = "SELECT text FROM fillers WHERE annotation_id = 100002 AND fe = 'Killer' ORDER BY 1"
    assert empty_db.sql(query).rows == [("The farmer",), ("The hunter",)]


def test_offsets_count_characters_and_include_their_end(db):
    assert sorted(db.sql(FILLER_QUERY).rows) == [
        ("Killer", "by soldiers", 1, None),
        ("Victim", "The king of Åland", 1, None),
    ]


def test_unusual_labels_are_kept_and_bad_spans_reported(empty_db, release, notes):
    label = '<label end="39" start="29" name="Killer"/>'
    replace_in_file(
        find_kill_unit_file(release),
        label,
        f'{label}{label}<label start="18" end="20" name="Killer"/>'
        '<label end="3" start="9" name="Place"/><label end="999" start="0" name="Cause"/>'
        '<label itype="INI" name="Instrument"/></layer>'
        '<layer rank="2" name="FE"><label end="16" start="12" name="Place"/>',
    )
    empty_db.import_framenet(release)
    assert sorted(empty_db.sql(FILLER_QUERY).rows, key=str) == [
        ("Cause", None, 1, None),
        ("Instrument", None, 1, "INI"),
        ("Killer", "by soldiers", 1, None),
        ("Killer", "by soldiers", 1, None),
        ("Killer", "was", 1, None),
        ("Place", "Åland", 2, None),
        ("Place", None, 1, None),
        ("Victim", "The king of Åland", 1, None),
    ]
    assert "2 labels are reversed or outside their sentence, and mark nothing." in notes.messages
    query = "SELECT count FROM exemplars WHERE verb = 'kill' AND noun = 'soldier'"
    assert empty_db.sql(query).rows == [(1,)]


def test_an_annotation_without_a_target_keeps_its_roles(empty_db, release):
    replace_in_file(find_kill_unit_file(release), '<label end="27" start="22" name="Target"/>', "")
    empty_db.import_framenet(release)
    (sentence,) = [row for row in empty_db.sentences(lu="kill.v") if row.annotation_id == 100012]
    assert sentence.marked == "[The king of Åland]Victim was killed [by soldiers]Killer ."


def test_a_full_text_may_use_an_lu_without_a_file_or_an_entry(empty_db, release, notes):
    shutil.rmtree(release / "lu")
    text = release / "fulltext" / "Tales__tale.xml"
    unlisted = re.sub(
        r'luID="\d+" luName="murder.v"', 'luID="999" luName="off.v"', text.read_text()
    )
    text.write_text(unlisted)
    empty_db.import_framenet(release)
    assert [sentence.lu for sentence in empty_db.sentences(frame="Killing")] == ["kill.v", "off.v"]
    assert any("no frame lists" in note for note in notes.messages)


def test_problem_lus_are_kept_but_give_no_exemplars(db):
    assert [(unit.status, unit.annotations) for unit in db.lu("waste.v")] == [("Problem", 1)]
    assert db.sql("SELECT * FROM exemplars WHERE verb = 'waste'").rows == []


def test_frames_only_release_with_long_ids_and_another_namespace_is_imported(empty_db, tmp_path):
    (tmp_path / "nl" / "frame").mkdir(parents=True)
    (tmp_path / "nl" / "frame" / "Killing.xml").write_text(
        '<fn:frame xmlns:fn="urn:x" xmlns:o="urn:o" name="Killing" ID="1591954417341" o:by="a">'
        '<fn:lexUnit ID="1591954417342" name="Doden.v" POS="V" provenance="manual"/>'
        '<fn:lexUnit ID="1591954417343" name="executie" POS="N"/></fn:frame>'
    )
    resource = empty_db.import_framenet(tmp_path / "nl", language="nl").resource
    assert (resource.language, resource.lexicon) == ("nl", "framenet-nl")
    assert empty_db.sql("SELECT lu, lemma, pos, lu_id FROM lexical_units ORDER BY 2").rows == [
        ("Doden.v", "doden", "v", 1591954417342),
        ("executie", "executie", "n", 1591954417343),
    ]


def test_zip_and_directory_give_the_same_rows_on_either_engine(
    empty_db, location, release, tmp_path
):
    empty_db.import_framenet(shutil.make_archive(release, "zip", tmp_path, "sample"))
    with resource_db.open(tmp_path / "directory.db", create=True) as other:
        other.import_framenet(release)
    assert read_all_rows(location) == read_all_rows(tmp_path / "directory.db")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</lexUnit>", "", r"line \d+: the XML is malformed"),
        ('start="29"', 'start="x"', r"line \d+: <label> has an offset"),
        ('start="29"', f'start="{10**30}"', r"line \d+: <label> has an offset"),
        ('ID="100012"', 'ID="99999999999999999999"', "not a 64-bit integer"),
        ("<lexUnit ", '<!DOCTYPE lexUnit [<!ENTITY a "b">]><lexUnit ', "DOCTYPE"),
        ("<definition>", "<a>" * 5000, "depth"),
    ],
)
def test_malformed_file_is_named_and_nothing_is_imported(
    empty_db, location, lin, release, old, new, cause
):
    empty_db.import_thesaurus(lin)
    before, path = read_all_rows(location), find_kill_unit_file(release)
    replace_in_file(path, old, new)
    with pytest.raises(InputError, match=rf"{path.name}.*{cause}"):
        empty_db.import_framenet(release)
    assert read_all_rows(location) == before


def test_a_repeated_frame_names_both_files(empty_db, release):
    shutil.copy(release / "frame" / "Killing.xml", release / "frame" / "Killing copy.xml")
    with pytest.raises(InputError, match=r"Killing\.xml: .* already used in Killing copy"):
        empty_db.import_framenet(release)


def test_invalid_paths_and_archives_are_rejected(empty_db, tmp_path, lin):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("frame/A.xml", bytes(2**26 + 1))
    with zipfile.ZipFile(tmp_path / "escape.zip", "w") as archive:
        archive.writestr(f"../..{tmp_path}/escaped", "x")
        archive.writestr("frame/A.xml", "<frame")
    for name, cause in {
        "absent": "no such file",
        "lin": "not a FrameNet release",
        "cut.zip": "cannot be read as a zip",
        "bomb.zip": "past the limit",
        "escape.zip": r"escape\.zip/frame/A\.xml, line 1",
    }.items():
        with pytest.raises(InputError, match=cause):
            empty_db.import_framenet(tmp_path / name)
    assert not (tmp_path / "escaped").exists()


@dataclass
class MarkupReader:
    """A `ReleaseReader` for a text file that holds one marked example of `slay.v`."""

    path: Path

    @classmethod
    def can_read(cls, path):
        return path.suffix == ".marked"

    @classmethod
    def open(cls, path):
        return nullcontext(cls(path))

    def list_source_files(self):
        return [self.path]

    def read_version(self):
        return "2"

    def read_licence(self, language):
        return "CC0"

    def read_lexicon(self, reporter):
        unit = records.LexicalUnit(id=2, name="slay.v", pos="V", status="Created", definition="")
        frame = records.Frame(id=1, name="Killing", markup="", lexical_units=[unit])
        return records.Lexicon(
            frames=[frame], semantic_types=[], relation_types=[], relations=[], documents=[]
        )

    def list_sentence_tasks(self):
        return [partial(read_marked_sentence, self.path)]


def read_marked_sentence(path):
    example = parse_example(path.read_text())
    annotation = records.AnnotationSet(
        id=3, lu_id=2, status="MANUAL", layers=build_layers(example, {}), attributes={}
    )
    sentence = records.ReleaseSentence(
        id=4, text=example.sentence, subcorpus="", annotations=[annotation], attributes={}
    )
    return [SentenceGroup(None, [sentence])]


def test_registered_reader_imports_another_format(empty_db, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "RELEASE_READERS", [MarkupReader, *registry.RELEASE_READERS])
    marked = "[The fox]Killer *slew* [[two]Count hens]Victim [DNI]Place"
    (tmp_path / "killing.marked").write_text(marked)
    resource = empty_db.import_framenet(tmp_path / "killing.marked").resource
    assert (resource.version, resource.licence) == ("2", "CC0")
    assert [sentence.marked for sentence in empty_db.sentences("Killing")] == [marked]
