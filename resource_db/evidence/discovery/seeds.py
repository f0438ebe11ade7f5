"""Deciding which words may seed a new frame."""

from ...text.pos_tags import get_stop_words
from ...text.stemming import PARTICLES
from ...text.words import Word, get_base_language
from ...wordnet.synset_graph import SynsetGraph

SEED_PARTS_OF_SPEECH = "n", "v", "a"


def is_seed_word(word: Word, language: str, graph: SynsetGraph | None) -> bool:
    """Return whether `word` is a content word or a compound noun, and not mainly a name.

    Contractions, idioms and phrasal verbs would cluster by their function words.
    """
    tokens = word.lemma.replace("-", " ").split()
    if word.pos not in SEED_PARTS_OF_SPEECH or any(mark in word.lemma for mark in ",'’"):
        return False
    if " " in word.lemma and (word.pos != "n" or not PARTICLES.isdisjoint(tokens)):
        return False
    if any(token in get_stop_words(get_base_language(language)) for token in tokens):
        return False
    # `graph` omits instances, so `chicago.n` has only a later sense, a card game.
    senses = graph.senses.get(word) if graph else None
    return not senses or any(sense.rank == 1 for _, sense in senses)
