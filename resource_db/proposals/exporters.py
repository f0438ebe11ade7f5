"""Exporting candidates: as JSON with all evidence, or as a review sheet."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..files.table_writer import save_records
from .records import Candidate

CURATOR_COLUMNS = "verdict", "reason", "definition"
SHEET_COLUMNS = (
    "frame",
    "lemma",
    "pos",
    "probability",
    *CURATOR_COLUMNS,
    "gloss",
    "nearest",
    "links",
    "rivals",
    "known_in",
    "frequency",
    "sentences",
    "run",
)


def save_candidates(
    path: Path, candidates: Sequence[Candidate], output_format: str | None, force: bool
) -> None:
    """Write `candidates` to `path` in `output_format` (None: by suffix). `force` overwrites."""
    if (output_format or path.suffix.lower().lstrip(".")) == "json":
        columns = [field.name for field in fields(Candidate)]
        save_records(path, columns, candidates, output_format, force)
    else:
        has_sentences = any(candidate.evidence.sentences for candidate in candidates)
        columns = [name for name in SHEET_COLUMNS if has_sentences or name != "sentences"]
        save_records(path, columns, map(_build_sheet_row, candidates), output_format, force)


def _build_sheet_row(candidate: Candidate) -> dict[str, Any]:
    evidence = candidate.evidence
    return {
        **vars(candidate),
        **vars(evidence),
        **dict.fromkeys(CURATOR_COLUMNS),
        "rivals": [str(rival) for rival in evidence.rivals],
        "sentences": " | ".join(evidence.sentences),
    }
