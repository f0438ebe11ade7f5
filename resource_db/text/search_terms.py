"""Tokenizing text for search, and parsing and matching queries.

Both engines index the tokens of `tokenize` as given, so no locale or engine affects the hits.
A change to those tokens needs a migration that indexes the stored text again.
"""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from ..errors import UsageError

SEARCH_KINDS = "frame", "lu", "fe", "sentence"
CORPUS_KIND = "corpus"
"""Searched only on request: the corpora are large, and are indexed on first use."""
MAX_QUERY_TOKENS = 100
MAX_TOKEN_LENGTH = 200
"""Longer tokens are truncated: PostgreSQL's index holds at most 2,046 bytes of one."""

_ASCII_TOKEN = re.compile(r"[a-z0-9]+")
# Over the classes of `_classify_character`.
_TOKEN_CLASSES = re.compile(r"um*|w[wm]*")
_UNSPACED_SCRIPTS = re.compile(r"CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|^(THAI|LAO|KHMER|MYANMAR) ")
# The soft hyphen, the zero-width joiners and the halfwidth voicing marks.
_MARK_LIKE = "\u00ad\u200c\u200d\uff9e\uff9f"
# The invisible ones, variation selectors, and the punctuation that NFKC makes of such as U+2474.
_IGNORED = re.compile(r"[\u00ad\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]|(?![a-z0-9])[ -~]")


class SearchTerm(NamedTuple):
    """Tokens that must be consecutive. With `is_prefix`, the last matches any continuation."""

    tokens: tuple[str, ...]
    is_prefix: bool = False

    @property
    def substring(self) -> str:
        """The substring that `join_tokens` returns for exactly the texts that match."""
        return f" {' '.join(self.tokens)}{'' if self.is_prefix else ' '}"


class Token(NamedTuple):
    folded: str
    start: int
    stop: int


@cache
def _classify_character(character: str) -> str:
    """Return `w` in a word, `u` in a script without spaces, `m` for a mark, or else a space."""
    category = unicodedata.category(character)[0]
    if category == "M" or character in _MARK_LIKE:
        return "m"
    if category not in "LN":
        return " "
    return "u" if _UNSPACED_SCRIPTS.search(unicodedata.name(character, "")) else "w"


def _fold_token(token: str) -> str:
    """Fold case and compatibility forms. Both Turkish forms of `i` become `i`, like `I`."""
    if token.isascii():
        return token.lower()[:MAX_TOKEN_LENGTH]
    folded = unicodedata.normalize("NFKC", token).casefold()
    folded = _IGNORED.sub("", folded.replace("i\u0307", "i").replace("ı", "i"))
    return unicodedata.normalize("NFC", folded)[:MAX_TOKEN_LENGTH]


def locate_tokens(text: str) -> list[Token]:
    """Return the words of `text`, and each character of a script that is written without spaces."""
    matches = _TOKEN_CLASSES.finditer("".join(map(_classify_character, text)))
    spans = (match.span() for match in matches)
    tokens = (Token(_fold_token(text[start:stop]), start, stop) for start, stop in spans)
    return [token for token in tokens if token.folded]


def tokenize(text: str) -> tuple[str, ...]:
    """Return the folded tokens of `text`. The only ASCII in them is letters and digits."""
    if not text.isascii():
        return tuple(token.folded for token in locate_tokens(text))
    tokens = _ASCII_TOKEN.findall(text.lower())
    if max(map(len, tokens), default=0) > MAX_TOKEN_LENGTH:
        return tuple(token[:MAX_TOKEN_LENGTH] for token in tokens)
    return tuple(tokens)


def join_tokens(text: str) -> str:
    """Return the tokens of `text` as they are indexed: each between spaces."""
    return f" {' '.join(tokenize(text))} "


def parse_search(text: str) -> list[SearchTerm]:
    """Parse the query `text`: `"give up" hope*` is a phrase and a prefix.

    Other punctuation is ignored. Raises UsageError if there are no tokens, or too many.
    """
    parts = re.findall(r'"[^"]*"\*?|[^\s"]+', re.sub("[“”„]", '"', text))
    terms = [SearchTerm(tokens, part.endswith("*")) for part in parts if (tokens := tokenize(part))]
    if not 0 < sum(len(term.tokens) for term in terms) <= MAX_QUERY_TOKENS:
        raise UsageError(f"Search for 1 to {MAX_QUERY_TOKENS} words, each of letters or digits.")
    return terms


def matches_terms(text: str, terms: list[SearchTerm]) -> bool:
    """Return whether `text` contains all of `terms`."""
    joined_tokens = join_tokens(text)
    return all(term.substring in joined_tokens for term in terms)


def find_match_spans(text: str, terms: list[SearchTerm]) -> list[tuple[int, int]]:
    """Return the ordered, disjoint `(start, stop)` of the matches of any of `terms` in `text`."""
    tokens = locate_tokens(text)
    spans: list[tuple[int, int]] = []
    for index, first_token in enumerate(tokens):
        for term in terms:
            window = tokens[index : index + len(term.tokens)]
            if f" {' '.join(token.folded for token in window)} ".startswith(term.substring):
                start, stop = first_token.start, window[-1].stop
                if spans and start <= spans[-1][1]:
                    start, previous_stop = spans.pop()
                    stop = max(stop, previous_stop)
                spans.append((start, stop))
    return spans
