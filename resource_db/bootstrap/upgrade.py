"""Upgrading a database: its schema, then the data that an older method derived."""

import shlex
from collections.abc import Callable

from ..corpora.relemmatization import derive_corpus_lemmas
from ..db.derivations import METHODS, Method, get_outdated_methods
from ..db.engine import Store
from ..db.import_locks import acquire_import_lock
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources
from ..db.schema import migrate_schema
from ..db.staging import ReplacementStage, StagedImport
from ..framenet.importers import derive_heads
from ..framenet.overlay.example_heads import derive_example_heads
from ..messages import Command, Message, Option, Remedy
from ..progress import Reporter
from ..proposals.records import RunMetadata
from ..proposals.runs import find_stored_run, report_if_outdated
from ..roles.importers import derive_annotated_exemplars, derive_parsed_exemplars
from ..spaces.building.pipeline import report_outdated_spaces
from ..wordnet.importers import remove_lexical_gaps

Deriver = Callable[[StagedImport, Resource, Reporter], bool]
"""Inserts all of a resource's rows in each table that the method fills, replacing the old ones.

Returns False, before inserting anything, if the database lacks the input.
"""

DERIVERS: dict[tuple[str, str], Deriver] = {
    ("lemmas", ResourceKind.CORPUS): derive_corpus_lemmas,
    ("senses", ResourceKind.WORDNET): remove_lexical_gaps,
    ("heads", ResourceKind.FRAMENET): derive_heads,
    ("exemplars", ResourceKind.FRAMENET): derive_annotated_exemplars,
    ("exemplars", ResourceKind.PARSES): derive_parsed_exemplars,
}
"""By method name and resource kind. Without an entry, the import has to be repeated."""


def upgrade_database(store: Store, reporter: Reporter) -> bool:
    """Migrate the schema and repeat outdated derivations. Return whether anything changed."""
    store.check_schema(upgrading=True)
    old_revision = store.get_revision()
    migrate_schema(store)
    has_changed = store.get_revision() != old_revision
    with acquire_import_lock(store, reporter):
        # An interrupted import's lemmas must go before a derivation refers to them.
        StagedImport(store).delete_hidden_resources()
        for method in METHODS:
            for resource in list_resources(store):
                if method in get_outdated_methods(resource):
                    has_changed |= _repeat_derivation(store, reporter, resource, method)
        has_changed |= _refresh_example_heads(store)
        store.checkpoint()
    _report_remaining_steps(store, reporter)
    return has_changed


def _repeat_derivation(
    store: Store, reporter: Reporter, resource: Resource, method: Method
) -> bool:
    derive = DERIVERS.get((method.name, resource.kind))
    stage = ReplacementStage(store, resource)
    if derive is None or not derive(stage, resource, reporter):
        return False
    stage.update_details(
        resource.id, methods=resource.method_versions | {method.name: method.version}
    )
    stage.commit()
    reporter.note(f"Derived the {method.name} of '{resource.name}' again.")
    return True


def _refresh_example_heads(store: Store) -> bool:
    """Derive the heads of all curators' examples, which are few. Return whether any changed."""
    releases = {
        release.lexicon: release for release in list_resources(store, ResourceKind.FRAMENET)
    }
    with store.write() as connection:
        changes = [derive_example_heads(connection, release) for release in releases.values()]
    return any(changes)


def _report_remaining_steps(store: Store, reporter: Reporter) -> None:
    for resource in list_resources(store):
        if methods := get_outdated_methods(resource):
            names = " and ".join(method.name for method in methods)
            problem = (
                f"The {names} of '{resource.name}' come from an older method, and the database"
                " lacks their source."
            )
            reporter.note(Message(problem, _build_import_remedy(resource)))
    report_outdated_spaces(store, reporter)
    for release in list_resources(store, ResourceKind.FRAMENET):
        run = find_stored_run(store, release)
        if run and release.name in RunMetadata.from_resource(run).input_checksums:
            report_if_outdated(store, reporter, release, run)


def _build_import_remedy(resource: Resource) -> Remedy:
    name = Option("name", shlex.quote(resource.name))
    if resource.kind == ResourceKind.PARSES:
        command = Command("import parses", "CORPUS", (name,))
    else:
        language = Option("language", shlex.quote(resource.language))
        command = Command(f"import {resource.kind}", "PATH", (language, name))
    if resource.kind == resource.name == ResourceKind.PROPBANK:
        return Remedy(t"Repeat the import with {Command('quickstart')} or {command}.")
    return Remedy(t"Repeat the import with {command}.")
