"""Word frequencies by part of speech, excluding names, in corpora that are partly untagged."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.inflections import get_lemmas_by_pos
from ..text.lemmatizer import lemmatize
from ..text.pos_tags import OPEN_CLASSES
from ..text.words import Word, is_english, normalize
from ..wordnet.records import INSTANCE_OF, WordNet
from .proper_names import estimate_common_word_probabilities
from .records import Corpus
from .token_index import TokenIndex


@dataclass(frozen=True)
class FrequencyConfig:
    """The parameters of the expectation maximisation (EM) that disambiguates untagged forms.

    `estimate_pseudocount` weights the EM estimate against a form's tagged occurrences. The
    `*_probability` fields approximate P(inflection | word) in English.
    """

    iteration_count: int = 20
    sense_pseudocount: float = 0.1
    estimate_pseudocount: float = 1.0
    noun_singular_probability: float = 0.75
    noun_plural_probability: float = 0.25
    verb_base_probability: float = 0.35
    verb_third_person_probability: float = 0.08
    verb_gerund_probability: float = 0.17
    verb_past_probability: float = 0.4
    other_inflection_probability: float = 0.03


FREQUENCY_CONFIG = FrequencyConfig()


class _FormAnalysis(NamedTuple):
    """One `word` that an untagged form can be an inflection of."""

    form_index: int
    word: Word
    form_probability: float
    tagged_count: float


class WordFrequencies:
    """Expected word counts in `corpora`. An untagged form's count is split among its analyses."""

    def __init__(self, corpora: Sequence[Corpus], language: str, wordnet: WordNet) -> None:
        corpus = Corpus.concatenate(corpora)
        self._token_index = TokenIndex(corpus)
        self._token_weights = estimate_common_word_probabilities(corpora, language)
        self._capitalized_words = _find_capitalized_words(wordnet)
        sense_counts = _count_senses(wordnet)
        self._common_counts = _count_words(
            corpus, sense_counts, language, token_weights=self._token_weights
        )
        self._all_counts = _count_words(corpus, sense_counts, language)
        self._lemma_counts: dict[str, float] = defaultdict(float)
        for word, count in self._common_counts.items():
            self._lemma_counts[word.lemma] += count

    def count_words(self, words: Sequence[Word]) -> list[int]:
        """Return the frequency of each of `words`. An empty part of speech matches every one."""
        return [round(self._count_word(word)) for word in words]

    def _count_word(self, word: Word) -> float:
        is_capitalized = word in self._capitalized_words
        if not word.lemma.isalpha():
            first_tokens, _ = self._token_index.find_spans(word)
            if is_capitalized:
                return len(first_tokens)
            return float(self._token_weights[first_tokens].sum())
        if not word.pos:
            return self._lemma_counts.get(word.lemma, 0)
        counts = self._all_counts if is_capitalized else self._common_counts
        # A form that is in no dictionary and never tagged is counted without a part of speech.
        return counts.get(word, 0) + counts.get(Word(word.lemma), 0)


def _find_capitalized_words(wordnet: WordNet) -> set[Word]:
    """Return the common words that are always capitalised, such as `Monday`."""
    senses = [
        sense
        for synset in wordnet.synsets
        if INSTANCE_OF not in synset.pointers
        for sense in synset.senses
    ]
    lower_case_words = {sense.word for sense in senses if sense.spelling.islower()}
    return {sense.word for sense in senses} - lower_case_words


def _count_senses(wordnet: WordNet) -> dict[Word, float]:
    """Return each word's smoothed sense-tagged frequency in `wordnet`."""
    counts: dict[Word, float] = defaultdict(float)
    for synset in wordnet.synsets:
        for sense in synset.senses:
            counts[sense.word] += sense.tag_count + FREQUENCY_CONFIG.sense_pseudocount
    return dict(counts)


