"""Atomic imports that do not block other writers.

Rows are inserted in short transactions under a hidden resource, which has no name. A final
transaction publishes it. After a failure, its rows are deleted.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import batched, count
from typing import Any

from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Table,
    delete,
    func,
    insert,
    select,
    update,
)

from ..errors import StoreError
from ..interrupts import defer_interrupts
from ..progress import Reporter
from ..text.words import Word, get_lemma_language
from .bulk import insert_arrays, insert_rows
from .engine import Store
from .import_locks import acquire_import_lock, write_under_lock
from .records import Resource, ResourceSpec
from .tables import list_tables
from .tables.resources import lemma, resource

ROW_BATCH_SIZE = 20_000
NUMERIC_ROW_BATCH_SIZE = 100_000
PAUSE_INTERVAL_SECONDS = 0.25
PAUSE_SECONDS = 0.012


class StagedImport:
    """The hidden resources of one import."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._lock_connection = store.import_connection
        self._specs: dict[int, ResourceSpec] = {}
        self._removed_ids: list[int] = []
        self._lemma_ids: dict[str, dict[Word, int]] = {}
        self._modified_tables: set[Table] = set()
        self._last_pause_time = time.monotonic()

    def get_next_id(self, table: Table) -> int:
        """Return the largest id of `table` plus one. The import lock reserves all later ids."""
        [(max_id,)] = self.store.fetch_rows(select(func.coalesce(func.max(table.c.id), 0)))
        return int(max_id) + 1

    def add_resource(self, spec: ResourceSpec) -> int:
        """Insert a hidden resource for `spec`, and return its id."""
        resource_id = self.get_next_id(resource)
        statement = insert(resource).values(
            id=resource_id,
            kind=str(spec.kind),
            language=spec.language,
            version=spec.version,
            licence=spec.licence,
            checksum=spec.checksum,
            details="{}",
            is_default=False,
            last_lemma_id=self.get_next_id(lemma) - 1,
        )
        with self.begin_batch() as connection:
            connection.execute(statement)
        self._specs[resource_id] = spec
        return resource_id

    def update_details(self, resource_id: int, **details: Any) -> None:
        """Merge `details` into those of the staged resource `resource_id`."""
        spec = self._specs[resource_id]
        self._specs[resource_id] = replace(spec, details=spec.details | details)

    def schedule_removal(self, resource_id: int) -> None:
        """Remove the resource `resource_id` in the transaction that publishes the new ones."""
        self._removed_ids.append(resource_id)

    def get_or_create_lemma_ids(self, language: str, words: Iterable[Word]) -> list[int]:
        """Return the lemma id of each of the normalized `words`, inserting the missing ones."""
        assert self._specs, "call add_resource first: it records which lemmas to roll back"
        language = get_lemma_language(language)
        if language not in self._lemma_ids:
            query = select(lemma.c.form, lemma.c.pos, lemma.c.id).filter_by(language=language)
            self._lemma_ids[language] = {
                Word(form, pos): lemma_id for form, pos, lemma_id in self.store.fetch_rows(query)
            }
        ids_by_word = self._lemma_ids[language]
        words = list(words)
        if new_words := [word for word in dict.fromkeys(words) if word not in ids_by_word]:
            ids_by_word.update(zip(new_words, count(self.get_next_id(lemma))))
            rows = ((ids_by_word[word], language, word.lemma, word.pos) for word in new_words)
            self.insert(lemma, rows)
        return [ids_by_word[word] for word in words]

    def insert(
        self, table: Table, rows: Iterable[Sequence[Any]], batch_size: int = ROW_BATCH_SIZE
    ) -> None:
        """Insert `rows`, with all the columns of `table`, in transactions of `batch_size` rows."""
        self._modified_tables.add(table)
        for batch in batched(rows, batch_size, strict=False):
            with self.begin_batch() as connection:
                insert_rows(connection, table, batch)

    def insert_arrays(self, table: Table, columns: Sequence[NDArray[Any]]) -> None:
        """Insert `columns`, an array (n_rows,) for each column of the all-numeric `table`."""
        self._modified_tables.add(table)
        for start in range(0, len(columns[0]), NUMERIC_ROW_BATCH_SIZE):
            batch = [column[start : start + NUMERIC_ROW_BATCH_SIZE] for column in columns]
            with self.begin_batch() as connection:
                insert_arrays(connection, table, batch)

    @contextmanager
    def begin_batch(self) -> Iterator[Connection]:
        """Yield one short transaction of the import."""
        transaction = (
            write_under_lock(self.store, self._lock_connection)
            if self._lock_connection
            else self.store.write()
        )
        # Ctrl-C could leave the transaction open, which would block the cleanup.
        with defer_interrupts(), transaction as connection:
            yield connection
        if (
            self.store.is_sqlite
            and time.monotonic() - self._last_pause_time > PAUSE_INTERVAL_SECONDS
        ):
            # SQLite's blocked writers poll for the lock, and would starve without a pause.
            time.sleep(PAUSE_SECONDS)
            self._last_pause_time = time.monotonic()

    def publish(self) -> None:
        """Name the staged resources and hide the removed ones, in one transaction."""
        with self.begin_batch() as connection:
            hide_statement = update(resource).values(name=None, is_default=False)
            connection.execute(hide_statement.where(resource.c.id.in_(self._removed_ids)))
            for resource_id, spec in self._specs.items():
                default_query = select(resource.c.id).where(
                    resource.c.kind == spec.kind, resource.c.is_default
                )
                publish_statement = update(resource).values(
                    name=spec.name,
                    details=json.dumps(spec.details, ensure_ascii=False),
                    is_default=connection.execute(default_query).first() is None,
                    last_lemma_id=None,
                )
                connection.execute(publish_statement.where(resource.c.id == resource_id))

    def analyze(self) -> None:
        """Refresh the planner's statistics, without which look-ups may scan whole tables."""
        for table in sorted(self._modified_tables | {resource}, key=lambda table: table.name):
            with self.begin_batch() as connection:
                if self.store.is_sqlite:
                    connection.exec_driver_sql("PRAGMA analysis_limit = 1000")
                connection.exec_driver_sql(f'ANALYZE "{table.name}"')

    def delete_hidden_resources(self) -> None:
        """Delete every hidden resource, and the lemmas that an unfinished import inserted."""
        is_hidden = resource.c.name.is_(None)
        query = select(resource.c.id, resource.c.last_lemma_id).where(is_hidden)
        if not (rows := self.store.fetch_rows(query)):
            return
        for table in reversed(list_tables()):
            if "resource_id" in table.c:
                for row in rows:
                    self._delete_rows(table, table.c.resource_id == row.id)
        if last_lemma_ids := [row.last_lemma_id for row in rows if row.last_lemma_id is not None]:
            self._delete_rows(lemma, lemma.c.id > min(last_lemma_ids))
        with self.begin_batch() as connection:
            connection.execute(delete(resource).where(is_hidden))

    def _delete_rows(self, table: Table, condition: ColumnElement[bool]) -> None:
        """Delete the rows that match `condition`, one range of the primary key per transaction."""
        keys = [key for key in table.primary_key if key.name != "resource_id"]
        batch_conditions = [condition]
        if keys and isinstance(keys[0].type, Integer):
            key = keys[0]
            query = select(func.min(key), func.max(key), func.count()).where(condition)
            [(min_key, max_key, row_count)] = self.store.fetch_rows(query)
            if not row_count:
                return
            step = (max_key - min_key) * ROW_BATCH_SIZE // row_count + 1
            batch_conditions = [
                condition & key.between(start, start + step - 1)
                for start in range(min_key, max_key + 1, step)
            ]
        for batch_condition in batch_conditions:
            with self.begin_batch() as connection:
                connection.execute(delete(table).where(batch_condition))


