import pytest
from lxml import etree

from resource_db import NotFoundError
from resource_db.framenet.definition_markup import (
    extract_definition_examples,
    extract_definition_text,
)
from resource_db.spaces.records import MapPoint
from resource_db.web import diagrams
from tests.samples.framenet import NAMESPACE, add_element, save_xml, write_release
from tests.samples.thesaurus import write_thesaurus

FRAMES = {
    "Marrying": {
        "definition": "Text:" + "".join(f"<ex>Example {index}.</ex>" for index in range(5)),
        "fes": "Agent Partner Partners",
        "lus": {
            "marry.v": [
                "[Agent.NP.Ext She/PNP ] *married/VVD [Partner.PP.Dep abroad/AV0 ]",
                "[Agent.NP.Ext He/PNP ] *married/VVD [Partner.PP.Dep with/PRP joy/NN1 ]",
                "[Agent.NP.Ext We/PNP ] *married/VVD [Partner.PP.Dep with/PRP pomp/NN1 ]",
            ],
            "marry (into).v": ["[Agent.NP.Ext She/PNP ] *married/VVD into/PRP money/NN1"],
            "brush [hair].v": ["*Brush/VVB [Partner.NP.Obj hair/NN1 ]"],
            "brush [teeth].v": ["*Brush/VVB [Partner.NP.Obj teeth/NN2 ]"] * 2,
        },
    }
}
SENTENCES = "//ol[@class='sentences']/li"


@pytest.fixture
def lexicon(empty_db, tmp_path):
    root = write_release(tmp_path / "senses", FRAMES, relations=[])
    frame = etree.parse(root / "frame" / "Marrying.xml").getroot()
    agent, partner, partners = frame.findall(f"{{{NAMESPACE}}}FE")
    partner[0].text = "<def-root>The spouse: <ex>She wed him.</ex></def-root>"
    add_element(partner, "requiresFE", name="Agent", ID=agent.get("ID"))
    add_element(partner, "excludesFE", name="Partners", ID=partners.get("ID"))
    add_element(frame, "semType", name="Sentient", ID=5)
    save_xml(frame, root / "frame" / "Marrying.xml")
    empty_db.import_framenet(root)
    return empty_db


@pytest.fixture
def client(create_client, lexicon):
    return create_client(lexicon, curator="first")


def test_each_unit_has_its_own_page_valence_and_sentences(lexicon, client):
    links = client.get("/frame/Marrying").tree.xpath("//ul[@class='chips']//a/@href")
    for unit, link in zip(lexicon.frame("Marrying").lexical_units, links, strict=True):
        assert len(client.get(link).get_texts(SENTENCES)) == unit.annotations
        assert lexicon.count_sentences("Marrying", unit.lu) == unit.annotations
        assert {row.lu for row in lexicon.valence(unit.lu, "Marrying")} == {unit.lu}
    assert len(client.get("/word/marry.v").get_texts(SENTENCES)) == 3
    assert len(lexicon.sentences("Marrying", "brush.v")) == 3
    assert len(lexicon.sentences("Marrying", "marry")) == 4


def test_valence_links_open_the_counted_sentences(lexicon, client):
    lexicon.accept("Marrying", "marry.v", examples=["[They]Agent *marry*."], curator="first")
    page = client.get("/word/marry.v")
    cells = page.tree.xpath("//*[@id='usage']//td[@class='words']/span")
    rows = page.tree.xpath("//*[@id='usage']//details//tr[td]")
    counts = {cell[0].get("href"): cell[1].text for cell in cells}
    counts |= {row[1][0].get("href"): row[0].text for row in rows}
    assert len(counts) == 7
    for link, count in counts.items():
        assert len(client.get(link).get_texts(SENTENCES)) == int(count), link
    assert len(lexicon.sentences(pattern="Partner.PP.Dep")) == 3


def test_inflected_form_leads_to_its_lemma(lexicon, client):
    for form in "married", "Marries", "marrying.v":
        assert client.get(f"/word/{form}").get_texts("//h1") == ["marry.v"]
    assert client.get("/word/zapped").get_texts("//h1") == ["zapped"]
    with pytest.raises(NotFoundError, match=r"Did you mean brush\.v\?"):
        lexicon.lu("brushed")


def test_assign_proposes_no_inflected_form(trained, tmp_path):
    thesaurus = write_thesaurus(tmp_path / "inflected", {"N": {"killed": {"murder": 0.5}}})
    trained.import_thesaurus(thesaurus, name="inflected")
    assert {candidate.word for candidate in trained.assign(["killed"])} == {"kill.v"}


def test_frame_page_shows_examples_constraints_and_semantic_types(client):
    page = client.get("/frame/Marrying")
    examples = [f"Example {index}." for index in range(5)]
    assert page.get_texts("//p[contains(@class, 'quoted')]") == [*examples, "She wed him."]
    assert page.get_texts("//p[@class='constraint']") == ["Requires Agent", "Excludes Partners"]
    assert page.get_texts("//p[@id='semantic-types']") == ["Semantic type Sentient"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"limit": 2}, "The first 2 of 8 sentences"),
        ({"fe": "Agent"}, "5 sentences"),
        ({"pattern": "Partner.PP[with]", "limit": 1}, "The first 1 of 2 sentences"),
    ],
)
def test_sentences_page_shows_the_total(lexicon, client, query, expected):
    lexicon.accept("Marrying", "marry.v", examples=["[They]Agent *marry*."], curator="first")
    assert client.get("/sentences/Marrying", **query).get_texts("//p[@class='muted total']") == [
        expected
    ]


def test_new_frame_form_inherits_core_elements_of_every_parent(first, trained):
    fields = {"definition": "Text.", "parent": "Arrest, Process_stop", "peripheral": "Time"}
    first.post("/frames", name="Release", core="", **fields)
    elements = trained.frame("Release").elements
    assert [element.fe for element in elements] == ["Authorities", "Suspect", "Process", "Time"]


def test_definition_omits_the_residue_of_examples():
    markup = (
        '<def-root>Text: <ex>It ran</ex>. Or: <ex>They paid.<fex name="R">DNI</fex></ex>\n'
        '. . . . . <fex name="R">a label</fex></def-root>'
    )
    assert extract_definition_text(markup) == "Text: Or:"
    assert extract_definition_examples(markup) == ["It ran", "They paid. [DNI]"]


def test_map_markers_fit_each_layout():
    points = [MapPoint("Frame", f"word{index}.v", index / 40, index % 7 / 7) for index in range(40)]
    layouts = diagrams.build_map_layouts(points, added_words=set())
    assert [layout.width for layout in layouts] == [1100, 680, 320]
    for layout in layouts:
        assert len(layout.markers) == len(points)
        assert all(
            0 < marker.x < layout.width and 0 < marker.y < layout.height
            for marker in layout.markers
        )
