"""Reading PropBank's propositions: from `prop.txt` with a treebank, and from CoNLL-U columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...corpora.formats.conllu import COLUMN_COUNT, ConlluSentence
from ...errors import InputError
from ...files.streams import read_lines
from ...framenet.records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT
from ...progress import Reporter
from ...text.argument_words import (
    COPULAR_VERBS,
    LOCATION_NOUNS,
    RECIPIENT_VERBS,
    is_instrument_noun,
)
from ...text.words import normalize
from ..dependency_roles import DependencyParse
from ..records import Mention, VerbLinking, find_role
from .treebank import Tree, TreeNode

MIN_LINKING_FRACTION = 0.03
"""A linking pattern in a smaller fraction of a verb's uses may be an annotation error."""
_ARGUMENT = re.compile(r"(\d{1,9}:\d{1,9}(?:[*,;]\d{1,9}:\d{1,9})*)-(\S+)")
_POINTER = re.compile(r"(\d+):(\d+)")
_PREDICATE_POSITION = re.compile(r"\d{1,9} \d{1,9}")
_ROLE_LABEL = re.compile(r"A(RG)?(\d|M-\w+)", re.IGNORECASE)
_PREDICATE_LABEL = "rel"
_NON_VERB_SUFFIXES = ("-n", "-j")


class Argument(NamedTuple):
    """A labelled constituent of a proposition."""

    label: str
    pointers: list[tuple[int, int]]
    """The leaf index and height of each link of a trace chain, or each part of a split phrase."""


class Proposition(NamedTuple):
    """One line of a proposition file: a verb's occurrence and its arguments."""

    path: Path
    line_number: int
    document: str
    """The tree file, as the line names it."""
    sentence_index: int
    leaf_index: int
    verb: str
    is_active: bool
    arguments: list[Argument]


def read_propositions(path: Path, reporter: Reporter | None = None) -> Iterator[Proposition]:
    """Yield the verbs' propositions in the file at `path`.

    The layout is that of PropBank 1, or of later releases, which add a lemma before the roleset.
    """
    for line_number, line in enumerate(read_lines(path, reporter), 1):
        if not (fields := line.split()):
            continue
        arguments_start = 6 if len(fields) < 7 or _ARGUMENT.fullmatch(fields[6]) else 7
        argument_fields = fields[arguments_start:]
        arguments = list(filter(None, map(_parse_argument, argument_fields)))
        has_valid_arguments = 0 < len(arguments) == len(argument_fields)
        if not (has_valid_arguments and _PREDICATE_POSITION.fullmatch(" ".join(fields[1:3]))):
            problem = "expected a file, sentence, word, annotator, roleset, inflection and labels"
            raise InputError.from_location(path, problem, line_number)
        if fields[4].endswith(_NON_VERB_SUFFIXES):
            continue
        roleset, inflection = fields[arguments_start - 2 : arguments_start]
        yield Proposition(
            path=path,
            line_number=line_number,
            document=fields[0],
            sentence_index=int(fields[1]),
            leaf_index=int(fields[2]),
            verb=normalize(roleset.partition(".")[0]),
            is_active=inflection.endswith("a"),
            arguments=arguments,
        )


@lru_cache(maxsize=2**16)
def _parse_argument(field: str) -> Argument | None:
    if not (match := _ARGUMENT.fullmatch(field)):
        return None
    pointers = [(int(leaf), int(height)) for leaf, height in _POINTER.findall(match[1])]
    return Argument(match[2], pointers)


@lru_cache(maxsize=2**10)
def parse_argument_role(label: str) -> str | None:
    """Return the role of `label` (A2 for ARG2-to), or None, as for the reference R-ARG0."""
    match = _ROLE_LABEL.match(label)
    return find_role(f"A{match[2]}") if match else None


def matches_role(verb: str, role: str, preposition: str, noun: str) -> bool:
    """Return whether the English `noun` after `preposition` has the memory's sense of `role`.

    PropBank's ARG2 is also an extent, goal or attribute, depending on `verb`. Its ARGM-MNR is any
    manner, and its ARGM-LOC any setting, such as `in a statement`.
    """
    if role == RECIPIENT:
        return verb in RECIPIENT_VERBS and preposition in ("", "to")
    if role == INSTRUMENT:
        return preposition == "with" and is_instrument_noun(noun)
    if role == LOCATION:
        return noun in LOCATION_NOUNS
    # After a preposition an ARG1 is as often a goal or a topic as a patient.
    return verb not in COPULAR_VERBS and (not preposition or (role, preposition) == (AGENT, "by"))


