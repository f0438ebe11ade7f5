"""A writer of annotated sentences in Berkeley's XML: LU files and full-text documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from ...files.xml_writer import (
    format_attributes,
    format_element,
    format_text_element,
    quote_attribute,
)
from ..records import (
    AnnotationSet,
    Attributes,
    Document,
    Frame,
    FrameElement,
    LexicalUnit,
    ReleaseSentence,
)
from ..valence import ValenceUnit
from .berkeley_writer import (
    format_corpus_header,
    get_unit_attributes,
    make_file_name,
    write_xml_file,
)

# An LU file states these once, while a full text repeats them on each annotation set.
_UNIT_ATTRIBUTE_NAMES = "luID", "luName", "frameID", "frameName"

type _ValenceTable = dict[tuple[str, ...], dict[tuple[ValenceUnit, ...], list[int]]]
"""Annotation ids by FE names and then by pattern."""


class UnitHeader(NamedTuple):
    """The root `attributes` of an LU file, and the `xml` before its valences and sentences."""

    id: int
    pos: str
    attributes: dict[str, object]
    xml: str


def build_unit_header(
    frame: Frame, unit: LexicalUnit, documents: Iterable[Document], description: list[str]
) -> UnitHeader:
    """Return the header of the file of `unit` in `frame`, which is annotated in `documents`.

    `description` is the result of `LexiconWriter.format_unit_description`.
    """
    children = format_corpus_header(documents)
    if frame.elements:
        children.append(format_element("frame", {}, map(_format_element_legend, frame.elements)))
    attributes = get_unit_attributes(unit) | {
        "frame": frame.name,
        "frameID": frame.id,
        "incorporatedFE": unit.attributes.get("incorporatedFE"),
    }
    xml = format_element("header", {}, children) + "".join(description)
    return UnitHeader(id=unit.id, pos=unit.word.pos, attributes=attributes, xml=xml)


def write_unit_file(
    root: Path,
    header: UnitHeader,
    sentences: list[ReleaseSentence],
    patterns: Mapping[int, Sequence[ValenceUnit]],
) -> None:
    """Write an LU's file under `root`. `patterns` has each annotation's valence units, by id."""
    children = [header.xml, format_element("valences", {}, _format_valences(patterns))]
    for name, group in groupby(sentences, lambda sentence: sentence.subcorpus):
        sentence_elements = (format_sentence(sentence, named=False) for sentence in group)
        children.append(format_element("subCorpus", {"name": name}, sentence_elements))
    write_xml_file(
        root / "lu" / f"lu{header.id}.xml",
        tag="lexUnit",
        attributes=header.attributes | {"totalAnnotated": len(patterns)},
        children=children,
    )


def write_full_text(root: Path, document: Document, sentences: list[ReleaseSentence]) -> None:
    """Write the file of `document`, with its `sentences`, under the release directory `root`."""
    children = [format_element("header", {}, format_corpus_header([document]))]
    children += [format_sentence(sentence, named=True) for sentence in sentences]
    path = root / "fulltext" / make_file_name(document.name)
    write_xml_file(path, tag="fullTextAnnotation", children=children)


def format_sentence(sentence: ReleaseSentence, named: bool) -> str:
    """Return the XML of `sentence`. With `named`, each annotation names its LU and frame."""
    children = [format_text_element("text", sentence.text)]
    children += [_format_annotation_set(annotation, named) for annotation in sentence.annotations]
    return format_element("sentence", sentence.attributes | {"ID": sentence.id}, children)


def _format_element_legend(element: FrameElement) -> str:
    attributes = {name: element.attributes.get(name) for name in ("fgColor", "bgColor", "abbrev")}
    return format_element("FE", attributes | {"type": element.core_type, "name": element.name})


def _format_valences(patterns: Mapping[int, Sequence[ValenceUnit]]) -> Iterator[str]:
    unit_table: _ValenceTable = defaultdict(lambda: defaultdict(list))
    group_table: _ValenceTable = defaultdict(lambda: defaultdict(list))
    for annotation_id, units in patterns.items():
        for unit in units:
            unit_table[(unit.fe,)][(unit,)].append(annotation_id)
        if units:
            group_table[tuple(unit.fe for unit in units)][tuple(units)].append(annotation_id)
    yield from _format_valence_table("FERealization", unit_table)
    yield from _format_valence_table("FEGroupRealization", group_table)


def _format_valence_table(tag: str, table: _ValenceTable) -> Iterator[str]:
    for fe_names, ids_by_pattern in sorted(table.items()):
        children = [format_element("FE", {"name": name}) for name in fe_names]
        children += [_format_pattern(units, ids) for units, ids in sorted(ids_by_pattern.items())]
        yield format_element(tag, {"total": sum(map(len, ids_by_pattern.values()))}, children)


def _format_pattern(units: tuple[ValenceUnit, ...], annotation_ids: list[int]) -> str:
    children = [
        format_element("valenceUnit", {"GF": gf, "PT": pt, "FE": fe}) for fe, pt, gf in units
    ]
    children += [f'<annoSet ID="{annotation_id}"/>\n' for annotation_id in annotation_ids]
    return format_element("pattern", {"total": len(annotation_ids)}, children)


def _format_annotation_set(annotation: AnnotationSet, named: bool) -> str:
    attributes: dict[str, object] = {"luID": annotation.lu_id, **annotation.attributes}
    if not named:
        for name in _UNIT_ATTRIBUTE_NAMES:
            attributes.pop(name, None)
    attributes |= {"status": annotation.status, "ID": annotation.id}
    layers = [_format_layer(key, labels) for key, labels in annotation.layers.items()]
    return format_element("annotationSet", attributes, layers)


def _format_layer(key: str, labels: list[list[Any]]) -> str:
    name, separator, rank = key.rpartition("/")
    if not (separator and rank.isdecimal()):
        name, rank = key, "1"
    start_tag = f'<layer rank="{rank}" name={quote_attribute(name)}'
    if not labels:
        return start_tag + "/>\n"
    # Most of a release's six million labels have only offsets and a name, so that case is inline.
    lines = [
        f'<label end="{label[1]}" start="{label[0]}" name={quote_attribute(label[2])}/>\n'
        if len(label) == 3 and label[0] is not None and label[1] is not None
        else _format_label(*label)
        for label in labels
    ]
    return f"{start_tag}>\n{''.join(lines)}</layer>\n"


def _format_label(
    start: int | None, end: int | None, name: str, other_attributes: Attributes | None = None
) -> str:
    attributes = (other_attributes or {}) | {"end": end, "start": start, "name": name}
    return f"<label{format_attributes(attributes)}/>\n"
