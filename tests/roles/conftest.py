import pytest

from tests.samples.roles import write_triples


@pytest.fixture
def memory(empty_db, lin, tmp_path):
    """A database with the sample triples and thesaurus."""
    empty_db.import_triples(write_triples(tmp_path / "triples.csv"))
    empty_db.import_thesaurus(lin)
    return empty_db


@pytest.fixture
def count_exemplars(empty_db):
    def count_by_triple(*sources):
        return {
            (exemplar.verb, exemplar.role, exemplar.noun): exemplar.count
            for exemplar in empty_db.exemplars(sources=sources)
        }

    return count_by_triple
