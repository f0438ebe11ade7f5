"""Commands that query, import and export a FrameNet."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from resource_db.framenet.entries import (
    AnnotatedSentence,
    Branch,
    FrameEntry,
    Hit,
    Realization,
    UnitEntry,
    Valence,
)

from .context import (
    ForceOption,
    FrameArgument,
    LanguageOption,
    OutputFileArgument,
    ResourceNameOption,
    WordArgument,
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OptionalLimitOption,
    OutputFormat,
    format_value,
    get_query_limit,
    print_import_summary,
    print_paragraph,
    print_records,
    print_table,
    print_truncation_note,
)
from .progress import print_note

# Frame elements of any other core type sort first.
_CORE_TYPE_ORDER = {"Peripheral": 1, "Extra-Thematic": 2}

FinishedOption = Annotated[
    bool,
    typer.Option("--finished", help="Only the LUs with a definition, a sentence and no error."),
]
AdditionsOption = Annotated[
    bool, typer.Option("--additions", help="Only the team's additions, with the frames they need.")
]

app = typer.Typer()
import_app = typer.Typer()
export_app = typer.Typer()
app.add_typer(import_app, name="import")
app.add_typer(export_app, name="export")


class RelationFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    dot = "dot"


@app.command("frame")
def show_frame(
    ctx: typer.Context,
    name: FrameArgument,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Show a frame's definition, frame elements, relations and lexical units (LUs)."""
    frame = open_database(ctx).frame(name)
    if output_format is OutputFormat.json:
        print_records([frame], FrameEntry, output_format)
    elif output_format is OutputFormat.table:
        _print_frame(frame, limit or 0)
    else:
        print_records(frame.lexical_units, UnitEntry, output_format, limit)


def _print_frame(frame: FrameEntry, lu_limit: int) -> None:
    print(format_value(frame.frame) + (" (added)" if frame.added else ""), end="\n\n")
    print_paragraph(frame.definition)
    if frame.semantic_types:
        print_paragraph(f"Semantic types: {', '.join(frame.semantic_types)}")
    for example in frame.examples:
        print_paragraph(f"> {example}")
    print()
    _print_frame_elements(frame)
    if frame.relations:
        print()
        rows = [(relation.type, relation.parent, relation.child) for relation in frame.relations]
        print_table(("relation", "parent", "child"), rows)
    print()
    columns = ("lu", "status", "annotations", "definition")
    print_records(frame.lexical_units, columns, OutputFormat.table, lu_limit)


def _print_frame_elements(frame: FrameEntry) -> None:
    elements = sorted(
        frame.elements, key=lambda element: _CORE_TYPE_ORDER.get(element.core_type, 0)
    )
    rows = [(element.fe, element.core_type, element.definition) for element in elements]
    print_table(("fe", "core_type", "definition"), rows)
    for core_set in frame.core_sets:
        print_paragraph(f"Core set: {', '.join(core_set)}")
    for element in elements:
        if element.requires:
            print_paragraph(f"{element.fe} requires {', '.join(element.requires)}")
        if element.excludes:
            print_paragraph(f"{element.fe} excludes {', '.join(element.excludes)}")


