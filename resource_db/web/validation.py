"""The Validation page, which links each finding to the page where it is fixed."""

from collections import Counter

from flask import Blueprint, render_template

from ..errors import NotFoundError, UsageError
from ..framenet.validation.records import Finding, Rule, format_finding_counts
from .context import get_db, get_integer_field, get_nonempty_fields
from .messages import render_message

blueprint = Blueprint("validation", __name__)
PAGE_SIZE = 50
RULE_TITLES = {
    Rule.INHERITANCE_CYCLE: "Inheritance cycle",
    Rule.UNMAPPED_CORE_FE: "Unmapped core FE",
    Rule.TARGET_MISMATCH: "Target mismatch",
    Rule.UNKNOWN_LABEL: "Unknown label",
    Rule.OVERLAPPING_SPANS: "Overlapping spans",
    Rule.MISSING_CORE_FE: "Missing core FE",
    Rule.DUPLICATE_LU: "Duplicate LU",
    Rule.INFLECTED_LU: "Inflected LU",
    Rule.NO_DEFINITION: "No definition",
    Rule.NO_SENTENCES: "No sentences",
}


@blueprint.get("/history/validation", endpoint="findings")
def list_findings() -> str:
    filters = get_nonempty_fields("frame", "rule", "include_release")
    offset = get_integer_field("offset")
    findings: list[Finding] = []
    error_message = ""
    try:
        findings = _read_findings(filters.get("frame"), "include_release" in filters)
    except (NotFoundError, UsageError) as error:
        error_message = render_message(error.message)
    rule_counts = Counter(finding.rule for finding in findings)
    matches = [finding for finding in findings if filters.get("rule") in (None, finding.rule)]
    return render_template(
        "validation.html",
        findings=matches[offset : offset + PAGE_SIZE],
        summary=format_finding_counts(matches),
        rule_titles=RULE_TITLES,
        rule_options=[
            (rule, f"{title} ({rule_counts[rule]:,})") for rule, title in RULE_TITLES.items()
        ],
        error_message=error_message,
        filters=filters,
        offset=offset,
        page_size=PAGE_SIZE,
        has_more=len(matches) > offset + PAGE_SIZE,
    )


def _read_findings(frame: str | None, include_release: bool) -> list[Finding]:
    # Reading every sentence of a release takes too long for a page.
    if include_release and not frame:
        raise UsageError("Name a frame to see the release’s own findings.")
    return get_db().validate(frame, include_release)
