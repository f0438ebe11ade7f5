import json
import shutil

import pytest

from resource_db import InputError
from resource_db.bootstrap import steps
from tests.conftest import CommandRunner
from tests.db.contents import read_all_rows
from tests.samples.framenet import FRAMES, write_release


@pytest.fixture
def data(tmp_path, release, lin):
    shutil.copytree(release, tmp_path / "data" / "corpora" / "framenet_v17")
    shutil.copytree(lin, tmp_path / "data" / "corpora" / "lin_thesaurus")
    return tmp_path / "data"


def test_quickstart_on_real_data_proposes_killing_candidates(real_location, real):
    result = CommandRunner(real_location)("quickstart", "--format", "json", "--limit", 20)
    assert result.stderr == ""
    proposed = {(row["lemma"], row["pos"]) for row in json.loads(result.stdout)}
    assert len(proposed) == 20
    assert not proposed & {(unit.lemma, unit.pos) for unit in real.frame("Killing").lexical_units}
    expected_lemmas = {
        "strangle",
        "gun down",
        "electrocute",
        "extermination",
        "strangulation",
        "guillotine",
    }
    assert len(expected_lemmas & {lemma for lemma, _ in proposed}) >= 2


def test_quickstart_is_idempotent(framelex, location, data):
    first = framelex.json("quickstart", "--data", data)
    assert "slay" in [row["lemma"] for row in first]
    before = read_all_rows(location)
    assert framelex.json("quickstart", "--data", data) == first
    assert read_all_rows(location) == before


def test_quickstart_resumes_after_interrupt(empty_db, data, notes, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(steps, "set_up_proposals", raise_interrupt)
        empty_db.quickstart(data=data)
    shutil.rmtree(data / "corpora" / "framenet_v17")
    empty_db.quickstart(data=data)
    assert "grant" in [candidate.lemma for candidate in empty_db.propose(["Giving"])]


def test_custom_framenet_replaces_default_release(empty_db, data, tmp_path):
    frames = {name: spec for name, spec in FRAMES.items() if name != "Giving"}
    empty_db.quickstart(data=data, framenet=write_release(tmp_path / "mine", frames))
    empty_db.quickstart(data=data)
    assert [resource.name for resource in empty_db.info() if resource.kind == "framenet"] == [
        "mine"
    ]


def test_invalid_data_directory_is_rejected(empty_db, lin):
    with pytest.raises(InputError, match="not an nltk_data"):
        empty_db.quickstart(data=lin)
