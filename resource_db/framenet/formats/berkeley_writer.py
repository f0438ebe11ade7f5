"""A writer of a lexicon's frames, relations and indexes in Berkeley's XML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...files.xml_writer import format_element, format_text_element
from ..records import (
    PROBLEM_STATUS,
    Document,
    ElementRelation,
    Frame,
    FrameElement,
    FrameRelation,
    LexicalUnit,
    Lexicon,
)

NAMESPACE = "http://framenet.icsi.berkeley.edu"
RELEASE_DIRECTORIES = "frame", "fulltext", "lu"
# The name of each relation type in a frame file: in the child's, and in the parent's.
RELATION_LABELS = {
    "Inheritance": ("Inherits from", "Is Inherited by"),
    "Perspective_on": ("Perspective on", "Is Perspectivized in"),
    "Using": ("Uses", "Is Used by"),
    "Subframe": ("Subframe of", "Has Subframe(s)"),
    "Precedes": ("Is Preceded by", "Precedes"),
    "Inchoative_of": (None, "Is Inchoative of"),
    "Causative_of": (None, "Is Causative of"),
    "See_also": ("See also", None),
}
_XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_UNSAFE_FILE_NAME_CHARACTER = re.compile(r'^\.|[\0-\x1f/\\:*?"<>|%]')


class LexiconWriter:
    """Writes all files of `lexicon` except those that contain sentences."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._frame_names = {frame.id: frame.name for frame in lexicon.frames}
        self._element_names = {
            element.id: element.name for frame in lexicon.frames for element in frame.elements
        }
        self._semantic_type_names = {record.id: record.name for record in lexicon.semantic_types}
        self._related_ids: dict[tuple[int, str | None], list[int]] = defaultdict(list)
        type_names = {record.id: record.name for record in lexicon.relation_types}
        for relation in lexicon.relations:
            type_name = type_names[relation.type_id]
            child_label, parent_label = RELATION_LABELS.get(type_name, (None, None))
            self._related_ids[relation.child_id, child_label].append(relation.parent_id)
            self._related_ids[relation.parent_id, parent_label].append(relation.child_id)

    def write_files(self, root: Path, annotation_counts: Mapping[int, int], date: str) -> None:
        """Write the frame, index, relation and semantic type files under `root`.

        `annotation_counts` is keyed by LU id, and `date` comes from `format_berkeley_date`.
        """
        for frame in self._lexicon.frames:
            write_xml_file(
                root / "frame" / make_file_name(frame.name),
                tag="frame",
                attributes=frame.attributes | {"name": frame.name, "ID": frame.id},
                children=self._format_frame_children(frame),
            )
        indexes: dict[str, Iterable[str]] = {
            "frameIndex": self._format_frame_index(),
            "luIndex": self._format_unit_index(annotation_counts),
            "fulltextIndex": format_corpus_header(self._lexicon.documents),
            "semTypes": self._format_semantic_types(),
        }
        for tag, children in indexes.items():
            write_xml_file(root / f"{tag}.xml", tag=tag, children=children)
        write_xml_file(
            root / "frRelation.xml",
            tag="frameRelations",
            attributes={"XMLCreated": date},
            children=self._format_relation_types(),
        )

    def format_unit_description(self, unit: LexicalUnit) -> list[str]:
        """Return the definition, lexemes and semantic types of `unit`, which two files share."""
        lexemes = [format_element("lexeme", lexeme) for lexeme in unit.lexemes]
        semantic_types = self._format_type_references(unit.semantic_types)
        return [_format_definition(unit.definition), *lexemes, *semantic_types]

    def _format_type_references(self, type_ids: list[int]) -> list[str]:
        return _format_references("semType", type_ids, self._semantic_type_names)

    def _format_frame_children(self, frame: Frame) -> Iterator[str]:
        yield _format_definition(frame.markup)
        yield from self._format_type_references(frame.semantic_types)
        yield from map(self._format_frame_element, frame.elements)
        for member_ids in frame.core_sets:
            members = _format_references("memberFE", member_ids, self._element_names)
            yield format_element("FEcoreSet", {}, members)
        for label in (label for labels in RELATION_LABELS.values() for label in labels if label):
            related_frames = [
                format_text_element("relatedFrame", self._frame_names[frame_id], ID=frame_id)
                for frame_id in self._related_ids.get((frame.id, label), [])
            ]
            yield format_element("frameRelation", {"type": label}, related_frames)
        yield from map(self._format_lexical_unit, frame.lexical_units)

    def _format_frame_element(self, element: FrameElement) -> str:
        attributes = {"coreType": element.core_type, "name": element.name, "ID": element.id}
        children = [_format_definition(element.markup)]
        children += self._format_type_references(element.semantic_types)
        children += _format_references("requiresFE", element.requires, self._element_names)
        children += _format_references("excludesFE", element.excludes, self._element_names)
        return format_element("FE", element.attributes | attributes, children)

    def _format_lexical_unit(self, unit: LexicalUnit) -> str:
        children = self.format_unit_description(unit)
        if unit.sentence_count:
            # The schema puts it directly after the definition.
            children.insert(1, format_element("sentenceCount", unit.sentence_count))
        return format_element("lexUnit", get_unit_attributes(unit) | unit.attributes, children)

    def _format_frame_index(self) -> Iterator[str]:
        for frame_id, name in self._frame_names.items():
            yield format_element("frame", {"ID": frame_id, "name": name})

    def _format_unit_index(self, annotation_counts: Mapping[int, int]) -> Iterator[str]:
        yield format_element("legend", {})
        for frame in self._lexicon.frames:
            for unit in frame.lexical_units:
                annotation_count = annotation_counts.get(unit.id, 0)
                # Berkeley's index, where NLTK finds the LUs, omits these too.
                if not annotation_count and unit.status == PROBLEM_STATUS:
                    continue
                attributes = {
                    "numAnnotInstances": annotation_count,
                    "hasAnnotation": "true" if annotation_count else "false",
                    "frameID": frame.id,
                    "frameName": frame.name,
                    "status": unit.status,
                    "name": unit.name,
                    "ID": unit.id,
                }
                yield format_element("lu", attributes)

    def _format_relation_types(self) -> Iterator[str]:
        for relation_type in self._lexicon.relation_types:
            attributes = {
                "subFrameName": relation_type.child_role,
                "superFrameName": relation_type.parent_role,
                "name": relation_type.name,
                "ID": relation_type.id,
            }
            relations = [
                self._format_relation(relation)
                for relation in self._lexicon.relations
                if relation.type_id == relation_type.id
            ]
            yield format_element("frameRelationType", attributes, relations)

    def _format_relation(self, relation: FrameRelation) -> str:
        pairs = [
            format_element("FERelation", _get_relation_attributes(pair, "FE", self._element_names))
            for pair in relation.elements
        ]
        attributes = _get_relation_attributes(relation, "Frame", self._frame_names)
        return format_element("frameRelation", attributes, pairs)

    def _format_semantic_types(self) -> Iterator[str]:
        names = self._semantic_type_names
        for record in self._lexicon.semantic_types:
            children = [_format_definition(record.definition)]
            children += [
                format_element(
                    "superType", {"supID": type_id, "superTypeName": names.get(type_id, "")}
                )
                for type_id in record.supertypes
            ]
            attributes = {"abbrev": record.abbrev, "name": record.name, "ID": record.id}
            yield format_element("semType", attributes, children)
        if not names:
            # NLTK fails on a release with no semantic type.
            attributes = {"abbrev": "", "name": "Untyped", "ID": 0}
            yield format_element("semType", attributes, [_format_definition("")])


