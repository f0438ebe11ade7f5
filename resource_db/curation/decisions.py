"""Making and undoing decisions."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import FramelexError, NotFoundError, UsageError
from ..framenet.annotation_markup import validate_example, validate_text
from ..framenet.entries import UnitEntry, get_sense_label
from ..framenet.overlay.example_provenance import inherit_provenance
from ..framenet.overlay.log_reader import (
    DecisionFilters,
    get_last_id,
    get_state_token,
    read_decisions,
    read_items,
    read_release_sentences,
)
from ..framenet.overlay.log_undo import undo_rows
from ..framenet.overlay.log_writer import begin_action
from ..framenet.overlay.records import (
    ACCEPT,
    CONFLICT,
    DEFERRED,
    REJECT,
    REJECTED,
    RETRACT,
    Choice,
    Decision,
    DecisionEvent,
    Example,
)
from ..framenet.queries.annotations import AnnotationFilter, find_annotated_sentences
from ..framenet.queries.frames import find_units
from ..messages import Command, Message, Option, Remedy
from ..progress import Reporter
from ..proposals.records import CandidateFilters
from ..proposals.runs import find_stored_run
from .validation import DecisionValidator, deduplicate_examples, resolve_curator

_MAX_LISTED_WORDS = 10


def record_decisions(
    store: Store,
    reporter: Reporter,
    choices: Iterable[Choice],
    curator: str | None,
    settles: bool = False,
) -> list[Decision]:
    """Validate `choices`, log those that change anything as one action, and return the new rows.

    `curator` defaults as in `resolve_curator`. With `settles`, they override earlier votes.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    validator = DecisionValidator(store, release)
    curator = resolve_curator(curator)
    events = []
    for choice in choices:
        event = validator.build_event(choice, curator)
        validator.check_verdict(event)
        validator.check_examples(event)
        if changes_release(store, reporter, release, event):
            examples = inherit_provenance(store, release, event, event.examples, is_edit=True)
            events.append(replace(event, settles=settles, examples=examples))
    if unknown_words := validator.find_unknown_words(events):
        remedy = Remedy(t"If misspelt, {Command('undo')}.")
        words = ", ".join(unknown_words[:_MAX_LISTED_WORDS])
        reporter.note(Message(f"No resource knows {words}.", remedy))
    return _append_events(store, reporter, release, events)


def resolve_state_token(store: Store, frame: str | None, word: str | None) -> int:
    """Return the id of the last log row on `word` in `frame`, or on anything if they are None."""
    release = require_resource(store, ResourceKind.FRAMENET)
    if frame is None or word is None:
        return get_last_id(store)
    event = DecisionValidator(store, release).build_event(Choice(frame, word, ACCEPT), curator="")
    return get_state_token(store, release, frame=event.frame, word=event.word, sense=event.sense)


def changes_release(
    store: Store, reporter: Reporter, release: Resource, event: DecisionEvent
) -> bool:
    """Return False, with a note, if `event` only confirms an undecided LU of the release."""
    if not event.in_release or event.verdict != ACCEPT or event.examples:
        return True
    items = read_items(store, release, event.frame, event.word)
    if any(item.sense == event.sense for item in items):
        return True
    if event.definition or event.clears_definition:
        unit = _find_unit(store, release, event)
        if unit is None or unit.definition.strip() != event.definition:
            return True
    reporter.note(f"{event.lu} is already an LU of {event.frame}.")
    return False


def _find_unit(store: Store, release: Resource, event: DecisionEvent) -> UnitEntry | None:
    """Return the LU of the expanded lexicon that `event` decides on."""
    units = find_units(store, release, event.frame, event.word)
    return next((unit for unit in units if get_sense_label(unit.lu) == event.sense), None)


def _append_events(
    store: Store, reporter: Reporter, release: Resource, events: list[DecisionEvent]
) -> list[Decision]:
    with begin_action(store, release) as log:
        log.append(events)
    return read_logged_decisions(store, reporter, release, log.written_ids)


def read_logged_decisions(
    store: Store, reporter: Reporter, release: Resource, ids: Sequence[int]
) -> list[Decision]:
    """Return the log rows with `ids`, oldest first, and report any that are in a conflict."""
    if not ids:
        return []
    decisions = read_decisions(store, release, DecisionFilters(ids=ids))[::-1]
    conflicts = {
        f"{decision.lu} in {decision.frame}"
        for decision in decisions
        if decision.status == CONFLICT
    }
    if conflicts:
        subject = conflicts.pop() if len(conflicts) == 1 else f"{len(conflicts)} words"
        remedy = Remedy(t"See {Command('conflicts')}.")
        reporter.note(Message(f"Curators disagree on {subject}.", remedy))
    return decisions


