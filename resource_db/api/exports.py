"""Exports, backups and copies."""

import os
from pathlib import Path

from .base import ApiMixin, Location


class ExportMethods(ApiMixin):
    """Each output is written to a temporary path, and renamed once it is complete."""

    def export_framenet(
        self,
        path: Location,
        force: bool = False,
        *,
        finished: bool = False,
        additions: bool = False,
    ) -> None:
        """Write the expanded lexicon in Berkeley's XML to `path`, a directory or a .zip file.

        `force` replaces the files of an earlier export, and no others. `finished` keeps only the
        LUs with a definition, a sentence and no error. `additions` keeps only what the team added
        or edited, with the frames that it needs.
        """
        from ..framenet.exporters.berkeley import export_framenet
        from ..framenet.exporters.selection import ExportSelection

        selection = ExportSelection(finished=finished, additions=additions)
        export_framenet(self._store, self._reporter, Path(path), force, selection)

    def export_conll(
        self,
        path: Location,
        force: bool = False,
        part: str = "all",
        *,
        finished: bool = False,
        additions: bool = False,
    ) -> None:
        """Write the annotations to `path` as BIOS-tagged CoNLL.

        `part` is all, fulltext or exemplars. `force` replaces an existing file. `finished` and
        `additions` are as in `export_framenet`.
        """
        from ..framenet.exporters.conll import export_conll
        from ..framenet.exporters.selection import ExportSelection

        selection = ExportSelection(finished=finished, additions=additions)
        export_conll(self._store, self._reporter, Path(path), force, part, selection)

    def export_ontolex(
        self,
        path: Location,
        force: bool = False,
        base: str | None = None,
        *,
        finished: bool = False,
        additions: bool = False,
    ) -> None:
        """Write the expanded lexicon to `path` as OntoLex-Lemon in Turtle.

        `base` is the prefix of the IRIs. `force` replaces an existing file. `finished` and
        `additions` are as in `export_framenet`.
        """
        from ..framenet.exporters.ontolex import export_ontolex
        from ..framenet.exporters.selection import ExportSelection

        selection = ExportSelection(finished=finished, additions=additions)
        export_ontolex(self._store, self._reporter, Path(path), force, base, selection)

    def backup(self, path: Location, force: bool = False) -> None:
        """Save a snapshot of the database to the SQLite file `path`, even while it is in use.

        `force` replaces an existing file.
        """
        from ..db.backup import back_up_database

        back_up_database(self._store, self._reporter, Path(path), force)

    def copy(self, location: Location) -> dict[str, int]:
        """Copy everything to the new or empty database at `location`, and verify every row.

        Return the number of rows by table.
        """
        from ..db.backup import copy_database

        return copy_database(self._store, self._reporter, os.fspath(location))
