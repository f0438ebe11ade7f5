from math import log

import pytest

from resource_db import Scoring
from resource_db.roles.scorers.pado06 import compute_good_turing_counts
from tests.samples.roles import write_triples
from tests.samples.wordnet import write_wordnet

NOUNS = {
    "person.n": ("person", "a human", ""),
    "animal.n": ("animal", "a beast", ""),
    "hunter.n": ("hunter", "a person", "@person.n"),
    "soldier.n": ("soldier", "a person", "@person.n"),
    "baker.n": ("baker", "a person", "@person.n"),
    "wolf.n": ("wolf", "an animal", "@animal.n"),
    "fox.n": ("fox", "an animal", "@animal.n"),
}


def score_pair(db, model, verb, noun, role):
    return db.score(verb, noun, role, Scoring(model))[0]


def test_pado07_averages_similarity_to_observed_fillers(memory):
    # The agents of `arrest` are 9 cops and 2 soldiers, and sim(soldier, cop) is 0.22.
    actual = score_pair(memory, "pado07", "arrest", "soldier", "A0").score
    assert actual == pytest.approx((9 * 0.22 + 2) / 11)
    unseen = score_pair(memory, "pado07", "arrest", "soldier", "A2")
    assert (unseen.score, unseen.reason) == (
        None,
        "the memory has no filler of this role of the verb",
    )


def test_resnik_takes_maximum_class_association(empty_db, tmp_path):
    triples = [("hunt", "A1", "wolf", 3), ("hunt", "A1", "soldier", 1), ("pay", "A1", "hunter", 4)]
    empty_db.import_triples(write_triples(tmp_path / "triples.csv", triples))
    empty_db.import_wordnet(write_wordnet(tmp_path / "wordnet", NOUNS))
    # Half of a noun's count goes to its own class, and half to its hypernym.
    animal, soldier, person = 3 / 8 * log(2), 1 / 8 * log(2), 1 / 8 * log(2 / 5)
    strength = 2 * animal + soldier + person
    assert score_pair(empty_db, "resnik", "hunt", "fox", "A1").score == pytest.approx(
        animal / strength
    )
    assert score_pair(empty_db, "resnik", "hunt", "soldier", "A1").score == pytest.approx(
        soldier / strength
    )


def test_pado06_backs_off_to_filler_classes(db, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wordnet", NOUNS))
    wolf, fox, baker = (
        score_pair(db, "pado06", "kill", noun, "A1") for noun in ("wolf", "fox", "baker")
    )
    assert 2 / sum(exemplar.count for exemplar in db.exemplars()) > wolf.score > fox.score > 0
    assert baker.score is None
    assert score_pair(db, "pado06", "kill", "baker", "A0").score > 0


def test_good_turing_discounts_small_counts():
    discounted_counts = compute_good_turing_counts([1] * 10 + [2] * 3 + [3, 9])
    assert discounted_counts[[1, 2, 9]].tolist() == [0.6, 1, 9]
