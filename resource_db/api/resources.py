"""Fetching, importing, listing and removing resources."""

from pathlib import Path

from ..db.records import SQL_TIMEOUT_SECONDS, Imported, QueryResult, Resource
from ..db.resources import get_resource, list_resources, set_default_resource
from ..progress import Reporter
from .base import ApiMixin, Location, to_optional_path


def fetch(name: str, report: Reporter | None = None) -> Path:
    """Download the data set `name` unless it is cached, and return its directory.

    `report` receives the progress.
    """
    from ..datasets import fetch_dataset

    return fetch_dataset(name, report or Reporter())


class ResourceMethods(ApiMixin):
    def quickstart(
        self, full: bool = False, data: Location | None = None, framenet: Location | None = None
    ) -> None:
        """Fetch, import and train the English data, skipping the steps that are done.

        `full` adds parsing and pretrained models. `data` is an unpacked `nltk_data` to use instead
        of fetching one, and `framenet` a release to use instead of 1.7.
        """
        from ..bootstrap.quickstart import run_quickstart

        data_directory = to_optional_path(data)
        framenet_path = to_optional_path(framenet)
        run_quickstart(self._store, self._reporter, full, data_directory, framenet_path)

    def info(self) -> list[Resource]:
        """Return every resource, with its licence and counts."""
        return list_resources(self._store)

    def set_default(self, name: str) -> Resource:
        """Make the resource `name` the default of its kind, and return it."""
        set_default_resource(self._store, get_resource(self._store, name))
        return get_resource(self._store, name)

    def remove(self, name: str) -> Resource:
        """Delete the resource `name`, and return it. Decisions are kept."""
        from ..db.importing import remove_resource

        return remove_resource(self._store, self._reporter, name)

    def import_framenet(
        self,
        path: Location,
        name: str | None = None,
        language: str = "en",
        lexicon: str | None = None,
    ) -> Imported:
        """Import the FrameNet release at `path`, a directory or a zip.

        `name` defaults to the file's name. Releases of one `lexicon` share its decisions; by
        default there is one lexicon per `language`.
        """
        from ..framenet.importers import import_framenet
        from ..roles.queries.loading import insert_framenet_exemplars

        return import_framenet(
            self._store,
            self._reporter,
            Path(path),
            name,
            language,
            lexicon,
            insert_framenet_exemplars,
        )

    def import_thesaurus(
        self, path: Location, name: str | None = None, language: str = "en"
    ) -> Imported:
        """Import a thesaurus from `path`: one of Lin's `sim*.lsp`, or a directory or zip."""
        from ..files.streams import spool_pipe
        from ..spaces.thesauri.importers import import_thesaurus

        with spool_pipe(Path(path)) as source:
            return import_thesaurus(self._store, self._reporter, source, name, language)

    def sql(
        self, query: str, limit: int | None = None, timeout: float = SQL_TIMEOUT_SECONDS
    ) -> QueryResult:
        """Run the read-only `query` for at most `timeout` seconds; return up to `limit` rows."""
        from ..db.sql import run_query

        return run_query(self._store, query, limit, timeout)
