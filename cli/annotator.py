"""Commands that train, run and evaluate the annotator."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from resource_db.annotator.records import AnnotatorScore, PredictedAnnotation, PredictedSentence
from resource_db.text.words import Word

from .context import open_database
from .output import (
    FormatOption,
    OptionalLimitOption,
    OutputFormat,
    get_display_limit,
    get_output_stream,
    print_import_summary,
    print_paragraph,
    print_records,
    print_table,
    print_truncation_note,
)
from .progress import print_note

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


class AnnotationFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    conll = "conll"
    xml = "xml"


@app.command("annotate")
def annotate_text(
    ctx: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Text to annotate.", show_default=False)
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="Running text, or a table with the column sentence and optionally a target's"
            " start, stop and frame.",
        ),
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(metavar="NAME", help="Imported corpus to annotate.")
    ] = None,
    output_format: Annotated[
        AnnotationFormat, typer.Option("--format", case_sensitive=False, help="Output format.")
    ] = AnnotationFormat.table,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Maximum number of targets; 0 for all. Default: all, except in a corpus's table.",
        ),
    ] = None,
) -> None:
    """Find the targets in text, with their frames and frame elements."""
    db = open_database(ctx)
    sentences = db.annotate_sentences(text, path=path, corpus=corpus)
    is_table = output_format is AnnotationFormat.table
    if is_table and corpus:
        limit = get_display_limit(OutputFormat.table, limit)
    if limit:
        sentences = _limit_annotations(sentences, limit, report_truncation=is_table)
    if is_table:
        _print_sentences(sentences)
    elif output_format in (AnnotationFormat.conll, AnnotationFormat.xml):
        db.write_annotations(get_output_stream(), sentences, output_format)
    else:
        annotations = (annotation for sentence in sentences for annotation in sentence.annotations)
        print_records(annotations, PredictedAnnotation, OutputFormat(output_format))


def _limit_annotations(
    sentences: Iterable[PredictedSentence], limit: int, report_truncation: bool
) -> Iterator[PredictedSentence]:
    """Yield `sentences` up to their first `limit` annotations."""
    remaining_count = limit
    for sentence in sentences:
        if remaining_count:
            yield replace(sentence, annotations=sentence.annotations[:remaining_count])
        remaining_count -= len(sentence.annotations)
        if remaining_count < 0:
            if report_truncation:
                print_truncation_note(limit)
            return


def _print_sentences(sentences: Iterable[PredictedSentence]) -> None:
    """Print each sentence that has targets, followed by a table of them."""
    is_first = True
    for sentence in sentences:
        if sentence.annotations:
            if not is_first:
                print()
            is_first = False
            print_paragraph(sentence.sentence)
            print()
            rows = [_format_row(annotation) for annotation in sentence.annotations]
            print_table(("word", "frame", "probability", "lu", "elements"), rows)
    if is_first:
        print_note("Nothing found.")


def _format_row(annotation: PredictedAnnotation) -> tuple[object, ...]:
    return (
        str(Word(annotation.lemma, annotation.pos)),
        annotation.frame,
        annotation.probability if annotation.frame else None,
        annotation.is_lu,
        " ".join(f"[{element.text}]{element.fe}" for element in annotation.elements),
    )


@app.command("train-annotator")
def train_annotator(
    ctx: typer.Context,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Name or directory of a BERT-like encoder. Default: as before."
        ),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(help="Training time, as a multiple of the usual. Default: as before, or 1."),
    ] = None,
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Start from the encoder, not from the stored run."),
    ] = False,
) -> None:
    """Train the annotator on the annotated sentences, or update it with the team's new ones."""
    result = open_database(ctx).train_annotator(encoder, budget=budget, from_scratch=from_scratch)
    print_import_summary(result, "Stored")


@evaluate_app.command("annotator")
def evaluate_annotator(
    ctx: typer.Context,
    development: Annotated[
        bool, typer.Option("--development", help="Score the development data, not the test data.")
    ] = False,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Score the annotator on the standard test documents, and on words held out of training."""
    scores = open_database(ctx).evaluate_annotator(development=development)
    print_records(scores, AnnotatorScore, output_format, limit or 0)
