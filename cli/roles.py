"""Commands that import exemplars and score semantic roles."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from resource_db import Scoring, UsageError
from resource_db.roles.records import Exemplar, NearExemplar, RankedFiller, Reading, Score

from .context import (
    ForceOption,
    LanguageOption,
    OutputFileArgument,
    ResourceNameOption,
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
    print_records,
)
from .progress import print_note
from .scoring_options import ExemplarLanguageOption, SourcesOption, add_scoring_options

VerbArgument = Annotated[str, typer.Argument(help="Verb, such as arrest.")]

app = typer.Typer()
import_app = typer.Typer()
export_app = typer.Typer()
app.add_typer(import_app, name="import")
app.add_typer(export_app, name="export")


@app.command("exemplars")
def list_exemplars(
    ctx: typer.Context,
    verb: Annotated[str | None, typer.Option(help="Filter by verb.")] = None,
    role: Annotated[str | None, typer.Option(help="Filter by role, such as agent or A0.")] = None,
    noun: Annotated[str | None, typer.Option(help="Filter by noun.")] = None,
    sources: SourcesOption = None,
    language: ExemplarLanguageOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the exemplars: (verb, role, noun) triples with their counts."""
    exemplars = open_database(ctx).exemplars(
        verb=verb,
        role=role,
        noun=noun,
        sources=sources or (),
        limit=get_query_limit(output_format, limit),
        language=language,
    )
    print_records(exemplars, Exemplar, output_format, limit)


