"""Selecting the words that may be proposed."""

import re

import numpy as np

from ...text.pos_tags import OPEN_CLASSES
from ...text.spelling_variants import generate_base_forms
from ...text.stemming import FUNCTION_WORDS
from ...text.words import Word
from ...wordnet.synset_graph import SynsetGraph
from ..records import CandidateVocabulary
from ..training_data import TrainingData
from .config import RANKER_CONFIG, LuPriorConfig
from .lu_prior import LuPriorModel

MAX_VOCABULARY_SIZE = 60_000
MIN_CORPUS_COUNT = 3
# FrameNet has LUs of these classes. A wordnet has none, so they come from tagged corpora.
CLOSED_CLASSES = ("prep", "scon", "num")
MIN_CLOSED_CLASS_COUNT = 5
# Shorter capitalized words are abbreviations, such as `Jan` and `Wed`.
MIN_CAPITALIZED_LENGTH = 4
_WELL_FORMED = re.compile(r"(?=.{3})[^\W\d_]+([-' ][^\W\d_]+)*")


def select_vocabulary(
    training_data: TrainingData,
    synsets: SynsetGraph,
    config: LuPriorConfig = RANKER_CONFIG.lu_prior,
) -> CandidateVocabulary:
    """Return the LUs' words and those with the highest LU prior. Others are ranked on demand."""
    lu_words = {unit.word for unit in training_data.units}
    source_words = _collect_source_words(training_data, synsets)
    words = sorted(source_words | lu_words)
    model = LuPriorModel(training_data, synsets, words, config=config)
    # Training on LUs that no source lists would teach that unattested words are LUs.
    probability = model.fit_predict(np.array([word in source_words for word in words], bool))
    size = max(MAX_VOCABULARY_SIZE, len(lu_words))
    selected = np.sort(np.argsort(-(probability + model.is_lu), kind="stable")[:size])
    odds = probability / (1 - config.damping * probability)
    weights = np.where(model.is_lu, config.new_sense_weight, odds + config.base_weight).tolist()
    return {words[index]: (weights[index], model.frequencies[index]) for index in selected}


def _collect_source_words(training_data: TrainingData, synsets: SynsetGraph) -> set[Word]:
    """Return the words of all sources, without names, inflected forms and fragments."""
    wordnet_words = synsets.senses.keys() - synsets.capitalized_words
    irregular_forms = {form for form, _ in training_data.wordnet.irregular_forms}
    words = {
        word for word in wordnet_words if not _is_graded_form(word, wordnet_words, irregular_forms)
    }
    words |= _collect_distributional_words(training_data, synsets, irregular_forms)
    capitalized = sorted(
        word for word in synsets.capitalized_words if len(word.lemma) >= MIN_CAPITALIZED_LENGTH
    )
    counts = zip(capitalized, training_data.count(capitalized), strict=True)
    words |= {word for word, count in counts if count >= MIN_CORPUS_COUNT}
    words = {word for word in words if word.pos in OPEN_CLASSES}
    words |= {
        word
        for word, count in training_data.corpus_words.items()
        if word.pos in CLOSED_CLASSES and count >= MIN_CLOSED_CLASS_COUNT
    }
    return {word for word in words if _WELL_FORMED.fullmatch(word.lemma)}


def _is_graded_form(word: Word, wordnet_words: set[Word], irregular_forms: set[Word]) -> bool:
    """Return whether `word` is a comparative or superlative, such as WordNet's `larger`."""
    if word.pos == "a" and word.lemma.endswith(("er", "st", "worse")):
        return word in irregular_forms or not wordnet_words.isdisjoint(generate_base_forms(word))
    if word.pos == "adv" and word.lemma.endswith("est"):
        return not wordnet_words.isdisjoint(generate_base_forms(Word(word.lemma, "a")))
    return False


def _collect_distributional_words(
    training_data: TrainingData, synsets: SynsetGraph, irregular_forms: set[Word]
) -> set[Word]:
    """Return the lemmas of the corpora and the thesaurus that the wordnet lacks."""
    wordnet_words = synsets.senses.keys() - synsets.capitalized_words
    corpus_words = {
        word for word, count in training_data.corpus_words.items() if count >= MIN_CORPUS_COUNT
    }
    words = set(corpus_words)
    if thesaurus := training_data.thesaurus:
        entries = zip(thesaurus.words, thesaurus.spellings, strict=True)
        words |= {word for word, spelling in entries if spelling.islower()}
    base_forms = wordnet_words or words | {unit.word for unit in training_data.units}
    wordnet_lemmas = {sense.word.lemma for synset in synsets.synsets for sense in synset.senses}
    wordnet_lemmas |= {word.lemma for word in irregular_forms}

    def is_lemma(word: Word) -> bool:
        if word in irregular_forms or not base_forms.isdisjoint(generate_base_forms(word)):
            return False
        # The wordnet has it as a name or under another part of speech, so it was mistagged.
        if word.lemma in wordnet_lemmas or word.lemma in FUNCTION_WORDS:
            return False
        if not wordnet_words:
            return True
        for pos in "n", "v":
            if not wordnet_words.isdisjoint(generate_base_forms(Word(word.lemma, pos))):
                return False
        return word in corpus_words or (word.pos == "v" and " " in word.lemma)

    return {word for word in words - wordnet_words if is_lemma(word)}
