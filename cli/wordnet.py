"""Commands that import wordnets, verb classes and bilingual dictionaries."""

from pathlib import Path
from typing import Annotated

import typer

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


@import_app.command("wordnet")
def import_wordnet(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="WordNet directory or zip archive, or an OMW table.")
    ],
    name: ResourceNameOption = None,
    language: Annotated[
        str | None, typer.Option(help="Language code. Required for an OMW table.")
    ] = None,
) -> None:
    """Import Princeton WordNet or a table of the Open Multilingual Wordnet (OMW)."""
    print_import_summary(open_database(ctx).import_wordnet(path, name, language))


@import_app.command("classes")
def import_verb_classes(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="Directory or zip archive of XML files.")],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import verb classes from VerbNet or from PropBank's frame files."""
    print_import_summary(open_database(ctx).import_classes(path, name, language))


@import_app.command("dictionary")
def import_dictionary(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="Table with the columns word, english and, optionally, pos.")
    ],
    language: LanguageOption,
    name: ResourceNameOption = None,
) -> None:
    """Import a bilingual dictionary."""
    print_import_summary(open_database(ctx).import_dictionary(path, language, name))
