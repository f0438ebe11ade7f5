"""Encoding sentences as blocks of integer token ids.

Worker processes encode batches independently. One `CorpusEncoder` then maps each batch's local
ids to the ids of the whole corpus.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..ml.arrays import concatenate_ranges
from ..text.lemmatizer import lemmatize
from ..text.pos_tags import UPOS_SUFFIXES, to_universal_tag
from ..text.tokenization import split_sentences, tokenize
from ..text.words import UNSPECIFIED_POS, normalize
from .formats.conllu import ConlluSentence
from .records import Corpus, CorpusBlock, CorpusSentence, Paragraph, Passage, TokenType

type Token = str | tuple[str, str, str, str]
"""An untagged form, or a tuple (form, lemma, universal tag, source tag)."""


class TokenBatch(NamedTuple):
    """Encoded sentences. `tokens` indexes `types`, and `relations` indexes `relation_names`.

    `heads` and `relations` have shape (n_tokens,), or are empty if no sentence is parsed.
    `lengths`, `documents`, `texts` and `origins` have one item per sentence.
    """

    types: list[Token]
    tokens: NDArray[np.int32]
    lengths: NDArray[np.int32]
    documents: list[str]
    texts: list[str]
    origins: list[int]
    heads: NDArray[np.int32]
    relation_names: list[str]
    relations: NDArray[np.int32]


class CorpusEncoder:
    """Assigns corpus-wide ids to the token types, relations and documents of successive batches."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._type_ids: dict[Token, int] = {}
        self._relation_ids: dict[str, int] = {}
        self._last_document = ""
        self.document_count = 0

    def encode_block(self, batch: TokenBatch) -> CorpusBlock:
        """Return `batch` with corpus-wide ids, and the types and relations that are new in it."""
        new_types, tokens = _map_to_global_ids(self._type_ids, batch.types, batch.tokens)
        # The empty relation is listed first so that its id is 0.
        new_relation_names, relations = _map_to_global_ids(
            self._relation_ids, ["", *batch.relation_names], batch.relations + 1
        )
        return CorpusBlock(
            types=[make_token_type(token, self._language) for token in new_types],
            relation_names=new_relation_names,
            tokens=tokens,
            lengths=batch.lengths,
            documents=self._assign_document_ids(batch.documents),
            origins=np.array(batch.origins, np.int32),
            heads=batch.heads,
            relations=relations,
        )

    def _assign_document_ids(self, sentence_documents: list[str]) -> NDArray[np.int32]:
        """Return each sentence's document id. An empty or changed name starts a new document."""
        names = [self._last_document, *sentence_documents]
        starts_document = [not name or name != previous for previous, name in pairwise(names)]
        document_ids = self.document_count - 1 + np.cumsum(starts_document, dtype=np.int32)
        self._last_document = names[-1]
        self.document_count += sum(starts_document)
        return document_ids


def build_corpus(sentences: Iterable[ConlluSentence | CorpusSentence], language: str) -> Corpus:
    """Return `sentences` as an in-memory corpus, lemmatised for `language`."""
    batch = encode_passages(
        sentence if isinstance(sentence, CorpusSentence) else sentence.to_corpus_sentence()
        for sentence in sentences
    )
    return Corpus.from_blocks([CorpusEncoder(language).encode_block(batch)])


def batch_passages(passages: Iterable[Passage], min_characters: int) -> Iterator[list[Passage]]:
    """Group `passages` into batches. Each but the last has at least `min_characters`."""
    batch: list[Passage] = []
    character_count = 0
    for passage in passages:
        batch.append(passage)
        if isinstance(passage, CorpusSentence):
            character_count += len(passage.text)
        else:
            character_count += sum(map(len, passage.lines))
        if character_count >= min_characters:
            yield batch
            batch = []
            character_count = 0
    if batch:
        yield batch


def split_passages(passages: Iterable[Passage]) -> list[CorpusSentence]:
    """Return the non-empty sentences of `passages`, segmenting those that are paragraphs."""
    sentences = []
    for passage in passages:
        if isinstance(passage, Paragraph):
            texts = split_sentences(passage.lines)
            sentences += [CorpusSentence(passage.document, text) for text in texts]
        elif passage.text.strip():
            sentences.append(passage)
    return sentences


