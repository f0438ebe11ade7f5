"""The records, sentences and credits that all exports of the expanded lexicon share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import batched, groupby
from pathlib import Path
from typing import NamedTuple

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import list_resources, require_resource
from ...errors import StoreError
from ...messages import Command, Message, Remedy
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ...text.pos_tags import UNKNOWN_TAG
from ..changes import LexiconChanges
from ..entries import ADDED_STATUS
from ..formats.bios import find_tokens
from ..layers import build_layers, build_tag_layers
from ..overlay.log_reader import read_items
from ..overlay.records import CONFLICT
from ..queries.annotation_sets import PackedAnnotationSet, read_unit_annotation_sets
from ..queries.annotations import AnnotationFilter, StoredAnnotation, find_curator_examples
from ..queries.lexicon import read_expanded_lexicon
from ..records import AnnotationSet, Frame, Lexicon, ReleaseSentence
from ..validation.pipeline import LexiconValidator
from ..validation.records import Finding, format_finding_counts
from .selection import ExportSelection, select_lexicon

CREDITS_PREFIX = "Exported by Framelex"
ADDED_SUBCORPUS = ADDED_STATUS.lower()
UNIT_BATCH_SIZE = 150
# Up to these sizes, starting worker processes costs more than it saves.
MAX_SERIAL_BATCHES = 4
MAX_SERIAL_DOCUMENTS = 20


class ExportContext(NamedTuple):
    """The data of one export. `draft_path` is the temporary path to write to."""

    release: Resource
    lexicon: Lexicon
    credits: list[str]
    draft_path: Path
    selection: ExportSelection

    def write_credits(self, path: Path) -> None:
        """Write the credits to `path`, one per line."""
        path.write_text("\n".join(self.credits) + "\n", encoding="utf-8")


class UnitBatch(NamedTuple):
    """The sentences of some LUs: the release's annotation sets, and curators' examples by LU id."""

    unit_ids: Sequence[int]
    annotation_sets: list[PackedAnnotationSet]
    examples: dict[int, list[ReleaseSentence]]

    def iter_sentences(self) -> Iterator[tuple[int, list[ReleaseSentence]]]:
        """Yield each LU's id and sentences, which hold their tags and then the LU's annotations."""
        tag_sets = defaultdict(list)
        unit_sets = defaultdict(list)
        for packed in self.annotation_sets:
            if packed.lu_id is None:
                tag_sets[packed.sentence_key].append(packed)
            else:
                unit_sets[packed.lu_id].append(packed)
        for unit_id in self.unit_ids:
            groups = defaultdict(list)
            for packed in unit_sets[unit_id]:
                groups[packed.sentence_key, packed.subcorpus].append(packed)
            sentences = [
                group[0].to_sentence(tag_sets[sentence_key] + group)
                for (sentence_key, _), group in groups.items()
            ]
            yield unit_id, sentences + self.examples.get(unit_id, [])


@contextmanager
def begin_export(
    store: Store,
    reporter: Reporter,
    output: AbstractContextManager[Path],
    selection: ExportSelection,
) -> Iterator[ExportContext]:
    """Yield `selection` of the expanded lexicon, and the draft path that `output` publishes."""
    release = require_resource(store, ResourceKind.FRAMENET)
    with output as draft_path:
        with pause_garbage_collection():
            changes = LexiconChanges(store, release, read_expanded_lexicon(store, release))
            validator = LexiconValidator(store, release, changes)
            findings = validator.check_frames(reporter, changes.lexicon.frames)
        lexicon = select_lexicon(changes, findings, selection)
        added_count = sum(
            changes.is_unit_added(unit) for frame in lexicon.frames for unit in frame.lexical_units
        )
        yield ExportContext(
            release,
            lexicon=lexicon,
            credits=_build_credits(store, release, added_count) + selection.describe(),
            draft_path=draft_path,
            selection=selection,
        )
        existing_keys = {(resource.id, resource.checksum) for resource in list_resources(store)}
        if (release.id, release.checksum) not in existing_keys:
            raise StoreError(f"'{release.name}' was removed meanwhile, so nothing was exported.")
    _report_findings(reporter, findings, lexicon)
    if conflicts := read_items(store, release, status=CONFLICT):
        reporter.note(f"Words in conflict, held out until they are settled: {len(conflicts):,}.")


def _report_findings(reporter: Reporter, findings: Sequence[Finding], lexicon: Lexicon) -> None:
    """Report how many of `findings` concern the frames and LUs of the exported `lexicon`."""
    locations = {
        (frame.name, lu)
        for frame in lexicon.frames
        for lu in [None, *(unit.name for unit in frame.lexical_units)]
    }
    if remaining := [finding for finding in findings if (finding.frame, finding.lu) in locations]:
        problem = f"The team's changes in this export have {format_finding_counts(remaining)}."
        reporter.note(Message(problem, Remedy(t"See {Command('validate')}.")))


def read_unit_batches(store: Store, export: ExportContext) -> tuple[Iterator[UnitBatch], int]:
    """Return a lazy iterator over the LUs of `export` in batches, and the number of batches."""
    release, lexicon = export.release, export.lexicon
    examples = _read_example_sentences(store, release, lexicon)
    unit_ids = [unit.id for frame in lexicon.frames for unit in frame.lexical_units]
    id_batches = list(batched(unit_ids, UNIT_BATCH_SIZE, strict=False))
    batches = (
        UnitBatch(
            unit_ids=batch_ids,
            annotation_sets=[]
            if export.selection.additions
            else read_unit_annotation_sets(store, release, batch_ids),
            examples={unit_id: examples[unit_id] for unit_id in batch_ids if unit_id in examples},
        )
        for batch_ids in id_batches
    )
    return batches, len(id_batches)


def unpack_document_sentences(
    annotation_sets: Sequence[PackedAnnotationSet],
) -> list[ReleaseSentence]:
    """Group a document's `annotation_sets`, which are in sentence order, into its sentences."""
    groups = (
        list(group) for _, group in groupby(annotation_sets, lambda packed: packed.sentence_key)
    )
    return [group[0].to_sentence(packed for packed in group if packed.layers) for group in groups]


