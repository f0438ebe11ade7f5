"""Importing and removing resources, with duplicate detection and name checks."""

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

from ..errors import UsageError
from ..messages import Command, Option, Remedy
from ..progress import Reporter
from .derivations import get_outdated_methods, record_current_methods
from .engine import Store
from .records import Imported, Resource, ResourceSpec
from .resources import get_resource, list_resources
from .staging import StagedImport, begin_import

_INHERITED_DETAILS = ("lexicon", "quickstart")


def get_default_name(path: Path) -> str:
    """Return the name of `path`, without the format and .gz suffixes if it is a file."""
    name = path.resolve().name
    return name if path.is_dir() else Path(name.removesuffix(".gz")).stem


def import_resource(
    store: Store,
    reporter: Reporter,
    spec: ResourceSpec,
    load: Callable[[StagedImport, int], None],
    replace: bool = False,
) -> Imported:
    """Create the resource `spec` atomically. `load(stage, resource_id)` inserts its rows.

    `replace` allows replacing a resource of the same name and kind. Data that is already stored
    is imported again, under its stored name, only if an outdated method derived it.
    """
    if not spec.name.strip():
        raise UsageError("A resource's name cannot be empty.")
    with begin_import(store, reporter) as stage:
        resources = list_resources(store)
        if duplicate := _find_duplicate(spec, resources):
            if not get_outdated_methods(duplicate):
                reporter.note(
                    f"Nothing changed: this {spec.kind} is already in as '{duplicate.name}'."
                )
                return Imported(duplicate, changed=False)
            spec = _build_replacement_spec(spec, duplicate)
            replace = True
        for existing in resources:
            if not existing.has_name(spec.name):
                continue
            if not replace or existing.kind != spec.kind:
                raise UsageError(
                    f"The name '{existing.name}' belongs to other data.",
                    Remedy(
                        t"Choose another with {Option('name')},"
                        t" or run {Command('remove', existing.name)} first."
                    ),
                )
            stage.schedule_removal(existing.id)
        load(stage, stage.add_resource(record_current_methods(spec)))
    return Imported(get_resource(store, spec.name), changed=True)


def _find_duplicate(spec: ResourceSpec, resources: list[Resource]) -> Resource | None:
    get_identity = attrgetter("kind", "language", "checksum")
    matches = (resource for resource in resources if get_identity(resource) == get_identity(spec))
    return next(matches, None)


def _build_replacement_spec(spec: ResourceSpec, stored: Resource) -> ResourceSpec:
    """Keep the name, licence and lexicon of `stored`, so that references to it stay valid."""
    inherited_details = {
        key: stored.details[key] for key in _INHERITED_DETAILS if key in stored.details
    }
    return dataclasses.replace(
        spec,
        name=stored.name,
        licence=spec.licence or stored.licence,
        details=spec.details | inherited_details,
    )


def remove_resource(store: Store, reporter: Reporter, name: str) -> Resource:
    """Delete the resource `name` with all its rows, and return its record."""
    with begin_import(store, reporter) as stage:
        resource = get_resource(store, name)
        reporter.note(f"Removing '{resource.name}'.")
        stage.schedule_removal(resource.id)
    return resource
