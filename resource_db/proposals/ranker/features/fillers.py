"""Features from the nouns that fill the roles of verbs and LUs."""

from dataclasses import dataclass

import numpy as np

from ....ml.arrays import normalize_l2, scale_rows
from ....ml.sparse import build_one_hot, build_weight_matrix, normalize_l1
from ....text.words import Word
from ...training_data import CORE_ROLES
from .base import EmbeddingView, FeatureSource, UnitLink
from .inputs import FeatureInputs


@dataclass(frozen=True)
class FillerSource(FeatureSource):
    """Thematic fit, and links from nouns to the LUs whose roles they fill."""

    filler_smoothing: float = 2

    def build_word_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        """Embed each verb and LU as the mean vectors of its subjects and of its objects."""
        data = inputs.training_data
        if not (data.spaces and data.arguments):
            return {}
        word_fillers = [
            data.arguments.get(word.lemma, {}) if word.pos == "v" else {} for word in inputs.words
        ]
        unit_fillers = [unit.fillers for unit in data.units]
        counts, role_noun_pairs = build_weight_matrix([*word_fillers, *unit_fillers])
        noun_vectors = data.spaces[0]([Word(noun, "n") for _, noun in role_noun_pairs])
        roles = np.array([role for role, _ in role_noun_pairs], str)
        role_means = [
            normalize_l2(counts.sqrt() @ scale_rows(noun_vectors, roles == role))
            for role in CORE_ROLES
        ]
        vectors = np.hstack(role_means)
        view = EmbeddingView(
            items=normalize_l2(vectors[: len(word_fillers)]),
            units=normalize_l2(vectors[len(word_fillers) :]),
            frames=np.zeros((len(data.frames), vectors.shape[1]), np.float32),
            retrieval_weight=0,
        )
        return {"thematic fit": view}

    def build_unit_links(self, inputs: FeatureInputs) -> dict[str, UnitLink]:
        counts, nouns = build_weight_matrix(
            [
                {Word(noun, "n"): count for (_, noun), count in unit.fillers.items()}
                for unit in inputs.training_data.units
            ]
        )
        word_indexes = [inputs.word_index.get(noun, -1) for noun in nouns]
        word_nouns = build_one_hot(word_indexes, len(inputs.words)).T.tocsr()
        noun_units = normalize_l1(counts, self.filler_smoothing).T.tocsr()
        return {"filler": UnitLink(word_nouns, noun_units, has_density=True)}
