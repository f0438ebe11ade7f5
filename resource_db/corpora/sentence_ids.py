"""Ids of corpus sentences. They contain no row id, so they are the same in every database."""

import re

from ..errors import UsageError

# Nine digits fit the 32-bit column `position`.
_SENTENCE_ID = re.compile(r"(.+):([0-9]{1,9})")


def format_sentence_id(corpus_name: str, position: int) -> str:
    """Return the id of the sentence at the 0-based `position`, as `corpus_sentences` has it."""
    return f"{corpus_name}:{position}"


def parse_sentence_id(sentence_id: str) -> tuple[str, int]:
    """Return the corpus name and the position in `sentence_id`."""
    if match := _SENTENCE_ID.fullmatch(sentence_id.strip()):
        return match[1], int(match[2])
    raise UsageError(f"A sentence id is CORPUS:NUMBER, such as brown:120, got {sentence_id!r}.")
