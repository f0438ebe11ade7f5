"""Extracting role fillers from dependency parses, in Universal Dependencies or spaCy labels."""

import re
from collections.abc import Iterator

from ..corpora.records import CorpusSentence
from ..framenet.records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT
from ..text.argument_words import (
    ADVERBIAL_NOUNS,
    COPULAR_VERBS,
    INSTRUMENT_VERBS,
    LOCATION_NOUNS,
    RECIPIENT_VERBS,
    TIME_NOUNS,
    TRANSPARENT_NOUNS,
    is_attested_lemma,
    is_filler_noun,
    is_instrument_noun,
    parse_word_set,
)
from ..text.lemmatizer import lemmatize
from ..text.pos_tags import to_universal_tag
from ..text.words import get_base_language, normalize
from .records import Mention, VerbLinking

# Any other label is reduced to its part before the colon.
_RELATION_BY_LABEL = {
    "nsubj:pass": "nsubj:pass",
    "nsubjpass": "nsubj:pass",
    "aux:pass": "aux:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "iobj",
    "compound:prt": "prt",
    "acl:relcl": "relcl",
    "rcmod": "relcl",
    "obl:agent": "agent",
    "nmod:agent": "agent",
}
_RELATIVE_PRONOUNS = parse_word_set("who whom which that")
_LOCATIVE_PREPOSITIONS = parse_word_set("in at on inside outside near aboard beneath")
_QUOTATION_MARKS = frozenset({'"', "''", "”", "!", "?"})
_PARTITIVE_TAGS = ("NUM", "DET", "PRON", "ADJ")
_PRESENT_TAGS = ("VB", "VBP", "VBZ", "VBG")
# In tokens. The parser's attachments over a greater distance are unreliable.
_MAX_CONJUNCT_DISTANCE = 4
_MAX_ARGUMENT_DISTANCE = 7
_MAX_RELATIVE_PRONOUN_DISTANCE = 2
# Parsers are trained on present-day English.
_ARCHAIC_WORD = re.compile(r"thou|thee|thy|ye|unto|hath|doth|shalt|spake|\w{3,}[^eit]eth|\w+['’]d")
_RAISING_VERBS = parse_word_set("appear begin cease continue happen look prove start")
# The object of these is the subject of their infinitive: `urged the crowd to leave`.
_OBJECT_CONTROL_VERBS = parse_word_set(
    """
    advise allow ask cause compel convince enable encourage expect force help invite let order
    permit persuade require teach tell urge want
    """
)


