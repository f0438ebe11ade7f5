"""Commands that train the proposal model and list its candidates."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from resource_db import UsageError
from resource_db.proposals.records import WEAK_PROBABILITY, Candidate

from .context import (
    FileFormatOption,
    ForceOption,
    OutputFileArgument,
    PosOption,
    WordFileOption,
    open_database,
    parse_pos_filter,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    format_counts,
    format_value,
    get_display_limit,
    get_query_limit,
    print_records,
    print_table,
    print_truncation_note,
)
from .progress import print_note

DEFAULT_FRAMES_PER_WORD = 5
MAX_GLOSS_WIDTH = 60

EncoderOption = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Name or directory of a sentence encoder.")
]
FullOption = Annotated[
    bool | None,
    typer.Option(
        "--full/--plain",
        help="Use the default sentence encoder, or none. Default: as in the last run.",
    ),
]
MinProbabilityOption = Annotated[
    float, typer.Option(min=0, max=1, help="Minimum probability of a candidate.")
]
MinFrequencyOption = Annotated[
    int, typer.Option(min=0, help="Minimum corpus frequency of a candidate.")
]
NewOnlyOption = Annotated[
    bool, typer.Option("--new-only", help="Exclude words that are LUs of any frame.")
]
DeferredOption = Annotated[bool, typer.Option("--deferred", help="Include deferred candidates.")]
SentencesOption = Annotated[
    int, typer.Option(min=0, help="Number of corpus sentences to add per candidate.")
]
UseCorpusOption = Annotated[
    str | None,
    typer.Option(
        "--corpus", metavar="NAME", help="Judge words by their uses in this corpus, or text file."
    ),
]

app = typer.Typer()
export_app = typer.Typer()
app.add_typer(export_app, name="export")


@app.command("train")
def train_model(ctx: typer.Context, encoder: EncoderOption = None, full: FullOption = None) -> None:
    """Train the proposal model on the imported resources, and store its candidates."""
    result = open_database(ctx).train(encoder or full)
    if result.changed:
        print_note(f"Stored run {result.resource.version}: {format_counts(result.resource)}.")


@app.command("propose")
def propose_candidates(
    ctx: typer.Context,
    frames: Annotated[
        list[str] | None, typer.Argument(show_default=False, help="Frame names.")
    ] = None,
    all_frames: Annotated[bool, typer.Option("--all", help="Propose LUs for every frame.")] = False,
    seeds: Annotated[
        str | None,
        typer.Option(
            metavar="WORD,WORD", help="Propose LUs for a new frame with these seed words."
        ),
    ] = None,
    pos: PosOption = None,
    min_probability: MinProbabilityOption = 0,
    min_frequency: MinFrequencyOption = 0,
    new_only: NewOnlyOption = False,
    deferred: DeferredOption = False,
    sentences: SentencesOption = 0,
    corpus: UseCorpusOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List candidate LUs for frames, best first. The limit applies per frame."""
    if [bool(frames), all_frames, seeds is not None].count(True) != 1:
        raise UsageError("Name frames, or give --all or --seeds: one of the three.")
    candidates = open_database(ctx).propose(
        frames or None,
        get_query_limit(output_format, limit),
        seeds=None if seeds is None else seeds.split(","),
        pos=parse_pos_filter(pos),
        min_probability=min_probability,
        min_frequency=min_frequency,
        new_only=new_only,
        deferred=deferred,
        sentences=sentences,
        corpus=corpus,
    )
    print_candidates(candidates, output_format, limit)


def print_candidates(
    candidates: Sequence[Candidate], output_format: OutputFormat, limit: int | None
) -> None:
    """Print `candidates`, which are grouped by frame, applying `limit` to each frame."""
    display_limit = get_display_limit(output_format, limit)
    groups = [list(group) for _, group in groupby(candidates, lambda candidate: candidate.frame)]
    if output_format is not OutputFormat.table or not groups:
        rows = [candidate for group in groups for candidate in group[:display_limit]]
        print_records(rows, Candidate, output_format)
        return
    for index, group in enumerate(groups):
        if index:
            print()
        _print_frame_candidates(group[:display_limit])
    if display_limit and any(len(group) > display_limit for group in groups):
        print_truncation_note(display_limit)


def _print_frame_candidates(candidates: Sequence[Candidate]) -> None:
    print(format_value(candidates[0].frame), end="\n\n")
    rows = [
        (
            candidate.word,
            candidate.probability,
            candidate.evidence.nearest,
            _format_gloss(candidate),
            _format_remarks(candidate),
        )
        for candidate in candidates
    ]
    print_table(("candidate", "probability", "nearest", "sense", "note"), rows)
    sentence_rows = [
        (candidate.word, sentence)
        for candidate in candidates
        for sentence in candidate.evidence.sentences
    ]
    if sentence_rows:
        print()
        print_table(("candidate", "sentence"), sentence_rows)
    _warn_about_weak_candidates(candidates)


