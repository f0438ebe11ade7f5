"""Validating curators' choices and converting them to log events."""

import getpass
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ..db.engine import Store
from ..db.records import Resource
from ..errors import NotFoundError, UsageError
from ..framenet.annotation_markup import validate_example, validate_text
from ..framenet.entries import UnitEntry, get_sense_label
from ..framenet.overlay.log_reader import read_items
from ..framenet.overlay.records import ACCEPT, RETRACT, VERDICTS, Choice, DecisionEvent, Example
from ..framenet.queries.frames import (
    find_units,
    list_element_names,
    read_release_units,
    resolve_frame_name,
)
from ..framenet.validation.annotation_rules import SyntaxChecker, check_target
from ..framenet.validation.records import ERROR
from ..messages import Option, Remedy
from ..proposals.queries import (
    find_parts_of_speech,
    find_wordnet_spellings,
    read_candidate_provenance,
    read_word_predictions,
)
from ..proposals.runs import find_stored_run
from ..text.spelling_variants import has_capitalized_nouns
from ..text.words import Word, check_single_word, normalize, parse_word, split_pos

MAX_NAME_LENGTH = 200
# Only nouns and adjectives, such as `Dutch.a`, may have capitals.
_CAPITALIZABLE_POS = "n", "a"


class _ResolvedWord(NamedTuple):
    """An LU's name, with its id in the release or the model run that proposed it."""

    lu: str
    word: Word
    lu_id: int | None = None
    run: str | None = None
    probability: float | None = None


def resolve_curator(name: str | None) -> str:
    """Return `name`, else the value of FRAMELEX_CURATOR, else the login name, validated."""
    try:
        curator = name or os.environ.get("FRAMELEX_CURATOR") or getpass.getuser()
    except (KeyError, OSError) as error:
        remedy = Remedy(t"Give {Option('curator')}.")
        raise UsageError("There is no login name to sign with.", remedy) from error
    return validate_name(curator, "curator's name")


