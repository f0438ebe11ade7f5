"""Validation of the expanded lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import require_resource
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ...text.words import parse_word, split_pos
from ..changes import LexiconChanges
from ..queries.annotations import AnnotationFilter, StoredAnnotation, iter_annotations
from ..queries.frames import resolve_frame_name
from ..queries.lexicon import read_expanded_lexicon
from ..records import Frame
from .annotation_rules import ElementChecker, SyntaxChecker, check_overlaps, check_target
from .records import SEVERITIES, Finding, Rule, Violation
from .relation_rules import check_inheritance
from .unit_rules import check_completeness, check_names

_RULE_ORDER = {rule.value: index for index, rule in enumerate(Rule)}


@pause_garbage_collection()
def validate_lexicon(
    store: Store, reporter: Reporter, frame: str | None, include_release: bool
) -> list[Finding]:
    """Return the findings in `frame`, or in all frames, with errors first.

    Without `include_release`, findings that the release has by itself are left out.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    frame_name = resolve_frame_name(store, release, frame) if frame else None
    changes = LexiconChanges(store, release, read_expanded_lexicon(store, release))
    frames = [item for item in changes.lexicon.frames if frame_name in (None, item.name)]
    return LexiconValidator(store, release, changes).check_frames(reporter, frames, include_release)


class LexiconValidator:
    """Applies the rules to the expanded lexicon of `changes`.

    A finding is the team's if the same rules do not produce it on the release's own frame.
    """

    def __init__(self, store: Store, release: Resource, changes: LexiconChanges) -> None:
        self._store = store
        self._release = release
        self._changes = changes
        self._syntax_checker = SyntaxChecker(store, release)
        self._frames = {frame.id: frame for frame in changes.lexicon.frames}
        self._original_frames = {
            frame_id: _adopt_names(original, self._frames.get(frame_id, original))
            for frame_id, original in changes.release_frames.items()
        }

    def check_frames(
        self, reporter: Reporter, frames: Sequence[Frame], include_release: bool = False
    ) -> list[Finding]:
        """Return the sorted findings in `frames`: only the team's, unless `include_release`."""
        frame_names = {frame.name for frame in frames}
        findings = {
            finding
            for finding in self._check_relations(include_release)
            if finding.frame in frame_names
        }
        for frame in reporter.track(frames, "Validating frames") if include_release else frames:
            findings |= self._check_frame(frame) if include_release else self._check_changes(frame)
        return sorted(findings, key=_get_sort_key)

    def _check_relations(self, include_release: bool) -> set[Finding]:
        violations = check_inheritance(self._frames, self._changes.relations)
        findings = {_build_finding(violation, frame) for frame, violation in violations}
        if not include_release:
            violations = check_inheritance(self._original_frames, self._changes.release_relations)
            findings -= {_build_finding(violation, frame) for frame, violation in violations}
        return findings

    def _check_frame(self, frame: Frame) -> set[Finding]:
        annotations = self._read_annotations(frame)
        return {
            *self._check_units(frame),
            *self._check_elements(frame, annotations),
            *self._check_spans(frame, annotations),
        }

    def _check_changes(self, frame: Frame) -> set[Finding]:
        original = self._original_frames.get(frame.id)
        findings: set[Finding] = set()
        if any(map(self._changes.is_unit_changed, frame.lexical_units)):
            findings.update(self._check_units(frame))
            if original:
                findings.difference_update(self._check_units(original))
        examples = [
            example
            for unit in frame.lexical_units
            for example in self._changes.get_examples(frame, unit)
        ]
        findings.update(self._check_elements(frame, examples), self._check_spans(frame, examples))
        # An edit of the FEs can invalidate the release's own annotations.
        if original and self._changes.is_frame_changed(frame):
            annotations = [item for item in self._read_annotations(frame) if not item.added]
            original_findings = set(self._check_elements(original, annotations))
            findings |= set(self._check_elements(frame, annotations)) - original_findings
        return findings

    def _read_annotations(self, frame: Frame) -> list[StoredAnnotation]:
        """Return the annotations of `frame`, without the release's unannotated targets."""
        filters = AnnotationFilter(frame.name)
        annotations = iter_annotations(self._store, self._release, filters, tagged=False)
        return [annotation for annotation in annotations if annotation.fillers or annotation.added]

    def _check_units(self, frame: Frame) -> Iterator[Finding]:
        for unit, violation in check_names(frame.lexical_units, self._release.language):
            yield _build_finding(violation, frame, unit.name)
        for unit in frame.lexical_units:
            for violation in check_completeness(unit, self._changes.has_sentences(frame, unit)):
                yield _build_finding(violation, frame, unit.name)

    def _check_elements(
        self, frame: Frame, annotations: Sequence[StoredAnnotation]
    ) -> Iterator[Finding]:
        checker = ElementChecker(frame)
        incorporated_fes = {
            unit.name: unit.attributes.get("incorporatedFE") for unit in frame.lexical_units
        }
        for annotation in annotations:
            _, pos = split_pos(annotation.lu)
            incorporated_fe = incorporated_fes.get(annotation.lu)
            for violation in checker.check_labels(annotation, pos, incorporated_fe):
                yield _build_annotation_finding(violation, frame, annotation)

    def _check_spans(
        self, frame: Frame, annotations: Sequence[StoredAnnotation]
    ) -> Iterator[Finding]:
        """Apply the rules that do not depend on the FEs of `frame`."""
        for annotation in annotations:
            violations = [
                *check_target(annotation, parse_word(annotation.lu), self._release.language),
                *self._syntax_checker.check_labels(annotation),
                *check_overlaps(annotation),
            ]
            for violation in violations:
                yield _build_annotation_finding(violation, frame, annotation)


def _adopt_names(original: Frame, frame: Frame) -> Frame:
    """Return `original` with the FE names of `frame`, so that a rename changes no finding."""
    if original.elements == frame.elements:
        return original
    names = {element.id: element.name for element in frame.elements}
    elements = [
        replace(element, name=names.get(element.id, element.name)) for element in original.elements
    ]
    return replace(original, elements=elements)


def _build_finding(violation: Violation, frame: Frame, lu: str | None = None) -> Finding:
    return Finding(
        severity=violation.severity,
        rule=violation.rule.value,
        frame=frame.name,
        lu=lu,
        message=violation.message,
    )


def _build_annotation_finding(
    violation: Violation, frame: Frame, annotation: StoredAnnotation
) -> Finding:
    finding = _build_finding(violation, frame, annotation.lu)
    return replace(finding, sentence=annotation.sentence, annotation_id=annotation.source_id)


def _get_sort_key(finding: Finding) -> tuple[int, str, str, int, str, str, int]:
    return (
        SEVERITIES.index(finding.severity),
        finding.frame,
        finding.lu or "",
        _RULE_ORDER[finding.rule],
        finding.sentence or "",
        finding.message,
        finding.annotation_id or 0,
    )
