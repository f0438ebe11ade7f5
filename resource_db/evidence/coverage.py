"""Counting a corpus's content words, and those of them that a lexicon has."""

from collections import Counter
from collections.abc import Collection, Mapping
from html.entities import html5

import numpy as np
from numpy.typing import NDArray

from ..corpora.proper_names import estimate_common_word_probabilities
from ..corpora.records import Corpus, TokenType
from ..corpora.token_index import TokenIndex
from ..text.lemmatizer import is_abbreviation, lemmatize
from ..text.pos_tags import FUNCTION_TAGS, OPEN_CLASSES, STOP_WORDS
from ..text.spelling_variants import get_spelling_key, has_capitalized_nouns
from ..text.stemming import PARTICLES
from ..text.words import UNSPECIFIED_POS, Word, get_base_language, is_english
from .config import COVERAGE
from .records import Coverage

# English function words that are neither stop words nor LUs.
ENGLISH_FUNCTION_WORDS = """
per via versus toward towards onto amongst whereas whilst whenever wherever whatever cannot
anything everything nothing something anyone everyone someone anybody everybody somebody nobody
"""
ENGLISH_ARTICLES = frozenset({"a", "an", "the"})


class CoverageCounter:
    """Counts the content words of `corpus`, except for `ignored_lemmas`.

    `unit_words` are the lexicon's LUs. `word_weights` has the words that may be proposed: an
    untagged lemma gets the part of speech with the highest weight.

    Attributes:
        covered_counts: The token count of each content word that is an LU.
        missing_counts: The token count of each other content word.
    """

    def __init__(
        self,
        corpus: Corpus,
        language: str,
        unit_words: Collection[Word],
        word_weights: Mapping[Word, float],
        ignored_lemmas: Collection[str],
    ) -> None:
        self._corpus = corpus
        self._language = get_base_language(language)
        self._unit_words = unit_words
        self._word_weights = word_weights
        self._index = TokenIndex(corpus)
        self._stop_words = {*self._list_function_words(), *ignored_lemmas}
        self._word_by_lemma = {
            word.lemma: word for word in sorted(word_weights, key=word_weights.__getitem__)
        }
        lemmas = {word.lemma for word in unit_words}.union(self._index.lemmas)
        self._spelling_keys = self._compute_spelling_keys(lemmas)
        self._units_by_key: dict[str, list[Word]] = {}
        for word in sorted(unit_words, key=lambda word: (-word_weights.get(word, 0), word)):
            self._units_by_key.setdefault(self._spelling_keys[word.lemma], []).append(word)
        self.covered_counts = Counter[Word]()
        self.missing_counts = Counter[Word]()
        self._count_words()

    def find_units_with_lemma(self, word: Word) -> list[Word]:
        """Return the LUs whose lemma is a spelling variant of `word`'s, by descending weight."""
        return self._units_by_key.get(self._spelling_keys.get(word.lemma, word.lemma), [])

    def count_missing_phrases(self) -> Counter[Word]:
        """Count the compound nouns and phrasal verbs that may be proposed and are not LUs.

        Their component words remain in `covered_counts` and `missing_counts`.
        """
        counts = Counter[Word]()
        unit_lemmas = {word.lemma.replace("-", " ") for word in self._unit_words}
        excluded_lemmas = unit_lemmas | self._stop_words
        for word in self._word_weights:
            parts = word.lemma.split()
            if len(parts) == 1 or word.lemma in excluded_lemmas:
                continue
            if parts[0] not in self._index.lemma_indexes or parts[0] in self._stop_words:
                continue
            is_compound = word.pos == "n" and self._stop_words.isdisjoint(parts)
            is_phrasal_verb = word.pos == "v" and PARTICLES.issuperset(parts[1:])
            if is_compound or is_phrasal_verb:
                first_positions, _ = self._index.find_spans(word)
                if len(first_positions):
                    counts[word] = len(first_positions)
        return counts

    def compute_coverage(self) -> list[Coverage]:
        """Return the coverage of all content words, then of each open part of speech."""
        rows = [
            _build_coverage(
                "all", list(self.covered_counts.values()), list(self.missing_counts.values())
            )
        ]
        parts_of_speech = {word.pos for word in [*self.covered_counts, *self.missing_counts]}
        for pos in sorted(parts_of_speech & OPEN_CLASSES):
            covered = [count for word, count in self.covered_counts.items() if word.pos == pos]
            missing = [count for word, count in self.missing_counts.items() if word.pos == pos]
            rows.append(_build_coverage(pos, covered, missing))
        return rows

    def _list_function_words(self) -> list[str]:
        """Return the English function words, or else short, frequent lemmas that are not LUs."""
        if is_english(self._language):
            return [*STOP_WORDS["en"], *ENGLISH_FUNCTION_WORDS.split()]
        untagged_counts = self._index.counts[:, 0]
        min_count = max(
            COVERAGE.min_function_word_fraction * untagged_counts.sum(),
            COVERAGE.min_function_word_count,
        )
        lemmas = {
            self._index.lemmas[index] for index in np.flatnonzero(untagged_counts >= min_count)
        }
        lemmas -= {word.lemma for word in self._unit_words}
        return [lemma for lemma in lemmas if len(lemma) <= COVERAGE.max_function_word_length]

    def _compute_spelling_keys(self, lemmas: Collection[str]) -> dict[str, str]:
        # The rules run much faster on one long text than on each word.
        text = "\n".join(lemmas)
        keys = get_spelling_key(Word(text)).lemma if is_english(self._language) else text
        return dict(zip(lemmas, keys.split("\n"), strict=True))

    def _count_words(self) -> None:
        corpus = self._corpus
        is_uncounted = self._find_content_tokens()
        # A multiword LU counts once, instead of its words.
        for phrase in sorted(word for word in self._unit_words if " " in word.lemma):
            first_positions, last_positions = self._index.find_spans(phrase)
            phrase_count = int((is_uncounted[first_positions] | is_uncounted[last_positions]).sum())
            if phrase_count:
                self.covered_counts[phrase] = phrase_count
                for offset in range(phrase.lemma.count(" ")):
                    is_uncounted[np.minimum(first_positions + offset, last_positions)] = False
                is_uncounted[last_positions] = False
        type_counts = np.bincount(corpus.tokens[is_uncounted], minlength=len(corpus.types))
        for type_id in np.flatnonzero(type_counts).tolist():
            word, is_lu = self._resolve_word(corpus.types[type_id])
            if word.pos in OPEN_CLASSES or not word.pos:
                counts = self.covered_counts if is_lu else self.missing_counts
                counts[word] += int(type_counts[type_id])

    def _resolve_word(self, token: TokenType) -> tuple[Word, bool]:
        """Return the word that `token` is a form of, and whether it is an LU."""
        word = token.word
        form = token.form.lower()
        for unit_word in self.find_units_with_lemma(word) + self._units_by_key.get(form, []):
            if word.pos in (UNSPECIFIED_POS, unit_word.pos):
                return unit_word, True
        if word.pos:
            return word, False
        # Without a tag, the lemmatizer has left ambiguous forms such as `rose` unchanged.
        parts_of_speech = "vna" if is_english(self._language) else ""
        analyses = [Word(lemmatize(form, pos), pos) for pos in parts_of_speech]
        for analysis in analyses:
            if analysis in self._unit_words:
                return analysis, True
        for lemma in [word.lemma, form] + [analysis.lemma for analysis in analyses]:
            if lemma in self._word_by_lemma:
                return self._word_by_lemma[lemma], False
        return word, False

    def _find_content_tokens(self) -> NDArray[np.bool_]:
        """Return a mask (n_tokens,) of the content words, which exclude names and markup."""
        corpus = self._corpus
        is_content_type, is_initial_content_type = self._classify_types()
        is_content = is_content_type[corpus.tokens]
        sentence_starts = corpus.starts[:-1]
        is_content[sentence_starts] |= is_initial_content_type[corpus.tokens[sentence_starts]]
        return is_content & ~_find_character_references(corpus)

    def _classify_types(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Return masks (n_types,) of the content types, anywhere and at a sentence's start."""
        corpus = self._corpus
        lower_case_lemmas = {
            token.lemma for token in corpus.types if token.form == token.form.lower()
        }
        capitalizes_nouns = has_capitalized_nouns(self._language)
        common_word_probabilities = self._average_by_lemma(
            estimate_common_word_probabilities([corpus], self._language)
        )
        is_article = np.array(
            [token.form.lower() in ENGLISH_ARTICLES for token in corpus.types], bool
        )
        article_fractions = self._average_by_lemma(np.roll(is_article[corpus.tokens], 1))
        is_content = np.zeros(len(corpus.types), bool)
        is_initial_content = np.zeros(len(corpus.types), bool)
        for type_id, token in enumerate(corpus.types):
            form, lemma, upos, _ = token
            if lemma in self._stop_words or form.lower() in self._stop_words or not _is_word(lemma):
                continue
            is_lu = bool(self.find_units_with_lemma(token.word))
            in_dictionary = is_lu or lemma in self._word_by_lemma
            is_lower_case = form == form.lower()
            # A lemma that is nearly always capitalized is a name, even at a sentence's start.
            # Only a lower-case dictionary word, such as `turkey`, is then a common word.
            is_common = upos or is_lu or (in_dictionary and is_lower_case)
            if (
                not is_common
                and common_word_probabilities[type_id] < COVERAGE.min_common_word_probability
            ):
                continue
            is_attested = (
                in_dictionary or article_fractions[type_id] >= COVERAGE.min_article_fraction
            )
            if is_english(self._language) and not is_lu and is_abbreviation(lemma, is_attested):
                continue
            if not upos:
                is_content[type_id] = is_lower_case or (in_dictionary and capitalizes_nouns)
                is_initial_content[type_id] = in_dictionary or lemma in lower_case_lemmas
            elif token.word.pos in OPEN_CLASSES and upos not in FUNCTION_TAGS and upos != "PROPN":
                # Taggers often tag a name or a symbol as a noun.
                is_content[type_id] = (
                    capitalizes_nouns or in_dictionary or lemma in lower_case_lemmas
                )
                is_initial_content[type_id] = True
        return is_content, is_initial_content

    def _average_by_lemma(self, token_values: NDArray[np.float32 | np.bool_]) -> list[float]:
        """Return, for each type, the mean of `token_values` (n_tokens,) over its lemma's tokens."""
        type_lemmas = self._index.type_lemmas
        token_counts = self._index.counts.sum(1)
        sums = np.bincount(type_lemmas[self._corpus.tokens], token_values, len(token_counts))
        return list(map(float, (sums / np.maximum(token_counts, 1))[type_lemmas]))


def _build_coverage(pos: str, covered_counts: list[int], missing_counts: list[int]) -> Coverage:
    return Coverage(
        pos=pos,
        tokens=sum(covered_counts) + sum(missing_counts),
        covered_tokens=sum(covered_counts),
        words=len(covered_counts) + len(missing_counts),
        covered_words=len(covered_counts),
    )


def _find_character_references(corpus: Corpus) -> NDArray[np.bool_]:
    """Return a mask of the names in leftover markup, such as the `amp` of `&amp;`."""
    forms = np.array([token.form for token in corpus.types], object)
    follows_ampersand = np.roll((forms == "&")[corpus.tokens], 1)
    precedes_semicolon = np.roll((forms == ";")[corpus.tokens], -1)
    is_entity = np.array([f"{form};" in html5 for form in forms], bool)[corpus.tokens]
    return np.asarray(is_entity & follows_ampersand & precedes_semicolon)


def _is_word(lemma: str) -> bool:
    """Return False for a number, a code or an initial.

    A single character is a word in a script without letter case.
    """
    is_alphabetic = lemma[:1].isalpha() and not any(map(str.isdigit, lemma)) and "." not in lemma
    return is_alphabetic and (len(lemma) > 1 or lemma == lemma.upper())
