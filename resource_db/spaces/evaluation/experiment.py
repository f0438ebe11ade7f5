"""The frameness experiment, and its application to stored spaces."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...corpora.queries import select_corpora
from ...corpora.token_index import TokenIndex
from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import list_resources, require_resource
from ...errors import UsageError
from ...framenet.queries.usage import read_frame_members
from ...messages import Message, Option, Remedy
from ...progress import Reporter
from ..building.pipeline import load_joined_corpus
from ..frame_space import require_release_space
from ..loading import load_space
from ..metadata import SpaceMetadata
from ..records import describe_space
from ..space import Space, round_cosines
from .metrics import DocumentPmi, GoldPairs, Pairs, compute_roc, compute_spearman
from .records import Correlation, Frameness, FramenessEvaluation, FrameSplit, RankedPair


class PaperResult(NamedTuple):
    """The figures that Pennacchiotti et al. (2008) report for a system."""

    aroc: float
    accuracy: float


class PairScorer(NamedTuple):
    """A system that scores pairs of the words in the mask `is_covered`, of shape (n_words,)."""

    name: str
    parameters: str
    is_covered: NDArray[np.bool_]
    score_pairs: Callable[[Pairs], NDArray[Any]]


MAX_PRECISION_DEPTH = 10_000
BEST_PAIR_COUNT = 20
PAPER_BASELINES = {"SB": PaperResult(0.50, 0.50), "HB": PaperResult(0.56, 0.57)}


class FramenessExperiment:
    """Evaluates systems on the single-word LUs of `split`, accumulating into `evaluation`.

    `seed` determines the control pairs and the random baseline.
    """

    def __init__(self, store: Store, split: FrameSplit, seed: int) -> None:
        if seed < 0:
            raise UsageError(f"seed must be at least 0, got {seed}.")
        self.release = require_resource(store, ResourceKind.FRAMENET)
        members = read_frame_members(store, self.release)
        self.gold = GoldPairs(
            frames=[
                [word for word in words if " " not in word.lemma] for words in members.values()
            ],
            is_scored=[_is_in_split(frame, split) for frame in members],
        )
        if not len(self.gold):
            raise UsageError(f"No two single-word LUs of '{self.release.name}' share a frame.")
        self._seed = seed
        self.evaluation = FramenessEvaluation()

    def create_scorer(self, name: str, parameters: str, space: Space) -> PairScorer:
        """Return a scorer, labelled `name` and `parameters`, that computes cosines in `space`."""
        rows = space.find_rows(self.gold.words)

        def score_pairs(pairs: Pairs) -> NDArray[Any]:
            return space.compute_paired_cosines(rows[pairs[:, 0]], rows[pairs[:, 1]])

        return PairScorer(name, parameters, is_covered=rows >= 0, score_pairs=score_pairs)

    def evaluate_scorer(
        self, scorer: PairScorer, paper_result: PaperResult | None = None, detailed: bool = True
    ) -> None:
        """Record the metrics of `scorer`. If `detailed`, also record its curve and best pairs."""
        positives, controls = self.gold.sample_pairs(scorer.is_covered, self._seed)
        if not len(controls):
            raise UsageError(
                f"'{scorer.name}' covers too few LUs to be tested: it needs two that share a frame"
                " and two that share none."
            )
        positive_count = len(positives)
        pairs = np.concatenate([positives, controls])
        scores = scorer.score_pairs(pairs)
        top_count = min(MAX_PRECISION_DEPTH, len(pairs) // 10 + 1)
        roc = compute_roc(scores[:positive_count], scores[positive_count:], top_count)
        self.evaluation.results.append(
            Frameness(
                system=scorer.name,
                parameters=scorer.parameters,
                aroc=roc.area,
                best_accuracy=roc.best_accuracy,
                precision=roc.precision,
                top=top_count,
                pairs=positive_count,
                coverage=positive_count / len(self.gold),
                paper_aroc=paper_result.aroc if paper_result else None,
                paper_accuracy=paper_result.accuracy if paper_result else None,
            )
        )
        if not detailed:
            return
        self.evaluation.curves[scorer.name] = roc.curve
        if scorer.name in PAPER_BASELINES:
            return
        # Ties are broken by word, so that neither positives nor controls are favoured.
        order = np.lexsort((pairs[:, 0], pairs[:, 1], -scores))
        self.evaluation.best_pairs.extend(
            RankedPair(
                system=scorer.name,
                word1=str(self.gold.words[pairs[index, 0]]),
                word2=str(self.gold.words[pairs[index, 1]]),
                similarity=float(round_cosines(scores[index])),
                same_frame=index < positive_count,
            )
            for index in order[:BEST_PAIR_COUNT].tolist()
        )

    def correlate_scorers(
        self, first: PairScorer, second: PairScorer, paper_spearman: float | None = None
    ) -> None:
        """Record the rank correlation of `first` and `second` on the pairs that both cover."""
        is_covered = first.is_covered & second.is_covered
        pairs = np.concatenate(self.gold.sample_pairs(is_covered, self._seed))
        self.evaluation.correlations.append(
            Correlation(
                system1=first.name,
                system2=second.name,
                spearman=compute_spearman(first.score_pairs(pairs), second.score_pairs(pairs)),
                pairs=len(pairs),
                paper_spearman=paper_spearman,
            )
        )

    def evaluate_baselines(self, is_covered: NDArray[np.bool_], index: TokenIndex | None) -> None:
        """Evaluate random scores (SB) and, given `index`, document PMI (HB) on `is_covered`."""
        rng = np.random.default_rng([self._seed, 1])
        random_scorer = PairScorer(
            name="SB",
            parameters="chance",
            is_covered=is_covered,
            score_pairs=lambda pairs: rng.random(len(pairs)),
        )
        self.evaluate_scorer(random_scorer, PAPER_BASELINES["SB"])
        if index is None:
            return
        pmi = DocumentPmi(index, self.gold.words)
        pmi_scorer = PairScorer(
            name="HB",
            parameters="PMI across documents",
            is_covered=is_covered & pmi.is_covered,
            score_pairs=pmi.score_pairs,
        )
        _, controls = self.gold.sample_pairs(pmi_scorer.is_covered, self._seed)
        if len(controls):
            self.evaluate_scorer(pmi_scorer, PAPER_BASELINES["HB"])


def evaluate_spaces(
    store: Store,
    reporter: Reporter,
    experiment: FramenessExperiment,
    space_names: Sequence[str],
    corpus_names: Sequence[str],
) -> FramenessEvaluation:
    """Run `experiment` on the spaces in `space_names`, or on the default space.

    The baselines use the first space's vocabulary. HB uses the corpora in `corpus_names`, or by
    default those that the first space was built from.
    """
    named_spaces = [
        require_release_space(store, experiment.release, name) for name in space_names or [""]
    ]
    spaces = list({space.id: space for space in named_spaces}.values())
    scorers = [
        experiment.create_scorer(space.name, describe_space(space), load_space(store, space))
        for space in spaces
    ]
    for scorer in reporter.track(scorers, "Scoring pairs"):
        experiment.evaluate_scorer(scorer)
    for first, second in combinations(scorers, 2):
        experiment.correlate_scorers(first, second)

    if corpus_names:
        corpora = select_corpora(store, corpus_names)
    else:
        corpora = find_source_corpora(store, spaces[0])
    if not corpora:
        remedy = Remedy(t"Name a corpus for it with {Option('corpus')}.")
        reporter.note(Message("There is no HB baseline.", remedy))
    index = TokenIndex(load_joined_corpus(store, corpora)) if corpora else None
    experiment.evaluate_baselines(scorers[0].is_covered, index)
    return experiment.evaluation


def find_source_corpora(store: Store, space: Resource) -> list[Resource]:
    """Return the stored corpora that `space` was built from, directly or through other spaces."""
    input_keys = set((SpaceMetadata.from_resource(space).inputs or {}).values())
    corpora: dict[int, Resource] = {}
    for resource in list_resources(store):
        if input_keys.isdisjoint({resource.checksum, resource.content_key}):
            continue
        if resource.kind == ResourceKind.CORPUS:
            corpora[resource.id] = resource
        elif resource.kind == ResourceKind.SPACE:
            corpora |= {corpus.id: corpus for corpus in find_source_corpora(store, resource)}
    return list(corpora.values())


def _is_in_split(frame: str, split: FrameSplit) -> bool:
    is_tuning = hashlib.sha256(frame.encode()).digest()[0] % 3 == 0
    return split is FrameSplit.all or is_tuning == (split is FrameSplit.tuning)
