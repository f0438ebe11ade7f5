"""Setting up an empty database. Every step is atomic, so a rerun resumes an interrupted one."""

import os
from importlib.util import find_spec
from pathlib import Path

from ..db.engine import Store
from ..db.records import ResourceKind
from ..db.resources import (
    find_resource,
    list_resources,
    read_setting,
    set_default_resource,
    write_setting,
)
from ..errors import InputError, UsageError
from ..messages import ShellCommand
from ..progress import Reporter

FULL_EXTRA_MODULES = ("spacy", "torch", "transformers")
_SETTING_NAME = "quickstart"


def run_quickstart(
    store: Store,
    reporter: Reporter,
    full: bool,
    data_directory: Path | None,
    framenet_path: Path | None,
) -> None:
    """Import the standard resources and train a model, unless nothing changed since the last run.

    `data_directory` is an unpacked `nltk_data`, which is downloaded by default. `framenet_path`
    replaces its FrameNet 1.7. `full` adds parses and neural models, also in every later run.
    """
    last_state = read_setting(store, _SETTING_NAME) or {}
    fingerprint = (
        _compute_fingerprint(framenet_path) if framenet_path else last_state.get("framenet")
    )
    full = full or last_state.get("full", False)
    if last_state == _build_state(store, full, fingerprint):
        return
    if full and not all(map(find_spec, FULL_EXTRA_MODULES)):
        raise UsageError.from_missing_extra(
            "A full set-up", t"{ShellCommand('make quickstart-full')} does both."
        )
    _run_steps(
        store, reporter, full=full, data_directory=data_directory, framenet_path=framenet_path
    )
    write_setting(store, _SETTING_NAME, _build_state(store, full, fingerprint))


def _build_state(store: Store, full: bool, fingerprint: str | None) -> dict[str, object]:
    """Return the stored description of a completed run."""
    resources = [
        f"{resource.name} {resource.content_key} {resource.is_default}"
        for resource in list_resources(store)
    ]
    state: dict[str, object] = {"full": full, "framenet": fingerprint, "resources": resources}
    # The state of a full set-up that predates the annotator lacks this key, and is incomplete.
    return state | {"annotator": True} if full else state


def _compute_fingerprint(path: Path) -> str:
    """Return a value that changes with the release at `path`, and is cheaper than a checksum."""
    if not path.exists():
        raise InputError.from_location(path, "no such file or folder")
    directories = [path / "frame", path / "fulltext", path]
    entries = [
        entry for directory in directories if directory.is_dir() for entry in os.scandir(directory)
    ]
    modification_times = [entry.stat().st_mtime_ns for entry in entries]
    return f"{path.resolve()} {len(entries)} {max(modification_times or [path.stat().st_mtime_ns])}"


def _run_steps(
    store: Store,
    reporter: Reporter,
    full: bool,
    data_directory: Path | None,
    framenet_path: Path | None,
) -> None:
    from ..datasets import fetch_dataset, get_nltk_corpus_path
    from ..framenet.importers import import_framenet
    from ..ml.lightgbm_loader import require_lightgbm
    from ..roles.queries.loading import insert_framenet_exemplars
    from ..spaces.thesauri.importers import import_thesaurus
    from .steps import set_up_annotator, set_up_proposals, set_up_roles, set_up_spaces

    require_lightgbm()
    step_count = 6 if full else 5
    if data_directory and not (data_directory / "corpora").is_dir():
        raise InputError.from_location(
            data_directory, "this is not an nltk_data folder: it has no corpora/"
        )
    data_directory = data_directory or fetch_dataset("nltk_data", reporter)

    # A database that has a FrameNet keeps it, unless `framenet_path` is given.
    if framenet_path or not find_resource(store, ResourceKind.FRAMENET):
        reporter.note(f"[1/{step_count}] FrameNet")
        path = framenet_path or get_nltk_corpus_path(data_directory, "framenet_v17")
        imported = import_framenet(
            store, reporter, path, None, "en", None, insert_framenet_exemplars
        )
        set_default_resource(store, imported.resource)
    thesaurus_path = get_nltk_corpus_path(data_directory, "lin_thesaurus")
    if thesaurus_path.exists() and not find_resource(store, ResourceKind.THESAURUS):
        reporter.note(f"[2/{step_count}] Lin's thesaurus")
        import_thesaurus(store, reporter, thesaurus_path, None, "en")
    reporter.note(f"[3/{step_count}] Corpora and vector spaces")
    set_up_spaces(store, reporter, data_directory, full)
    reporter.note(f"[4/{step_count}] Exemplars")
    set_up_roles(store, reporter, data_directory, full)
    reporter.note(f"[5/{step_count}] The proposal model")
    set_up_proposals(store, reporter, data_directory, full)
    if full:
        reporter.note(f"[6/{step_count}] The annotator. Proposals already work meanwhile.")
        set_up_annotator(store, reporter)
