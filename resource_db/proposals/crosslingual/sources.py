"""Finding the English resources from which frames are transferred to another language."""

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import find_resource, list_resources
from ...framenet.queries.frames import list_frame_names
from ...messages import Command, Option, Remedy
from ...text.words import is_english
from ...wordnet.records import OMW_OFFSET_VERSION


def find_english_resources(store: Store, release: Resource) -> list[Resource]:
    """Return the English FrameNet, wordnet and run, if most frames of `release` are English."""
    if is_english(release.language):
        return []
    if not (english := find_resource(store, ResourceKind.FRAMENET, language="en")):
        return []
    frames = list_frame_names(store, release)
    shared_frames = set(frames).intersection(list_frame_names(store, english))
    if 2 * len(shared_frames) <= len(frames):
        return []
    resources = [english]
    if wordnet := _select_english_wordnet(store, release.language):
        resources.append(wordnet)
    runs = list_resources(store, ResourceKind.MODEL)
    return resources + [run for run in runs if run.lexicon == english.lexicon]


def _select_english_wordnet(store: Store, language: str) -> Resource | None:
    """Return the default, unless a wordnet of `language` needs another for its offsets."""
    default = find_resource(store, ResourceKind.WORDNET, language="en")
    if not default or not find_resource(store, ResourceKind.WORDNET, language=language):
        return default
    for wordnet in [default, *list_resources(store, ResourceKind.WORDNET)]:
        if wordnet.language == "en" and wordnet.version == OMW_OFFSET_VERSION:
            return wordnet
    return default


def is_crosslingual(store: Store, release: Resource) -> bool:
    return bool(find_english_resources(store, release))


def format_missing_sources_hint(language: str) -> Remedy:
    """Return the advice for a `language` whose resources yield no candidates."""
    return Remedy(
        t"Run {Command('start', language)} with {Option('omw')} or {Option('dictionary')};"
        t" or import a corpus or vectors with {Option('language', language)},"
        t" and run it with {Option('seeds')} or {Option('full')}."
    )