@contextmanager
def begin_import(store: Store, reporter: Reporter) -> Iterator[StagedImport]:
    """Yield a `StagedImport`, and publish it on exit. An error leaves `store` unchanged."""
    with acquire_import_lock(store, reporter):
        stage = StagedImport(store)
        stage.delete_hidden_resources()
        try:
            yield stage
            stage.analyze()
            stage.publish()
        finally:
            # If the disk is full or the server is down, the next import cleans up instead.
            with suppress(StoreError):
                stage.delete_hidden_resources()
                store.checkpoint()


class ReplacementStage(StagedImport):
    """A `StagedImport` that buffers rows to replace those of the resource `target`.

    New lemmas are inserted immediately, since they belong to no resource. The caller must hold the
    import lock.
    """

    def __init__(self, store: Store, target: Resource) -> None:
        super().__init__(store)
        self._resource_id = target.id
        self._specs[target.id] = target
        self._buffered_rows: dict[Table, list[Sequence[Any]]] = {}

    def insert(
        self, table: Table, rows: Iterable[Sequence[Any]], batch_size: int = ROW_BATCH_SIZE
    ) -> None:
        if table is lemma:
            super().insert(table, rows, batch_size)
        else:
            self._buffered_rows.setdefault(table, []).extend(rows)

    def commit(self) -> None:
        """Replace the rows of each buffered table and the details, in one transaction."""
        details = json.dumps(self._specs[self._resource_id].details, ensure_ascii=False)
        with self.begin_batch() as connection:
            for table, rows in self._buffered_rows.items():
                connection.execute(delete(table).where(table.c.resource_id == self._resource_id))
                for row_batch in batched(rows, ROW_BATCH_SIZE, strict=False):
                    insert_rows(connection, table, row_batch)
            is_target = resource.c.id == self._resource_id
            connection.execute(update(resource).where(is_target).values(details=details))
