"""Keyness: how much more often a corpus uses a word than the other corpora do."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ..corpora.metadata import CorpusMetadata
from ..corpora.sentence_index import SentenceIndex, load_sentence_index
from ..corpora.token_index import TokenIndex
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources
from ..files.cache import compute_digest, load_or_compute
from ..progress import Reporter
from ..text.words import UNSPECIFIED_POS, Word
from .corpus_uses import CorpusUses

KEYNESS_DECIMALS = 1


def list_reference_corpora(store: Store, language: str, uses: CorpusUses) -> list[Resource]:
    """Return the corpora of running text in `language`, without the one that `uses` reads."""
    return [
        corpus
        for corpus in list_resources(store, ResourceKind.CORPUS)
        if corpus.has_language(language)
        and CorpusMetadata.from_resource(corpus).is_running_text
        and not (uses.resource and uses.resource.checksum == corpus.checksum)
    ]


def compute_keyness(
    store: Store,
    reporter: Reporter,
    counts: Mapping[Word, int],
    token_count: int,
    references: Sequence[Resource],
) -> dict[Word, float]:
    """Return the keyness against `references` of words with `counts` in `token_count` tokens."""
    if not (counts and references):
        return {}
    words = sorted(counts)
    indexes = [load_sentence_index(store, reporter, corpus) for corpus in references]
    keys = [(corpus.content_key, corpus.language) for corpus in references]
    reference_counts = load_or_compute(
        f"{compute_digest(keys, *words)}-counts.npy",
        np.load,
        lambda: np.sum([_count_words(index, words) for index in indexes], axis=0),
        np.save,
    )
    values = compute_log_likelihood(
        np.column_stack([[counts[word] for word in words], reference_counts]),
        np.array([token_count, sum(len(index.tokens) for index in indexes)]),
    )
    return dict(zip(words, values.round(KEYNESS_DECIMALS).tolist(), strict=True))


def compute_log_likelihood(
    counts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return the statistic G² (n_words,) of `counts` (n_words, 2) in corpora of `sizes` (2,).

    It is negative for a word that is relatively rarer in the first corpus.
    """
    expected = counts.sum(axis=1, keepdims=True) * sizes / sizes.sum()
    log_likelihood = 2 * special.xlogy(counts, counts / expected).sum(axis=1)
    return np.asarray(np.copysign(log_likelihood, counts[:, 0] - expected[:, 0]))


def _count_words(index: SentenceIndex, words: Sequence[Word]) -> list[int]:
    """Return the frequency of each of `words` in `index`. An untagged token matches any."""
    phrases = [word for word in words if not word.lemma.isalpha()]
    phrase_counts = {}
    if phrases:
        sentences = np.unique(np.concatenate([index.find_sentences(word) for word in phrases]))
        counts = TokenIndex(index.extract_subcorpus(sentences)).count_words(phrases)
        phrase_counts = dict(zip(phrases, counts.tolist(), strict=True))
    return [
        phrase_counts[word] if word in phrase_counts else _count_tokens(index, word)
        for word in words
    ]


def _count_tokens(index: SentenceIndex, word: Word) -> int:
    return sum(
        count
        for token, count in index.count_token_types(word.lemma)
        if not word.pos or token.word.pos in (word.pos, UNSPECIFIED_POS)
    )
