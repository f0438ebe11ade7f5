"""Suggesting new frames for the words that fit no frame."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice

from ...corpora.queries import load_corpus
from ...db.engine import Store
from ...db.records import Resource
from ...errors import NotFoundError, UsageError
from ...framenet.queries.frames import list_frame_names, read_frame_relations
from ...framenet.queries.usage import read_frame_members, read_unit_words
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ...proposals.inference import validate_request
from ...proposals.queries import read_run_vocabulary, read_word_predictions
from ...proposals.records import CandidateFilters, CandidateVocabulary
from ...proposals.runs import require_current_run
from ...proposals.word_status import WordStatuses
from ...text.spelling_variants import get_spelling_key
from ...text.stemming import stem_token
from ...text.words import Word, is_english
from ..coverage import CoverageCounter
from ..usage_profiles import select_evidence_corpora
from .clustering import MIN_GROUP_SIZE, Cluster, cluster_words
from .config import DISCOVERY_CONFIG
from .features import load_synset_graph, load_word_features
from .naming import draft_definition, format_command, make_unique_identifier
from .parents import index_parents, index_word_frames, predict_parents
from .records import FrameSuggestion
from .seeds import is_seed_word
from .sentences import SentenceSelector

MAX_SEARCHED_WORDS = 8000
MAX_CLUSTERED_WORDS = 2000
MAX_SEEDS = 6


@pause_garbage_collection()
def suggest_frames(
    store: Store,
    reporter: Reporter,
    corpus_name: str | None,
    limit: int | None,
    max_probability: float,
) -> list[FrameSuggestion]:
    """Return the best `limit` groups of the words that have no frame of `max_probability`.

    The words are those of the corpus `corpus_name`, or else all that the stored run has.
    """
    validate_request(limit, CandidateFilters())
    if not 0 < max_probability <= 1:
        raise UsageError(f"max_probability must be above 0 and at most 1, got {max_probability}.")
    release, run = require_current_run(store, reporter)
    vocabulary = read_run_vocabulary(store, run)
    unit_words = read_unit_words(store, release)
    corpora: list[Resource] = []
    counts: Mapping[Word, int]
    if corpus_name is None:
        counts = {word: frequency for word, (_, frequency) in vocabulary.items()}
        with suppress(NotFoundError):  # without a corpus the suggestions have no sentences
            corpora = select_evidence_corpora(store, release)
    else:
        corpora = select_evidence_corpora(store, release, [corpus_name])
        counts = _count_corpus_words(store, corpora[0], vocabulary, unit_words)
    # A word of weight 0, such as a name, is never proposed.
    candidates = [
        word
        for word, (weight, _) in vocabulary.items()
        if weight and word in counts and word not in unit_words
    ]
    candidates.sort(key=lambda word: -counts[word] * vocabulary[word][0])
    graph = load_synset_graph(store, release)
    seed_words = (word for word in candidates if is_seed_word(word, release.language, graph))
    candidates = list(islice(seed_words, MAX_SEARCHED_WORDS))
    if is_english(release.language):
        candidates = _drop_spelling_variants(candidates)
    words = _select_frameless_words(
        store,
        candidates,
        release=release,
        run=run,
        max_probability=max_probability,
    )[:MAX_CLUSTERED_WORDS]
    if len(words) < MIN_GROUP_SIZE:
        return []

    word_frames = index_word_frames(read_frame_members(store, release))
    all_words = words + sorted(word_frames)
    features = load_word_features(store, all_words, release=release, run=run, graph=graph)
    rows = range(len(words))
    similarities = features.compute_similarities(rows, rows)
    clusters = cluster_words(similarities, DISCOVERY_CONFIG.min_similarity)
    clusters = _rank_clusters(clusters, words, counts)[: limit or None]
    if not clusters:
        return []
    parents = predict_parents(
        features,
        [cluster.rows for cluster in clusters],
        word_frames=word_frames,
        frame_parents=index_parents(read_frame_relations(store, release)),
    )

    selector = SentenceSelector(store, reporter, corpora)
    taken_names = {name.lower() for name in list_frame_names(store, release)}
    suggestions = []
    for cluster, parent in zip(clusters, parents, strict=True):
        members = [words[row] for row in cluster.rows]
        seeds = list(map(str, members[:MAX_SEEDS]))
        definition = draft_definition(members[:MAX_SEEDS], graph)
        name = make_unique_identifier(members[0].lemma, taken_names)
        taken_names.add(name.lower())
        suggestion = FrameSuggestion(
            name=name,
            definition=definition,
            parent=parent,
            seeds=seeds,
            words=list(map(str, members)),
            count=sum(counts[word] for word in members),
            cohesion=round(cluster.cohesion, 3),
            sentences=selector.select_sentences(members),
            command=format_command(
                name,
                definition=definition,
                parent=parent,
                seeds=seeds,
                release_name="" if release.is_default else release.name,
            ),
        )
        suggestions.append(suggestion)
    return suggestions


def _count_corpus_words(
    store: Store, corpus: Resource, vocabulary: CandidateVocabulary, unit_words: Collection[Word]
) -> Mapping[Word, int]:
    """Count the words and phrases of `corpus` that are not in `unit_words`, as `gaps` does."""
    counter = CoverageCounter(
        load_corpus(store, corpus),
        language=corpus.language,
        unit_words=unit_words,
        word_weights={word: weight + count for word, (weight, count) in vocabulary.items()},
        ignored_lemmas=(),
    )
    return counter.missing_counts + counter.count_missing_phrases()


def _select_frameless_words(
    store: Store, words: list[Word], *, release: Resource, run: Resource, max_probability: float
) -> list[Word]:
    """Return those of `words` for which no open frame reaches `max_probability`."""
    predictions = read_word_predictions(store, run, words)
    statuses = WordStatuses(store, release)
    return [
        word
        for word in words
        if not any(
            prediction.probability >= max_probability and statuses.is_open(prediction.frame, word)
            for prediction in predictions[word].frame_predictions
        )
    ]


def _drop_spelling_variants(words: list[Word]) -> list[Word]:
    """Keep the first spelling of each of the English `words`."""
    words_by_key: dict[Word, Word] = {}
    for word in words:
        words_by_key.setdefault(get_spelling_key(word), word)
    return list(words_by_key.values())


def _rank_clusters(
    clusters: list[Cluster], words: list[Word], counts: Mapping[Word, int]
) -> list[Cluster]:
    """Sort the words of each of `clusters` by centrality and frequency, and then the clusters.

    A cluster scores its words' sum, counting each stem once. Small clusters are dropped.
    """
    scored_clusters = []
    for cluster in clusters:
        if len(cluster.rows) < MIN_GROUP_SIZE:
            continue
        centralities = dict(zip(cluster.rows, cluster.centralities, strict=True))
        # The root keeps a few near-synonyms from outranking a larger group.
        scores = {
            row: math.sqrt(centrality) * math.log(2 + counts[words[row]])
            for row, centrality in centralities.items()
        }
        rows = sorted(scores, key=scores.__getitem__, reverse=True)
        stem_scores = {stem_token(words[row].lemma): scores[row] for row in reversed(rows)}
        sorted_cluster = Cluster(rows, [centralities[row] for row in rows])
        scored_clusters.append((sum(stem_scores.values()), sorted_cluster))
    return [cluster for _, cluster in sorted(scored_clusters, key=lambda pair: -pair[0])]
