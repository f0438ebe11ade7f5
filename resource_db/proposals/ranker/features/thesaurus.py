"""Features from a distributional thesaurus."""

from dataclasses import dataclass

from ....ml.arrays import normalize_l2
from ....ml.sparse import build_count_matrix, normalize_l1
from ....text.stemming import stem_token
from .base import EmbeddingView, FeatureSource, UnitLink
from .inputs import FeatureInputs
from .thesaurus_index import ThesaurusIndex


@dataclass(frozen=True)
class ThesaurusSource(FeatureSource):
    """Words as vectors of their neighbors, and links to the LUs among those neighbors."""

    view_weight: float = 0.5
    view_neighbor_count: int = 60
    own_entry_weight: float = 0.3
    neighbor_weight: float = 0.3
    reverse_neighbor_weight: float = 0.1
    link_neighbor_count: int = 200
    stem_neighbor_count: int = 27

    def build_word_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        if not (thesaurus := inputs.thesaurus):
            return {}
        entries = thesaurus.word_entries
        neighbors = entries @ thesaurus.select_top_similarities(self.view_neighbor_count)
        vectors = normalize_l2(neighbors + self.own_entry_weight * entries)
        view = EmbeddingView(
            items=vectors,
            units=vectors[inputs.unit_word],
            frames=inputs.build_zero_vectors(len(inputs.frame_index), vectors.shape[1]),
            retrieval_weight=self.view_weight,
        )
        return {"neighbors": view}

    def build_unit_links(self, inputs: FeatureInputs) -> dict[str, UnitLink]:
        if not (thesaurus := inputs.thesaurus):
            return {}
        entries = thesaurus.word_entries
        word_units = inputs.build_word_units()
        neighbors = thesaurus.compute_word_neighbors(self.link_neighbor_count)
        links = {
            "similarity": UnitLink(entries, thesaurus.similarities @ entries[inputs.unit_word].T),
            "neighbor": UnitLink(neighbors, word_units, self.neighbor_weight, has_density=True),
            "neighbor of": UnitLink(neighbors.T.tocsr(), word_units, self.reverse_neighbor_weight),
        }
        if inputs.training_data.morphology:
            links["root's neighbor"] = self._build_stem_link(inputs, thesaurus)
        return links

    def _build_stem_link(self, inputs: FeatureInputs, thesaurus: ThesaurusIndex) -> UnitLink:
        """Link each word to the LUs that share a stem with one of its neighbors."""
        unit_count = len(inputs.unit_word)
        words = [*thesaurus.entry_words, *(inputs.words[index] for index in inputs.unit_word)]
        stems = build_count_matrix([stem_token(word.lemma)] for word in words)[0]
        rank_weights = thesaurus.compute_rank_weights(self.stem_neighbor_count)
        neighbor_stems = thesaurus.word_entries @ rank_weights @ stems[:-unit_count]
        return UnitLink(neighbor_stems, normalize_l1(stems[-unit_count:].T, 1))
