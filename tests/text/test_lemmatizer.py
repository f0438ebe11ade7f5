"""The English lemmatiser returns attested words, or else the form itself."""

import pytest

from resource_db.text.lemmatizer import is_abbreviation, lemmatize

VERB_FORMS = {
    "fixed": "fix",
    "mixes": "mix",
    "playing": "play",
    "gone": "go",
    "developed": "develop",
    "preferred": "prefer",
    "travelling": "travel",
    "swore": "swear",
    "mimicked": "mimic",
    "belied": "belie",
    "re-elected": "re-elect",
}


@pytest.mark.parametrize("pos", ["v", ""])
def test_verb_forms_get_their_modern_infinitive(pos):
    assert {form: lemmatize(form, pos) for form in VERB_FORMS} == VERB_FORMS


@pytest.mark.parametrize("pos", ["n", ""])
def test_plurals_get_their_singular(pos):
    plurals = ["wives", "fantasies", "calories", "masses", "bars", "biofuels", "by-products"]
    singulars = ["wife", "fantasy", "calorie", "mass", "bar", "biofuel", "by-product"]
    assert [lemmatize(plural, pos) for plural in plurals] == singulars


@pytest.mark.parametrize(
    "word",
    ["reed", "greed", "unwilling", "wholly-owned", "headquarters", "odds", "should", "blorfed"],
)
def test_word_without_an_attested_stem_is_unchanged(word):
    assert lemmatize(word) == word


def test_abbreviations_are_recognised_by_form():
    assert all(map(is_abbreviation, ["mln", "dlrs", "lt", "cts", "avg", "qtly"]))
    assert not any(map(is_abbreviation, ["tax", "gym", "wolf", "carryforward"]))
    assert is_abbreviation("pct", is_attested=True)
    assert not is_abbreviation("zug", is_attested=True)
