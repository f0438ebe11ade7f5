import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import resource_db
from resource_db import InputError, UsageError
from resource_db.roles.formats import propbank
from resource_db.roles.formats.treebank import read_trees
from tests.samples.framenet import FRAMES, write_release
from tests.samples.roles import TRIPLES, write_parses, write_rows, write_triples

HUNT = "The//DET/2/det hunter//NOUN/3/nsubj killed/kill/VERB/0/root two//NUM/5/nummod"
HUNT += " wolves/wolf/NOUN/3/obj with//ADP/8/case a//DET/8/det spear//NOUN/3/obl .//PUNCT/3/punct"
PARSES = {
    "kill A0 hunter, kill A1 wolf, kill AM-MNR spear": [HUNT],
    "bite A1 boy, bite A0 dog, bite AM-LOC park": [
        "Boys/boy/NOUN/3/nsubj:pass were//AUX/3/aux:pass bitten/bite/VERB/0/root by//ADP/5/case"
        " dogs/dog/NOUN/3/obl in//ADP/7/case parks/park/NOUN/3/obl on//ADP/9/case"
        " occasion//NOUN/3/obl",
        "Boys/boy/NOUN/3/nsubjpass were//AUX/3/auxpass bitten/bite/VERB/0/ROOT by//ADP/3/agent"
        " dogs/dog/NOUN/4/pobj in//ADP/3/prep parks/park/NOUN/6/pobj",
    ],
    "give A0 aunt, give A2 girl, give A1 kite": [
        "Aunts/aunt/NOUN/2/nsubj give//VERB/0/root girls/girl/NOUN/2/iobj kites/kite/NOUN/2/obj",
        "Aunts/aunt/NOUN/2/nsubj give//VERB/0/ROOT kites/kite/NOUN/2/dobj to//ADP/2/dative"
        " girls/girl/NOUN/4/pobj",
        "Girls/girl/NOUN/3/nsubj:pass are//AUX/3/aux:pass given/give/VERB/0/root"
        " kites/kite/NOUN/3/obj by//ADP/6/case aunts/aunt/NOUN/3/obl:agent",
    ],
    "chase A0 cat, chase A1 mouse": [
        "cats/cat/NOUN/0/root that//PRON/3/nsubj chase//VERB/1/acl:relcl mice/mouse/NOUN/3/obj",
        "mice/mouse/NOUN/0/root which//PRON/4/obj cats/cat/NOUN/4/nsubj chase//VERB/1/acl:relcl",
        "mice/mouse/NOUN/0/root cats/cat/NOUN/3/nsubj chase//VERB/1/acl:relcl",
        "mice/mouse/NOUN/0/root chased/chase/VERB/1/acl by//ADP/4/case cats/cat/NOUN/2/obl",
        "cats/cat/NOUN/0/root chasing/chase/VERB/1/acl mice/mouse/NOUN/2/obj",
        "Cats/cat/NOUN/2/nsubj chase//VERB/0/root lots/lot/NOUN/2/obj of//ADP/5/case"
        " mice/mouse/NOUN/3/nmod",
    ],
    "live A0 poet": [
        "towns/town/NOUN/0/root where//ADV/4/advmod poets/poet/NOUN/4/nsubj live//VERB/1/acl:relcl"
    ],
    "catch A0 bear, catch A0 otter, eat A0 bear, eat A0 otter, catch A1 fish, eat A1 fish": [
        "Bears/bear/NOUN/4/nsubj and//CCONJ/3/cc otters/otter/NOUN/1/conj catch//VERB/0/root"
        " and//CCONJ/6/cc eat//VERB/4/conj fish//NOUN/6/obj"
    ],
    "arrest A1 spy, jail A1 spy": [
        "Spies/spy/NOUN/3/nsubj:pass were//AUX/3/aux:pass arrested/arrest/VERB/0/root"
        " and//CCONJ/5/cc jailed/jail/VERB/3/conj"
    ],
    "give up A1 hope": [
        "Ann//PROPN/2/nsubj gave/give/VERB/0/root up//ADP/2/compound:prt hope//NOUN/2/obj"
    ],
}
TREES = """
( (S (NP-SBJ-1 (NP (DT The) (NNS thieves)) (PP (IN of) (NP (NNP Rome))))
     (VP (VBD were) (VP (VBN caught) (NP (-NONE- *-1))
       (PP (IN by) (NP-LGS (DT a) (NN night) (NN guard)))
       (PP-LOC (IN in) (NP (DT the) (NN cellar)))))))
( (NP (NP (DT the) (NN clerk))
      (SBAR (WHNP-2 (WP who)) (S (NP-SBJ (-NONE- *T*-2))
        (VP (VBD gave) (PRT (RP up)) (NP (NP (DT a) (NN number)) (PP (IN of) (NP (NNS keys)))))))))
"""
PROPOSITIONS = """\
wsj/00/wsj_0001.mrg 0 5 gold catch.01 pp--p 0:2*6:0-ARG1 5:0-rel 7:1-ARG0-by 11:1-ARGM-LOC
wsj/00/wsj_0001.mrg 1 4 gold give.07 vp--a 3:1-ARG0 4:0,5:1-rel 6:2-ARG1
wsj/00/wsj_0002.mrg 0 1 gold rise.01 vp--a 0:1-ARG1 1:0-rel
wsj/00/wsj_0002.mrg 1 1 gold rise.01 vp--a 0:1-ARG1 1:0-rel
wsj/00/wsj_0002.mrg 2 1 gold tell.01 vp--a 0:1-ARG0 1:0-rel 2:1-ARG2 3:1-ARG1
wsj/00/wsj_0002.mrg 3 1 gold tell.01 vp--a 0:1-ARG0 1:0-rel 2:1-ARG2 3:1-ARG1
"""


