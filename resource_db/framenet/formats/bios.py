"""A writer of CoNLL 2009 columns with BIOS tags for FEs, as frame-semantic parsers read them."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, pairwise
from typing import TextIO

from ..layers import get_element_spans, get_target_spans, select_tags
from ..records import AnnotationSet, ReleaseSentence
from ..spans import Offsets

_SPACED_TOKEN = re.compile(r"\S+")
_RAW_TEXT_TOKEN = re.compile(r"\w+(?:[-'’.]\w+)*|\S")

type SentenceBlocks = list[str]
"""One block of lines for each annotation of a sentence."""


def write_blocks(stream: TextIO, sentences: Iterable[SentenceBlocks]) -> None:
    """Write the blocks of `sentences` to `stream` in order, but start with one that has an `O` tag.

    open-sesame's reader fails unless the first block has one.
    """
    remaining = iter(sentences)
    deferred: list[str] = []
    for blocks in remaining:
        if any(map(_has_outside_tag, blocks)):
            stream.writelines(sorted(blocks, key=_has_outside_tag, reverse=True))
            break
        deferred += blocks
    stream.writelines(chain(deferred, chain.from_iterable(remaining)))


def find_tokens(
    text: str, annotations: Iterable[AnnotationSet], is_tokenized: bool
) -> list[Offsets]:
    """Return the token offsets in `text`, split at the labels of `annotations`: `anti-[war]`.

    `is_tokenized` says that spaces already separate the punctuation in `text`.
    """
    boundaries = {0, len(text)}
    for annotation in annotations:
        for offsets in get_target_spans(annotation.layers, text):
            boundaries.update(offsets)
        for start, stop, _ in get_element_spans(annotation.layers, text):
            boundaries.update((start, stop))
    pattern = _SPACED_TOKEN if is_tokenized else _RAW_TEXT_TOKEN
    return [
        match.span()
        for start, stop in pairwise(sorted(boundaries))
        for match in pattern.finditer(text, start, stop)
    ]


def format_bios_block(
    sentence: ReleaseSentence,
    tokens: list[Offsets],
    annotation: AnnotationSet,
    frame: str,
    lu: str,
    lemma: Callable[[str], str],
) -> str:
    """Return `annotation` as one line for each of `tokens`, or nothing if it has no target.

    `frame` and `lu` are written on the target's lines, and `lemma` maps a form to its lemma.
    """
    text = sentence.text
    target = get_target_spans(annotation.layers, text)
    if not target:
        return ""
    layer_sets = (annotation_set.layers for annotation_set in sentence.annotations)
    pos_tags = {start: tag for start, _, tag in select_tags(layer_sets)}
    bios_tags = _assign_bios_tags(tokens, get_element_spans(annotation.layers, text))
    target_columns = f"{_format_field(lu)}\t{_format_field(frame)}"
    lines = []
    for number, ((start, stop), bios_tag) in enumerate(zip(tokens, bios_tags, strict=True), 1):
        form = text[start:stop]
        pos_tag = _format_field(pos_tags.get(start, "")).upper()
        is_target = any(part_start <= start < part_stop for part_start, part_stop in target)
        frame_columns = target_columns if is_target else "_\t_"
        lines.append(
            f"{number}\t{form}\t_\t{_format_field(lemma(form))}\t{pos_tag}\t{pos_tag}"
            f"\t{sentence.id or 0}\t_\t_\t_\t_\t_\t{frame_columns}\t{bios_tag}\n"
        )
    return "".join(lines) + "\n"


def _has_outside_tag(block: str) -> bool:
    return "\tO\n" in block


def _format_field(value: str) -> str:
    return " ".join(value.split()) or "_"


def _assign_bios_tags(tokens: list[Offsets], fillers: set[tuple[int, int, str]]) -> list[str]:
    """Return a tag for each of `tokens`. Of two overlapping `fillers`, the longer is kept."""
    tags = ["O"] * len(tokens)
    for start, stop, fe in sorted(fillers, key=lambda span: (span[0] - span[1], span)):
        indexes = [index for index, token in enumerate(tokens) if start <= token[0] < stop]
        if indexes and all(tags[index] == "O" for index in indexes):
            label = _format_field(fe)
            tags[indexes[0]] = f"B-{label}" if len(indexes) > 1 else f"S-{label}"
            for index in indexes[1:]:
                tags[index] = f"I-{label}"
    return tags
