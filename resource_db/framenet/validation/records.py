"""The results of validation. Their field names are JSON keys."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

ERROR, WARNING = SEVERITIES = "error", "warning"


class Rule(StrEnum):
    """The rules, in the order in which findings are listed."""

    INHERITANCE_CYCLE = "inheritance-cycle"
    UNMAPPED_CORE_FE = "unmapped-core-fe"
    TARGET_MISMATCH = "target-mismatch"
    UNKNOWN_LABEL = "unknown-label"
    OVERLAPPING_SPANS = "overlapping-spans"
    MISSING_CORE_FE = "missing-core-fe"
    DUPLICATE_LU = "duplicate-lu"
    INFLECTED_LU = "inflected-lu"
    NO_DEFINITION = "no-definition"
    NO_SENTENCES = "no-sentences"


class Violation(NamedTuple):
    """A broken rule, without its location."""

    severity: str
    rule: Rule
    message: str


@dataclass(frozen=True)
class Finding:
    """A broken `rule`, whose `severity` is `error` or `warning`.

    `lu` is None if it concerns the frame. `sentence` and `annotation_id` identify an annotation.
    """

    severity: str
    rule: str
    frame: str
    lu: str | None
    message: str
    sentence: str | None = None
    annotation_id: int | None = None


def format_finding_counts(findings: Collection[Finding]) -> str:
    """Return the number of `findings` of each severity: `1 error and 2 warnings`."""
    parts = []
    for severity in SEVERITIES:
        count = sum(finding.severity == severity for finding in findings)
        parts.append(f"{count:,} {severity}{'' if count == 1 else 's'}")
    return " and ".join(parts)
