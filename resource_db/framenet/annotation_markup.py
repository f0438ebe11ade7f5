"""Parsing, validation and serialization of curators' examples in `[filler]FE *target*` markup."""

import json
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import compress, islice, product

from ..arguments import resolve_name
from ..errors import UsageError
from ..messages import Markup, Remedy
from .entries import format_annotation
from .overlay.records import ORIGINS, TYPED, Example, ExampleProvenance
from .spans import NULL_INSTANTIATIONS, Offsets, Span

MAX_TEXT_LENGTH = 20_000

_NAME = r"\w(?:[\w-]*\w)?"
_MARK = re.compile(
    rf"\\(?P<literal>[\\\[\]*])| ?\[(?P<null>{'|'.join(NULL_INSTANTIATIONS)})\](?P<null_fe>{_NAME})"
    rf"|\](?P<fe>{_NAME})(?:\.(?P<pt>\w+(?:\[[^\]]*\])?)\.(?P<gf>\w+))?(?:\\(?![\\\[\]*]))?"
    r"|[\[\]*]"
)
# Characters that XML, PostgreSQL or a spreadsheet cannot store. Tabs and newlines are allowed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
# A backslash between a label and a mark, which schema 0006 logs may have as a label terminator.
_AMBIGUOUS_BACKSLASH = re.compile(rf"(?<!\\)\]{_NAME}(?:\.\w+(?:\[[^\]]*\])?\.\w+)?(\\)(?=[\[\]*])")
_MAX_AMBIGUOUS_BACKSLASHES = 10
_FILLER_KEYS = "fe", "start", "stop", "null_instantiation", "pt", "gf"
_LABEL_END = "\0"  # a placeholder: no example can contain it
_JSON_PREFIX = '{"sentence":'


def validate_text(text: str, field_name: str, max_length: int | None = MAX_TEXT_LENGTH) -> str:
    """Return `text` trimmed and in NFC, or raise `UsageError` if an export could not store it.

    `field_name` names the text in errors, and `max_length` is in characters.
    """
    if match := _UNPRINTABLE.search(text):
        code_point = f"U+{ord(match[0]):04X}"
        raise UsageError(f"The {field_name} holds the unprintable character {code_point}.")
    if max_length and len(text) > max_length:
        raise UsageError(f"The {field_name} is longer than {max_length:,} characters.")
    return _compose_accents(re.sub(r"\r\n?", "\n", text).strip())


