"""Part-of-speech tag sets, and the function words of untagged text."""

import re
from functools import lru_cache

from .words import get_base_language

UPOS_SUFFIXES = {
    "NOUN": "n",
    "PROPN": "n",
    "VERB": "v",
    "AUX": "v",
    "ADJ": "a",
    "ADV": "adv",
    "ADP": "prep",
    "PRON": "pron",
    "DET": "art",
    "NUM": "num",
    "INTJ": "intj",
    "CCONJ": "c",
    "SCONJ": "scon",
}
UNKNOWN_TAG = "UNK"
"""The label of a token that was never tagged, as in an exported example of a curator's."""
OPEN_CLASSES = frozenset({"n", "v", "a", "adv"})
FUNCTION_TAGS = frozenset({"AUX", "ADP", "PRON", "DET", "CCONJ", "SCONJ", "PART", "PUNCT"})
_UNIVERSAL_TAGS = {*UPOS_SUFFIXES, *FUNCTION_TAGS, "SYM", "X"}
# Prefixes of Penn, Brown and BNC tags. Each group is named after its universal tag.
_TAG_PATTERN = re.compile(
    r"(?P<PROPN>NNP|NP)|(?P<NOUN>N[NR]|N$)|(?P<AUX>MD|VM|BE|HV|DO)|(?P<VERB>V)"
    r"|(?P<ADJ>JJ|AJ|OD|ORD|A$)|(?P<PART>RP|AVP|TO|POS|XX|PRT|\*)|(?P<ADV>R[BN]|AV|QL|WRB)"
    r"|(?P<ADP>IN|PRF)|(?P<PRON>P[PN]|PRP|WP|DPS|EX)|(?P<DET>DT|AT|AP|AB|WDT|PDT)"
    r"|(?P<NUM>CD|CRD)|(?P<CCONJ>CC|CJC|CONJ)|(?P<SCONJ>CS|CJ)|(?P<INTJ>UH|ITJ)"
    r"|(?P<PUNCT>PU|SENT|\W)"
)
_PRONOUN = re.compile(r"i|me|you|he|him|she|her|it|we|us|they|them|one|\w+sel(f|ves)", re.I)

_ENGLISH_STOP_WORDS = """
a an the this that these those each every either neither some any no all both such another other
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one who whom whose which what
be am is are was were been being have has had having do does did doing will would shall should can
could may might must ca wo not n't 's 're 'll 've 'd 'm and or but nor so yet if because although
though while whether than as when where why how there here then now also just only very too even
of to in on at by for with from into about upon out up more most much many
"""

STOP_WORDS = {"en": frozenset(_ENGLISH_STOP_WORDS.split())}


@lru_cache(maxsize=2**10)
def _convert_tag(tag: str) -> str:
    if tag in _UNIVERSAL_TAGS:
        return tag
    match = _TAG_PATTERN.match(tag)
    return match.lastgroup if match and match.lastgroup else "X"


def to_universal_tag(tag: str, form: str) -> str:
    """Convert the Penn, Brown or BNC `tag` of `form` to a universal tag; X if unknown."""
    tag = tag.upper()
    # PRP is Penn's pronoun but the BNC's preposition.
    if tag.partition("-")[0] == "PRP" and not _PRONOUN.fullmatch(form):
        return "ADP"
    return _convert_tag(tag)


def get_stop_words(language: str) -> frozenset[str]:
    """Return the stop words of `language`, or an empty set if it has no list."""
    return STOP_WORDS.get(get_base_language(language), frozenset())
