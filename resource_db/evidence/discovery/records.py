"""Result records of frame discovery."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FrameSuggestion:
    """A group of words that fit no frame. `seeds` are the first of `words`.

    `count` is the words' total corpus frequency, and `cohesion` their mean pairwise similarity.
    `command` is the shell command that defines the frame.
    """

    name: str
    definition: str
    parent: str | None
    seeds: list[str]
    words: list[str]
    count: int
    cohesion: float
    sentences: list[str]
    command: str


@dataclass(frozen=True)
class GroupingScore:
    """B-cubed scores of `method` on the `words` words of `frames` hidden frames.

    Of `groups` suggestions whose frame has a parent, `parent` is the fraction that name it, and
    `ancestor` the fraction that name it or another ancestor.
    """

    method: str
    frames: int
    words: int
    precision: float
    recall: float
    f1: float
    groups: int | None = None
    parent: float | None = None
    ancestor: float | None = None
