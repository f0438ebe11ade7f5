"""Deciding whether a sentence's target is a form of a word."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, product, starmap

from .inflections import get_lemmas_by_pos
from .lemmatizer import get_simplemma_lemma
from .pos_tags import STOP_WORDS
from .spelling_variants import get_spelling_key, have_similar_spelling
from .stemming import FUNCTION_WORDS, PARTICLES
from .words import Word, get_base_language, is_english, normalize

MIN_STEM_LENGTH = 3
MAX_ENDING_LENGTH = 3

_TOKEN = re.compile(r"[^\W_]+")
_ENDINGS_BY_POS = {
    "v": ("s", "es", "ed", "ing"),
    "n": ("s", "es"),
    "a": ("er", "est"),
    "adv": ("er", "est"),
}
# Irregular forms that the dictionary lacks, or lists only as other words.
_IRREGULAR_FORMS = {
    "be": ("s", "m", "re", "ai", "art"),
    "have": ("s", "d", "ve"),
    "can": ("ca", "could"),
    "will": ("wo", "ll", "would"),
    "shall": ("sha", "should"),
    "may": ("might",),
    "clothe": ("clad",),
    "sneak": ("snuck",),
    "work": ("wrought",),
    "wreak": ("wrought",),
    "person": ("people",),
    "penny": ("pence",),
    "brother": ("brethren",),
    "die": ("dice",),
    "good": ("better", "best"),
    "well": ("better", "best"),
    "bad": ("worse", "worst"),
    "badly": ("worse", "worst"),
    "ill": ("worse", "worst"),
    "little": ("less", "lesser", "least"),
    "many": ("more", "most"),
    "much": ("more", "most"),
    "far": ("farther", "farthest", "further", "furthest"),
    "old": ("elder", "eldest"),
    "this": ("these",),
    "that": ("those",),
}


class FormMatch(Enum):
    """The evidence on whether a text is a form of a word."""

    FORM = auto()
    UNCERTAIN = auto()
    OTHER_WORD = auto()


@lru_cache(maxsize=2**16)
def match_form(text: str, word: Word, language: str) -> FormMatch:
    """Return whether `text` is a form of `word`, or of a content word of a multi-word `word`.

    The result is OTHER_WORD only if a dictionary lists every token of `text` as an unrelated word.
    That needs all the lemmas of a form, which only the English dictionary has: simplemma reads the
    Spanish `fue` as one of `ser` and `ir`.
    """
    tokens = _split_tokens(text)
    parts = _split_tokens(word.lemma)
    if "".join(tokens) == "".join(parts):
        return FormMatch.FORM
    if not is_english(language):
        return _match_by_stem(text, word, get_base_language(language))

    lemmas = [*_select_content_parts(parts, word.pos), "".join(parts)]
    forms = [*tokens, "".join(tokens)]
    # Any part of a multi-word LU may inflect, whatever the LU's own part of speech.
    pos_tags = (word.pos,) if len(parts) == 1 else tuple(_ENDINGS_BY_POS)
    pairs = list(product(forms, lemmas))
    if any(_is_regular_form(form, lemma, pos) for form, lemma in pairs for pos in pos_tags):
        return FormMatch.FORM
    if any(_is_listed_form(form, lemma, pos) for form, lemma in pairs for pos in pos_tags):
        return FormMatch.FORM
    is_known = bool(tokens) and all(map(_is_dictionary_word, tokens))
    is_acronym = "".join(tokens) == "".join(part[0] for part in parts)
    bases = [base for form in forms for base in _list_base_forms(form)]
    if not is_known or is_acronym or any(starmap(_may_be_related, product(bases, lemmas))):
        return FormMatch.UNCERTAIN
    return FormMatch.OTHER_WORD


def _split_tokens(text: str) -> list[str]:
    """Return the alphanumeric tokens of `text`, normalized and without accents."""
    characters = unicodedata.normalize("NFD", normalize(text))
    return _TOKEN.findall("".join(char for char in characters if not unicodedata.combining(char)))


def _select_content_parts(parts: list[str], pos: str) -> list[str]:
    """Return the `parts` of a lemma that identify it: `give`, but not `up`."""
    content_parts = [
        part
        for index, part in enumerate(parts)
        if part not in FUNCTION_WORDS | PARTICLES or (pos == "v" and index == 0)
    ]
    return content_parts or parts


def _is_regular_form(form: str, lemma: str, pos: str) -> bool:
    """Return whether `form` is `lemma`, with or without a regular ending of `pos`."""
    stems = {
        lemma,
        lemma + lemma[-1:],
        lemma.removesuffix("e"),
        re.sub("y$", "i", lemma),
        re.sub("ie$", "y", lemma),
        re.sub("c$", "ck", lemma),
    }
    endings = _ENDINGS_BY_POS.get(pos, ())
    return form == lemma or any(form == stem + ending for stem in stems for ending in endings)


def _is_listed_form(form: str, lemma: str, pos: str) -> bool:
    """Return whether `form` is an irregular form of `lemma`, or a form of another spelling."""
    if form in _IRREGULAR_FORMS.get(lemma, ()):
        return True
    if pos == "n" and form == re.sub("man$", "men", lemma):
        return True
    key = get_spelling_key(Word(lemma)).lemma
    form_lemmas = [form, *get_lemmas_by_pos(form).get(pos, ())]
    return any(
        _is_regular_form(get_spelling_key(Word(item)).lemma, key, pos) for item in form_lemmas
    )


def _is_dictionary_word(token: str) -> bool:
    return bool(get_lemmas_by_pos(token)) or token in STOP_WORDS["en"]


def _list_base_forms(form: str) -> list[str]:
    """Return `form` and its dictionary lemmas in every part of speech."""
    return [form, *chain.from_iterable(get_lemmas_by_pos(form).values())]


def _may_be_related(form: str, lemma: str) -> bool:
    """Return whether `form` could be a derivation, a rare form or an abbreviation of `lemma`."""
    is_abbreviation = re.match(".*".join(form), lemma) is not None
    has_other_vowels = re.sub("[aeiouy]+", "a", form) == re.sub("[aeiouy]+", "a", lemma)
    return (
        is_abbreviation
        or has_other_vowels
        or _share_stem(form, lemma)
        or have_similar_spelling(form, lemma)
    )


def _share_stem(form: str, lemma: str) -> bool:
    """Return whether one word contains the other, or they differ only in a short ending."""
    shorter, longer = sorted((form, lemma), key=len)
    min_prefix_length = max(MIN_STEM_LENGTH, len(shorter) - MAX_ENDING_LENGTH)
    is_contained = len(shorter) >= MIN_STEM_LENGTH and shorter in longer
    return is_contained or form[:min_prefix_length] == lemma[:min_prefix_length]


def _match_by_stem(text: str, word: Word, language: str) -> FormMatch:
    """Return FORM if a token of `text`, or its lemma, shares a stem with a part of `word`."""
    parts = _split_tokens(word.lemma)

    def has_matching_token(candidate: str) -> bool:
        tokens = _split_tokens(candidate)
        return any(token == part or _share_stem(token, part) for token in tokens for part in parts)

    text_lemmas = (get_simplemma_lemma(token, language) for token in normalize(text).split())
    is_form = has_matching_token(text) or any(map(has_matching_token, text_lemmas))
    return FormMatch.FORM if is_form else FormMatch.UNCERTAIN
