"""Sentence splitting and tokenization for languages that separate words with spaces."""

import re
from itertools import zip_longest

MIN_WRAPPED_WIDTH = 31
MAX_WRAPPED_WIDTH = 100
_TERMINATORS = ".!?…।؟۔"
_CLOSERS = "\"')]”’»"
_TITLES = ("Mr", "Ms", "Dr", "St", "Jr", "Sr", "No", "Co", "vs", "Mrs", "Gen", "Sen", "Rep", "Prof")
_NOT_AFTER_TITLE = "".join(rf"(?<!\b{title}\.)" for title in _TITLES)
_SENTENCE_BOUNDARY = re.compile(
    rf"([{_TERMINATORS}](?:(?<= .) |"
    rf"(?<!\b[A-Za-z]\.){_NOT_AFTER_TITLE}[{re.escape(_CLOSERS)}]* (?![a-z])))"
)
# A negated class, because \w would split the words of scripts that write vowels as marks.
_LETTER = r"[^\s!-/:-@\[-^`{-~¡-©«-¿\u2010-\u205e\u20a0-\u20bf\u3001-\u3011।॥،؛؟۔\ufffd]"
_TOKEN = re.compile(
    rf"{_LETTER}+(?=n't\b)|n't\b|'(?:s|re|ll|ve|d|m)\b|{_LETTER}+(?:[-.]{_LETTER}+|,\d\d\d)*|\S",
    re.IGNORECASE,
)


def tokenize(text: str) -> list[str]:
    """Split `text` into words, clitics and punctuation. Inner hyphens and dots are kept."""
    return [text] if text.isalpha() else _TOKEN.findall(text.replace("’", "'"))


def is_wrapped(lines: list[str]) -> bool:
    """Return whether `lines` are hard-wrapped, rather than one sentence or paragraph each."""
    if not MIN_WRAPPED_WIDTH <= max(map(len, lines), default=0) <= MAX_WRAPPED_WIDTH:
        return False
    terminated_count = sum(
        line.rstrip().rstrip(_CLOSERS).endswith(tuple(_TERMINATORS)) for line in lines[:-1]
    )
    text = "".join(lines)
    has_terminator = any(terminator in text for terminator in _TERMINATORS)
    return has_terminator and 2 * terminated_count < len(lines) - 1


def split_sentences(lines: list[str]) -> list[str]:
    """Return the sentences of the paragraph `lines`. An upper-case first line is a heading."""
    if is_wrapped(lines):
        heading_count = int(lines[0].isupper())
        lines = [*lines[:heading_count], " ".join(lines[heading_count:])]
    sentences: list[str] = []
    for line in lines:
        # The pieces alternate between a sentence's text and its final punctuation.
        pieces = _SENTENCE_BOUNDARY.split(" ".join(line.split()))
        for text, punctuation in zip_longest(pieces[::2], pieces[1::2], fillvalue=""):
            if sentence := text + punctuation.rstrip():
                sentences.append(sentence)
    return sentences