class DependencyParse:
    """The dependency tree of `sentence`, in `language`. Token indexes start at 0."""

    def __init__(self, sentence: CorpusSentence, language: str) -> None:
        self._sentence = sentence
        self._language = get_base_language(language)
        self.is_english = self._language == "en"
        self._forms = [token[0].lower() for token in sentence.tokens]
        self._universal_tags = [
            upos or to_universal_tag(tag, form) for form, _, upos, tag in sentence.tokens
        ]
        self._heads = [head - 1 for head in sentence.heads]
        self._relations = [
            _RELATION_BY_LABEL.get(label) or label.partition(":")[0] for label in sentence.relations
        ]
        self._children: list[dict[str, list[int]]] = [{} for _ in sentence.tokens]
        for index, head in enumerate(self._heads):
            if head >= 0:
                self._children[head].setdefault(self._relations[index], []).append(index)

    def is_verb(self, index: int) -> bool:
        """Return whether token `index` is a lexical verb."""
        return self._universal_tags[index] == "VERB" and self._forms[index][:1].isalpha()

    def get_verb_lemma(self, index: int) -> str:
        """Return the lemma of token `index` with its particle: `give up`, or German `aufgeben`."""
        lemma = self._get_lemma(index, "v")
        particles = self._get_children(index, "prt")
        if not particles:
            return lemma
        particle = self._forms[particles[0]]
        if self._language in ("de", "nl"):
            return particle + lemma.removeprefix(particle)
        return f"{lemma} {particle}"

    def get_noun_lemma(self, index: int) -> str | None:
        """Return the lemma of the common noun that token `index` is or governs, or None."""
        index = self._skip_preposition(index)
        if self._universal_tags[index] != "NOUN" or not self._forms[index][:1].isalpha():
            return None
        lemma = self._get_lemma(index, "n")
        if not self.is_english:
            return lemma
        is_initial = not any(form[:1].isalnum() for form in self._forms[:index])
        return lemma if is_filler_noun(self._sentence.tokens[index][0], lemma, is_initial) else None

    def get_preposition(self, index: int, verb_index: int) -> str:
        """Return the preposition that marks token `index` as an argument of `verb_index`, or ""."""
        if self._get_children(index, "pobj"):
            return self._forms[index]
        markers = self._get_children(index, "case") if self._heads[index] == verb_index else []
        return self._forms[markers[0]] if markers else ""

    def is_participant(self, index: int, verb_index: int) -> bool:
        """Return whether token `index`, a labelled argument of `verb_index`, is a participant.

        It is not in `said it was a trap`, `is considered a hero` or `the man began to run`.
        """
        if self._get_children(index, "cop") and self._heads[verb_index] != index:
            return False
        if self._relations[index] == "xcomp" and self._heads[index] == verb_index:
            return False
        is_raising = self.is_english and self.get_verb_lemma(verb_index) in _RAISING_VERBS
        return not (is_raising and self._get_children(verb_index, "xcomp"))

    def find_content_word(self, index: int) -> int:
        """Return the index of `mice` for the `index` of `lots` or `with` in `with lots of mice`."""
        index = self._skip_preposition(index)
        is_partitive = (
            self._universal_tags[index] in _PARTITIVE_TAGS
            or self._get_lemma(index, "n") in TRANSPARENT_NOUNS
        )
        if is_partitive:
            for preposition, phrase in self._find_prepositional_phrases(index, "nmod"):
                if preposition == "of" and phrase > index:
                    return self.find_content_word(phrase)
        return index

    def extract_mentions(self, linking: VerbLinking) -> Iterator[Mention]:
        """Yield each verb's noun fillers, with the roles that dependencies and `linking` imply."""
        if self.is_english and any(map(_ARCHAIC_WORD.fullmatch, self._forms)):
            return
        for verb_index in range(len(self._heads)):
            if not self.is_verb(verb_index) or (verb := self.get_verb_lemma(verb_index)) == "be":
                continue
            role_by_filler = {
                filler: role
                for role, argument in self._find_arguments(verb_index, verb, linking)
                for filler in self._resolve_fillers(argument, verb_index)
            }
            for filler, role in role_by_filler.items():
                noun = self.get_noun_lemma(filler)
                if noun and self._is_reliable(verb_index, role, noun_index=filler, noun=noun):
                    yield Mention(verb, role, noun, sentence=self._sentence.text)

    def _get_children(self, index: int, *relations: str) -> list[int]:
        return [child for name in relations for child in self._children[index].get(name, ())]

    def _get_lemma(self, index: int, pos: str) -> str:
        form, lemma, _, _ = self._sentence.tokens[index]
        return normalize(lemma) or lemmatize(form, pos, self._language)

    def _skip_preposition(self, index: int) -> int:
        """Return the object of token `index` if it is a preposition in spaCy's scheme."""
        objects = self._children[index].get("pobj")
        return objects[0] if objects else index

    def _is_reliable(self, verb_index: int, role: str, noun_index: int, noun: str) -> bool:
        """Return False for the configurations that are often a wrong parse or role."""
        if not self.is_english:
            return not (role in (INSTRUMENT, LOCATION) and noun in ADVERBIAL_NOUNS)
        verb = self.get_verb_lemma(verb_index)
        distance = noun_index - verb_index
        if verb in COPULAR_VERBS or abs(distance) > _MAX_ARGUMENT_DISTANCE:
            return False
        if not (is_attested_lemma(noun, "n") and is_attested_lemma(verb.partition(" ")[0], "v")):
            return False
        if lemmatize(self._forms[noun_index], "n") != noun:
            return False
        if role == AGENT and distance > 0 and noun in ADVERBIAL_NOUNS:  # `by the end of May`
            return False
        # `"A dance!" cried Ann`
        if distance < 0 and _QUOTATION_MARKS.intersection(self._forms[noun_index:verb_index]):
            return False
        if distance > 0 and self._relations[noun_index].startswith("nsubj") and verb != "say":
            return False
        if verb == "have" and self._get_children(verb_index, "xcomp"):  # `had to pay`
            return False
        # In lowercased text, a singular without a determiner is often a name.
        is_singular = self._forms[noun_index] == noun
        is_bare = is_singular and not self._get_children(noun_index, "det", "poss", "nmod")
        if is_bare and self._sentence.text.islower():
            return False
        if role == LOCATION and noun not in LOCATION_NOUNS:
            return False
        if role == INSTRUMENT and not is_instrument_noun(noun):
            return False
        if role == RECIPIENT and verb not in RECIPIENT_VERBS:
            return False
        # `left last week`
        return noun not in TIME_NOUNS or verb in ("spend", "waste")

    def _find_arguments(
        self, verb_index: int, verb: str, linking: VerbLinking
    ) -> Iterator[tuple[str, int]]:
        """Yield the role and the token index of each argument of the verb."""
        subjects, is_passive = self._find_subjects(verb_index)
        objects = self._get_children(verb_index, "obj")
        if not objects and not is_passive:
            objects = self._find_implicit_objects(verb_index, subjects)
        indirect_objects = self._get_children(verb_index, "iobj")
        has_clause = bool(self._get_children(verb_index, "ccomp", "xcomp"))
        has_addressee = verb in linking.addressing and has_clause and not indirect_objects
        if is_passive:
            subject_role = RECIPIENT if objects or has_addressee else PATIENT
        else:
            is_intransitive = not objects and not self._get_children(verb_index, "ccomp")
            subject_role = PATIENT if verb in linking.unaccusative and is_intransitive else AGENT
        object_role = RECIPIENT if has_addressee else PATIENT
        yield from ((subject_role, index) for index in subjects)
        yield from ((object_role, index) for index in objects)
        yield from ((RECIPIENT, index) for index in indirect_objects)
        # With an active subject, a by-phrase is no agent: `the men worked by lanterns`.
        if not self._get_children(verb_index, "nsubj"):
            yield from ((AGENT, index) for index in self._get_children(verb_index, "agent"))

        for preposition, phrase in self._find_prepositional_phrases(verb_index, "obl", "nmod"):
            if preposition == "by" and is_passive:
                yield AGENT, phrase
            elif preposition == "to" and phrase > verb_index and (objects or is_passive):
                yield RECIPIENT, phrase
            elif preposition == "with" and verb in INSTRUMENT_VERBS and objects:
                yield INSTRUMENT, phrase
            elif preposition in _LOCATIVE_PREPOSITIONS:
                yield LOCATION, phrase

        # `used a spoon to stir it`
        head = self._heads[verb_index]
        markers = self._get_children(verb_index, "aux", "mark")
        is_infinitive = any(self._forms[marker] == "to" for marker in markers)
        if is_infinitive and head >= 0 and self.get_verb_lemma(head) == "use":
            instruments = self._get_children(head, "obj", "nsubj:pass")
            yield from ((INSTRUMENT, index) for index in instruments)

    def _find_subjects(self, verb_index: int) -> tuple[list[int], bool]:
        """Return the verb's overt or inherited subjects, and whether it is passive."""
        subjects = self._get_children(verb_index, "nsubj", "nsubj:pass")
        relation = self._relations[verb_index]
        head = self._heads[verb_index]
        form = self._forms[verb_index]
        tag = self._sentence.tokens[verb_index][3]
        auxiliaries = [self._get_lemma(aux, "v") for aux in self._get_children(verb_index, "aux")]
        is_bare = not self._get_children(verb_index, "aux", "aux:pass", "mark")
        is_participle = tag == "VBN" or (tag != "VBD" and form.endswith("ed"))
        is_passive = bool(self._get_children(verb_index, "nsubj:pass", "aux:pass", "agent"))
        if self.is_english and is_participle and auxiliaries[-1:] in (["be"], ["get"]):
            is_passive = True

        if subjects and self.is_english and tag == "VBN" and not (auxiliaries or is_passive):
            return [], False  # a headline's passive, or a mistagged past tense
        if subjects or head < 0:
            return subjects, is_passive
        if relation in ("xcomp", "ccomp") and is_bare and is_participle and self.is_english:
            is_passive = True  # `got arrested`, `had the car washed`
        if relation in ("acl", "relcl") and is_bare:  # a reduced relative
            is_present = tag in _PRESENT_TAGS or form.endswith("ing")
            return [head], is_passive or is_participle or (self.is_english and not is_present)

        # Recursing only to a preceding head terminates even if the parse has a cycle.
        if not (head < verb_index and self.is_verb(head)):
            return [], is_passive
        if relation == "conj":
            shared_subjects, is_head_passive = self._find_subjects(head)
            return shared_subjects, is_passive or (is_head_passive and is_bare and is_participle)
        if relation == "xcomp" and (head_verb := self.get_verb_lemma(head)) != "use":
            controllers = self._get_children(head, "iobj", "obj")[:1]
            if controllers and self.is_english and not is_passive:
                return (controllers if head_verb in _OBJECT_CONTROL_VERBS else []), False
            return controllers or self._find_subjects(head)[0], is_passive
        return [], is_passive

    def _find_implicit_objects(self, verb_index: int, subjects: list[int]) -> list[int]:
        """Return the object in `the book she wrote`, or of `caught` in `caught and ate fish`."""
        if self._get_children(verb_index, "ccomp", "xcomp"):
            return []
        head = self._heads[verb_index]
        is_relative_clause = self._relations[verb_index] == "relcl" and head >= 0
        if is_relative_clause and subjects and head not in subjects:
            # In `the town where she lives` and `the man she spoke to`, the gap is not the object.
            has_subject_gap = any(self._forms[index] in _RELATIVE_PRONOUNS for index in subjects)
            has_oblique_gap = any(
                index < subjects[0] or self._is_stranded_preposition(index)
                for index in self._get_children(verb_index, "advmod", "obl", "prep")
            )
            if has_subject_gap or has_oblique_gap or self.get_noun_lemma(head) in ADVERBIAL_NOUNS:
                return []
            return [head]
        adjacent_conjunct = verb_index + 2
        if adjacent_conjunct in self._get_children(verb_index, "conj"):
            return self._get_children(adjacent_conjunct, "obj")
        return []

    def _is_stranded_preposition(self, index: int) -> bool:
        return self._universal_tags[index] == "ADP" and not self._children[index]

    def _find_prepositional_phrases(self, index: int, *relations: str) -> Iterator[tuple[str, int]]:
        """Yield each preposition and its phrase's head: the noun in UD, itself in spaCy."""
        for preposition in self._get_children(index, "prep"):
            yield self._forms[preposition], preposition
        for noun in self._get_children(index, *relations):
            if markers := self._get_children(noun, "case"):
                yield self._forms[markers[0]], noun

    def _resolve_fillers(self, index: int, verb_index: int) -> list[int]:
        """Return the antecedent or content word of the argument `index`, and its conjuncts."""
        index = self._skip_preposition(index)
        head = self._heads[verb_index]
        modifies_noun = self._relations[verb_index] in ("relcl", "acl") and head >= 0
        if modifies_noun and self._is_relative_pronoun(index, verb_index):
            index = head
        fillers = [self.find_content_word(index)]
        if index != head:
            # The list grows during the loop, which follows chains of conjuncts.
            for filler in fillers:
                fillers += [
                    conjunct
                    for conjunct in self._get_children(filler, "conj")
                    if 0 < conjunct - filler <= _MAX_CONJUNCT_DISTANCE
                ]
        return fillers

    def _is_relative_pronoun(self, index: int, verb_index: int) -> bool:
        if self.is_english:
            return self._forms[index] in _RELATIVE_PRONOUNS and index < verb_index
        # In other languages, it is the pronoun that opens the clause.
        is_pronoun = self._universal_tags[index] == "PRON"
        return is_pronoun and 0 < index - self._heads[verb_index] <= _MAX_RELATIVE_PRONOUN_DISTANCE
