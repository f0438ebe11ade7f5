"""Derivation of English fillers' head nouns, and of their roles from syntax and voice."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ..text.argument_words import ADVERBIAL_NOUNS, TIME_NOUNS, is_instrument_noun, parse_word_set
from ..text.heads import (
    Token,
    WordClass,
    classify_tagged_word,
    find_head,
    find_token_index,
    guess_tokens,
    slice_tokens,
)
from ..text.inflections import get_lemmas_by_pos
from .records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT
from .spans import FrameAnnotation, Offsets, TaggedToken

_PERFECT_AUXILIARIES = parse_word_set("have has had having 've 'd")
_PASSIVE_AUXILIARIES = parse_word_set(
    "am is are was were be been being 're 'm get gets got gotten getting"
)
_NOMINATIVE_PRONOUNS = parse_word_set("i he she we they")
_MODALS = parse_word_set("can may might must should could would ought")
_CLAUSE_PREPOSITIONS = parse_word_set("after before since until like for")
_NOMINAL_CLASSES = (
    WordClass.NOUN,
    WordClass.PLURAL,
    WordClass.NAME,
    WordClass.PRONOUN,
    WordClass.DETERMINER,
)
_MAX_AUXILIARY_DISTANCE = 4
_ADJUNCT_FES = parse_word_set(
    """
    Time Duration Frequency Manner Degree Place Distance Iterations Depictive Result Purpose
    Explanation Reason Circumstances Path Means Speed Area Direction Difference
    """
)
_RECIPIENT_FES = parse_word_set(
    "Recipient Addressee Beneficiary Buyer Borrower Student Lessee Offeree Potential_recipient"
)
# As the subject of a verb without an object, these are its patient: `the ice melted`.
_PATIENT_FES = parse_word_set(
    """
    Theme Patient Undergoer Victim Suspect Evaluee Item Attribute Fluid Entity Event Process
    Phenomenon Figure Road Body_part Goods Food Produced_food Whole Whole_patient Parts Explosive
    Emission State_of_affairs Required_situation Hypothetical_event Created_entity
    Product Content Message Text Prisoner Activity Outcome Impactor Impactors Dryee Flammables
    """
)
# Whether these subjects are agents or patients varies with the verb.
_UNDECIDED_SUBJECT_FES = parse_word_set(
    "Goal Location Source Ground Total Protagonist Means Mass_theme"
)
# `by telex` and `by train` name no agent.
_MEANS_FES = parse_word_set("Instrument Medium Vehicle Mode_of_transportation Manner_of_transport")
_LOCATIVE_FES = parse_word_set("Goal Location")
# `"No," said the judge`
_INVERTED_SUBJECT_FES = parse_word_set("Speaker Communicator Sound_source")
_CLAUSE_TYPES = ("Sfin", "Sinterrog", "Swhether", "Sub", "QUO", "VPto")


class Voice(Enum):
    """The grammatical voice of a target verb."""

    ACTIVE = auto()
    PASSIVE = auto()
    UNKNOWN = auto()


class FillerHead(NamedTuple):
    """A filler's head lemma, and its role if that is a common noun and an argument of a verb."""

    head: str | None = None
    role: str | None = None


_NO_HEAD = FillerHead()


class _Phrase(NamedTuple):
    """A filler's tokens, with its function and type: as annotated, or else inferred."""

    fe: str
    rank: int
    tokens: list[Token]
    gf: str | None
    pt: str | None

    @property
    def is_prepositional(self) -> bool:
        return self.pt is not None and self.pt.partition("[")[0] == "PP"

    @property
    def preposition(self) -> str:
        return self.tokens[0].form.lower() if self.is_prepositional and self.tokens else ""

    @property
    def is_second_object(self) -> bool:
        """FrameNet calls the second object of `gave her the book` a dependent NP."""
        return (self.gf, self.pt) == ("Dep", "NP") and self.fe not in _ADJUNCT_FES

    @property
    def is_by_agent(self) -> bool:
        return self.preposition == "by" and self.fe not in _ADJUNCT_FES | _MEANS_FES


