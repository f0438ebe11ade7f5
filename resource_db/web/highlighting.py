"""Splitting text into segments that templates highlight. This module produces no HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..framenet.entries import AnnotatedSentence, FrameEntry
from ..text.search_terms import SearchTerm, find_match_spans

# The number of hue classes in the style sheet. FrameNet's own colours have too little contrast.
HUE_COUNT = 10
EXCERPT_LENGTH = 200
POS_LABELS = {
    "v": "Verbs",
    "n": "Nouns",
    "a": "Adjectives",
    "adv": "Adverbs",
    "prep": "Prepositions",
}
NULL_INSTANTIATION_LABELS = {
    "DNI": "known from the context",
    "INI": "left indefinite",
    "CNI": "left out by the construction",
    "INC": "part of the word",
}


class Segment(NamedTuple):
    """A substring of a sentence. `fe` is its innermost FE, and `ending_fes` end with it."""

    text: str
    fe: str | None
    is_target: bool
    ending_fes: list[str]


def assign_hues(frame: FrameEntry) -> dict[str, int]:
    """Map each FE of `frame` to a hue index. Core FEs come first, so that their hues differ."""
    elements = sorted(frame.elements, key=lambda element: element.core_type != "Core")
    return {element.fe: index % HUE_COUNT for index, element in enumerate(elements)}


def split_sentence(annotation: AnnotatedSentence) -> Iterator[Segment]:
    """Split `annotation` at every span boundary, since FEs may nest, overlap or have gaps."""
    spans_by_length = sorted(
        {
            (span.stop - span.start, span.start, span.stop, span.fe)
            for span in annotation.fillers
            if span.start is not None and span.stop is not None
        }
    )
    boundaries = {0, len(annotation.sentence)}.union(*annotation.target)
    for _, start, stop, _ in spans_by_length:
        boundaries |= {start, stop}
    for left, right in pairwise(sorted(boundaries)):
        enclosing = [(fe, stop) for _, start, stop, fe in spans_by_length if start <= left < stop]
        yield Segment(
            text=annotation.sentence[left:right],
            fe=enclosing[0][0] if enclosing else None,
            is_target=any(start <= left < stop for start, stop in annotation.target),
            ending_fes=[fe for fe, stop in enclosing if stop == right],
        )


def split_definition(text: str, hues: Mapping[str, int]) -> list[tuple[str, int | None]]:
    """Return the (segment, hue) pairs of `text`. Only a name in `hues` has a hue."""
    return [(segment, hues.get(segment)) for segment in re.split(r"\b([A-Z][\w-]*)", text)]


def split_at_targets(sentence: str, spans: Sequence[tuple[int, int]]) -> list[tuple[str, bool]]:
    """Return the (segment, is_target) pairs of `sentence`, whose target is at `spans`."""
    annotation = AnnotatedSentence(
        annotation_id=0, frame="", lu="", sentence=sentence, marked="", target=list(spans)
    )
    return [(segment.text, segment.is_target) for segment in split_sentence(annotation)]


def highlight_matches(text: str, terms: list[SearchTerm]) -> list[tuple[str, bool]]:
    """Return the (segment, is_match) pairs of an excerpt of `text` around the first of `terms`."""
    spans = find_match_spans(text, terms)
    start, stop = 0, len(text)
    if len(text) > EXCERPT_LENGTH:
        match_start, match_stop = spans[0] if spans else (0, 0)
        start = text.rfind(" ", 0, max(match_start - EXCERPT_LENGTH // 3, 0)) + 1
        next_space = text.find(" ", max(start + EXCERPT_LENGTH, match_stop))
        stop = next_space if next_space >= 0 else stop
    offsets = [min(offset, stop) for span in spans if span[0] < stop for offset in span]
    segments = [text[left:right] for left, right in pairwise([start, *offsets, stop])]
    if start > 0:
        segments[0] = f"… {segments[0]}"
    if stop < len(text):
        segments[-1] += " …"
    return _flag_odd_segments(segments)


def split_inline_code(message: str) -> list[tuple[str, bool]]:
    """Return the (segment, is_code) pairs of `message`, where code is between backticks."""
    return _flag_odd_segments(message.split("`"))


def _flag_odd_segments(segments: list[str]) -> list[tuple[str, bool]]:
    return [(segment, index % 2 == 1) for index, segment in enumerate(segments)]