def _count_words(
    corpus: Corpus,
    sense_counts: Mapping[Word, float],
    language: str,
    token_weights: NDArray[np.float32] | None = None,
) -> dict[Word, float]:
    """Return the expected count of each word, with `token_weights` of shape (n_tokens,)."""
    type_counts = np.bincount(corpus.tokens, token_weights, len(corpus.types)).tolist()
    counts: dict[Word, float] = defaultdict(float)
    tagged_counts: dict[str, dict[Word, float]] = defaultdict(lambda: defaultdict(float))
    untagged_counts: dict[tuple[str, str], float] = defaultdict(float)
    for token_type, count in zip(corpus.types, type_counts, strict=True):
        form = normalize(token_type.form)
        word = token_type.word
        if not (count and word.lemma.isalpha()):
            continue
        if token_type.upos:
            # A tag with no FrameNet suffix, such as a particle's, still excludes the others.
            word = word._replace(pos=word.pos or token_type.upos)
            counts[word] += count
            tagged_counts[form][word] += count
        else:
            untagged_counts[form, word.lemma] += count

    prior_counts = Counter(counts)
    prior_counts.update(sense_counts)
    parts_of_speech = defaultdict(list)
    for word in prior_counts:
        parts_of_speech[word.lemma].append(word.pos)
    analyses: list[_FormAnalysis] = []
    for form_index, (form, lemma) in enumerate(untagged_counts):
        tagged_words = tagged_counts.get(form, {})
        dictionary_words = _find_dictionary_words(
            form=form, lemma=lemma, parts_of_speech=parts_of_speech, language=language
        )
        analyses += [
            _FormAnalysis(
                form_index=form_index,
                word=word,
                form_probability=_get_form_probability(form, word, language),
                tagged_count=tagged_words.get(word, 0),
            )
            for word in sorted({*tagged_words, *dictionary_words} or {Word(lemma)})
        ]
    if analyses:
        form_counts = np.array(list(untagged_counts.values()))
        estimates = _split_form_counts(form_counts, analyses, prior_counts)
        for analysis, count in zip(analyses, estimates, strict=True):
            counts[analysis.word] += count
    return dict(counts)


def _find_dictionary_words(
    form: str, lemma: str, parts_of_speech: Mapping[str, list[str]], language: str
) -> list[Word]:
    """Return the words that the dictionaries allow the untagged `form` to be."""
    lemma_words = [Word(lemma, pos) for pos in parts_of_speech.get(lemma, ())]
    if not is_english(language):
        return lemma_words
    table_words = [Word(lemmatize(form, pos), pos) for pos in get_lemmas_by_pos(form)]
    uninflected_words = [Word(form, pos) for pos in parts_of_speech.get(form, ())]
    inflected_words = [
        word for word in lemma_words if not table_words and lemmatize(form, word.pos) == lemma
    ]
    words = table_words + uninflected_words + inflected_words
    return [word for word in words if word.pos in OPEN_CLASSES]


def _get_form_probability(form: str, word: Word, language: str) -> float:
    """Return the approximate P(`form` | `word`), or 1 if `language` is not English."""
    if not is_english(language):
        return 1.0
    config = FREQUENCY_CONFIG
    is_base = form == word.lemma
    match word.pos:
        case "n":
            return config.noun_singular_probability if is_base else config.noun_plural_probability
        case "v" if is_base:
            return config.verb_base_probability
        case "v" if form.endswith("s"):
            return config.verb_third_person_probability
        case "v" if form.endswith("ing"):
            return config.verb_gerund_probability
        case "v":
            return config.verb_past_probability
        case _:
            return 1.0 if is_base else config.other_inflection_probability


def _split_form_counts(
    form_counts: NDArray[np.float64],
    analyses: list[_FormAnalysis],
    prior_counts: Mapping[Word, float],
) -> list[float]:
    """Split `form_counts` (n_forms,) among `analyses` by EM, and return each analysis's count.

    A verb that occurs must also occur inflected, so `swan` without `swanned` is the noun. Where a
    form has tagged occurrences, their proportions outweigh that estimate.
    """
    config = FREQUENCY_CONFIG
    form_indexes = np.array([analysis.form_index for analysis in analyses])
    tagged_counts = np.array([analysis.tagged_count for analysis in analyses])
    emissions = np.array([analysis.form_probability for analysis in analyses])
    word_ids: dict[Word, int] = {}
    word_indexes = np.array(
        [word_ids.setdefault(analysis.word, len(word_ids)) for analysis in analyses]
    )
    prior = np.array([prior_counts.get(word, 0) + config.sense_pseudocount for word in word_ids])

    def normalize_by_form(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return weights / np.bincount(form_indexes, weights)[form_indexes]

    word_counts = prior
    for _ in range(config.iteration_count):
        posterior = normalize_by_form(word_counts[word_indexes] * emissions)
        fractions = normalize_by_form(tagged_counts + config.estimate_pseudocount * posterior)
        analysis_counts = form_counts[form_indexes] * fractions
        word_counts = prior + np.bincount(word_indexes, analysis_counts)
    return list(map(float, analysis_counts))
