"""Splitting a lexicon into training and test data."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...ml.hashing import compute_stable_hash
from ...text.words import Word
from ...wordnet.records import WordNet
from ..training_data import TrainingData

FOLD_COUNT = 10
NEW_SENSE_FOLD_COUNT = 5
MIN_SEEDED_FRAME_SIZE = 10
SEED_COUNT = 3


class EvaluationSplit(NamedTuple):
    training_data: TrainingData
    words: dict[Word, set[str]]
    """The test words, each with its gold frames."""
    units: list[tuple[str, Word]]
    """The (frame, word) pairs that the frames' lists should contain."""


def group_frames_by_word(units: Iterable[tuple[str, Word]]) -> dict[Word, set[str]]:
    """Return the frames of each word in the (frame, word) pairs `units`."""
    frames = defaultdict(set)
    for frame, word in units:
        frames[word].add(frame)
    return dict(frames)


def split_held_out_words(data: TrainingData, folds: Collection[int]) -> EvaluationSplit:
    """Hold out all LUs of the words in `folds`."""
    test_units = {(unit.frame, unit.word) for unit in data.units if _get_fold(unit.word) in folds}
    return _hold_out_units(data, test_units)


def split_new_senses(data: TrainingData, fold: int) -> EvaluationSplit:
    """Hold out one LU of each polysemous word in `fold`, modulo `NEW_SENSE_FOLD_COUNT`."""
    word_frames = group_frames_by_word((unit.frame, unit.word) for unit in data.units)
    test_units = {
        (min(frames, key=lambda frame: compute_stable_hash(f"{frame} {word}")), word)
        for word, frames in word_frames.items()
        if len(frames) > 1
        and compute_stable_hash(word) % NEW_SENSE_FOLD_COUNT == fold % NEW_SENSE_FOLD_COUNT
    }
    return _hold_out_units(data, test_units)


def split_held_out_frames(data: TrainingData, fold: int) -> EvaluationSplit:
    """Remove the frames in `fold`. The test words are those that then have no frame."""
    reduced = data.remove_frames(
        {item.name for item in data.frames if _get_fold(item.name) == fold}
    )
    test_words = {unit.word for unit in data.units} - {unit.word for unit in reduced.units}
    return EvaluationSplit(reduced, {word: set() for word in sorted(test_words)}, [])


def split_seeded_frames(data: TrainingData, fold: int) -> dict[str, tuple[list[Word], list[Word]]]:
    """Return the seeds and the test words of each sufficiently large frame in `fold`."""
    frame_words = defaultdict(set)
    for unit in data.units:
        if _get_fold(unit.frame) == fold:
            frame_words[unit.frame].add(unit.word)
    splits = {}
    for frame, words in frame_words.items():
        if len(words) >= MIN_SEEDED_FRAME_SIZE:
            shuffled = sorted(words, key=compute_stable_hash)
            splits[frame] = shuffled[:SEED_COUNT], shuffled[SEED_COUNT:]
    return splits


def split_next_release(
    earlier: TrainingData, later: TrainingData, old_names: Mapping[str, str]
) -> EvaluationSplit:
    """Test on the LUs that `later` adds to frames of `earlier`, whose names are in `old_names`.

    The test words exclude those that were already LUs.
    """
    earlier_units = {(unit.frame, unit.word) for unit in earlier.units}
    later_units = {
        (old_names[unit.frame], unit.word) for unit in later.units if unit.frame in old_names
    }
    split = _hold_out_units(earlier, later_units - earlier_units)
    lu_words = {word for _, word in earlier_units}
    new_words = {word: frames for word, frames in split.words.items() if word not in lu_words}
    return split._replace(words=new_words)


def generate_ablations(data: TrainingData) -> Iterator[tuple[str, TrainingData]]:
    """Yield the name of each source in `data`, with a copy of `data` that lacks it."""
    units_without_fillers = [unit._replace(fillers={}) for unit in data.units]
    ablations: dict[str, dict[str, Any]] = {
        "wordnet": {"wordnet": WordNet()},
        "thesaurus": {"thesaurus": None},
        "spaces": {"spaces": []},
        "classes": {"classes": []},
        "morphology": {"morphology": False},
        "relations": {"relations": []},
        "thematic fit": {"arguments": {}, "units": units_without_fillers},
        "encoder": {"encode": None},
    }
    for source, changes in ablations.items():
        if any(getattr(data, field) != value for field, value in changes.items()):
            yield source, replace(data, **changes)


def _get_fold(key: Word | str) -> int:
    return compute_stable_hash(key) % FOLD_COUNT


def _hold_out_units(data: TrainingData, test_units: set[tuple[str, Word]]) -> EvaluationSplit:
    training_units = [unit for unit in data.units if (unit.frame, unit.word) not in test_units]
    sorted_units = sorted(test_units)
    return EvaluationSplit(
        replace(data, units=training_units), group_frames_by_word(sorted_units), sorted_units
    )