@app.command("score")
@add_scoring_options()
def score_roles(
    ctx: typer.Context,
    *,
    verb: Annotated[
        str | None, typer.Argument(show_default=False, help="Verb, such as arrest.")
    ] = None,
    noun: Annotated[
        str | None, typer.Argument(show_default=False, help="Noun, such as cop.")
    ] = None,
    role: Annotated[
        str | None, typer.Option(help="Score only this role, such as agent or A0.")
    ] = None,
    input_path: Annotated[
        Path | None,
        typer.Option("--input", help="Table with the columns verb, noun and, optionally, role."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="List the nearest exemplars.")] = False,
    frame: Annotated[
        str | None, typer.Option(help="Score the frame elements of this frame.")
    ] = None,
    scoring: Scoring,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Score the plausibility of a noun in each role of a verb."""
    scores: Iterable[Score]
    if input_path and not (verb or role):
        result = open_database(ctx).score_file(
            input_path, scoring=scoring, explain=explain, frame=frame
        )
        scores = result.scores
        input_columns = result.carried
    elif verb is not None and noun is not None and not input_path:
        scores = open_database(ctx).score(
            verb, noun, role=role, scoring=scoring, explain=explain, frame=frame
        )
        input_columns = []
    else:
        raise UsageError("Give a VERB and a NOUN, or else only --input FILE.")
    if output_format is OutputFormat.table:
        _print_score_table(list(scores), input_columns, limit or 0)
        return

    columns = ["verb", "noun", "role", "score", "verb_lemma", "noun_lemma", "model", "reason"]
    if scoring.model == "best":
        columns += ["support", "used"]
    if explain:
        columns.append("exemplars")
    rows = map(Score.to_row, scores) if input_columns else scores
    print_records(rows, columns + input_columns, output_format, limit)


def _print_score_table(scores: list[Score], input_columns: list[str], limit: int) -> None:
    """Print `scores` without their uninformative columns, then each score's nearest exemplars."""
    columns = ["verb", "noun", "role", "score"]
    if any(score.verb != score.verb_lemma for score in scores):
        columns.append("verb_lemma")
    if any(score.noun != score.noun_lemma for score in scores):
        columns.append("noun_lemma")
    if any(score.support is not None for score in scores):
        columns.append("support")
    if any(score.reason for score in scores):
        columns.append("reason")
    print_records(map(Score.to_row, scores), columns + input_columns, OutputFormat.table, limit)

    for score in scores[: limit or None]:
        if score.exemplars:
            print()
            print(format_value(f"Nearest to {score.verb_lemma} {score.noun_lemma}, {score.role}:"))
            print_records(score.exemplars, NearExemplar, OutputFormat.table)
    if used_sources := next((score.used for score in scores if score.used), None):
        print_note(f"From 1 (implausible) to 7 (typical). Used: {format_value(used_sources)}.")


@app.command("fillers")
@add_scoring_options(exclude=["exact"])
def rank_fillers(
    ctx: typer.Context,
    *,
    verb: VerbArgument,
    role: Annotated[str, typer.Argument(help="Role, such as agent or A0.")],
    frame: Annotated[
        str | None, typer.Option(help="Treat ROLE as a frame element of this frame.")
    ] = None,
    scoring: Scoring,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the most plausible nouns for a role of a verb."""
    fillers = open_database(ctx).fillers(verb, role, scoring=scoring, frame=frame)
    print_records(fillers, RankedFiller, output_format, limit)


@app.command("ambiguity")
@add_scoring_options(exclude=["exact"])
def compare_readings(
    ctx: typer.Context,
    *,
    noun: Annotated[str, typer.Argument(help="Sentence-initial noun, such as cop.")],
    verb: VerbArgument,
    scoring: Scoring,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Compare the main-clause and reduced-relative readings of `The NOUN VERBed ...`."""
    readings = open_database(ctx).ambiguity(noun, verb, scoring)
    table_columns = ["noun", "verb", "reading", "role", "score", "preference"]
    if any(reading.reason for reading in readings):
        table_columns.append("reason")
    print_records(readings, Reading, output_format, limit, table_columns)


@export_app.command("exemplars")
def export_exemplars(
    ctx: typer.Context,
    path: OutputFileArgument,
    file_format: Annotated[
        str | None,
        typer.Option(
            "--format", help="csv, tsv, json, xlsx or timbl. Default: from the file extension."
        ),
    ] = None,
    sources: SourcesOption = None,
    language: ExemplarLanguageOption = None,
    force: ForceOption = False,
) -> None:
    """Export the pooled exemplars as a table or as a TiMBL training file."""
    count = open_database(ctx).export_exemplars(
        path, form=file_format, sources=sources or (), language=language, force=force
    )
    print_note(f"Wrote {count:,} exemplars to {path}.")


@import_app.command("language-models")
def import_language_models(
    ctx: typer.Context,
    predictor: Annotated[
        str | None,
        typer.Option(help="Causal language model, or its directory. Default: SmolLM2-360M."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="Flan-T5 model, or its directory. Default: flan-t5-base.")
    ] = None,
) -> None:
    """Import the English language models that `best` uses, from Hugging Face or from disk."""
    result = open_database(ctx).import_language_models(predictor, judge)
    if result.changed:
        print_note("From now on `best` consults the language models.")


@import_app.command("triples")
def import_triples(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="Table with the columns verb, role, noun and, optionally, count.")
    ],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import exemplars from a table of (verb, role, noun) triples."""
    print_import_summary(open_database(ctx).import_triples(path, name, language))


@import_app.command("propbank")
def import_propbank(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="PropBank data that contains prop.txt.")],
    treebank: Annotated[
        Path | None,
        typer.Option(help="Treebank directory or zip archive. Default: `treebank` beside PATH."),
    ] = None,
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import exemplars from PropBank and the treebank that it annotates."""
    print_import_summary(
        open_database(ctx).import_propbank(path, treebank=treebank, name=name, language=language)
    )


@import_app.command("conllu")
def import_conllu(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="CoNLL-U file or directory.")],
    name: ResourceNameOption = None,
    language: LanguageOption = "en",
) -> None:
    """Import exemplars from CoNLL-U: from its PropBank roles, else from its dependencies."""
    print_import_summary(open_database(ctx).import_conllu(path, name, language))


@import_app.command("parses")
def import_parses(
    ctx: typer.Context,
    corpus: Annotated[
        str, typer.Argument(help="Name of an imported corpus with dependency parses.")
    ],
    name: Annotated[
        str | None, typer.Option(help="Name of the new resource. Default: CORPUS-roles.")
    ] = None,
) -> None:
    """Extract exemplars from a parsed corpus in the database."""
    print_import_summary(open_database(ctx).import_parses(corpus, name))
