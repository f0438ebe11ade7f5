"""Queries that the review interfaces need."""

from typing import TYPE_CHECKING

from .base import ApiMixin

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..proposals.records import Candidate, Prospect
    from ..spaces.records import Neighbor


class ReviewMethods(ApiMixin):
    def prospects(self, limit: int | None = None) -> list[Prospect]:
        """Return up to `limit` frames, by the expected LU count in their top ten candidates."""
        from ..proposals.prospects import rank_prospects

        return rank_prospects(self._store, self._reporter, limit)

    def candidate(self, frame: str, word: str) -> Candidate | None:
        """Return the stored prediction for `word` in `frame`, or None if it was not ranked.

        Decided words are included.
        """
        from ..proposals.prospects import find_candidate

        return find_candidate(self._store, self._reporter, frame, word)

    def get_action_sizes(self, actions: Iterable[int]) -> dict[int, int]:
        """Return how many decisions `undo(action=...)` would take back, for each of `actions`."""
        from ..proposals.queries import get_action_sizes

        return get_action_sizes(self._store, set(actions))

    def ranked_words(self, word: str) -> list[str]:
        """Return `word` in each part of speech for which `assign` has a stored prediction."""
        from ..proposals.prospects import list_ranked_words

        return list_ranked_words(self._store, self._reporter, word)

    def similar_words(self, word: str, limit: int | None = None) -> list[Neighbor]:
        """Return up to `limit` neighbours of `word`: from the thesaurus, else from the space.

        The list is empty for an unknown word.
        """
        from ..spaces.neighbors import find_similar_words

        return find_similar_words(self._store, word, limit)