def extract_tree_mentions(
    proposition: Proposition, tree: Tree, is_english: bool
) -> Iterator[Mention]:
    """Yield the common nouns that head the arguments of `proposition` in `tree`."""
    verb = proposition.verb
    fillers = []
    for label, pointers in proposition.arguments:
        nodes = [node for leaf, height in pointers if (node := tree.find_node(leaf, height))]
        if len(nodes) < len(pointers):
            problem = f"{label} points outside its tree; is this the right treebank?"
            raise InputError.from_location(proposition.path, problem, proposition.line_number)
        if label == _PREDICATE_LABEL and len(nodes) > 1:
            particles = [
                tree.leaves[leaf].word for leaf, _ in pointers if leaf != proposition.leaf_index
            ]
            verb = normalize(" ".join([verb.split()[0], *particles]))
        elif role := parse_argument_role(label):
            noun = tree.find_common_noun(_find_argument_head(tree, nodes), is_english)
            if noun:
                fillers.append((role, _get_preposition(nodes[0]), noun))

    sentence = tree.text
    for role, preposition, noun in fillers:
        if not is_english or matches_role(verb, role, preposition, noun):
            yield Mention(verb, role, noun, sentence=sentence)


def _find_argument_head(tree: Tree, nodes: list[TreeNode]) -> TreeNode | None:
    """Return the head word of the argument that consists of `nodes`, unless it is a clause."""
    if any(node.category in ("S", "VP") for node in nodes):
        return None
    # A phrase that has no node of its own is listed word by word, and ends in its head.
    if all(node.word for node in nodes):
        nodes = nodes[::-1]
    return next(filter(None, map(tree.find_head, nodes)), None)


def _get_preposition(node: TreeNode) -> str:
    return node.children[0].word.lower() if node.category == "PP" and node.children else ""


def infer_verb_linking(propositions: Iterable[Proposition]) -> VerbLinking:
    """Infer the unaccusative and addressing verbs from the active `propositions`, without trees."""
    verb_counts: Counter[str] = Counter()
    intransitive_subject_counts: Counter[tuple[str, str]] = Counter()
    first_object_counts: Counter[tuple[str, str]] = Counter()
    for proposition in propositions:
        arguments = proposition.arguments
        is_phrasal = any(
            label == _PREDICATE_LABEL and len(pointers) > 1 for label, pointers in arguments
        )
        if is_phrasal or not proposition.is_active:
            continue
        verb = proposition.verb
        verb_counts[verb] += 1
        roles = {parse_argument_role(label) for label, _ in arguments}
        if len(roles & {AGENT, PATIENT}) == 1:
            for label, pointers in arguments:
                precedes_verb = max(pointers)[0] < proposition.leaf_index
                if precedes_verb and (role := parse_argument_role(label)):
                    intransitive_subject_counts[verb, role] += 1
        elif roles >= {AGENT, PATIENT, RECIPIENT}:
            next_leaf = proposition.leaf_index + 1
            next_labels = {label for label, pointers in arguments if pointers[0][0] == next_leaf}
            first_object_counts[verb, RECIPIENT if "ARG2" in next_labels else PATIENT] += 1

    def select_verbs(counts: Counter[tuple[str, str]], role: str, default_role: str) -> list[str]:
        """Return the verbs for which `counts` has `role` more often than `default_role`."""
        return sorted(
            verb
            for verb, total in verb_counts.items()
            if counts[verb, role] > max(1, MIN_LINKING_FRACTION * total, counts[verb, default_role])
        )

    return VerbLinking(
        unaccusative=select_verbs(intransitive_subject_counts, PATIENT, default_role=AGENT),
        addressing=select_verbs(first_object_counts, RECIPIENT, default_role=PATIENT),
    )


def find_predicates(sentence: ConlluSentence) -> tuple[list[int], int]:
    """Return the predicates' token indexes in `sentence`, and the first one's label column.

    In Universal Propositions, a predicate has a roleset in the eleventh column or, outside
    English, a `Y` in the ninth.
    """
    rows = sentence.rows
    if indexes := [index for index, row in enumerate(rows) if row[COLUMN_COUNT - 2] == "Y"]:
        return indexes, COLUMN_COUNT
    indexes = [
        index
        for index, row in enumerate(rows)
        if len(row) > COLUMN_COUNT and "." in row[COLUMN_COUNT]
    ]
    return indexes, COLUMN_COUNT + 1


def extract_column_mentions(
    sentence: ConlluSentence, parse: DependencyParse, path: Path
) -> Iterator[Mention]:
    """Yield the noun fillers in the role columns of `sentence`. Errors name the file `path`."""
    predicates, first_column = find_predicates(sentence)
    if predicates and any(len(row) < first_column + len(predicates) for row in sentence.rows):
        problem = (
            f"the sentence has {len(predicates)} predicates, but a word lacks a column for each"
        )
        raise InputError.from_location(path, problem, sentence.line)
    for column, verb_index in enumerate(predicates, first_column):
        if not parse.is_verb(verb_index):
            continue
        verb = parse.get_verb_lemma(verb_index)
        for index, row in enumerate(sentence.rows):
            role = parse_argument_role(row[column])
            if not role or not parse.is_participant(index, verb_index):
                continue
            if not (noun := parse.get_noun_lemma(parse.find_content_word(index))):
                continue
            preposition = parse.get_preposition(index, verb_index)
            if not parse.is_english or matches_role(verb, role, preposition, noun):
                yield Mention(verb, role, noun, sentence=sentence.text)
