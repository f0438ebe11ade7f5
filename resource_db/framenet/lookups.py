"""Look-ups of frames, LUs, relations and text in the expanded lexicon.

Modules that only some look-ups need are imported locally, to keep the others' start-up fast.
"""

from collections.abc import Sequence

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import NotFoundError, UsageError
from ..messages import Command, Remedy
from ..text.words import parse_word
from .entries import Branch, FrameEntry, Hit, UnitEntry
from .queries.frames import (
    find_units,
    list_frame_names,
    list_unit_names,
    read_frame_entry,
    read_frame_relations,
    resolve_frame_name,
)
from .relation_trees import DOWN, EDITORIAL_RELATIONS, UP, walk_relations


def list_frames(store: Store) -> list[str]:
    """Return the sorted names of all frames."""
    return list_frame_names(store, require_resource(store, ResourceKind.FRAMENET))


def get_frame(store: Store, name: str) -> FrameEntry:
    """Return the frame `name`, ignoring case."""
    release = require_resource(store, ResourceKind.FRAMENET)
    return read_frame_entry(store, release, resolve_frame_name(store, release, name))


def get_units(store: Store, word: str) -> list[UnitEntry]:
    """Return the LUs of `word`, such as `kill.v` or `kill`, in the selected release."""
    return require_units(store, require_resource(store, ResourceKind.FRAMENET), word)


def require_units(store: Store, release: Resource, word: str) -> list[UnitEntry]:
    """Return the LUs of `word` in `release`, or raise `NotFoundError`.

    The error gives the decisions on `word`, or else suggests its base forms or similar names.
    """
    parsed_word = parse_word(word)
    if units := find_units(store, release, word=parsed_word):
        return units

    from .overlay.log_reader import read_items
    from .queries.headwords import find_base_forms

    if items := read_items(store, release, word=parsed_word):
        statuses = ", ".join(f"{item.frame}: {item.status}" for item in items)
        remedy = Remedy(t"See {Command('history')}.")
        raise NotFoundError(f"There is no LU '{word}' ({statuses}).", remedy)
    base_forms = find_base_forms(store, release, [parsed_word]).get(parsed_word, [])
    if names := [str(base) for base in base_forms if find_units(store, release, word=base)]:
        error = NotFoundError(f"There is no LU '{word}'. Did you mean {', '.join(names)}?")
        error.suggestions = tuple(names)
        raise error
    raise NotFoundError.from_suggestions("LU", word, list_unit_names(store, release))


def find_lemmas(store: Store, word: str) -> list[str]:
    """Return the headwords that `word` is, then those of which it is an inflected form."""
    from .queries.headwords import find_base_forms, find_headwords

    release = require_resource(store, ResourceKind.FRAMENET)
    parsed_word = parse_word(word)
    headwords = sorted(find_headwords(store, release, [parsed_word]))
    headwords += find_base_forms(store, release, [parsed_word]).get(parsed_word, [])
    return list(map(str, headwords))


def search_lexicon(store: Store, text: str, kind: str | None, limit: int | None) -> list[Hit]:
    """Return up to `limit` hits for the query `text`, of one `kind` or of each in turn."""
    from ..text.search_terms import parse_search
    from .queries.search import search_entries, search_sentences

    release = require_resource(store, ResourceKind.FRAMENET)
    terms = parse_search(text)
    hits: list[Hit] = []
    for hit_kind in _resolve_search_kinds(kind):
        if hit_kind == "sentence":
            remaining_count = limit - len(hits) if limit else None
            hits += search_sentences(store, release, terms, limit=remaining_count)
        else:
            hits += search_entries(store, release, kind=hit_kind, terms=terms)
        if limit and len(hits) >= limit:
            return hits[:limit]
    return hits


def count_hits(store: Store, text: str, kind: str | None) -> int:
    """Count the hits of `search_lexicon` for `text` and `kind` without a limit."""
    from ..text.search_terms import parse_search
    from .queries.search import count_sentences, search_entries

    release = require_resource(store, ResourceKind.FRAMENET)
    terms = parse_search(text)
    hit_count = 0
    for hit_kind in _resolve_search_kinds(kind):
        if hit_kind == "sentence":
            hit_count += count_sentences(store, release, terms)
        else:
            hit_count += len(search_entries(store, release, kind=hit_kind, terms=terms))
    return hit_count


def find_relation_trees(
    store: Store, name: str | None, types: Sequence[str], direction: str | None, depth: int | None
) -> tuple[str | None, list[Branch]]:
    """Return the stored spelling of the frame `name` and the branches of its relation trees.

    Without `name`, all trees are returned. The relation `types` are followed together, in one
    `direction` or both, for up to `depth` steps.
    """
    if depth is not None and depth < 1:
        raise UsageError(f"depth must be 1 or more, got {depth}.")
    release = require_resource(store, ResourceKind.FRAMENET)
    relations = read_frame_relations(store, release)
    all_types = sorted({relation.type for relation in relations})
    all_types.sort(key=lambda type_name: type_name != "Inheritance")
    selected_types = {resolve_name("relation type", type_name, all_types) for type_name in types}
    # Paths that mix types soon reach most of FrameNet, so by default each type has its own tree.
    type_groups = [selected_types] if selected_types else [{type_name} for type_name in all_types]
    root = resolve_frame_name(store, release, name) if name else None
    if direction:
        directions = [resolve_name("direction", direction, (UP, DOWN))]
    else:
        directions = [UP, DOWN] if root else [DOWN]

    branches: list[Branch] = []
    for tree_direction in directions:
        for type_group in type_groups:
            is_single_step = root and not selected_types and type_group <= EDITORIAL_RELATIONS
            branches += walk_relations(
                (relation for relation in relations if relation.type in type_group),
                start=root,
                direction=tree_direction,
                max_depth=1 if is_single_step else depth,
            )
    return root, branches


def _resolve_search_kinds(kind: str | None) -> Sequence[str]:
    from ..text.search_terms import SEARCH_KINDS

    return [resolve_name("kind", kind, SEARCH_KINDS)] if kind else SEARCH_KINDS
