"""The status of words in the expanded lexicon, and the effect of decisions on a run."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from ..db.engine import Store
from ..db.records import Resource
from ..framenet.overlay.log_reader import read_word_statuses
from ..framenet.overlay.records import WordStatus
from ..framenet.queries.frames import read_release_units
from ..framenet.queries.headwords import batch_lemmas
from ..text.words import Word
from .feedback import LogitShifts, compute_logit_shifts
from .queries import find_release_frames, read_word_predictions
from .records import RunMetadata, WordPrediction

_STATUS_LABELS = {"accepted": True, "rejected": False, "retracted": False}


class WordStatuses:
    """The decisions on `release`. With `frame`, those of other frames are read on demand."""

    def __init__(self, store: Store, release: Resource, frame: str | None = None) -> None:
        self._store = store
        self._release = release
        self._frame = frame
        self._loaded_lemmas: set[str] = set()
        self.by_frame: dict[str, dict[Word, str]] = defaultdict(dict)
        """Each frame's decided words, with their status."""
        self._add_statuses(read_word_statuses(store, release, frame))

    def _add_statuses(self, records: Iterable[WordStatus]) -> None:
        for record in records:
            word = Word(record.lemma, record.pos)
            # A word counts as accepted if any of its senses is.
            if self.by_frame[record.frame].get(word) != "accepted":
                self.by_frame[record.frame][word] = record.status

    def _load_other_frames(self, words: Iterable[Word]) -> None:
        if not self._frame:
            return
        for lemmas in batch_lemmas(word for word in words if word.lemma not in self._loaded_lemmas):
            self._add_statuses(read_word_statuses(self._store, self._release, lemmas=lemmas))
            self._loaded_lemmas.update(lemmas)

    def get_status(self, frame: str, word: Word) -> str:
        """Return the status of `word` in `frame`, which is `open` without a decision."""
        if self._frame not in (None, frame):
            self._load_other_frames([word])
        return self.by_frame[frame].get(word, "open") if frame in self.by_frame else "open"

    def is_open(self, frame: str, word: Word) -> bool:
        return self.get_status(frame, word) in ("open", "deferred")

    def get_accepted_pairs(self) -> set[tuple[Word, str]]:
        """Return the accepted (word, frame) pairs."""
        return {
            (word, frame)
            for frame, statuses in self.by_frame.items()
            for word, status in statuses.items()
            if status == "accepted"
        }

    def get_release_words(self, frame: str) -> list[Word]:
        """Return the LUs of `frame` in the imported release."""
        units = read_release_units(self._store, self._release, frame)
        return [Word(unit.lemma, unit.pos) for unit in units]

    def find_frames(self, words: Collection[Word]) -> dict[Word, list[str]]:
        """Return the sorted frames of those of `words` that are LUs."""
        self._load_other_frames(words)
        release_pairs = {
            (word, frame)
            for word, frame in find_release_frames(self._store, self._release, words)
            if self.get_status(frame, word) != "retracted"
        }
        query_words = set(words)
        frames = defaultdict(list)
        for word, frame in sorted(release_pairs | self.get_accepted_pairs()):
            if word in query_words:
                frames[word].append(frame)
        return dict(frames)

    def compute_shifts(
        self, run: Resource, frames: Iterable[str], words: Iterable[Word] | None = None
    ) -> dict[str, dict[Word, LogitShifts]]:
        """Return for each of `frames` the logit shifts from decisions that `run` has not learned.

        With `words`, only decisions that affect one of them are considered.
        """
        trained_words = RunMetadata.from_resource(run).accepted_words
        labels = {}
        for frame in self.by_frame.keys() & frames:
            trained_names = set(trained_words.get(frame, ()))
            labels[frame] = {
                word: _STATUS_LABELS[status]
                for word, status in self.by_frame[frame].items()
                if status in _STATUS_LABELS
                and not (status == "accepted" and str(word) in trained_names)
            }
        decided_words = {word for frame_labels in labels.values() for word in frame_labels}
        predictions = self._read_cached_predictions(run, decided_words)
        if words is not None:
            names = set(map(str, words))
            predictions = {
                word: prediction
                for word, prediction in predictions.items()
                if not prediction.similar_words.keys().isdisjoint(names)
            }
        return {
            frame: compute_logit_shifts(frame, labels[frame], predictions)
            for frame in sorted(labels)
        }

    def _read_cached_predictions(
        self, run: Resource, words: set[Word]
    ) -> dict[Word, WordPrediction]:
        """Read through a cache, because a review needs the same words after every decision."""
        cache = self._store.cache.get_or_compute(
            ("decided", run.checksum), dict[Word, WordPrediction | None]
        )
        if missing := [word for word in words if word not in cache]:
            cache.update(dict.fromkeys(missing) | read_word_predictions(self._store, run, missing))
        return {word: prediction for word in words if (prediction := cache[word])}
