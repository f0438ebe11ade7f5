"""Semantic roles, the exemplars that fill them, and their scores."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from ..errors import NotFoundError, UsageError
from ..framenet.records import AGENT, INSTRUMENT, LOCATION, PATIENT, RECIPIENT
from ..messages import Option
from ..text.words import normalize, split_pos
from .scorers.registry import MODEL_SPECS

MIN_RATING = 1.0
MAX_RATING = 7.0
MAX_K = 2**53 - 1
MIN_SOURCE_WEIGHT = 0.001
MAX_SOURCE_WEIGHT = 1000
DEVELOPMENT_FRACTION = 1 / 3
"""The fraction of a ratings file's verbs on which k and alpha are tuned."""
MODELS = tuple(MODEL_SPECS)
PAIR_COLUMN_ALIASES = {"verb": ["predicate"], "noun": ["argument", "filler"]}
_ROLE_ALIASES = {
    AGENT: ("agent", "arg0", "subject", "subj", "sbj", "nsubj"),
    PATIENT: ("patient", "arg1", "theme", "object", "obj", "dobj"),
    RECIPIENT: ("recipient", "arg2", "iobj"),
    INSTRUMENT: ("instrument", "argm-mnr", "mnr", "instr"),
    LOCATION: ("location", "argm-loc", "loc"),
}
_ROLE_BY_ALIAS = {
    alias: role for role, aliases in _ROLE_ALIASES.items() for alias in [role.lower(), *aliases]
}


@lru_cache(maxsize=256)
def find_role(name: str) -> str | None:
    """Return the role for an alias `name` such as `agent`, `ARG0` or `a0`, or None."""
    return _ROLE_BY_ALIAS.get(name.strip().lower().replace("_", "-").replace("arg-", "arg"))


def parse_role(name: str) -> str:
    """Return the role for the alias `name`, or raise `NotFoundError` with the valid names."""
    if role := find_role(name):
        return role
    role_by_name = {aliases[0]: role for role, aliases in _ROLE_ALIASES.items()}
    error = NotFoundError.from_suggestions("role", name, role_by_name)
    choices = ", ".join(f"{role_name} ({role})" for role_name, role in role_by_name.items())
    raise NotFoundError(f"{error} The roles are {choices}.")


def parse_lemma(text: str, pos: str) -> str:
    """Normalize the verb or noun `text`, removing a suffix that matches `pos`: `kill.v`."""
    spelling, suffix = split_pos(text)
    lemma = normalize(spelling if suffix == pos else text)
    return lemma.removesuffix(".") if lemma.count(".") == 1 else lemma


class VerbLinking(NamedTuple):
    """The verbs with a non-default mapping from grammatical functions to PropBank roles."""

    unaccusative: Collection[str] = ()
    """Without an object, the subject is A1: `prices rose`."""
    addressing: Collection[str] = ()
    """An object before a clause is A2: `told the police that ...`."""


class Mention(NamedTuple):
    """A normalized noun in a role of a verb: in one `sentence`, or with only a `frequency`."""

    verb: str
    role: str
    noun: str
    sentence: str = ""
    frequency: int = 1
    fe: str | None = None


@dataclass(frozen=True)
class Scoring:
    """The scoring options. None selects the default of the model or the database."""

    model: str = "best"
    k: int | None = None
    alpha: float | None = None
    ties: str = "share"
    """`share`: pairs tied at rank k divide the remaining ranks. `all`: the k nearest distances."""
    sources: Sequence[str] = ()
    """The resources whose exemplars to use. Default: all of the language."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """The factor of each source's counts, by source name."""
    thesaurus: str | None = None
    space: str | None = None
    exact: bool = False
    """Count a word as similar only to itself, as TiMBL's overlap metric does."""
    language: str | None = None
    language_models: bool = True
    """Whether `best` uses the language models that the database is set up with."""

    @property
    def names_similarity(self) -> bool:
        """Whether these options select a similarity source, overriding the model's default."""
        return bool(self.thesaurus or self.space or self.exact)

    def __post_init__(self) -> None:
        if self.model not in MODEL_SPECS:
            error = NotFoundError.from_suggestions("model", self.model, MODELS)
            raise NotFoundError(f"{error} The models are {', '.join(MODELS)}.")
        if self.k is not None and not 1 <= self.k <= MAX_K:
            raise UsageError(f"k is a number of neighbours, at least 1; got {self.k}.")
        if self.alpha is not None and not 0 <= self.alpha < math.inf:
            raise UsageError(f"alpha must be finite and at least 0, got {self.alpha}.")
        if self.ties not in ("share", "all"):
            raise UsageError(f"ties must be 'share' or 'all', got '{self.ties}'.")
        if bool(self.thesaurus) + bool(self.space) + self.exact > 1:
            raise UsageError(
                t"Choose one source of similarity: {Option('thesaurus')}, {Option('space')}"
                t" or {Option('exact')}."
            )
        for name, weight in self.weights.items():
            if weight and not MIN_SOURCE_WEIGHT <= weight <= MAX_SOURCE_WEIGHT:
                raise UsageError(
                    f"The weight of '{name}' must be 0, or from {MIN_SOURCE_WEIGHT}"
                    f" to {MAX_SOURCE_WEIGHT}, got {weight}."
                )


@dataclass(frozen=True)
class Exemplar:
    """A noun in a role of a verb, with its total count and the sources that attest it."""

    verb: str
    role: str
    noun: str
    count: int
    sources: list[str]


@dataclass(frozen=True)
class NearExemplar:
    """One source's count of an exemplar, and its distance from a scored pair.

    When a frame's elements are scored, `role` is the FE.
    """

    verb: str
    role: str
    noun: str
    distance: float
    count: int
    source: str


@dataclass(slots=True)
class Score:
    """A noun's plausibility in a role. Where there is no `score`, `reason` says why."""

    verb: str
    noun: str
    role: str
    score: float | None
    verb_lemma: str
    noun_lemma: str
    model: str
    reason: str | None = None
    support: float | None = None
    """For `best`: the amount of evidence in the memory, from 0 to 1."""
    used: str | None = None
    """For `best`: the names of the resources that it used."""
    exemplars: list[NearExemplar] | None = None
    carried: Mapping[str, str] | None = None
    """The other cells of the row in a file."""

    def to_row(self) -> dict[str, Any]:
        """Return the fields and the carried cells, by column name."""
        row = dict(zip(SCORE_FIELDS, _get_score_values(self), strict=True))
        return {**row, **self.carried} if self.carried else row


SCORE_FIELDS = tuple(
    score_field.name for score_field in fields(Score) if score_field.name != "carried"
)
_get_score_values = attrgetter(*SCORE_FIELDS)


@dataclass(frozen=True)
class ScoredFile:
    """A single-pass iterator over a file's scores, and the names of its carried columns."""

    carried: list[str]
    scores: Iterator[Score]


@dataclass(frozen=True)
class RankedFiller:
    """A noun with its score in a role of a verb."""

    verb: str
    role: str
    noun: str
    score: float
    count: int
    """The count in the memory of the noun in this role of the verb."""


@dataclass(frozen=True)
class Reading:
    """One syntactic analysis of `The NOUN VERBed ...`."""

    noun: str
    verb: str
    reading: str
    role: str
    score: float | None
    preference: float | None
    """This reading's fraction of the two readings' total plausibility."""
    reason: str | None
