"""Commands that serve the workbench and manage its accounts."""

import signal
import sys
from typing import Annotated

import typer

from .context import (
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    print_records,
)
from .progress import print_note

AccountArgument = Annotated[
    str, typer.Argument(help="Account name, which is recorded as the curator of decisions.")
]

app = typer.Typer()
account_app = typer.Typer(no_args_is_help=True)
app.add_typer(account_app, name="account", help="Manage the workbench's accounts.")


@app.command("serve")
def serve_workbench(
    ctx: typer.Context,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Port to listen on; 0 selects a free port.")
    ] = 8765,
    host: Annotated[
        str, typer.Option(help="Address to listen on. Any but loopback requires accounts.")
    ] = "127.0.0.1",
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host",
            metavar="NAME",
            help="Host name that browsers may use. Repeatable. Requires accounts.",
        ),
    ] = None,
    https: Annotated[
        bool, typer.Option("--https", help="Run behind an HTTPS reverse proxy.")
    ] = False,
    trusted_proxies: Annotated[
        list[str] | None,
        typer.Option(
            "--trusted-proxy",
            metavar="ADDRESS",
            help="IP address or network of a proxy. Default with --https: this machine.",
        ),
    ] = None,
    curator: Annotated[
        str | None,
        typer.Option(help="Curator name when there are no accounts. Default: the login name."),
    ] = None,
) -> None:
    """Serve the workbench, a web interface for reviewing candidates and browsing the lexicon."""
    from resource_db import web

    site = web.Site(
        host=host,
        port=port,
        allowed_hosts=allowed_hosts or (),
        https=https,
        curator=curator,
        trusted_proxies=trusted_proxies or (),
    )
    # Handle a service manager's SIGTERM like SIGINT, so that the database is closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    web.serve(open_database(ctx, reporter=web.PageReporter()), site, print_note)


@account_app.command("add")
def add_account(ctx: typer.Context, name: AccountArgument) -> None:
    """Add an account. Prompts for the password, or reads it from standard input."""
    account = open_database(ctx).add_account(name, _read_password())
    print_note(f"Added the account '{account.name}'.")


@account_app.command("password")
def change_password(ctx: typer.Context, name: AccountArgument) -> None:
    """Change an account's password and revoke its sessions."""
    open_database(ctx).set_password(name, _read_password())
    print_note(f"Changed the password of '{name}'.")


@account_app.command("remove")
def remove_account(ctx: typer.Context, name: AccountArgument) -> None:
    """Delete an account. Its decisions are kept."""
    db = open_database(ctx)
    db.remove_account(name)
    print_note(f"Removed the account '{name}'. Its decisions are kept.")
    if not db.accounts():
        print_note(
            "No account is left, so no one can sign in. Add one, or run"
            " `framelex account disable-sign-in` to use the workbench without accounts."
        )


@account_app.command("disable-sign-in")
def disable_sign_in(ctx: typer.Context) -> None:
    """Allow the workbench to run without sign-in, after every account has been removed."""
    open_database(ctx).disable_sign_in()
    print_note("The workbench is open to everyone who can reach this machine's loopback address.")


@account_app.command("list")
def list_accounts(
    ctx: typer.Context, output_format: FormatOption = OutputFormat.table, limit: LimitOption = None
) -> None:
    """List the accounts."""
    print_records(open_database(ctx).accounts(), ["name", "created_at"], output_format, limit)


def _read_password() -> str:
    """Read a password from standard input: an option would show in `ps` and the shell history."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
