"""Look-ups in the expanded lexicon: frames, LUs, sentences and relations."""

from typing import TYPE_CHECKING

from ..arguments import resolve_name, to_name_list
from .base import ApiMixin

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..framenet.entries import (
        AnnotatedSentence,
        Branch,
        FrameEntry,
        Hit,
        Realization,
        UnitEntry,
        Valence,
    )


def _is_corpus_kind(kind: str | None) -> bool:
    from ..text.search_terms import CORPUS_KIND, SEARCH_KINDS

    return (
        resolve_name("kind", kind, [*SEARCH_KINDS, CORPUS_KIND]) == CORPUS_KIND if kind else False
    )


class LookupMethods(ApiMixin):
    def frames(self) -> list[str]:
        """Return the names of all frames, sorted."""
        from ..framenet.lookups import list_frames

        return list_frames(self._store)

    def frame(self, name: str) -> FrameEntry:
        """Return the frame `name`, with its elements, relations and LUs."""
        from ..framenet.lookups import get_frame

        return get_frame(self._store, name)

    def lu(self, word: str) -> list[UnitEntry]:
        """Return the LUs of `word`, such as `kill.v`, or `kill` for any part of speech."""
        from ..framenet.lookups import get_units

        return get_units(self._store, word)

    def find_lemmas(self, word: str) -> list[str]:
        """Return the LUs' and wordnets' words that `word` is or inflects: `kill.v` for `killed`."""
        from ..framenet.lookups import find_lemmas

        return find_lemmas(self._store, word)

    def sentences(
        self,
        frame: str | None = None,
        lu: str | None = None,
        fe: str | None = None,
        limit: int | None = None,
        *,
        pattern: str | None = None,
        exact: bool = False,
        literal: bool = False,
    ) -> list[AnnotatedSentence]:
        """Return up to `limit` annotated sentences of `frame` or `lu`, or that label `fe`.

        `pattern`, such as `Donor.NP.Ext Theme.NP.Obj`, allows further labels unless `exact` is set.
        With `literal` it has no wildcards, and selects what a row of `valence` or `realizations`
        counts. With `frame`, `lu` selects one LU and not its word's other senses.
        """
        from ..framenet.sentence_lookups import (
            SentenceFilter,
            find_sentences,
        )

        filters = SentenceFilter(frame, lu, fe, pattern=pattern, exact=exact, literal=literal)
        return find_sentences(self._store, self._reporter, filters, limit)

    def count_sentences(
        self,
        frame: str | None = None,
        lu: str | None = None,
        fe: str | None = None,
        *,
        pattern: str | None = None,
        exact: bool = False,
        literal: bool = False,
    ) -> int:
        """Return how many annotated sentences `sentences` finds without a limit."""
        from ..framenet.sentence_lookups import (
            SentenceFilter,
            count_matching_sentences,
        )

        filters = SentenceFilter(frame, lu, fe, pattern=pattern, exact=exact, literal=literal)
        return count_matching_sentences(self._store, filters)

    def valence(self, word: str, frame: str | None = None) -> list[Valence]:
        """Return the valence patterns of `word`, in `frame` or in all, by descending count."""
        from ..framenet.sentence_lookups import count_valence_patterns

        return count_valence_patterns(self._store, word, frame)

    def realizations(self, word: str, frame: str | None = None) -> list[Realization]:
        """Count each FE's phrase types and grammatical functions in the LUs of `word`.

        `frame` selects one frame.
        """
        from ..framenet.sentence_lookups import count_realizations

        return count_realizations(self._store, word, frame)

    def search(self, text: str, kind: str | None = None, limit: int | None = None) -> list[Hit]:
        """Return up to `limit` names, definitions and sentences that contain all terms of `text`.

        A term is a word, `"a phrase"` or `prefix*`. `kind` is frame, lu, fe or sentence; by default
        all are returned, in that order. The kind `corpus` searches the corpora instead, and gives
        each sentence's id as its `name`.
        """
        from ..framenet.lookups import search_lexicon

        if _is_corpus_kind(kind):
            from ..concordance.search import search_corpora

            return search_corpora(self._store, self._reporter, text, limit)
        return search_lexicon(self._store, text, kind, limit)

    def count_hits(self, text: str, kind: str | None = None) -> int:
        """Return how many hits `search` has for `text` and `kind`, without a limit."""
        from ..framenet.lookups import count_hits

        if _is_corpus_kind(kind):
            from ..concordance.search import count_corpus_hits

            return count_corpus_hits(self._store, self._reporter, text)
        return count_hits(self._store, text, kind)

    def relations(
        self,
        frame: str | None = None,
        types: Sequence[str] = (),
        direction: str | None = None,
        depth: int | None = None,
    ) -> list[Branch]:
        """Return the relation trees above and below `frame`, or all trees.

        `direction` is up or down, and `depth` the maximum number of steps. A path follows one
        relation type, unless `types` lists several.
        """
        from ..framenet.lookups import find_relation_trees

        _, branches = find_relation_trees(self._store, frame, to_name_list(types), direction, depth)
        return branches

    def relation_graph(
        self,
        frame: str | None = None,
        types: Sequence[str] = (),
        direction: str | None = None,
        depth: int | None = None,
    ) -> str:
        """Return the result of `relations` for the same arguments, in Graphviz's DOT language."""
        from ..framenet.lookups import find_relation_trees
        from ..framenet.relation_trees import format_relation_graph

        type_names = to_name_list(types)
        frame_name, branches = find_relation_trees(self._store, frame, type_names, direction, depth)
        return format_relation_graph(branches, frame_name)