def build_tokens(text: str, tags: Iterable[TaggedToken]) -> list[Token]:
    """Return the tokens of English `text`, whose word classes are guessed if it has no `tags`."""
    tokens = [
        Token(start, text[start:stop], classify_tagged_word(text[start:stop], tag))
        for start, stop, tag in tags
        if 0 <= start < stop <= len(text)
    ]
    return sorted(tokens, key=lambda token: token.start) or guess_tokens(text)


def derive_heads_and_roles(
    annotation: FrameAnnotation, tokens: list[Token], is_verb: bool
) -> list[FillerHead]:
    """Return the head of each filler of `annotation` and, if `is_verb`, its role.

    `tokens` are those of the whole sentence. If there are none, no filler has a head.
    """
    heads = [_NO_HEAD] * len(annotation.fillers)
    if not tokens:
        return heads
    phrases = _build_phrases(annotation, tokens)
    arguments = [phrase for phrase in phrases.values() if phrase.rank == 1]
    voice = None
    if is_verb and annotation.target and not _is_modal(tokens, annotation.target[0]):
        voice = _detect_voice(
            tokens,
            target_start=annotation.target[0][0],
            arguments=arguments,
            omits_argument=any(span.null_instantiation == "CNI" for span in annotation.fillers),
        )
    sentence_start = next((token.start for token in tokens if token.form[:1].isalnum()), 0)
    for index, phrase in phrases.items():
        is_nominal = phrase.pt in ("NP", "N", "Poss") or phrase.is_prepositional
        if not is_nominal or not (head := find_head(phrase.tokens, sentence_start)):
            continue
        if phrase.is_prepositional and head.lemma in _NOMINATIVE_PRONOUNS:
            continue  # the subject of a clause: `after she left`
        role = None
        if voice and head.is_common and phrase.rank == 1:
            role = _assign_role(phrase, noun=head.lemma, voice=voice, arguments=arguments)
        heads[index] = FillerHead(head.lemma, role)
    return heads


def _is_modal(tokens: list[Token], offsets: Offsets) -> bool:
    return any(token.form.lower() in _MODALS for token in slice_tokens(tokens, *offsets))


def _build_phrases(annotation: FrameAnnotation, tokens: list[Token]) -> dict[int, _Phrase]:
    """Return the phrase of each filler that has offsets, by its index in `annotation.fillers`."""
    ranks = annotation.get_ranks()
    phrases = {
        index: _Phrase(
            fe=filler.fe,
            rank=ranks[index],
            tokens=slice_tokens(tokens, filler.start, filler.stop),
            gf=filler.gf,
            pt=filler.pt,
        )
        for index, filler in enumerate(annotation.fillers)
        if filler.start is not None and filler.stop is not None
    }
    if annotation.target:
        _infer_missing_syntax(phrases, tokens, target=annotation.target[0])
    return phrases


def _infer_missing_syntax(
    phrases: dict[int, _Phrase], tokens: list[Token], target: Offsets
) -> None:
    """Set the phrase type and function of the first-rank `phrases` without a type, in place."""
    target_start, _ = target
    target_distances = {
        index: abs(phrase.tokens[0].start - target_start)
        for index, phrase in phrases.items()
        if phrase.tokens
        and not phrase.pt
        and phrase.rank == 1
        and phrase.tokens[0].start != target_start
    }
    # Nearest to the target first: the subject, then the first object.
    for index in sorted(target_distances, key=target_distances.__getitem__):
        phrase = phrases[index]
        pt = _infer_phrase_type(phrase)
        gf: str | None = "Dep"
        if pt == "NP" and phrase.fe not in _ADJUNCT_FES:
            # A relative pronoun and its antecedent have one FE, and one function.
            used_functions = {other.gf for other in phrases.values() if other.fe != phrase.fe}
            is_preverbal = phrase.tokens[0].start < target_start
            may_be_subject = is_preverbal or phrase.fe in _INVERTED_SUBJECT_FES
            candidates = ("Ext", "Obj") if may_be_subject else ("Obj",)
            gf = next((name for name in candidates if name not in used_functions), "Dep")
            if is_preverbal and _has_doubtful_function(phrase, gf, tokens, target):
                gf = None
        elif pt == "PP" and phrase.fe in _LOCATIVE_FES and phrase.tokens[0].form == "by":
            pt = "AVP"  # `knelt by the hole` has no agent
        phrases[index] = phrase._replace(gf=gf, pt=pt)