def parse_triples(text):
    triples = (item.split() for item in text.split(", "))
    return {(" ".join(verb), role, noun): 1 for *verb, role, noun in triples}


@pytest.fixture
def propbank_directory(tmp_path):
    for path, text in ("propbank/prop.txt", PROPOSITIONS), ("treebank/00/wsj_0001.mrg", TREES):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    return tmp_path / "propbank"


def test_triples_are_normalized_and_summed(empty_db, count_exemplars, tmp_path):
    path = tmp_path / "typed.csv"
    text = (
        "\ufeffMy counts\r\n\r\nNoun;Freq;Role;Verb\r\nnull;2;ARG0;Kill.v\r\nNULL ;3;agent;kill\r\n"
    )
    path.write_text(text + "cafe\u0301;1;location;give_up\r\n", encoding="utf-8", newline="")
    assert empty_db.import_triples(path).changed
    assert count_exemplars() == {("kill", "A0", "null"): 5, ("give up", "AM-LOC", "café"): 1}
    assert not empty_db.import_triples(path).changed


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("kill,A9,wolf,1", "no role 'A9'"),
        ("kill,A0,wolf,0", "the count 0"),
        ("kill,A0,wolf,many", "'many' is not a number"),
        ("kill,A0,,1", "the noun is missing"),
    ],
)
def test_invalid_triple_reports_line_and_stores_nothing(empty_db, tmp_path, row, message):
    with pytest.raises(InputError, match=f"bad.csv, line 3: .*{message}"):
        empty_db.import_triples(write_triples(tmp_path / "bad.csv", [TRIPLES[0], [row]]))
    assert empty_db.info() == []


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_export_round_trips(memory, count_exemplars, tmp_path, suffix):
    unusual_triples = [("=cmd", "A0", "nan", 1), ("give up", "A1", "-x", 2000)]
    memory.import_triples(write_triples(tmp_path / "odd.csv", unusual_triples))
    initial_counts = count_exemplars()
    assert memory.export_exemplars(tmp_path / f"out.{suffix}") == len(TRIPLES) + 2
    memory.import_triples(tmp_path / f"out.{suffix}")
    assert count_exemplars("out") == initial_counts
    with pytest.raises(UsageError, match="--force"):
        memory.export_exemplars(tmp_path / f"out.{suffix}")


def test_framenet_roles_follow_function_and_voice(db, count_exemplars):
    assert count_exemplars() == parse_triples(
        "kill A0 hunter, kill AM-MNR spear, kill A1 king, kill A0 soldier, murder A0 soldier,"
        " give A0 teacher, give A2 child, give A1 book, donate A0 banker, donate A1 money,"
        " arrest A0 cop, arrest A1 thief"
    ) | {("kill", "A1", "wolf"): 2}


def test_shared_filler_is_deduplicated(db, count_exemplars, tmp_path):
    initial_counts = count_exemplars()
    killing = FRAMES["Killing"]
    duplicated = killing | {"lus": killing["lus"] | {"kill.v": killing["lus"]["kill.v"] * 2}}
    db.import_framenet(
        write_release(tmp_path / "next", FRAMES | {"Killing": duplicated}, first_id=500)
    )
    assert count_exemplars() == count_exemplars("next") == initial_counts

    # The parser labels the wolves as agents, and the annotation takes precedence.
    misparsed = HUNT.replace("3/obj", "3/obl:agent").replace("3/nsubj", "3/nsubj:pass")
    db.import_conllu(write_parses(tmp_path / "parsed.conllu", misparsed))
    assert count_exemplars() == initial_counts
    assert count_exemplars("parsed")["kill", "A0", "wolf"] == 1
    db.remove("sample")
    assert count_exemplars() == initial_counts


