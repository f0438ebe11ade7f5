"""A Dutch FrameNet on the sample's frames, from its start to its export."""

from importlib.util import find_spec

import pytest

import resource_db
from resource_db import InputError, NotFoundError, UsageError
from tests.conftest import skip_or_fail
from tests.samples.corpus import write_corpus
from tests.samples.wordnet import SYNSETS, write_wordnet

WORDNET = {
    "kill.v": "doden",
    "murder.v": "vermoorden",
    "drown.v": "verdrinken",
    "give.v": "geven",
    "donate.v": "schenken doneren",
    "arrest.v": "aanhouden oppakken",
    "murder.n": "moord",
    "gift.n": "geschenk",
    "cain.n": "Kaïn",
}
DICTIONARY = "word,english\nvermoorden,to murder\nombrengen,slay\nschenken,donate\nkiezel,pebble\n"


def write_text(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def get_words(candidates):
    return [candidate.word for candidate in candidates]


@pytest.fixture
def english_db(db, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    return db


@pytest.fixture
def omw_path(tmp_path):
    rows = [
        f"{index:08}-{name[-1]}\tnld:lemma\t{word}\n"
        for index, name in enumerate(SYNSETS, 1)
        for word in WORDNET.get(name, "").split()
    ]
    return write_text(tmp_path / "wn-data-nld.tab", "".join(rows))


@pytest.fixture
def dutch_db(english_db, omw_path, location, notes):
    english_db.import_wordnet(omw_path, language="nl")
    name = english_db.start("nl").name
    with resource_db.open(location, use=[name], report=notes) as database:
        yield database


def test_wordnet_projects_frames_with_evidence(english_db, dutch_db):
    assert dutch_db.frames() == english_db.frames()
    with pytest.raises(NotFoundError):
        dutch_db.lu("kill.v")
    results = {record.word: record for record in dutch_db.propose("Killing")}
    assert {"doden.v", "vermoorden.v", "moord.n"} <= set(list(results)[:4])
    assert not {"kaïn.n", "slay.v"} & set(results)
    evidence = results["vermoorden.v"].evidence
    assert (evidence.gloss, evidence.links[0]) == ("kill on purpose", "translates murder.v")
    # No English LU translates it, but drowning is a kind of killing.
    [best] = dutch_db.assign("verdrinken", 1)
    assert (best.frame, best.probability) == ("Killing", results["verdrinken.v"].probability)
    assert "slay.v" in get_words(english_db.propose("Killing"))


def test_untranslated_word_is_assigned_by_its_form(dutch_db):
    [compound, verb, unknown] = dutch_db.assign(["kindermoord", "wegschenken", "xyzzy"], 1)
    assert (verb.word, verb.frame) == ("wegschenken.v", "Giving")
    assert (compound.frame, compound.evidence.links[0]) == ("Killing", "ends in moord.n")
    assert (unknown.frame, unknown.status) == (None, "unknown word")


def test_cli_runs_from_dictionary_to_export(english_db, framelex, tmp_path):
    dictionary_path = write_text(tmp_path / "woorden.csv", DICTIONARY)
    seeds = write_text(tmp_path / "seeds.csv", "frame,word\nkilling,doden.v\n")
    stderr = framelex("start", "nl", "--dictionary", dictionary_path, "--seeds", seeds).stderr
    assert "framelex default framenet-nl" in stderr
    framelex("default", "framenet-nl")
    proposed = [row["lemma"] for row in framelex.json("propose", "Killing")]
    assert proposed[:2] == ["vermoorden", "ombrengen"]
    framelex("accept", "Killing", "vermoorden.v")
    assert framelex.json("assign", "vermoorden")[0]["status"] == "lu"
    assert "vermoorden" not in [row["lemma"] for row in framelex.json("propose", "Killing")]
    framelex("export", "framenet", tmp_path / "release")
    with resource_db.open(tmp_path / "other.db", create=True) as reopened_db:
        reopened_db.import_framenet(tmp_path / "release", language="nl")
        assert reopened_db.sql("SELECT frame, lu FROM lexical_units ORDER BY lu").rows == [
            ("Killing", "doden.v"),
            ("Killing", "vermoorden.v"),
        ]
    assert "no LU" in framelex.error("--use", "sample", "lu", "vermoorden.v")


def test_seeds_and_monolingual_space_suffice(db, location, tmp_path):
    vectors = "doden 1 .1 0\nwurgen .9 0 .1\ngeven 0 1 .1\nlenen .1 .9 0\ntafel 0 0 1\n"
    db.import_vectors(write_text(tmp_path / "nl.txt", vectors), language="nl")
    seeds = write_text(
        tmp_path / "seeds.csv", "frame,lemma,pos\nKilling,doden,v\nGiving,geven,verb\n"
    )
    db.start("nl", seeds=seeds)
    with resource_db.open(location, use=["framenet-nl"]) as dutch_db:
        [strangle, lend] = dutch_db.propose(["Killing", "Giving"], 1)
    assert (strangle.word, strangle.evidence.nearest, lend.word) == (
        "wurgen.v",
        ["doden.v"],
        "lenen.v",
    )


def test_corpus_provides_space_and_vocabulary_without_proper_names(db, location, tmp_path):
    path = write_corpus(tmp_path / "text.txt")
    write_text(path, path.read_text("utf-8").replace("murdered", "Murdered"))
    db.import_corpus(path, language="qaa")
    db.start("qaa", seeds=write_text(tmp_path / "seeds.csv", "frame,word\nKilling,killed.v\n"))
    with resource_db.open(location, use=["framenet-qaa"]) as reopened_db:
        results = get_words(reopened_db.propose("Killing"))
    assert (results[0], "murdered.v" in results) == ("slew.v", False)


def test_an_encoder_needs_no_seeds(sqlite_location, release, tmp_path):
    if not find_spec("transformers"):
        skip_or_fail("the `full` extra")
    vectors = "vermoorden 1 0 0\nschenking 0 1 0\narresteren 0 0 1\n"
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        db.import_vectors(write_text(tmp_path / "nl.txt", vectors), language="nl")
        db.set_default(db.start("nl", encoder=True).name)
        results = db.assign(["vermoorden", "schenking", "arresteren"], 1)
    assert [record.frame for record in results] == ["Killing", "Giving", "Arrest"]


def test_restart_preserves_decisions(english_db, dutch_db, tmp_path):
    seeds = write_text(tmp_path / "seeds.csv", "frame,word\nKilling,doden.v\nKilling,geven.v\n")
    english_db.start("nl", seeds=seeds)
    dutch_db.retract("Killing", "geven.v")
    english_db.start("nl", seeds=seeds)
    assert (len(dutch_db.history()), english_db.history()) == (3, [])
    assert dutch_db.assign("geven.v")[0].status == "open"


def test_team_frame_without_english_counterpart(dutch_db):
    assert get_words(dutch_db.propose(seeds=["aanhouden"], limit=1)) == ["oppakken.v"]
    dutch_db.define_frame("Doneren", "Geven aan een goed doel.", ["Gever"], seeds=["schenken.v"])
    dutch_db.train()
    assert get_words(dutch_db.propose("Doneren", 1)) == ["doneren.v"]


def test_gaps_and_examples_read_the_languages_corpus(dutch_db, tmp_path):
    text = "Ze vermoordden de koning. Hij heeft een wolf vermoord. Wij schenken geld."
    dutch_db.import_corpus(write_text(tmp_path / "krant.txt", text), language="nl")
    dutch_db.accept("Giving", "schenken.v")
    survey = dutch_db.gaps("krant")
    first = survey.gaps[0]
    assert (first.lemma, first.count, first.frame) == ("vermoorden", 2, "Killing")
    assert survey.coverage[0].covered_tokens == 1
    assert len(dutch_db.examples("Killing", "vermoorden.v")) == 2


def test_invalid_arguments_leave_database_unchanged(english_db, omw_path, tmp_path):
    before = english_db.info()
    for code in "en", "en-GB", "Dutch", "":
        with pytest.raises(UsageError, match="not the code of another language"):
            english_db.start(code)
    with pytest.raises(UsageError, match="--omw or --dictionary"):
        english_db.start("nl")
    with pytest.raises(NotFoundError, match="has no 'xx'"):
        english_db.start("xx", omw=True)
    dictionary_path = write_text(tmp_path / "woorden.csv", DICTIONARY)
    for row, problem in [
        ("Kiling,doden.v", "line 2.*Killing"),
        ("Killing,doden", "line 2.*no part of speech"),
        ("", "no LUs"),
    ]:
        seeds = write_text(tmp_path / "seeds.csv", f"frame,word\n{row}\n")
        with pytest.raises(InputError, match=problem):
            english_db.start("nl", seeds=seeds, dictionary=dictionary_path)
    assert english_db.info() == before


def test_evaluation_excludes_only_existing_lus(english_db, dutch_db, tmp_path, notes):
    rows = [
        *("Killing,vermoorden,v,easy", "Giving,geven,v,easy"),
        *("Killing,verdrinken,v,hard", "Arrest,xyzzy,v,hard"),
    ]
    gold_path = write_text(tmp_path / "lus.csv", "\n".join(["frame,lemma,pos,provenance", *rows]))
    dutch_db.accept("Giving", "geven.v")
    results = {
        (row.group, row.method): (row.lus, row.first)
        for row in dutch_db.evaluate_language(gold_path)
    }
    assert results == {
        ("all", "translation"): (3, 0.3333),
        ("all", "framelex"): (3, 0.6667),
        ("easy", "translation"): (1, 1),
        ("easy", "framelex"): (1, 1),
        ("hard", "translation"): (2, 0),
        ("hard", "framelex"): (2, 0.5),
    }
    assert any("LUs already: 1" in text for text in notes.messages)
    with pytest.raises(UsageError, match="framelex start"):
        english_db.evaluate_language(gold_path)


def test_omw_offsets_are_linked_only_to_wordnet_3_0(db, omw_path, tmp_path):
    later = write_wordnet(tmp_path / "later", dict(reversed(SYNSETS.items())))
    for path in later.glob("data.*"):
        path.write_text(path.read_text().replace("WordNet 3.0", "WordNet 3.1"))
    db.import_wordnet(later)
    db.train()
    db.import_wordnet(omw_path, language="nl")
    with pytest.raises(UsageError, match=r"'later' has its own \(version 3.1\)"):
        db.start("nl")
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.start("nl")
    (model,) = [record for record in db.info() if (record.kind, record.language) == ("model", "nl")]
    assert {"wn", "later"} & set(model.details["inputs"]) == {"wn"}
