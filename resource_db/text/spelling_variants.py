"""Detecting spelling variants and regular inflections, by English rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from .words import Word, get_base_language, is_english

MIN_CONSONANT_COUNT = 3
"""With fewer, unrelated words would match, such as `mom` and `mama`."""
MIN_EDITED_LENGTH = 6

_RESPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{3}[iy])s(?=e[dr]?\b|ing\b|ation|able\b)", "z"),
        (r"(?<=\w{2})our(?=s?\b|ed|ing|able|ite|ful|less|ly|hood|er\b|al\b)", "or"),
        (r"(?<=\w{2}[tb])re\b", "er"),
        (r"(?<=\w{3})ence\b(?<=fence)|(?<=lic)ence\b|(?<=pret)ence\b", "ense"),
        (r"(?<=\w{2}[aeiou][^\W\daeiou][aeiou])ll(?=ed|ing|er|or|ous|\b|ment|ful)", "l"),
        (r"(?<=\w)[ao]e(?=[^\Wsdr]\w)", "e"),
        (r"(?<=log)ue\b|(?<=gram)me\b|(?<=dg)e(?=ment)|(?<=ag)e(?=ing)", ""),
        (r"(?<=\bm)ou(?=l[dt])|(?<=\bsm)ou(?=ld)", "o"),
        (r"\bgrey", "gray"),
        (r"\bsc(?=ept)", "sk"),
        (r"\bin(?=quir|sur|clos|trust)", "en"),
        (r"[-. ']", ""),
    )
]
_SUFFIX_REPLACEMENTS = {
    "n": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    "v": [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ied", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ],
    "a": [("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")],
}
# FrameNet leaves these to a verb's valence: it has `abstain.v`, and no `abstain from.v` beside it.
_GOVERNED_PREPOSITIONS = "from", "of", "to", "with", "for", "at", "against", "as"


def get_spelling_key(word: Word) -> Word:
    """Return a key of `word` that ignores British spelling, hyphens and spaces."""
    lemma = word.lemma
    for pattern, replacement in _RESPELLINGS:
        lemma = pattern.sub(replacement, lemma)
    return Word(lemma, word.pos)


def have_similar_spelling(first: str, second: str) -> bool:
    """Return whether `first` and `second` are near-identical, as `imbed` and `embed` are.

    This indicates a spelling variant only if the two are known to be synonyms.
    """
    return first != second and (
        _extract_consonants(first) == _extract_consonants(second)
        or _differ_by_one_edit(first, second)
    )


@lru_cache(maxsize=2**17)
def _extract_consonants(lemma: str) -> str:
    """Return the undoubled consonants of `lemma`, or all of it if they are too few to compare."""
    consonants = re.sub(r"[aeiouy]", "", re.sub(r"(.)\1", r"\1", lemma))
    return consonants if len(consonants) >= MIN_CONSONANT_COUNT else lemma


def _differ_by_one_edit(first: str, second: str) -> bool:
    """Return whether two distinct long words differ by one edit after their first letter."""
    if min(len(first), len(second)) < MIN_EDITED_LENGTH or first[0] != second[0]:
        return False
    prefix_length = next(
        index for index, (left, right) in enumerate(zip_longest(first, second)) if left != right
    )
    first_rest = first[prefix_length:]
    second_rest = second[prefix_length:]
    is_substitution = first_rest[1:] == second_rest[1:]
    return is_substitution or first_rest == second_rest[1:] or first_rest[1:] == second_rest


def generate_base_forms(word: Word) -> Iterator[Word]:
    """Yield the words of which `word` could be a regular inflection."""
    for ending, replacement in _SUFFIX_REPLACEMENTS.get(word.pos, ()):
        if word.lemma.endswith(ending) and len(word.lemma) > len(ending) + 2:
            yield Word(word.lemma.removesuffix(ending) + replacement, word.pos)


def has_capitalized_nouns(language: str) -> bool:
    return get_base_language(language) in ("de", "lb")


def generate_verb_forms(words: Iterable[Word], language: str) -> set[str]:
    """Return candidate -ing, -ed and prepositional forms of the English verbs among `words`."""
    forms: set[str] = set()
    if not is_english(language):
        return forms
    for verb in (word.lemma for word in words if word.pos == "v"):
        head, space, rest = verb.partition(" ")
        stems = head, head + head[-1], head.removesuffix("e"), re.sub("y$", "i", head)
        forms |= {stem + ending + space + rest for stem in stems for ending in ("ing", "ed")}
        forms |= {f"{verb} {preposition}" for preposition in _GOVERNED_PREPOSITIONS}
    return forms


def generate_spacing_variants(lemma: str) -> list[str]:
    """Return `lemma` and its distinct spaced, hyphenated and closed spellings."""
    spaced = lemma.replace("-", " ")
    return list(dict.fromkeys([lemma, spaced, spaced.replace(" ", "-"), spaced.replace(" ", "")]))


def generate_lookup_lemmas(word: Word) -> list[str]:
    """Return the spacing variants and parts of `word`, and their candidate base forms."""
    lemmas = [*generate_spacing_variants(word.lemma), *re.findall(r"\w+", word.lemma)]
    return lemmas + [
        base.lemma
        for lemma in lemmas
        for pos in "nva"
        for base in generate_base_forms(Word(lemma, pos))
    ]


class VariantFilter:
    """Filters out words that are only spelling variants or plurals of other words.

    `get_variants(word)` returns irregular variants. They are the only ones recognized if
    `language` is not English.
    """

    def __init__(
        self, language: str, get_variants: Callable[[Word], Iterable[Word]] = lambda word: ()
    ) -> None:
        self._get_variants = get_variants
        self._is_english = is_english(language)
        self._keys_by_word: dict[Word, list[Word]] = {}

    def find_distinct_indexes(
        self, words: Sequence[Word], existing_words: Iterable[Word]
    ) -> Iterator[int]:
        """Yield the indexes of `words` that are no variant of an existing or an earlier word."""
        seen_keys = {key for word in existing_words for key in self._get_keys(word)}
        for index, word in enumerate(words):
            if seen_keys.isdisjoint(keys := self._get_keys(word)):
                seen_keys.update(keys)
                yield index

    def _get_keys(self, word: Word) -> list[Word]:
        if not self._is_english:
            return [word, *self._get_variants(word)]
        if word not in self._keys_by_word:
            variants = [word]
            # A noun in -ss, or an adjective in -er, is seldom an inflected form.
            if word.pos == "n" and not word.lemma.endswith("ss"):
                variants += generate_base_forms(word)
            variants += self._get_variants(word)
            self._keys_by_word[word] = list(map(get_spelling_key, variants))
        return self._keys_by_word[word]
