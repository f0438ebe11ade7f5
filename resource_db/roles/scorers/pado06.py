"""`pado06`: the generative baseline of the 2009 paper, its equation 1."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...db.records import ResourceKind
from ...db.resources import get_cache_key, require_resource
from ...errors import NotFoundError, UsageError
from ...framenet.records import ROLES
from ...messages import Option, Remedy
from ...ml.arrays import Float64Array
from ...ml.sparse import SparseMatrix
from ..exemplar_matrix import ExemplarMatrix, PairQueries, RoleScores
from ..memory import load_memory
from ..queries.exemplars import FillerCount, count_fillers, load_added_fillers
from ..records import Scoring
from .base import Scorer
from .factory import ScorerRequest
from .taxonomy import Taxonomy, TaxonomyScorer, load_taxonomy

MAX_DISCOUNTED_COUNT = 5
"""Katz's limit: larger counts are not discounted."""
FALLBACK_DISCOUNT = 0.5

type _Element = tuple[str, str]
"""A frame and one of its FEs."""
type _Slot = tuple[_Element, str | None]
"""An FE in a grammatical function."""


class Pado06Scorer(TaxonomyScorer):
    """Scores a noun by its joint probability with the verb's likeliest frame, function and FE.

    `fillers` are the annotations from which `memory` was derived.
    """

    missing_score_reason = (
        "the FrameNet has no annotation of this role of the verb, or none like this noun"
    )

    def __init__(
        self,
        scoring: Scoring,
        memory: ExemplarMatrix,
        taxonomy: Taxonomy,
        fillers: Sequence[FillerCount],
    ) -> None:
        super().__init__(scoring, memory, taxonomy)
        self._total_count = sum(filler.frequency for filler in fillers)
        self._slots_by_verb: dict[str, dict[_Slot, Counter[str]]] = {}
        self._heads_by_element: dict[_Element, Counter[str]] = defaultdict(Counter)
        role_counts: dict[_Element, Counter[str]] = defaultdict(Counter)
        for filler in fillers:
            element = (filler.frame, filler.fe)
            slots = self._slots_by_verb.setdefault(filler.lemma, {})
            slots.setdefault((element, filler.gf), Counter())[filler.head] += filler.frequency
            self._heads_by_element[element][filler.head] += filler.frequency
            role_counts[element][str(filler.role)] += filler.frequency

        # An FE maps to its most frequent role; ties go to the alphabetically first.
        self._role_by_element = {
            element: ROLES.index(max(sorted(counts), key=counts.__getitem__))
            for element, counts in role_counts.items()
        }
        head_counts = [
            count
            for slots in self._slots_by_verb.values()
            for heads in slots.values()
            for count in heads.values()
        ]
        self._discounted_counts = compute_good_turing_counts(head_counts)

    def score_queries(self, queries: PairQueries) -> RoleScores:
        scores = np.full(queries.role_mask.shape, np.nan)
        for verb, pairs in queries.group_by_verb():
            nouns = [queries.nouns[index] for index in queries.noun_indexes[pairs]]
            noun_likelihoods = self._compute_noun_likelihoods(nouns)
            for (element, _), heads in self._slots_by_verb.get(verb, {}).items():
                # P(s) P(gf | s) P(r | s, gf) is the slot's count divided by the total count, and
                # the slot's count cancels with the denominator of P(noun | s, gf, r).
                unseen_mass = heads.total() - self._discounted_counts[list(heads.values())].sum()
                backoff = noun_likelihoods @ self._compute_class_probabilities(element)
                seen_counts = self._discounted_counts[[heads[noun] for noun in nouns]]
                counts = seen_counts + unseen_mass * backoff
                probabilities = np.where(counts > 0, counts / self._total_count, np.nan)
                role = self._role_by_element[element]
                scores[pairs, role] = np.fmax(scores[pairs, role], probabilities)
        return RoleScores(scores)

    @cached_property
    def _class_counts(self) -> Float64Array:
        return np.asarray(self.class_matrix.T @ (self.memory.noun_counts.sum(1) + 1))

    def _compute_class_probabilities(self, element: _Element) -> Float64Array:
        """Return P(class | `element`), (n_synsets,)."""
        heads = self._heads_by_element[element]
        head_probabilities = np.array(list(heads.values())) / heads.total()
        return np.asarray(self.taxonomy.build_class_matrix(heads).T @ head_probabilities)

    def _compute_noun_likelihoods(self, nouns: list[str]) -> SparseMatrix:
        """Return P(noun | class), (n_nouns, n_synsets), with add-one smoothing of noun counts."""
        likelihoods = self.taxonomy.build_class_matrix(nouns)
        row_sizes = np.diff(likelihoods.indptr)
        noun_counts = np.array([self.count_word(noun, "n") for noun in nouns])
        joint_counts = likelihoods.data * np.repeat(noun_counts + 1, row_sizes)
        # `_class_counts` does not include the nouns that the memory lacks.
        unseen_counts = joint_counts * np.repeat(noun_counts == 0, row_sizes)
        likelihoods.data = joint_counts / (self._class_counts[likelihoods.indices] + unseen_counts)
        return likelihoods


def compute_good_turing_counts(counts: Sequence[int]) -> Float64Array:
    """Return the discounted value of each count c = 0, 1, 2, ..., given the observed `counts`.

    It is (c + 1) N(c + 1) / N(c) where that is below c, else c minus `FALLBACK_DISCOUNT`.
    """
    type_counts = np.bincount(counts, minlength=MAX_DISCOUNTED_COUNT + 2)
    discounted_counts = np.arange(len(type_counts), dtype=float)
    for count in range(1, MAX_DISCOUNTED_COUNT + 1):
        estimate = (count + 1) * type_counts[count + 1] / max(int(type_counts[count]), 1)
        discounted_counts[count] = estimate if 0 < estimate < count else count - FALLBACK_DISCOUNT
    return discounted_counts


def create_scorer(request: ScorerRequest) -> Scorer:
    """Create the model from the annotations of the FrameNet in the language of `request`."""
    store, scoring = request.store, request.scoring
    if request.frame:
        raise UsageError(
            "pado06 chooses the frame itself.",
            Remedy(t"Leave out {Option('frame')}, or change the model."),
        )
    release = require_resource(store, ResourceKind.FRAMENET, language=scoring.language)
    if scoring.sources and release.name.lower() not in map(str.lower, scoring.sources):
        raise NotFoundError(f"pado06 learns from {release.name}, which is not among the sources.")
    memory = load_memory(store, release.language, [release.name])
    cache_key = ("fillers", get_cache_key(release), load_added_fillers(store, release))
    fillers = store.cache.get_or_compute(cache_key, lambda: count_fillers(store, release))
    taxonomy = load_taxonomy(store, memory.language)
    return Pado06Scorer(scoring=scoring, memory=memory, taxonomy=taxonomy, fillers=fillers)
