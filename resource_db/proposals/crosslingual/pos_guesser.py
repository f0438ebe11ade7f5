"""Predicting parts of speech from suffixes."""

from collections.abc import Sequence

import numpy as np

from ...ml.sparse import DenseMatrix, build_count_matrix, build_one_hot, normalize_l1
from ...text.words import Word

GUESSED_PARTS_OF_SPEECH = "n", "v", "a", "adv"
MAX_SUFFIX_LENGTH = 5


def encode_parts_of_speech(words: Sequence[Word]) -> DenseMatrix:
    """Return one-hot rows over `GUESSED_PARTS_OF_SPEECH`, of shape (n_words, 4)."""
    rows = [[word.pos == pos for pos in GUESSED_PARTS_OF_SPEECH] for word in words]
    return np.array(rows, np.float32).reshape(-1, len(GUESSED_PARTS_OF_SPEECH))


def decode_parts_of_speech(scores: DenseMatrix) -> list[str]:
    """Return the best part of speech in each row of `scores` (n_words, 4)."""
    return [GUESSED_PARTS_OF_SPEECH[index] for index in scores.argmax(axis=1).tolist()]


def predict_pos_by_suffix(words: Sequence[Word], tagged_words: Sequence[Word]) -> DenseMatrix:
    """Return probabilities of shape (n_words, 4), from the suffixes of `tagged_words`.

    Each suffix length backs off to the shorter one. A word's own tag is left out.
    """
    labels = encode_parts_of_speech(tagged_words)
    # A wordnet may list few of a language's adjectives, so rare classes are weighted up.
    class_sizes = labels.sum(axis=0) + 1
    labels *= np.sqrt(class_sizes.max() / class_sizes)
    tagged_index = {word: index for index, word in enumerate(tagged_words)}
    rows = [tagged_index.get(word, -1) for word in words]
    own_labels = build_one_hot(rows, len(tagged_words)) @ labels
    probabilities = np.tile(np.sqrt(class_sizes) / np.sqrt(class_sizes).sum(), (len(words), 1))
    for length in range(1, MAX_SUFFIX_LENGTH + 1):
        suffixes = build_count_matrix([word.lemma[-length:]] for word in [*words, *tagged_words])[0]
        counts = suffixes[: len(words)] @ (suffixes[len(words) :].T @ labels) - own_labels
        probabilities = normalize_l1(probabilities + counts.clip(0))
    return probabilities
