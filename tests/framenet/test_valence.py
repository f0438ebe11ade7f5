"""Valence patterns, on the sample and against the tables in Berkeley's LU files."""

import random
from collections import Counter

import pytest
from lxml import etree

from resource_db import NotFoundError, UsageError
from resource_db.framenet.spans import FrameAnnotation, Span
from resource_db.framenet.valence import derive_valence_units, matches_pattern, parse_pattern


def test_patterns_are_counted_by_lu(db):
    assert [(item.frame, item.pattern, item.count) for item in db.valence("kill.v")] == [
        ("Killing", "Instrument.PP[with].Dep Killer.NP.Ext Victim.NP.Obj", 1),
        ("Killing", "Killer.CNI Victim.NP.Ext", 1),
        ("Killing", "Killer.PP[by].Dep Victim.NP.Ext", 1),
    ]
    victims = [(row.pt, row.gf, row.count) for row in db.realizations("kill") if row.fe == "Victim"]
    assert victims == [("NP", "Ext", 2), ("NP", "Obj", 1)]
    assert db.valence("kill.v", "process_stop") == []


def test_a_pattern_finds_its_sentences(db):
    def find_targets(pattern, **options):
        sentences = db.sentences(pattern=pattern, **options)
        return sorted(item.sentence[slice(*item.target[0])] for item in sentences)

    assert (
        find_targets("Donor.NP.Ext Theme.NP.Obj")
        == find_targets("theme.np.obj DONOR")
        == ["donated"]
    )
    assert find_targets("Donor Theme.NP") == ["donated", "gave"]
    assert find_targets("Recipient.DNI") == find_targets("*.DNI") == ["donated"]
    assert (
        find_targets("Killer.PP")
        == find_targets("Killer.PP[by].Dep")
        == find_targets("Killer.*.Dep")
        == ["killed"]
    )
    assert find_targets("Killer.PP[with]") == []
    assert find_targets("*.NP *.NP *.NP") == ["gave"]
    assert find_targets("Killer.NP Victim.NP", exact=True) == ["murdered", "wasted"]
    assert find_targets("Killer.NP", fe="instrument") == ["killed"]
    assert find_targets("Killer.NP", lu="murder.v") == ["murdered"]
    assert len(find_targets("Victim", limit=2)) == 2


def test_example_without_syntax_gets_no_derived_phrase_type(db):
    db.accept("Killing", "slay.v", examples=["[Foxes]Killer *slay* [hens]Victim.NP.Obj"])
    assert [item.pattern for item in db.valence("slay.v")] == ["Killer Victim.NP.Obj"]
    assert db.sentences(pattern="Killer.INC") == []


def test_invalid_patterns_raise_errors_that_name_the_cause(db, notes):
    for pattern, message in [
        ("Donr.NP", "Did you mean Donor"),
        ("Donor.NP.Ext.Obj", "is not FE.PT.GF"),
        ("Donor " * 21, "at most 20"),
    ]:
        with pytest.raises((NotFoundError, UsageError), match=message):
            db.sentences(pattern=pattern)
    with pytest.raises(UsageError, match="needs a --pattern"):
        db.sentences("Giving", exact=True)
    assert db.sentences(pattern="Donor.PN.Subj Theme.NP") == []
    assert notes.messages[-2:] == [
        "sample has no phrase type 'pn', only CNI, DNI, NP, PP.",
        "sample has no grammatical function 'subj', only Dep, Ext, Obj.",
    ]


def test_each_pattern_unit_matches_a_different_filler():
    fillers = [
        Span("A", start=0, stop=2, text="we", pt="NP", gf="Ext"),
        Span("B", start=3, stop=9, text="to you", pt="PP", gf="Dep"),
    ]
    realized = derive_valence_units(FrameAnnotation("we to you", target=[], fillers=fillers), "v")
    assert matches_pattern(parse_pattern("*.*.Dep A"), realized, exact=True)
    assert not matches_pattern(parse_pattern("*.NP A"), realized)


@pytest.fixture(scope="module")
def released_ids(real):
    """Return the ids of the release's annotations. Berkeley's tables also count others."""
    return {
        str(annotation_id)
        for (annotation_id,) in real.sql("SELECT annotation_id FROM annotations").rows
    }


def read_berkeley_tables(path, released_ids):
    """Return the frame, the LU, and the counts of patterns and of FE realizations in `path`."""
    root, tables = etree.parse(path).getroot(), (Counter(), Counter())
    for table, tag in zip(tables, ("FEGroupRealization", "FERealization"), strict=True):
        for pattern in root.iterfind(f".//{{*}}{tag}/{{*}}pattern"):
            units = [
                (unit.get("FE"), unit.get("PT"), unit.get("GF"))
                for unit in pattern.iter("{*}valenceUnit")
            ]
            key = " ".join(".".join(unit).rstrip(".") for unit in sorted(units))
            table[key] += sum(item.get("ID") in released_ids for item in pattern.iter("{*}annoSet"))
    return root.get("frame"), root.get("name"), *(+table for table in tables)


def count_valences(db, frame, lu):
    patterns = Counter({item.pattern: item.count for item in db.valence(lu, frame)})
    realized = db.realizations(lu, frame)
    return patterns, Counter(
        {f"{row.fe}.{row.pt}.{row.gf}".rstrip("."): row.count for row in realized}
    )


@pytest.mark.parametrize("lu_id", [4344, 5344, 9052, 7221])
def test_real_lu_matches_berkeley_tables(real, nltk_data, released_ids, lu_id):
    frame, lu, *tables = read_berkeley_tables(
        nltk_data / f"corpora/framenet_v17/lu/lu{lu_id}.xml", released_ids
    )
    assert tables[0].total() > 20
    assert list(count_valences(real, frame, lu)) == tables
    for pattern, count in tables[0].items():
        assert len(real.sentences(frame, lu, pattern=pattern, exact=True)) == count, pattern


def test_a_rare_preposition_is_found_with_and_without_a_frame(real):
    all_sentences = real.sentences(pattern="*.PP[despite]")
    assert len(all_sentences) > 5
    for frame in {item.frame for item in all_sentences} | {"Self_motion"}:
        expected = [item for item in all_sentences if item.frame == frame]
        assert real.sentences(frame, pattern="*.PP[despite]") == expected


def test_real_counts_agree_with_berkeleys(real, nltk_data, released_ids):
    """Berkeley's tables omit a PP without a known preposition, so agreement is below 100%."""
    paths = sorted((nltk_data / "corpora/framenet_v17/lu").glob("lu*.xml"))
    match_count = total = 0
    for path in random.Random(0).sample(paths, 400):
        frame, lu, expected, _ = read_berkeley_tables(path, released_ids)
        actual = Counter({item.pattern: item.count for item in real.valence(lu, frame)})
        match_count += (actual & expected).total()
        total += max(actual.total(), expected.total())
    assert total > 5000
    assert match_count / total > 0.99
