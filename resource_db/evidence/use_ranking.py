"""Reranking a word's frames with the evidence of its uses or its definition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..db.engine import Store
from ..framenet.queries.frames import list_frame_names
from ..framenet.queries.usage import read_frame_members
from ..ml.arrays import Vectors
from ..progress import Reporter
from ..proposals.assignment import assign_words
from ..proposals.candidate_lists import MAX_FRAMES_PER_WORD
from ..proposals.inference import MAX_RIVALS, MIN_RIVAL_PROBABILITY
from ..proposals.records import WEAK_PROBABILITY, Candidate, Evidence, Rival
from ..proposals.runs import require_current_run
from ..proposals.word_status import WordStatuses
from ..text.words import Word
from .combination import combine_evidence, pool_scores
from .config import COMBINATION
from .corpus_uses import CorpusUses, PooledScores
from .use_scorers import select_use_scorer

PROBABILITY_DECIMALS = 4
SCORE_DECIMALS = 6
BASE_RATE_SMOOTHING = 0.1


class UseRanker:
    """Combines the stored run's candidates with scores from text, for the release in use.

    Attributes:
        frame_names: The frames of the expanded lexicon, in the order of every score array.
        scorer: The annotator's scorer if there is one, and else a space's.
    """

    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store = store
        self._reporter = reporter
        self.release, self.run = require_current_run(store, Reporter())
        self.frame_names = list_frame_names(store, self.release)
        self.frame_indexes = {name: index for index, name in enumerate(self.frame_names)}
        self.scorer = select_use_scorer(store, reporter, self.release)
        self._statuses = WordStatuses(store, self.release)
        self._members = read_frame_members(store, self.release)
        self._base_rates: dict[str, Vectors] = {}
        self._closed_frames: dict[Word, list[str]] = defaultdict(list)
        for frame, statuses in self._statuses.by_frame.items():
            for word, status in statuses.items():
                if status in ("rejected", "retracted") and frame in self.frame_indexes:
                    self._closed_frames[word].append(frame)

    def read_candidates(self, words: Sequence[Word]) -> dict[Word, list[Candidate]]:
        """Return all rows of `assign_words` for each of `words`, and no rows for any other word."""
        candidates: dict[Word, list[Candidate]] = defaultdict(list)
        for candidate in assign_words(self._store, self._reporter, list(map(str, words)), None):
            candidates[Word(candidate.lemma, candidate.pos)].append(candidate)
        return candidates

    def score_corpus(
        self, uses: CorpusUses, words: Sequence[Word]
    ) -> tuple[PooledScores, dict[Word, Vectors]]:
        """Return the scores of `words` in `uses`, and the log ratios of those that occur."""
        scores = uses.score_words(self._reporter, self.scorer, words)
        log_ratios = {
            word: pool_scores(COMBINATION, mean_scores, use_count)
            for word, mean_scores, use_count in zip(
                words, scores.mean_scores, scores.use_counts.tolist(), strict=True
            )
            if use_count
        }
        return scores, log_ratios

    def compute_probabilities(
        self, word: Word, candidates: Sequence[Candidate], log_ratios: Vectors
    ) -> Vectors:
        """Return the probabilities (n_frames,) for `word`, given its rows from `read_candidates`.

        A frame that has rejected or retracted `word` has 0.
        """
        ranker_probabilities = np.zeros(len(self.frame_names), np.float32)
        is_lu = np.zeros(len(self.frame_names), bool)
        for candidate in candidates:
            if (index := self.frame_indexes.get(candidate.frame or "")) is None:
                continue
            if candidate.status == "lu":
                is_lu[index] = True
            else:
                ranker_probabilities[index] = candidate.probability or 0
        log_ratios = log_ratios.copy()
        closed_frames = self._closed_frames.get(word, ())
        log_ratios[[self.frame_indexes[frame] for frame in closed_frames]] = -np.inf
        return combine_evidence(
            COMBINATION,
            ranker_probabilities=ranker_probabilities,
            base_rates=self._get_base_rates(word.pos),
            is_lu=is_lu,
            log_ratios=log_ratios,
        )

    def rerank(
        self, word: Word, candidates: Sequence[Candidate], log_ratios: Vectors, limit: int | None
    ) -> list[Candidate]:
        """Return the `limit` most probable frames of `word`, with its LUs in their rank."""
        probabilities = self.compute_probabilities(word, candidates, log_ratios)
        stored = {item.frame: item for item in candidates if item.frame in self.frame_indexes}
        best_indexes = np.argsort(-probabilities, kind="stable")[:MAX_FRAMES_PER_WORD]
        indexes = {self.frame_indexes[frame] for frame in stored if frame}
        indexes.update(index for index in best_indexes.tolist() if probabilities[index] > 0)
        ranking = [
            Rival(self.frame_names[index], round(float(probabilities[index]), PROBABILITY_DECIMALS))
            for index in sorted(indexes, key=lambda index: (-probabilities[index], index))
        ]
        lu_frames = [frame for frame, item in stored.items() if frame and item.status == "lu"]
        rivals = [
            item
            for item in ranking
            if item.probability >= MIN_RIVAL_PROBABILITY and item.frame not in lu_frames
        ]
        lu_prior = next(
            (
                item.score / item.probability
                for item in candidates
                if item.score and item.probability
            ),
            0,
        )
        rows = []
        for rank, item in enumerate(ranking[: limit or None]):
            evidence = stored[item.frame].evidence if item.frame in stored else Evidence()
            other_rivals = [rival for rival in rivals if rival is not item][:MAX_RIVALS]
            score: float | None = round(item.probability * lu_prior, SCORE_DECIMALS)
            if item.frame in lu_frames:
                status, score = "lu", None
            elif rank == 0 and item.probability < WEAK_PROBABILITY:
                status = "no frame fits"
            else:
                status = self._statuses.get_status(item.frame, word)
            rows.append(
                Candidate(
                    frame=item.frame,
                    lemma=word.lemma,
                    pos=word.pos,
                    probability=item.probability,
                    score=score,
                    status=status,
                    frequency=candidates[0].frequency if candidates else 0,
                    run=self.run.version,
                    evidence=replace(evidence, rivals=other_rivals, known_in=lu_frames),
                )
            )
        return rows or list(candidates)

    def _get_base_rates(self, pos: str) -> Vectors:
        """Return each frame's smoothed share (n_frames,) of the LUs with `pos`, or of all."""
        if pos not in self._base_rates:
            counts = [
                sum(pos in ("", word.pos) for word in self._members.get(frame, ()))
                for frame in self.frame_names
            ]
            smoothed_counts = np.array(counts, np.float32) + np.float32(BASE_RATE_SMOOTHING)
            self._base_rates[pos] = smoothed_counts / smoothed_counts.sum()
        return self._base_rates[pos]