def _compose_accents(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def parse_example(marked: str) -> Example:
    """Parse `marked`, such as `[The fox]Killer.NP.Ext *slew* [a hen]Victim [DNI]Place`.

    A backslash escapes a mark. Spans are not validated, and their `text` is None.
    """
    sentence = ""
    position = 0
    open_offsets: list[int] = []
    star_offsets: list[int] = []
    fillers = []
    for match in _MARK.finditer(marked):
        sentence += marked[position : match.start()]
        position = match.end()
        if match["literal"]:
            sentence += match["literal"]
        elif match["null"]:
            fillers.append(_make_null_filler(match["null_fe"], match["null"]))
        elif match[0] == "*":
            star_offsets.append(len(sentence))
        elif match[0] == "[":
            open_offsets.append(len(sentence))
        elif match["fe"] and open_offsets:
            filler = Span(
                fe=match["fe"],
                start=open_offsets.pop(),
                stop=len(sentence),
                text=None,
                pt=match["pt"],
                gf=match["gf"],
            )
            fillers.append(filler)
        else:
            raise _make_unbalanced_error(marked)
    if open_offsets or len(star_offsets) % 2:
        raise _make_unbalanced_error(marked)
    target = list(zip(star_offsets[::2], star_offsets[1::2], strict=True))
    return Example(sentence + marked[position:], target, fillers)


def _make_null_filler(fe: str, null_instantiation: str | None) -> Span:
    return Span(fe, start=None, stop=None, text=None, null_instantiation=null_instantiation)


def _make_unbalanced_error(marked: str) -> UsageError:
    return UsageError(
        f"The marks in '{marked}' do not pair up. Write [The fox]Killer *slew* [a hen]Victim,"
        " with a backslash before any other bracket or star."
    )


def format_example(example: Example) -> str:
    """Return `example` in the markup that `parse_example` reads."""
    text = example.sentence

    def escape_marks(part: str) -> str:
        return re.sub(r"[\\\[\]*]", r"\\\g<0>", part)

    def shift_offset(offset: int) -> int:
        return len(escape_marks(text[:offset]))

    fillers = []
    for span in example.fillers:
        if span.start is not None and span.stop is not None:
            label = f"{span.fe}.{span.pt}.{span.gf}" if span.pt and span.gf else span.fe
            span = Span(
                fe=label + _LABEL_END,
                start=shift_offset(span.start),
                stop=shift_offset(span.stop),
                text=None,
            )
        fillers.append(span)
    target = [(shift_offset(start), shift_offset(stop)) for start, stop in example.target]
    markup = format_annotation(escape_marks(text), target, fillers)
    # A lone backslash terminates a label that text follows. Before a mark it would be an escape.
    return re.sub(rf"{_LABEL_END}(?=[-.]*\w)", r"\\", markup).replace(_LABEL_END, "")


def serialize_example(example: Example) -> str:
    """Return `example` as a line of an exported log: markup, or JSON where that would be lossy.

    The markup cannot express crossing spans, a phrase type without a function, or provenance.
    """
    markup = format_example(example)
    has_provenance = example.provenance != ExampleProvenance()
    with suppress(UsageError):
        if not has_provenance and deserialize_example(markup) == example:
            return markup
    fillers = [{name: getattr(span, name) for name in _FILLER_KEYS} for span in example.fillers]
    fields = {"sentence": example.sentence, "target": example.target, "fillers": fillers}
    provenance = {"provenance": vars(example.provenance)} if has_provenance else {}
    return json.dumps({**fields, **provenance}, ensure_ascii=False)


def parse_sheet_example(line: str) -> Example | str:
    """Return the example in `line` if that is JSON from `serialize_example`, else `line`."""
    return deserialize_example(line) if line.startswith(_JSON_PREFIX) else line


def deserialize_example(line: str, is_legacy: bool = False) -> Example:
    """Parse a `line` of `serialize_example`, or with `is_legacy` one from a log of schema 0006."""
    if is_legacy:
        return validate_example(_parse_legacy_example(line), elements=None)
    if not line.startswith(_JSON_PREFIX):
        return validate_example(parse_example(line), elements=None)
    try:
        fields = json.loads(line)
        fillers = [
            Span(text=None, **{name: filler[name] for name in _FILLER_KEYS})
            for filler in fields["fillers"]
        ]
        provenance = ExampleProvenance(**fields.get("provenance", {}))
        example = Example(fields["sentence"], fields["target"], fillers, provenance=provenance)
        return validate_example(example, elements=None)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UsageError(f"The example '{line}' is not valid JSON for an example.") from error


def _parse_legacy_example(markup: str) -> Example:
    """Parse `markup` in which a terminator may precede a mark, as in `[rat]Victim\\*killer*`."""
    offsets = [match.start(1) for match in _AMBIGUOUS_BACKSLASH.finditer(markup)]
    interpretations = product((True, False), repeat=len(offsets))
    for is_terminator in islice(interpretations, 2**_MAX_AMBIGUOUS_BACKSLASHES):
        removed_offsets = set(compress(offsets, is_terminator))
        characters = (char for offset, char in enumerate(markup) if offset not in removed_offsets)
        with suppress(UsageError):
            return parse_example("".join(characters))
    return parse_example(markup)


def validate_example(source: Example | str, elements: Collection[str] | None) -> Example:
    """Return `source` with its spans validated and sorted. Its FEs must be among any `elements`."""
    example = parse_example(validate_text(source, "example")) if isinstance(source, str) else source
    text = validate_text(example.sentence, "example")

    def normalize_offsets(start: int | None, stop: int | None) -> Offsets:
        """Return the offsets, without surrounding spaces, in the trimmed and composed text."""
        if start is not None and stop is not None and 0 <= start < stop <= len(example.sentence):
            part = example.sentence[start:stop]
            if part.strip():
                prefix = example.sentence[: start + len(part) - len(part.lstrip())].lstrip()
                return len(_compose_accents(prefix)), len(_compose_accents(prefix + part.strip()))
        raise UsageError(f"A marked span of '{text}' is empty or lies outside it.")

    if re.search("[\r\n]", example.sentence):
        raise UsageError("An example is one sentence, on one line.")
    if any(rank != 1 for rank in example.ranks):
        raise UsageError(
            f"An example's ranks must be empty or all 1, got {list(example.ranks)}. Ranks are not"
            " stored: an export puts an FE that overlaps another on the second rank."
        )
    if not example.target:
        markup = Markup("between stars, as in: The fox *slew* a hen")
        raise UsageError(
            f"The example '{text}' has no target.", Remedy(t"Put its target {markup}.")
        )
    fillers = []
    for span in example.fillers:
        if elements is None:
            fe = validate_text(span.fe, "frame element")
        else:
            fe = resolve_name("frame element", span.fe, elements)
        if span.null_instantiation in NULL_INSTANTIATIONS:
            fillers.append(_make_null_filler(fe, span.null_instantiation))
        else:
            start, stop = normalize_offsets(span.start, span.stop)
            validate_text(f"{span.pt}{span.gf}", "phrase type or function")
            fillers.append(replace(span, fe=fe, start=start, stop=stop, text=text[start:stop]))
    fillers.sort(key=lambda span: (span.start is None, span.start or 0, span.stop or 0, span.fe))
    target = sorted({normalize_offsets(start, stop) for start, stop in example.target})
    _validate_provenance(example.provenance)
    return Example(text, target, list(dict.fromkeys(fillers)), provenance=example.provenance)


def _validate_provenance(provenance: ExampleProvenance) -> None:
    if provenance.origin not in ORIGINS:
        raise UsageError(f"origin must be one of {', '.join(ORIGINS)}, got {provenance.origin!r}.")
    if (provenance.origin == TYPED) == bool(provenance.run):
        raise UsageError(
            "An example has a run unless its origin is 'typed',"
            f" got origin {provenance.origin!r} and run {provenance.run!r}."
        )
    for name, value in vars(provenance).items():
        if value is not None:
            validate_text(value, f"example's {name}")
