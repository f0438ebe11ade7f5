"""Corpora, vector spaces and neighbours."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..arguments import to_name_list
from ..db.records import Imported
from ..db.resources import get_resource, require_resource
from ..spaces.records import Neighbor
from .base import ApiMixin, Location

if TYPE_CHECKING:
    from ..spaces.records import ComparedFile, Similarity


class SpaceMethods(ApiMixin):
    def import_corpus(
        self,
        path: Location,
        name: str | None = None,
        language: str = "en",
        parse: bool = False,
        model: str | None = None,
        layout: str | None = None,
        documents: str | None = None,
    ) -> Imported:
        """Import plain text, `word/TAG` text or CoNLL-U from `path`, a file or a directory.

        `parse`, or a spaCy `model`, tags and parses the text. `layout` (text, tagged or conllu) and
        `documents` (file, paragraph or line) are detected by default.
        """
        from ..arguments import parse_enum
        from ..corpora.importers import import_corpus
        from ..corpora.options import CorpusLayout, DocumentUnit
        from ..corpora.parsing import require_spacy_model
        from ..files.streams import spool_pipe

        corpus_layout = parse_enum(CorpusLayout, layout) if layout else None
        document_unit = parse_enum(DocumentUnit, documents) if documents else None
        model_directory = None
        if parse or model:
            model_directory = require_spacy_model(model, language, self._reporter)
        with spool_pipe(Path(path)) as source:
            return import_corpus(
                self._store,
                self._reporter,
                source,
                name,
                language,
                corpus_layout,
                document_unit,
                model_directory,
            )

    def import_vectors(
        self, path: Location, name: str | None = None, language: str = "en"
    ) -> Imported:
        """Import word vectors from `path`: a word2vec, GloVe or fastText file, or a spaCy model."""
        from ..files.streams import spool_pipe
        from ..spaces.importers import import_vectors

        with spool_pipe(Path(path)) as source:
            return import_vectors(self._store, self._reporter, source, name, language)

    def build_space(
        self,
        name: str,
        corpora: Sequence[str] = (),
        kind: str = "word",
        *,
        contexts: str | None = None,
        measure: str | None = None,
        window: int | None = None,
        dims: int | None = None,
        min_count: int | None = None,
        min_context_count: int | None = None,
        max_contexts: int | None = None,
        scaling: float | None = None,
        function_words: bool | None = None,
        stop_words: Location | None = None,
        plain: bool = False,
        force: bool = False,
    ) -> Imported:
        """Build the vector space `name` from `corpora`, or from the default corpus.

        `kind` is word, document or syntax. The manual's page on spaces explains the other
        parameters. `force` replaces a space of the same name.
        """
        from ..corpora.queries import select_corpora
        from ..spaces.building.pipeline import build_space, read_stop_words
        from ..spaces.records import SpaceConfig

        config = SpaceConfig.from_kind(
            kind,
            contexts,
            measure,
            window=window,
            dims=dims,
            min_count=min_count,
            min_context_count=min_context_count,
            max_contexts=max_contexts,
            scaling=scaling,
            function_words=function_words,
            plain=plain,
            stop_words=read_stop_words(Path(stop_words), self._reporter) if stop_words else None,
        )
        corpus_resources = select_corpora(self._store, to_name_list(corpora))
        return build_space(self._store, self._reporter, name, corpus_resources, config, force)

    def combine_spaces(
        self,
        name: str,
        spaces: Sequence[str],
        weights: Sequence[float] = (),
        dims: int | None = None,
        force: bool = False,
    ) -> Imported:
        """Combine `spaces` into the space `name`, which has `dims` dimensions.

        A cosine in it approximates the mean of theirs, weighted by `weights`. `force` replaces a
        space of the same name.
        """
        from ..spaces.building.pipeline import combine_spaces

        components = [get_resource(self._store, space, "space") for space in to_name_list(spaces)]
        return combine_spaces(self._store, self._reporter, name, components, weights, dims, force)

    def derive_thesaurus(
        self,
        name: str,
        space: str | None = None,
        words: int = 20_000,
        neighbors: int = 100,
        force: bool = False,
    ) -> Imported:
        """Store the nearest neighbours in `space` as the thesaurus `name`.

        It lists `neighbors` neighbours for the `words` most frequent words of each part of speech.
        `force` replaces a thesaurus of the same name.
        """
        from ..spaces.thesauri.derivation import derive_thesaurus

        source = require_resource(self._store, "space", space)
        return derive_thesaurus(self._store, self._reporter, name, source, words, neighbors, force)

    def neighbors(
        self,
        word: str,
        thesaurus: str | None = None,
        limit: int | None = None,
        space: str | None = None,
    ) -> list[Neighbor]:
        """Return the `limit` nearest neighbours of `word` in `thesaurus` or in `space`."""
        from ..spaces.neighbors import find_neighbors

        return find_neighbors(self._store, word, thesaurus, limit, space)

    def similarity(self, word1: str, word2: str, space: str | None = None) -> Similarity:
        """Return the cosine of `word1` and `word2` in `space`. Parts of speech are optional."""
        return self.similarities([(word1, word2)], space)[0]

    def similarities(
        self, pairs: Iterable[tuple[str, str]], space: str | None = None
    ) -> list[Similarity]:
        """Return the cosine in `space` of each of `pairs`, in order."""
        from ..spaces.similarity import compute_similarities

        source = require_resource(self._store, "space", space)
        return compute_similarities(self._store, self._reporter, source, list(pairs))

    def compare_file(self, path: Location, space: str | None = None) -> ComparedFile:
        """Return the cosine in `space` for each row of the table at `path`: word1 and word2."""
        from ..spaces.similarity import compare_file

        source = require_resource(self._store, "space", space)
        return compare_file(self._store, self._reporter, source, Path(path))

    def export_vectors(
        self, path: Location, space: str | None = None, binary: bool = False, force: bool = False
    ) -> int:
        """Write `space` to `path` in word2vec's format, and return its number of words.

        The file is binary if `binary` is set, and gzipped if `path` ends in .gz. `force` replaces
        an existing file.
        """
        from ..spaces.exporters import export_vectors

        source = require_resource(self._store, "space", space)
        return export_vectors(self._store, self._reporter, source, Path(path), binary, force)

    def export_thesaurus(
        self, path: Location, thesaurus: str | None = None, force: bool = False
    ) -> int:
        """Write `thesaurus` to `path`, and return its number of neighbours.

        `path` is a table, or a directory of Lin's files. `force` replaces an earlier export.
        """
        from ..spaces.thesauri.exporters import export_thesaurus

        source = require_resource(self._store, "thesaurus", thesaurus)
        return export_thesaurus(self._store, self._reporter, source, Path(path), force)
