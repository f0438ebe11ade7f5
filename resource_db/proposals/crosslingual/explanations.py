"""The evidence that the cross-lingual model stores with each prediction."""

from itertools import pairwise

import numpy as np

from ...ml.sparse import SparseMatrix, build_one_hot, prune_below, select_top_k
from ..records import MAX_LINKS, MAX_NEAREST_UNITS, FramePrediction
from .model import CrosslingualModel

MAX_SIMILAR_WORDS = 15
MAX_LINKED_WORDS = 5
MAX_ENGLISH_UNITS = 30
SIMILARITY_LABELS = {"head": "ends in", "ngrams": "spelled like", "space": "used like"}


def convert_to_row_mappings(matrix: SparseMatrix) -> list[dict[int, float]]:
    """Return each row of `matrix` as {column: value}, in stored order, rounded to 4 decimals."""
    matrix = matrix.tocsr()
    columns = matrix.indices.tolist()
    values = matrix.data.astype(np.float64).round(4).tolist()
    return [
        dict(zip(columns[start:end], values[start:end], strict=True))
        for start, end in pairwise(matrix.indptr.tolist())
    ]


class CrosslingualExplainer:
    """Describe the predictions of `model`, after its `predict_probabilities` has run."""

    def __init__(self, model: CrosslingualModel) -> None:
        config = model.config.similarity
        similarities = model.similarities
        self._english = model.english
        self._frame_names = list(model.frame_index)
        self._word_names = list(map(str, model.words))
        self._english_unit_names = [f"{unit.word} (en)" for unit in model.english.units]
        self._word_synsets = convert_to_row_mappings(model.word_synsets)
        synset_frames = sum(model.english.synset_evidence.values())
        self._synset_frames = convert_to_row_mappings(
            prune_below(synset_frames, config.min_shown_evidence)
        )
        self._lu_frames = convert_to_row_mappings(model.lu_frames)
        self._propagated_frames = convert_to_row_mappings(
            prune_below(model.propagated_frames, config.min_shown_source_probability)
        )
        self._linked_words = {
            label: convert_to_row_mappings(select_top_k(similarities[name], MAX_LINKED_WORDS))
            for name, label in SIMILARITY_LABELS.items()
            if name in similarities
        }
        unit_similarity = sum(
            similarities[name] for name in ("local_units", "units_in_space") if name in similarities
        )
        self._local_units = convert_to_row_mappings(
            select_top_k(unit_similarity, MAX_SIMILAR_WORDS)
        )
        similarity = prune_below(model.compute_word_similarity(), config.min_similarity)
        self._similar_words = convert_to_row_mappings(select_top_k(similarity, MAX_SIMILAR_WORDS))
        translated, related = _compute_english_unit_scores(model)
        self._translated_units = convert_to_row_mappings(translated)
        self._english_units = convert_to_row_mappings(
            select_top_k(translated + related, MAX_ENGLISH_UNITS)
        )

    def get_similar_words(self, row: int) -> dict[str, float]:
        """Return the names and similarities of the words most similar to the word in `row`."""
        return {
            self._word_names[other]: round(similarity, 2)
            for other, similarity in self._similar_words[row].items()
        }

    def explain_frames(self, row: int, probabilities: dict[int, float]) -> list[FramePrediction]:
        """Return the `probabilities` by frame index of the word in `row`, with their evidence."""
        nearest: dict[int, list[str]] = {frame: [] for frame in probabilities}
        links: dict[int, list[str]] = {frame: [] for frame in probabilities}
        for other in self._local_units[row]:
            for frame in self._lu_frames[other].keys() & probabilities:
                nearest[frame].append(self._word_names[other])
        for unit in self._english_units[row]:
            if (frame := self._english.unit_frame[unit]) in probabilities:
                nearest[frame].append(self._english_unit_names[unit])
                if unit in self._translated_units[row]:
                    links[frame].append(f"translates {self._english.units[unit].word}")
        for label, linked_words in self._linked_words.items():
            for other in linked_words[row]:
                for frame in self._propagated_frames[other].keys() & probabilities:
                    links[frame].append(f"{label} {self._word_names[other]}")
                    if frame in self._lu_frames[other] or not nearest[frame]:
                        nearest[frame].append(self._word_names[other])
        predictions = []
        for frame, probability in probabilities.items():
            sense, gloss = self._find_best_sense(row, frame)
            prediction = FramePrediction(
                frame=self._frame_names[frame],
                probability=probability,
                nearest=list(dict.fromkeys(nearest[frame]))[:MAX_NEAREST_UNITS],
                sense=sense,
                gloss=gloss,
                links=list(dict.fromkeys(links[frame]))[:MAX_LINKS],
            )
            predictions.append(prediction)
        return predictions

    def _find_best_sense(self, row: int, frame: int) -> tuple[str, str]:
        """Return the English name and gloss of the word's sense that supports `frame` most."""
        max_support = 0.0
        best_synset = None
        for synset, probability in self._word_synsets[row].items():
            support = probability * self._synset_frames[synset].get(frame, 0)
            if support > max_support:
                max_support = support
                best_synset = self._english.synsets.synsets[synset]
        if not best_synset:
            return "", ""
        first_sense = best_synset.senses[0]
        return f"{first_sense.word}.{first_sense.rank:02}", best_synset.gloss


def _compute_english_unit_scores(model: CrosslingualModel) -> tuple[SparseMatrix, SparseMatrix]:
    """Return the English LUs that each word translates, and those it is otherwise related to."""
    config = model.config.similarity
    english = model.english
    word_units = build_one_hot(english.unit_word, len(english.words)).T.tocsr()
    translated = (
        model.word_synsets @ english.sense_priors.sign().T @ word_units
        + model.dictionary_translations @ word_units
    )
    neighbor_units = english.synsets.neighborhoods @ english.unit_synsets.T
    related = model.word_synsets @ prune_below(neighbor_units, config.min_shown_evidence)
    for similarity in model.english_similarities.values():
        related += config.english_similarity_weight * similarity @ word_units[: similarity.shape[1]]
    return translated, related
