"""Recognising a sentence that is not in the annotator's language."""

import re
import unicodedata
from functools import lru_cache

from ..text.lemmatizer import is_english_word
from ..text.pos_tags import get_stop_words
from ..text.tokenization import tokenize
from ..text.words import get_base_language, normalize

MIN_UNKNOWN_WORD_COUNT = 3
MIN_WORD_LENGTH = 3
"""Dictionaries list most shorter strings, so of these only stop words count."""
WIDE_CHARACTERS_PER_WORD = 2
_VOWELS = re.compile("[aeiouy]")


def is_foreign_sentence(sentence: str, language: str) -> bool:
    """Return whether most words of `sentence` are missing from the dictionary of `language`.

    Capitalised words may be names, and do not count against it. A language without a dictionary
    has no foreign sentences.
    """
    language = get_base_language(language)
    known_count = unknown_count = 0
    for token in filter(str.isalpha, tokenize(sentence)):
        word = normalize(token)
        if word in get_stop_words(language):
            known_count += 1
        elif len(word) < MIN_WORD_LENGTH:
            continue
        elif _is_known_word(word, language):
            known_count += 1
        elif unicodedata.east_asian_width(token[0]) == "W":
            unknown_count += len(token) // WIDE_CHARACTERS_PER_WORD  # written without spaces
        elif token.isascii() and not _VOWELS.search(word):
            continue  # an abbreviation, such as `mln`
        elif not token[0].isupper():
            unknown_count += 1
    return unknown_count >= max(MIN_UNKNOWN_WORD_COUNT, known_count + 1)


@lru_cache(maxsize=2**16)
def _is_known_word(word: str, language: str) -> bool:
    if language == "en":
        return is_english_word(word)
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language not in SUPPORTED_LANGUAGES or simplemma.is_known(word, language)
