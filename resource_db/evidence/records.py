"""Result records of corpus examples, coverage and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..proposals.records import Rival


@dataclass(frozen=True)
class CorpusExample:
    """A sentence with a word at the `target` spans. Scores compare one word's sentences only."""

    sentence: str
    corpus: str
    score: float
    target: list[tuple[int, int]]
    sentence_id: str = ""

    @property
    def marked(self) -> str:
        """The sentence with the target between asterisks."""
        text = self.sentence
        for start, stop in reversed(self.target):
            text = f"{text[:start]}*{text[start:stop]}*{text[stop:]}"
        return text


@dataclass(frozen=True)
class ExampleQuality:
    """Ranking metrics of `method`, averaged over `lus` LUs.

    `first` is the precision at 1, and `first_five` the precision at 5.
    """

    pos: str
    method: str
    lus: int
    first: float
    first_five: float
    average_precision: float


@dataclass(frozen=True)
class WordQuery:
    """A word to assign, with its sentences and definition. `line` is set for a file's row."""

    word: str
    sentences: Sequence[str] = ()
    definition: str = ""
    line: int | None = None


class GapOrder(StrEnum):
    """The sort key of gaps, in descending order."""

    COUNT = "count"
    KEYNESS = "keyness"


@dataclass(frozen=True)
class Gap:
    """A word of a corpus that is no LU, with its most probable frames.

    `status` is `open`, `deferred` or `no frame fits` as from `assign`, or `not ranked` where the
    model has stored nothing on it. `known_as` names its lemma's LUs in other parts of speech.
    `keyness` is the signed log-likelihood against the other corpora, or None without any.
    """

    lemma: str
    pos: str
    count: int
    frame: str | None
    probability: float | None
    status: str
    rivals: list[Rival]
    known_as: list[str]
    keyness: float | None = None


@dataclass(frozen=True)
class SenseGap:
    """An LU that a corpus uses, with `probability`, in none of its frames `known_in`.

    `frame` is the likeliest other frame, or None if none fits. `count` and `keyness` are the
    word's, as in `Gap`, and `sentences` are typical of its uses.
    """

    lemma: str
    pos: str
    frame: str | None
    probability: float
    count: int
    keyness: float | None
    known_in: list[str]
    sentences: list[str]


@dataclass(frozen=True)
class Coverage:
    """The number of a corpus's content words that are LUs, as tokens and as types."""

    pos: str
    tokens: int
    covered_tokens: int
    words: int
    covered_words: int


@dataclass(frozen=True)
class Survey:
    """A corpus's coverage, for `all` and then by part of speech, and its most frequent gaps."""

    coverage: list[Coverage]
    gaps: list[Gap]
