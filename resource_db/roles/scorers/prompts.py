"""The English prompts that present a noun in a role of a verb to the language models."""

from functools import lru_cache
from typing import NamedTuple

from ...framenet.records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT

NEUTRAL_VERB = "do"
NEUTRAL_NOUN = "person"
AGENT_BIAS = "lean"
"""A pseudo-role: with `NEUTRAL_NOUN`, the log-ratio of agent sentences to patient sentences."""
ADDRESSEE = "addressee"
"""A pseudo-role: a recipient that takes no preposition."""
_VOWEL_SOUND_PREFIXES = ("a", "e", "i", "o", "u", "hour", "heir", "hono")
_CONSONANT_SOUND_PREFIXES = ("eu", "uni", "use", "uten")


class PromptTemplate(NamedTuple):
    """The prompts of a role. Their values and order are part of the resource checksum.

    The predictor scores each of `sentences` from the `|` on, and the judge is asked whether
    `statement` makes sense. Sentences put one word before the other, to share prefixes.
    """

    sentences: tuple[str, ...]
    statement: str
    contrast_role: str | None = None
    """The role whose sentences are the baseline. Default: the same role of `NEUTRAL_VERB`."""
    contrast_weight: float = 0.6
    """The fraction of the baseline's log-probability that is subtracted."""


PROMPT_TEMPLATES = {
    AGENT: PromptTemplate(
        (
            "The {noun}| {past} the",
            "{Nouns} often| {verb}",
            "He was {participle} by the| {noun}",
            "It was {participle} by| {a_noun}",
        ),
        "The {noun} {past} them.",
        PATIENT,
    ),
    PATIENT: PromptTemplate(
        (
            "The {noun}| was {participle}",
            "{Nouns} are often| {participle}",
            "They {past} the| {noun}",
            "He {past}| {a_noun}",
        ),
        "They {past} the {noun}.",
        AGENT,
    ),
    RECIPIENT: PromptTemplate(
        ("They {past} it| to the {noun}", "It was {participle}| to {a_noun}"),
        "They {past} it to the {noun}.",
    ),
    ADDRESSEE: PromptTemplate(
        (
            "The {noun}| was {participle} to",
            "{Nouns} are often| {participle}",
            "They {past} the| {noun}",
            "He {past}| {a_noun}",
        ),
        "They {past} the {noun} about it.",
        AGENT,
    ),
    INSTRUMENT: PromptTemplate(
        (
            "{Nouns} are used to| {verb}",
            "They {past} it| with the {noun}",
            "It was {participle}| with {a_noun}",
        ),
        "They {past} it with the {noun}.",
    ),
    LOCATION: PromptTemplate(
        (
            "In the {noun}, people| {verb}",
            "They {past}| at the {noun}",
            "He was {gerund}| in {a_noun}",
        ),
        "They {past} in the {noun}.",
    ),
}
PROMPT_TEMPLATES[AGENT_BIAS] = PROMPT_TEMPLATES[AGENT]._replace(statement="", contrast_weight=1)
QUESTION_TEMPLATE = "Does this sentence make sense? {}"


def format_sentences(verb: str, noun: str, role: str) -> list[tuple[str, str]]:
    """Return the prefix and continuation of each sentence with `noun` in `role` of `verb`."""
    forms = _inflect_verb(verb) | _inflect_noun(noun)
    parts = (sentence.partition("|") for sentence in PROMPT_TEMPLATES[role].sentences)
    return [
        (prefix.format_map(forms), continuation.format_map(forms))
        for prefix, _, continuation in parts
    ]


def format_contrast_sentences(verb: str, noun: str, role: str) -> list[tuple[str, str]]:
    """Return the baseline sentences for `noun` in `role` of `verb`."""
    contrast_role = PROMPT_TEMPLATES[role].contrast_role
    if contrast_role:
        return format_sentences(verb, noun, contrast_role)
    return format_sentences(NEUTRAL_VERB, noun, role)


def format_question(verb: str, noun: str, role: str) -> str:
    """Return the yes/no question about `noun` in `role` of `verb`."""
    forms = _inflect_verb(verb) | _inflect_noun(noun)
    return QUESTION_TEMPLATE.format(PROMPT_TEMPLATES[role].statement.format_map(forms))


@lru_cache(maxsize=2**14)
def _inflect_verb(verb: str) -> dict[str, str]:
    head, space, particle = verb.partition(" ")
    tags = {"past": "VBD", "participle": "VBN", "gerund": "VBG"}
    forms = {name: _inflect_word(head, tag) + space + particle for name, tag in tags.items()}
    return {"verb": verb, **forms}


@lru_cache(maxsize=2**16)
def _inflect_noun(noun: str) -> dict[str, str]:
    modifier, space, head = noun.rpartition(" ")
    plural = modifier + space + _inflect_word(head, "NNS")
    starts_with_vowel = noun.startswith(_VOWEL_SOUND_PREFIXES)
    article = "an" if starts_with_vowel and not noun.startswith(_CONSONANT_SOUND_PREFIXES) else "a"
    return {"noun": noun, "a_noun": f"{article} {noun}", "Nouns": plural.capitalize()}


def _inflect_word(lemma: str, tag: str) -> str:
    from lemminflect import getInflection

    return str(next(iter(getInflection(lemma, tag)), lemma))
