import pytest

import resource_db
from tests.samples.framenet import write_release


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """The path of a closed SQLite database with the sample release, for tests to copy."""
    directory = tmp_path_factory.mktemp("template")
    with resource_db.open(directory / "template.db", create=True) as db:
        db.import_framenet(write_release(directory / "sample"))
    return directory / "template.db"
