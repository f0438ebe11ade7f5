"""Exports keep users' files, and write each sentence in the form that parsers read."""

import copy

import pytest
from lxml import etree

import resource_db
from resource_db import UsageError
from resource_db.files.directories import MANIFEST_NAME
from tests.samples.framenet import write_release


@pytest.fixture
def sample_db(sqlite_location, release, lin, notes):
    with resource_db.open(sqlite_location, create=True, report=notes) as db:
        db.import_framenet(release)
        db.import_thesaurus(lin)
        yield db


@pytest.mark.parametrize("has_manifest", [True, False])
def test_forced_export_keeps_users_files(sample_db, tmp_path, notes, has_manifest):
    output = tmp_path / "out"
    sample_db.export_framenet(output)
    if not has_manifest:
        (output / MANIFEST_NAME).unlink()
    user_files = [output / name for name in ("frame/Draft.xml", "lu/notes.docx", "plan.txt")]
    for path in user_files:
        path.write_text("mine")
    sample_db.accept("Killing", "slay.v")
    for _ in range(2):
        sample_db.export_framenet(output, force=True)
    assert [path.read_text() for path in user_files] == ["mine"] * 3
    assert "slay.v" in (output / "frame" / "Killing.xml").read_text("utf-8")
    kept_files_note, findings_note = notes.messages[-2:]
    assert "3, such as frame/Draft.xml" in kept_files_note
    assert "0 errors and 2 warnings" in findings_note


def test_forced_export_deletes_its_own_stale_files(sample_db, tmp_path):
    output = tmp_path / "out"
    sample_db.export_framenet(output)
    file_count = len(list(output.glob("lu/*")))
    sample_db.retract("Giving", "gift.n")
    sample_db.export_framenet(output, force=True)
    assert len(list(output.glob("lu/*"))) == file_count - 1


def test_forced_export_refuses_to_overwrite_a_user_file_with_the_same_name(sample_db, tmp_path):
    output = tmp_path / "out"
    sample_db.export_framenet(output)
    (output / "frame" / "Draft.xml").write_text("mine")
    sample_db.define_frame("Draft", definition="A draft.", elements=["Author"])
    with pytest.raises(UsageError, match=r"Draft\.xml, which no export wrote"):
        sample_db.export_framenet(output, force=True)
    assert (output / "frame" / "Draft.xml").read_text() == "mine"


def test_forced_export_refuses_the_original_release(sample_db, release):
    with pytest.raises(UsageError, match="not an export"):
        sample_db.export_framenet(release, force=True)


def test_forced_thesaurus_export_keeps_users_files(sample_db, tmp_path):
    sample_db.export_thesaurus(tmp_path / "out")
    (tmp_path / "out" / "similar.lsp").write_text("mine")
    sample_db.export_thesaurus(tmp_path / "out", force=True)
    assert (tmp_path / "out" / "similar.lsp").read_text() == "mine"


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("evaluate_induction", ()),
        ("evaluate_fit", ("absent.csv",)),
        ("evaluate_frameness", ()),
        ("frame_map", (["Killing"],)),
    ],
)
def test_existing_plot_is_refused_before_any_work(sample_db, tmp_path, method, arguments):
    plot = tmp_path / "plot.png"
    plot.write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        getattr(sample_db, method)(*arguments, plot=plot)
    assert plot.read_text() == "mine"


def write_doubly_annotated_release(root):
    """`Warm milk` has no O tag. A second annotation of `cup.n` cuts `teacups` in two."""
    sentences = [
        "[Contents.AJP.Dep Warm/AJ0 ] [Dish.N.Dep *cups/NN2 ]",
        "[Contents.N.Dep Milk/NN1 ] *cups/NN2 and/CJC teacups/NN2",
    ]
    units = {"bowl.n": ["A/AT0 *bowl/NN1"], "cup.n": sentences}
    write_release(root, {"Crockery": {"definition": ".", "fes": "Dish Contents", "lus": units}}, [])
    for path in root.glob("lu/*.xml"):
        tree = etree.parse(path)
        if tree.getroot().get("name") == "cup.n":
            sentence = tree.findall(".//{*}sentence")[-1]
            second = copy.deepcopy(sentence[-1])
            second.set("ID", "7")
            second.find("{*}layer[@name='Target']/{*}label").attrib.update(
                {"start": "17", "end": "20"}
            )
            sentence.append(second)
            tree.write(path)
    return root


@pytest.fixture
def crockery_db(empty_db, tmp_path):
    empty_db.import_framenet(write_doubly_annotated_release(tmp_path / "crockery"))
    return empty_db


def read_blocks(path):
    blocks = path.read_text("utf-8").split("\n\n")[:-1]
    return [[line.split("\t") for line in block.splitlines()] for block in blocks]


def test_sentence_with_two_annotations_of_one_lu_is_written_once(crockery_db, tmp_path):
    crockery_db.export_framenet(tmp_path / "out")
    roots = [etree.parse(path).getroot() for path in tmp_path.glob("out/lu/*.xml")]
    (root,) = [root for root in roots if root.get("name") == "cup.n"]
    set_counts = [
        len(sentence.findall("{*}annotationSet")) for sentence in root.iter("{*}sentence")
    ]
    assert (set_counts, root.get("totalAnnotated")) == ([2, 3], "3")


def test_conll_has_one_tokenisation_per_sentence(crockery_db, tmp_path):
    crockery_db.export_conll(tmp_path / "out.conll", part="exemplars")
    texts = [" ".join(row[1] for row in block) for block in read_blocks(tmp_path / "out.conll")]
    assert texts == ["Milk cups and tea cups"] * 2


def test_conll_starts_with_a_block_that_has_an_outside_tag(crockery_db, tmp_path):
    crockery_db.retract("Crockery", "bowl.n")
    crockery_db.export_conll(tmp_path / "out.conll")
    has_outside_tag = [
        any(row[14] == "O" for row in block) for block in read_blocks(tmp_path / "out.conll")
    ]
    assert has_outside_tag == [True, True, False]


def test_curators_example_has_a_label_for_each_token(sample_db, tmp_path):
    sample_db.accept("Killing", "slay.v", examples=["[Foxes]Killer *slay* [hens]Victim."])
    sample_db.export_framenet(tmp_path / "out")
    roots = [etree.parse(path).getroot() for path in tmp_path.glob("out/lu/*.xml")]
    (root,) = [root for root in roots if root.get("name") == "slay.v"]
    labels = root.findall(".//{*}layer[@name='PENN']/{*}label")
    text = root.findtext(".//{*}text")
    tokens = [text[int(label.get("start")) : int(label.get("end")) + 1] for label in labels]
    assert tokens == ["Foxes", "slay", "hens", "."]
