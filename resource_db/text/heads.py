"""Word classes of an English sentence, and the head of a phrase in it."""

import re
from bisect import bisect_left
from enum import Enum, auto
from typing import NamedTuple

from .argument_words import PRONOUNS, TRANSPARENT_NOUNS, is_filler_noun, parse_word_set
from .inflections import get_lemmas_by_pos, is_lemma
from .lemmatizer import lemmatize, singularize
from .words import normalize


class WordClass(Enum):
    NOUN = auto()
    PLURAL = auto()
    NAME = auto()
    PRONOUN = auto()
    DETERMINER = auto()
    POSSESSIVE = auto()
    PARTICIPLE = auto()
    PAST = auto()
    GERUND = auto()
    VERB = auto()
    ADVERB = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    PUNCTUATION = auto()
    OTHER = auto()


# The BNC's C5 tags, and Penn's as TreeTagger writes them.
_CLASS_BY_TAG = {
    tag: word_class
    for word_class, tags in {
        WordClass.NOUN: "NN0 NN1 NN",
        WordClass.PLURAL: "NN2 NNS",
        WordClass.NAME: "NP0 NP NPS NNP",
        WordClass.PRONOUN: "PNP PNI PNX PP",
        WordClass.DETERMINER: "AT0 DT0 DPS DT PP$",
        WordClass.POSSESSIVE: "POS",
        WordClass.PARTICIPLE: "VVN VBN VHN VDN",
        WordClass.PAST: "VVD VBD VHD VDD",
        WordClass.GERUND: "VVG VBG VHG VDG",
        WordClass.VERB: "VVB VVI VVZ VVP VV VBB VBI VBZ VBP VB VHB VHI VHZ VHP VH VDB VDZ VM0 MD",
        WordClass.ADVERB: "AV0 AVP XX0 RB RBR RP",
        WordClass.PREPOSITION: "PRP PRF IN TO TO0",
        WordClass.CONJUNCTION: "CJC CC",
        WordClass.SUBORDINATOR: "CJS CJT DTQ AVQ PNQ WDT WP WP$ WRB",
        WordClass.PUNCTUATION: "PUN PUL , : ( SEN",
    }.items()
    for tag in tags.split()
}
_CLASS_BY_FORM = {
    form: word_class
    for word_class, forms in {
        WordClass.PRONOUN: " ".join(PRONOUNS - {"one", "other", "another", "mine"}),
        WordClass.DETERMINER: """
            a an the this these those my your his its our their some any no every each all both
            many several most few another""",
        WordClass.POSSESSIVE: "'s ’s",
        WordClass.VERB: """
            am is are was were be been being has have had do does did will would could shall should
            may might must""",
        WordClass.ADVERB: """
            not never also just already then soon later often always here there now again very too
            quite rather almost only more less than
            yesterday today tomorrow tonight""",
        WordClass.PREPOSITION: """
            about above across after against along among amongst around at before behind below
            beneath aboard beside between beyond by down during for from in inside into like near of
            off on onto out outside over past since through to toward towards under until up upon
            via with within without underneath alongside amid despite throughout""",
        WordClass.CONJUNCTION: "and or but nor",
        WordClass.SUBORDINATOR: """
            that who whom whose which what where when why how if whether because while although
            as""",
        WordClass.OTHER: "such one two three four five six seven eight nine ten other last",
    }.items()
    for form in forms.split()
}
_TOKEN = re.compile(r"['’]s\b|\w+(?:-\w+)*|\S")
_NOUN_CLASSES = WordClass.NOUN, WordClass.PLURAL, WordClass.NAME
_PHRASE_BOUNDARIES = WordClass.PREPOSITION, WordClass.SUBORDINATOR
# `in front of the house` and `by means of a rope` have a preposition of three words.
_PREPOSITIONAL_NOUNS = parse_word_set("front top means mean aid help use way")
_PARTITIVE_PRONOUNS = parse_word_set("one none")


class Token(NamedTuple):
    start: int
    form: str
    word_class: WordClass


class Head(NamedTuple):
    """`is_common` is true of a common noun that may be an exemplar's filler."""

    lemma: str
    is_common: bool


def classify_tagged_word(form: str, tag: str) -> WordClass:
    """Return the word class of `form`, given its BNC or Penn Treebank `tag`."""
    # Of an ambiguous BNC tag such as NN1-VVB, the first is the likelier.
    word_class = _CLASS_BY_TAG.get(tag[:3].upper(), WordClass.OTHER)
    is_pronoun = form.lower() in PRONOUNS and form.lower() != "mine"
    if is_pronoun and word_class in (WordClass.NOUN, WordClass.PREPOSITION):
        return WordClass.PRONOUN
    return word_class


def guess_tokens(text: str) -> list[Token]:
    """Tokenise untagged `text`. An open-class word counts as a noun if it can be one."""
    matches = list(_TOKEN.finditer(text))
    forms = [match[0] for match in matches]
    return [
        Token(match.start(), match[0], _guess_word_class(forms, index))
        for index, match in enumerate(matches)
    ]


