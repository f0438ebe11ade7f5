"""Commands that query words and frames in thesauri and vector spaces."""

from pathlib import Path
from typing import Annotated

import typer

from resource_db import UsageError
from resource_db.spaces.records import Cohesion, MapPoint, NearFrame, Neighbor, Outlier

from .context import (
    ForceOption,
    FrameArgument,
    PlotOption,
    WordArgument,
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OptionalLimitOption,
    OutputFormat,
    get_query_limit,
    print_records,
)

SpaceOption = Annotated[
    str | None, typer.Option(help="Vector space name. Default: the default space.")
]
ThesaurusOption = Annotated[
    str | None, typer.Option(help="Thesaurus name. Default: the default thesaurus.")
]

app = typer.Typer()
space_app = typer.Typer()
app.add_typer(space_app, name="space")


@app.command("neighbors")
def list_neighbors(
    ctx: typer.Context,
    word: WordArgument,
    thesaurus: ThesaurusOption = None,
    space: Annotated[
        str | None, typer.Option(help="Search this vector space instead of a thesaurus.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List a word's nearest neighbours."""
    neighbors = open_database(ctx).neighbors(
        word, thesaurus=thesaurus, limit=get_query_limit(output_format, limit), space=space
    )
    table_columns = ("neighbor", "pos", "similarity")
    print_records(neighbors, Neighbor, output_format, limit, table_columns)


@app.command("similarity")
def compute_similarity(
    ctx: typer.Context,
    word1: Annotated[str | None, typer.Argument(help="First word.")] = None,
    word2: Annotated[str | None, typer.Argument(help="Second word.")] = None,
    input_path: Annotated[
        Path | None, typer.Option("--input", help="Table with the columns word1 and word2.")
    ] = None,
    space: SpaceOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Compute the cosine similarity of two words, or of each pair in a file."""
    if input_path and word1 is None:
        table = open_database(ctx).compare_file(input_path, space)
        print_records(table.rows, table.columns, output_format, limit or 0)
    elif word1 is not None and word2 is not None and not input_path:
        similarity = open_database(ctx).similarity(word1, word2, space)
        print_records([similarity], type(similarity), output_format, limit)
    else:
        raise UsageError("Give either two words or --input FILE.")


@space_app.command("nearest")
def list_nearest_frames(
    ctx: typer.Context,
    frame: FrameArgument,
    space: SpaceOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the frames nearest to a frame."""
    print_records(open_database(ctx).nearest_frames(frame, space), NearFrame, output_format, limit)


@space_app.command("sentence")
def list_sentence_frames(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="Sentence text.")],
    space: SpaceOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the frames nearest to a sentence."""
    print_records(open_database(ctx).sentence_frames(text, space), NearFrame, output_format, limit)


@space_app.command("cohesion")
def compute_cohesion(
    ctx: typer.Context,
    frames: Annotated[
        list[str] | None, typer.Argument(help="Frame names. Default: all, least cohesive first.")
    ] = None,
    space: SpaceOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Compute the mean cosine similarity between each frame's LUs."""
    print_records(open_database(ctx).cohesion(frames or (), space), Cohesion, output_format, limit)


@space_app.command("outliers")
def list_outliers(
    ctx: typer.Context,
    frame: FrameArgument,
    space: SpaceOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List a frame's LUs by ascending similarity to its other LUs."""
    outliers = open_database(ctx).outliers(frame, space)
    table_columns = ("lu", "similarity", "rival", "rival_similarity")
    print_records(outliers, Outlier, output_format, limit, table_columns)


@space_app.command("map")
def map_frames(
    ctx: typer.Context,
    frames: Annotated[list[str], typer.Argument(help="Frame names.")],
    words: Annotated[
        list[str] | None, typer.Option("--word", help="Additional word to project. Repeatable.")
    ] = None,
    space: SpaceOption = None,
    plot: PlotOption = None,
    force: ForceOption = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Project the LUs of frames onto two dimensions."""
    points = open_database(ctx).frame_map(
        frames, space=space, words=words or (), plot=plot, force=force
    )
    print_records(points, MapPoint, output_format, limit)
