"""Valence patterns, written as `Donor.NP.Ext Theme.PP[of].Dep Recipient.DNI`.

The labels do not contain the whole pattern. `derive_valence_units` derives the rest as Berkeley's
valence tables do.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UsageError
from .spans import FrameAnnotation, TaggedToken

MAX_PATTERN_UNITS = 20
PREPOSITIONAL_PHRASE_TYPES = "PP", "PPing"

# The phrase type of a filler that lies on the target, by the target's part of speech.
_TARGET_PHRASE_TYPES = {"n": "DEN", "v": "INC"}
_DEFAULT_TARGET_PHRASE_TYPE = "--"
_RANK_PHRASE_TYPES = {2: "2nd", 3: "3rd"}
DERIVED_PHRASE_TYPES = frozenset({"den", "inc", "--", "2nd", "3rd"})
"""The phrase types above, which patterns have and labels may lack, in a query's lower case."""

_PREPOSITIONS = frozenset(
    """aboard about above according across after against ago along alongside amid amidst among
    amongst around as astride at athwart away before behind below beneath beside besides between
    betwixt beyond by concerning despite down due during earlier except following for from in
    including inside into later like near nearby o' of off on onto opposite out outside over past
    per re regarding round since than through throughout till to toward towards under underneath
    unlike until unto up upon via while whilst with within without worth""".split()  # noqa: SIM905
)
_COMPLEX_PREPOSITIONS = (
    "according to",
    "ahead of",
    "because of",
    "depending on",
    "irrespective of",
    "together with",
)
_PREPOSITION_TAG = re.compile("PRP|PRF|^IN$|^TO$", re.IGNORECASE)


class ValenceUnit(NamedTuple):
    """An FE with its phrase type, or null instantiation, and its grammatical function.

    In a query an empty part matches anything, and `pt` and `gf` are in lower case.
    """

    fe: str
    pt: str = ""
    gf: str = ""

    def __str__(self) -> str:
        return ".".join(self).rstrip(".")

    def matches(self, realized: ValenceUnit) -> bool:
        """Return whether this query unit matches `realized`. `PP` matches `PP[to]`."""
        phrase_type = realized.pt.lower()
        return (
            self.fe in ("", realized.fe)
            and self.pt in ("", phrase_type, phrase_type.partition("[")[0])
            and self.gf in ("", realized.gf.lower())
        )


def has_prepositional_filler(annotation: FrameAnnotation) -> bool:
    """Return whether the pattern of `annotation` depends on its sentence's tags."""
    return any(filler.pt in PREPOSITIONAL_PHRASE_TYPES for filler in annotation.fillers)


def derive_valence_units(
    annotation: FrameAnnotation, pos: str, tags: Sequence[TaggedToken] = (), added: bool = False
) -> list[ValenceUnit]:
    """Return the valence pattern of `annotation`, sorted by FE name.

    `pos` is the target's part of speech, and `tags` are the sentence's. In a release, a filler
    without a phrase type lies on the target. In an `added` example, the curator has omitted it.
    """
    units = []
    for filler, rank in zip(annotation.fillers, annotation.get_ranks(), strict=True):
        if filler.start is None or filler.stop is None:
            units.append(ValenceUnit(filler.fe, filler.null_instantiation or ""))
            continue
        if rank > 1:
            units.append(ValenceUnit(filler.fe, _RANK_PHRASE_TYPES.get(rank, f"{rank}th")))
            continue
        phrase_type = filler.pt or ""
        if phrase_type in PREPOSITIONAL_PHRASE_TYPES:
            preposition = _find_preposition(
                annotation.sentence, start=filler.start, stop=filler.stop, tags=tags
            )
            if preposition:
                phrase_type = f"{phrase_type}[{preposition}]"
        elif not phrase_type and not added:
            phrase_type = _TARGET_PHRASE_TYPES.get(pos, _DEFAULT_TARGET_PHRASE_TYPE)
        units.append(ValenceUnit(filler.fe, phrase_type, filler.gf or ""))
    # In a split phrase, as in `the gap he crawled through`, only the preposition's part counts.
    fes_with_preposition = {unit.fe for unit in units if "[" in unit.pt}
    return sorted(
        unit
        for unit in units
        if unit.pt not in PREPOSITIONAL_PHRASE_TYPES or unit.fe not in fes_with_preposition
    )


def _find_preposition(text: str, start: int, stop: int, tags: Sequence[TaggedToken]) -> str | None:
    """Return the first word tagged as a preposition, else the first preposition of any tag.

    Only `text[start:stop]` is searched. `back to him` gives `to`.
    """
    phrase = text[start:stop].lower()
    if phrase.startswith(_COMPLEX_PREPOSITIONS):
        return next(filter(phrase.startswith, _COMPLEX_PREPOSITIONS))
    tagged_words = sorted(
        (token_start, text[token_start:token_stop].lower())
        for token_start, token_stop, tag in tags
        if start <= token_start < stop and _PREPOSITION_TAG.search(tag)
    )
    words = [word for _, word in tagged_words] + phrase.split()
    return next((word for word in words if word in _PREPOSITIONS), None)


def matches_pattern(
    pattern: Sequence[ValenceUnit], realized: Sequence[ValenceUnit], exact: bool = False
) -> bool:
    """Return whether each unit of `pattern` matches a different unit of `realized`.

    With `exact`, no unit of `realized` may be left over.
    """
    if exact and len(pattern) != len(realized):
        return False
    assignments: dict[int, ValenceUnit] = {}

    def assign_unit(unit: ValenceUnit, visited: set[int]) -> bool:
        """Extend the bipartite matching to `unit` along an augmenting path."""
        for index, candidate in enumerate(realized):
            if index not in visited and unit.matches(candidate):
                visited.add(index)
                if index not in assignments or assign_unit(assignments[index], visited):
                    assignments[index] = unit
                    return True
        return False

    return all(assign_unit(unit, set()) for unit in pattern)


def matches_literally(
    pattern: Sequence[ValenceUnit], realized: Sequence[ValenceUnit], exact: bool = False
) -> bool:
    """Return whether `realized` contains `pattern`, or with `exact` equals it.

    Unlike in `matches_pattern`, `PP` does not match `PP[to]`, and an empty part is no wildcard.
    """
    expected = Counter(pattern)
    actual = Counter(ValenceUnit(unit.fe, unit.pt.lower(), unit.gf.lower()) for unit in realized)
    return expected == actual if exact else expected <= actual


def parse_pattern(text: str) -> list[ValenceUnit]:
    """Parse the pattern `text`, in which `*` is a wildcard. FE names are left unresolved."""
    units = []
    # A preposition in brackets may contain spaces and dots.
    for unit_text in re.findall(r"(?:\[[^\]\[]*\]|\S)+", text):
        parts = [part.strip("*") for part in re.split(r"\.(?![^\[]*\])", unit_text)]
        if len(parts) > 3 or not any(parts):
            raise UsageError(
                f"'{unit_text}' is not FE.PT.GF. A pattern is: Donor.NP.Ext Theme.NP.Obj"
            )
        fe, *syntax = parts
        units.append(ValenceUnit(fe, *map(str.lower, syntax)))
    if len(units) > MAX_PATTERN_UNITS:
        raise UsageError(f"A pattern has at most {MAX_PATTERN_UNITS} units, got {len(units)}.")
    return units
