"""Full-text search of the corpora, by a scan of each one's memory-mapped search tokens."""

import mmap
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..corpora.sentence_ids import format_sentence_id
from ..db.engine import Store
from ..db.records import Resource
from ..files.cache import load_or_compute
from ..framenet.entries import Hit
from ..progress import Reporter
from ..text.search_terms import CORPUS_KIND, SearchTerm, join_tokens, parse_search
from .queries import iter_sentence_texts, read_sentences, select_searched_corpora

# Increment it when `join_tokens` or the file's layout changes.
TOKEN_FILE_VERSION = 1

type TokenText = bytes | mmap.mmap
"""UTF-8 lines, one for each sentence: its position, then its `join_tokens`."""


def search_corpora(store: Store, reporter: Reporter, text: str, limit: int | None) -> list[Hit]:
    """Return up to `limit` corpus sentences that match the query `text`, in corpus order."""
    terms = parse_search(text)
    hits: list[Hit] = []
    for corpus in select_searched_corpora(store):
        matches = _find_positions(_load_token_text(store, reporter, corpus), terms)
        positions = list(islice(matches, limit - len(hits) if limit else None))
        sentences = read_sentences(store, corpus, positions)
        hits += [
            Hit(
                kind=CORPUS_KIND,
                frame="",
                name=format_sentence_id(corpus.name, position),
                text=sentences[position].text,
            )
            for position in positions
        ]
        if limit and len(hits) >= limit:
            break
    return hits


def count_corpus_hits(store: Store, reporter: Reporter, text: str) -> int:
    """Count the hits of `search_corpora` for `text` without a limit."""
    terms = parse_search(text)
    return sum(
        1
        for corpus in select_searched_corpora(store)
        for _ in _find_positions(_load_token_text(store, reporter, corpus), terms)
    )


def _find_positions(token_text: TokenText, terms: list[SearchTerm]) -> Iterator[int]:
    """Yield the position of each sentence in `token_text` that has all of `terms`."""
    # The longest term is probably the rarest, and is the fastest to scan for.
    longest, *others = sorted((term.substring.encode() for term in terms), key=len, reverse=True)
    line_stop = 0
    while (offset := token_text.find(longest, line_stop)) >= 0:
        line_start = token_text.rfind(b"\n", 0, offset) + 1
        line_stop = token_text.find(b"\n", offset)
        line = token_text[line_start:line_stop]
        if all(substring in line for substring in others):
            yield int(line.partition(b" ")[0])


def _load_token_text(store: Store, reporter: Reporter, corpus: Resource) -> TokenText:
    """Return the search tokens of `corpus` from the disk cache, building them on first use."""

    def build_token_text() -> TokenText:
        reporter.note(f"Indexing '{corpus.name}' for search, once.")
        return b"".join(
            f"{position}{join_tokens(text)}\n".encode()
            for position, text in iter_sentence_texts(store, corpus)
        )

    return load_or_compute(
        f"{corpus.content_key}-{corpus.language.encode().hex()}-search{TOKEN_FILE_VERSION}.txt",
        _map_file,
        build_token_text,
        lambda path, token_text: path.write_bytes(token_text),
    )


def _map_file(path: Path) -> TokenText:
    with path.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