def _warn_about_weak_candidates(candidates: Sequence[Candidate]) -> None:
    strong_candidates = [
        candidate for candidate in candidates if (candidate.probability or 0) >= WEAK_PROBABILITY
    ]
    if not strong_candidates:
        print_note(f"These are all weak: none reaches {WEAK_PROBABILITY}.")
    elif strong_candidates[-1] is not candidates[-1]:
        print_note(
            f"The list turns weak after {strong_candidates[-1].word}:"
            f" the rest are under {WEAK_PROBABILITY}."
        )


def _format_gloss(candidate: Candidate) -> str:
    """Return the first clause of the gloss, truncated at a word boundary."""
    gloss = candidate.evidence.gloss.partition(";")[0]
    if len(gloss) <= MAX_GLOSS_WIDTH:
        return gloss
    return gloss[:MAX_GLOSS_WIDTH].rpartition(" ")[0] + " ..."


def _format_remarks(candidate: Candidate) -> str:
    """Return the candidate's status and the frames in which it is already an LU."""
    if candidate.status == "lu":
        return "already an LU"
    evidence = candidate.evidence
    remarks = [] if candidate.status == "open" else [candidate.status]
    if evidence.same_sense_in:
        remarks.append(f"this sense is in {evidence.same_sense_in}")
    elif evidence.known_in:
        first_frame, *other_frames = evidence.known_in
        remarks.append(f"LU of {first_frame}" + (f" +{len(other_frames)}" if other_frames else ""))
    return "; ".join(remarks)


@app.command("assign")
def assign_frames(
    ctx: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(show_default=False, help="Words, such as slay.v.")
    ] = None,
    input_path: WordFileOption = None,
    sentences: Annotated[
        list[str] | None,
        typer.Option(
            "--sentence", metavar="TEXT", help="Judge the word by this sentence. Repeatable."
        ),
    ] = None,
    definition: Annotated[
        str, typer.Option(metavar="TEXT", show_default=False, help="Judge it by this definition.")
    ] = "",
    corpus: UseCorpusOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Maximum number of frames per word; 0 for all."
            f" Tables show {DEFAULT_FRAMES_PER_WORD} by default.",
        ),
    ] = None,
) -> None:
    """List the most probable frames for words, best first."""
    if bool(words) == bool(input_path):
        raise UsageError("Name words, or give --input FILE: one of the two.")
    if input_path and (sentences or definition):
        raise UsageError("With --input, put these in the file's columns sentence and definition.")
    uses_default_limit = limit is None and output_format is OutputFormat.table
    if uses_default_limit:
        limit = DEFAULT_FRAMES_PER_WORD
    db = open_database(ctx)
    if input_path:
        candidates = db.assign_file(input_path, limit, corpus=corpus)
    else:
        candidates = db.assign(
            words or [], limit, sentences=sentences or (), definition=definition, corpus=corpus
        )
    if output_format is not OutputFormat.table or not candidates:
        print_records(candidates, Candidate, output_format)
        return
    headings = ("word", "frame", "probability", "nearest", "sense", "note")
    print_table(headings, [_format_assignment(candidate) for candidate in candidates])
    if uses_default_limit and any(candidate.frame for candidate in candidates):
        print_note(f"These are each word's first {limit} frames. Use --limit 0 for all.")


def _format_assignment(candidate: Candidate) -> tuple[object, ...]:
    has_remarks = candidate.status != "open" or candidate.evidence.same_sense_in
    return (
        candidate.word,
        candidate.frame,
        candidate.probability,
        candidate.evidence.nearest,
        _format_gloss(candidate),
        _format_remarks(candidate) if has_remarks else "",
    )


@export_app.command("candidates")
def export_candidates(
    ctx: typer.Context,
    path: OutputFileArgument,
    frames: Annotated[
        list[str] | None, typer.Option("--frame", help="Filter by frame. Repeatable. Default: all.")
    ] = None,
    pos: PosOption = None,
    min_probability: MinProbabilityOption = 0,
    min_frequency: MinFrequencyOption = 0,
    new_only: NewOnlyOption = False,
    deferred: DeferredOption = False,
    sentences: SentencesOption = 0,
    limit: Annotated[
        int | None, typer.Option(min=0, help="Maximum number of candidates per frame.")
    ] = None,
    file_format: FileFormatOption = None,
    force: ForceOption = False,
) -> None:
    """Export candidates as JSON, or as a review sheet with an empty verdict column."""
    count = open_database(ctx).export_candidates(
        path,
        frames=frames or None,
        limit=limit,
        form=file_format and file_format.lower(),
        force=force,
        pos=parse_pos_filter(pos),
        min_probability=min_probability,
        min_frequency=min_frequency,
        new_only=new_only,
        deferred=deferred,
        sentences=sentences,
    )
    print_note(f"Wrote {count:,} candidates to {path}.")
