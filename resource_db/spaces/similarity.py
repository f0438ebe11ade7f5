"""Cosines of word pairs, and a word's nearest neighbours in a space."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..db.engine import Store
from ..db.records import Resource
from ..errors import NotFoundError
from ..files.carried_columns import rename_carried_columns
from ..progress import Reporter
from ..text.words import UNSPECIFIED_POS, Word, parse_word
from .loading import load_matrix, load_partial_space, load_space
from .metadata import SpaceMetadata
from .queries.vectors import find_entries_by_lemma, find_entries_by_position
from .records import ComparedFile, Neighbor, Similarity
from .space import compute_cosines, round_cosines, select_word_row

PAIR_COLUMN_ALIASES = {"word1": ["w1", "lemma1", "lu1"], "word2": ["w2", "lemma2", "lu2"]}
RESULT_COLUMNS = ["word1", "word2", "similarity"]
MAX_REPORTED_WORDS = 5
MAX_SUGGESTION_WORDS = 30_000
INITIAL_ROW_COUNT = 200
ROW_COUNT_GROWTH_FACTOR = 5
MAX_ROWS_PER_QUERY = 5000


def compute_similarities(
    store: Store, reporter: Reporter, space: Resource, pairs: Sequence[tuple[str, str]]
) -> list[Similarity]:
    """Return the cosine of each of `pairs` in `space`, and report the words without vectors."""
    names = [name for pair in pairs for name in pair]
    distinct_names = list(dict.fromkeys(names))
    words = list(map(parse_word, distinct_names))
    subspace = load_partial_space(store, space, {word.lemma for word in words})
    rows_by_name = dict(zip(distinct_names, subspace.find_rows(words).tolist(), strict=True))
    pair_rows = np.fromiter(map(rows_by_name.__getitem__, names), np.int64).reshape(-1, 2)

    has_vectors = (pair_rows >= 0).all(axis=1)
    first_rows, second_rows = pair_rows[has_vectors].T
    cosines = np.full(len(pairs), None)
    cosines[has_vectors] = round_cosines(subspace.compute_paired_cosines(first_rows, second_rows))

    if unknown_names := [name for name, row in rows_by_name.items() if row < 0]:
        reporter.note(f"'{space.name}' has no vector for {_format_names(unknown_names)}.")
    return [
        Similarity(word1, word2, cosine)
        for (word1, word2), cosine in zip(pairs, cosines.tolist(), strict=True)
    ]


def compare_file(store: Store, reporter: Reporter, space: Resource, path: Path) -> ComparedFile:
    """Return the table of word pairs at `path`, with each row's cosine in `space` added."""
    from ..files.table_reader import read_table

    table = read_table(path, ["word1", "word2"], aliases=PAIR_COLUMN_ALIASES, reporter=reporter)
    output_names = rename_carried_columns(table.columns, ["similarity"])
    rows = [
        {output_names[column]: cell for column, cell in row.cells.items()} for row in table.rows
    ]
    pairs = [(row["word1"], row["word2"]) for row in rows]
    similarities = compute_similarities(store, reporter, space, pairs)
    carried_columns = [name for name in output_names.values() if name not in RESULT_COLUMNS]
    return ComparedFile(
        columns=RESULT_COLUMNS + carried_columns,
        rows=[
            {**row, "similarity": pair.similarity}
            for row, pair in zip(rows, similarities, strict=True)
        ],
    )


def find_nearest_words(
    store: Store, space: Resource, word: str, limit: int | None
) -> list[Neighbor]:
    """Return up to `limit` distinct neighbours of `word` in `space`, by descending cosine.

    In a tagged space, the neighbours have the part of speech of the vector selected for `word`.
    """
    query_word = parse_word(word)
    entries = find_entries_by_lemma(store, space, [query_word.lemma])
    entry_index = select_word_row(
        query_word,
        rows=range(len(entries)),
        parts_of_speech=[entry.pos for entry in entries],
        spellings=[entry.spelling for entry in entries],
    )
    if entry_index < 0:
        vocabulary = map(str, load_space(store, space).words[:MAX_SUGGESTION_WORDS])
        raise NotFoundError.from_suggestions(f"vector in {space.name} for", word, vocabulary)
    query_entry = entries[entry_index]

    matrix = load_matrix(store, space)
    cosines = round_cosines(compute_cosines(matrix, matrix[[query_entry.position]])[:, 0])
    is_tagged = SpaceMetadata.from_resource(space).is_tagged
    neighbors: dict[str, Neighbor] = {}
    for row, candidate in _iter_ranked_words(store, space, cosines):
        if candidate.lemma == query_entry.lemma or (is_tagged and candidate.pos != query_entry.pos):
            continue
        name = candidate.lemma if is_tagged else str(candidate)
        if name in neighbors:
            continue
        neighbors[name] = Neighbor(
            lemma=query_entry.lemma,
            pos=query_entry.pos if is_tagged else UNSPECIFIED_POS,
            neighbor=name,
            similarity=float(cosines[row]),
            rank=len(neighbors) + 1,
        )
        if len(neighbors) == limit:
            break
    return list(neighbors.values())


def _iter_ranked_words(
    store: Store, space: Resource, cosines: NDArray[np.float64]
) -> Iterator[tuple[int, Word]]:
    """Yield (row, word) by descending `cosines` (n_words,). Ties go to the more frequent word.

    The top rows are queried in growing batches, so most look-ups never load the vocabulary.
    """
    start = 0
    stop = INITIAL_ROW_COUNT
    while stop <= MAX_ROWS_PER_QUERY and start < len(cosines):
        top_count = min(stop, len(cosines))
        threshold = np.partition(cosines, -top_count)[-top_count]
        top_rows = np.flatnonzero(cosines >= threshold)
        ranked_rows = top_rows[np.argsort(-cosines[top_rows], kind="stable")]
        for entry in find_entries_by_position(store, space, ranked_rows[start:stop].tolist()):
            yield entry.position, Word(entry.lemma, entry.pos)
        start = stop
        stop *= ROW_COUNT_GROWTH_FACTOR
    if start < len(cosines):
        words = load_space(store, space).words
        for row in np.argsort(-cosines, kind="stable")[start:].tolist():
            yield row, words[row]


def _format_names(names: Sequence[str]) -> str:
    text = ", ".join(f"'{name}'" for name in names[:MAX_REPORTED_WORDS])
    omitted_count = len(names) - MAX_REPORTED_WORDS
    return f"{text} and {omitted_count:,} more" if omitted_count > 0 else text
