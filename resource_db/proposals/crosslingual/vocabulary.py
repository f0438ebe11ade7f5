"""Selecting the words of the target language that may be proposed."""

from collections.abc import Iterable, Sequence

from ...ml.sparse import DenseMatrix, SparseMatrix, normalize_l1
from ...text.pos_tags import OPEN_CLASSES
from ...text.words import Word
from .pos_guesser import decode_parts_of_speech, encode_parts_of_speech, predict_pos_by_suffix
from .training_data import CrosslingualTrainingData
from .word_similarity import (
    center_vectors,
    compute_translation_similarity,
    compute_vector_similarity,
)

MAX_ATTESTED_WORDS = 40_000
MIN_ATTESTED_LENGTH = 3
MAX_POS_EXAMPLES = 5000
NEIGHBOR_VOTE_WEIGHT = 0.5
NEIGHBOR_VOTE_SMOOTHING = 1e-3


def select_crosslingual_vocabulary(
    training_data: CrosslingualTrainingData, translated_words: Iterable[Word]
) -> list[Word]:
    """Return the LUs' words and `translated_words`, followed by the most frequent other words."""
    lu_words = {unit.word for unit in training_data.lexicon.units}
    core_words = sorted(lu_words | {word for word in translated_words if _is_well_formed(word)})
    core_lemmas = {word.lemma for word in core_words}
    counts = training_data.attested
    other_words = [
        word
        for word in counts
        if word.lemma not in core_lemmas
        and len(word.lemma) >= MIN_ATTESTED_LENGTH
        and _is_well_formed(word)
    ]
    other_words = sorted(other_words, key=lambda word: -counts[word])[:MAX_ATTESTED_WORDS]
    tagged = [word for word in other_words if word.pos in OPEN_CLASSES]
    tagged_lemmas = {word.lemma for word in other_words if word.pos}
    untagged = [word for word in other_words if word.lemma not in tagged_lemmas]
    return core_words + sorted(tagged + _tag_words(training_data, untagged, core_words + tagged))


def _is_well_formed(word: Word) -> bool:
    return word.lemma[:1].isalpha() and not any(
        character.isdigit() or character in "()[]<>/,;:!?" for character in word.lemma
    )


def _tag_words(
    training_data: CrosslingualTrainingData, words: Sequence[Word], tagged_words: Sequence[Word]
) -> list[Word]:
    """Give each of `words` the part of speech that its suffix and its neighbors vote for."""
    if not words:
        return []
    tagged_words = [word for word in tagged_words if word.pos in OPEN_CLASSES]
    votes = predict_pos_by_suffix(words, tagged_words)
    if training_data.spaces:
        examples = tagged_words[:: len(tagged_words) // MAX_POS_EXAMPLES + 1]
        vectors = center_vectors(training_data.spaces[0]([*words, *examples]))
        similarities = compute_vector_similarity(vectors[: len(words)], vectors[len(words) :])
        votes += _compute_neighbor_votes(similarities.power(3), examples)
    if training_data.encode:
        english_words = list(dict.fromkeys(unit.word for unit in training_data.english.units))
        similarities = compute_translation_similarity(training_data.encode, words, english_words)
        votes += _compute_neighbor_votes(similarities, english_words)
    tags = decode_parts_of_speech(votes)
    return [Word(word.lemma, pos) for word, pos in zip(words, tags, strict=True)]


def _compute_neighbor_votes(similarities: SparseMatrix, neighbors: Sequence[Word]) -> DenseMatrix:
    counts = similarities @ encode_parts_of_speech(neighbors)
    votes: DenseMatrix = NEIGHBOR_VOTE_WEIGHT * normalize_l1(counts, NEIGHBOR_VOTE_SMOOTHING)
    return votes
