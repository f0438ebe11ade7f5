"""Proposing LUs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..arguments import to_name_list
from ..db.records import Imported
from ..errors import UsageError
from .base import ApiMixin, Location

if TYPE_CHECKING:
    from ..evidence.records import WordQuery
    from ..proposals.evaluation.records import Induction
    from ..proposals.records import Candidate


class ProposalMethods(ApiMixin):
    def import_wordnet(
        self, path: Location, name: str | None = None, language: str | None = None
    ) -> Imported:
        """Import Princeton WordNet's directory or zip, or one table of the OMW, from `path`.

        `name` defaults to the file's name. An OMW table needs its `language`.
        """
        from ..files.streams import spool_pipe
        from ..wordnet.importers import import_wordnet

        with spool_pipe(Path(path)) as source:
            return import_wordnet(self._store, self._reporter, source, name, language)

    def import_classes(
        self, path: Location, name: str | None = None, language: str = "en"
    ) -> Imported:
        """Import verb classes from `path`, a directory or zip of VerbNet or PropBank files."""
        from ..wordnet.importers import import_classes

        return import_classes(self._store, self._reporter, Path(path), name, language)

    def import_dictionary(self, path: Location, language: str, name: str | None = None) -> Imported:
        """Import a bilingual word list for `language` from the table at `path`.

        Its columns are word, english and, optionally, pos.
        """
        from ..files.streams import spool_pipe
        from ..wordnet.importers import import_dictionary

        with spool_pipe(Path(path)) as source:
            return import_dictionary(self._store, self._reporter, source, name, language)

    def train(self, encoder: str | bool | None = None) -> Imported:
        """Train the proposal model on the expanded lexicon and the resources, and store its run.

        `encoder` is a sentence encoder's name or directory, True for the default one, or False for
        none. By default the last run's is used.
        """
        from ..proposals.training import train_model

        return train_model(self._store, self._reporter, encoder)

    def propose(
        self,
        frames: str | Sequence[str] | None = None,
        limit: int | None = None,
        *,
        seeds: Sequence[str] | None = None,
        pos: str | Sequence[str] = (),
        min_probability: float = 0,
        min_frequency: int = 0,
        new_only: bool = False,
        deferred: bool = False,
        sentences: int = 0,
        corpus: Location | None = None,
    ) -> list[Candidate]:
        """Return the top `limit` candidates of each of `frames`, or of every frame.

        With `seeds`, return the candidates for a new frame of those words. `pos`, `min_probability`
        and `min_frequency` filter the candidates. `new_only` omits words that are LUs elsewhere,
        and `deferred` includes deferred words. `sentences` is the number of corpus sentences to
        attach to each. With `corpus`, a name or a path, only its words are listed, with their
        frequency in it and a probability that is judged on its uses.
        """
        from ..proposals.inference import propose_candidates
        from ..proposals.records import CandidateFilters

        filters = CandidateFilters(
            pos=to_name_list(pos),
            min_probability=min_probability,
            min_frequency=min_frequency,
            new_only=new_only,
            deferred=deferred,
        )
        names = None if frames is None else to_name_list(frames)
        if corpus is not None:
            if seeds is not None:
                raise UsageError("Give a corpus or seeds, not both.")
            from ..evidence.use_proposals import propose_for_corpus

            return propose_for_corpus(
                self._store,
                self._reporter,
                names,
                corpus=os.fspath(corpus),
                limit=limit,
                filters=filters,
                sentence_count=sentences,
            )
        if seeds is None:
            candidates = propose_candidates(self._store, self._reporter, names, limit, filters)
        elif frames:
            raise UsageError("Give frames or seeds, not both.")
        else:
            from ..proposals.inference import propose_for_seeds

            candidates = propose_for_seeds(
                self._store, self._reporter, to_name_list(seeds), limit, filters
            )
        if not sentences:
            return candidates
        from ..evidence.examples import attach_sentences

        return attach_sentences(self._store, self._reporter, candidates, sentences)

    def assign(
        self,
        words: str | Sequence[str],
        limit: int | None = None,
        *,
        sentences: str | Sequence[str] = (),
        definition: str = "",
        corpus: Location | None = None,
    ) -> list[Candidate]:
        """Return, for each of `words`, its current frames and its top `limit` candidate frames.

        With `sentences`, which must contain the word, a `definition`, or a `corpus` (a name or a
        path), return the `limit` likeliest frames of the word as it is used or defined there.
        """
        from ..evidence.records import WordQuery

        texts = [sentences] if isinstance(sentences, str) else list(sentences)
        queries = [
            WordQuery(word, texts, definition) for word in dict.fromkeys(to_name_list(words))
        ]
        return self._assign_queries(queries, corpus, limit)

    def assign_file(
        self, path: Location, limit: int | None = None, *, corpus: Location | None = None
    ) -> list[Candidate]:
        """Call `assign` on the file at `path`: one word per line, or the columns word and pos.

        The optional columns sentence and definition apply to their row. One that cannot be used
        gets a note, and the word is ranked without it.
        """
        from ..evidence.records import WordQuery
        from ..files.table_reader import read_word_rows

        queries = [
            WordQuery(
                word=row.parse_word(),
                sentences=[row.get("sentence")] if row.get("sentence") else [],
                definition=row.get("definition"),
                line=row.line,
            )
            for row in read_word_rows(Path(path), self._reporter, ["sentence", "definition"])
        ]
        return self._assign_queries(queries, corpus, limit)

    def _assign_queries(
        self, queries: Sequence[WordQuery], corpus: Location | None, limit: int | None
    ) -> list[Candidate]:
        if corpus is None and not any(query.sentences or query.definition for query in queries):
            from ..proposals.assignment import assign_words

            words = [query.word for query in queries]
            return assign_words(self._store, self._reporter, words, limit)
        from ..evidence.use_assignment import assign_by_use

        source = None if corpus is None else os.fspath(corpus)
        return assign_by_use(self._store, self._reporter, queries, source, limit)

    def evaluate_induction(
        self,
        protocols: str | Sequence[str] = "held-out",
        *,
        tenth: int = 0,
        ablation: bool = False,
        earlier: str | None = None,
        encoder: str | bool | None = None,
        plot: Location | None = None,
        force: bool = False,
    ) -> Induction:
        """Hide LUs by each of `protocols` (or "all"), train without them, and measure recovery.

        `tenth`, from 0 to 9, selects the hidden fold. `ablation` repeats held-out without each
        source in turn. `earlier` names the release for next-release, and `encoder` is as for
        `train`. `plot` is a file for the calibration curve, which `force` replaces.
        """
        from ..proposals.evaluation.induction import evaluate_induction

        if not plot:
            return evaluate_induction(
                self._store,
                self._reporter,
                to_name_list(protocols),
                tenth,
                ablation,
                earlier,
                encoder,
            )
        from ..files.plots import create_figure
        from ..proposals.evaluation.plots import draw_calibration

        with create_figure(Path(plot), force) as figure:
            induction = self.evaluate_induction(
                protocols, tenth=tenth, ablation=ablation, earlier=earlier, encoder=encoder
            )
            draw_calibration(figure, induction.calibration)
        return induction

    def export_candidates(
        self,
        path: Location,
        frames: str | Sequence[str] | None = None,
        limit: int | None = None,
        *,
        form: str | None = None,
        force: bool = False,
        **options: Any,
    ) -> int:
        """Write the result of `propose(frames, limit, **options)` to `path`, and return its size.

        `form` is csv, tsv, xlsx or json; by default, the suffix of `path`. All but JSON are review
        sheets with an empty `verdict` column, for `import_decisions`. `force` replaces an existing
        file.
        """
        from ..proposals.exporters import save_candidates

        candidates = self.propose(frames, limit, **options)
        save_candidates(Path(path), candidates, form, force)
        return len(candidates)
