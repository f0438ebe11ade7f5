"""A reader for releases in Berkeley's XML. Namespaces are ignored, and only `frame/` is needed."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from ...errors import InputError
from ...files import limits
from ...files.archives import open_resource_directory
from ...files.streams import translate_read_errors
from ...progress import Reporter
from ...text.words import is_english
from ..layers import Layers
from ..records import (
    AnnotationSet,
    Attributes,
    Document,
    ElementRelation,
    Frame,
    FrameElement,
    FrameRelation,
    LexicalUnit,
    Lexicon,
    RelationType,
    ReleaseSentence,
    SemanticType,
)
from .release_reader import SentenceGroup, SentenceTask

FRAME_FILE_PATTERN = "frame/*.xml"
BYTES_PER_TASK = 8 * 2**20
LICENCES = {
    "1.7": "FrameNet 1.7, International Computer Science Institute, Berkeley: CC BY 3.0",
    "1.5": "FrameNet 1.5, International Computer Science Institute, Berkeley: non-commercial use",
}

_MAX_OFFSET_DIGITS = 10
_PLAIN_LABEL_ATTRIBUTES = ["end", "start", "name"]
# No release needs entities, and libxml2's limits on depth and size stay enabled.
_PARSER = etree.XMLParser(
    resolve_entities=False,
    collect_ids=False,
    remove_blank_text=True,
    remove_comments=True,
    remove_pis=True,
)

type Element = etree._Element


@dataclass(frozen=True)
class BerkeleyReader:
    """The `ReleaseReader` for the release in the directory `root`."""

    root: Path

    @classmethod
    def can_read(cls, path: Path) -> bool:
        """Return whether `path` is a directory or a zip archive."""
        return path.is_dir() or (path.is_file() and zipfile.is_zipfile(path))

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[BerkeleyReader]:
        """Yield a reader of the directory or zip archive at `path`."""
        with open_resource_directory(path, FRAME_FILE_PATTERN, "a FrameNet release") as root:
            yield cls(root)

    def list_source_files(self) -> list[Path]:
        """Return the relation and semantic type files, then the frame, document and LU files."""
        top_level_paths = self.root / "frRelation.xml", self.root / "semTypes.xml"
        paths = [path for path in top_level_paths if path.exists()]
        for directory_name in "frame", "fulltext", "lu":
            paths += self._list_xml_files(directory_name)
        return paths

    def read_version(self) -> str:
        """Return the release number in `README.txt`, or an empty string."""
        readme = self.root / "README.txt"
        match = readme.is_file() and re.search(rb"Release (\d+(\.\d+)*)", readme.read_bytes())
        return match[1].decode() if match else ""

    def read_licence(self, language: str) -> str:
        """Return Berkeley's terms if `language` is English and the release number is known."""
        return LICENCES.get(self.read_version(), "") if is_english(language) else ""

    def read_lexicon(self, reporter: Reporter) -> Lexicon:
        """Return the frames, semantic types and relations, showing progress on `reporter`."""
        frames = self._read_frames(reporter)
        semantic_types = _read_semantic_types(self.root / "semTypes.xml")
        relation_types, relations = _read_relations(self.root / "frRelation.xml")
        return Lexicon(
            frames=frames,
            semantic_types=semantic_types,
            relation_types=relation_types,
            relations=relations,
            documents=[],
        )

    def list_sentence_tasks(self) -> list[SentenceTask]:
        """Return a task for about every `BYTES_PER_TASK` of `fulltext/`, and then of `lu/`."""
        return [
            partial(read_files, paths)
            for directory_name, read_files in [("fulltext", _read_documents), ("lu", _read_units)]
            for paths in _batch_by_size(self._list_xml_files(directory_name))
        ]

    def _list_xml_files(self, directory_name: str) -> list[Path]:
        paths = (self.root / directory_name).glob("*.xml")
        visible_paths = (path for path in paths if not path.name.startswith("."))
        return sorted(visible_paths, key=lambda path: path.name)

    def _read_frames(self, reporter: Reporter) -> list[Frame]:
        """Read every frame file, and reject a duplicate frame id, frame name or LU id."""
        frames = []
        paths_by_key: dict[str, Path] = {}
        for path in reporter.track(self._list_xml_files("frame"), "Reading frames"):
            frame = _read_frame(path)
            keys = [f"frame id {frame.id}", f"frame name {frame.name}"]
            keys += [f"LU id {unit.id}" for unit in frame.lexical_units]
            for key in keys:
                if key in paths_by_key:
                    problem = f"the {key} is already used in {paths_by_key[key].name}"
                    raise InputError.from_location(path, problem)
                paths_by_key[key] = path
            frames.append(frame)
        return frames


class _InvalidElementError(Exception):
    """A fault in one element, which `_parse_file` reports with the file's path."""

    def __init__(self, element: Element, problem: str) -> None:
        super().__init__(f"<{etree.QName(element).localname}> {problem}")
        self.line = element.sourceline


