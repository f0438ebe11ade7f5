"""A writer of OntoLex-Lemon in Turtle: frames are concepts, LUs senses, and words entries.

rdflib quotes the literals. The statements are streamed: building and serializing an rdflib Graph
of FrameNet 1.7 takes over ten times as long.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from rdflib import Literal

from ...text.words import Word
from ..definition_markup import extract_definition_text
from ..records import Frame, FrameRelation, LexicalUnit, Lexicon

PREFIXES = {
    "dct": "http://purl.org/dc/terms/",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "fn": "urn:framelex:schema:",
}
LEXINFO_PARTS_OF_SPEECH = {
    "a": "adjective",
    "adv": "adverb",
    "art": "article",
    "avp": "particle",
    "c": "conjunction",
    "ccon": "coordinatingConjunction",
    "intj": "interjection",
    "n": "noun",
    "num": "numeral",
    "prep": "preposition",
    "pron": "pronoun",
    "scon": "subordinatingConjunction",
    "v": "verb",
}


def write_turtle(
    path: Path, lexicon: Lexicon, base: str, language: str, credits: Sequence[str]
) -> None:
    """Write `lexicon` to `path`, with `base` as the prefix of every IRI in it.

    `language` tags the written forms, and the lines of `credits` become the rights statement.
    """
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        writer = _TurtleWriter(stream, base, language)
        writer.write_header(credits)
        senses = defaultdict(list)
        for frame in lexicon.frames:
            writer.write_frame(frame)
            for unit in frame.lexical_units:
                writer.write_sense(frame, unit)
                senses[unit.word].append((frame, unit))
        for word, word_senses in senses.items():
            writer.write_entry(word, word_senses)
        type_names = {item.id: item.name for item in lexicon.relation_types}
        for relation in lexicon.relations:
            writer.write_relation(relation, type_names[relation.type_id])


class _TurtleWriter:
    """Writes each subject with its properties, which are strings of a predicate and an object."""

    def __init__(self, stream: TextIO, base: str, language: str) -> None:
        self._stream = stream
        self._base = base
        self._language = language
        self._lexicon_iri = f"<{base}lexicon>"

    def write_header(self, credits: Sequence[str]) -> None:
        for prefix, namespace in PREFIXES.items():
            self._stream.write(f"@prefix {prefix}: <{namespace}> .\n")
        self._stream.write("\n")
        rights = "\n".join(credits)
        properties = [
            "a lime:Lexicon",
            f"lime:language {_quote_literal(self._language)}",
            f"dct:rights {_quote_literal(rights)}",
        ]
        self._write_subject(self._lexicon_iri, properties)

    def write_frame(self, frame: Frame) -> None:
        properties = [
            "a ontolex:LexicalConcept, fn:Frame",
            f"skos:prefLabel {_quote_literal(frame.name)}",
        ]
        properties += [f"fn:element {self._format_iri('fe', fe.id)}" for fe in frame.elements]
        definition = extract_definition_text(frame.markup)
        self._write_subject(self._format_iri("frame", frame.id), properties, definition)
        for fe in frame.elements:
            properties = [
                "a fn:FrameElement",
                f"rdfs:label {_quote_literal(fe.name)}",
                f"fn:coreType {_quote_literal(fe.core_type)}",
            ]
            definition = extract_definition_text(fe.markup)
            self._write_subject(self._format_iri("fe", fe.id), properties, definition)

    def write_sense(self, frame: Frame, unit: LexicalUnit) -> None:
        properties = [
            "a ontolex:LexicalSense",
            f"rdfs:label {_quote_literal(unit.name)}",
            f"ontolex:isLexicalizedSenseOf {self._format_iri('frame', frame.id)}",
            f"fn:status {_quote_literal(unit.status)}",
        ]
        self._write_subject(self._format_iri("lu", unit.id), properties, unit.definition)

    def write_entry(self, word: Word, senses: Sequence[tuple[Frame, LexicalUnit]]) -> None:
        entry_iri = self._format_iri("entry", word)
        form_iri = self._format_iri("form", word)
        entry_type = "MultiwordExpression" if " " in word.lemma else "Word"
        properties = [
            f"a ontolex:LexicalEntry, ontolex:{entry_type}",
            f"ontolex:canonicalForm {form_iri}",
        ]
        if part_of_speech := LEXINFO_PARTS_OF_SPEECH.get(word.pos):
            properties.append(f"lexinfo:partOfSpeech lexinfo:{part_of_speech}")
        for frame, unit in senses:
            properties.append(f"ontolex:sense {self._format_iri('lu', unit.id)}")
            properties.append(f"ontolex:evokes {self._format_iri('frame', frame.id)}")
        self._write_subject(self._lexicon_iri, [f"lime:entry {entry_iri}"])
        self._write_subject(entry_iri, properties)

        _, first_unit = senses[0]
        spelling = _quote_literal(_restore_case(word, first_unit), self._language.replace("_", "-"))
        self._write_subject(form_iri, ["a ontolex:Form", f"ontolex:writtenRep {spelling}"])

    def write_relation(self, relation: FrameRelation, type_name: str) -> None:
        parent_iri = self._format_iri("frame", relation.parent_id)
        properties = [f"<{PREFIXES['fn']}{quote(type_name, safe='')}> {parent_iri}"]
        if type_name == "Inheritance":
            properties.append(f"skos:broader {parent_iri}")
        self._write_subject(self._format_iri("frame", relation.child_id), properties)

    def _format_iri(self, collection: str, identifier: object) -> str:
        return f"<{self._base}{collection}/{quote(str(identifier), safe='')}>"

    def _write_subject(self, iri: str, properties: list[str], definition: str = "") -> None:
        if definition:
            properties = [*properties, f"skos:definition {_quote_literal(definition)}"]
        body = " ;\n    ".join(dict.fromkeys(properties))
        self._stream.write(f"{iri} {body} .\n\n")


def _quote_literal(text: str, language: str | None = None) -> str:
    return Literal(text, lang=language).n3()


def _restore_case(word: Word, unit: LexicalUnit) -> str:
    """Return the lemma of `word` in the letter case of `unit.name`, if that contains it."""
    start = unit.name.lower().find(word.lemma)
    return unit.name[start : start + len(word.lemma)] if start >= 0 else word.lemma
