"""The command that imports a corpus."""

from pathlib import Path
from typing import Annotated

import typer

from resource_db.corpora.options import CorpusLayout, DocumentUnit

from .context import (
    LanguageOption,
    ResourceNameOption,
    open_database,
)
from .output import (
    print_import_summary,
)

app = typer.Typer()
import_app = typer.Typer()
app.add_typer(import_app, name="import")


@import_app.command("corpus")
def import_corpus(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="File or directory. Files may be gzipped.")],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
    parse: Annotated[
        bool, typer.Option("--parse", help="Tag and dependency-parse the text with spaCy.")
    ] = False,
    model: Annotated[str | None, typer.Option(help="spaCy model to parse with.")] = None,
    layout: Annotated[
        CorpusLayout | None, typer.Option(help="Input format. Default: detected for each file.")
    ] = None,
    documents: Annotated[
        DocumentUnit | None, typer.Option(help="Unit of text that counts as one document.")
    ] = None,
) -> None:
    """Import a corpus of plain text, word/TAG text or CoNLL-U."""
    result = open_database(ctx).import_corpus(
        path,
        name=name,
        language=language,
        parse=parse,
        model=model,
        layout=layout,
        documents=documents,
    )
    print_import_summary(result)
