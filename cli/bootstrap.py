"""Commands that set up a database: `quickstart`, and `start` for a new language."""

from pathlib import Path
from typing import Annotated

import typer

from .context import (
    CuratorOption,
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    get_query_limit,
)
from .progress import print_note
from .proposals import print_candidates

app = typer.Typer()


@app.command("quickstart")
def run_quickstart(
    ctx: typer.Context,
    frame: Annotated[str, typer.Argument(help="Frame to propose LUs for.")] = "Killing",
    full: Annotated[
        bool, typer.Option("--full", help="Also parse the corpora and add pretrained models.")
    ] = False,
    data_directory: Annotated[
        Path | None,
        typer.Option(
            "--data",
            metavar="DIR",
            help="Read an unpacked nltk_data directory instead of downloading.",
        ),
    ] = None,
    framenet: Annotated[
        Path | None, typer.Option(metavar="DIR", help="FrameNet release to use instead of 1.7.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Download, import and train, then propose LUs for a frame. Resumes after an interruption."""
    db = open_database(ctx, create=True)
    db.quickstart(full=full, data=data_directory, framenet=framenet)
    candidates = db.propose([frame], limit=get_query_limit(output_format, limit))
    print_candidates(candidates, output_format, limit)


@app.command("start")
def start_language(
    ctx: typer.Context,
    language: Annotated[str, typer.Argument(help="Language code, such as nl.")],
    omw: Annotated[
        bool, typer.Option("--omw", help="Import the language's Open Multilingual Wordnet.")
    ] = False,
    dictionary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Import a dictionary with the columns word and english."),
    ] = None,
    seeds: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Accept seed LUs from a table with the columns frame and word."
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Also use a multilingual sentence encoder.")
    ] = False,
    curator: CuratorOption = None,
) -> None:
    """Start a FrameNet for another language from the English frames, and train its model."""
    release = open_database(ctx).start(
        language, seeds=seeds, omw=omw, dictionary=dictionary, encoder=full or None, curator=curator
    )
    print_note(
        f"'{release.name}' is ready. Try `framelex --use {release.name} propose FRAME`, or make"
        f" every command work on it with `framelex default {release.name}`."
    )