def _guess_word_class(forms: list[str], index: int) -> WordClass:
    form = forms[index]
    word = form.lower()
    if word in _CLASS_BY_FORM:
        return _CLASS_BY_FORM[word]
    if word in "'’" and index and forms[index - 1].endswith("s"):
        return WordClass.POSSESSIVE  # `investors' confidence`
    if not word[0].isalpha():
        return WordClass.PUNCTUATION if word in ",;:.!?(" else WordClass.OTHER
    if index and form[0].isupper():
        return WordClass.NAME
    next_word = forms[index + 1].lower() if index + 1 < len(forms) else ""
    parts_of_speech = get_lemmas_by_pos(word)
    if "v" in parts_of_speech and word.endswith("ed") and "n" not in parts_of_speech:
        return WordClass.PAST
    # `the man holding a gun`, but `the old building`.
    takes_object = _CLASS_BY_FORM.get(next_word) in (WordClass.DETERMINER, WordClass.PRONOUN)
    if (
        "v" in parts_of_speech
        and word.endswith("ing")
        and (takes_object or next_word in ("to", "from"))
    ):
        return WordClass.GERUND
    if parts_of_speech and "n" not in parts_of_speech:
        if "a" in parts_of_speech:
            return WordClass.OTHER
        return WordClass.ADVERB if "adv" in parts_of_speech else WordClass.VERB
    # `a tall, blond boy`, but not `the master patent on FM`
    follows_noun = index > 0 and get_lemmas_by_pos(forms[index - 1]).keys() == {"n", "v"}
    if "a" in parts_of_speech and next_word in (",", "and", "but", "to", "on") and not follows_noun:
        return WordClass.OTHER
    if "-" in word and word.endswith(("ed", "looking")) and not parts_of_speech:
        return WordClass.OTHER  # `rosy-cheeked`
    # `went bust` and `ran back`: as nouns these words would have a determiner.
    previous_words = (form.lower() for form in forms[max(index - 3, 0) : index])
    previous_classes = set(map(_CLASS_BY_FORM.get, previous_words))
    has_determiner = previous_classes & {WordClass.DETERMINER, WordClass.POSSESSIVE}
    if not has_determiner and (is_lemma(word, "a") or is_lemma(word, "adv")):
        return WordClass.OTHER
    if lemmatize(word, "n") != word:
        return WordClass.PLURAL
    # A singular that opens the sentence is more often `Mark` than `Rain`.
    return WordClass.NAME if form[0].isupper() else WordClass.NOUN


def slice_tokens(tokens: list[Token], start: int, stop: int) -> list[Token]:
    """Return the tokens that start in `range(start, stop)`."""
    return tokens[find_token_index(tokens, start) : find_token_index(tokens, stop)]


def find_token_index(tokens: list[Token], start: int) -> int:
    """Return the index of the first of `tokens` that starts at or after offset `start`."""
    return bisect_left(tokens, start, key=lambda token: token.start)


def find_head(phrase: list[Token], sentence_start: int) -> Head | None:
    """Return the head of a noun phrase, or of the one in a prepositional phrase.

    `sentence_start` is the offset of the sentence's first word.
    """
    head: Token | None = None
    has_started = False
    for index, token in enumerate(phrase):
        word_class = token.word_class
        following = phrase[index + 1 :]
        if head is None:
            if word_class in _NOUN_CLASSES or _is_head_pronoun(token, following):
                head = token
            elif has_started and word_class in _PHRASE_BOUNDARIES and token.form != "of":
                return None  # `those in the village`
            elif word_class == WordClass.SUBORDINATOR and token.form.lower().startswith("wh"):
                return None  # `about what the man said`
            has_started |= word_class not in (WordClass.ADVERB, *_PHRASE_BOUNDARIES)
        elif token.form == "of" and _is_transparent(head, phrase):
            head = None
            has_started = False
        elif word_class == WordClass.POSSESSIVE and following:
            head = None
        elif head.word_class == WordClass.PRONOUN:
            break
        elif word_class in _NOUN_CLASSES:
            head = token
        elif not _continues_compound(head, token, following):
            break
    if head is None:
        return None
    lemma = _get_lemma(head)
    is_common = head.word_class in (WordClass.NOUN, WordClass.PLURAL) and is_filler_noun(
        head.form, lemma, head.start <= sentence_start
    )
    return Head(lemma, is_common) if lemma else None


def _get_lemma(token: Token) -> str:
    return (
        singularize(token.form) if token.word_class == WordClass.PLURAL else normalize(token.form)
    )


def _is_head_pronoun(token: Token, following: list[Token]) -> bool:
    """`her` in `her child` and `one` in `one man` are determiners, however they are tagged."""
    if token.word_class != WordClass.PRONOUN:
        return False
    precedes_noun = bool(following) and following[0].word_class in (*_NOUN_CLASSES, WordClass.OTHER)
    return not (precedes_noun and token.form.lower() in ("her", "one", "other"))


def _is_transparent(head: Token, phrase: list[Token]) -> bool:
    lemma = _get_lemma(head)
    if lemma in _PREPOSITIONAL_NOUNS:
        return phrase[0].word_class == WordClass.PREPOSITION
    return lemma in TRANSPARENT_NOUNS or lemma in _PARTITIVE_PRONOUNS


def _continues_compound(head: Token, token: Token, following: list[Token]) -> bool:
    """Return whether the noun phrase goes on after `token`, which follows the noun `head`."""
    if head.word_class == WordClass.PLURAL or not following:
        return False
    next_classes = [word.word_class for word in following[:2]]
    if token.word_class == WordClass.CONJUNCTION:  # `oil and gas companies`
        return len(next_classes) == 2 and all(
            word_class in _NOUN_CLASSES for word_class in next_classes
        )
    if token.word_class == WordClass.OTHER:  # `the party general secretary`
        return next_classes[0] in (*_NOUN_CLASSES, WordClass.OTHER)
    return False
