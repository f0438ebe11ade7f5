"""Export of the expanded lexicon as linked data."""

import re
from pathlib import Path
from urllib.parse import quote

from ...db.engine import Store
from ...errors import UsageError
from ...files.streams import write_atomically
from ...progress import Reporter
from ..formats.ontolex import write_turtle
from .contents import begin_export
from .selection import ExportSelection

_BASE_IRI = re.compile(r'[A-Za-z][\w+.-]*:[^\0- <>"{}|^`\\]*[/#:]')


def export_ontolex(
    store: Store,
    reporter: Reporter,
    path: Path,
    force: bool,
    base: str | None,
    selection: ExportSelection,
) -> None:
    """Write `selection` of the expanded lexicon to the Turtle file `path`.

    `force` replaces an existing file. `base` is the prefix of the IRIs, by default a URN with the
    lexicon's name.
    """
    if base and not _BASE_IRI.fullmatch(base):
        raise UsageError(f"The base '{base}' is not an IRI that ends in /, # or a colon.")
    with begin_export(store, reporter, write_atomically(path, force), selection) as export:
        write_turtle(
            export.draft_path,
            lexicon=export.lexicon,
            base=base or f"urn:framelex:{quote(export.release.lexicon, safe='')}:",
            language=export.release.language,
            credits=export.credits,
        )
