"""Corpus evidence: example sentences, coverage and gaps."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..arguments import to_name_list
from .base import ApiMixin, Location, to_optional_path

if TYPE_CHECKING:
    from ..evidence.records import CorpusExample, ExampleQuality, SenseGap, Survey


class EvidenceMethods(ApiMixin):
    def examples(
        self, frame: str, word: str, limit: int | None = None, corpora: Sequence[str] = ()
    ) -> list[CorpusExample]:
        """Return up to `limit` corpus sentences containing `word`, by descending score for `frame`.

        `word` need not be an LU. `corpora` defaults to all corpora in the FrameNet's language.
        """
        from ..evidence.examples import find_examples

        corpus_names = to_name_list(corpora)
        return find_examples(self._store, self._reporter, frame, word, limit, corpus_names)

    def gaps(
        self,
        corpus: Location,
        limit: int | None = None,
        *,
        pos: str | Sequence[str] = (),
        min_count: int = 1,
        ignore: Location | None = None,
        sort: str = "count",
        by_use: bool = False,
    ) -> Survey:
        """Return the lexicon's coverage of `corpus`, and its `limit` most frequent missing words.

        `corpus` is the name of a stored corpus or the path of a text. The words are filtered by
        part of speech (`pos`), by `min_count` occurrences, and by `ignore`, a file of stop words.
        `sort` is count or keyness. Frames are judged on the corpus's uses if `by_use`.
        """
        from ..evidence.gaps import GapRequest, find_gaps

        request = GapRequest(
            source=os.fspath(corpus),
            limit=limit,
            pos=to_name_list(pos),
            min_count=min_count,
            ignore=to_optional_path(ignore),
            sort=sort,
        )
        return find_gaps(self._store, self._reporter, request, by_use)

    def find_sense_gaps(
        self,
        corpus: Location,
        limit: int | None = None,
        *,
        pos: str | Sequence[str] = (),
        min_count: int = 1,
        ignore: Location | None = None,
        sort: str = "count",
    ) -> list[SenseGap]:
        """Return up to `limit` LUs that `corpus` mostly uses in a sense that they lack.

        The parameters are as for `gaps`.
        """
        from ..evidence.gaps import GapRequest, find_sense_gaps

        request = GapRequest(
            source=os.fspath(corpus),
            limit=limit,
            pos=to_name_list(pos),
            min_count=min_count,
            ignore=to_optional_path(ignore),
            sort=sort,
        )
        return find_sense_gaps(self._store, self._reporter, request)

    def evaluate_examples(self, words: int | None = None) -> list[ExampleQuality]:
        """Evaluate how well `examples` ranks the annotated sentences of ambiguous words.

        `words` is the number of words to test; by default, all.
        """
        from ..evidence.evaluation import evaluate_examples

        return evaluate_examples(self._store, self._reporter, words)
