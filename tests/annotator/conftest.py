import shutil
from importlib.util import find_spec

import pytest

import resource_db
from tests.conftest import skip_or_fail
from tests.samples.annotator import configure_tiny_training, write_annotated_release, write_encoder


@pytest.fixture(scope="session")
def torch():
    if not all(map(find_spec, ["torch", "transformers"])):
        skip_or_fail("the extra `full`")
    import torch

    return torch


@pytest.fixture(scope="module")
def single_thread(torch):
    """Tiny tensors gain nothing from threads, which spin while other test processes run."""
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(thread_count)


@pytest.fixture(scope="session")
def encoder(torch, tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def annotated_release(tmp_path_factory):
    return write_annotated_release(tmp_path_factory.mktemp("release") / "generated")


@pytest.fixture
def tiny_training(single_thread, monkeypatch, tmp_path):
    configure_tiny_training(monkeypatch, tmp_path / "cache")


@pytest.fixture(scope="session")
def trained_path(torch, encoder, annotated_release, tmp_path_factory):
    """A SQLite database with a trained annotator, which tests must not change."""
    directory = tmp_path_factory.mktemp("trained")
    path, thread_count = directory / "trained.db", torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as monkeypatch, resource_db.open(path, create=True) as db:
        configure_tiny_training(monkeypatch, directory)
        db.import_framenet(annotated_release)
        db.train_annotator(encoder)
    torch.set_num_threads(thread_count)
    return path


@pytest.fixture
def trained(trained_path, tiny_training, tmp_path, notes):
    """A copy of the trained database."""
    path = shutil.copy(trained_path, tmp_path / "trained.db")
    with resource_db.open(path, report=notes) as db:
        yield db
