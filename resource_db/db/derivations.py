"""The versions of the methods by which imports derive data from their sources."""

from dataclasses import replace
from typing import NamedTuple

from .records import ResourceKind, ResourceSpec

INITIAL_VERSION = 1
"""The version of a method that a resource's details do not list."""


class Method(NamedTuple):
    """Increment `version` whenever the output for the same source changes."""

    name: str
    version: int
    resource_kinds: tuple[ResourceKind, ...]


# In dependency order. `bootstrap.upgrade` maps each to the function that runs it again.
METHODS = (
    Method("lemmas", 2, (ResourceKind.CORPUS,)),
    Method("senses", 2, (ResourceKind.WORDNET,)),
    Method("heads", 2, (ResourceKind.FRAMENET,)),
    Method(
        "exemplars",
        2,
        (ResourceKind.FRAMENET, ResourceKind.PROPBANK, ResourceKind.CONLLU, ResourceKind.PARSES),
    ),
)


def get_outdated_methods(spec: ResourceSpec) -> list[Method]:
    """Return the methods of which an older version derived the data of `spec`."""
    return [
        method
        for method in METHODS
        if spec.kind in method.resource_kinds
        and spec.method_versions.get(method.name, INITIAL_VERSION) < method.version
    ]


def record_current_methods(spec: ResourceSpec) -> ResourceSpec:
    """Return `spec` with the current version of each method of its kind in its details."""
    versions = {method.name: method.version for method in get_outdated_methods(spec)}
    if not versions:
        return spec
    return replace(spec, details=spec.details | {"methods": spec.method_versions | versions})