def test_roles_follow_from_dependencies(sqlite_location, tmp_path):
    cases = [(expected, item) for expected, sentences in PARSES.items() for item in sentences]
    with resource_db.open(sqlite_location, create=True) as db:
        for index, (expected, sentence) in enumerate(cases):
            db.import_conllu(write_parses(tmp_path / f"case{index}.conllu", sentence))
            actual = {
                (exemplar.verb, exemplar.role, exemplar.noun): exemplar.count
                for exemplar in db.exemplars(sources=[f"case{index}"])
            }
            assert actual == parse_triples(expected), sentence


def test_parsed_corpus_matches_its_conllu_file(empty_db, count_exemplars, tmp_path):
    path = write_parses(
        tmp_path / "tales.conllu",
        *(sentence for sentences in PARSES.values() for sentence in sentences),
    )
    empty_db.import_conllu(path, "file")
    empty_db.import_corpus(path)
    assert empty_db.import_parses("tales").resource.name == "tales-roles"
    assert count_exemplars("tales-roles") == count_exemplars("file") == count_exemplars()
    (tmp_path / "plain.txt").write_text("Cats chase mice.\n")
    empty_db.import_corpus(tmp_path / "plain.txt")
    with pytest.raises(UsageError, match="has no parse"):
        empty_db.import_parses("plain")


def test_propbank_columns_override_dependencies(empty_db, count_exemplars, tmp_path):
    sentence = (
        "Ice//NOUN/2/nsubj/_/ARG1/_ melted/melt/VERB/0/root/melt.01/V/_ in//ADP/4/case/_/_/_"
        " pans/pan/NOUN/2/obl/_/ARGM-LOC/ARG0 that//PRON/6/nsubj/_/_/R-ARG0"
        " leak//VERB/4/acl:relcl/leak.01/_/V today//NOUN/2/obl/_/ARGM-TMP/_"
    )
    with pytest.raises(InputError, match="line 1: the sentence has 2 predicates"):
        empty_db.import_conllu(write_parses(tmp_path / "cut.conllu", sentence.removesuffix("/_")))
    empty_db.import_conllu(write_parses(tmp_path / "up.conllu", sentence))
    assert count_exemplars() == parse_triples("melt A1 ice, melt AM-LOC pan, leak A0 pan")


def test_propbank_resolves_traces_and_split_arguments(
    empty_db, count_exemplars, notes, propbank_directory, tmp_path
):
    empty_db.import_propbank(propbank_directory)
    assert count_exemplars() == parse_triples(
        "catch A1 thief, catch A0 guard, catch AM-LOC cellar, give up A0 clerk, give up A1 key"
    )
    assert "4 propositions have no tree in the treebank, and give no exemplar." in notes.messages
    zips = [
        shutil.make_archive(tmp_path / name, "zip", tmp_path, name)
        for name in ("propbank", "treebank")
    ]
    assert not empty_db.import_propbank(*zips).changed


def test_propbank_linking_applies_to_parses(
    empty_db, count_exemplars, propbank_directory, tmp_path
):
    empty_db.import_propbank(propbank_directory)
    rising = "Prices/price/NOUN/2/nsubj rose/rise/VERB/0/root"
    telling = "Tell//VERB/0/root cooks/cook/NOUN/1/obj it//PRON/4/nsubj burns/burn/VERB/1/ccomp"
    empty_db.import_conllu(write_parses(tmp_path / "news.conllu", rising, telling))
    assert count_exemplars("news") == parse_triples("rise A1 price, tell A2 cook")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("propbank/prop.txt", "6:2-ARG1", "6-ARG1", "prop.txt, line 2: expected"),
        ("propbank/prop.txt", "6:2-ARG1", "66:2-ARG1", "line 2: ARG1 points outside"),
        ("propbank/prop.txt", "mrg 1 4", "mrg 7 4", "line 2: .* has no sentence 7"),
        ("propbank/prop.txt", "wsj_0001", "wsj_0009", "none of its propositions has a tree"),
        ("treebank/00/wsj_0001.mrg", "keys))", "keys", "0001.mrg, line 8: the file ends inside"),
    ],
)
def test_malformed_propbank_raises_input_error(
    empty_db, propbank_directory, tmp_path, file, old, new, message
):
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        empty_db.import_propbank(propbank_directory)
    assert empty_db.info() == []


