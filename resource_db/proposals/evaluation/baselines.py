"""The baselines: the nearest frame centroid, and direct translation of the English LUs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...ml.arrays import normalize_l2
from ...ml.sparse import build_count_matrix
from ...text.words import Word
from ..crosslingual.synset_projection import EnglishProjection
from ..crosslingual.training_data import CrosslingualTrainingData
from ..crosslingual.translation import Translations
from .metrics import RECALL_DEPTH, SplitPredictions
from .splits import EvaluationSplit

FRAME_BATCH_SIZE = 200
MAX_RANKED_FRAMES = 50


def predict_by_centroid(split: EvaluationSplit, vocabulary: Sequence[Word]) -> SplitPredictions:
    """Rank by cosine in the first space. Lists are drawn from the non-LUs of `vocabulary`."""
    embed = split.training_data.spaces[0]
    units = split.training_data.units
    membership, frames = build_count_matrix([unit.frame] for unit in units)
    centroids = normalize_l2(membership.T @ embed([unit.word for unit in units]))

    training_pairs = {(unit.frame, unit.word) for unit in units}
    word_frames = {}
    for word, cosines in zip(split.words, embed(list(split.words)) @ centroids.T, strict=True):
        if cosines.any():
            order = np.argsort(-cosines, kind="stable")[:MAX_RANKED_FRAMES]
            ranked = (frames[index] for index in order)
            word_frames[word] = [frame for frame in ranked if (frame, word) not in training_pairs]

    lu_words = {unit.word for unit in units}
    if not (words := [word for word in vocabulary if word not in lu_words]):
        return SplitPredictions(word_frames, {})
    vectors = embed(words)
    lists = {}
    for start in range(0, len(frames), FRAME_BATCH_SIZE):
        batch = slice(start, start + FRAME_BATCH_SIZE)
        block = centroids[batch] @ vectors.T
        nearest = np.argpartition(-block, min(RECALL_DEPTH, len(words) - 1))[:, :RECALL_DEPTH]
        for frame, cosines, indexes in zip(frames[batch], block, nearest, strict=True):
            lists[frame] = [words[index] for index in indexes[np.argsort(-cosines[indexes])]]
    return SplitPredictions(word_frames, lists)


def predict_by_translation(training_data: CrosslingualTrainingData) -> SplitPredictions:
    """Rank (word, frame) pairs by how many of the frame's English LUs the word translates.

    Ties go to the word with fewer translated LUs in total, then to the larger frame.
    """
    frames = [frame.name for frame in training_data.lexicon.frames]
    frame_index = {frame: index for index, frame in enumerate(frames)}
    english = EnglishProjection(training_data.english, {}, frame_index)
    translations = Translations(training_data, english)
    lu_words = {unit.word for unit in training_data.lexicon.units}
    words = sorted((translations.synsets.keys() | translations.english_words.keys()) - lu_words)
    votes = translations.count_translated_units(words).tocoo()
    word_totals = votes.sum(axis=1)[votes.row]
    frame_sizes = english.lu_frames.sum(axis=0)[votes.col]
    order = np.lexsort((votes.col, votes.row, -frame_sizes, word_totals, -votes.data))
    word_frames = defaultdict(list)
    lists = defaultdict(list)
    for row, column in zip(votes.row[order].tolist(), votes.col[order].tolist(), strict=True):
        word_frames[words[row]].append(frames[column])
        lists[frames[column]].append(words[row])
    return SplitPredictions(word_frames, lists)
