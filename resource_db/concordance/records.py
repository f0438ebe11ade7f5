"""Result records of concordances and word sketches."""

from dataclasses import dataclass

DEPENDENCY, TAGS, ADJACENCY = METHODS = "dependency", "tags", "adjacency"


@dataclass(frozen=True)
class ConcordanceLine:
    """An occurrence of a word: `sentence[start:stop]`.

    `target` has two spans for a discontinuous phrase, which `start` and `stop` enclose. If the
    corpus's tokens cannot be aligned with its text, it is empty and they are None.
    """

    sentence_id: str
    corpus: str
    document: str
    sentence: str
    start: int | None
    stop: int | None
    target: list[tuple[int, int]]

    def split_sentence(self) -> tuple[str, str, str]:
        """Return the left context, the keyword and the right context."""
        start, stop = self.start or 0, self.stop or 0
        return self.sentence[:start], self.sentence[start:stop], self.sentence[stop:]


@dataclass(frozen=True)
class Collocate:
    """A word that occurs `count` times in `relation` to the sketched word.

    `method` says how the relation was found: `dependency`, `tags` or `adjacency`. `pos` is empty
    for adjacency. `log_dice` is at most 14.
    """

    method: str
    relation: str
    lemma: str
    pos: str
    count: int
    log_dice: float