def _has_doubtful_function(
    phrase: _Phrase, function: str, tokens: list[Token], target: Offsets
) -> bool:
    """Return whether word order does not show that a preverbal `phrase` has `function`."""
    if function != "Ext":
        # A fronted phrase is as often a quotation, or the object of a stranded preposition.
        return True
    first_index = find_token_index(tokens, phrase.tokens[0].start)
    if first_index == 0:
        return False
    previous = tokens[first_index - 1]
    word = previous.form.lower()
    is_governed = word in _PASSIVE_AUXILIARIES or (
        previous.word_class == WordClass.PREPOSITION and word not in _CLAUSE_PREPOSITIONS
    )
    target_index = find_token_index(tokens, target[0])
    # `from the passages discussed above` and `there was a woman hired` are reduced relatives.
    return (
        is_governed
        and target_index < len(tokens)
        and tokens[target_index].word_class == WordClass.PAST
        and _find_auxiliary(tokens, target_index) not in _PASSIVE_AUXILIARIES | _PERFECT_AUXILIARIES
    )


def _infer_phrase_type(phrase: _Phrase) -> str:
    words = list(dropwhile(lambda token: token.word_class == WordClass.ADVERB, phrase.tokens))
    if not words:
        return "AVP"
    first, *rest = words
    word = first.form.lower()
    if word == "to" and rest and rest[0].word_class in (WordClass.NOUN, WordClass.VERB):
        # `to leave` and `to charity` differ only in their FE.
        return "PP" if phrase.fe in _RECIPIENT_FES or phrase.fe == "Goal" else "VPto"
    if first.word_class == WordClass.PREPOSITION:
        return "PPing" if rest and rest[0].word_class == WordClass.GERUND else "PP"
    if word in "\"“'‘`":
        return "QUO"
    is_demonstrative = word == "that" and len(rest) == 1
    if first.word_class == WordClass.SUBORDINATOR and rest and not is_demonstrative:
        return "Sfin"
    if word in _NOMINATIVE_PRONOUNS and rest:
        return "Sfin"
    if _starts_verb_phrase(first, rest):
        return "VPbrst"
    main_clause = takewhile(lambda token: token.word_class != WordClass.SUBORDINATOR, words)
    if first.word_class == WordClass.GERUND or any(map(_is_finite_verb, main_clause)):
        return "Sfin"
    if phrase.fe in ("Manner", "Degree", "Depictive", "Result"):
        return "AVP"
    # Without a head, `renowned` or `aside` would make an intransitive verb look transitive.
    has_nominal = any(
        token.word_class in _NOMINAL_CLASSES or token.form[:1].isdigit() for token in words
    )
    return "NP" if has_nominal or word in ("that", "which", "who", "whom", "what") else "AVP"


def _starts_verb_phrase(first: Token, rest: list[Token]) -> bool:
    """Return whether `first` is a verb: `help [save the dolphins]`, `avoid [sitting down]`."""
    if not rest or not first.form.islower() or "v" not in get_lemmas_by_pos(first.form):
        return False
    return first.form.endswith("ing") or rest[0].word_class == WordClass.DETERMINER


def _is_finite_verb(token: Token) -> bool:
    return token.word_class == WordClass.VERB and not token.form.endswith(("ing", "en"))


