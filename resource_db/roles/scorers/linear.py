"""`best`: a linear model of exemplar and language model features, on the 1 to 7 rating scale."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from ...db.records import ResourceKind
from ...db.resources import find_resource
from ...framenet.records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT, ROLES
from ...ml.arrays import BoolArray, Float64Array
from ..exemplar_matrix import ExemplarMatrix, PairQueries, RoleScores
from ..memory import load_verb_linking
from ..records import MAX_RATING, MIN_RATING, Scoring
from ..similarity import WordSimilarity, load_blended_similarity
from .association import AssociationConfig, AssociationFeatures, AssociationModel
from .base import Scorer
from .factory import ScorerRequest
from .prompts import ADDRESSEE, AGENT_BIAS, NEUTRAL_NOUN

if TYPE_CHECKING:
    from .language_model import JudgementCache

CONTRAST_ROLES = {AGENT: PATIENT, PATIENT: AGENT, RECIPIENT: AGENT}
"""The role whose features are a role's `rival_*` features. Any other role uses its own."""
_AGENT_COLUMN = ROLES.index(AGENT)
_PATIENT_COLUMN = ROLES.index(PATIENT)
_RECIPIENT_COLUMN = ROLES.index(RECIPIENT)
_CORE_COLUMNS = [_AGENT_COLUMN, _PATIENT_COLUMN]
_ADJUNCT_COLUMNS = [ROLES.index(INSTRUMENT), ROLES.index(LOCATION)]
_OBLIQUE_COLUMNS = [_RECIPIENT_COLUMN, *_ADJUNCT_COLUMNS]


@dataclass(frozen=True)
class LinearModelConfig:
    """The coefficients of a linear model. Penalties and offsets are in rating points."""

    feature_weights: Mapping[str, float]
    """By feature name. `evaluate fit` reports fitted weights under the same names."""
    association: AssociationConfig = field(default_factory=AssociationConfig)
    max_penalty: float = 2.0
    rare_role_threshold: float = 0.5
    """A role is penalized if P(role | verb) is below this fraction of the uniform probability."""
    rare_role_penalty_weight: float = 0.5
    addressee_penalty_weight: float = 3
    """Multiplies the penalty of an addressee that is rarely an agent, such as an inanimate noun."""
    # No human ratings of instruments and locations were available: model-labelled ones set these.
    topic_weight: float = 8.0
    topic_offset: float = -1.5
    max_role_lift: float = 4.0
    """The role lift at which a noun's relatedness to the verb gets the full `topic_weight`."""
    adjunct_offsets: tuple[float, float] | None = None
    """Constant offsets for instruments and locations, which replace the topic offsets."""


# Each weight is the mean of those that `evaluate fit` finds for Padó's ratings and for McRae's.
MEMORY_CONFIG = LinearModelConfig(
    feature_weights={
        "association": 0.23,
        "rival_association": -0.15,
        "resemblance": 14.9,
        "rival_resemblance": -7.5,
        "agent": -0.65,
        "constant": 3.51,
    }
)
LANGUAGE_MODEL_CONFIG = replace(
    MEMORY_CONFIG,
    feature_weights={
        "likelihood": 0.45,
        "assent": 0.3,
        "lean": -0.17,
        "resemblance": 10.8,
        "rival_resemblance": -6.3,
        "agent": -0.42,
        "constant": 6.49,
    },
    adjunct_offsets=(0.0, -0.6),
)


