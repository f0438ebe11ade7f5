"""What each page shows, on both engines."""

import csv
import io
import tempfile
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

import resource_db
from resource_db.framenet.entries import AnnotatedSentence
from resource_db.framenet.spans import Span
from resource_db.text.search_terms import parse_search
from resource_db.web import highlighting, history
from resource_db.web.downloads import EXPORTS
from resource_db.web.file_transfer import MAX_CONCURRENT_JOBS, acquire_job_slot
from tests.samples.corpus import write_corpus

PAGES = [
    "/",
    "/search?q=kill",
    "/frames",
    "/frames/new",
    "/frame/Killing",
    "/sentences/Killing",
    "/word/kill.v",
    "/word/slay",
    "/review",
    "/review/Killing",
    "/review/Killing?word=zap.v",
    "/roles",
    "/roles?verb=kill&noun=wolf",
    "/history",
    "/history/conflicts",
    "/history/agreement",
    "/history/downloads",
]


def create_upload(text, name="list.csv"):
    return io.BytesIO(text.encode()), name


@pytest.fixture
def with_space(trained, tmp_path):
    trained.import_corpus(write_corpus(tmp_path / "tales.txt"), "tales")
    trained.build_space("small", ["tales"], dims=5, min_count=1)
    return trained


def test_pages_handle_empty_database(create_client, empty_db):
    client = create_client(empty_db)
    assert "no FrameNet yet" in client.get("/").text
    assert [path for path in PAGES if client.get(path).status not in (200, 404)] == []


def test_every_page_and_part_works_without_a_model_or_a_space(create_client, db):
    client = create_client(db)
    for path in PAGES:
        page = client.get(path)
        assert page.status == 200, path
        assert all(client.get(part).status == 200 for part in page.parts), path
    assert "train the model" in client.get("/review/Killing").text
    assert "train the model" in client.get("/parts/proposed/kill.v").text
    assert "import a vector space" in client.get("/parts/map/Killing").text


def test_home_ranks_frames_by_their_open_candidates(first, trained):
    assert [(prospect.frame, prospect.expected) for prospect in trained.prospects()] == [
        ("Killing", 2.57),
        ("Giving", 0.9),
        ("Arrest", 0.7),
    ]
    trained.reject("Killing", "slay.v", "detain.v", "slaying.n", curator="second")
    trained.accept("Giving", "grant.v", curator="first")
    page = first.get("/")
    assert page.get_class_texts("prospects", "//td[1]") == ["Arrest", "Killing"]
    assert page.get_class_texts("statistics", "//dd") == ["1", "3", "0"]


def test_stale_model_is_noted_on_the_page(first, trained):
    trained.remove("lin")
    assert "train the model" in first.get("/review/Killing").get_class_texts("notice")[0]


def test_search_groups_hits_and_redirects_lu_names(first):
    assert first.get("/search", q="kill").get_texts("//h2")[:2] == ["Frames", "Lexical units"]
    assert "spear" in first.get("/search", q="spear").get_texts("//mark")
    assert first.get("/search", q="kill.v").url.endswith("/word/kill.v")
    assert "Nothing in the lexicon matches" in first.get("/search", q="zzz %_(").text


def test_long_hit_is_truncated_around_match():
    before, match, after = highlighting.highlight_matches(
        "far " * 99 + "Spear" + " off" * 99, parse_search("spear")
    )
    assert (before[0][:6], match, after[0][-6:]) == ("… far ", ("Spear", True), " off …")
    assert len(before[0] + after[0]) < 220


def test_frame_shows_its_elements_additions_and_relations(first, trained):
    trained.accept("Killing", "slay.v")
    page = first.get("/frame/killing")
    assert page.get_class_texts("lead", "/span") == ["Killer", "Victim"]
    assert page.get_texts("//li[@class='added']") == ["+ slay.v"]
    assert page.get_class_texts("graph", "//text") == [
        "inherits from",
        "Transitive_action",
        "Killing",
    ]
    assert "Did you mean Killing" in first.get("/frame/Kiling").messages


def test_map_and_corpus_examples_render_as_parts(first, with_space):
    with_space.accept("Killing", "spear.n")
    map_tree = first.get("/parts/map/Killing").tree
    kinds = {a.findtext("title"): a[1].get("class") for a in map_tree.xpath("//svg/a")}
    assert [kinds[word] for word in ("kill.v", "spear.n", "detain.v")] == [
        "lu",
        "added",
        "candidate",
    ]
    targets = first.get("/parts/examples/Killing", word="kill.v").get_class_texts("target")
    assert targets and all(word.lower().startswith("kill") for word in targets)


