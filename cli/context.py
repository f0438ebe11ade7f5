"""The database and the parameter types that several commands share."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import resource_db

from .progress import TerminalReporter

FrameArgument = Annotated[str, typer.Argument(help="Frame name, such as Killing.")]
WordArgument = Annotated[str, typer.Argument(help="Word, such as kill.v or 'give up.v'.")]
OutputFileArgument = Annotated[Path, typer.Argument(help="Output file.")]

ResourceNameOption = Annotated[
    str | None, typer.Option(help="Name of the new resource. Default: derived from the path.")
]
LanguageOption = Annotated[str, typer.Option(help="Language code, such as en or nl.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite existing output.")]
PlotOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a plot as a .png, .svg or .pdf file.")
]
PosOption = Annotated[
    list[str] | None, typer.Option(help="Filter by part of speech, such as v or n,a.")
]
WordFileOption = Annotated[
    Path | None,
    typer.Option("--input", metavar="FILE", help="Read words from this file, one per line."),
]
FileFormatOption = Annotated[
    str | None,
    typer.Option("--format", help="csv, tsv, xlsx or json. Default: from the file extension."),
]
CuratorOption = Annotated[
    str | None,
    typer.Option(help="Curator name to record. Default: FRAMELEX_CURATOR, else the login name."),
]


class GlobalOptions(NamedTuple):
    """The values of `--db` and `--use`, stored in `ctx.obj`."""

    location: str | None
    resource_names: list[str]


def open_database(
    ctx: typer.Context, create: bool = False, reporter: resource_db.Reporter | None = None
) -> resource_db.Database:
    """Open the database selected by the global options, and close it when `ctx` closes.

    With `create`, create a missing database. By default `reporter` writes to standard error.
    """
    options: GlobalOptions = ctx.obj
    if reporter is None:
        reporter = TerminalReporter()
        ctx.call_on_close(reporter.close)
    db = resource_db.open(
        options.location, create=create, use=options.resource_names, report=reporter
    )
    return ctx.with_resource(db)


def parse_pos_filter(values: list[str] | None) -> list[str]:
    """Return the lowercase tags in `values`, each of which may be a comma-separated list."""
    return [pos.strip(" .").lower() for value in values or () for pos in value.split(",")]
