"""The grants in the manual let a second PostgreSQL role curate, import and back up."""

import re
from pathlib import Path

import psycopg
import pytest

import resource_db
from resource_db import StoreError
from tests.db.contents import read_all_rows
from tests.samples import whole

MANUAL = Path(__file__).parents[2] / "docs" / "database.md"


def test_documented_grants(postgresql_location, tmp_path):
    roles, grants = re.findall(r"```pgsql\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    member_location = postgresql_location.replace("//framelex@", "//curator1@")
    resource_db.open(postgresql_location, create=True).close()
    with psycopg.connect(postgresql_location, autocommit=True) as owner:
        owner.execute(roles)
        with pytest.raises(StoreError, match=r"permission denied.*docs/database\.md"):
            resource_db.open(member_location)
        owner.execute(grants)
        owner.execute("CREATE TABLE later_migration (id integer)")
    with resource_db.open(member_location) as db:
        whole.populate_database(db, tmp_path)
        assert db.search("wolves")
        assert db.sql("SELECT * FROM later_migration").rows == []
        db.remove("lin")
        db.backup(tmp_path / "backup.db")
    assert read_all_rows(tmp_path / "backup.db") == read_all_rows(postgresql_location)
