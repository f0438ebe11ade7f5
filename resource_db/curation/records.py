"""Result records of the reports on curation and on releases."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dispute:
    """The verdicts of two curators on one LU."""

    frame: str
    lu: str
    verdict_a: str
    verdict_b: str


@dataclass(frozen=True)
class Agreement:
    """Cohen's kappa over the `items` that both curators judged.

    `kappa` is None if it is undefined, because both always gave the same one verdict.
    """

    curator_a: str
    curator_b: str
    items: int
    agreed: int
    kappa: float | None
    disputed: list[Dispute]


@dataclass(frozen=True)
class CuratorProgress:
    """The number of items on which each verdict is `curator`'s last one."""

    curator: str
    accepted: int
    rejected: int
    deferred: int
    retracted: int
    last_decided_at: str


@dataclass(frozen=True)
class Progress:
    """The number of items per status, of `frames` that have any, and of verdicts per curator."""

    statuses: dict[str, int]
    frames: int
    curators: list[CuratorProgress] = field(default_factory=list)


@dataclass(frozen=True)
class Change:
    """A difference between two releases. `was` is the old name, frame or value, if any."""

    kind: str
    change: str
    frame: str
    name: str
    was: str = ""


@dataclass(frozen=True)
class Fate:
    """A release's effect on a decision: `absorbed`, `contradicted`, `orphaned` or `followed`."""

    fate: str
    frame: str
    lu: str
    status: str
    note: str
