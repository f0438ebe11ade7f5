"""`train`, `propose` and `assign` on the sample FrameNet, which is too small to grow trees from."""

import csv
import json

import pytest

import resource_db
from resource_db import NotFoundError, UsageError
from resource_db.db.records import ResourceKind
from resource_db.proposals import runs
from resource_db.proposals.records import RunMetadata
from resource_db.text.spelling_variants import VariantFilter, have_similar_spelling
from resource_db.text.words import Word
from tests.samples.framenet import FRAMES, write_release
from tests.samples.wordnet import SYNSETS, write_verbnet, write_wordnet


@pytest.fixture
def trained(db, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.import_classes(write_verbnet(tmp_path / "verbnet"))
    db.train()
    return db


def list_words(candidates):
    return [candidate.word for candidate in candidates]


def get_probabilities(db, frame):
    return {candidate.word: candidate.probability for candidate in db.propose(frame)}


def test_candidate_has_evidence_and_run_version(trained):
    slay = next(
        candidate for candidate in trained.propose("killing", 6) if candidate.word == "slay.v"
    )
    assert (slay.frame, slay.status, slay.evidence.sense) == ("Killing", "open", "slay.v.01")
    assert (slay.evidence.gloss, slay.evidence.nearest[0]) == ("kill on purpose", "murder.v")
    assert "synonym of murder.v" in slay.evidence.links
    run = next(resource for resource in trained.info() if resource.kind == ResourceKind.MODEL)
    assert slay.run == run.version
    assert list(RunMetadata.from_resource(run).input_checksums) == [
        "sample",
        "wn",
        "lin",
        "verbnet",
    ]
    assert not trained.train().changed


def test_propose_assign_and_candidates_view_agree(trained):
    proposed = {(candidate.frame, candidate.word): candidate for candidate in trained.propose()}
    assigned = {
        (candidate.frame, candidate.word): candidate
        for candidate in trained.assign([word for _, word in proposed])
    }
    assert len(proposed) > 50
    for pair, candidate in proposed.items():
        assert assigned[pair].probability == candidate.probability
        assert assigned[pair].evidence == candidate.evidence
    rows = trained.sql("SELECT frame, lemma || '.' || pos, probability FROM candidates").rows
    assert {row[:2]: row[2] for row in rows} == {
        pair: candidate.probability for pair, candidate in proposed.items()
    }


def test_list_excludes_lus_names_inflections_and_spelling_variants(trained):
    assert not {"kill.v", "murder.v", "cain.n", "slew.v", "cat.n"} & set(
        get_probabilities(trained, "Killing")
    )
    assert len({"subsidize.v", "subsidise.v"} & set(get_probabilities(trained, "Giving"))) == 1


def test_list_excludes_problem_lus_capitalized_senses_and_forms_of_lus(empty_db, tmp_path):
    lus = FRAMES["Killing"]["lus"] | {"slay.v!": [], "louse.n": []}
    frames = FRAMES | {"Killing": FRAMES["Killing"] | {"lus": lus}}
    synsets = SYNSETS | {
        "murder.n": ("murder murdering homicide Hit", "the killing of a victim", "+murder.v"),
        "hit.n": ("hit", "a song that sells", ""),
        "louse.n": ("louse lice vermin", "a pest that kills", "+kill.v"),
        "murder.v": ("murder slay assassinate kill_for kill_off", "kill on purpose", "@kill.v"),
    }
    wordnet = write_wordnet(tmp_path / "wn", synsets)
    (wordnet / "noun.exc").write_text("lice louse\n")
    empty_db.import_framenet(write_release(tmp_path / "release", frames))
    empty_db.import_wordnet(wordnet)
    empty_db.train()
    candidates = set(get_probabilities(empty_db, "Killing"))
    assert {"assassinate.v", "homicide.n", "vermin.n", "kill off.v"} <= candidates
    assert not {"slay.v", "murdering.n", "hit.n", "lice.n", "kill for.v"} & candidates
    assert [candidate.frame for candidate in empty_db.assign(["murdering.n", "hit.n"], 1)] == [
        "Killing"
    ] * 2


def test_capitalized_word_is_listed_only_in_frames_with_capitalized_lus(empty_db, tmp_path):
    days = "Monday", "Tuesday", "Friday"
    lus = {"Monday.n": [], "Tuesday.n": []}
    frames = FRAMES | {"Days": FRAMES["Killing"] | {"id": 99, "lus": lus}}
    synsets = SYNSETS | {"day.n": ("weekday", "a day", " ".join(f"~{day}.n" for day in days))}
    synsets |= {f"{day}.n": (day, "a day of the week", "@day.n") for day in days}
    (tmp_path / "diary.txt").write_text("They met on Friday again.\n" * 5)
    empty_db.import_framenet(write_release(tmp_path / "release", frames))
    empty_db.import_wordnet(write_wordnet(tmp_path / "wn", synsets))
    empty_db.import_corpus(tmp_path / "diary.txt")
    empty_db.train()
    assert [candidate.frame for candidate in empty_db.propose() if candidate.lemma == "friday"] == [
        "Days"
    ]


@pytest.mark.parametrize(
    ("pair", "is_variant"),
    {
        **dict.fromkeys(["imbed embed", "cigaret cigarette", "loth loath"], True),
        **dict.fromkeys(["barbecue barbeque", "mustache moustache"], True),
        **dict.fromkeys(["mom mama", "slay slaughter", "killer filler", "kill kill"], False),
    }.items(),
)
def test_irregular_spelling_variants_are_detected(pair, is_variant):
    assert have_similar_spelling(*pair.split()) is is_variant


def test_english_spelling_rules_apply_only_to_english():
    verbs = [Word("moeten", "v"), Word("meten", "v")]
    assert list(VariantFilter("en").find_distinct_indexes(verbs, [])) == [0]
    assert list(VariantFilter("nl").find_distinct_indexes(verbs, [])) == [0, 1]
    assert list(VariantFilter("nl").find_distinct_indexes(verbs, verbs[:1])) == [1]


def test_run_of_other_method_version_is_reported_as_outdated(trained, notes, monkeypatch):
    monkeypatch.setattr(runs, "METHOD_VERSION", "next")
    assert trained.propose("Killing")
    assert "older than this version of Framelex. Run `framelex train`" in notes.messages[-1]
    with pytest.raises(UsageError, match="framelex train"):
        trained.propose(seeds=["deadly.a"])
    assert trained.train().changed
    assert trained.propose(seeds=["deadly.a"])


def test_filters_restrict_candidates(trained):
    unfiltered = trained.propose("Giving")
    assert trained.propose("Giving", pos="n") == [
        candidate for candidate in unfiltered if candidate.pos == "n"
    ]
    probable = trained.propose("Giving", min_probability=0.3)
    assert [] != probable == [candidate for candidate in unfiltered if candidate.probability >= 0.3]
    new_candidates = trained.propose("Giving", new_only=True)
    assert (
        unfiltered
        != new_candidates
        == [candidate for candidate in unfiltered if not candidate.evidence.known_in]
    )
    assert trained.propose("Giving", min_frequency=1) == []


def test_assign_returns_a_row_for_every_word(trained):
    query_words = ["Grant", "detained", "kill.v", "pebble.n", "zzyzx", "zz\0"]
    results = [
        candidate for candidate in trained.assign(query_words, 1) if candidate.lemma != "pebble"
    ]
    assert [
        (candidate.word, candidate.frame, candidate.status)
        for candidate in results
        if candidate.lemma != "kill"
    ] == [
        ("grant.n", "Giving", "open"),
        ("grant.v", "Giving", "open"),
        ("detain.v", "Arrest", "open"),
        ("zzyzx", None, "unknown word"),
        ("zz\0", None, "unknown word"),
    ]
    assert trained.assign("pebble.n")[0].status == "no frame fits"


def test_assign_limit_counts_candidates_after_the_lus(trained):
    rows = trained.assign("kill.v")
    assert [candidate.frame for candidate in rows if candidate.status == "lu"] == [
        "Killing",
        "Process_stop",
    ]
    assert len(rows) > 3
    assert trained.assign("kill.v", 1) == rows[:3]


def test_unlisted_phrase_is_ranked_by_its_parts(trained):
    assert trained.assign("murder off.v")[0].frame == "Killing"


def test_decision_removes_candidate_and_shifts_similar_words(trained):
    before = get_probabilities(trained, "Process_stop")
    trained.accept("Process_stop", "halt.v")
    trained.reject("Process_stop", "deadly.a")
    trained.defer("Process_stop", "drown.v")
    after = {candidate.word: candidate for candidate in trained.propose("Process_stop")}
    assert not {"halt.v", "deadly.a", "drown.v"} & set(after)
    assert after["stop.v"].probability > before["stop.v"]
    assert after["stop.v"].evidence.lifted_by == ["halt.v"]
    assert after["fatal.a"].probability < before["fatal.a"]
    assert after["fatal.a"].evidence.lowered_by == ["deadly.a"]
    for word in "stop.v", "fatal.a":
        assigned = {candidate.frame: candidate.probability for candidate in trained.assign(word)}
        assert assigned["Process_stop"] == after[word].probability
    assert "Process_stop" not in [candidate.frame for candidate in trained.assign("deadly.a")]
    assert "drown.v" in list_words(trained.propose("Process_stop", deferred=True))
    for _ in range(3):
        trained.undo()
    assert get_probabilities(trained, "Process_stop") == before


def test_training_learns_from_the_expanded_lexicon(trained):
    before = get_probabilities(trained, "Arrest").get("fatal.a", 0)
    trained.accept("Arrest", "deadly.a")
    trained.retract("Giving", "gift.n")
    assert trained.train().changed
    fatal = next(
        candidate for candidate in trained.propose("Arrest") if candidate.word == "fatal.a"
    )
    assert fatal.probability > before
    assert (fatal.evidence.nearest[0], fatal.evidence.lifted_by) == ("deadly.a", [])
    candidates = trained.propose("Giving")
    assert "gift.n" not in [
        *list_words(candidates),
        *(lu for candidate in candidates for lu in candidate.evidence.nearest),
    ]


def test_seeds_and_newly_defined_frame_get_candidates(trained):
    assert list_words(trained.propose(seeds=["deadly"], limit=1)) == ["fatal.a"]
    trained.define_frame(
        "Lethality", "Something can end a life.", parent="Killing", seeds=["deadly.a"]
    )
    assert list_words(trained.propose("Lethality", 1)) == ["fatal.a"]
    with pytest.raises(NotFoundError, match=r"Did you mean deadly\.a"):
        trained.propose(seeds=["deadli.a"])


def test_frame_without_lus_is_ranked_by_its_definition(empty_db, tmp_path):
    frames = FRAMES | {"Stone": {"definition": "A Thing is a small smooth stone.", "fes": "Thing"}}
    empty_db.import_framenet(write_release(tmp_path / "release", frames))
    empty_db.import_wordnet(write_wordnet(tmp_path / "wn"))
    empty_db.train()
    assert list_words(empty_db.propose("Stone", 1)) == ["pebble.n"]


def test_framenet_alone_trains_and_new_input_outdates_the_run(empty_db, release, lin, notes):
    empty_db.import_framenet(release)
    with pytest.raises(NotFoundError, match="Run `framelex train`"):
        empty_db.propose("Killing")
    empty_db.train()
    assert "slay.v" not in get_probabilities(empty_db, "Killing")
    empty_db.import_thesaurus(lin)
    empty_db.assign("kill.v")
    assert "older than its resources (lin). Run `framelex train`" in notes.messages[-1]
    empty_db.train()
    assert "slay.v" in list_words(empty_db.propose("Killing", 3))
    empty_db.remove("lin")
    assert "slay.v" in list_words(empty_db.propose("Killing", 3))


def test_invalid_arguments_are_rejected(trained):
    with pytest.raises(NotFoundError, match="Did you mean Killing"):
        trained.propose("Kiling")
    for arguments in {"pos": "verbs"}, {"min_probability": 2}, {"seeds": ["slay.v"]}, {"limit": -1}:
        with pytest.raises(UsageError):
            trained.propose("Killing", **arguments)
    with pytest.raises(UsageError, match="empty"):
        trained.assign([" "])


def test_both_engines_propose_the_same(
    sqlite_location, postgresql_location, release, lin, tmp_path
):
    results = []
    for location in sqlite_location, postgresql_location:
        with resource_db.open(location, create=True) as db:
            db.import_framenet(release)
            db.import_thesaurus(lin)
            db.import_wordnet(write_wordnet(tmp_path / "wn"))
            db.train()
            results.append(db.propose() + db.assign(["grant", "slay.v"]))
    assert [] != results[0] == results[1]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.tsv", "sheet.xlsx", "all.json"])
def test_export_is_complete_and_overwrites_only_with_force(trained, tmp_path, name):
    path = tmp_path / name
    assert trained.export_candidates(path, ["Killing", "Giving"], 3) == 6
    with pytest.raises(UsageError, match="--force"):
        trained.export_candidates(path)
    if name == "all.json":
        assert json.loads(path.read_text())[0]["evidence"]["nearest"]
    else:
        assert trained.import_decisions(path) == []


def test_sheet_has_a_sentences_column_only_when_it_is_filled(trained, tmp_path):
    (corpus := tmp_path / "text.txt").write_text("They slay the wolves.", encoding="utf-8")
    trained.import_corpus(corpus)
    for count, expected in (0, {None}), (1, {"", "They slay the wolves."}):
        trained.export_candidates(path := tmp_path / f"{count}.tsv", "Killing", sentences=count)
        rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
        assert {row.get("sentences") for row in rows} == expected


def test_completed_sheet_imports_as_decisions(trained, tmp_path):
    trained.export_candidates(path := tmp_path / "sheet.csv", "Killing", 3)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    candidates = trained.propose("Killing")
    rows[0]["verdict"], rows[1]["verdict"] = "accept", "reject"
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    decided = {
        (decision.lemma, decision.verdict, decision.run)
        for decision in trained.import_decisions(path)
    }
    run = candidates[0].run
    assert decided == {(candidates[0].lemma, "accept", run), (candidates[1].lemma, "reject", run)}


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_propose_and_assign_commands(trained, framelex, tmp_path):
    rows = framelex.json("propose", "Killing", "Giving", "--limit", 2)
    assert [row["frame"] for row in rows] == ["Killing", "Killing", "Giving", "Giving"]
    assert {"lemma", "pos", "probability", "evidence"} <= set(rows[0])
    table = framelex("propose", "Arrest")
    assert "detain.v" in table.stdout
    assert "turns weak" in table.stderr
    (path := tmp_path / "words.txt").write_text("slay.v\r\n\r\nzzyzx\r\n")
    rows = framelex.json("assign", "--input", path, "--limit", 1)
    assert [(row["lemma"], row["frame"]) for row in rows] == [("slay", "Killing"), ("zzyzx", None)]
    assert "one of the three" in framelex.error("propose")
    assert "absent.txt" in framelex.error("assign", "--input", tmp_path / "absent.txt")


def test_real_data_yields_expected_candidates(real):
    candidates = real.propose("Killing", 40)
    assert "strangle.v" in list_words(candidates[:20])
    assert "murderous.a" in list_words(candidates)
    assert all(candidate.evidence.nearest for candidate in candidates)
    first = {
        candidate.word: candidate.frame
        for candidate in real.assign(["defame.v", "braise.n", "photosynthesis.n"], 1)
    }
    assert first["defame.v"] == "Judgment_communication"
