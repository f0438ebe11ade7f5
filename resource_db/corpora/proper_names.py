"""Distinguishing proper names from common words, by tags and by letter case."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..text.spelling_variants import has_capitalized_nouns
from .records import Corpus, TokenType

MIN_CAPITALIZED_FRACTION = 0.002
"""A corpus with a smaller fraction of capitalised tokens is treated as lower-cased."""
LOWER_CASE_PSEUDOCOUNT = 0.1
_OPENING_MARKS = frozenset({'"', "'", "``", "`", "“", "‘", "«", "„", ":"})


def estimate_common_word_probabilities(
    corpora: Sequence[Corpus], language: str
) -> NDArray[np.float32]:
    """Return P(not a name) for each token of the concatenated `corpora`, of shape (n_tokens,).

    A capital inside a sentence marks a name, unless `language` capitalises all nouns. Where case
    is uninformative, an untagged token gets the lower-case fraction of its form's informative
    occurrences.
    """
    corpus = Corpus.concatenate(corpora)
    is_proper_noun = _compute_token_mask(corpus, lambda token: token.upos == "PROPN")
    if has_capitalized_nouns(language):
        return np.asarray(~is_proper_noun, np.float32)
    is_informative = np.concatenate(list(map(_find_informative_tokens, corpora)))
    is_lower = _compute_token_mask(corpus, _has_no_capital)
    is_tagged = _compute_token_mask(corpus, lambda token: bool(token.upos))

    form_ids: dict[str, int] = {}
    type_forms = [form_ids.setdefault(token.form.lower(), len(form_ids)) for token in corpus.types]
    token_forms = np.array(type_forms, np.int32)[corpus.tokens]

    def count_forms(mask: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.bincount(token_forms[mask], minlength=len(form_ids)) + LOWER_CASE_PSEUDOCOUNT

    lower_fractions = count_forms(is_informative & is_lower) / count_forms(is_informative)
    probabilities = lower_fractions.astype(np.float32)[token_forms]
    probabilities[is_tagged] = 1
    probabilities[is_informative] = is_lower[is_informative]
    probabilities[is_proper_noun] = 0
    return probabilities


def _find_informative_tokens(corpus: Corpus) -> NDArray[np.bool_]:
    """Return a mask of the tokens that would be in lower case unless they were names."""
    is_lower = _compute_token_mask(corpus, _has_no_capital)
    if np.count_nonzero(~is_lower) < MIN_CAPITALIZED_FRACTION * len(is_lower):
        return np.zeros(len(is_lower), bool)
    is_lower_word = _compute_token_mask(corpus, lambda token: token.form.islower())
    lower_word_counts = np.diff(np.append(0, np.cumsum(is_lower_word))[corpus.starts])
    # A headline has no word in lower case.
    is_informative = np.repeat(lower_word_counts > 0, corpus.lengths)
    is_opening_mark = _compute_token_mask(corpus, lambda token: token.form in _OPENING_MARKS)
    is_initial = np.roll(is_opening_mark, 1)
    is_initial[corpus.starts[:-1]] = True
    return np.asarray((is_informative & ~is_initial) | is_lower)


def _compute_token_mask(
    corpus: Corpus, predicate: Callable[[TokenType], bool]
) -> NDArray[np.bool_]:
    """Return a mask of shape (n_tokens,), evaluating `predicate` once per token type."""
    return np.fromiter(map(predicate, corpus.types), bool)[corpus.tokens]


def _has_no_capital(token: TokenType) -> bool:
    return token.form == token.form.lower()