def write_xml_file(
    path: Path, tag: str, children: Iterable[str], attributes: Mapping[str, object] | None = None
) -> None:
    """Create the XML file `path`, whose root element `tag` has `attributes` and `children`."""
    root = format_element(tag, dict(attributes or {}, xmlns=NAMESPACE), children)
    # On a case-insensitive file system, two frames must not overwrite each other.
    with path.open("xb") as stream:
        stream.write(f"{_XML_DECLARATION}{root}".encode())


def make_file_name(name: str) -> str:
    """Return an XML file name for `name`, percent-encoded so that it stays in its directory."""
    return _UNSAFE_FILE_NAME_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", name) + ".xml"


def format_corpus_header(documents: Iterable[Document]) -> list[str]:
    """Return a `corpus` element for each corpus of `documents`, listing its documents."""
    documents_by_corpus = defaultdict(list)
    for document in documents:
        corpus_key = tuple(document.corpus.items())
        documents_by_corpus[corpus_key].append(format_element("document", document.attributes))
    return [
        format_element("corpus", dict(corpus_key), children)
        for corpus_key, children in documents_by_corpus.items()
        if corpus_key
    ]


def get_unit_attributes(unit: LexicalUnit) -> dict[str, object]:
    """Return the attributes that identify `unit` in its frame's file and in its own."""
    return {"status": unit.status, "POS": unit.pos, "name": unit.name, "ID": unit.id}


def _format_definition(text: str) -> str:
    # NLTK fails on an element with no text.
    return format_text_element("definition", text or " ")


def _format_references(tag: str, source_ids: list[int], names: Mapping[int, str]) -> list[str]:
    return [
        format_element(tag, {"name": names.get(source_id, ""), "ID": source_id})
        for source_id in source_ids
    ]


def _get_relation_attributes(
    relation: FrameRelation | ElementRelation, entity: str, names: Mapping[int, str]
) -> dict[str, object]:
    return {
        "subID": relation.child_id,
        "supID": relation.parent_id,
        f"sub{entity}Name": names[relation.child_id],
        f"super{entity}Name": names[relation.parent_id],
        "ID": relation.id,
    }
