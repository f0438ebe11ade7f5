"""Evaluating a new language's proposals on a table of LUs that its lexicon lacks."""

from pathlib import Path

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import require_resource
from ...errors import InputError, NotFoundError, UsageError
from ...files.table_reader import TableRow, read_table
from ...framenet.queries.frames import list_frame_names
from ...messages import Command, Option, Remedy
from ...progress import Reporter
from ...text.words import normalize, split_pos
from ..assignment import predict_words
from ..crosslingual.data_loading import load_crosslingual_data
from ..crosslingual.sources import is_crosslingual
from ..data_loading import load_lexicon_data
from ..queries import read_ranked_candidates
from ..records import RunMetadata
from ..runs import require_current_run, select_model_inputs
from ..word_status import WordStatuses
from .baselines import predict_by_translation
from .metrics import SplitPredictions, compute_language_quality
from .records import LanguageQuality, ListedUnit

UNIT_COLUMN_ALIASES = {"word": ["lemma", "lu"], "group": ["provenance"]}
_KINDS_UNUSED_BY_BASELINE = ResourceKind.MODEL, ResourceKind.CORPUS, ResourceKind.SPACE


def evaluate_language(store: Store, reporter: Reporter, path: Path) -> list[LanguageQuality]:
    """Score the model and the translation baseline on the table at `path`, overall and by group."""
    release = require_resource(store, ResourceKind.FRAMENET)
    if not is_crosslingual(store, release):
        raise UsageError(
            f"'{release.name}' is not a FrameNet of another language on the English frames.",
            Remedy(t"Make one with {Command('start')}, and choose it with {Option('use')}."),
        )
    release, run = require_current_run(store, reporter)
    units = _read_test_units(store, reporter, release=release, run=run, path=path)
    model_predictions = _predict_by_model(store, reporter, release=release, run=run, units=units)
    methods = {
        "translation": _predict_by_baseline(store, reporter, release),
        "framelex": model_predictions,
    }
    groups = [("all", units)]
    if len(names := sorted({unit.group for unit in units})) > 1:
        groups += [(name, [unit for unit in units if unit.group == name]) for name in names]
    return [
        compute_language_quality(group_units, predictions, group=name or "ungrouped", method=method)
        for name, group_units in groups
        for method, predictions in methods.items()
    ]


def read_unit_table(
    store: Store, reporter: Reporter, release: Resource, path: Path
) -> list[ListedUnit]:
    """Read LUs of the frames of `release` from the table at `path`.

    Its columns are frame, word, pos (unless the words have it as a suffix) and optionally group.
    """
    frames = {normalize(name): name for name in list_frame_names(store, release)}
    table = read_table(path, ["frame", "word"], ["pos", "group"], UNIT_COLUMN_ALIASES, reporter)
    if units := [_parse_unit(row, frames) for row in table.rows]:
        return units
    raise InputError.from_location(path, "it has no LUs")


def _parse_unit(row: TableRow, frames: dict[str, str]) -> ListedUnit:
    frame_name = row.require_text("frame")
    if not (frame := frames.get(normalize(frame_name))):
        message = str(NotFoundError.from_suggestions("frame", frame_name, frames.values()))
        raise row.make_error(message[0].lower() + message[1:].removesuffix("."))
    word = row.parse_word()
    if not split_pos(word)[1]:
        raise row.make_error(f"'{word}' has no part of speech; write n, v, a or adv")
    return ListedUnit(frame, word, row.get("group"))


def _read_test_units(
    store: Store, reporter: Reporter, *, release: Resource, run: Resource, path: Path
) -> list[ListedUnit]:
    """Return the table's rows whose words are not LUs now and were not when `run` was trained."""
    units = read_unit_table(store, reporter, release, path)
    lu_words = WordStatuses(store, release).find_frames([unit.word for unit in units])
    seen_names = set(map(str, lu_words))
    seen_names.update(*RunMetadata.from_resource(run).accepted_words.values())
    test_units = [unit for unit in units if str(unit.word) not in seen_names]
    if not test_units:
        problem = f"'{release.name}' has all its words, so none can test it"
        raise InputError.from_location(path, problem)
    if skipped_count := len(units) - len(test_units):
        reporter.note(f"Rows left out because their words are LUs already: {skipped_count:,}.")
    return test_units


def _predict_by_model(
    store: Store, reporter: Reporter, *, release: Resource, run: Resource, units: list[ListedUnit]
) -> SplitPredictions:
    words = sorted({unit.word for unit in units})
    predictions = predict_words(store, reporter, release=release, run=run, words=words)
    frames = {
        word: [item.frame for item in prediction.frame_predictions]
        for word, prediction in predictions.items()
    }
    lists = {
        frame: [candidate.word for candidate in read_ranked_candidates(store, run, frame)]
        for frame in {unit.frame for unit in units}
    }
    return SplitPredictions(frames, lists)


def _predict_by_baseline(store: Store, reporter: Reporter, release: Resource) -> SplitPredictions:
    inputs = [
        resource
        for resource in select_model_inputs(store, release)
        if resource.kind not in _KINDS_UNUSED_BY_BASELINE
    ]
    lexicon = load_lexicon_data(store, release)
    return predict_by_translation(
        load_crosslingual_data(store, reporter, lexicon=lexicon, inputs=inputs, encoder=None)
    )
