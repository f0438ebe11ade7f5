"""Correcting the lemmas that an earlier version of the lemmatiser gave a stored corpus."""

from ..db.records import Resource
from ..db.staging import StagedImport
from ..progress import Reporter
from ..text.inflections import get_lemmas_by_pos
from ..text.lemmatizer import get_simplemma_lemma
from ..text.words import is_english, normalize
from .encoding import make_token_type
from .metadata import CorpusMetadata
from .queries import load_corpus, replace_types
from .records import TokenType


def derive_corpus_lemmas(stage: StagedImport, corpus: Resource, reporter: Reporter) -> bool:
    """Lemmatise the token types of `corpus` again, keeping the lemmas that its source gave.

    Return True: a corpus can always be updated from its stored rows.
    """
    if not is_english(corpus.language):
        return True
    types = load_corpus(stage.store, corpus).types
    # The lemmatiser gives one lemma for a form and its tags, so a second came from the source.
    tagged_forms = {(token.form, token.upos, token.tag) for token in types}
    is_ambiguous = len(tagged_forms) < len(set(types))
    has_source_lemmas = is_ambiguous or CorpusMetadata.from_resource(corpus).is_parsed
    corrected_types = [
        make_token_type((token.form, "", token.upos, token.tag), corpus.language)
        if _needs_new_lemma(token, has_source_lemmas)
        else token
        for token in reporter.track(types, f"Lemmatising {corpus.name}")
    ]
    replace_types(stage, corpus, corrected_types)
    return True


def _needs_new_lemma(token: TokenType, has_source_lemmas: bool) -> bool:
    """Return whether the lemma looks like the old lemmatiser's. Its provenance is not stored."""
    form = normalize(token.form)
    if token.lemma in get_lemmas_by_pos(form).get(token.word.pos, ()):
        return False
    if token.lemma == form:
        return not has_source_lemmas
    if token.lemma == get_simplemma_lemma(form, "en"):
        return True
    return not has_source_lemmas and token.lemma == form.removesuffix("s")
