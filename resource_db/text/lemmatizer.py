"""A dictionary-based lemmatizer for text that has no lemma annotation.

An English lemma is the word itself or is attested by a dictionary: rules only propose candidates.
Other languages use simplemma, which covers about fifty but has no parts of speech. Its English
lemmas include archaic spellings (`playe`, `fixe`), so they are only a tie-breaker.
"""

import re
from functools import lru_cache

from .inflections import get_lemmas_by_pos, is_lemma
from .pos_tags import STOP_WORDS
from .words import UNSPECIFIED_POS, get_base_language, normalize

MAX_ABBREVIATION_LENGTH = 4

_PLURAL = re.compile(r"(?<![su])s$|men$|children$|feet$|teeth$|geese$|[ml]ice$")
_INVARIANT = re.compile(
    r"(ss|us|is|ics|\b.?s|\b(news|series|species|means|odds|clothes|lens|overseas|biceps"
    r"|thanks|remains|proceeds|confines|riches|outdoors))$"
)
_GRADED = re.compile(r"(er|est|worse|worst)$")
_SHORT_SYLLABLE = re.compile(r"(?<![aeiou])[aeiou][^aeiouwxy]$")
_DOUBLED = re.compile(r"[^aeiou][aeiou]([bdgklmnprtv])\1$")
_IRREGULAR_PLURAL_ENDINGS = {"men": "man", "children": "child", "feet": "foot", "teeth": "tooth"}
# A lemma may be listed only in the part of speech that it derives from: `texted`, `logs`, `locals`.
_CONVERSIONS = {"v": ("n",), "n": ("v", "a")}
_VERBAL_PREFIXES = frozenset({"co", "de", "mis", "out", "over", "re", "under"})
# FrameNet has LUs of these, which the dictionary reads as forms of other words.
_UNINFLECTED = frozenset({"could", "might", "should", "would", "more", "most"})
# Forms for which the dictionary gives a rarer lemma first, or a wrong one.
_PREFERRED_LEMMAS = {
    ("leaves", "n"): "leaf",
    ("axes", "n"): "axis",
    ("staves", "n"): "stave",
    ("media", "n"): "medium",
    ("axed", "v"): "axe",
    ("axes", "v"): "axe",
    ("axing", "v"): "axe",
    ("smelt", "v"): "smell",
    ("mimicked", "v"): "mimic",
    ("mimicking", "v"): "mimic",
    ("ads", "n"): "ad",
    ("belied", "v"): "belie",
    ("belies", "v"): "belie",
    ("calories", "n"): "calorie",
}


@lru_cache(maxsize=2**17)
def singularize(plural: str) -> str:
    """Return the lemma of an English noun that is tagged as a plural."""
    return _lemmatize_english(normalize(plural), "n")


@lru_cache(maxsize=2**17)
def lemmatize(form: str, pos: str = UNSPECIFIED_POS, language: str = "en") -> str:
    """Return the normalised lemma of `form`, or the form itself if no dictionary has one."""
    word = normalize(form)
    language = get_base_language(language)
    if not word[-1:].isalpha():
        return word
    if " " in word:
        words = word.split()
        if language == "en" and pos in ("n", "v"):
            head = 0 if pos == "v" else -1
            words[head] = lemmatize(words[head], pos)
        return " ".join(words)
    if language != "en":
        return get_simplemma_lemma(word, language)
    if word in _UNINFLECTED:
        return word
    if not pos:
        return _lemmatize_untagged(word)
    is_inflectable = (
        pos == "v" or (pos == "n" and _PLURAL.search(word)) or (pos == "a" and _GRADED.search(word))
    )
    return _lemmatize_english(word, pos) if is_inflectable else word


def get_simplemma_lemma(word: str, language: str) -> str:
    """Return simplemma's lemma of the normalised `word`, unchecked."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return word
    modifier, hyphen, head = word.rpartition("-")
    lemma = normalize(simplemma.lemmatize(head, language)) if head else ""
    return modifier + hyphen + lemma if lemma else word


def is_english_word(word: str) -> bool:
    """Return whether either dictionary lists `word`. simplemma's has rarer and newer words."""
    if get_lemmas_by_pos(word):
        return True
    import simplemma

    return bool(word) and simplemma.is_known(word, "en")


def is_abbreviation(lemma: str, is_attested: bool = False) -> bool:
    """Return whether an English lemma is an abbreviation or a code, such as `mln` or `avg`.

    It has no vowel, or is short and in no dictionary. `is_attested` is the caller's own evidence.
    """
    if not (lemma.isascii() and lemma.isalpha()) or get_lemmas_by_pos(lemma):
        return False
    if not re.search("[aeiouy]", lemma):
        return True
    if is_attested or len(lemma) > MAX_ABBREVIATION_LENGTH:
        return False
    # simplemma lists most shorter strings, as abbreviations or as words of other languages.
    return len(lemma) < MAX_ABBREVIATION_LENGTH or not _has_inflections(lemma)


