"""Converting the cross-lingual model's probabilities to candidate lists and word predictions."""

from collections.abc import Sequence

import numpy as np

from ...ml.sparse import filter_entries, get_row_indexes
from ...progress import Reporter
from ...text.words import Word
from ..candidate_lists import build_candidate_list
from ..records import TrainingRun, WordPrediction
from .explanations import CrosslingualExplainer, convert_to_row_mappings
from .lu_prior import compute_crosslingual_lu_prior
from .model import CrosslingualModel
from .training_data import CrosslingualTrainingData


def build_crosslingual_run(
    training_data: CrosslingualTrainingData,
    reporter: Reporter,
    *,
    query_words: Sequence[Word] = (),
    only_frame: str = "",
) -> TrainingRun:
    """Predict the whole vocabulary, or `query_words`, or the list of `only_frame`."""
    model = CrosslingualModel(training_data, query_words)
    probabilities = model.predict_probabilities(reporter)
    if probabilities.nnz:
        is_lu = model.lu_frames[get_row_indexes(probabilities), probabilities.indices] != 0
        probabilities = filter_entries(probabilities, ~is_lu)
    frequencies = training_data.count(model.words)
    weights = compute_crosslingual_lu_prior(model, frequencies)
    explainer = CrosslingualExplainer(model)
    by_word = convert_to_row_mappings(probabilities)
    by_frame = convert_to_row_mappings(probabilities.T)
    lu_words = {unit.word for unit in training_data.lexicon.units}
    candidates = []
    for frame, column in zip(model.frame_index, by_frame, strict=True):
        if only_frame in ("", frame):
            scores = np.fromiter(column.values(), float) * weights[list(column)]
            candidates += build_candidate_list(
                frame,
                words=[model.words[row] for row in column],
                probabilities=list(column.values()),
                scores=scores.round(6).tolist(),
                frequencies=[frequencies[row] for row in column],
                lu_words=lu_words,
            )
    if only_frame:
        rows = [model.word_index[candidate.word] for candidate in candidates]
    else:
        rows = model.query_rows.tolist()
    word_predictions = [
        WordPrediction(
            word=model.words[row],
            frequency=frequencies[row],
            weight=round(float(weights[row]), 6),
            frame_predictions=explainer.explain_frames(row, by_word[row]),
            similar_words=explainer.get_similar_words(row),
        )
        for row in reporter.track(rows, "Gathering evidence")
        if by_word[row] or model.is_lu[row]
    ]
    return TrainingRun({}, candidates, word_predictions)