def _build_credits(store: Store, release: Resource, added_count: int) -> list[str]:
    version = f", Release {release.version}" if release.version else ""
    lines = [
        f"{CREDITS_PREFIX} from '{release.name}'{version}, with curators' changes.",
        release.licence or "The source's terms were not recorded: ask its makers before sharing.",
        f"Lexical units added by curators: {added_count:,}.",
    ]
    other_licences = {resource.licence for resource in list_resources(store)} - {
        "",
        release.licence,
    }
    if added_count and other_licences:
        lines.append("Candidates, definitions and examples may draw on:")
        lines += sorted(other_licences)
    return lines


def _read_example_sentences(
    store: Store, release: Resource, lexicon: Lexicon
) -> dict[int, list[ReleaseSentence]]:
    """Return the curators' examples by LU id."""
    units = {
        (frame.name, unit.name): (frame, unit.id)
        for frame in lexicon.frames
        for unit in frame.lexical_units
    }
    sentences = defaultdict(list)
    for example in find_curator_examples(store, release, AnnotationFilter()):
        # An LU that was accepted after `lexicon` was read is left for the next export.
        if (example.frame, example.lu) in units:
            frame, unit_id = units[example.frame, example.lu]
            sentences[unit_id].append(_build_example_sentence(example, frame, unit_id))
    return sentences


def _build_example_sentence(
    example: StoredAnnotation, frame: Frame, unit_id: int
) -> ReleaseSentence:
    element_ids = {element.name: element.id for element in frame.elements}
    annotation_set = AnnotationSet(
        id=example.source_id,
        lu_id=unit_id,
        status="MANUAL",
        layers=build_layers(example, element_ids),
        attributes={},
    )
    # Readers take a sentence's tokens and tags from its first annotation set.
    tokens = find_tokens(example.sentence, [annotation_set], is_tokenized=False)
    tag_set = AnnotationSet(
        id=example.source_id + 1,
        lu_id=None,
        status="UNANN",
        layers=build_tag_layers((start, stop, UNKNOWN_TAG) for start, stop in tokens),
        attributes={},
    )
    return ReleaseSentence(
        id=example.source_id,
        text=example.sentence,
        subcorpus=ADDED_SUBCORPUS,
        annotations=[tag_set, annotation_set],
        attributes={"sentNo": "0", "aPos": "0"},
    )