class LinearScorer(Scorer):
    """Scores a pair by a weighted sum of features, squashed into the rating scale.

    The recipient of one of `addressing_verbs` can be its direct object: `told the police`.
    `judgements` supplies the language model features, if `config` has weights for them.
    """

    def __init__(
        self,
        scoring: Scoring,
        memory: ExemplarMatrix,
        similarity: WordSimilarity,
        *,
        addressing_verbs: Collection[str],
        config: LinearModelConfig,
        judgements: JudgementCache | None,
    ) -> None:
        super().__init__(scoring, memory, similarity)
        self._addressing_verbs = addressing_verbs
        self._config = config
        self._judgements = judgements
        model_names = judgements.model_names if judgements else []
        self.resource_names = ", ".join([*memory.sources, *similarity.resource_names, *model_names])

    def score_queries(self, queries: PairQueries) -> RoleScores:
        config = self._config
        evidence = self._compute_association_features(queries)
        # Ratings cover only roles that their verbs have, so the offsets cannot be fitted to them.
        offsets = -compute_rare_role_penalty(evidence.role_probability, config)
        if self.memory.has_propbank_roles:
            is_addressing = np.array([verb in self._addressing_verbs for verb in queries.verbs])
            has_addressee = is_addressing[queries.verb_indexes]
            self._adjust_offsets(
                offsets, queries=queries, role_lift=evidence.role_lift, has_addressee=has_addressee
            )
            _merge_addressee_resemblance(evidence, has_addressee)

        all_features = self._build_memory_features(evidence)
        if self._judgements:
            all_features |= self._build_judgement_features(queries, self._judgements)
        features = {name: all_features[name] for name in config.feature_weights}
        terms = (weight * features[name] for name, weight in config.feature_weights.items())
        return RoleScores(
            scores=squash_to_rating_scale(sum(terms, offsets)).round(4),
            support=evidence.support,
            features=features,
            offsets=offsets,
        )

    def _compute_association_features(self, queries: PairQueries) -> AssociationFeatures:
        memory, similarity = self.memory, self.similarity
        return memory.get_or_compute(AssociationModel).compute_features(
            queries,
            similar_verbs=similarity.find_similar_words(queries.verbs, "v", memory),
            similar_nouns=similarity.find_similar_words(queries.nouns, "n", memory),
            taxonomic_nouns=similarity.taxonomic.find_similar_words(queries.nouns, "n", memory),
            config=self._config.association,
        )

    def _adjust_offsets(
        self,
        offsets: Float64Array,
        *,
        queries: PairQueries,
        role_lift: Float64Array,
        has_addressee: BoolArray,
    ) -> None:
        """Apply the rules of the individual PropBank roles to `offsets`, in place."""
        config = self._config
        offsets[:, _CORE_COLUMNS] = 0
        offsets[has_addressee, _RECIPIENT_COLUMN] = 0
        if config.adjunct_offsets:
            offsets[:, _ADJUNCT_COLUMNS] = config.adjunct_offsets
        else:
            relatedness = np.nan_to_num(self.similarity.compute_relatedness(queries))
            adjunct_lift = role_lift[:, _ADJUNCT_COLUMNS]
            offsets[:, _ADJUNCT_COLUMNS] = compute_topic_offset(relatedness, adjunct_lift, config)

        oblique_lift = role_lift[:, _OBLIQUE_COLUMNS]
        offsets[:, _OBLIQUE_COLUMNS] -= compute_rare_filler_penalty(oblique_lift, config)
        # An addressee, like an agent, is usually animate.
        agent_penalty = compute_rare_filler_penalty(role_lift[has_addressee, _AGENT_COLUMN], config)
        offsets[has_addressee, _RECIPIENT_COLUMN] -= config.addressee_penalty_weight * agent_penalty

    def _build_memory_features(self, evidence: AssociationFeatures) -> dict[str, Float64Array]:
        roles = self.memory.roles
        contrast_columns = [roles.index(CONTRAST_ROLES.get(role, role)) for role in roles]
        ones = np.ones(evidence.association.shape)
        return {
            "association": evidence.association,
            "rival_association": evidence.association[:, contrast_columns],
            "resemblance": evidence.resemblance,
            "rival_resemblance": evidence.resemblance[:, contrast_columns],
            "agent": ones * [role == AGENT for role in roles],
            "constant": ones,
        }

    def _build_judgement_features(
        self, queries: PairQueries, judgements: JudgementCache
    ) -> dict[str, Float64Array]:
        pair_keys = []
        for pair, role in np.argwhere(queries.role_mask).tolist():
            verb = queries.verbs[queries.verb_indexes[pair]]
            noun = queries.nouns[queries.noun_indexes[pair]]
            is_addressee = role == _RECIPIENT_COLUMN and verb in self._addressing_verbs
            pair_keys.append((verb, noun, ADDRESSEE if is_addressee else ROLES[role]))
        unique_verbs, verb_rows = np.unique(queries.verb_indexes, return_inverse=True)
        verb_keys = [(queries.verbs[index], NEUTRAL_NOUN, AGENT_BIAS) for index in unique_verbs]
        values = judgements.get_or_compute(pair_keys + verb_keys)
        pair_values, verb_values = np.split(values, [len(pair_keys)])

        likelihood = np.full(queries.role_mask.shape, np.nan)
        likelihood[queries.role_mask] = pair_values[:, 0]
        assent = np.full(queries.role_mask.shape, np.nan)
        assent[queries.role_mask] = pair_values[:, 1]
        # Some verbs are frequent in the passive (`were arrested`), whatever the noun.
        agent_bias = np.zeros(queries.role_mask.shape)
        agent_bias[:, _CORE_COLUMNS] = np.outer(verb_values[verb_rows, 0], [1, -1])
        return {"likelihood": likelihood, "assent": assent, "lean": agent_bias}


