"""Queries on resources and settings."""

import json
from typing import Any

from sqlalchemy import delete, insert, select, update

from ..errors import NotFoundError
from ..messages import Command, Option, Remedy
from .engine import Store
from .records import Resource
from .tables.resources import resource as resource_table
from .tables.resources import setting


def list_resources(store: Store, kind: str | None = None) -> list[Resource]:
    """Return the published resources of `kind`, or of all kinds, oldest first."""
    query = select(resource_table).where(resource_table.c.name.is_not(None))
    return [
        Resource(
            id=row.id,
            name=row.name,
            kind=row.kind,
            language=row.language,
            checksum=row.checksum,
            version=row.version,
            licence=row.licence,
            details=json.loads(row.details),
            is_default=row.is_default,
        )
        for row in store.fetch_rows(query.order_by(resource_table.c.id))
        if kind in (None, row.kind)
    ]


def get_resource(store: Store, name: str, kind: str | None = None) -> Resource:
    """Return the resource called `name`, optionally of `kind`, or raise NotFoundError."""
    return _get_by_name(list_resources(store, kind), name, kind)


def _get_by_name(resources: list[Resource], name: str, kind: str | None = None) -> Resource:
    for resource in resources:
        if resource.has_name(name):
            return resource
    names = [resource.name for resource in resources]
    raise NotFoundError.from_suggestions(kind or "resource", name, names)


def find_resource(
    store: Store, kind: str, name: str | None = None, language: str | None = None
) -> Resource | None:
    """Return the resource of `kind` called `name`, or without a name the best one in `language`.

    Selected resources rank first, then the default, then the oldest.
    """
    if name:
        return get_resource(store, name, kind)
    resources = list_resources(store)
    selected = [_get_by_name(resources, selected_name) for selected_name in store.selection.names]
    default_first = sorted(resources, key=lambda resource: not resource.is_default)
    for resource in selected + default_first:
        if resource.kind == kind and (language is None or resource.has_language(language)):
            return resource
    return None


def require_resource(
    store: Store, kind: str, name: str | None = None, language: str | None = None
) -> Resource:
    """Return the result of `find_resource`, or raise NotFoundError if there is none."""
    if resource := find_resource(store, kind, name, language):
        return resource
    description = f"{kind} in language '{language}'" if language else kind
    raise NotFoundError(
        f"The database has no {description}.",
        Remedy(
            t"Run {Command('quickstart')}, or see {Command('import', options=(Option('help'),))}."
        ),
    )


def set_default_resource(store: Store, resource: Resource) -> None:
    """Make `resource` the only default of its kind."""
    statement = (
        update(resource_table)
        .where(resource_table.c.kind == resource.kind)
        .values(is_default=resource_table.c.id == resource.id)
    )
    with store.write() as connection:
        connection.execute(statement)


def read_setting(store: Store, name: str) -> Any:
    """Return the JSON-decoded value of the setting `name`, or None if it is unset."""
    rows = store.fetch_rows(select(setting.c.value).where(setting.c.name == name))
    return json.loads(rows[0].value) if rows else None


def write_setting(store: Store, name: str, value: Any) -> None:
    """Store `value` as JSON under `name`, replacing any previous value."""
    with store.write() as connection:
        connection.execute(delete(setting).where(setting.c.name == name))
        connection.execute(insert(setting).values(name=name, value=json.dumps(value)))


def get_cache_key(resource: Resource) -> tuple[int, str, str, str]:
    """Return a key for `Store.cache` that changes when `resource` is replaced."""
    return resource.id, resource.name, resource.language, resource.content_key
