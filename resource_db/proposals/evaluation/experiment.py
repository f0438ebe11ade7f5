"""Training and scoring the ranker on the splits of each protocol."""

from collections import defaultdict
from collections.abc import Iterable

from ...progress import Reporter
from ...text.words import Word
from ..ranker.pipeline import fit_and_rank, fit_ranker, rank_for_new_frames, rank_new_words
from ..ranker.predictions import RankerPredictions
from ..records import RankedCandidate
from ..training_data import TrainingData
from .baselines import predict_by_centroid
from .metrics import SplitPredictions, compute_calibration_bins, compute_induction_scores
from .records import CalibrationBin, InductionProtocol, InductionScore
from .review_simulation import simulate_review
from .splits import (
    FOLD_COUNT,
    EvaluationSplit,
    generate_ablations,
    split_held_out_frames,
    split_held_out_words,
    split_new_senses,
    split_seeded_frames,
)

MODEL_NAME = "framelex"
BASELINE_NAME = "centroid"


class InductionExperiment:
    """Collect `scores` and `calibration` on `fold`. `ablation` retrains without each source."""

    def __init__(self, reporter: Reporter, fold: int, ablation: bool) -> None:
        self._reporter = reporter
        self._fold = fold
        self._ablation = ablation
        self.scores: list[InductionScore] = []
        self.calibration: list[CalibrationBin] = []

    def evaluate_protocol(self, protocol: InductionProtocol, data: TrainingData) -> None:
        """Split `data` by `protocol`, which is not `next_release`, and evaluate on the split."""
        match protocol:
            case InductionProtocol.held_out:
                self.evaluate_split(protocol, split_held_out_words(data, [self._fold]))
            case InductionProtocol.new_senses:
                self.evaluate_split(protocol, split_new_senses(data, self._fold))
            case InductionProtocol.no_frame:
                self.evaluate_split(protocol, split_held_out_frames(data, self._fold))
            case InductionProtocol.seeds:
                self._evaluate_seeds(data)
            case InductionProtocol.review:
                # Half is held out: feedback adds little to a model that lacks only one fold.
                folds = range(self._fold % 2, FOLD_COUNT, 2)
                self.evaluate_split(protocol, split_held_out_words(data, folds))

    def evaluate_split(self, protocol: InductionProtocol, split: EvaluationSplit) -> None:
        """Train on `split`, and record the scores under `protocol`."""
        if not self._check_split(protocol, split):
            return
        if not split.units:
            self._record_scores(protocol, split, self._predict_test_words(split))
            return
        _, output = fit_and_rank(split.training_data, self._reporter, list(split.words))
        if protocol is InductionProtocol.review:
            self.scores += simulate_review(split.units, output, self._reporter)
            return
        predictions = collect_split_predictions(output, split.words, output.rank_candidates())
        self._record_scores(protocol, split, predictions)
        self.calibration += compute_calibration_bins(protocol, split.words, predictions)
        vocabulary = [output.feature_store.words[index] for index in output.weight.nonzero()[0]]
        self._evaluate_baseline(protocol, split, vocabulary)
        if self._ablation and protocol is InductionProtocol.held_out:
            self._evaluate_ablations(protocol, split)

    def _check_split(self, protocol: InductionProtocol, split: EvaluationSplit) -> bool:
        """Return whether `split` has training and test data, and report which is the case."""
        if (split.words or split.units) and split.training_data.units:
            self._reporter.note(f"Training for the protocol {protocol}.")
            return True
        self._reporter.note(f"Left out: {protocol} has no test data or no training data.")
        return False

    def _record_scores(
        self, protocol: InductionProtocol, split: EvaluationSplit, predictions: SplitPredictions
    ) -> None:
        self.scores += compute_induction_scores(
            split, predictions, protocol=protocol, model=MODEL_NAME
        )

    def _predict_test_words(self, split: EvaluationSplit) -> SplitPredictions:
        """Train, and rank frames for the test words only."""
        output = rank_new_words(split.training_data, self._reporter, words=list(split.words))
        if not output:
            return SplitPredictions({}, {}, {})
        return collect_split_predictions(output, split.words, ())

    def _evaluate_baseline(
        self, protocol: InductionProtocol, split: EvaluationSplit, vocabulary: list[Word]
    ) -> None:
        if split.training_data.spaces:
            predictions = predict_by_centroid(split, vocabulary)
            self.scores += compute_induction_scores(
                split, predictions, protocol=protocol, model=BASELINE_NAME
            )

    def _evaluate_ablations(self, protocol: InductionProtocol, split: EvaluationSplit) -> None:
        for source, data in generate_ablations(split.training_data):
            self._reporter.note(f"Training without {source}.")
            ablated = EvaluationSplit(data, split.words, [])
            predictions = self._predict_test_words(ablated)
            overall_score, *_ = compute_induction_scores(
                ablated, predictions, protocol=protocol, model=f"without {source}"
            )
            self.scores.append(overall_score)

    def _evaluate_seeds(self, data: TrainingData) -> None:
        protocol = InductionProtocol.seeds
        frame_splits = split_seeded_frames(data, self._fold)
        seeds = {}
        test_units = []
        for index, (seed_words, test_words) in enumerate(frame_splits.values()):
            # The frame's real name would be a feature that a seeded frame does not have.
            name = f"({index})"
            seeds[name] = seed_words
            test_units += [(name, word) for word in test_words]
        reduced = data.remove_frames(frame_splits)
        if not self._check_split(protocol, EvaluationSplit(reduced, {}, test_units)):
            return
        split = EvaluationSplit(reduced.add_seeded_frames(seeds), {}, test_units)
        trees, vocabulary = fit_ranker(reduced, self._reporter)
        outputs = rank_for_new_frames(
            split.training_data, seeds, trees=trees, vocabulary=vocabulary
        )
        named_outputs = zip(seeds, outputs, strict=True)
        lists = {
            name: [candidate.word for candidate in output.rank_candidates([name])]
            for name, output in self._reporter.track(named_outputs, "Seeding", len(seeds))
        }
        self._record_scores(protocol, split, SplitPredictions({}, lists))
        self._evaluate_baseline(protocol, split, list(vocabulary))


def collect_split_predictions(
    output: RankerPredictions, words: Iterable[Word], candidates: Iterable[RankedCandidate]
) -> SplitPredictions:
    """Return the frames of `words` in the ranker's `output`, with the lists of `candidates`."""
    ranking = output.ranking
    frame_names = list(output.feature_store.frame_index)
    frames = {}
    confidence = {}
    for word in words:
        if (row := output.word_rows.get(word)) is not None:
            probabilities = ranking.probability[row]
            frames[word] = [frame_names[index] for index in ranking.frames[row, probabilities > 0]]
            confidence[word] = float(probabilities[0])
    lists = defaultdict(list)
    for candidate in candidates:
        lists[candidate.frame].append(candidate.word)
    return SplitPredictions(frames, lists, confidence)
