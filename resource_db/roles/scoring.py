"""Scoring user-supplied verb-noun pairs in batches."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import NotFoundError
from ..files.carried_columns import rename_carried_columns
from ..files.table_reader import TableRow, read_table
from ..framenet.records import ROLES
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from .exemplar_matrix import PairQueries, RoleScores
from .records import PAIR_COLUMN_ALIASES, SCORE_FIELDS, Score, ScoredFile, parse_lemma, parse_role
from .scorers.base import Scorer

ITEM_BATCH_SIZE = 100_000
_ITEM_COLUMNS = ("verb", "noun", "role")


class ScoringItem(NamedTuple):
    """A verb and a noun as the user entered them."""

    verb: str
    noun: str
    role_index: int | None = None
    """An index into the memory's roles, or None for every role."""
    carried: Mapping[str, str] | None = None
    """The other cells of the item's row in a file."""


class ScoringBatch:
    """The distinct lemma pairs among `items` of which `scorer` has both words."""

    def __init__(self, scorer: Scorer, items: Sequence[ScoringItem]) -> None:
        self.resolved_verbs, verbs = _resolve_words(scorer, {item.verb for item in items}, "v")
        self.resolved_nouns, nouns = _resolve_words(scorer, {item.noun for item in items}, "n")
        item_verbs = np.array([self.resolved_verbs[item.verb][1] for item in items], np.int64)
        item_nouns = np.array([self.resolved_nouns[item.noun][1] for item in items], np.int64)
        is_covered = (item_verbs >= 0) & (item_nouns >= 0)
        item_keys = (item_verbs * len(nouns) + item_nouns)[is_covered]
        pair_keys, covered_pairs = np.unique(item_keys, return_inverse=True)
        self.pair_indexes = np.full(len(items), -1)
        """(n_items,): each item's index into `queries`, or -1."""
        self.pair_indexes[is_covered] = covered_pairs

        # The extra last column marks the pairs that are requested in every role.
        is_requested = np.zeros((len(pair_keys), len(scorer.memory.roles) + 1), bool)
        item_roles = np.array(
            [-1 if item.role_index is None else item.role_index for item in items], np.int64
        )
        is_requested[covered_pairs, item_roles[is_covered]] = True
        has_exemplars = scorer.memory.verb_counts.any(0)
        self.attested_roles: list[int] = np.flatnonzero(has_exemplars).tolist()

        verb_indexes, noun_indexes = np.divmod(pair_keys, max(len(nouns), 1))
        self.queries = PairQueries(
            verbs=verbs,
            nouns=nouns,
            verb_indexes=verb_indexes,
            noun_indexes=noun_indexes,
            role_mask=is_requested[:, :-1] | (is_requested[:, -1:] & has_exemplars),
        )


def _resolve_words(
    scorer: Scorer, words: Iterable[str], pos: str
) -> tuple[dict[str, tuple[str, int]], list[str]]:
    """Return each word's lemma and vocabulary index (or -1), and the covered vocabulary."""
    lemmas = {word: scorer.resolve_lemma(parse_lemma(word, pos), pos) for word in words}
    vocabulary = sorted(lemma for lemma in set(lemmas.values()) if scorer.has_word(lemma, pos))
    index_by_lemma = {lemma: index for index, lemma in enumerate(vocabulary)}
    resolved = {word: (lemma, index_by_lemma.get(lemma, -1)) for word, lemma in lemmas.items()}
    return resolved, vocabulary


def get_role_index(scorer: Scorer, name: str | None = None) -> int | None:
    """Return the index of the role or frame element `name` in `scorer`, or None if it is empty."""
    if not name:
        return None
    if scorer.memory.has_propbank_roles:
        return ROLES.index(parse_role(name))
    for index, element in enumerate(scorer.memory.roles):
        if element.lower() == name.strip().lower().replace(" ", "_"):
            return index
    raise NotFoundError.from_suggestions("element of the frame named", name, scorer.memory.roles)