def _detect_voice(
    tokens: list[Token], target_start: int, arguments: list[_Phrase], omits_argument: bool
) -> Voice:
    """Return the voice of the verb at the offset `target_start`.

    Taggers confuse past tense and participle, so the construction overrides the tag.
    `omits_argument` is true of an annotation with a CNI, as the agent of a bare passive is.
    """
    index = find_token_index(tokens, target_start)
    if index == len(tokens):
        return Voice.UNKNOWN
    verb = tokens[index]
    form = verb.form.lower()
    has_object = any(phrase.gf == "Obj" for phrase in arguments)
    auxiliary = _find_auxiliary(tokens, index)
    is_present = form.endswith("ing") or (form.endswith("s") and not form.endswith("ss"))
    is_past = verb.word_class in (WordClass.PARTICIPLE, WordClass.PAST) or form.endswith("ed")
    if auxiliary in _PASSIVE_AUXILIARIES and not is_present:
        return Voice.PASSIVE
    if auxiliary in _PERFECT_AUXILIARIES:
        return Voice.ACTIVE
    if not is_present and not has_object and any(phrase.is_by_agent for phrase in arguments):
        return Voice.PASSIVE
    if has_object:
        # `the children given sweets`
        is_reduced = verb.word_class == WordClass.PARTICIPLE and omits_argument
        return Voice.UNKNOWN if is_reduced else Voice.ACTIVE
    if omits_argument:
        # In `easy to read` and `needs washing` the subject is no agent either.
        return Voice.PASSIVE if is_past else Voice.UNKNOWN
    if is_past and any(phrase.is_second_object for phrase in arguments):
        return Voice.UNKNOWN  # `the place labelled a ghetto`
    if is_past and verb.word_class != WordClass.PAST:
        return Voice.UNKNOWN
    if is_past and _modifies_subject(tokens, index, arguments):
        return Voice.UNKNOWN
    return Voice.ACTIVE


def _find_auxiliary(tokens: list[Token], verb_index: int) -> str:
    """Return the word before the verb and its adverbs, in lower case."""
    for token in reversed(tokens[max(verb_index - _MAX_AUXILIARY_DISTANCE, 0) : verb_index]):
        form = token.form.lower()
        if token.word_class != WordClass.ADVERB and form not in ("all", "both", "n't"):
            return form
    return ""


def _modifies_subject(tokens: list[Token], verb_index: int, arguments: list[_Phrase]) -> bool:
    """Return whether a finite verb follows the verb's phrases: `the man robbed today is ill`."""
    starts = [token.start for phrase in arguments for token in phrase.tokens[-1:]]
    next_index = find_token_index(tokens, max([tokens[verb_index].start, *starts])) + 1
    for token in tokens[next_index:]:
        if token.word_class != WordClass.ADVERB:
            return token.word_class in (WordClass.VERB, WordClass.PAST)
    return False


def _assign_role(phrase: _Phrase, noun: str, voice: Voice, arguments: list[_Phrase]) -> str | None:
    if phrase.is_prepositional:
        return _assign_oblique_role(phrase, noun, voice) if phrase.gf == "Dep" else None
    if phrase.pt != "NP" or (noun in TIME_NOUNS and phrase.fe in _ADJUNCT_FES):
        return None
    if phrase.gf == "Ext" and voice != Voice.PASSIVE:
        return _assign_subject_role(phrase, voice, arguments)
    others = [other for other in arguments if other is not phrase]
    if phrase.is_second_object:
        has_recipient = any(
            other.fe in _RECIPIENT_FES and other.gf in ("Obj", "Ext") for other in others
        )
        return PATIENT if has_recipient else None
    if phrase.gf not in ("Ext", "Obj"):
        return None
    has_theme = any(
        other.is_second_object or other.gf == "Obj" for other in others if other.fe != phrase.fe
    )
    has_message = any(other.fe == "Message" and other.pt in _CLAUSE_TYPES for other in others)
    return RECIPIENT if phrase.fe in _RECIPIENT_FES and (has_theme or has_message) else PATIENT


def _assign_subject_role(phrase: _Phrase, voice: Voice, arguments: list[_Phrase]) -> str | None:
    """Return the role of the subject of a verb that is not known to be passive."""
    has_object = any(other.gf == "Obj" for other in arguments)
    if not has_object and phrase.fe in _PATIENT_FES:
        return PATIENT
    if voice == Voice.UNKNOWN or (not has_object and phrase.fe in _UNDECIDED_SUBJECT_FES):
        return None
    return AGENT


def _assign_oblique_role(phrase: _Phrase, noun: str, voice: Voice) -> str | None:
    if voice == Voice.PASSIVE and phrase.is_by_agent:
        return AGENT
    if phrase.fe == "Instrument":
        return INSTRUMENT if is_instrument_noun(noun) else None
    if phrase.fe == "Place":
        return None if noun in ADVERBIAL_NOUNS else LOCATION
    return RECIPIENT if phrase.fe in _RECIPIENT_FES and phrase.preposition == "to" else None