def validate_name(text: str, field_name: str) -> str:
    """Return `text` with its white space collapsed. Errors refer to it as `field_name`."""
    name = " ".join(validate_text(text, field_name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UsageError(
            f"The {field_name} must have 1 to {MAX_NAME_LENGTH} characters, got {len(name)}."
        )
    return name


def deduplicate_examples(examples: Iterable[Example]) -> list[Example]:
    """Return `examples` with only the last one of each sentence and target."""
    unique_examples = {(example.sentence, tuple(example.target)): example for example in examples}
    return list(unique_examples.values())


class DecisionValidator:
    """Validates choices against `release`, caching what it reads of each frame."""

    def __init__(self, store: Store, release: Resource) -> None:
        self._store = store
        self._release = release
        self._syntax_checker = SyntaxChecker(store, release)
        self.pending_parents: dict[str, Sequence[str]] = {}
        """The parents of each frame that the current action defines."""
        self._pending_frames: dict[str, str] = {}
        self._frame_names: dict[str, str] = {}
        self._unit_indexes: dict[str, dict[str | Word, list[UnitEntry]]] = {}
        self._element_names: dict[str, list[str]] = {}
        self._provenance: dict[str, dict[Word, tuple[str, float]]] = {}

    @cached_property
    def _run(self) -> Resource | None:
        return find_stored_run(self._store, self._release)

    def register_pending_frame(
        self, frame: str, parents: Sequence[str], elements: Sequence[str]
    ) -> None:
        """Make `frame`, which the current action defines, resolvable with its `elements`."""
        self._pending_frames[normalize(frame)] = frame
        self._element_names[frame] = list(elements)
        self.pending_parents[frame] = parents

    def resolve_frame(self, name: str) -> str:
        """Return the canonical spelling of the frame `name`, or raise NotFoundError."""
        if name not in self._frame_names:
            pending_name = self._pending_frames.get(normalize(name))
            self._frame_names[name] = pending_name or resolve_frame_name(
                self._store, self._release, validate_name(name, "frame's name")
            )
        return self._frame_names[name]

    def get_element_names(self, frame: str) -> list[str]:
        """Return the names of the frame elements of `frame`."""
        if frame not in self._element_names:
            self._element_names[frame] = list_element_names(self._store, self._release, frame)
        return self._element_names[frame]

    def build_event(self, choice: Choice, curator: str) -> DecisionEvent:
        """Return `choice` as an event of `curator`, with resolved names and validated text."""
        if choice.verdict not in VERDICTS:
            raise NotFoundError.from_suggestions("verdict", choice.verdict, VERDICTS)
        has_content = choice.definition.strip() or choice.clears_definition or choice.examples
        if choice.verdict != ACCEPT and has_content:
            raise UsageError(f"Only an accepted word has a definition or examples: {choice.word}.")
        frame = self.resolve_frame(choice.frame)
        word = self._resolve_word(frame, validate_name(choice.word, "word"), choice.verdict)
        elements = self.get_element_names(frame) if choice.examples else []
        examples = [validate_example(example, elements) for example in choice.examples]
        return DecisionEvent(
            frame=frame,
            lu=word.lu,
            word=word.word,
            sense=get_sense_label(word.lu),
            verdict=choice.verdict,
            curator=curator,
            reason=validate_text(choice.reason, "reason"),
            definition=validate_text(choice.definition, "definition"),
            clears_definition=choice.clears_definition and not choice.definition.strip(),
            examples=deduplicate_examples(examples),
            lu_id=word.lu_id,
            run=word.run,
            probability=word.probability,
            state_token=choice.state_token,
        )

    def check_examples(self, event: DecisionEvent) -> None:
        """Raise UsageError if an example of `event` has an unknown label or another word as target.

        This is for new input only: a logged or moved example is kept, and validation reports it.
        """
        for example in event.examples:
            violations = [
                *self._syntax_checker.check_labels(example),
                *check_target(example, event.word, self._release.language),
            ]
            if messages := [item.message for item in violations if item.severity == ERROR]:
                problems = " ".join(dict.fromkeys(messages))
                raise UsageError(f"The example '{example.sentence}' is invalid. {problems}")

    def check_verdict(self, event: DecisionEvent) -> None:
        """Raise an error if `event` rejects or defers a release's LU, or retracts a non-LU."""
        if event.in_release and event.verdict not in (ACCEPT, RETRACT):
            raise UsageError(
                f"{event.lu} is an LU of {event.frame} in the release. To take it out, retract it."
            )
        if event.verdict == RETRACT and not event.in_release:
            items = read_items(self._store, self._release, event.frame, event.word)
            verdicts = {
                verdict
                for item in items
                if item.sense == event.sense
                for verdict in item.verdicts.values()
            }
            if not verdicts & {ACCEPT, RETRACT}:
                names = (unit.lu for unit in find_units(self._store, self._release, event.frame))
                raise NotFoundError.from_suggestions(f"LU of {event.frame} called", event.lu, names)

    def find_unknown_words(self, events: Sequence[DecisionEvent]) -> list[str]:
        """Return the new one-word LUs in `events` that are outside a trained model's vocabulary."""
        additions = [
            event
            for event in events
            if event.verdict == ACCEPT
            and not (event.in_release or event.run or " " in event.word.lemma)
        ]
        if not additions or not self._run:
            return []
        pos_by_lemma = find_parts_of_speech(
            self._store, self._run, (event.word for event in additions)
        )
        return [event.lu for event in additions if event.word.lemma not in pos_by_lemma]

    def find_unit_id(self, frame: str, lu: str) -> int | None:
        """Return the id of the release's LU of `frame` that is named `lu`, retracted or not."""
        units = self._get_unit_index(frame).get(normalize(lu))
        return units[0].lu_id if units else None

    def _get_unit_index(self, frame: str) -> dict[str | Word, list[UnitEntry]]:
        """Return the release's LUs of `frame`, retracted or not, by normalized name and by word."""
        if frame not in self._unit_indexes:
            index: dict[str | Word, list[UnitEntry]] = defaultdict(list)
            for unit in read_release_units(self._store, self._release, frame):
                index[normalize(unit.lu)].append(unit)
                index[Word(unit.lemma, unit.pos)].append(unit)
            self._unit_indexes[frame] = index
        return self._unit_indexes[frame]

    def _find_release_unit(self, frame: str, name: str) -> UnitEntry | None:
        """Return the release's LU of `frame` called `name`, else the only one with its word."""
        index = self._get_unit_index(frame)
        word = parse_word(name)
        if exact_matches := index.get(normalize(name)):
            return min(exact_matches, key=lambda unit: unit.lu != name)
        sense = get_sense_label(name)
        matches = [unit for unit in index.get(word, ()) if sense in ("", get_sense_label(unit.lu))]
        if len(matches) > 1:
            names = " and ".join(unit.lu for unit in matches)
            raise UsageError(f"{frame} has {names}. Name one of them.")
        return matches[0] if matches else None

    def _resolve_word(self, frame: str, name: str, verdict: str) -> _ResolvedWord:
        """Return the release's LU that `name` denotes in `frame`, or else a new LU."""
        if unit := self._find_release_unit(frame, name):
            return _ResolvedWord(lu=unit.lu, word=Word(unit.lemma, unit.pos), lu_id=unit.lu_id)
        check_single_word(name)
        word = parse_word(name)
        spelling, pos = split_pos(name)
        if not pos:
            raise UsageError(f"Give '{name}' its part of speech, as in {name}.v or {name}.n.")
        if not word.lemma:
            raise UsageError(f"'{name}' has no word before its part of speech.")
        if frame not in self._provenance:
            self._provenance[frame] = read_candidate_provenance(self._store, self._release, frame)
        provenance = self._provenance[frame].get(word)
        run, probability = provenance or self._find_prediction(frame, word)
        # A listed candidate is in lower case, so its capitals come from autocorrection.
        is_capitalized_noun = pos == "n" and has_capitalized_nouns(self._release.language)
        is_autocorrected = provenance and (spelling.isupper() or not is_capitalized_noun)
        if pos not in _CAPITALIZABLE_POS or is_autocorrected:
            spelling = spelling.lower()
        if run and verdict == ACCEPT and pos in _CAPITALIZABLE_POS and spelling == word.lemma:
            spelling = self._restore_capitals(word, is_capitalized_noun)
        spelling = " ".join(spelling.replace("_", " ").split())
        return _ResolvedWord(lu=f"{spelling}.{pos}", word=word, run=run, probability=probability)

    def _restore_capitals(self, word: Word, is_capitalized_noun: bool) -> str:
        """Return the dictionary spelling of the lower-case `word`, such as `Irish` or `Haus`."""
        spellings = find_wordnet_spellings(self._store, self._release.language, word)
        if spellings and not any(spelling.islower() for spelling in spellings):
            return spellings[0]
        if is_capitalized_noun and " " not in word.lemma:
            return word.lemma.capitalize()
        return word.lemma

    def _find_prediction(self, frame: str, word: Word) -> tuple[str | None, float | None]:
        """Return the run and probability of a `word` that is not in `frame`'s stored candidates.

        `assign` may have proposed it, or accepted LUs may have raised its rank.
        """
        if run := self._run:
            for word_prediction in read_word_predictions(self._store, run, [word]).values():
                for prediction in word_prediction.frame_predictions:
                    if prediction.frame == frame:
                        return run.version, prediction.probability
        return None, None