def test_neighbors_fall_back_to_vector_space(first, with_space):
    assert with_space.similar_words("kill.v", 3) == with_space.neighbors("kill.v", limit=3)
    with pytest.raises(resource_db.NotFoundError):
        with_space.neighbors("spear.n")
    nearest = with_space.neighbors("spear.n", limit=1, space="small")[0].neighbor
    assert first.get("/parts/neighbors/spear.n").get_class_texts("word")[0].startswith(nearest)
    assert "Check its spelling" in first.get("/parts/neighbors/zzz.n").text


def test_new_frame_form_defines_frame(first, trained):
    fields = {"definition": "A Hunter seeks.", "core": "Hunter, Prey", "peripheral": "Place"}
    assert first.post("/frames", name="Hunting", seeds="hunt.v", **fields).status == 200
    entry = trained.frame("Hunting")
    assert [element.fe for element in entry.elements] == ["Hunter", "Prey", "Place"]
    assert first.get("/review/Hunting").get_class_texts("members") == ["+hunt.v"]
    assert "already a frame" in first.post("/frames", name="hunting", **fields).messages
    page = first.get("/review/Killing")
    assert page.get_texts("//*[@name='undone']") == ["U Undo define Hunting"]
    assert first.post("/undo", undone=page.get_value("undone")).status == 200
    assert "Hunting" not in trained.frames()


def test_word_shows_frames_valence_and_named_roles(first):
    page = first.get("/word/kill.v")
    assert page.get_texts("(//table)[1]//td[1]") == ["Killing", "Process_stop"]
    assert "NP.Ext 2 NP.Obj 1" in page.get_texts("//*[@id='usage']//td")
    assert "A wolfVictim was killed . CNIKiller" in page.get_class_texts("sentence")
    for link in page.tree.xpath("//*[@id='usage']//a/@href"):
        assert 1 <= len(first.get(link.partition("#")[0]).get_class_texts("sentence")) <= 2
    assert first.get("/parts/neighbors/kill.v").get_class_texts("word")[:2] == [
        "murder.v",
        "slay.v",
    ]
    assert first.get("/parts/proposed/detain.v").get_texts("//td[1]") == ["Arrest", "Killing"]
    assert first.get("/word/kamikaze [person].n").status == 200


def test_model_is_loaded_only_on_post(first, trained):
    assert (trained.ranked_words("Detain"), trained.ranked_words("detain.n")) == (["detain.v"], [])
    assert first.get("/parts/proposed/detain").get_texts("//td[1]/a") == ["Arrest", "Killing"]
    (action,) = first.get("/parts/proposed/zap.v").tree.xpath("//form/@action")
    assert "No frame is proposed" in first.post(action).text
    assert first.post("/word/grant.v").get_texts("//td[1]") == ["Giving"]


def test_sentences_are_filtered_by_element_and_pattern(first):
    assert len(first.get("/sentences/Killing", fe="instrument").get_class_texts("sentence")) == 1
    assert (
        len(first.get("/sentences/Killing", pattern="Victim.NP.Ext").get_class_texts("sentence"))
        == 2
    )


@given(st.text(max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12))))
def test_segments_preserve_text_and_label_each_role_once(text, offsets):
    spans = {(start, stop) for start, stop in offsets if start < stop <= len(text)}
    fillers = [Span(f"{start}-{stop}", start, stop, None) for start, stop in spans]
    segments = list(
        highlighting.split_sentence(AnnotatedSentence(1, "", "", text, "", [], fillers))
    )
    assert "".join(segment.text for segment in segments) == text
    assert sorted(fe for segment in segments for fe in segment.ending_fes) == sorted(
        filler.fe for filler in fillers
    )


def test_roles_show_the_scores_of_the_api_with_exemplars(first, trained):
    page = first.get("/roles", verb="kill", noun="wolf", model="knnf")
    scores = trained.score("kill", "wolf", scoring=resource_db.Scoring("knnf"))
    assert page.get_class_texts("scores", "//strong") == [f"{score.score:.3g}" for score in scores]
    assert "kill – wolf" in page.text
    assert "no model 'x'" in first.get("/roles", verb="kill", noun="wolf", model="x").messages


