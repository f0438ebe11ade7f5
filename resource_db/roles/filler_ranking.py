"""Ranking the fillers of a verb's role."""

from dataclasses import dataclass

import numpy as np

from ..errors import NotFoundError
from ..ml.arrays import Float64Array, concatenate_ranges
from ..text.pos_tags import get_stop_words
from .records import RankedFiller, parse_lemma
from .scorers.base import Scorer
from .scoring import ScoringItem, get_role_index, score_items


@dataclass(frozen=True)
class FillerRetrievalConfig:
    """The parameters that select the candidate nouns."""

    max_candidates: int = 100
    verb_similarity_exponent: int = 3
    """A similar verb's fillers are weighted by its similarity to this power."""
    noun_frequency_exponent: float = 0.25
    """Damps frequent nouns, or `people` and `thing` would displace a verb's typical fillers."""
    min_noun_fraction: float = 1 / 20_000
    """A noun with a smaller fraction of all fillers is usually a name or a parsing error."""
    min_rare_noun_count: int = 3
    """The count in this role of this verb at which such a noun is a candidate nonetheless."""


DEFAULT_CONFIG = FillerRetrievalConfig()


def rank_fillers(
    scorer: Scorer, verb: str, role: str, config: FillerRetrievalConfig = DEFAULT_CONFIG
) -> list[RankedFiller]:
    """Return the frequent fillers of `role` of `verb` and of similar verbs, by descending score."""
    memory = scorer.memory
    lemma = scorer.resolve_lemma(parse_lemma(verb, "v"), "v")
    if (role_index := get_role_index(scorer, role)) is None:
        raise NotFoundError.from_suggestions("role", role, memory.roles)
    if not scorer.has_word(lemma, "v"):
        raise NotFoundError.from_suggestions("verb", verb, memory.verbs)

    verb_pairs = memory.get_verb_slice(lemma)
    counts = np.zeros(len(memory.nouns))
    counts[memory.noun_indexes[verb_pairs]] = memory.counts[verb_pairs, role_index]

    weights = _compute_candidate_weights(scorer, lemma, role_index, config)
    is_rare = memory.noun_weights < config.min_noun_fraction * memory.noun_weights.sum()
    weights[is_rare & (counts < config.min_rare_noun_count)] = 0
    stop_word_indexes = memory.find_word_indexes(get_stop_words(memory.language), "n")
    weights[stop_word_indexes[stop_word_indexes >= 0]] = 0
    top_indexes = np.argsort(-weights, kind="stable")[: config.max_candidates].tolist()
    noun_indexes = [index for index in top_indexes if weights[index]]

    items = (ScoringItem(lemma, memory.nouns[index], role_index) for index in noun_indexes)
    fillers = [
        RankedFiller(
            verb=lemma,
            role=result.role,
            noun=result.noun,
            score=result.score,
            count=round(counts[index]),
        )
        for index, result in zip(noun_indexes, score_items(scorer, items), strict=True)
        # An inflected form in the memory is scored as its lemma, and would duplicate it.
        if result.score is not None and result.noun == result.noun_lemma
    ]
    return sorted(fillers, key=lambda filler: (-filler.score, -filler.count, filler.noun))


def _compute_candidate_weights(
    scorer: Scorer, verb: str, role_index: int, config: FillerRetrievalConfig
) -> Float64Array:
    """Return each noun's weight (n_nouns,) as a filler of the role of `verb` and similar verbs."""
    memory = scorer.memory
    similar_verbs = scorer.similarity.find_similar_words([verb], "v", memory)
    starts = np.searchsorted(memory.verb_indexes, similar_verbs.word_indexes)
    sizes = np.searchsorted(memory.verb_indexes, similar_verbs.word_indexes, "right") - starts
    pair_indexes = concatenate_ranges(starts, sizes)
    verb_weights = np.repeat(similar_verbs.similarities**config.verb_similarity_exponent, sizes)
    pair_weights = verb_weights * np.log1p(memory.counts[pair_indexes, role_index])
    totals = np.bincount(memory.noun_indexes[pair_indexes], pair_weights, len(memory.nouns))
    return np.asarray(totals / memory.noun_weights**config.noun_frequency_exponent)
