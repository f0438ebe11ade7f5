"""The evidence that the ranker stores with each prediction."""

from collections import defaultdict

from ...ml.sparse import IndexArray, SparseMatrix
from ...text.stemming import stem_token
from ..records import MAX_LINKS, MAX_NEAREST_UNITS, FramePrediction
from .features.store import FeatureStore
from .model import Ranking

# The label of each WordNet pointer symbol, most informative first.
POINTER_LABELS = {
    "@": "kind of",
    "+": "related to",
    "\\": "related to",
    "&": "similar to",
    "$": "similar to",
    "!": "opposite of",
    "~": "more general than",
}


class Explainer:
    """Describe predictions by WordNet links and by `similarity` (n_words, n_words)."""

    def __init__(self, feature_store: FeatureStore, similarity: SparseMatrix) -> None:
        self._feature_store = feature_store
        self._similarity = similarity
        self._word_names = [str(word) for word in feature_store.words]
        self._units = feature_store.training_data.units
        self._frames_by_word: dict[str, set[str]] = defaultdict(set)
        self._words_by_stem_and_frame: dict[tuple[str, str], list[str]] = defaultdict(list)
        for unit in self._units:
            self._frames_by_word[str(unit.word)].add(unit.frame)
            stem = stem_token(unit.word.lemma)
            self._words_by_stem_and_frame[stem, unit.frame].append(str(unit.word))
        self._link_cache: dict[int, dict[str, dict[str, str]]] = {}

    def get_similar_words(self, word_index: int) -> dict[str, float]:
        """Return the names and similarities of the words most similar to `word_index`."""
        start, end = self._similarity.indptr[word_index : word_index + 2]
        indexes = self._similarity.indices[start:end].tolist()
        similarities = self._similarity.data[start:end].tolist()
        return {
            self._word_names[index]: round(similarity, 2)
            for index, similarity in zip(indexes, similarities, strict=True)
        }

    def explain_frames(
        self, ranking: Ranking, *, row: int, ranks: IndexArray, similar_words: dict[str, float]
    ) -> list[FramePrediction]:
        """Return the predictions at `ranks` in `row` of `ranking`, with their evidence."""
        store = self._feature_store
        word = store.words[ranking.words[row]]
        stem = stem_token(word.lemma)
        senses = dict(store.synsets.senses.get(word, ()))
        similar_units = [
            (name, self._frames_by_word[name])
            for name in similar_words
            if name in self._frames_by_word
        ]
        cells = zip(*(part[row, ranks].tolist() for part in ranking[1:]), strict=True)
        predictions = []
        for frame_index, probability, sense_index, nearest_unit, same_sense_unit in cells:
            frame = store.training_data.frames[frame_index].name
            same_stem_words = self._words_by_stem_and_frame.get((stem, frame), ())
            links = dict.fromkeys(same_stem_words, "same root as")
            sense = gloss = ""
            if (synset := store.sense_synset[sense_index]) >= 0:
                sense = f"{word}.{senses[synset].rank:02}"
                gloss = store.synsets.synsets[synset].gloss
                links = self._find_synset_links(synset).get(frame, {}) | links
            nearest = [name for name, frames in similar_units if frame in frames]
            nearest += links
            if nearest_unit >= 0:
                nearest.append(str(self._units[nearest_unit].word))
            prediction = FramePrediction(
                frame=frame,
                probability=round(probability, 4),
                nearest=list(dict.fromkeys(nearest))[:MAX_NEAREST_UNITS],
                sense=sense,
                gloss=gloss,
                links=[f"{label} {name}" for name, label in links.items()][:MAX_LINKS],
                same_sense_in=self._units[same_sense_unit].frame if same_sense_unit >= 0 else "",
            )
            predictions.append(prediction)
        return predictions

    def _find_synset_links(self, synset: int) -> dict[str, dict[str, str]]:
        """Return by frame the LUs in or adjacent to `synset`, each with its relation's label."""
        if synset not in self._link_cache:
            synsets = self._feature_store.synsets.synsets
            targets = [("synonym of", synset)] + [
                (label, target)
                for symbol, label in POINTER_LABELS.items()
                for target in synsets[synset].pointers.get(symbol, ())
            ]
            links = self._link_cache[synset] = {}
            for label, target in targets:
                for name in (str(sense.word) for sense in synsets[target].senses):
                    for frame in self._frames_by_word.get(name, ()):
                        links.setdefault(frame, {}).setdefault(name, label)
        return self._link_cache[synset]
