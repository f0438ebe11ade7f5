"""Mapping the tokens of a corpus sentence to character offsets in its text."""

from collections.abc import Iterable, Sequence

from ..text.tokenization import tokenize
from ..text.words import Word
from .records import TokenType

# How many characters of a sentence's text may lie between two consecutive tokens.
_MAX_TOKEN_GAP = 20


def find_character_spans(
    text: str, tokens: Sequence[TokenType], word: Word, first_index: int, last_index: int
) -> list[tuple[int, int]]:
    """Return the (start, stop) in `text` of `word`, at `tokens[first_index : last_index + 1]`.

    There are two spans if it is discontinuous, as in `gave it up`, and none if `tokens` cannot be
    aligned with `text`.
    """
    token_spans = _align_tokens(tokens[: last_index + 1], text)
    first_span = token_spans[first_index]
    last_span = token_spans[last_index]
    if not (first_span and last_span):
        return []
    word_length = len(tokenize(word.lemma.replace("-", " - ")))
    if last_index - first_index >= word_length:
        return [first_span, last_span]
    return [(first_span[0], last_span[1])]


def _align_tokens(tokens: Iterable[TokenType], text: str) -> list[tuple[int, int] | None]:
    """Return the (start, stop) of each of `tokens` in `text`, or None if it is not found."""
    text = text.replace("’", "'")
    spans: list[tuple[int, int] | None] = []
    offset = 0
    for token in tokens:
        form = token.form.replace("’", "'")
        # A contraction's tokens, or a quotation mark, may be spelled differently in the text.
        start = text.find(form, offset, offset + len(form) + _MAX_TOKEN_GAP)
        if start < 0:
            spans.append(None)
        else:
            offset = start + len(form)
            spans.append((start, offset))
    return spans
