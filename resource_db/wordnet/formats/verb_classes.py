"""Reading verb classes from VerbNet's class files and PropBank's frame files."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ...errors import InputError
from ...files.streams import translate_read_errors
from ...text.words import Word, normalize
from ..records import ClassMember

CLASS_FILE_PATTERN = "*.xml"


def read_class_members(path: Path) -> Iterator[ClassMember]:
    """Return the class members in the XML file at `path`, ignoring its FrameNet mappings."""
    try:
        with translate_read_errors(path):
            root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError.from_location(path, f"it is not well-formed XML ({error.msg})") from error
    if root.tag not in ("VNCLASS", "frameset"):
        raise InputError.from_location(
            path, "this is neither a VerbNet class nor a PropBank frameset"
        )
    return (
        _extract_verbnet_members(root) if root.tag == "VNCLASS" else _extract_propbank_members(root)
    )


def _extract_verbnet_members(root: etree._Element) -> Iterator[ClassMember]:
    for verb_class in root.iter("VNCLASS", "VNSUBCLASS"):
        for member in verb_class.iterfind("MEMBERS/MEMBER"):
            word = Word(normalize(member.get("name", "")), "v")
            for key in member.get("wn", "").replace("?", "").split() or [""]:
                sense_key = key.removesuffix("::") + "::" if key else ""
                for class_name in {root.get("ID", ""), verb_class.get("ID", "")}:
                    yield ClassMember(class_name, word, sense_key)


def _extract_propbank_members(root: etree._Element) -> Iterator[ClassMember]:
    for predicate in root.iterfind("predicate"):
        word = Word(normalize(predicate.get("lemma", "")), "v")
        for roleset in predicate.iterfind("roleset"):
            # Drop the subclass numbers: `42.1-1` is in the class 42.1.
            class_list = re.sub(r"-\d+", "", roleset.get("vncls", ""))
            for class_number in re.findall(r"\d+(?:\.\d+)*", class_list):
                yield ClassMember(class_number, word)
            # Related verbs share role descriptions, such as `killer`, so each is a class too.
            for role in roleset.iterfind("roles/role"):
                for name in filter(None, map(normalize, role.get("descr", "").split(","))):
                    yield ClassMember(f"A{role.get('n')} {name}", word)
