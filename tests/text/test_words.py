import pytest

from resource_db.framenet.definition_markup import (
    extract_definition_examples,
    extract_definition_text,
)
from resource_db.text.words import parse_word


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Give  Up.V ", ("give up", "v")),
        ("give_up", ("give up", "")),
        ("kamikaze [person].n", ("kamikaze", "n")),
        ("(in/out of) line.n", ("line", "n")),
        ("purchase_((act)).n", ("purchase", "n")),
        ("a.m..adv", ("a.m.", "adv")),
        ("a.m.", ("a.m.", "")),
        ("cafe\u0301.n", ("café", "n")),
    ],
)
def test_words_are_normalised(text, expected):
    assert parse_word(text) == expected


def test_loose_markup_becomes_text_and_examples():
    markup = (
        "<def-root>A <fen>Cook</fen> heats food, x < y.\n<ex>We <t>fried</t> it.</ex></def-root >"
    )
    assert extract_definition_text(markup) == "A Cook heats food, x < y."
    assert extract_definition_examples(markup) == ["We fried it."]
