"""The resources that a user selects in place of the defaults, with `--use` or `use=`."""

from collections.abc import Iterable
from dataclasses import dataclass

from .records import Resource


@dataclass(frozen=True)
class ResourceSelection:
    """Resource names in order of preference. They match case-insensitively."""

    names: tuple[str, ...] = ()

    def __contains__(self, resource: Resource) -> bool:
        return any(resource.has_name(name) for name in self.names)

    def filter_resources(self, resources: Iterable[Resource]) -> list[Resource]:
        """Return the selected ones of `resources`, in the order of `resources`."""
        return [resource for resource in resources if resource in self]