def move_unit(
    store: Store,
    reporter: Reporter,
    word: str,
    source: str,
    target: str,
    reason: str,
    definition: str,
    curator: str | None,
    element_mapping: Mapping[str, str],
    state_token: int | None,
) -> list[Decision]:
    """Retract or reject `word` in the frame `source`, and accept it in `target`, as one action.

    The LU's annotations move with it. `element_mapping` maps FE names of `source` to those of
    `target`, where they differ. An empty `definition` keeps the LU's. `state_token` applies to
    the word in `source`.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    validator = DecisionValidator(store, release)
    curator = resolve_curator(curator)
    source = validator.resolve_frame(source)
    target = validator.resolve_frame(target)
    if source == target:
        raise UsageError(f"Name two different frames, not {source} twice.")
    retraction = Choice(
        frame=source,
        word=word,
        verdict=RETRACT,
        reason=reason or f"moved to {target}",
        state_token=state_token,
    )
    removal = validator.build_event(retraction, curator)
    acceptance = Choice(
        frame=target,
        word=removal.lu,
        verdict=ACCEPT,
        reason=reason or f"moved from {source}",
        definition=definition,
    )
    addition = validator.build_event(acceptance, curator)
    if unit := _find_unit(store, release, removal):
        element_names = _resolve_element_mapping(
            validator, element_mapping, source=source, target=target
        )
        examples = _convert_annotations(
            store, reporter, release, removal=removal, element_names=element_names
        )
        addition = replace(addition, examples=_drop_duplicates(store, release, addition, examples))
        target_unit = _find_unit(store, release, addition)
        if not (definition or addition.in_release or (target_unit and target_unit.definition)):
            addition = replace(addition, definition=validate_text(unit.definition, "definition"))
    else:
        # A retried request finds the release's LU already retracted and in the target frame.
        is_repeated = removal.in_release and _find_unit(store, release, addition) is not None
        if not is_repeated:
            _check_candidate(store, release, removal)
        if not removal.in_release:
            removal = replace(removal, verdict=REJECT, reason=reason or f"belongs in {target}")
    events = [removal]
    if changes_release(store, reporter, release, addition):
        events.append(addition)
    return _append_events(store, reporter, release, events)


def _resolve_element_mapping(
    validator: DecisionValidator, element_mapping: Mapping[str, str], source: str, target: str
) -> dict[str, str]:
    """Return `element_mapping` with resolved names. Other FEs of `target` map to themselves."""
    source_elements = validator.get_element_names(source)
    target_elements = validator.get_element_names(target)
    names = {name: name for name in target_elements}
    for old_name, new_name in element_mapping.items():
        old_name = resolve_name(f"frame element of {source}", old_name, source_elements)
        names[old_name] = resolve_name(f"frame element of {target}", new_name, target_elements)
    return names


def _check_candidate(store: Store, release: Resource, removal: DecisionEvent) -> None:
    """Raise NotFoundError if a word that its source frame lacks is meant as another frame's LU.

    A word that is proposed for the source, or awaits a verdict there, may be an LU elsewhere.
    """
    units = find_units(store, release, None, removal.word)
    if not units or removal.run:
        return
    for item in read_items(store, release, removal.frame, removal.word):
        if item.sense == removal.sense and item.status in (DEFERRED, CONFLICT, REJECTED):
            return
    if _is_proposed(store, release, removal):
        return
    locations = ", ".join(f"{unit.lu} in {unit.frame}" for unit in units)
    raise NotFoundError(
        f"{removal.lu} is neither an LU nor a candidate of {removal.frame}."
        f" The lexicon has {locations}."
    )


def _is_proposed(store: Store, release: Resource, event: DecisionEvent) -> bool:
    """Return whether `propose` lists the word, whose rank accepted LUs may have raised."""
    if find_stored_run(store, release) is None:
        return False
    from ..proposals.inference import propose_candidates

    candidates = propose_candidates(store, Reporter(), [event.frame], None, CandidateFilters())
    return any((candidate.lemma, candidate.pos) == event.word for candidate in candidates)


def _drop_duplicates(
    store: Store, release: Resource, addition: DecisionEvent, examples: Sequence[Example]
) -> list[Example]:
    """Return the `examples` that the release does not already have for the LU of `addition`."""
    sentences = []
    if addition.lu_id is not None:
        sentences = read_release_sentences(store, release, addition.lu_id)
    release_texts = {unicodedata.normalize("NFC", sentence.strip()) for sentence in sentences}
    return [
        example
        for example in deduplicate_examples(examples)
        if example.sentence not in release_texts
    ]


def _convert_annotations(
    store: Store,
    reporter: Reporter,
    release: Resource,
    removal: DecisionEvent,
    element_names: Mapping[str, str],
) -> list[Example]:
    """Return the annotations of `removal`'s LU as examples, with FEs renamed by `element_names`.

    An annotation with an unmapped FE is skipped, since a partial one would be misleading.
    """
    unit_filter = AnnotationFilter(removal.frame, removal.word, removal.sense)
    annotations = [
        annotation
        for annotation in find_annotated_sentences(store, release, unit_filter)
        if annotation.fillers or annotation.added
    ]
    examples = []
    for annotation in annotations:
        if all(span.fe in element_names for span in annotation.fillers):
            fillers = [replace(span, fe=element_names[span.fe]) for span in annotation.fillers]
            example = Example(annotation.sentence, annotation.target, fillers)
            # A few annotations in a release have no target.
            with suppress(FramelexError):
                examples.append(validate_example(example, set(element_names.values())))
    if skipped_count := len(annotations) - len(examples):
        message = f"{skipped_count} of {len(annotations)} annotated sentences stay behind."
        used_names = {span.fe for annotation in annotations for span in annotation.fillers}
        if unmapped_names := sorted(used_names - set(element_names)):
            remedy = Remedy(t"Undo, and move with {Option('fe', 'OLD=NEW')}.")
            message = Message(f"{message} The new frame lacks {', '.join(unmapped_names)}.", remedy)
        reporter.note(message)
    return inherit_provenance(store, release, removal, examples, is_edit=False)


def undo_decisions(
    store: Store,
    reporter: Reporter,
    decision: int | None,
    action: int | None,
    curator: str | None,
    state_token: int | None,
) -> list[Decision]:
    """Undo the `decision` or `action` with that id, else `curator`'s last action.

    Return the undone rows. Raise StaleStateError if a word has changed since `state_token`.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    with begin_action(store, release) as log:
        undone_ids = undo_rows(
            log,
            curator=resolve_curator(curator),
            decision_id=decision,
            action_id=action,
            state_token=state_token,
        )
    return read_logged_decisions(store, reporter, release, undone_ids)
