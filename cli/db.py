"""Commands that manage the database and its resources."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

import resource_db
from resource_db.db.records import SQL_TIMEOUT_SECONDS
from resource_db.files.table_writer import to_mapping

from .context import (
    ForceOption,
    GlobalOptions,
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OptionalLimitOption,
    OutputFormat,
    format_counts,
    get_query_limit,
    print_records,
)
from .progress import TerminalReporter, print_note

MAX_SQL_TIMEOUT_SECONDS = 86_400

ResourceArgument = Annotated[str, typer.Argument(help="Resource name, as listed by `info`.")]

app = typer.Typer()


@app.command("init")
def create_database(ctx: typer.Context) -> None:
    """Create an empty database. An existing database is left unchanged."""
    db = open_database(ctx, create=True)
    print_note(f"{db.name} is ready.")


@app.command("upgrade")
def upgrade_database(ctx: typer.Context) -> None:
    """Upgrade the database's schema and derived data to this version."""
    options: GlobalOptions = ctx.obj
    with closing(TerminalReporter()) as reporter:
        changed = resource_db.upgrade(options.location, report=reporter)
    print_note("The database was upgraded." if changed else "The schema is already up to date.")


@app.command("info")
def list_resources(
    ctx: typer.Context,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """List the resources with their contents and licences."""
    rows = [
        {
            **to_mapping(resource),
            "default": resource.is_default,
            "contents": format_counts(resource),
        }
        for resource in open_database(ctx).info()
    ]
    table_columns = ["name", "kind", "language", "version", "default", "contents", "licence"]
    columns = [*table_columns, "checksum", "details"]
    print_records(rows, columns, output_format, limit or 0, table_columns)


@app.command("default")
def set_default_resource(ctx: typer.Context, name: ResourceArgument) -> None:
    """Make a resource the default of its kind."""
    resource = open_database(ctx).set_default(name)
    print_note(f"'{resource.name}' is now the default {resource.kind}.")


@app.command("remove")
def remove_resource(ctx: typer.Context, name: ResourceArgument) -> None:
    """Delete a resource. Decisions are kept."""
    resource = open_database(ctx).remove(name)
    print_note(f"Removed '{resource.name}'.")


@app.command("fetch")
def fetch_dataset(
    name: Annotated[str, typer.Argument(help="Data set name, such as framenet_v17.")],
) -> None:
    """Download a data set and print its directory."""
    with closing(TerminalReporter()) as reporter:
        print(resource_db.fetch(name, reporter))


@app.command("sql")
def run_query(
    ctx: typer.Context,
    query: Annotated[str, typer.Argument(help="One SQL query.")],
    timeout: Annotated[
        float, typer.Option(min=0, max=MAX_SQL_TIMEOUT_SECONDS, help="Query timeout in seconds.")
    ] = SQL_TIMEOUT_SECONDS,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Run a read-only SQL query."""
    result = open_database(ctx).sql(query, get_query_limit(output_format, limit), timeout)
    rows = (dict(zip(result.columns, row, strict=True)) for row in result.rows)
    print_records(rows, result.columns, output_format, limit)


@app.command("backup")
def back_up_database(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="Output SQLite file.")],
    force: ForceOption = False,
) -> None:
    """Back up the database, even while it is in use, to a SQLite file that --db opens."""
    open_database(ctx).backup(file, force)
    print_note(f"Wrote {file}.")


@app.command("copy")
def copy_database(
    ctx: typer.Context,
    url: Annotated[
        str,
        typer.Argument(metavar="PATH_OR_URL", help="Destination SQLite file or postgresql:// URL."),
    ],
) -> None:
    """Copy the database to a new or empty one on either engine, and verify every row."""
    row_counts = open_database(ctx).copy(url)
    print_note(
        f"Copied and compared {sum(row_counts.values()):,} rows in {len(row_counts)} tables."
    )
