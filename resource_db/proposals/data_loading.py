"""Loading `TrainingData` from the database."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..corpora.frequency import WordFrequencies
from ..corpora.queries import load_corpus
from ..corpora.records import Corpus
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..framenet.definition_markup import extract_definition_text
from ..framenet.queries.frames import read_frame_relations
from ..framenet.queries.lexicon import read_expanded_frames
from ..framenet.queries.usage import count_unit_fillers
from ..framenet.records import PROBLEM_STATUS, ROLES
from ..ml.sentence_encoder import encode_texts
from ..progress import Reporter
from ..roles.memory import load_memory
from ..spaces.loading import load_space
from ..spaces.queries.thesauri import load_thesaurus
from ..text.words import Word
from ..wordnet.queries import load_verb_classes, load_wordnet
from ..wordnet.records import WordNet
from .runs import filter_by_kind, has_external_exemplars
from .training_data import CORE_ROLES, FillerCounts, FrameText, TrainingData, TrainingUnit

# The source of an LU's definition, such as `COD:` or `FN:`.
_DICTIONARY_PREFIX = re.compile(r"^\W*[A-Z]{2,4}\s*:\s*")


def load_lexicon_data(store: Store, release: Resource) -> TrainingData:
    """Return the expanded lexicon of `release`, without any feature source."""
    frames = sorted(read_expanded_frames(store, release), key=lambda frame: frame.name)
    fillers = count_unit_fillers(store, release)
    frame_texts = [
        FrameText(
            frame.name,
            extract_definition_text(frame.markup),
            [element.name for element in frame.elements if element.core_type.startswith("Core")],
        )
        for frame in frames
    ]
    units = [
        TrainingUnit(
            frame=frame.name,
            word=unit.word,
            definition=_DICTIONARY_PREFIX.sub("", unit.definition),
            fillers=fillers.get(unit.id, {}),
        )
        for frame in frames
        for unit in frame.lexical_units
        if unit.status != PROBLEM_STATUS and unit.word.lemma
    ]
    relations = read_frame_relations(store, release)
    return TrainingData(
        frames=frame_texts,
        units=sorted(units, key=lambda unit: (unit.frame, unit.word, unit.definition)),
        language=release.language,
        relations=[(relation.parent, relation.child) for relation in relations],
    )


def load_feature_sources(
    store: Store, reporter: Reporter, *, inputs: Sequence[Resource], encoder: str | None
) -> dict[str, Any]:
    """Return by name the fields of `TrainingData` that come from `inputs` and `encoder`."""
    inventories = filter_by_kind(inputs, ResourceKind.CLASSES)
    spaces = filter_by_kind(inputs, ResourceKind.SPACE)
    sources: dict[str, Any] = {
        "classes": [load_verb_classes(store, inventory) for inventory in inventories],
        "spaces": [load_space(store, space).embed for space in spaces],
        "encode": partial(encode_texts, encoder, reporter=reporter) if encoder else None,
    }
    for wordnet in filter_by_kind(inputs, ResourceKind.WORDNET):
        sources["wordnet"] = load_wordnet(store, wordnet)
    for thesaurus in filter_by_kind(inputs, ResourceKind.THESAURUS):
        sources["thesaurus"] = load_thesaurus(store, thesaurus)
    if names := [resource.name for resource in inputs if has_external_exemplars(resource)]:
        sources["arguments"] = _load_verb_arguments(store, names)
    if corpus_resources := filter_by_kind(inputs, ResourceKind.CORPUS):
        corpora = [load_corpus(store, resource) for resource in corpus_resources]
        language = corpus_resources[0].language
        frequencies = WordFrequencies(corpora, language, sources.get("wordnet", WordNet()))
        sources["count"] = frequencies.count_words
        sources["corpus_words"] = count_lowercase_words(Corpus.concatenate(corpora))
    return sources


def count_lowercase_words(corpus: Corpus) -> dict[Word, int]:
    """Return how often each word occurs in `corpus` in lower case, which excludes names."""
    word_counts: dict[Word, int] = defaultdict(int)
    type_counts = np.bincount(corpus.tokens, minlength=len(corpus.types)).tolist()
    for token_type, count in zip(corpus.types, type_counts, strict=True):
        if count and token_type.form.islower() and token_type.upos != "PROPN":
            word_counts[token_type.word] += count
    return dict(word_counts)


def _load_verb_arguments(store: Store, resource_names: list[str]) -> dict[str, FillerCounts]:
    memory = load_memory(store, sources=resource_names)
    arguments: dict[str, FillerCounts] = defaultdict(dict)
    for role in CORE_ROLES:
        counts = memory.counts[:, ROLES.index(role)]
        columns = (
            column[counts > 0].tolist()
            for column in (memory.verb_indexes, memory.noun_indexes, counts)
        )
        for verb, noun, count in zip(*columns, strict=True):
            arguments[memory.verbs[verb]][role, memory.nouns[noun]] = count
    return dict(arguments)
