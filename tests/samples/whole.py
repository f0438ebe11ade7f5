"""A small database with a resource of each kind and every kind of decision, and its answers."""

import json

from resource_db.files.table_writer import flatten_cell
from tests.samples.corpus import write_parsed
from tests.samples.curation import make_sample_decisions
from tests.samples.framenet import write_release
from tests.samples.roles import write_triples
from tests.samples.thesaurus import write_thesaurus
from tests.samples.wordnet import write_verbnet, write_wordnet

VIEWS = (
    *("frames", "frame_elements", "frame_relations", "lexical_units", "annotations", "fillers"),
    *("exemplars", "neighbors", "candidates", "decisions"),
)
PASSWORD = "a long enough password"


def populate_database(db, directory):
    db.import_framenet(write_release(directory / "sample"))
    db.import_thesaurus(write_thesaurus(directory / "lin"))
    db.import_wordnet(write_wordnet(directory / "wordnet"))
    db.import_classes(write_verbnet(directory / "verbnet"))
    db.import_triples(write_triples(directory / "triples.csv"))
    db.import_corpus(write_parsed(directory / "stories.conllu"))
    db.build_space("words", dims=4)
    db.train()
    make_sample_decisions(db)
    db.add_account("first", PASSWORD)


def to_json_records(records):
    """Records as JSON has them."""
    return json.loads(flatten_cell([None, *records]))[1:]


def read_views(db):
    results = {view: db.sql(f"SELECT * FROM {view}") for view in VIEWS}
    return {
        view: sorted((dict(zip(result.columns, row, strict=True)) for row in result.rows), key=str)
        for view, result in results.items()
    }
