"""Words and their normal form, which joins LUs, exemplars, neighbours and vectors."""

import re
import unicodedata
from typing import NamedTuple

from ..errors import UsageError

UNSPECIFIED_POS = ""
PARTS_OF_SPEECH = frozenset(
    {"a", "adv", "art", "avp", "c", "ccon", "idio", "intj", "n", "num", "prep", "pron", "scon", "v"}
)
_POS_NAMES = {"noun": "n", "verb": "v", "adj": "a", "adjective": "a", "adverb": "adv"}
_SUFFIXES = {pos: pos for pos in PARTS_OF_SPEECH} | _POS_NAMES
# Accepted in a column of their own, but too ambiguous after a dot. `r` is WordNet's adverb.
_POS_LABELS = _SUFFIXES | {
    "r": "adv",
    "adp": "prep",
    "preposition": "prep",
    "pronoun": "pron",
    "article": "art",
    "det": "art",
    "determiner": "art",
    "numeral": "num",
    "number": "num",
    "interjection": "intj",
    "conjunction": "c",
    "cconj": "c",
    "sconj": "scon",
    "idiom": "idio",
}
_INNER_SUFFIX = re.compile(r"\w\.(n|v|a|adv|prep|noun|verb|adj)[\s,;/|]+\w", re.IGNORECASE)
_BRACKETED = re.compile(r"\[[^\]]*\]|\(+[^)]*\)+")


class Word(NamedTuple):
    """A normalized lemma and FrameNet's part-of-speech suffix, or UNSPECIFIED_POS."""

    lemma: str
    pos: str = UNSPECIFIED_POS

    def __str__(self) -> str:
        return f"{self.lemma}.{self.pos}" if self.pos else self.lemma


def normalize(form: str) -> str:
    """Return `form` in lower case and NFC, with single spaces for underscores and whitespace."""
    return " ".join(unicodedata.normalize("NFC", form.lower()).replace("_", " ").split())


def get_base_language(language: str) -> str:
    """Return the tag `language` without its region or script: `en` for `en-GB`."""
    return re.split("[-_]", language.lower())[0]


def is_english(language: str) -> bool:
    return get_base_language(language) == "en"


def is_same_language(first: str, second: str) -> bool:
    """Return whether resources with these tags work together.

    `pt-BR` does with `pt`, but not with `pt-PT`. All varieties of English do.
    """
    base = get_base_language(first)
    if base != get_base_language(second):
        return False
    tags = first.lower(), second.lower()
    return is_english(base) or base in tags or tags[0] == tags[1]


def get_lemma_language(language: str) -> str:
    """Return the tag under which the lemma table keeps a language's words."""
    return "en" if is_english(language) else language


def split_pos(text: str) -> tuple[str, str]:
    """Split `text`, such as `give up.v`, into spelling and part of speech. `a.m.` has none."""
    spelling, _, suffix = text.strip().rpartition(".")
    if spelling and suffix.lower() in _SUFFIXES:
        return spelling, _SUFFIXES[suffix.lower()]
    return text.strip(), UNSPECIFIED_POS


def parse_pos(label: str) -> str:
    """Return FrameNet's suffix for a `label` such as `V` or `verb`, or UNSPECIFIED_POS."""
    name = label.strip().strip(".").lower()
    if name and name not in _POS_LABELS:
        raise UsageError(f"'{label}' is not a part of speech. Write n, v, a or adv.")
    return _POS_LABELS.get(name, UNSPECIFIED_POS)


def join_pos(word: str, pos_label: str) -> str:
    """Return `word` with the suffix for `pos_label`. Either may omit it, but they must agree."""
    spelling, suffix = split_pos(word)
    pos = parse_pos(pos_label) or suffix
    if suffix not in (UNSPECIFIED_POS, pos):
        raise UsageError(f"'{word}' is not of the part of speech '{pos_label}'.")
    return f"{spelling}.{pos}" if pos else spelling


def check_single_word(text: str) -> None:
    """Raise UsageError if `text` lists several words, as `slay.v zap.v` does."""
    if "\n" in text.strip() or _INNER_SUFFIX.search(_BRACKETED.sub("", text)):
        raise UsageError(f"'{text}' is more than one word. Give each word separately.")


def parse_word(text: str) -> Word:
    """Parse user input or an LU name, dropping brackets: `kamikaze [person].n` is `kamikaze.n`."""
    spelling, pos = split_pos(text)
    return Word(normalize(_BRACKETED.sub("", spelling)) or normalize(spelling), pos)