def _batch_by_size(paths: list[Path]) -> Iterator[list[Path]]:
    start = batch_bytes = 0
    for stop, path in enumerate(paths, 1):
        batch_bytes += path.stat().st_size
        if batch_bytes >= BYTES_PER_TASK or stop == len(paths):
            yield paths[start:stop]
            start = stop
            batch_bytes = 0


@contextmanager
def _parse_file(path: Path, root_name: str) -> Iterator[Element]:
    """Yield the root element of `path`, and translate XML errors in the block to `InputError`."""
    with translate_read_errors(path):
        if path.stat().st_size > limits.MAX_XML_FILE_BYTES:
            problem = f"it is larger than {limits.MAX_XML_FILE_BYTES:,} bytes"
            raise InputError.from_location(path, problem)
        content = path.read_bytes()
    try:
        root = etree.fromstring(content, _PARSER)
        if getattr(root.getroottree().docinfo, "internalDTD", None) is not None:
            raise _InvalidElementError(root, "follows a DOCTYPE, whose entities are not read")
        if etree.QName(root).localname != root_name:
            raise _InvalidElementError(root, f"should be <{root_name}>")
        yield root
    except etree.XMLSyntaxError as error:
        problem = f"the XML is malformed: {error.msg}"
        raise InputError.from_location(path, problem, error.lineno) from error
    except _InvalidElementError as error:
        raise InputError.from_location(path, str(error), error.line) from error


def _require_attribute(element: Element, name: str) -> str:
    if value := element.get(name):
        return value
    raise _InvalidElementError(element, f"has no {name}")


def _parse_integer(element: Element, name: str = "ID") -> int:
    text = _require_attribute(element, name)
    try:
        if abs(number := int(text)) < 2**63:
            return number
    except ValueError:
        pass
    raise _InvalidElementError(element, f"has the {name} '{text}', which is not a 64-bit integer")


def _parse_optional_integer(element: Element, name: str = "ID") -> int | None:
    return _parse_integer(element, name) if element.get(name) else None


def _parse_child_ids(element: Element, tag: str, attribute_name: str = "ID") -> list[int]:
    return [_parse_integer(child, attribute_name) for child in element.iterchildren("{*}" + tag)]


def _get_attributes(element: Element | None, exclude: tuple[str, ...] = ()) -> Attributes:
    if element is None:
        return {}
    return {
        name: value
        for name, value in element.items()
        if name not in exclude and not name.endswith("}schemaLocation")
    }


def _get_definition(element: Element) -> str:
    definition = element.find("{*}definition")
    text = "" if definition is None else "".join(definition.itertext())
    return "" if text.isspace() else text


def _read_frame(path: Path) -> Frame:
    with _parse_file(path, "frame") as root:
        core_sets = root.iterchildren("{*}FEcoreSet")
        return Frame(
            id=_parse_integer(root),
            name=_require_attribute(root, "name"),
            markup=_get_definition(root),
            elements=list(map(_parse_frame_element, root.iterchildren("{*}FE"))),
            core_sets=[_parse_child_ids(core_set, "memberFE") for core_set in core_sets],
            lexical_units=list(map(_parse_lexical_unit, root.iterchildren("{*}lexUnit"))),
            semantic_types=_parse_child_ids(root, "semType"),
            attributes=_get_attributes(root, exclude=("ID", "name")),
        )


def _parse_frame_element(element: Element) -> FrameElement:
    return FrameElement(
        id=_parse_integer(element),
        name=_require_attribute(element, "name"),
        core_type=element.get("coreType", ""),
        markup=_get_definition(element),
        semantic_types=_parse_child_ids(element, "semType"),
        requires=_parse_child_ids(element, "requiresFE"),
        excludes=_parse_child_ids(element, "excludesFE"),
        attributes=_get_attributes(element, exclude=("ID", "name", "coreType")),
    )


def _parse_lexical_unit(element: Element) -> LexicalUnit:
    return LexicalUnit(
        id=_parse_integer(element),
        name=_require_attribute(element, "name"),
        pos=element.get("POS", ""),
        status=element.get("status", ""),
        definition=_get_definition(element),
        lexemes=list(map(_get_attributes, element.iterchildren("{*}lexeme"))),
        semantic_types=_parse_child_ids(element, "semType"),
        attributes=_get_attributes(element, exclude=("ID", "name", "POS", "status")),
        sentence_count=_get_attributes(element.find("{*}sentenceCount")),
    )


def _read_semantic_types(path: Path) -> list[SemanticType]:
    if not path.exists():
        return []
    with _parse_file(path, "semTypes") as root:
        return [
            SemanticType(
                id=_parse_integer(element),
                name=_require_attribute(element, "name"),
                abbrev=element.get("abbrev", ""),
                definition=_get_definition(element),
                supertypes=_parse_child_ids(element, "superType", "supID"),
            )
            for element in root.iterchildren("{*}semType")
        ]


