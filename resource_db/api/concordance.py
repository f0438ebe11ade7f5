"""Concordances and word sketches."""

from typing import TYPE_CHECKING

from ..arguments import to_name_list
from .base import ApiMixin

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..concordance.records import Collocate, ConcordanceLine
    from ..framenet.overlay.records import Example


class ConcordanceMethods(ApiMixin):
    def concordance(
        self, word: str, limit: int | None = None, *, corpora: Sequence[str] = (), offset: int = 0
    ) -> list[ConcordanceLine]:
        """Return up to `limit` occurrences of `word` in corpus order, skipping `offset` of them.

        `corpora` defaults to all corpora of running text in the FrameNet's language.
        """
        from ..concordance.lines import find_lines

        return find_lines(self._store, self._reporter, word, to_name_list(corpora), limit, offset)

    def sketch(
        self,
        word: str,
        limit: int | None = None,
        *,
        corpora: Sequence[str] = (),
        min_count: int = 2,
        per_relation: int | None = 10,
    ) -> list[Collocate]:
        """Return up to `limit` collocates of `word`, by relation and then by descending logDice.

        Each relation has at most `per_relation`, or all if that is None, with `min_count` or more
        instances. `corpora` defaults as in `concordance`.
        """
        from ..concordance.sketch import build_sketch

        collocates = build_sketch(
            self._store, self._reporter, word, to_name_list(corpora), min_count, per_relation
        )
        return collocates[: limit or None]

    def get_corpus_example(self, word: str, sentence_id: str, start: int | None = None) -> Example:
        """Return the sentence `sentence_id` with its corpus and document, and `word` as its target.

        `start` selects one of several occurrences by its offset; by default, the first.
        """
        from ..concordance.suggestions import read_corpus_example

        return read_corpus_example(self._store, self._reporter, word, sentence_id, start)