def _has_inflections(lemma: str) -> bool:
    """Return whether simplemma lists `lemma` as a word of its own, and with an ending."""
    is_headword = is_english_word(lemma) and get_simplemma_lemma(lemma, "en") == lemma
    return is_headword and any(is_english_word(lemma + ending) for ending in ("s", "es"))


def _lemmatize_english(word: str, pos: str) -> str:
    if preferred := _PREFERRED_LEMMAS.get((word, pos)):
        return preferred
    if lemmas := get_lemmas_by_pos(word).get(pos):
        # The dictionary merges `re-read` with `reread`: keep the word's own spelling.
        lemma = min(lemmas, key=lambda lemma: ("-" in lemma) != ("-" in word))
        # It lists some regular plurals as headwords, such as `bars`.
        stems = _generate_stems(word, pos) if pos == "n" and lemma == word else []
        return next((stem for stem in stems if is_lemma(stem, pos)), lemma)
    modifier, hyphen, head = word.rpartition("-")
    if hyphen and head:
        return modifier + hyphen + _lemmatize_english(head, pos)
    candidates = _generate_stems(word, pos)
    for candidate in candidates:
        if is_lemma(candidate, pos):
            return candidate
    attested = [candidate for candidate in candidates if _is_rare_lemma(candidate, pos)]
    if len(attested) > 1 and (tie_breaker := get_simplemma_lemma(word, "en")) in attested:
        return tie_breaker
    return attested[0] if attested else word


def _is_rare_lemma(candidate: str, pos: str) -> bool:
    """Return whether `candidate` is attested outside the inflection dictionary's `pos`."""
    if len(candidate) < 3 or not re.search("[aeiouy]", candidate):
        return False
    if lemmas_by_pos := get_lemmas_by_pos(candidate):
        return any(candidate in lemmas_by_pos.get(other, ()) for other in _CONVERSIONS.get(pos, ()))
    # simplemma attests archaic spellings of common words, such as `playe` and `travell`.
    is_padded = candidate[-1] in ("e", "k", candidate[-2])
    if is_padded and get_lemmas_by_pos(candidate[:-1]):
        return False
    if pos == "v":
        third_person = re.sub("(?<=[^aeiou])y$", "ie", candidate) + "s"
        return is_english_word(candidate) and is_english_word(third_person)
    return pos == "n" and is_english_word(candidate)


def _generate_stems(word: str, pos: str) -> list[str]:
    """Return the lemmas of which `word` could be a regular inflection, most likely first."""
    if pos != "a" and word.endswith("s"):
        if _INVARIANT.search(word):
            return []
        stems = [re.sub("ies$", "y", word), re.sub("(?<=ss|sh|ch|.x)es$", "", word), word[:-1]]
        return [stem for stem in stems if stem != word]
    if pos == "n":
        endings = _IRREGULAR_PLURAL_ENDINGS.items()
        return [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
    stem = re.sub("(?<!e)ed$|ing$" if pos == "v" else "er$|est$", "", word)
    if stem == word or not re.search("[aeiouy]", stem):
        return []
    stems = [stem + "e", stem] if _SHORT_SYLLABLE.search(stem) else [stem, stem + "e"]
    if _DOUBLED.search(stem):
        stems.insert(0, stem[:-1])
    if stem.endswith("ick"):
        stems.append(stem[:-1])
    if stem.endswith("i"):
        stems.insert(0, stem[:-1] + "y")
    return stems


def _lemmatize_untagged(word: str) -> str:
    if lemmas_by_pos := get_lemmas_by_pos(word):
        lemmas = [
            _lemmatize_english(word, pos) for pos in ("v", "n", "a", "adv") if pos in lemmas_by_pos
        ]
        # A gerund may be a noun that the inflection dictionary lacks, such as `fishing`.
        if word.endswith("ing") or any(
            word in lemmas_by_pos[pos] for pos in lemmas_by_pos if word[-1] != "s"
        ):
            lemmas.append(word)
        if len(set(lemmas)) == 1:
            return lemmas[0]
        tie_breaker = get_simplemma_lemma(word, "en")
        return tie_breaker if tie_breaker in lemmas else lemmas[0]
    modifier, hyphen, head = word.rpartition("-")
    if hyphen:
        lemma = modifier + hyphen + _lemmatize_untagged(head) if head else word
        # `wholly-owned` is an adjective: there is no verb `wholly-own`.
        is_inflected = (
            _PLURAL.search(head)
            or modifier in _VERBAL_PREFIXES
            or is_lemma(lemma, "v")
            or is_lemma(lemma.replace("-", ""), "v")
        )
        return lemma if is_inflected else word
    suggestion = get_simplemma_lemma(word, "en")
    # Pronouns and contractions: `them`, `n't`.
    if suggestion in STOP_WORDS["en"] or suggestion == word:
        return suggestion
    # `unmoved` is an adjective, and no form of a verb.
    if word.startswith("un") and word.endswith(("ed", "ing")):
        return word
    return _lemmatize_english(word, "n" if _PLURAL.search(word) else "v")