def test_default_model_bars_use_rating_scale(first, trained):
    for frame in None, "Killing":
        page = first.get("/roles", verb="kill", noun="wolf", frame=frame or "")
        scores = [
            score.score for score in trained.score("kill", "wolf", frame=frame) if score.score
        ]
        widths = [float(width[:-1]) for width in page.tree.xpath("//rect/@width")]
        assert widths and widths == pytest.approx(
            [(score - 1) / 6 * 100 for score in scores], abs=0.06
        )


def test_uploaded_pairs_are_scored_and_downloaded(first):
    csv_text = "\ufeffNoun;Verb;Role;Item\r\nwolf;kill;patient;=1+1\r\nnull;kill;agent;2\r\n"
    page = first.post("/roles", file=create_upload(csv_text))
    assert page.get_class_texts("scores", "//td[2]") == ["wolf", "null"]
    with first.send("/roles", file=create_upload(csv_text), download="csv") as response:
        rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [(row["noun"], row["role"]) for row in rows] == [("wolf", "A1"), ("null", "A0")]
    assert "'=1+1" in rows[0].values()


def test_upload_error_uses_client_file_name(first):
    page = first.post(
        "/roles", file=create_upload("verb,noun,role\nkill,wolf,boss\n", "my pairs.csv")
    )
    assert page.messages.startswith("my pairs.csv, line 2")
    assert "Choose a file" in first.post("/roles").messages
    assert "x.xlsx" in first.post("/roles", file=create_upload("not a workbook", "x.xlsx")).messages


def test_history_filters_pages_and_undoes(first, trained, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 2)
    trained.accept("Killing", "slay.v", "zap.v", curator="first")
    trained.reject("Giving", "grant.v", curator="second")

    def get_words(**query):
        return first.get("/history", **query).get_class_texts("log", "//td[4]")

    assert (get_words(), get_words(offset=2)) == (["grant.v", "zap.v"], ["slay.v"])
    assert get_words(curator="second") == get_words(verdict="reject") == get_words(frame="giving")
    assert (get_words(word="zap"), get_words(since="2999-01-01")) == (["zap.v"], [])
    assert "2026-01-31" in first.get("/history", since="soon").messages
    first.post("/history/undo", undone=first.get("/history").get_value("undone"))
    assert [item.lu for item in trained.items()] == ["grant.v"]


def test_sheet_is_attributed_to_uploading_curator(first, trained):
    forged = "frame,word,verdict,curator\nKilling,slay.v,accept,second\n"
    assert first.post("/history/sheet", file=create_upload(forged)).status == 400
    first.post("/history/sheet", file=create_upload("frame,word,verdict\nKilling,slay.v,accept\n"))
    assert [(decision.lu, decision.curator) for decision in trained.history()] == [
        ("slay.v", "first")
    ]


def test_every_export_downloads_and_leaves_no_file(first, with_space, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with_space.accept("Killing", "slay.v")
    for kind, export in EXPORTS.items():
        for suffix in export.suffixes:
            with first.send(f"/history/downloads/{kind}", suffix=suffix) as response:
                assert response.status_code == 200, kind
                assert response.headers["Content-Disposition"].endswith(f"{kind}.{suffix}")
                assert len(response.data) > 100
    assert first.post("/history/downloads/decisions", suffix="exe").status == 404
    assert list(scratch.iterdir()) == []


def test_concurrent_jobs_are_limited(first):
    with ExitStack() as jobs:
        with first.raw.application.app_context():
            for _ in range(MAX_CONCURRENT_JOBS):
                jobs.enter_context(acquire_job_slot())
        assert first.post("/history/downloads/decisions", suffix="csv").status == 429
    assert first.post("/roles").status == first.post("/roles").status == 400
    with first.send("/history/downloads/decisions", suffix="csv") as response:
        assert response.status_code == 200


def test_real_pages_open_for_a_sample_of_frames_and_words(create_client, real):
    client = create_client(real)
    assert "" not in client.get("/search", q="kill").get_texts("//a")
    for name in real.frames()[::60]:
        paths = [f"/{page}/{name}" for page in ("frame", "review", "sentences")]
        paths += [f"/word/{unit.lu}" for unit in real.frame(name).lexical_units[:1]]
        for path in paths:
            page = client.get(path)
            assert page.status == 200, path
            assert all(client.get(part).status == 200 for part in page.parts), path