def score_items(
    scorer: Scorer, items: Iterable[ScoringItem], explain: bool = False
) -> Iterator[Score]:
    """Yield a score for each of `items` in its role, or in every role, in input order.

    With `explain`, each score lists its nearest exemplars.
    """
    items = iter(items)
    while True:
        with pause_garbage_collection():
            batch_items = list(islice(items, ITEM_BATCH_SIZE))
        if not batch_items:
            return
        yield from _score_batch(scorer, batch_items, explain)


def _score_batch(scorer: Scorer, items: list[ScoringItem], explain: bool) -> Iterator[Score]:
    batch = ScoringBatch(scorer, items)
    if len(batch.queries.verb_indexes):
        output = scorer.score_queries(batch.queries)
    else:
        output = RoleScores(np.empty((0, 0)))
    with pause_garbage_collection():
        values = output.scores.tolist()
        support = None if output.support is None else output.support.round(3).tolist()
    neighbors = scorer.rank_neighbors(batch.queries) if explain else None
    roles = scorer.memory.roles
    model = scorer.scoring.model
    resource_names = scorer.resource_names

    for item, pair_index in zip(items, batch.pair_indexes.tolist(), strict=True):
        verb, noun, requested_role, carried = item
        verb_lemma, verb_index = batch.resolved_verbs[verb]
        noun_lemma, noun_index = batch.resolved_nouns[noun]
        if neighbors and pair_index >= 0:
            distances = scorer.index.compute_distances(neighbors, verb_index, noun_index)
        for role in batch.attested_roles if requested_role is None else (requested_role,):
            # Positional arguments: this runs once for every output row.
            score = Score(verb, noun, roles[role], None, verb_lemma, noun_lemma, model)
            score.carried = carried
            if pair_index < 0:
                words = [("verb", verb_lemma, verb_index), ("noun", noun_lemma, noun_index)]
                score.reason = "; ".join(
                    _describe_unknown_word(column, lemma)
                    for column, lemma, index in words
                    if index < 0
                )
            elif math.isnan(value := values[pair_index][role]):
                score.reason = scorer.missing_score_reason
            else:
                score.score = value
                score.used = resource_names
                score.support = support[pair_index][role] if support else None
                if neighbors:
                    radius = None if output.radii is None else output.radii[pair_index]
                    score.exemplars = scorer.find_nearest_exemplars(distances, role, radius)
            yield score


def _describe_unknown_word(column: str, lemma: str) -> str:
    return f"unknown {column} '{lemma}'" if lemma else f"the {column} is missing"


def score_file(scorer: Scorer, reporter: Reporter, path: Path, explain: bool) -> ScoredFile:
    """Score each row of the table at `path`, and carry its other columns into the scores."""
    table = read_table(path, ["verb", "noun"], ["role"], PAIR_COLUMN_ALIASES, reporter)
    other_columns = [column for column in table.columns if column not in _ITEM_COLUMNS]
    output_names = rename_carried_columns(other_columns, SCORE_FIELDS)

    def parse_row(row: TableRow) -> ScoringItem:
        carried = {name: row.cells[column] for column, name in output_names.items()}
        return parse_scoring_item(scorer, row, carried or None)

    scores = reporter.track(score_items(scorer, map(parse_row, table.rows), explain), "Scoring")
    return ScoredFile(list(output_names.values()), iter(scores))


def parse_scoring_item(
    scorer: Scorer, row: TableRow, carried: Mapping[str, str] | None = None
) -> ScoringItem:
    """Return the item in `row`, with the cells `carried`. An unknown role is an `InputError`."""
    cells = row.cells
    try:
        role_index = get_role_index(scorer, cells.get("role"))
    except NotFoundError as error:
        raise row.make_error(error.message) from error
    return ScoringItem(cells["verb"], cells["noun"], role_index, carried)
