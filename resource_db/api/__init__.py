"""The Python API: each command is one method call on a Database."""

import os
from collections.abc import Sequence
from contextlib import closing
from typing import Self

from ..db.engine import Store
from ..progress import Reporter
from .accounts import AccountMethods
from .annotator import AnnotatorMethods
from .base import Location
from .concordance import ConcordanceMethods
from .curation import CurationMethods
from .discovery import DiscoveryMethods
from .evidence import EvidenceMethods
from .exports import ExportMethods
from .frame_editing import FrameEditingMethods
from .frame_spaces import FrameSpaceMethods
from .languages import LanguageMethods
from .lookups import LookupMethods
from .proposals import ProposalMethods
from .resources import ResourceMethods
from .review import ReviewMethods
from .roles import RoleMethods
from .spaces import SpaceMethods
from .validation import ValidationMethods


class Database(
    ResourceMethods,
    LookupMethods,
    SpaceMethods,
    FrameSpaceMethods,
    RoleMethods,
    ProposalMethods,
    AnnotatorMethods,
    EvidenceMethods,
    DiscoveryMethods,
    ConcordanceMethods,
    LanguageMethods,
    CurationMethods,
    FrameEditingMethods,
    ValidationMethods,
    ExportMethods,
    ReviewMethods,
    AccountMethods,
):
    """An open Framelex database, which threads may share. Get one from `resource_db.open`."""

    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store = store
        self._reporter = reporter

    @property
    def name(self) -> str:
        """The database's path or URL, without its password."""
        return self._store.name

    def close(self) -> None:
        """Close the connections, as leaving a `with` block does."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _create_store(location: Location | None, use: Sequence[str] = ()) -> Store:
    return Store(os.fspath(location or os.environ.get("FRAMELEX_DB") or "framelex.db"), use)


def open(
    location: Location | None = None,
    *,
    create: bool = False,
    use: Sequence[str] = (),
    report: Reporter | None = None,
) -> Database:
    """Open the database at `location`, a SQLite path or a PostgreSQL URL.

    `location` defaults to the environment variable FRAMELEX_DB, and then to `framelex.db`. With
    `create`, a missing database is created. `use` names resources to use instead of the defaults of
    their kinds. `report` receives notes and progress.
    """
    store = _create_store(location, use)
    reporter = report or Reporter()
    try:
        if create and not store.get_revision():
            from ..db.schema import create_schema

            create_schema(store)
            reporter.note(f"Created {store.name}.")
        store.check_schema()
    except BaseException:
        store.close()
        raise
    return Database(store, reporter)


def upgrade(location: Location | None = None, *, report: Reporter | None = None) -> bool:
    """Migrate the database at `location`, and recompute its outdated derived data.

    Return whether anything changed. `report` is told which imports to repeat, and whether the model
    needs training again.
    """
    from ..bootstrap.upgrade import upgrade_database

    with closing(_create_store(location)) as store:
        return upgrade_database(store, report or Reporter())