def encode_passages(passages: Iterable[Passage]) -> TokenBatch:
    """Segment and tokenise `passages`, and encode them with ids that are local to the batch."""
    sentences = split_passages(passages)
    types, tokens, lengths = _encode_tokens(sentences)

    heads: list[int] = []
    relation_labels: list[str] = []
    if any(sentence.heads for sentence in sentences):
        for sentence, length in zip(sentences, lengths.tolist(), strict=True):
            heads += sentence.heads or [0] * length
            relation_labels += sentence.relations or [""] * length
    relation_names, relations = _factorize_items(relation_labels)

    return TokenBatch(
        types=types,
        tokens=tokens,
        lengths=lengths,
        documents=[sentence.document for sentence in sentences],
        texts=[sentence.text for sentence in sentences],
        origins=[sentence.origin for sentence in sentences],
        heads=np.array(heads, np.int32),
        relation_names=relation_names,
        relations=relations,
    )


def make_token_type(token: Token, language: str) -> TokenType:
    """Return the type of `token`, deriving the lemma and universal tag if its source has none."""
    form, lemma, upos, tag = (token, "", "", "") if isinstance(token, str) else token
    if tag and not upos:
        upos = to_universal_tag(tag, form)
    if not lemma and upos != "PROPN":
        lemma = lemmatize(form, UPOS_SUFFIXES.get(upos, UNSPECIFIED_POS), language)
    return TokenType(form=form, lemma=normalize(lemma or form), upos=upos, tag=tag)


def _encode_tokens(
    sentences: Sequence[CorpusSentence],
) -> tuple[list[Token], NDArray[np.int32], NDArray[np.int32]]:
    """Return the distinct tokens of `sentences`, each token's id, and the sentence lengths."""
    # Whitespace-delimited chunks repeat so often that only the distinct ones are tokenised.
    sentence_chunks: list[Sequence[Token]] = [
        sentence.tokens or sentence.text.split() for sentence in sentences
    ]
    distinct_chunks, chunk_ids = _factorize_items(chain.from_iterable(sentence_chunks))
    chunk_tokens: list[Sequence[Token]] = [
        (tokenize(chunk) or [chunk]) if isinstance(chunk, str) else [chunk]
        for chunk in distinct_chunks
    ]
    types, chunk_token_ids = _factorize_items(chain.from_iterable(chunk_tokens))

    chunk_sizes = np.fromiter(map(len, chunk_tokens), np.int64)
    chunk_starts = np.cumsum(chunk_sizes) - chunk_sizes
    occurrence_sizes = chunk_sizes[chunk_ids]
    tokens = chunk_token_ids[concatenate_ranges(chunk_starts[chunk_ids], occurrence_sizes)]

    last_chunks = np.cumsum(list(map(len, sentence_chunks)), dtype=np.int64) - 1
    lengths = np.diff(np.cumsum(occurrence_sizes)[last_chunks], prepend=0)
    return types, tokens, lengths.astype(np.int32)


def _factorize_items[T](items: Iterable[T]) -> tuple[list[T], NDArray[np.int32]]:
    """Return the distinct `items` in order of first occurrence, and each item's index in them."""
    item_ids: dict[T, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(item_ids.__getitem__, items), np.int32)
    return list(item_ids), ids


def _map_to_global_ids[T](
    global_ids: dict[T, int], local_items: list[T], local_ids: NDArray[np.int32]
) -> tuple[list[T], NDArray[np.int32]]:
    """Add `local_items` to `global_ids`. Return the new items, and `local_ids` as global ids."""
    previous_count = len(global_ids)
    local_to_global = [global_ids.setdefault(item, len(global_ids)) for item in local_items]
    new_items = list(islice(reversed(global_ids), len(global_ids) - previous_count))[::-1]
    return new_items, np.array(local_to_global, np.int32)[local_ids]
