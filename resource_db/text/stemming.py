"""English stemming, content tokens and character n-grams."""

import re
from functools import lru_cache

from .words import Word

FUNCTION_WORDS = frozenset(
    re.split(
        " ",
        "a an the of to in on at by for from with as or and be is are was were been being have"
        " has had that which who whom this these those it its one one's oneself someone"
        " someone's something somebody especially usually typically etc e g s such some any"
        " their his her he she they you your used",
    )
)
PARTICLES = frozenset(
    re.split(" ", "up out off down over away back through around about into along across upon")
)
_TOKEN = re.compile(r"[^\W\d_]+(?:'s)?")
_SUFFIX = re.compile(
    r"(?<=\w{3})(ification|ization|isation|ationally|ational|ability|ibility|ation|ition|ative"
    r"|atory|ingly|edly|fully|ously|ively|ically|iness|ness|ment|ance|ence|ancy|ency|able|ible"
    r"|less|ical|ally|ious|ator|ated|ing|ion|ity|ive|ize|ise|ify|ism|ist|ous|ful|ant|ent|ate|ied"
    r"|ure|age|ery|ily|ish|ee|ed|er|or|ly|al|ic|e|y|(?<!s)s)$"
)
_DOUBLED = re.compile(r"(\w)\1$")


def extract_content_tokens(text: str) -> list[str]:
    """Return the lowercased tokens of `text` that are not FUNCTION_WORDS."""
    return [token for token in _TOKEN.findall(text.lower()) if token not in FUNCTION_WORDS]


@lru_cache(maxsize=2**18)
def stem_token(token: str) -> str:
    """Strip one suffix from `token`: `donate`, `donated` and `donation` share a stem."""
    return _DOUBLED.sub(r"\1", _SUFFIX.sub("", token))


def split_lemma(word: Word) -> list[str]:
    """Return the content tokens of the lemma of `word`, with its head last."""
    content_tokens = extract_content_tokens(word.lemma)
    non_particles = [token for token in content_tokens if token not in PARTICLES]
    tokens = non_particles or content_tokens or [word.lemma]
    is_head_initial = word.pos == "v" and " " in word.lemma
    return tokens[::-1] if is_head_initial else tokens


def extract_character_ngrams(lemma: str, length: int = 4) -> list[str]:
    """Return the substrings of `length` characters of `lemma`, padded with spaces."""
    padded = f" {lemma.replace('-', ' ')} "
    return [padded[start : start + length] for start in range(len(padded) - length + 1)]
