"""Building a frame's list of candidates, by the same rule for every predictor."""

from collections.abc import Container, Sequence

from ..text.words import Word
from .records import RankedCandidate

MAX_FRAMES_PER_WORD = 10
MIN_LIST_LENGTH = 30
MAX_LIST_LENGTH = 1000
MIN_LISTED_PROBABILITY = 0.03


def build_candidate_list(
    frame: str,
    *,
    words: Sequence[Word],
    probabilities: Sequence[float],
    scores: Sequence[float],
    frequencies: Sequence[int],
    lu_words: Container[Word],
) -> list[RankedCandidate]:
    """Return the candidates of `frame` by descending score. The sequences are parallel.

    Below the first `MIN_LIST_LENGTH`, a candidate needs `MIN_LISTED_PROBABILITY`. `lu_words` are
    the words that are LUs of any frame.
    """
    order = sorted(range(len(words)), key=lambda index: -scores[index])
    return [
        RankedCandidate(
            frame=frame,
            word=words[index],
            probability=probabilities[index],
            score=scores[index],
            frequency=frequencies[index],
            is_new=words[index] not in lu_words,
        )
        for rank, index in enumerate(order[:MAX_LIST_LENGTH])
        if rank < MIN_LIST_LENGTH or probabilities[index] >= MIN_LISTED_PROBABILITY
    ]
