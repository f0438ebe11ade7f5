"""Looking up a word's nearest neighbours, in a thesaurus or a space."""

from ..db.engine import Store
from ..db.records import ResourceKind
from ..db.resources import find_resource, require_resource
from ..errors import NotFoundError, UsageError
from ..text.words import UNSPECIFIED_POS, parse_word
from .queries.neighbors import read_headwords, read_neighbors
from .records import Neighbor


def find_neighbors(
    store: Store, word: str, thesaurus_name: str | None, limit: int | None, space_name: str | None
) -> list[Neighbor]:
    """Return up to `limit` neighbours of `word`, from `thesaurus_name` or `space_name`.

    If both are None, use the default thesaurus, or the default space if there is no thesaurus.
    """
    if space_name and thesaurus_name:
        raise UsageError("Name a thesaurus or a space, not both.")
    if space_name or (
        not find_resource(store, ResourceKind.THESAURUS, thesaurus_name)
        and find_resource(store, ResourceKind.SPACE)
    ):
        from .similarity import find_nearest_words

        space = require_resource(store, ResourceKind.SPACE, space_name)
        return find_nearest_words(store, space, word, limit)
    thesaurus = require_resource(store, ResourceKind.THESAURUS, thesaurus_name)
    if neighbors := read_neighbors(store, thesaurus, parse_word(word)):
        return neighbors[: limit or None]
    headwords = map(str, read_headwords(store, thesaurus))
    raise NotFoundError.from_suggestions(f"entry in {thesaurus.name} for", word, headwords)


def find_similar_words(store: Store, word: str, limit: int | None) -> list[Neighbor]:
    """Return up to `limit` neighbours of `word` in the FrameNet's language, or an empty list.

    The default thesaurus is tried first, and then the default space.
    """
    query_word = parse_word(word)
    language = require_resource(store, ResourceKind.FRAMENET).language
    thesaurus = find_resource(store, ResourceKind.THESAURUS, language=language)
    if thesaurus and (neighbors := read_neighbors(store, thesaurus, query_word)):
        return neighbors[: limit or None]
    space = find_resource(store, ResourceKind.SPACE, language=language)
    if not space:
        return []
    # These modules import NumPy, which a thesaurus look-up does not need.
    from .queries.vectors import find_entries_by_lemma
    from .similarity import find_nearest_words

    has_vector = any(
        not query_word.pos or entry.pos in (query_word.pos, UNSPECIFIED_POS)
        for entry in find_entries_by_lemma(store, space, [query_word.lemma])
    )
    return find_nearest_words(store, space, word, limit) if has_vector else []
