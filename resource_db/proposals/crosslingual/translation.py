"""The English meanings of the target language's words, from its wordnet and dictionaries."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...ml.sparse import (
    DenseMatrix,
    SparseMatrix,
    build_from_row_mappings,
    normalize_l1,
    prune_below,
)
from ...text.words import Word
from ...wordnet.records import INSTANCE_OF, WordNet
from .config import CROSSLINGUAL_CONFIG, TranslationConfig
from .pos_guesser import (
    GUESSED_PARTS_OF_SPEECH,
    decode_parts_of_speech,
    encode_parts_of_speech,
    predict_pos_by_suffix,
)
from .synset_projection import EnglishProjection
from .training_data import CrosslingualTrainingData


class Translations:
    """Each word's `synsets` and `english_words`, as indexes into those of `english`."""

    def __init__(
        self,
        training_data: CrosslingualTrainingData,
        english: EnglishProjection,
        config: TranslationConfig = CROSSLINGUAL_CONFIG.translation,
    ) -> None:
        self._english = english
        self._config = config
        self.synsets = self._link_wordnet(training_data.wordnet)
        tagged_words = {unit.word for unit in training_data.lexicon.units} | self.synsets.keys()
        self.english_words = self._link_dictionary(training_data.translations, tagged_words)

    def build_wordnet_matrix(self, words: Sequence[Word]) -> SparseMatrix:
        """Return the indicator matrix of the senses of `words`, as (n_words, n_synsets)."""
        rows = (dict.fromkeys(self.synsets.get(word, ()), 1) for word in words)
        return build_from_row_mappings(rows, len(self._english.synsets.synsets))

    def build_dictionary_matrix(self, words: Sequence[Word]) -> SparseMatrix:
        """Return the indicator matrix of the translations of `words`, as (n_words, n_english)."""
        rows = (dict.fromkeys(self.english_words.get(word, ()), 1) for word in words)
        return build_from_row_mappings(rows, len(self._english.words))

    def compute_sense_distribution(self, words: Sequence[Word]) -> SparseMatrix:
        """Return probabilities (n_words, n_synsets) that favor synsets shared by translations."""
        config = self._config
        votes = self.build_dictionary_matrix(words) @ self._english.sense_priors.sqrt()
        by_dictionary = normalize_l1(votes.power(config.agreement_exponent))
        by_wordnet = self.build_wordnet_matrix(words)
        scores = normalize_l1(by_wordnet) + config.dictionary_weight * by_dictionary
        scores = scores + by_wordnet * by_dictionary
        return prune_below(normalize_l1(scores), config.min_sense_probability)

    def count_translated_units(self, words: Sequence[Word]) -> SparseMatrix:
        """Return how many translations of `words` are LUs of each frame, as (n_words, n_frames)."""
        by_wordnet = self.build_wordnet_matrix(words) @ self._english.sense_priors.sign().T
        return (by_wordnet + self.build_dictionary_matrix(words)) @ self._english.lu_frames

    def _link_wordnet(self, wordnet: WordNet) -> dict[Word, list[int]]:
        lu_words = self._english.lu_words
        # Names are detected by their English spelling, as some languages capitalize every noun.
        synset_index = {
            synset.key: index
            for index, synset in enumerate(self._english.synsets.synsets)
            if INSTANCE_OF not in synset.pointers
            and any(sense.spelling.islower() or sense.word in lu_words for sense in synset.senses)
        }
        synsets = defaultdict(list)
        for synset in wordnet.synsets:
            if synset.key in synset_index:
                for sense in synset.senses:
                    synsets[sense.word].append(synset_index[synset.key])
        return synsets

    def _link_dictionary(
        self, pairs: list[tuple[Word, Word]], tagged_words: set[Word]
    ) -> dict[Word, list[int]]:
        """Link the entries. An untagged one takes its tags in `tagged_words`, or a guessed one."""
        translations: dict[Word, list[Word]] = defaultdict(list)
        pos_votes: dict[Word, DenseMatrix] = defaultdict(
            lambda: np.zeros(len(GUESSED_PARTS_OF_SPEECH), np.float32)
        )
        for word, english_entry in pairs:
            if matches := self._find_english_words(english_entry):
                translations[word] += matches
                pos_votes[word] += self._compute_pos_votes(matches)
        guesses = self._guess_parts_of_speech(pos_votes, tagged_words)
        word_index = self._english.word_index
        links: dict[Word, list[int]] = defaultdict(list)
        for word, matches in translations.items():
            if word.pos:
                links[word] += [word_index[match] for match in matches]
                continue
            tags = [pos for pos in GUESSED_PARTS_OF_SPEECH if Word(word.lemma, pos) in tagged_words]
            # Some wordnets have only nouns and verbs, so a guessed adjective is always added.
            if guesses[word] not in tags and (not tags or guesses[word] == "a"):
                tags.append(guesses[word])
            for pos in tags:
                if indexes := [word_index[match] for match in matches if match.pos == pos]:
                    links[Word(word.lemma, pos)] += indexes
        return links

    def _guess_parts_of_speech(
        self, pos_votes: dict[Word, DenseMatrix], tagged_words: set[Word]
    ) -> dict[Word, str]:
        """Tag the untagged keys of `pos_votes` by their translations' votes and their suffixes."""
        words = [word for word in pos_votes if not word.pos]
        votes = np.array([pos_votes[word] for word in words])
        scores = normalize_l1(votes.reshape(-1, len(GUESSED_PARTS_OF_SPEECH)))
        confident_cells = np.argwhere(scores > self._config.min_confident_pos_fraction).tolist()
        confident_words = [
            Word(words[row].lemma, GUESSED_PARTS_OF_SPEECH[column])
            for row, column in confident_cells
        ]
        examples = [*tagged_words, *confident_words, *pos_votes]
        scores *= predict_pos_by_suffix(words, examples) + self._config.suffix_smoothing
        return dict(zip(words, decode_parts_of_speech(scores), strict=True))

    def _find_english_words(self, entry: Word) -> list[Word]:
        """Return the English words that `entry` may denote. `to kill` is a verb."""
        tags = [entry.pos] if entry.pos else GUESSED_PARTS_OF_SPEECH
        words = [Word(entry.lemma, pos) for pos in tags]
        if entry.lemma.startswith("to ") and entry.pos in ("", "v"):
            words.append(Word(entry.lemma.removeprefix("to "), "v"))
        return [word for word in words if word in self._english.word_index]

    def _compute_pos_votes(self, english_words: list[Word]) -> DenseMatrix:
        """Divide one vote among the tags of `english_words`, by the root of their frequency."""
        senses = self._english.synsets.senses
        counts = [
            1 + sum(sense.tag_count + 1 for _, sense in senses.get(word, ()))
            for word in english_words
        ]
        weights = normalize_l1(np.sqrt(np.array([counts], np.float32)))[0]
        votes: DenseMatrix = weights @ encode_parts_of_speech(english_words)
        return votes
