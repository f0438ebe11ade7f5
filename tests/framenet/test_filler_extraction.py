"""Heads and roles of fillers, from tagged and untagged sentences."""

import pytest

from resource_db.framenet.annotation_markup import parse_example
from resource_db.framenet.filler_extraction import build_tokens, derive_heads_and_roles
from resource_db.text.words import is_same_language


def format_heads_and_roles(marked, tags=""):
    """Return the head and role of each overt filler. `tags` has a BNC tag for each spaced word."""
    example = parse_example(marked)
    tagged_tokens = []
    start = 0
    for word, tag in zip(example.sentence.split(), tags.split(), strict=bool(tags)):
        tagged_tokens.append((start, start + len(word), tag))
        start += len(word) + 1
    tokens = build_tokens(example.sentence, tagged_tokens)
    heads = derive_heads_and_roles(example, tokens, is_verb=True)
    return ", ".join(
        f"{head} {role}"
        for filler, (head, role) in zip(example.fillers, heads, strict=True)
        if filler.start is not None
    )


@pytest.mark.parametrize(
    ("marked", "tags", "expected"),
    [
        (
            "[three people]Suspect.NP.Ext *arrested* [by detectives]Authorities.PP[by].Dep",
            "CRD NN0 VVD PRP NN2",
            "people A1, detective A0",
        ),
        ("[a fan]Wearer.NP.Ext *dressed* [CNI]Agent", "AT0 NN1 VVD", "fan A1"),
        ("[the boy]Experiencer.NP.Ext got *scared*", "AT0 NN1 VVD AJ0", "boy A1"),
        ("[the boy]Experiencer.NP.Ext was *hurt*", "AT0 NN1 VBD NN1", "boy A1"),
        ("[the boy]Agent.NP.Ext had never *cheated*", "AT0 NN1 VHD AV0 VVN", "boy A0"),
        ("[the boy]Agent.NP.Ext was *cheating*", "AT0 NN1 VBD VVG", "boy A0"),
        (
            "[the boy]Experiencer.NP.Ext *scared* today is ill",
            "AT0 NN1 VVD AV0 VBZ AJ0",
            "boy None",
        ),
        (
            "[the boy]Killer.NP.Ext *killed* [a rat]Victim.NP.Obj",
            "AT0 NN1 VVN AT0 NN1",
            "boy A0, rat A1",
        ),
        ("[the ice]Patient.NP.Ext *melted*", "AT0 NN1 VVD", "ice A1"),
        (
            "[owners]Speaker.NP.Ext *replied* [by telex]Medium.PP[by].Dep",
            "NN2 VVD PRP NN1",
            "owner A0, telex None",
        ),
        (
            "*talk* [about the way she was feeding her child]Topic.PP[about].Dep",
            "VVB PRP AT0 NN1 PNP VBD VVG DPS NN1",
            "way None",
        ),
        ("*eat* [a slice of bread]Food.NP.Obj", "VVB AT0 NN1 PRF NN1", "bread A1"),
        ("*eat* [after she left]Time.PP[after].Dep", "VVB PRP PNP VVD", "None None"),
        ("*eat* [a lot]Food.NP.Obj", "VVB AT0 NN1", "lot None"),
        ("*see* [one of the men]Phenomenon.NP.Obj", "VVB PNI PRF AT0 NN2", "man A1"),
        ("*see* [those in the village]Phenomenon.NP.Obj", "VVB DT0 PRP AT0 NN1", "None None"),
        ("*see* [oil and gas firms]Phenomenon.NP.Obj", "VVB NN1 CJC NN1 NN2", "firm A1"),
        ("*see* [Baker]Phenomenon.NP.Obj", "VVB NN1", "baker None"),
        (
            "*call* [the dog]Entity.NP.Obj [a hero]Name.NP.Dep",
            "VVB AT0 NN1 AT0 NN1",
            "dog A1, hero None",
        ),
        ("*buy* [from a student]Student.PP[from].Dep", "VVB PRP AT0 NN1", "student None"),
    ],
)
def test_tagged_annotations_give_heads_and_roles(marked, tags, expected):
    assert format_heads_and_roles(marked, tags) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[The fox]Killer *slew* [two hens]Victim.", "fox A0, hen A1"),
        ("[A hen]Victim was *slain* [by the farmer's dog]Killer.", "hen A1, dog A0"),
        ("[The hens]Victim *killed* [in the barn]Place were old.", "hen A1, barn AM-LOC"),
        ("[He]Donor *gave* [the girl]Recipient [a kite]Theme.", "he None, girl A2, kite A1"),
        ("Then [Ann]Speaker *said* [that dogs bark]Message.", "ann None, None None"),
        ("[Boys]Self_mover *ran* [back]Goal.", "boy A0, None None"),
        ("*Cut* it [with a knife]Instrument [slowly]Manner.", "knife AM-MNR, None None"),
        ("It *destroyed* [investors' confidence]Patient.", "confidence A1"),
        ("They *helped* [save the dolphins]Goal.", "None None"),
        ("From [the passages]Topic *discussed* above, we learn.", "passage None"),
        ("There was [a woman]Employee *hired* to cook.", "woman None"),
        ("[The island]Entity *became* [famous]Final_quality.", "island A1, None None"),
        ("[The girl]Agent *knelt* [by the hole]Goal.", "girl A0, None None"),
    ],
)
def test_untagged_examples_give_heads_and_roles(marked, expected):
    assert format_heads_and_roles(marked) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("en-GB", "en_US", True),
        ("pt-BR", "pt", True),
        ("pt-BR", "pt-PT", False),
        ("en", "de", False),
    ],
)
def test_language_tags_match_by_base_language(first, second, expected):
    assert is_same_language(first, second) == is_same_language(second, first) == expected
