"""A corpus in memory: one array of tokens, each an index into a list of distinct token types."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..text.pos_tags import UPOS_SUFFIXES
from ..text.words import UNSPECIFIED_POS, Word


class TokenType(NamedTuple):
    """A `form` with its `lemma`, universal tag `upos` and source `tag`. Tags may be empty."""

    form: str
    lemma: str
    upos: str = ""
    tag: str = ""

    @property
    def word(self) -> Word:
        """The lemma with its FrameNet part of speech."""
        return Word(self.lemma, UPOS_SUFFIXES.get(self.upos, UNSPECIFIED_POS))


class CorpusSentence(NamedTuple):
    """A sentence as a reader yields it. If `tokens` is empty, `text` is not yet tokenised.

    A token is (form, lemma, universal tag, source tag), with "" where the source has no value.
    `heads` are 1-based, with 0 for a root. If `document` is empty, the sentence is its own
    document. `origin` is the sentence's index in its FrameNet release, or -1.
    """

    document: str
    text: str
    tokens: Sequence[tuple[str, str, str, str]] = ()
    heads: Sequence[int] = ()
    relations: Sequence[str] = ()
    origin: int = -1


class Paragraph(NamedTuple):
    """Lines of running text that are not yet segmented into sentences."""

    document: str
    lines: list[str]


type Passage = Paragraph | CorpusSentence


class CorpusBlock(NamedTuple):
    """Consecutive sentences of a corpus, with the types and relations that first occur in them."""

    types: list[TokenType]
    relation_names: list[str]
    tokens: NDArray[np.int32]
    lengths: NDArray[np.int32]
    documents: NDArray[np.int32]
    origins: NDArray[np.int32]
    heads: NDArray[np.int32]
    relations: NDArray[np.int32]


@dataclass(frozen=True)
class Corpus:
    """An encoded corpus. Sentence `i` is `tokens[starts[i]:starts[i + 1]]`.

    Attributes:
        types: The distinct token types.
        relation_names: The distinct dependency labels.
        tokens: Indexes into `types`, of shape (n_tokens,).
        lengths: Token counts, of shape (n_sentences,).
        documents: Document ids, of shape (n_sentences,).
        origins: Row ids of the source FrameNet sentences, or -1, of shape (n_sentences,).
        head_numbers: The CoNLL-U HEAD column, of shape (n_tokens,); empty if unparsed.
        relations: Indexes into `relation_names`, of shape (n_tokens,); empty if unparsed.
    """

    types: list[TokenType]
    relation_names: list[str]
    tokens: NDArray[np.int32]
    lengths: NDArray[np.int32]
    documents: NDArray[np.int32]
    origins: NDArray[np.int32]
    head_numbers: NDArray[np.int32]
    relations: NDArray[np.int32]

    @classmethod
    def from_blocks(cls, blocks: Sequence[CorpusBlock]) -> Self:
        """Join `blocks`. If any is parsed, tokens of the others become roots with relation ""."""
        if any(len(block.heads) for block in blocks):
            blocks = [block if len(block.heads) else _add_empty_parse(block) for block in blocks]
        return cls(
            types=[token_type for block in blocks for token_type in block.types],
            relation_names=[name for block in blocks for name in block.relation_names],
            tokens=np.concatenate([block.tokens for block in blocks]),
            lengths=np.concatenate([block.lengths for block in blocks]),
            documents=np.concatenate([block.documents for block in blocks]),
            origins=np.concatenate([block.origins for block in blocks]),
            head_numbers=np.concatenate([block.heads for block in blocks]),
            relations=np.concatenate([block.relations for block in blocks]),
        )

    @classmethod
    def concatenate(cls, corpora: Sequence[Self]) -> Self:
        """Join `corpora` into one, offsetting their type, relation and document ids."""
        if len(corpora) == 1:
            return corpora[0]
        blocks = []
        type_offset = relation_offset = document_offset = 0
        for corpus in corpora:
            blocks.append(
                CorpusBlock(
                    types=corpus.types,
                    relation_names=corpus.relation_names,
                    tokens=corpus.tokens + type_offset,
                    lengths=corpus.lengths,
                    documents=corpus.documents + document_offset,
                    origins=corpus.origins,
                    heads=corpus.head_numbers,
                    relations=corpus.relations + relation_offset,
                )
            )
            type_offset += len(corpus.types)
            relation_offset += len(corpus.relation_names)
            document_offset += int(corpus.documents.max(initial=-1)) + 1
        return cls.from_blocks(blocks)

    @property
    def is_parsed(self) -> bool:
        """Whether the tokens have dependency heads and relations."""
        return bool(len(self.relations))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """The token offset of each sentence, of shape (n_sentences + 1,)."""
        return np.concatenate([[0], np.cumsum(self.lengths, dtype=np.int64)])

    @cached_property
    def heads(self) -> NDArray[np.int64]:
        """The token index of each token's head, of shape (n_tokens,). A root heads itself."""
        heads = np.repeat(self.starts[:-1] - 1, self.lengths) + self.head_numbers
        roots = np.flatnonzero(self.head_numbers == 0)
        heads[roots] = roots
        return heads


def _add_empty_parse(block: CorpusBlock) -> CorpusBlock:
    return block._replace(heads=np.zeros_like(block.tokens), relations=np.zeros_like(block.tokens))
