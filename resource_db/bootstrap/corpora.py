"""The corpora that `quickstart` imports: FrameNet's sentences, WordNet's glosses and NLTK's."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..corpora.formats.text import list_corpus_files
from ..corpora.importers import read_corpus_files
from ..corpora.metadata import CorpusProvenance
from ..corpora.options import DocumentUnit
from ..corpora.queries import read_framenet_sentences
from ..corpora.records import CorpusSentence, Paragraph
from ..db.engine import Store
from ..db.records import Resource, ResourceKind, ResourceSpec
from ..files.cache import compute_digest
from ..files.streams import compute_checksum
from ..text.tokenization import tokenize
from ..wordnet.formats.princeton import read_data_file


class NltkCorpus(NamedTuple):
    """A corpus in `directory`, relative to `nltk_data/corpora`."""

    directory: str
    document_unit: DocumentUnit
    licence: str


class CorpusSource(NamedTuple):
    """A corpus that is ready to be stored. `passages` are read lazily."""

    spec: ResourceSpec
    passages: Iterator[Paragraph | CorpusSentence]


FRAMENET_TEXT = "framenet-text"
GLOSSES = "wordnet-glosses"
NLTK_TEXT_CORPORA = {
    "brown": NltkCorpus(
        "brown", DocumentUnit.file, "Francis and Kučera: distributed with permission"
    ),
    "reuters": NltkCorpus(
        "reuters", DocumentUnit.file, "Reuters-21578, © Reuters Ltd: for research only"
    ),
    "abc": NltkCorpus("abc", DocumentUnit.paragraph, "Australian Broadcasting Commission, 2006"),
    "gutenberg": NltkCorpus(
        "gutenberg", DocumentUnit.paragraph, "Project Gutenberg: public domain"
    ),
    "movie-reviews": NltkCorpus(
        "movie_reviews", DocumentUnit.file, "Pang and Lee: distributed with permission"
    ),
    "state-union": NltkCorpus(
        "state_union", DocumentUnit.file, "State of the Union addresses, from C-SPAN"
    ),
    "europarl": NltkCorpus(
        "europarl_raw/english", DocumentUnit.file, "A sample of Philipp Koehn's Europarl"
    ),
}
UPOS_BY_DATA_FILE = {"data.noun": "NOUN", "data.verb": "VERB", "data.adj": "ADJ", "data.adv": "ADV"}


def open_framenet_text(store: Store, release: Resource) -> CorpusSource:
    """Return the sentences of `release` as a corpus."""
    provenance = CorpusProvenance(framenet_checksum=release.checksum, is_from_quickstart=True)
    spec = ResourceSpec(
        name=FRAMENET_TEXT,
        kind=ResourceKind.CORPUS,
        language=release.language,
        checksum=release.checksum,
        version=release.version,
        licence=release.licence,
        details=provenance.to_details(),
    )
    return CorpusSource(spec, read_framenet_sentences(store, release))


def open_wordnet_glosses(data_directory: Path) -> CorpusSource | None:
    """Return WordNet's glosses as a corpus, or None if `data_directory` lacks them."""
    directory = data_directory / "corpora" / "wordnet"
    files = [directory / file_name for file_name in UPOS_BY_DATA_FILE]
    if not all(file.is_file() for file in files):
        return None
    provenance = CorpusProvenance(is_running_text=False, is_from_quickstart=True)
    spec = ResourceSpec(
        name=GLOSSES,
        kind=ResourceKind.CORPUS,
        language="en",
        checksum=compute_checksum(files),
        licence="Princeton's WordNet licence",
        details=provenance.to_details(),
    )
    return CorpusSource(spec, read_glosses(directory))


def open_nltk_text(data_directory: Path, name: str) -> CorpusSource | None:
    """Return the corpus `name` of `NLTK_TEXT_CORPORA`, or None if `data_directory` lacks it."""
    corpus = NLTK_TEXT_CORPORA[name]
    directory = data_directory / "corpora" / corpus.directory
    if not directory.is_dir() or not (files := list_corpus_files(directory)):
        return None
    files = [file for file in files if file.name != "stopwords"]
    spec = ResourceSpec(
        name=name,
        kind=ResourceKind.CORPUS,
        language="en",
        checksum=compute_digest(compute_checksum(files), None, corpus.document_unit),
        licence=corpus.licence,
        details=CorpusProvenance(is_from_quickstart=True).to_details(),
    )
    return CorpusSource(spec, read_corpus_files(directory, files, None, corpus.document_unit))


def read_glosses(directory: Path) -> Iterator[CorpusSentence]:
    """Yield one document per synset of the WordNet in `directory`.

    Its first sentence is a dictionary entry, `drowse, doze: be ...`, and the rest are examples.
    """
    for file_name, upos in UPOS_BY_DATA_FILE.items():
        for synset in read_data_file(directory / file_name):
            document = f"{file_name}:{synset.offset}"
            words = [spelling.replace("_", " ") for spelling in synset.spellings]
            definition, *segments = synset.gloss.split('"')
            definition = definition.strip(" ;\n")
            tokens = [(word, word, upos if word.islower() else "PROPN", "") for word in words]
            tokens += [(form, "", "", "") for form in tokenize(definition)]
            yield CorpusSentence(document, f"{', '.join(words)}: {definition}", tokens)
            for quotation in segments[::2]:
                if quotation.strip():
                    yield CorpusSentence(document, quotation)
