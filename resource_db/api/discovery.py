"""Discovering the frames that a lexicon lacks."""

from typing import TYPE_CHECKING

from .base import ApiMixin

if TYPE_CHECKING:
    from ..evidence.discovery.records import FrameSuggestion, GroupingScore


class DiscoveryMethods(ApiMixin):
    def suggest_frames(
        self,
        corpus: str | None = None,
        limit: int | None = None,
        *,
        max_probability: float | None = None,
    ) -> list[FrameSuggestion]:
        """Group the words that fit no frame into up to `limit` suggested frames, best first.

        `corpus` restricts the words and sentences to a stored corpus. A word fits no frame if
        each open frame's probability is below `max_probability`, by default 0.2 as in `assign`.
        """
        from ..evidence.discovery.suggestions import suggest_frames
        from ..proposals.records import WEAK_PROBABILITY

        threshold = WEAK_PROBABILITY if max_probability is None else max_probability
        return suggest_frames(self._store, self._reporter, corpus, limit, threshold)

    def evaluate_frame_suggestions(self, *, development: bool = False) -> list[GroupingScore]:
        """Hide a tenth of the frames, and score how `suggest_frames` regroups their words.

        `development` hides the tenth on which the parameters were chosen instead.
        """
        from ..evidence.discovery.evaluation import evaluate_discovery

        return evaluate_discovery(self._store, self._reporter, development)
