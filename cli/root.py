"""The `framelex` root command, which imports command modules lazily."""

from collections.abc import Iterator
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from .context import GlobalOptions

# Modules that define a Typer `app`, in search order: the look-ups come first.
COMMAND_MODULES = (
    "framenet",
    "concordance",
    "spaces",
    "proposals",
    "bootstrap",
    "roles",
    "evidence",
    "annotator",
    "discovery",
    "curation",
    "curation_reports",
    "frame_editing",
    "validation",
    "db",
    "corpora",
    "wordnet",
    "space_building",
    "proposal_evaluation",
    "role_evaluation",
    "space_evaluation",
    "web",
)
# Help texts of the groups to which several modules add subcommands.
SHARED_GROUPS = {
    "import": "Import a resource.",
    "export": "Export data in formats that other tools read.",
    "space": "Build vector spaces and analyze frames in them.",
    "evaluate": "Evaluate the models.",
}


class LazyGroup(TyperGroup):
    """Imports `COMMAND_MODULES` only until the requested command is found."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if not self.commands and (command := _find_top_level_command(cmd_name)):
            return command
        self._load_all_commands()
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        self._load_all_commands()
        return list(self.commands)

    def _load_all_commands(self) -> None:
        if self.commands:
            return
        for module_app in _import_apps():
            commands: dict[str, Any] = dict(typer.main.get_group(module_app).commands)
            for name, command in commands.items():
                if name in SHARED_GROUPS:
                    empty_group = TyperGroup(
                        name=name, help=SHARED_GROUPS[name], no_args_is_help=True
                    )
                    merged_group: Any = self.commands.setdefault(name, empty_group)
                    merged_group.commands.update(command.commands)
                else:
                    self.commands[name] = command


def _import_apps() -> Iterator[typer.Typer]:
    for module_name in COMMAND_MODULES:
        yield import_module(f"{__package__}.{module_name}").app


def _find_top_level_command(name: str) -> Any:
    """Return the command called `name`, or None. Only its own module's commands are built."""
    for module_app in _import_apps():
        if any(command.name == name for command in module_app.registered_commands):
            return typer.main.get_group(module_app).commands[name]
    return None


app = typer.Typer(
    cls=LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


@app.callback()
def set_global_options(
    ctx: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_URL",
            help="SQLite file or postgresql:// URL. Default: FRAMELEX_DB, else framelex.db.",
        ),
    ] = None,
    use: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Use this resource instead of its kind's default. Repeatable."
        ),
    ] = None,
) -> None:
    """Expand a FrameNet, score semantic roles, and query both in SQL."""
    ctx.obj = GlobalOptions(location=db, resource_names=use or [])
