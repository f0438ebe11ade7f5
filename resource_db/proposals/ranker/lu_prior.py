"""The probability that a word is an LU of any frame."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ...ml.boosting import stack_features, train_classifier
from ...ml.sparse import (
    DenseMatrix,
    build_from_row_mappings,
    compute_logit,
    filter_entries,
    get_row_positions,
)
from ...text.stemming import extract_content_tokens, stem_token
from ...text.words import Word
from ...wordnet.synset_graph import SynsetGraph
from ..training_data import TrainingData
from .config import LuPriorConfig

_POS_CODES = {"n": 0, "a": 1, "v": 2, "adv": 3}

Features = dict[str, ArrayLike]


class LuPriorModel:
    """A classifier of `words`. A word's own label is subtracted from its neighborhood counts."""

    def __init__(
        self,
        training_data: TrainingData,
        synsets: SynsetGraph,
        words: list[Word],
        *,
        config: LuPriorConfig,
    ) -> None:
        self._data = training_data
        self._synsets = synsets
        self._words = words
        self._config = config
        self._lu_words = {unit.word for unit in training_data.units}
        self.is_lu = np.array([word in self._lu_words for word in words], bool)
        self._labels = self.is_lu.astype(np.float32)
        self.frequencies = training_data.count(words)

    def fit_predict(self, training_mask: NDArray[np.bool_]) -> DenseMatrix:
        """Train on the words in `training_mask`, and return the probabilities of all words."""
        first_tokens = [Word(word.lemma.split()[0]) for word in self._words]
        features = stack_features(
            {
                "frequency": self.frequencies,
                "first token frequency": self._data.count(first_tokens),
                **self._compute_sense_features(),
                **self._compute_form_features(),
                **self._compute_lexicon_features(),
                **self._compute_synset_neighbor_features(),
                **self._compute_space_features(),
                **self._compute_thesaurus_features(),
            }
        )
        base_rate = len(self._lu_words) / max(len(self._words), 1)
        priors = np.full(len(self._words), compute_logit(base_rate), np.float32)
        classifier = train_classifier(
            features[training_mask],
            priors[training_mask],
            self.is_lu[training_mask],
            self._config.boosting,
        )
        return classifier.predict(features, priors)

    def _compute_sense_features(self) -> Features:
        synsets = self._synsets.synsets
        word_senses = [self._synsets.senses.get(word, []) for word in self._words]
        first_synsets = [
            min(senses, key=lambda pair: pair[1].rank)[0] if senses else -1
            for senses in word_senses
        ]
        # The appended -1 is the value at index -1, for words without a synset.
        synset_counts = [sum(sense.tag_count for sense in synset.senses) for synset in synsets] + [
            -1
        ]
        word_counts = {
            word: sum(sense.tag_count + self._config.tag_count_smoothing for _, sense in senses)
            for word, senses in self._synsets.senses.items()
        }
        lemma_counts: dict[str, float] = defaultdict(float)
        for word, count in word_counts.items():
            lemma_counts[word.lemma] += count
        topics = sorted({synset.topic for synset in synsets})
        topic_codes = {topic: code for code, topic in enumerate(topics)}
        return {
            "sense count": [len(senses) for senses in word_senses],
            "tag count": [sum(sense.tag_count for _, sense in senses) for senses in word_senses],
            "fraction of lemma": [
                word_counts[word] / lemma_counts[word.lemma] if word in word_counts else -1
                for word in self._words
            ],
            "first synset tag count": np.array(synset_counts)[first_synsets],
            "synsets headed": [
                sum(synsets[index].senses[0] is sense for index, sense in senses)
                for senses in word_senses
            ],
            "synsets with examples": [
                sum(bool(synsets[index].examples) for index, _ in senses) for senses in word_senses
            ],
            "topic": [
                topic_codes[synsets[index].topic] if index >= 0 else -1 for index in first_synsets
            ],
        }

    def _compute_form_features(self) -> Features:
        words = self._words
        return {
            "part of speech": [_POS_CODES.get(word.pos, len(_POS_CODES)) for word in words],
            "is capitalized": [word in self._synsets.capitalized_words for word in words],
            "length": [len(word.lemma) for word in words],
            # A hyphen counts as half a space.
            "separators": [word.lemma.count(" ") + ("-" in word.lemma) / 2 for word in words],
            "suffix length": [len(word.lemma) - len(stem_token(word.lemma)) for word in words],
        }

    def _compute_lexicon_features(self) -> Features:
        data = self._data
        words = self._words
        class_counts = Counter(
            word for members in data.classes for word in {member.word for member in members}
        )
        stem_counts = Counter(stem_token(word.lemma) for word in self._lu_words)
        lemma_counts = Counter(word.lemma for word in self._lu_words)
        definition_counts = Counter(
            token
            for unit in data.units
            for token in set(extract_content_tokens(unit.definition)) - {unit.word.lemma}
        )
        return {
            "class inventories": [class_counts[word] for word in words],
            "LUs with stem": [stem_counts[stem_token(word.lemma)] for word in words] - self._labels,
            "tagged frequency": [data.corpus_words.get(word, 0) for word in words],
            "untagged frequency": [data.corpus_words.get(Word(word.lemma), 0) for word in words],
            "LUs with lemma": [lemma_counts[word.lemma] for word in words] - self._labels,
            "LU definitions": [definition_counts[word.lemma] for word in words],
        }

    def _compute_synset_neighbor_features(self) -> Features:
        synsets = self._synsets
        if not synsets.synsets:
            return {}
        priors = map(synsets.compute_sense_priors, self._words)
        word_synsets = build_from_row_mappings(priors, len(synsets.synsets))
        neighborhoods = {
            "synonyms": word_synsets,
            "relatives": word_synsets @ synsets.transition_matrix,
        }
        features: Features = {}
        for name, neighbors in neighborhoods.items():
            self_overlap = (neighbors * word_synsets).sum(axis=1)
            lu_counts = neighbors @ (self._labels @ word_synsets) - self_overlap * self._labels
            totals = neighbors @ word_synsets.sum(axis=0) - self_overlap
            fractions = lu_counts / (totals + self._config.fraction_smoothing)
            # The subtraction's rounding error, even as the sign of a zero, would leak the label.
            features[f"LUs among {name}"] = lu_counts.round(2) + 0.0
            features[f"LU fraction of {name}"] = fractions.round(2) + 0.0
        return features

    def _compute_space_features(self) -> Features:
        """Return each space's ridge regression estimate of the label, or -1 without a vector."""
        features: Features = {}
        for index, embed in enumerate(self._data.spaces):
            vectors = embed(self._words)
            has_vector = vectors.any(axis=1)
            intercept = np.ones(has_vector.sum(), np.float32)
            design = np.column_stack([vectors[has_vector], intercept])
            penalty = self._config.ridge_penalty * np.eye(design.shape[1], dtype=np.float32)
            gram = design.T @ design + penalty
            coefficients = np.linalg.solve(gram, self._labels[has_vector] @ design)
            estimates = np.full(len(self._words), -1, np.float32)
            estimates[has_vector] = design @ coefficients
            features[f"space {index}"] = estimates
        return features

    def _compute_thesaurus_features(self) -> Features:
        if not (thesaurus := self._data.thesaurus):
            return {}
        entry_index = {word: index for index, word in enumerate(thesaurus.words)}
        entry_count = len(entry_index)
        # Index -1 selects the value that is appended for words without an entry.
        rows = [entry_index.get(word, -1) for word in self._words]
        in_degrees = np.bincount(thesaurus.neighbors, minlength=entry_count)
        top_similarities = np.append(thesaurus.similarities, 0)[thesaurus.starts]
        ones = np.ones(len(thesaurus.neighbors), np.float32)
        neighbors = sparse.csr_array(
            (ones, thesaurus.neighbors, thesaurus.starts), shape=(entry_count, entry_count)
        )
        is_close = get_row_positions(neighbors) < self._config.neighbor_count
        neighbors = filter_entries(neighbors, is_close)
        is_lu = np.array([word in self._lu_words for word in thesaurus.words], np.float32)
        return {
            "in-degree": np.append(in_degrees, -1)[rows],
            "top similarity": top_similarities[rows],
            "LUs among neighbors": np.append(neighbors @ is_lu, np.float32(-1))[rows],
            "neighbor of LUs": np.append(is_lu @ neighbors, np.float32(-1))[rows],
        }
