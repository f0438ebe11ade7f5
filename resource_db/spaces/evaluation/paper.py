"""The frameness evaluation: of stored spaces, or of Table 2 of Pennacchiotti et al. (2008)."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arguments import parse_enum
from ...corpora.queries import select_corpora
from ...corpora.token_index import TokenIndex
from ...db.engine import Store
from ...errors import UsageError
from ...ml.arrays import Matrix, compute_row_norms, normalize_l2
from ...ml.svd import reduce_dimensions
from ...progress import Reporter
from ...text.pos_tags import get_stop_words
from ...text.words import Word
from ..building.embedding import count_contexts
from ..building.pipeline import load_joined_corpus
from ..building.weighting import apply_weighting
from ..loading import find_default_space
from ..records import AssociationMeasure, ContextType, SpaceConfig
from ..space import Space, SpaceVocabulary
from .experiment import (
    FramenessExperiment,
    PairScorer,
    PaperResult,
    evaluate_spaces,
    find_source_corpora,
)
from .records import FramenessEvaluation, FrameSplit


class PaperSystem(NamedTuple):
    """A row of Table 2. `window` is 0 for document contexts, and `dims` is 0 for no SVD."""

    measure: str
    window: int
    dims: int

    @property
    def name(self) -> str:
        """The paper's name for this family of systems."""
        if not self.window:
            return "LsaDoc"
        return "LsaWord" if self.dims else "OrgWord"

    def format_parameters(self) -> str:
        """Return a label such as "cpmi, window 5, 50 dims"."""
        parameters = [self.measure]
        if self.window:
            parameters.append(f"window {self.window}")
        if self.dims:
            parameters.append(f"{self.dims} dims")
        return ", ".join(parameters)


# The first row of each family is the paper's best.
TABLE_2 = {
    PaperSystem("cpmi", window=5, dims=0): PaperResult(aroc=0.56, accuracy=0.55),
    PaperSystem("cpmi", window=10, dims=0): PaperResult(aroc=0.55, accuracy=0.54),
    PaperSystem("pmi", window=5, dims=0): PaperResult(aroc=0.56, accuracy=0.53),
    PaperSystem("pmi", window=10, dims=0): PaperResult(aroc=0.54, accuracy=0.53),
    PaperSystem("prob", window=5, dims=0): PaperResult(aroc=0.55, accuracy=0.54),
    PaperSystem("prob", window=10, dims=0): PaperResult(aroc=0.55, accuracy=0.54),
    PaperSystem("cpmi", window=5, dims=50): PaperResult(aroc=0.68, accuracy=0.64),
    PaperSystem("cpmi", window=5, dims=100): PaperResult(aroc=0.68, accuracy=0.63),
    PaperSystem("cpmi", window=5, dims=150): PaperResult(aroc=0.68, accuracy=0.63),
    PaperSystem("cpmi", window=10, dims=50): PaperResult(aroc=0.66, accuracy=0.62),
    PaperSystem("cpmi", window=10, dims=100): PaperResult(aroc=0.66, accuracy=0.62),
    PaperSystem("cpmi", window=10, dims=150): PaperResult(aroc=0.66, accuracy=0.62),
    PaperSystem("pmi", window=5, dims=50): PaperResult(aroc=0.67, accuracy=0.63),
    PaperSystem("pmi", window=10, dims=50): PaperResult(aroc=0.66, accuracy=0.62),
    PaperSystem("prob", window=5, dims=50): PaperResult(aroc=0.65, accuracy=0.61),
    PaperSystem("prob", window=10, dims=50): PaperResult(aroc=0.62, accuracy=0.58),
    PaperSystem("tfidf", window=0, dims=100): PaperResult(aroc=0.65, accuracy=0.61),
}
PAPER_WORD_DOCUMENT_SPEARMAN = 0.448
MIN_CONTEXT_COUNT = 31