def _merge_addressee_resemblance(evidence: AssociationFeatures, has_addressee: BoolArray) -> None:
    """Count a patient as a recipient too, in place: sources often label an addressee A1."""
    resemblance = evidence.resemblance
    recipient_weight = evidence.role_lift[:, _RECIPIENT_COLUMN].clip(0, 1)
    as_patient = resemblance[:, _PATIENT_COLUMN] * recipient_weight * has_addressee
    resemblance[:, _RECIPIENT_COLUMN] = np.maximum(resemblance[:, _RECIPIENT_COLUMN], as_patient)


def compute_rare_role_penalty(
    role_probability: Float64Array, config: LinearModelConfig
) -> Float64Array:
    """Return the penalty for a low `role_probability` (n_pairs, n_roles) given the verb."""
    threshold = config.rare_role_threshold / role_probability.shape[1]
    penalty = config.rare_role_penalty_weight * np.log(threshold / role_probability)
    return np.asarray(penalty.clip(0, config.max_penalty))


def compute_rare_filler_penalty(role_lift: Float64Array, config: LinearModelConfig) -> Float64Array:
    """Return the penalty for a `role_lift` below 1: a noun that rarely fills the role."""
    return np.asarray(-np.log(role_lift).clip(-config.max_penalty, 0))


def compute_topic_offset(
    relatedness: Float64Array, role_lift: Float64Array, config: LinearModelConfig
) -> Float64Array:
    """Return adjuncts' offsets from `relatedness` (n_pairs,) and `role_lift` (n_pairs, n_roles).

    A memory has few instruments and locations for any one verb. A noun that often fills such a
    role, and is related to the verb, is probably one of them.
    """
    lift_factor = (role_lift / config.max_role_lift).clip(0, 1)
    return np.asarray(
        config.topic_weight * relatedness[:, None] * lift_factor + config.topic_offset
    )


def squash_to_rating_scale(values: Float64Array) -> Float64Array:
    """Map `values` into the rating scale with tanh, which is near the identity at the midpoint."""
    midpoint = (MAX_RATING + MIN_RATING) / 2
    half_range = (MAX_RATING - MIN_RATING) / 2
    return np.asarray(midpoint + half_range * np.tanh((values - midpoint) / half_range))


def create_scorer(request: ScorerRequest) -> Scorer:
    """Create the model, with language model features if the database and `request` allow them."""
    store, scoring = request.store, request.scoring
    memory = request.load_memory()
    similarity = load_blended_similarity(store, scoring, memory.language)
    judgements = None
    models = find_resource(store, ResourceKind.LANGUAGE_MODELS, language=memory.language)
    if models and scoring.language_models and memory.has_propbank_roles:
        from .language_model import JudgementCache

        judgements = JudgementCache(store, request.reporter, models)
    return LinearScorer(
        scoring,
        memory,
        similarity,
        addressing_verbs=load_verb_linking(store, memory.language).addressing,
        config=LANGUAGE_MODEL_CONFIG if judgements else MEMORY_CONFIG,
        judgements=judgements,
    )
