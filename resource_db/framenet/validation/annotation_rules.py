"""The rules for one annotated sentence."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import combinations

from ...db.engine import Store
from ...db.records import Resource
from ...text.word_forms import FormMatch, match_form
from ...text.words import Word, is_english
from ..queries.validation import read_syntax_labels
from ..records import Frame
from ..spans import FrameAnnotation
from .records import ERROR, WARNING, Rule, Violation

# Berkeley's inventories. A phrase type may have a marker in brackets: `PP[with]`.
PHRASE_TYPES = (
    "A",
    "AJP",
    "AVP",
    "N",
    "NP",
    "Num",
    "Poss",
    "PP",
    "PPadjP",
    "PPing",
    "PPinterrog",
    "QUO",
    "Sabs",
    "Sbrst",
    "Sfin",
    "Sforto",
    "Sing",
    "Sinterrog",
    "Srel",
    "Sto",
    "Sub",
    "Swhether",
    "VPbrst",
    "VPed",
    "VPfin",
    "VPing",
    "VPto",
    "VPtorel",
)
GRAMMATICAL_FUNCTIONS = "Ext", "Obj", "Dep", "Head", "Gen", "Appositive", "Quant"


def check_target(annotation: FrameAnnotation, word: Word, language: str) -> Iterator[Violation]:
    """Yield a violation if the target of `annotation` is not a form of `word`."""
    text = " ".join(annotation.sentence[start:stop] for start, stop in annotation.target)
    if not text:
        yield Violation(ERROR, Rule.TARGET_MISMATCH, "The sentence has no target.")
        return
    match = match_form(text, word, language)
    if match is FormMatch.OTHER_WORD:
        message = f"The target '{text}' is not a form of {word}."
        yield Violation(ERROR, Rule.TARGET_MISMATCH, message)
    elif match is FormMatch.UNCERTAIN:
        message = f"The target '{text}' is not a known form of {word}."
        yield Violation(WARNING, Rule.TARGET_MISMATCH, message)


class SyntaxChecker:
    """Checks phrase types and grammatical functions against Berkeley's and those of `release`."""

    def __init__(self, store: Store, release: Resource) -> None:
        self._store = store
        self._release = release

    @cached_property
    def _release_labels(self) -> tuple[set[str], set[str]]:
        """The release's phrase types and functions. Reading them scans all its fillers."""
        phrase_types, functions = read_syntax_labels(self._store, self._release)
        return set(map(_strip_marker, phrase_types)), functions

    def check_labels(self, annotation: FrameAnnotation) -> Iterator[Violation]:
        """Yield a violation for each unknown phrase type and function in `annotation`."""
        for filler in annotation.fillers:
            if filler.pt and (phrase_type := _strip_marker(filler.pt)) not in PHRASE_TYPES:
                release_types, _ = self._release_labels
                if phrase_type not in release_types:
                    yield self._build_violation("phrase type", filler.pt, PHRASE_TYPES)
            if filler.gf and filler.gf not in GRAMMATICAL_FUNCTIONS:
                _, release_functions = self._release_labels
                if filler.gf not in release_functions:
                    yield self._build_violation(
                        "grammatical function", filler.gf, GRAMMATICAL_FUNCTIONS
                    )

    def _build_violation(self, kind: str, label: str, standard: Collection[str]) -> Violation:
        # Berkeley's inventories do not bind another language whose release has no labels yet.
        has_inventory = is_english(self._release.language) or any(self._release_labels)
        message = f"'{label}' is not a {kind}. The standard ones are {', '.join(standard)}."
        return Violation(ERROR if has_inventory else WARNING, Rule.UNKNOWN_LABEL, message)


def _strip_marker(phrase_type: str) -> str:
    return phrase_type.partition("[")[0]


def check_overlaps(annotation: FrameAnnotation) -> Iterator[Violation]:
    """Yield a violation for each two fillers of `annotation` that overlap on one rank.

    One FE inside another is only a warning, because an export moves it to the second rank.
    """
    spans = {
        (filler.start, filler.stop, filler.fe, rank)
        for filler, rank in zip(annotation.fillers, annotation.get_ranks(), strict=True)
        if filler.start is not None and filler.stop is not None
    }
    for first, second in combinations(sorted(spans), 2):
        start, stop, fe, rank = first
        other_start, other_stop, other_fe, other_rank = second
        if rank != other_rank or stop <= other_start:
            continue
        shared_text = annotation.sentence[other_start : min(stop, other_stop)]
        is_nested = fe != other_fe and (start == other_start or other_stop <= stop)
        message = f"{fe} and {other_fe} overlap in '{shared_text}'."
        yield Violation(WARNING if is_nested else ERROR, Rule.OVERLAPPING_SPANS, message)


class ElementChecker:
    """Checks the FE labels of annotations against `frame`."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._ids_by_name = {element.name: element.id for element in frame.elements}

    def check_labels(
        self, annotation: FrameAnnotation, pos: str, incorporated_fe: str | None
    ) -> Iterator[Violation]:
        """Yield the unknown FEs of `annotation`, and the core FEs that it does not account for.

        `pos` is the LU's part of speech, and `incorporated_fe` any FE that the LU itself expresses.
        """
        names = dict.fromkeys(filler.fe for filler in annotation.fillers)
        for name in names:
            if name not in self._ids_by_name:
                message = f"'{name}' is not a frame element of {self._frame.name}."
                yield Violation(ERROR, Rule.UNKNOWN_LABEL, message)
        # FrameNet marks null instantiations consistently only on verbs.
        if names and pos != "v":
            return
        present_ids = {
            element_id
            for name, element_id in self._ids_by_name.items()
            if name in names or name == incorporated_fe
        }
        for alternatives in self._group_by_core_set(
            find_missing_core_ids(self._frame, present_ids)
        ):
            message = f"The core FE {alternatives} has neither a span nor a null instantiation."
            yield Violation(WARNING, Rule.MISSING_CORE_FE, message)

    def _group_by_core_set(self, element_ids: set[int]) -> Iterator[str]:
        """Yield the names of `element_ids`, with those of one core set joined by `or`."""
        remaining_ids = set(element_ids)
        for group in [*self._frame.core_sets, *([item] for item in self._ids_by_name.values())]:
            if member_ids := remaining_ids.intersection(group):
                remaining_ids -= member_ids
                yield " or ".join(
                    name for name, item in self._ids_by_name.items() if item in member_ids
                )


def find_missing_core_ids(frame: Frame, present_ids: set[int]) -> set[int]:
    """Return the core FEs of `frame` that the FEs `present_ids` do not account for.

    An FE accounts for itself, for its core sets, and for the FEs that it excludes or that exclude
    it. An FE that requires an excluded one cannot occur either.
    """
    excluded_ids = set()
    for element in frame.elements:
        if element.id in present_ids:
            excluded_ids.update(element.excludes)
        elif present_ids.intersection(element.excludes):
            excluded_ids.add(element.id)
    accounted_ids = present_ids | excluded_ids
    for core_set in frame.core_sets:
        if present_ids.intersection(core_set):
            accounted_ids.update(core_set)
    return {
        element.id
        for element in frame.elements
        if element.core_type == "Core"
        and element.id not in accounted_ids
        and excluded_ids.isdisjoint(element.requires)
    }