FRAGMENTS = [
    "(",
    ")",
    " ",
    "\n",
    "(NP ",
    "(NP-1 ",
    "(PP ",
    "(WHNP ",
    "(NN x)",
    "(NN )",
    "(-NONE- *-1)",
]
FRAGMENTS += ["f 0 1 g a.01 v ", "0:1-ARG0 ", "1:0,9:0-rel ", "*", "²"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_readers_raise_only_input_error(tmp_path_factory, fragments):
    path = tmp_path_factory.getbasetemp() / "pieces"
    for text in "".join(fragments), f"(NP {''.join(fragments)})":
        path.write_text(text, encoding="utf-8")
        for read in (
            lambda: [
                tree.find_common_noun(tree.find_head(leaf.parent or leaf))
                for tree in read_trees(path)
                for leaf in tree.leaves
            ],
            lambda: propbank.infer_verb_linking(propbank.read_propositions(path)),
        ):
            try:
                read()
            except InputError as error:
                assert str(path) in str(error)


def test_sources_are_separated_by_language(memory, tmp_path):
    path = write_rows(tmp_path / "dutch.csv", "verb,role,noun", [("doden", "A0", "jager")])
    memory.import_triples(path, language="nl")
    assert len(memory.exemplars()) == len(TRIPLES)
    assert [item.noun for item in memory.exemplars(language="nl")] == ["jager"]
    with pytest.raises(UsageError, match="different languages"):
        memory.exemplars(sources=["dutch", "triples"])


def test_unaccusative_subject_is_patient_in_main_clause(empty_db, propbank_directory, tmp_path):
    empty_db.import_propbank(propbank_directory)
    rows = [("rise", "A1", "price", 9), ("rise", "A0", "guard", 1)]
    empty_db.import_triples(write_triples(tmp_path / "triples.csv", rows))
    main_clause, _ = empty_db.ambiguity("price", "rose")
    assert (main_clause.role, main_clause.preference) == ("A1", 1)


def test_oblique_roles_require_matching_words(empty_db, count_exemplars, tmp_path):
    labelled = (
        "Give/give/VERB/0/root/give.01/V/_ cooks/cook/NOUN/1/iobj/_/ARG2/_"
        " Baker//NOUN/1/obj/_/ARG1/_ rise//VERB/1/conj/rise.01/_/V points/point/NOUN/4/obj/_/_/ARG2"
        " in//ADP/7/case/_/_/_ trading//NOUN/4/obl/_/_/ARGM-LOC at//ADP/9/case/_/_/_"
        " speed//NOUN/4/obl/_/_/ARGM-MNR"
    )
    parsed = (
        "Boys/boy/NOUN/2/nsubj walk//VERB/0/root dogs/dog/NOUN/2/obj to//ADP/5/case"
        " school//NOUN/2/obl with//ADP/7/case friends/friend/NOUN/2/obl in//ADP/9/case"
        " silence//NOUN/2/obl"
    )
    empty_db.import_conllu(write_parses(tmp_path / "labelled.conllu", labelled))
    empty_db.import_conllu(write_parses(tmp_path / "parsed.conllu", parsed))
    assert count_exemplars() == parse_triples("give A2 cook, walk A0 boy, walk A1 dog")


@pytest.mark.parametrize("layout", ["documents", "joined"])
def test_same_named_tree_files_are_matched_by_path(empty_db, count_exemplars, tmp_path, layout):
    propositions = []
    for genre, subject, verb in ("bc", "cat", "eat"), ("bn", "cop", "stop"):
        stem = tmp_path / "documents" / genre / "00" / "news_0001"
        stem.parent.mkdir(parents=True)
        stem.with_suffix(".parse").write_text(
            f"(S (NP (DT The) (NN {subject})) (VP (VBZ {verb}s)))"
        )
        fields = f"0 2 gold {verb}-v {verb}.01 ----- 2:0-rel 0:1-ARG0"
        propositions.append(f"{genre}/00/news_0001.parse {fields}\n")
        stem.with_suffix(".prop").write_text(propositions[-1])
    if layout == "documents":
        empty_db.import_propbank(tmp_path / "documents")
        assert count_exemplars() == parse_triples("eat A0 cat, stop A0 cop")
    else:
        (tmp_path / "prop.txt").write_text(propositions[0])
        empty_db.import_propbank(tmp_path / "prop.txt", tmp_path / "documents")
        assert count_exemplars() == parse_triples("eat A0 cat")
