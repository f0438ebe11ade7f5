from contextlib import closing

import pytest

import resource_db
from resource_db import StoreError
from resource_db.db.engine import Store
from resource_db.db.records import ResourceSpec
from resource_db.db.staging import begin_import
from resource_db.text.words import Word
from tests.db.contents import read_all_rows


@pytest.mark.parametrize("has_more_rows", [False, True])
def test_import_fails_after_a_restart_frees_its_lock(server, lin, notes, has_more_rows):
    location = server.create_database()
    with (
        resource_db.open(location, create=True) as db,
        closing(Store(location)) as store,
        pytest.raises(StoreError, match="lost its connection"),
        begin_import(store, notes) as stage,
    ):
        stage.add_resource(ResourceSpec("first", "triples", "en", "0"))
        server.stop()
        server.start()
        db.import_thesaurus(lin)
        expected = read_all_rows(location)
        if has_more_rows:
            stage.get_or_create_lemma_ids("en", [Word("zap", "v")])
    assert read_all_rows(location) == expected
    with resource_db.open(location) as db:
        assert [resource.name for resource in db.info()] == ["lin"]