def _read_relations(path: Path) -> tuple[list[RelationType], list[FrameRelation]]:
    if not path.exists():
        return [], []
    relation_types, relations = [], []
    with _parse_file(path, "frameRelations") as root:
        for type_element in root.iterchildren("{*}frameRelationType"):
            relation_type = RelationType(
                id=_parse_integer(type_element),
                name=_require_attribute(type_element, "name"),
                parent_role=type_element.get("superFrameName", ""),
                child_role=type_element.get("subFrameName", ""),
            )
            relation_types.append(relation_type)
            for element in type_element.iterchildren("{*}frameRelation"):
                relations.append(_parse_frame_relation(element, relation_type.id))
    return relation_types, relations


def _parse_frame_relation(element: Element, type_id: int) -> FrameRelation:
    return FrameRelation(
        id=_parse_integer(element),
        type_id=type_id,
        parent_id=_parse_integer(element, "supID"),
        child_id=_parse_integer(element, "subID"),
        elements=list(map(_parse_element_relation, element.iterchildren("{*}FERelation"))),
    )


def _parse_element_relation(element: Element) -> ElementRelation:
    return ElementRelation(
        id=_parse_integer(element),
        parent_id=_parse_integer(element, "supID"),
        child_id=_parse_integer(element, "subID"),
    )


def _read_documents(paths: list[Path]) -> Iterator[SentenceGroup]:
    """Yield a group for each of the files `paths` in `fulltext/`."""
    for path in paths:
        with _parse_file(path, "fullTextAnnotation") as root:
            document = Document(
                name=path.stem,
                corpus=_get_attributes(root.find("{*}header//{*}corpus")),
                attributes=_get_attributes(root.find("{*}header//{*}document")),
            )
            sentences = list(map(_parse_sentence, root.iterchildren("{*}sentence")))
        yield SentenceGroup(document, sentences)


def _read_units(paths: list[Path]) -> Iterator[SentenceGroup]:
    """Yield one group for all the files `paths` in `lu/`, so that they are inserted together."""
    yield SentenceGroup(None, chain.from_iterable(map(_read_unit_sentences, paths)))


def _read_unit_sentences(path: Path) -> list[ReleaseSentence]:
    with _parse_file(path, "lexUnit") as root:
        lu_id = _parse_integer(root)
        return [
            _parse_sentence(element, lu_id, subcorpus.get("name", ""))
            for subcorpus in root.iterchildren("{*}subCorpus")
            for element in subcorpus.iterchildren("{*}sentence")
        ]


def _parse_sentence(
    element: Element, lu_id: int | None = None, subcorpus: str | None = None
) -> ReleaseSentence:
    text = ""
    annotations = []
    for child in element:
        tag = str(child.tag)
        if tag.endswith("annotationSet"):
            annotations.append(_parse_annotation_set(child, lu_id))
        elif tag.endswith("text"):
            text = child.text or ""
    return ReleaseSentence(
        id=_parse_optional_integer(element),
        text=text,
        subcorpus=subcorpus,
        annotations=annotations,
        attributes=_get_attributes(element, exclude=("ID",)),
    )


# A release has two million layers and six million labels, so the next two functions avoid calls.
def _parse_annotation_set(element: Element, file_lu_id: int | None) -> AnnotationSet:
    layers: Layers = {}
    for layer in element:
        key, rank = layer.get("name"), layer.get("rank")
        if not key:
            if etree.QName(layer).localname != "layer":
                continue
            raise _InvalidElementError(layer, "has no name")
        if rank and rank != "1":
            key = f"{key}/{_parse_integer(layer, 'rank')}"
        labels = layers.setdefault(key, [])
        if len(layer):
            _append_labels(layer, labels)
    lu_id = _parse_optional_integer(element, "luID")
    if lu_id is None and ("Target" in layers or "FE" in layers):
        lu_id = file_lu_id
    attributes = dict(element.items())
    for name in "ID", "luID":
        attributes.pop(name, None)
    status = attributes.pop("status", "")
    return AnnotationSet(
        id=_parse_optional_integer(element),
        lu_id=lu_id,
        status=status,
        layers=layers,
        attributes=attributes,
    )


def _append_labels(layer: Element, labels: list[list[Any]]) -> None:
    try:
        for element in layer:
            if element.keys() == _PLAIN_LABEL_ATTRIBUTES:
                end, start, name = element.values()
                if start and end and len(start) + len(end) <= _MAX_OFFSET_DIGITS:
                    labels.append([int(start), int(end), name])
                    continue
            attributes = dict(element.items())
            label: list[Any] = [
                _parse_offset(attributes.pop("start", "")),
                _parse_offset(attributes.pop("end", "")),
                attributes.pop("name", ""),
            ]
            if attributes:
                label.append(attributes)
            labels.append(label)
    except ValueError as error:
        problem = "has an offset that is not a number of characters"
        raise _InvalidElementError(element, problem) from error


def _parse_offset(text: str) -> int | None:
    if len(text) > _MAX_OFFSET_DIGITS:
        raise ValueError(text)
    return int(text) if text else None
