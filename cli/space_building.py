"""Commands that import, build and export vector spaces and thesauri."""

from pathlib import Path
from typing import Annotated

import typer

from resource_db.db.records import Resource, ResourceKind
from resource_db.spaces.metadata import SpaceMetadata
from resource_db.spaces.records import AssociationMeasure, ContextType, SpaceKind, describe_space

from .context import (
    ForceOption,
    LanguageOption,
    OutputFileArgument,
    ResourceNameOption,
    open_database,
)
from .output import (
    FormatOption,
    OptionalLimitOption,
    OutputFormat,
    print_import_summary,
    print_records,
)
from .progress import print_note
from .spaces import SpaceOption, ThesaurusOption

NewNameArgument = Annotated[str, typer.Argument(help="Name of the new resource.")]
CorporaOption = Annotated[
    list[str] | None, typer.Option("--corpus", help="Corpus to build from. Repeatable.")
]
ReplaceOption = Annotated[
    bool, typer.Option("--force", help="Replace an existing resource of this name.")
]

app = typer.Typer()
import_app = typer.Typer()
export_app = typer.Typer()
space_app = typer.Typer()
app.add_typer(import_app, name="import")
app.add_typer(export_app, name="export")
app.add_typer(space_app, name="space")


@import_app.command("vectors")
def import_vectors(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="Vector file, which may be gzipped, or a spaCy model.")
    ],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import word vectors in word2vec, GloVe or fastText .vec format, or from a spaCy model."""
    print_import_summary(open_database(ctx).import_vectors(path, name, language))


@import_app.command("thesaurus")
def import_thesaurus(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="A sim*.lsp file, or a directory or zip archive of them.")
    ],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import a thesaurus in Lin's format."""
    print_import_summary(open_database(ctx).import_thesaurus(path, name, language))


@export_app.command("vectors")
def export_vectors(
    ctx: typer.Context,
    path: OutputFileArgument,
    space: SpaceOption = None,
    binary: Annotated[
        bool, typer.Option("--binary", help="Use the binary format. Implied by the extension .bin.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Export a vector space in word2vec format, which gensim loads."""
    count = open_database(ctx).export_vectors(path, space=space, binary=binary, force=force)
    print_note(f"Wrote {count:,} vectors to {path}.")


@export_app.command("thesaurus")
def export_thesaurus(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="Output directory, or a .csv, .tsv, .json or .xlsx file.")
    ],
    thesaurus: ThesaurusOption = None,
    force: ForceOption = False,
) -> None:
    """Export a thesaurus in Lin's format or as a table."""
    count = open_database(ctx).export_thesaurus(path, thesaurus, force)
    print_note(f"Wrote {count:,} neighbours to {path}.")


@space_app.command("build")
def build_space(
    ctx: typer.Context,
    name: NewNameArgument,
    corpora: CorporaOption = None,
    kind: Annotated[
        SpaceKind, typer.Option(case_sensitive=False, help="Kind of vector space.")
    ] = SpaceKind.word,
    contexts: Annotated[
        ContextType | None,
        typer.Option(help="Context type: documents or sentences; dependencies or tagged."),
    ] = None,
    measure: Annotated[
        AssociationMeasure | None,
        typer.Option(
            case_sensitive=False,
            help="Association measure. Default: tfidf for documents, else llr.",
        ),
    ] = None,
    window: Annotated[int | None, typer.Option(help="Window size, in words on each side.")] = None,
    dims: Annotated[
        int | None, typer.Option(help="Number of dimensions after SVD; 0 for no SVD.")
    ] = None,
    min_count: Annotated[int | None, typer.Option(help="Minimum frequency of a word.")] = None,
    min_context_count: Annotated[
        int | None, typer.Option(help="Minimum frequency of a context.")
    ] = None,
    max_contexts: Annotated[
        int | None, typer.Option(help="Maximum number of contexts; 0 for all.")
    ] = None,
    scaling: Annotated[
        float | None, typer.Option(help="Exponent of the singular values, from 0 to 1.")
    ] = None,
    function_words: Annotated[
        bool | None, typer.Option(help="Use function words as contexts. Default: only with llr.")
    ] = None,
    stop_words: Annotated[
        Path | None, typer.Option(help="File of words to exclude as contexts.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Skip smoothing and centring after SVD.")
    ] = False,
    force: ReplaceOption = False,
) -> None:
    """Build a vector space from one or more corpora."""
    result = open_database(ctx).build_space(
        name,
        corpora=corpora or (),
        kind=kind,
        contexts=contexts,
        measure=measure,
        window=window,
        dims=dims,
        min_count=min_count,
        min_context_count=min_context_count,
        max_contexts=max_contexts,
        scaling=scaling,
        function_words=function_words,
        stop_words=stop_words,
        plain=plain,
        force=force,
    )
    print_import_summary(result, verb="Built")


@space_app.command("combine")
def combine_spaces(
    ctx: typer.Context,
    name: NewNameArgument,
    parts: Annotated[
        list[str], typer.Argument(metavar="SPACE...", help="Names of the spaces to combine.")
    ],
    weights: Annotated[
        list[float] | None,
        typer.Option("--weight", help="Weight of a space. Give one per space, in order."),
    ] = None,
    dims: Annotated[int | None, typer.Option(help="Number of dimensions to keep.")] = None,
    force: ReplaceOption = False,
) -> None:
    """Combine two or more vector spaces into one."""
    result = open_database(ctx).combine_spaces(
        name, spaces=parts, weights=weights or (), dims=dims, force=force
    )
    print_import_summary(result, verb="Built")


@space_app.command("thesaurus")
def derive_thesaurus(
    ctx: typer.Context,
    name: NewNameArgument,
    space: SpaceOption = None,
    words: Annotated[
        int, typer.Option(help="Number of most frequent words per part of speech.")
    ] = 20_000,
    neighbors: Annotated[int, typer.Option(help="Number of neighbours per word.")] = 100,
    force: ReplaceOption = False,
) -> None:
    """Derive a thesaurus from a vector space, for role scoring and proposals."""
    result = open_database(ctx).derive_thesaurus(
        name, space=space, words=words, neighbors=neighbors, force=force
    )
    print_import_summary(result, verb="Built")


@space_app.command("list")
def list_spaces(
    ctx: typer.Context,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """List the vector spaces with their construction methods."""
    spaces = [
        resource for resource in open_database(ctx).info() if resource.kind == ResourceKind.SPACE
    ]
    table_columns = ["name", "language", "default", "vectors", "method", "inputs"]
    columns = [*table_columns, "recipe"]
    print_records(map(_summarize_space, spaces), columns, output_format, limit or 0, table_columns)


def _summarize_space(space: Resource) -> dict[str, object]:
    metadata = SpaceMetadata.from_resource(space)
    return {
        "name": space.name,
        "language": space.language,
        "default": space.is_default,
        "vectors": metadata.vector_count,
        "method": describe_space(space),
        "inputs": list(metadata.inputs or ()),
        "recipe": metadata.config,
    }
