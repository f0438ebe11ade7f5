"""The LU prior of the target language's words. A new lexicon needs common words first."""

from collections.abc import Sequence

import numpy as np

from ...ml.sparse import DenseMatrix
from .model import CrosslingualModel
from .pos_guesser import encode_parts_of_speech, predict_pos_by_suffix


def compute_crosslingual_lu_prior(
    model: CrosslingualModel, frequencies: Sequence[int]
) -> DenseMatrix:
    """Return a weight in [0, 1] for each word of `model`, given its corpus `frequencies`.

    The signs of a common word are combined by noisy-or, since any source may be absent.
    """
    config = model.config.lu_prior
    words = model.words
    counts = np.array(frequencies, np.float32)
    sense_counts = model.translations.build_wordnet_matrix(words).sum(axis=1)
    tag_counts = np.array(
        [
            sum(sense.tag_count for sense in synset.senses)
            for synset in model.english.synsets.synsets
        ],
        np.float32,
    )
    synset_commonness = tag_counts / (tag_counts + config.tag_count_smoothing)
    signs = [
        config.corpus_weight * counts / (counts + config.corpus_count_smoothing),
        config.dictionary_weight * (np.diff(model.dictionary_translations.indptr) > 0),
        config.polysemy_weight * (1 - 1 / sense_counts.clip(1)),
        config.tag_count_weight * (model.word_synsets @ synset_commonness),
    ]
    commonness = 1 - np.prod(1 - np.array(signs), axis=0)
    # Automatically built wordnets file many words under a wrong part of speech.
    pos_scores = config.suffix_agreement_scale * predict_pos_by_suffix(words, words)
    suffix_agreement = (pos_scores * encode_parts_of_speech(words)).sum(axis=1).clip(0, 1)
    form_weight = np.where(
        np.array([" " not in word.lemma for word in words], bool),
        _interpolate_to_one(config.atypical_suffix_weight, suffix_agreement),
        config.phrase_weight,
    )
    return np.asarray(_interpolate_to_one(config.rare_word_weight, commonness) * form_weight)


def _interpolate_to_one(minimum: float, fractions: DenseMatrix) -> DenseMatrix:
    return minimum + (1 - minimum) * fractions