@app.command("lu")
def list_lexical_units(
    ctx: typer.Context,
    word: WordArgument,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the lexical units (LUs) of a word, such as kill.v."""
    units = open_database(ctx).lu(word)
    table_columns = ("frame", "lu", "status", "annotations", "definition")
    print_records(units, UnitEntry, output_format, limit, table_columns)


@app.command("sentences")
def list_sentences(
    ctx: typer.Context,
    frame: Annotated[str | None, typer.Option(help="Filter by frame.")] = None,
    lu: Annotated[str | None, typer.Option(help="Filter by lexical unit.")] = None,
    fe: Annotated[str | None, typer.Option(help="Filter by annotated frame element.")] = None,
    pattern: Annotated[
        str | None,
        typer.Option(help="Filter by valence pattern, such as 'Donor.NP.Ext Theme.NP.Obj'."),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Allow no frame element outside --pattern.")
    ] = False,
    literal: Annotated[
        bool,
        typer.Option("--literal", help="Disable wildcards in --pattern: PP does not match PP[to]."),
    ] = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List annotated sentences, with the target and the frame elements marked."""
    sentences = open_database(ctx).sentences(
        frame=frame,
        lu=lu,
        fe=fe,
        limit=get_query_limit(output_format, limit),
        pattern=pattern,
        exact=exact,
        literal=literal,
    )
    table_columns = ["annotation_id", "frame", "lu", "marked"]
    if frame:
        table_columns.remove("frame")
    print_records(sentences, AnnotatedSentence, output_format, limit, table_columns)


@app.command("valence")
def list_valence_patterns(
    ctx: typer.Context,
    word: WordArgument,
    frame: Annotated[str | None, typer.Option(help="Filter by frame.")] = None,
    by_fe: Annotated[
        bool, typer.Option("--by-fe", help="Count each frame element's realizations separately.")
    ] = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Count the valence patterns of a word's LUs."""
    db = open_database(ctx)
    if by_fe:
        print_records(db.realizations(word, frame), Realization, output_format, limit)
    else:
        table_columns = ("frame", "lu", "count", "pattern")
        print_records(db.valence(word, frame), Valence, output_format, limit, table_columns)


@app.command("search")
def search_text(
    ctx: typer.Context,
    text: Annotated[list[str], typer.Argument(help="""Words, '"a phrase"' or 'prefix*'.""")],
    kind: Annotated[
        str | None,
        typer.Option(help="Result kind: frame, lu, fe or sentence; or corpus, for the corpora."),
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Search names, definitions and sentences."""
    hits = open_database(ctx).search(" ".join(text), kind, get_query_limit(output_format, limit))
    print_records(hits, Hit, output_format, limit)


@app.command("relations")
def show_relations(
    ctx: typer.Context,
    frame: Annotated[str | None, typer.Argument(help="Frame name. Default: all frames.")] = None,
    relation_types: Annotated[
        list[str] | None,
        typer.Option("--type", help="Filter by relation type, such as Inheritance. Repeatable."),
    ] = None,
    direction: Annotated[
        str | None, typer.Option(help="up for ancestors, down for descendants. Default: both.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Maximum traversal depth.")] = None,
    output_format: Annotated[
        RelationFormat,
        typer.Option("--format", case_sensitive=False, help="Output format; dot is for Graphviz."),
    ] = RelationFormat.table,
    limit: Annotated[int, typer.Option(min=0, help="Maximum number of rows; 0 for all.")] = 0,
) -> None:
    """Show a frame's ancestors and descendants as trees or as a graph."""
    db = open_database(ctx)
    types = relation_types or ()
    if output_format is RelationFormat.dot:
        print(db.relation_graph(frame, types=types, direction=direction, depth=depth), end="")
        return
    branches = db.relations(frame, types=types, direction=direction, depth=depth)
    if output_format is RelationFormat.table and branches:
        _print_trees(branches[: limit or None])
        if 0 < limit < len(branches):
            print_truncation_note(limit)
    else:
        print_records(branches, Branch, OutputFormat(output_format), limit)


def _print_trees(branches: list[Branch]) -> None:
    """Print `branches`, which are in depth-first order, with box-drawing characters."""
    # Iterate in reverse: a vertical line is drawn at each depth that has a later sibling.
    lines = []
    open_depths: set[int] = set()
    for index, branch in reversed(list(enumerate(branches))):
        prefix = "".join(
            "│  " if depth in open_depths else "   " for depth in range(1, branch.depth)
        )
        prefix += "├─ " if branch.depth in open_depths else "└─ "
        label = format_value(f"{branch.frame} ({branch.type})")
        lines.append(prefix + label + (" …" if branch.repeated else ""))
        open_depths = {depth for depth in open_depths if depth < branch.depth} | {branch.depth}
        if branch.depth != 1:
            continue
        heading = _format_tree_heading(branch)
        previous_root = next(
            (other for other in reversed(branches[:index]) if other.depth == 1), None
        )
        if previous_root is None or _format_tree_heading(previous_root) != heading:
            lines.append(heading if previous_root is None else f"\n{heading}")
            open_depths = set()
    print("\n".join(reversed(lines)))


def _format_tree_heading(root: Branch) -> str:
    return format_value(f"Above {root.child}" if root.direction == "up" else f"Below {root.parent}")


@import_app.command("framenet")
def import_framenet(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="Directory or zip archive of the release.")],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
    lexicon: Annotated[
        str | None,
        typer.Option(help="Lexicon name; its releases share decisions. Default: one per language."),
    ] = None,
) -> None:
    """Import a FrameNet release in Berkeley XML."""
    print_import_summary(
        open_database(ctx).import_framenet(path, name=name, language=language, lexicon=lexicon)
    )


@export_app.command("framenet")
def export_framenet(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="Output directory, or a file that ends in .zip.")],
    force: ForceOption = False,
    finished: FinishedOption = False,
    additions: AdditionsOption = False,
) -> None:
    """Export the expanded lexicon in Berkeley XML."""
    open_database(ctx).export_framenet(path, force, finished=finished, additions=additions)
    print_note(f"Wrote {path}.")


@export_app.command("conll")
def export_conll(
    ctx: typer.Context,
    path: OutputFileArgument,
    part: Annotated[
        str, typer.Option(help="Annotations to export: all, fulltext or exemplars.")
    ] = "all",
    force: ForceOption = False,
    finished: FinishedOption = False,
    additions: AdditionsOption = False,
) -> None:
    """Export the annotations as BIOS-tagged CoNLL, for training frame-semantic parsers."""
    open_database(ctx).export_conll(
        path, force, part.lower(), finished=finished, additions=additions
    )
    print_note(f"Wrote {path}, and its credits beside it.")


@export_app.command("ontolex")
def export_ontolex(
    ctx: typer.Context,
    path: OutputFileArgument,
    base: Annotated[
        str | None, typer.Option(metavar="IRI", help="Base of every IRI. Default: a URN.")
    ] = None,
    force: ForceOption = False,
    finished: FinishedOption = False,
    additions: AdditionsOption = False,
) -> None:
    """Export the expanded lexicon as OntoLex-Lemon in Turtle."""
    open_database(ctx).export_ontolex(path, force, base, finished=finished, additions=additions)
    print_note(f"Wrote {path}.")
