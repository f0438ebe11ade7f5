"""Finding a word's grammatical relations: from dependencies, from tags or by adjacency."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ..corpora.records import TokenType
from ..corpora.sentence_index import SentenceIndex
from ..ml.arrays import Int64Array
from .matching import Matches

type Relation = tuple[str, Int64Array]
"""A relation's name, and the token position of the collocate in each of its instances."""

WINDOW_SIZE = 5
_IGNORED_DEPENDENCIES = frozenset({"", "punct", "det", "aux", "aux:pass", "auxpass", "cc", "dep"})
# One letter for each universal tag, over which the rules are regular expressions.
_TAG_LETTERS = {
    "NOUN": "n",
    "PROPN": "m",
    "VERB": "v",
    "AUX": "x",
    "ADJ": "a",
    "ADV": "r",
    "ADP": "p",
    "DET": "d",
    "NUM": "d",
    "CCONJ": "c",
}
_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their"})
_COPULA = "be"
_OTHER_LETTER = "."


class TagRule(NamedTuple):
    """A relation between two tokens, whose tag letters are the groups of `pattern`.

    The second token is the `forward` of the first, and the first the `backward` of the second.
    """

    pattern: str
    forward: str | None
    backward: str | None


# `b` is a form of `be`, `h` one of `have` or `do`, `g` a gerund and `e` a past participle.
# `[^nm]` ends a noun phrase.
_VERB = "[vegh]"
TAG_RULES = (
    TagRule(rf"({_VERB})d{{0,2}}[arnm]{{0,3}}(n)[^nm]", forward="object", backward="object_of"),
    TagRule(r"(n)[xhr]{0,2}br?(e)", forward="object_of", backward="object"),
    TagRule(r"(n)[xh]?r?(v)", forward="subject_of", backward="subject"),
    TagRule(r"(n)(?:x?hr?(?=e)|br?(?=g))([eg])", forward="subject_of", backward="subject"),
    TagRule(r"(a)a{0,2}(n)[^nm]", forward="modifies", backward="modifier"),
    TagRule(r"(n)(n)", forward="modifies", backward="modifier"),
    TagRule(r"(r)([vega])", forward="modifies", backward="modifier"),
    TagRule(rf"({_VERB})(r)[^ar]", forward="modifier", backward="modifies"),
    TagRule(r"([vegna])(p)", forward="preposition", backward=None),
    TagRule(r"(n)c(n)|(a)c(a)|([veg])c([veg])|(r)c(r)", forward="and_or", backward="and_or"),
)


def find_adjacent_tokens(index: SentenceIndex, matches: Matches) -> Iterator[Relation]:
    """Yield the left and the right neighbours of `matches` within their sentences."""
    yield "left", matches.first[matches.first > index.starts[matches.sentences]] - 1
    yield "right", matches.last[matches.last + 1 < index.starts[matches.sentences + 1]] + 1


def find_dependencies(index: SentenceIndex, matches: Matches) -> Iterator[Relation]:
    """Yield the dependents of `matches` by label, and their heads by label with `_of` appended."""
    sentence_starts = index.starts[matches.sentences].astype(np.int64)
    lengths = index.starts[matches.sentences + 1] - sentence_starts
    # Each occurrence is paired with every token of its sentence.
    positions = index.get_token_positions(matches.sentences.astype(np.int32))
    head_numbers = index.head_numbers[positions]
    heads = np.repeat(sentence_starts - 1, lengths) + head_numbers
    first, last = np.repeat(matches.first, lengths), np.repeat(matches.last, lengths)
    is_keyword = (positions == first) | (positions == last)
    has_keyword_head = (heads == first) | (heads == last)

    labels = index.relations[positions]
    names = index.get_relation_names()
    for suffix, mask, collocates in (
        ("", has_keyword_head & ~is_keyword, positions),
        ("_of", is_keyword & ~has_keyword_head & (head_numbers > 0), heads),
    ):
        masked_labels, masked_collocates = labels[mask], collocates[mask]
        for label in np.unique(masked_labels).tolist():
            if names[label] not in _IGNORED_DEPENDENCIES:
                yield names[label] + suffix, masked_collocates[masked_labels == label]


def find_tag_relations(index: SentenceIndex, matches: Matches) -> Iterator[Relation]:
    """Yield the relations of `matches` that `TAG_RULES` find within `WINDOW_SIZE` tokens.

    A phrase has the tag of its first token.
    """
    steps = np.arange(1, WINDOW_SIZE + 2)
    first, last = matches.first[:, None], matches.last[:, None]
    # Of shape (n_occurrences, 2 * WINDOW_SIZE + 3), with the keyword in the middle column.
    windows = np.hstack([first - steps[::-1], first, last + steps])
    is_in_sentence = (windows >= index.starts[matches.sentences, None]) & (
        windows < index.starts[matches.sentences + 1, None]
    )
    type_ids, type_indexes = np.unique(index.tokens[windows[is_in_sentence]], return_inverse=True)
    type_letters = "".join(map(_get_tag_letter, index.decode_types(type_ids))).encode()
    letters = np.full(windows.shape, ord(_OTHER_LETTER), np.uint8)
    letters[is_in_sentence] = np.frombuffer(type_letters, np.uint8)[type_indexes]

    keyword_column = len(steps)
    # A rule needs one tag after its second token, so the left context includes the next tag.
    for rule in TAG_RULES:
        for name, is_forward, columns in (
            (rule.forward, True, slice(keyword_column, None)),
            (rule.backward, False, slice(0, keyword_column + 2)),
        ):
            if name:
                contexts = np.ascontiguousarray(letters[:, columns])
                yield name, _apply_rule(rule.pattern, contexts, windows[:, columns], is_forward)


def _apply_rule(
    pattern: str, letters: np.typing.NDArray[np.uint8], positions: Int64Array, is_forward: bool
) -> Int64Array:
    """Return the items of `positions` that `pattern` relates to the keyword.

    `letters` and `positions` have the shape (n_occurrences, width). The keyword is in the first
    column if `is_forward`, and else in the last but one.
    """
    width = letters.shape[1]
    line_ends = np.full((len(letters), 1), ord("\n"), np.uint8)
    text = np.hstack([letters, line_ends]).tobytes().decode()
    keyword_column = 0 if is_forward else width - 2
    rows, columns = [], []
    for match in _compile_rule(pattern, is_forward).finditer(text):
        second_group = match.lastindex or 0
        row, first_column = divmod(match.start(second_group - 1), width + 1)
        second_column = match.start(second_group) - row * (width + 1)
        if is_forward or second_column == keyword_column:
            rows.append(row)
            columns.append(second_column if is_forward else first_column)
    return positions[np.array(rows, np.int64), np.array(columns, np.int64)]


@cache
def _compile_rule(pattern: str, is_forward: bool) -> re.Pattern[str]:
    """Anchor a forward rule at the line start. A lookahead lets backward matches overlap."""
    return re.compile(f"^(?:{pattern})" if is_forward else f"(?=(?:{pattern}).?$)", re.MULTILINE)


def _get_tag_letter(token: TokenType) -> str:
    if token.lemma == _COPULA:
        return "b"
    if token.form.lower() in _POSSESSIVES:
        return "d"
    letter = _TAG_LETTERS.get(token.upos, _OTHER_LETTER)
    if letter in "vx" and token.lemma in ("have", "do"):
        return "h"
    if letter == "v":
        # Penn, Brown and BNC tags all have G or N in third place for these forms.
        return {"G": "g", "N": "e"}.get(token.tag[2:3].upper(), letter)
    return letter
