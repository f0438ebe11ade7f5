"""Reading human ratings of thematic fit, and splitting them by verb."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...files.table_reader import read_table
from ...ml.arrays import BoolArray, Float64Array, Int64Array
from ...ml.statistics import MIN_ITEM_COUNT
from ...progress import Reporter
from ..records import PAIR_COLUMN_ALIASES, parse_lemma
from ..scorers.base import Scorer
from ..scoring import ScoringItem, parse_scoring_item
from .records import FitResult

_COLUMNS = ["verb", "noun", "role", "rating"]
_COLUMN_ALIASES = PAIR_COLUMN_ALIASES | {
    "rating": ["score", "plausibility", "typicality", "judgement", "judgment", "mean"]
}


@dataclass
class RatingSet:
    """Rated items, of whose verbs `development_fraction` are reserved for tuning."""

    name: str
    items: list[ScoringItem]
    values: Float64Array
    development_fraction: float

    @cached_property
    def verb_ids(self) -> Int64Array:
        """Each item's verb, numbered by hash so that no split depends on the row order."""
        hashes = [sha256(parse_lemma(item.verb, "v").encode()).hexdigest() for item in self.items]
        return np.unique(hashes, return_inverse=True)[1]

    @cached_property
    def test_mask(self) -> BoolArray:
        """Which items are in the test set."""
        verb_count = self.verb_ids.max() + 1
        return np.asarray(self.verb_ids >= int(self.development_fraction * verb_count))


class ModelEvaluation(NamedTuple):
    """A model's result on a `RatingSet`, with the scores and ratings of the test items."""

    result: FitResult
    test_scores: Float64Array
    test_ratings: Float64Array


def read_ratings(
    path: Path, *, name: str, scorer: Scorer, development_fraction: float, reporter: Reporter
) -> RatingSet:
    """Read the table of verb, noun, role and rating at `path`, whose roles are `scorer`'s."""
    items, values = [], []
    for row in read_table(path, _COLUMNS, [], _COLUMN_ALIASES, reporter).rows:
        row.require_text("role")
        items.append(parse_scoring_item(scorer, row))
        values.append(row.parse_number("rating"))
    if len(items) < MIN_ITEM_COUNT:
        problem = f"a correlation needs {MIN_ITEM_COUNT} ratings or more, got {len(items)}"
        raise InputError.from_location(path, problem)
    return RatingSet(
        name=name, items=items, values=np.array(values), development_fraction=development_fraction
    )