def evaluate_frameness(
    store: Store,
    reporter: Reporter,
    spaces: Sequence[str],
    corpora: Sequence[str],
    paper: bool,
    frames: str,
    seed: int,
    plot: Path | None,
    force: bool,
) -> FramenessEvaluation:
    """Evaluate the stored `spaces`, or with `paper` the systems of Table 2 built from `corpora`.

    `frames` is a `FrameSplit` value, and `seed` determines the control pairs. The ROC curves are
    drawn to the file `plot` if it is given; `force` overwrites that file.
    """
    if paper and spaces:
        raise UsageError("The paper's table builds its own spaces: name corpora, not spaces.")
    experiment = FramenessExperiment(store, parse_enum(FrameSplit, frames), seed)

    def run_experiment() -> FramenessEvaluation:
        if paper:
            return evaluate_paper(store, reporter, experiment, corpus_names=corpora)
        return evaluate_spaces(
            store, reporter, experiment, space_names=spaces, corpus_names=corpora
        )

    if not plot:
        return run_experiment()
    from ...files.plots import create_figure
    from ..plots import draw_roc

    # The figure is opened first, so that an unwritable path fails before the experiment runs.
    with create_figure(plot, force) as figure:
        evaluation = run_experiment()
        draw_roc(figure, evaluation)
    return evaluation


def evaluate_paper(
    store: Store, reporter: Reporter, experiment: FramenessExperiment, corpus_names: Sequence[str]
) -> FramenessEvaluation:
    """Build and evaluate the systems of Table 2. As in the paper, only the LUs have rows.

    If `corpus_names` is empty, use the corpora that the default space was built from.
    """
    language = experiment.release.language
    default_space = None if corpus_names else find_default_space(store, language)
    corpora = find_source_corpora(store, default_space) if default_space else []
    corpora = corpora or select_corpora(store, corpus_names)
    names = ", ".join(corpus.name for corpus in corpora)
    reporter.note(f"Building the paper's spaces from {names}.")

    index = TokenIndex(load_joined_corpus(store, corpora))
    lemmas = sorted({word.lemma for word in experiment.gold.words})
    occurrences = {word: index.find_spans(word) for word in map(Word, lemmas)}
    words = [word for word, (first_tokens, _) in occurrences.items() if len(first_tokens)]
    if not words:
        raise UsageError(f"No LU of '{experiment.release.name}' occurs in the text.")
    spans = [occurrences[word] for word in words]
    counts_by_window = {
        window: count_contexts(index, _create_count_config(window, language), spans, Reporter())
        for window in dict.fromkeys(system.window for system in TABLE_2)
    }

    best_scorers: dict[str, PairScorer] = {}
    for system, paper_result in reporter.track(TABLE_2.items(), "Evaluating Table 2"):
        space = _build_paper_space(system, words, counts_by_window[system.window])
        scorer = experiment.create_scorer(system.name, system.format_parameters(), space)
        is_best = system.name not in best_scorers
        if is_best:
            best_scorers[system.name] = scorer
        experiment.evaluate_scorer(scorer, paper_result, detailed=is_best)
    experiment.correlate_scorers(
        best_scorers["LsaWord"], best_scorers["LsaDoc"], PAPER_WORD_DOCUMENT_SPEARMAN
    )
    experiment.evaluate_baselines(best_scorers["LsaWord"].is_covered, index)
    return experiment.evaluation


def _create_count_config(window: int, language: str) -> SpaceConfig:
    if not window:
        return SpaceConfig(contexts=ContextType.documents)
    return SpaceConfig(
        window=window,
        min_context_count=MIN_CONTEXT_COUNT,
        max_contexts=0,
        function_words=False,
        stop_words=tuple(get_stop_words(language)),
    )


def _build_paper_space(
    system: PaperSystem, words: Sequence[Word], count_blocks: Sequence[Matrix]
) -> Space:
    """Weight and reduce a copy of `count_blocks`, which have one row for each of `words`."""
    blocks = [block.copy() for block in count_blocks]
    marginal_masks = [np.ones(block.shape[0], bool) for block in blocks]
    apply_weighting(blocks, marginal_masks, AssociationMeasure(system.measure))
    if system.dims:
        matrix = reduce_dimensions(blocks, system.dims, 1)
    else:
        matrix = sparse.vstack(blocks, "csr")
    is_nonzero = compute_row_norms(matrix, keep_order=True) > 0
    vocabulary = SpaceVocabulary.from_words(compress(words, is_nonzero))
    return Space(vocabulary, normalize_l2(matrix[is_nonzero], in_place=True))
