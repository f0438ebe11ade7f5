import pytest
from jinja2 import FileSystemBytecodeCache

from resource_db.db import resources
from resource_db.db.importing import import_resource
from resource_db.db.records import ResourceSpec
from resource_db.progress import Reporter
from resource_db.proposals import runs
from resource_db.proposals.queries import insert_run
from resource_db.proposals.records import (
    FramePrediction,
    RankedCandidate,
    TrainingRun,
    WordPrediction,
)
from resource_db.text.words import parse_word
from resource_db.web import PageReporter, Site, create_app
from tests.web.http_client import Page

FRAME_PREDICTIONS = {
    "slay.v": [
        FramePrediction(
            "Killing", 0.8, ["murder.v"], "slay.v.01", "put to death", ["synonym of murder.v"]
        )
    ],
    "detain.v": [FramePrediction("Arrest", 0.7), FramePrediction("Killing", 0.6)],
    "slaying.n": [FramePrediction("Killing", 0.59)],
    "assassinate.v": [FramePrediction("Killing", 0.58)],
    "grant.v": [FramePrediction("Giving", 0.9)],
}
SIMILAR_WORDS = {"slay.v": {"assassinate.v": 0.9}}


@pytest.fixture
def notes():
    """The database reports as it does under `framelex serve`."""
    return PageReporter()


@pytest.fixture
def trained(db, store):
    """The sample database with a run of fixed probabilities, independent of the model."""
    word_predictions = [
        WordPrediction(parse_word(word), 10, 1.0, predictions, SIMILAR_WORDS.get(word, {}))
        for word, predictions in FRAME_PREDICTIONS.items()
    ]
    candidates = [
        RankedCandidate(
            prediction.frame,
            word_prediction.word,
            prediction.probability,
            prediction.probability,
            10,
            True,
        )
        for word_prediction in word_predictions
        for prediction in word_prediction.frame_predictions
    ]
    candidates.sort(key=lambda candidate: (candidate.frame, -candidate.score))
    release = resources.require_resource(store, "framenet")
    details = {
        "lexicon": release.lexicon,
        "inputs": runs.get_checksums(runs.select_model_inputs(store, release)),
        "encoder": None,
        "accepted": {},
    }
    source = ResourceSpec(
        runs.get_run_name(release), "model", "en", "fixed", "fixed", details=details
    )

    def load_run(stage, resource_id):
        insert_run(
            stage,
            resource_id,
            release.lexicon,
            TrainingRun({}, candidates, word_predictions),
            Reporter(),
        )

    import_resource(store, Reporter(), source, load_run)
    return db


class Client:
    """Wraps Flask's test client: follows redirects, and sends current CSRF and state tokens."""

    def __init__(self, app):
        self.raw = app.test_client()

    def get(self, path, **query):
        return self._parse_page(
            self.raw.get(path, query_string=query or None, follow_redirects=True)
        )

    def send(self, path, **fields):
        token = self.get("/sign-in").get_value("csrf_token")
        state_token = self.raw.application.config["DATABASE"].get_state_token()
        data = {"csrf_token": token, "state_token": state_token, **fields}
        return self.raw.post(path, data=data, follow_redirects=True)

    def post(self, path, **fields):
        return self._parse_page(self.send(path, **fields))

    def _parse_page(self, response):
        return Page(response.text, response.status_code, response.request.url)


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(scope="session")
def create_client(compiled_templates):
    """Return a function that makes a client of a new workbench on a database."""

    def build_client(db, **options):
        app = create_app(db, Site(**options))
        app.jinja_env.bytecode_cache = compiled_templates
        return Client(app)

    return build_client


@pytest.fixture
def first(create_client, trained):
    return create_client(trained, curator="first")


@pytest.fixture
def second(create_client, trained):
    return create_client(trained, curator="second")
