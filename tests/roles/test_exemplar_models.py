import random
import re
import shutil
import subprocess
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resource_db
from resource_db import Scoring
from resource_db.framenet.records import ROLES
from tests.conftest import skip_or_fail
from tests.samples.roles import (
    TRIPLES,
    compute_reference_gain_ratio,
    score_by_brute_force,
    write_triples,
)
from tests.samples.thesaurus import ENTRIES, write_thesaurus

MODELS = ["knnf", "dd", "kgcm"]


def assert_equations_hold(db, triples, entries, pairs, *options):
    actual = {}
    for score in db.score_pairs(pairs, Scoring(*options)):
        actual.setdefault((score.verb, score.noun), {})[score.role] = score.score
    for pair in pairs:
        expected = score_by_brute_force(triples, entries, *pair, *options)
        assert actual[pair] == pytest.approx(expected, rel=1e-7, abs=1e-14), (pair, options)


def generate_memory(seed, verb_count, noun_count, size):
    rng = random.Random(seed)
    words = {
        "V": [f"v{index}" for index in range(verb_count)],
        "N": [f"n{index}" for index in range(noun_count)],
    }
    keys = {
        (rng.choice(words["V"]), rng.choice(ROLES), rng.choice(words["N"])) for _ in range(size)
    }
    # Few distinct similarities make for many ties.
    entries = {
        pos: {
            word: {
                neighbor: rng.choice([0.05, 0.1, 0.3, 0.9])
                for neighbor in rng.sample(vocabulary, 4)
                if neighbor != word
            }
            for word in vocabulary
        }
        for pos, vocabulary in words.items()
    }
    triples = [(*key, rng.randint(1, 5)) for key in sorted(keys)]
    return triples, entries, rng.sample(list(product(*words.values())), 25)


def test_scores_match_brute_force_equations(memory):
    pairs = list(product(["arrest", "kill", "slay", "detain"], ["cop", "wolf", "cat", "king"]))
    for options in product(MODELS, [1, 3, 100], [0.37, 12], ["share", "all"]):
        assert_equations_hold(memory, TRIPLES, ENTRIES, pairs, *options)


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(1, 150), st.integers(1, 40))
def test_scores_match_brute_force_on_random_shuffled_memories(tmp_path_factory, seed, size, k):
    directory = tmp_path_factory.mktemp("memory")
    triples, entries, pairs = generate_memory(seed, 9, 14, size)
    with resource_db.open(directory / "test.db", create=True) as db:
        shuffled = random.Random(seed).sample(triples, len(triples))
        db.import_triples(write_triples(directory / "triples.csv", shuffled))
        db.import_thesaurus(write_thesaurus(directory / "lin", entries))
        for model, ties in product(MODELS, ["share", "all"]):
            assert_equations_hold(db, triples, entries, pairs, model, k, 5, ties)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_role_distributions_match_timbl(sqlite_location, tmp_path, k):
    if not shutil.which("timbl"):
        skip_or_fail("TiMBL")
    triples, _, pairs = generate_memory(k, 12, 30, 300)
    (tmp_path / "test").write_text("".join(f"{verb} {noun} A0\n" for verb, noun in pairs))
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_triples(write_triples(tmp_path / "triples.csv", triples))
        db.export_exemplars(tmp_path / "memory.timbl")
        scores = list(db.score_pairs(pairs, Scoring("dd", k, 0, "all", exact=True)))
    command = f"timbl -f memory.timbl -t test -o out -F Columns -k {k} +v db -W weights"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    lines = (tmp_path / "out").read_text().splitlines()
    compared_count = 0
    for pair, line in zip(pairs, lines, strict=True):
        expected = {
            role: float(count)
            for role, count in re.findall(r"(A[\w-]+) (\d[\d.]*)", line.partition("{")[2])
        }
        role_scores = {
            score.role: score.score
            for score in scores
            if (score.verb, score.noun) == pair and score.score
        }
        # Where two roles tie for first, TiMBL may add one more distance to break the tie.
        if list(role_scores.values()).count(max(role_scores.values())) == 1:
            assert role_scores == pytest.approx(expected)
            compared_count += 1
    assert compared_count >= 15
    weights = (tmp_path / "weights").read_text().partition("# gr\n")[2]
    ratios = [float(value) for value in re.findall(r"^\d\s+(\S+)", weights, re.M)[:2]]
    assert ratios == pytest.approx(
        [compute_reference_gain_ratio(triples, 0), compute_reference_gain_ratio(triples, 2)]
    )


def test_source_weight_multiplies_counts(memory, tmp_path):
    extra = [("kill", "A0", "wolf", 4), ("arrest", "A1", "cop", 2)]
    memory.import_triples(write_triples(tmp_path / "extra.csv", extra))
    halved = TRIPLES + [(*triple[:3], triple[3] / 2) for triple in extra]
    for options, triples in [
        ({"weights": {"extra": 0.5}}, halved),
        ({"weights": {"extra": 0}}, TRIPLES),
        ({"sources": ["triples"]}, TRIPLES),
    ]:
        scores = memory.score("kill", "wolf", scoring=Scoring("dd", 4, 3, **options))
        expected = score_by_brute_force(triples, ENTRIES, "kill", "wolf", "dd", 4, 3, "share")
        assert {score.role: score.score for score in scores} == pytest.approx(expected)


def test_explained_exemplars_sum_to_score(memory):
    (score,) = memory.score("arrest", "cop", "agent", Scoring("dd", 2, 0), explain=True)
    assert [
        (exemplar.verb, exemplar.noun, exemplar.count, exemplar.source)
        for exemplar in score.exemplars
    ] == [
        ("arrest", "cop", 9, "triples"),
        ("arrest", "soldier", 2, "triples"),
    ]
    assert 0 == score.exemplars[0].distance < score.exemplars[1].distance < 1
    assert score.score == 11


def test_space_can_replace_thesaurus(memory, tmp_path):
    (tmp_path / "vectors.txt").write_text("cop 1 0 0\nconstable 0.8 0.6 0\nwolf 0 0 1\n")
    memory.import_vectors(tmp_path / "vectors.txt")
    assert memory.score("arrest", "constable", "A0", Scoring("dd"))[0].score is None
    (score,) = memory.score("arrest", "constable", "A0", Scoring("dd", 1, 0, space="vectors"))
    assert score.score == 9
