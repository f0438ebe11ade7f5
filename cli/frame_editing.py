"""Commands that edit frames."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from resource_db import Database, UsageError, edits
from resource_db.edits import Edit
from resource_db.framenet.mapping_suggestions import ElementMapping, MappingSuggestion
from resource_db.framenet.overlay.edit_events import EXCLUDES, REQUIRES

from .context import CuratorOption, FrameArgument, open_database
from .curation import ReasonOption, print_decisions
from .output import FormatOption, LimitOption, OutputFormat, print_records
from .progress import print_note

app = typer.Typer()


def _declare_option(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_text} Repeatable.")


@app.command("edit-frame")
def edit_frame(
    ctx: typer.Context,
    frame: FrameArgument,
    definition: Annotated[str | None, typer.Option(help="New definition of the frame.")] = None,
    added_fes: Annotated[
        list[str] | None, _declare_option("--add-fe", "NAME[:TYPE[:TEXT]]", "Add an FE.")
    ] = None,
    renamed_fes: Annotated[
        list[str] | None,
        _declare_option("--rename-fe", "OLD=NEW", "Rename an FE, in its annotations too."),
    ] = None,
    retyped_fes: Annotated[
        list[str] | None, _declare_option("--retype-fe", "FE=TYPE", "Change an FE's core type.")
    ] = None,
    redefined_fes: Annotated[
        list[str] | None, _declare_option("--define-fe", "FE=TEXT", "Change an FE's definition.")
    ] = None,
    removed_fes: Annotated[
        list[str] | None,
        _declare_option("--remove-fe", "FE", "Remove an FE that no annotation uses."),
    ] = None,
    added_core_sets: Annotated[
        list[str] | None, _declare_option("--add-core-set", "FE,FE", "Add a core set.")
    ] = None,
    removed_core_sets: Annotated[
        list[str] | None, _declare_option("--remove-core-set", "FE,FE", "Remove a core set.")
    ] = None,
    added_requires: Annotated[
        list[str] | None, _declare_option("--add-requires", "FE=OTHER", "FE requires OTHER.")
    ] = None,
    removed_requires: Annotated[
        list[str] | None, _declare_option("--remove-requires", "FE=OTHER", "Remove a Requires.")
    ] = None,
    added_excludes: Annotated[
        list[str] | None,
        _declare_option("--add-excludes", "FE=OTHER", "FE and OTHER exclude each other."),
    ] = None,
    removed_excludes: Annotated[
        list[str] | None, _declare_option("--remove-excludes", "FE=OTHER", "Remove an Excludes.")
    ] = None,
    added_types: Annotated[
        list[str] | None,
        _declare_option("--add-type", "[FE=]TYPE", "Add a semantic type to the frame or an FE."),
    ] = None,
    removed_types: Annotated[
        list[str] | None, _declare_option("--remove-type", "[FE=]TYPE", "Remove a semantic type.")
    ] = None,
    relation: Annotated[
        str | None,
        typer.Option(
            "--relate",
            metavar="TYPE:PARENT",
            help="Add a relation to a parent frame, or select it for --map and --unmap.",
        ),
    ] = None,
    added_mappings: Annotated[
        list[str] | None,
        _declare_option("--map", "PARENT_FE=FE", "Map an FE across the relation of --relate."),
    ] = None,
    removed_mappings: Annotated[
        list[str] | None, _declare_option("--unmap", "PARENT_FE=FE", "Remove an FE mapping.")
    ] = None,
    map_suggested: Annotated[
        bool,
        typer.Option("--map-suggested", help="Confirm the mappings that `suggest-mappings` lists."),
    ] = False,
    removed_relations: Annotated[
        list[str] | None,
        _declare_option("--unrelate", "TYPE:PARENT", "Remove a relation to a parent frame."),
    ] = None,
    unit_statuses: Annotated[
        list[str] | None, _declare_option("--lu-status", "LU=STATUS", "Change an LU's status.")
    ] = None,
    reason: ReasonOption = "",
    curator: CuratorOption = None,
) -> None:
    """Edit any frame, as one action. Removals apply first, then renames, then the rest."""
    frame_edits: list[Edit] = [
        *(edits.RemoveCoreSet(_split_list(text)) for text in removed_core_sets or ()),
        *(
            edits.RemoveConstraint(kind, *pair)
            for kind, texts in ((REQUIRES, removed_requires), (EXCLUDES, removed_excludes))
            for pair in _split_pairs(f"--remove-{kind.lower()}", texts)
        ),
        *(edits.RemoveSemanticType(*_split_type(text)) for text in removed_types or ()),
        *(
            edits.RemoveRelation(*pair)
            for pair in _split_pairs("--unrelate", removed_relations, ":")
        ),
        *map(edits.RemoveElement, removed_fes or ()),
        *(edits.RenameElement(*pair) for pair in _split_pairs("--rename-fe", renamed_fes)),
        *(edits.AddElement(*text.split(":", 2)) for text in added_fes or ()),
        *(edits.SetCoreType(*pair) for pair in _split_pairs("--retype-fe", retyped_fes)),
        *(edits.SetDefinition(text, fe) for fe, text in _split_pairs("--define-fe", redefined_fes)),
        *(edits.AddCoreSet(_split_list(text)) for text in added_core_sets or ()),
        *(
            edits.AddConstraint(kind, *pair)
            for kind, texts in ((REQUIRES, added_requires), (EXCLUDES, added_excludes))
            for pair in _split_pairs(f"--add-{kind.lower()}", texts)
        ),
        *(edits.AddSemanticType(*_split_type(text)) for text in added_types or ()),
        *(edits.SetUnitStatus(*pair) for pair in _split_pairs("--lu-status", unit_statuses)),
    ]
    if definition is not None:
        frame_edits.append(edits.SetDefinition(definition))
    if not relation and (added_mappings or removed_mappings or map_suggested):
        raise UsageError("--map, --unmap and --map-suggested need --relate TYPE:PARENT.")
    if not (frame_edits or relation):
        raise UsageError("Give at least one edit. See `framelex edit-frame --help`.")
    if map_suggested and (added_fes or renamed_fes or retyped_fes or removed_fes):
        raise UsageError("Edit the FEs first, and give --map-suggested in a second command.")
    db = open_database(ctx)
    relation_pairs = _split_pairs("--relate", [relation] if relation else [], ":")
    for relation_type, parent in relation_pairs:
        if removed_mappings:
            removed_pairs = _split_pairs("--unmap", removed_mappings)
            frame_edits.insert(0, edits.RemoveMappings(relation_type, parent, removed_pairs))
        pairs = _split_pairs("--map", added_mappings)
        if map_suggested:
            pairs += _select_suggestions(db.suggest_mappings(frame, parent, relation_type), pairs)
        frame_edits.append(edits.AddRelation(relation_type, parent, pairs))
    print_decisions(db.edit_frame(frame, *frame_edits, reason=reason, curator=curator))
    if not removed_mappings:
        for relation_type, parent in relation_pairs:
            _print_suggestions(db, frame=frame, parent=parent, relation_type=relation_type)


def _select_suggestions(
    suggestions: Sequence[MappingSuggestion], given_pairs: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    """Return the pairs of the `suggestions` that share no FE with `given_pairs`."""
    parent_names = {parent_fe.casefold() for parent_fe, _ in given_pairs}
    child_names = {fe.casefold() for _, fe in given_pairs}
    return [
        (suggestion.parent_fe, suggestion.fe)
        for suggestion in suggestions
        if suggestion.parent_fe.casefold() not in parent_names
        and suggestion.fe.casefold() not in child_names
    ]


def _print_suggestions(db: Database, frame: str, parent: str, relation_type: str) -> None:
    if suggestions := db.suggest_mappings(frame, parent, relation_type):
        pairs = ", ".join(f"{suggestion.parent_fe}={suggestion.fe}" for suggestion in suggestions)
        print_note(f"Suggested mappings: {pairs}. Confirm them with --map-suggested or --map.")


def _split_pairs(
    option: str, texts: Sequence[str] | None, separator: str = "="
) -> list[tuple[str, str]]:
    """Split each of the `texts` of `option` at its first `separator`."""
    pairs = []
    for text in texts or ():
        name, found_separator, value = text.partition(separator)
        if not (name.strip() and found_separator):
            raise UsageError(f"{option} takes two values joined by '{separator}', got '{text}'.")
        pairs.append((name.strip(), value.strip()))
    return pairs


def _split_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _split_type(text: str) -> tuple[str, str]:
    """Return the semantic type in `[FE=]TYPE`, and the FE or an empty string."""
    fe, _, semantic_type = text.rpartition("=")
    return semantic_type.strip(), fe.strip()


@app.command("mappings")
def list_mappings(
    ctx: typer.Context,
    frame: FrameArgument,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the FE mappings between a frame and its parents."""
    print_records(open_database(ctx).list_mappings(frame), ElementMapping, output_format, limit)


@app.command("suggest-mappings")
def suggest_mappings(
    ctx: typer.Context,
    frame: FrameArgument,
    parent: Annotated[str, typer.Argument(help="Parent frame.")],
    relation_type: Annotated[
        str, typer.Option("--type", help="Relation whose mapped FEs are skipped.")
    ] = "Inheritance",
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Suggest FE mappings for a relation, by name, semantic type and core type."""
    suggestions = open_database(ctx).suggest_mappings(frame, parent, relation_type)
    print_records(suggestions, MappingSuggestion, output_format, limit)
