"""Dividing the annotated sentences into training, development and test data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..ml.hashing import compute_stable_hash
from ..text.words import Word, normalize
from .records import GoldSentence

# The split of FrameNet's full texts that published systems report on (Das and Smith, 2011).
TEST_DOCUMENTS = frozenset(
    {
        "ANC__110CYL067",
        "ANC__110CYL069",
        "ANC__112C-L013",
        "ANC__IntroHongKong",
        "ANC__StephanopoulosCrimes",
        "ANC__WhereToHongKong",
        "KBEval__atm",
        "KBEval__Brandeis",
        "KBEval__cycorp",
        "KBEval__parc",
        "KBEval__Stanford",
        "KBEval__utd-icsi",
        "LUCorpus-v0.3__20000410_nyt-NEW",
        "LUCorpus-v0.3__AFGP-2002-602187-Trans",
        "LUCorpus-v0.3__enron-thread-159550",
        "LUCorpus-v0.3__IZ-060316-01-Trans-1",
        "LUCorpus-v0.3__SNO-525",
        "LUCorpus-v0.3__sw2025-ms98-a-trans.ascii-1-NEW",
        "Miscellaneous__Hound-Ch14",
        "Miscellaneous__SadatAssassination",
        "NTI__NorthKorea_Introduction",
        "NTI__Syria_NuclearOverview",
        "PropBank__AetnaLifeAndCasualty",
    }
)
DEVELOPMENT_DOCUMENTS = frozenset(
    {
        "ANC__110CYL072",
        "KBEval__MIT",
        "LUCorpus-v0.3__20000415_apw_eng-NEW",
        "LUCorpus-v0.3__ENRON-pearson-email-25jul02",
        "Miscellaneous__Hijack",
        "NTI__NorthKorea_NuclearOverview",
        "NTI__WMDNews_062606",
        "PropBank__TicketSplitting",
    }
)

MIN_SPLIT_SENTENCES = 500
"""With fewer sentences than this, none is held out by hashing."""
SENTENCE_FOLD_COUNT = 25
MAX_HASHED_SENTENCES = 2000
WORD_FOLD_COUNT = 10
MAX_DEVELOPMENT_SENTENCES_PER_WORD = 4
MAX_TEST_SENTENCES_PER_WORD = 8


class DataSplit(NamedTuple):
    """`hidden_words` are no target in `training`. Half give development and half test sentences."""

    training: list[GoldSentence]
    development: list[GoldSentence]
    test: list[GoldSentence]
    hidden_words: set[Word]
    hidden_word_development: list[GoldSentence]
    hidden_word_test: list[GoldSentence]


def get_sentence_key(text: str) -> str:
    """Return the letters and digits of `text`, which repeats of a sentence have in common."""
    return "".join(filter(str.isalnum, normalize(text)))


def split_sentences(sentences: Sequence[GoldSentence]) -> DataSplit:
    """Split `sentences`. No training sentence has the text of a development or test sentence.

    A FrameNet without the standard documents is split by a hash of each sentence. `sentences`
    may include unannotated ones, whose repeats are then kept out of training too.
    """
    keys = [get_sentence_key(sentence.text) for sentence in sentences]
    test_indexes = _select_held_out(sentences, keys, TEST_DOCUMENTS, fold=0)
    development_indexes = _select_held_out(sentences, keys, DEVELOPMENT_DOCUMENTS, fold=1)
    test_keys = {keys[index] for index in test_indexes}
    held_out_keys = test_keys | {keys[index] for index in development_indexes}
    remaining = [
        sentence
        for sentence, key in zip(sentences, keys, strict=True)
        if key not in held_out_keys and sentence.annotations
    ]
    hidden_words = _select_hidden_words(remaining)
    training, hidden_word_sentences = [], []
    for sentence in remaining:
        if hidden_words.isdisjoint(annotation.word for annotation in sentence.annotations):
            training.append(sentence)
        elif len(sentence.annotations) == 1:
            hidden_word_sentences.append(sentence)
    # An exemplar may repeat under another LU, whose FEs training would then reveal.
    training_keys = {get_sentence_key(sentence.text) for sentence in training}
    hidden_word_sentences = [
        sentence
        for sentence in hidden_word_sentences
        if get_sentence_key(sentence.text) not in training_keys
    ]
    development = [
        sentences[index] for index in development_indexes if keys[index] not in test_keys
    ]
    return DataSplit(
        training=training,
        development=[sentence for sentence in development if sentence.annotations],
        test=[sentences[index] for index in test_indexes if sentences[index].annotations],
        hidden_words=hidden_words,
        hidden_word_development=_sample_half(
            hidden_word_sentences, half=0, max_count=MAX_DEVELOPMENT_SENTENCES_PER_WORD
        ),
        hidden_word_test=_sample_half(
            hidden_word_sentences, half=1, max_count=MAX_TEST_SENTENCES_PER_WORD
        ),
    )


def _select_held_out(
    sentences: Sequence[GoldSentence], keys: list[str], documents: frozenset[str], fold: int
) -> list[int]:
    standard_documents = TEST_DOCUMENTS | DEVELOPMENT_DOCUMENTS
    if any(sentence.document in standard_documents for sentence in sentences):
        return [index for index, sentence in enumerate(sentences) if sentence.document in documents]
    # The team's examples are not counted, so that adding some never changes the split.
    indexes = [index for index, sentence in enumerate(sentences) if not sentence.is_team_example]
    if len(indexes) < MIN_SPLIT_SENTENCES:
        return []
    fold_count = max(SENTENCE_FOLD_COUNT, len(indexes) // MAX_HASHED_SENTENCES)
    return [index for index in indexes if compute_stable_hash(keys[index]) % fold_count == fold]


def _select_hidden_words(sentences: Sequence[GoldSentence]) -> set[Word]:
    """Return the words of the ranker's first fold that only the release's exemplars have.

    Words of the full texts are too common to lose, and the team's must be learnt.
    """
    if sum(not sentence.is_team_example for sentence in sentences) < MIN_SPLIT_SENTENCES:
        return set()
    exemplar_words, protected_words = set[Word](), set[Word]()
    for sentence in sentences:
        is_protected = sentence.document or sentence.is_team_example
        words = protected_words if is_protected else exemplar_words
        words.update(annotation.word for annotation in sentence.annotations)
    return {
        word
        for word in exemplar_words - protected_words
        if compute_stable_hash(word) % WORD_FOLD_COUNT == 0
    }


def _sample_half(
    sentences: Iterable[GoldSentence], half: int, max_count: int
) -> list[GoldSentence]:
    """Return up to `max_count` sentences for each word that hashes into `half`, 0 or 1."""
    counts = Counter[Word]()
    sample = []
    for sentence in sorted(sentences, key=lambda sentence: compute_stable_hash(sentence.text)):
        word = sentence.annotations[0].word
        counts[word] += 1
        if compute_stable_hash(word) // WORD_FOLD_COUNT % 2 == half and counts[word] <= max_count:
            sample.append(sentence)
    return sample
