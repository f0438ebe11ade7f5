"""Loading `CrosslingualTrainingData` from the database."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...corpora.frequency import WordFrequencies
from ...corpora.queries import load_corpus
from ...corpora.records import Corpus
from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...errors import UsageError
from ...messages import Command, Remedy
from ...ml.sentence_encoder import encode_texts
from ...progress import Reporter
from ...spaces.loading import load_space
from ...spaces.metadata import SpaceMetadata, SpaceMethod
from ...spaces.space import Space
from ...text.lemmatizer import lemmatize
from ...text.words import Word, is_english
from ...wordnet.queries import load_translations, load_wordnet
from ...wordnet.records import OMW_OFFSET_VERSION, WordNet
from ..data_loading import count_lowercase_words, load_lexicon_data
from ..queries import read_frame_probabilities
from ..runs import filter_by_kind
from ..training_data import TrainingData, WordEmbedder
from .training_data import CrosslingualTrainingData
from .vocabulary import MAX_ATTESTED_WORDS

MIN_CORPUS_COUNT = 3


def load_crosslingual_data(
    store: Store,
    reporter: Reporter,
    *,
    lexicon: TrainingData,
    inputs: Sequence[Resource],
    encoder: str | None,
) -> CrosslingualTrainingData:
    """Return `lexicon` with `encoder` and those of `inputs` that the model can use."""

    def select_inputs(kind: ResourceKind, language: str = lexicon.language) -> list[Resource]:
        return [item for item in filter_by_kind(inputs, kind) if item.has_language(language)]

    def load_linked_wordnet(language: str) -> WordNet:
        if not (resources := select_inputs(ResourceKind.WORDNET, language)):
            return WordNet()
        wordnet = load_wordnet(store, resources[0])
        if select_inputs(ResourceKind.WORDNET) and select_inputs(ResourceKind.WORDNET, "en"):
            _check_offsets(resources[0], wordnet)
        return wordnet

    english = load_lexicon_data(store, select_inputs(ResourceKind.FRAMENET, "en")[0])
    english_runs = select_inputs(ResourceKind.MODEL, "en")
    dictionaries = select_inputs(ResourceKind.DICTIONARY)
    corpora = [load_corpus(store, corpus) for corpus in select_inputs(ResourceKind.CORPUS)]
    embedders: list[WordEmbedder] = []
    attested: dict[Word, int] = {}
    for resource in select_inputs(ResourceKind.SPACE):
        space = load_space(store, resource)
        embedders.append(space.embed)
        # A built space has lost the capitals that mark names, so its corpus is preferred.
        if SpaceMetadata.from_resource(resource).method == SpaceMethod.IMPORTED or not corpora:
            attested |= dict.fromkeys(_list_space_lemmas(space, lexicon.language), 0)
    training_data = CrosslingualTrainingData(
        lexicon=lexicon,
        english=replace(english, wordnet=load_linked_wordnet("en")),
        english_probabilities=(
            read_frame_probabilities(store, english_runs[0]) if english_runs else {}
        ),
        wordnet=load_linked_wordnet(lexicon.language),
        translations=[pair for item in dictionaries for pair in load_translations(store, item)],
        spaces=embedders,
        attested=attested,
        encode=partial(encode_texts, encoder, reporter=reporter) if encoder else None,
    )
    if not corpora:
        return training_data
    counts = count_lowercase_words(Corpus.concatenate(corpora))
    frequent_words = {word: count for word, count in counts.items() if count >= MIN_CORPUS_COUNT}
    frequencies = WordFrequencies(corpora, lexicon.language, training_data.wordnet)
    return replace(training_data, attested=attested | frequent_words, count=frequencies.count_words)


def _check_offsets(resource: Resource, wordnet: WordNet) -> None:
    """Refuse to link by the offsets of another release, which identify unrelated synsets."""
    # Only Princeton's file format has topics: a wordnet without any came from an OMW table.
    if resource.version != OMW_OFFSET_VERSION and any(synset.topic for synset in wordnet.synsets):
        raise UsageError(
            f"Wordnets are linked by the offsets of Princeton WordNet {OMW_OFFSET_VERSION}, and"
            f" '{resource.name}' has its own (version {resource.version or 'unknown'}).",
            Remedy(
                t"Import WordNet {OMW_OFFSET_VERSION} with {Command('import wordnet', 'PATH')}."
                if is_english(resource.language)
                else t"Replace it with an OMW table, or run {Command('remove', resource.name)}."
            ),
        )


def _list_space_lemmas(space: Space, language: str) -> list[Word]:
    """Return the most frequent words of `space`, without names and inflected forms."""
    entries = zip(space.words[:MAX_ATTESTED_WORDS], space.vocabulary.spellings, strict=False)
    return [
        word
        for word, spelling in entries
        if spelling == spelling.lower() and lemmatize(word.lemma, word.pos, language) == word.lemma
    ]
