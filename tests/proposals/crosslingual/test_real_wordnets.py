"""The Open Multilingual Wordnet itself, and Dutch FrameNet's LUs."""

import shutil

import resource_db
from resource_db.bootstrap.languages import OMW_TABLES, fetch_omw_table
from resource_db.wordnet.formats.princeton import read_omw_licence


def test_every_omw_table_has_a_licence(nltk_data):
    for language in OMW_TABLES:
        assert read_omw_licence(fetch_omw_table(language, resource_db.Reporter())), language


def test_dutch_model_beats_translation_baseline(shared_data, real_location, tmp_path):
    database_path = shutil.copy(real_location, tmp_path / "dutch.db")
    with resource_db.open(database_path) as db:
        db.set_default(db.start("nl", omw=True).name)
        assert {"moord.n", "vermoorden.v"} <= {
            candidate.word for candidate in db.propose("Killing", 20)
        }
        rows = {
            (row.group, row.method): row
            for row in db.evaluate_language(shared_data / "dutch-lus.csv")
        }
    database_path.unlink()
    for group in "all", "manual":
        model = rows[group, "framelex"]
        baseline = rows[group, "translation"]
        assert model.first > baseline.first
        assert model.within_5 > baseline.within_5
