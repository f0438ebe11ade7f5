"""Sentence embeddings as weighted means of word vectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..corpora.encoding import build_corpus
from ..corpora.records import CorpusSentence
from ..ml.arrays import Vectors, normalize_l2
from ..text.pos_tags import FUNCTION_TAGS
from .building.contexts import has_letters
from .space import Space

HALF_WEIGHT_RANK = 300
"""The frequency rank at which a word gets half the weight of a very rare word."""


def embed_texts(texts: Sequence[str], space: Space, language: str) -> Vectors:
    """Return a unit vector for each of `texts`, of shape (n_texts, n_dimensions).

    Content words are weighted by their rank in `space`, a proxy for inverse frequency. A text
    with no word in `space` gets zeros.
    """
    corpus = build_corpus((CorpusSentence("", text.strip() or ".") for text in texts), language)
    rows = space.find_rows(token.word for token in corpus.types)
    is_content_word = [
        has_letters(token.lemma) and token.upos not in FUNCTION_TAGS for token in corpus.types
    ]
    # An unknown word has row -1, and so weight 0.
    ranks = rows + 1
    type_weights = (ranks / (ranks + HALF_WEIGHT_RANK) * is_content_word).astype(np.float32)
    bags_of_words = sparse.csr_array(
        (type_weights[corpus.tokens], corpus.tokens, corpus.starts),
        shape=(len(texts), len(corpus.types)),
    )
    vectors: Vectors = normalize_l2(bags_of_words @ space.vectors[rows], in_place=True)
    return vectors
