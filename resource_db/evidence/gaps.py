"""A lexicon's coverage of a corpus, and the words and senses of the corpus that it lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..db.engine import Store
from ..db.records import ResourceKind
from ..db.resources import require_resource
from ..errors import UsageError
from ..files.table_reader import read_words
from ..framenet.queries.usage import read_unit_words
from ..messages import Command, Message, Remedy
from ..ml.arrays import Vectors
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..proposals.assignment import assign_words
from ..proposals.inference import validate_request
from ..proposals.queries import read_run_vocabulary
from ..proposals.records import WEAK_PROBABILITY, Candidate, CandidateFilters
from ..proposals.runs import find_stored_run
from ..text.pos_tags import OPEN_CLASSES
from ..text.words import Word, parse_word
from .config import MIN_MISSING_SENSE_PROBABILITY, USE_SAMPLING
from .corpus_uses import load_corpus_uses
from .coverage import CoverageCounter
from .keyness import compute_keyness, list_reference_corpora
from .records import Gap, GapOrder, SenseGap, Survey
from .use_ranking import PROBABILITY_DECIMALS, UseRanker


@dataclass(frozen=True, kw_only=True)
class GapRequest:
    """Selects the first `limit` words of `source`, a corpus name or a path, in the order `sort`.

    A word has one of the parts of speech `pos`, if any are given, and occurs at least `min_count`
    times. The words listed in the file `ignore` are not counted.
    """

    source: str
    limit: int | None
    pos: Sequence[str]
    min_count: int
    ignore: Path | None
    sort: str


class _CorpusSurvey:
    """The counted corpus of `request`, which filters and orders words."""

    def __init__(self, store: Store, reporter: Reporter, request: GapRequest) -> None:
        validate_request(request.limit, CandidateFilters(request.pos))
        if request.sort not in GapOrder:
            raise UsageError(f"sort must be count or keyness, got '{request.sort}'.")
        self._store = store
        self._reporter = reporter
        self._request = request
        release = require_resource(store, ResourceKind.FRAMENET)
        ignored_words = read_words(request.ignore, reporter) if request.ignore else []
        self.uses = load_corpus_uses(store, reporter, release, request.source)
        self._references = list_reference_corpora(store, release.language, self.uses)
        if request.sort == GapOrder.KEYNESS and not self._references:
            remedy = Remedy(t"Run {Command('import corpus', 'PATH')}.")
            raise UsageError("Keyness needs another corpus in the same language.", remedy)
        self.run = find_stored_run(store, release)
        self.vocabulary = read_run_vocabulary(store, self.run) if self.run else {}
        self.counter = CoverageCounter(
            self.uses.corpus,
            language=release.language,
            unit_words=read_unit_words(store, release),
            word_weights={word: sum(values) for word, values in self.vocabulary.items()},
            ignored_lemmas=[parse_word(text).lemma for text in ignored_words],
        )

    def filter_words(self, counts: Mapping[Word, int]) -> dict[Word, int]:
        """Return the items of `counts` that pass the request's filters."""
        request = self._request
        return {
            word: count
            for word, count in counts.items()
            if count >= request.min_count and (not request.pos or word.pos in request.pos)
        }

    def select_words(self, counts: Mapping[Word, int]) -> dict[Word, float | None]:
        """Return the request's first words of `counts` in its order, each with its keyness."""
        words = sorted(counts, key=lambda word: (-counts[word], word))
        limit = self._request.limit or None
        if self._request.sort == GapOrder.COUNT:
            words = words[:limit]
        keyness = compute_keyness(
            self._store,
            self._reporter,
            counts={word: counts[word] for word in words},
            token_count=len(self.uses.corpus.tokens),
            references=self._references,
        )
        if self._request.sort == GapOrder.KEYNESS:
            words = sorted(words, key=lambda word: -keyness[word])[:limit]
        return {word: keyness.get(word) for word in words}


@pause_garbage_collection()
def find_gaps(store: Store, reporter: Reporter, request: GapRequest, by_use: bool) -> Survey:
    """Return the coverage of the corpus of `request`, and the words of it that are no LUs.

    Their frames are judged on the corpus's uses if `by_use`, and else as by `assign`.
    """
    survey = _CorpusSurvey(store, reporter, request)
    if not survey.run:
        remedy = Remedy(t"Run {Command('train')} for those.")
        reporter.note(Message("There is no model to suggest frames.", remedy))
    counter = survey.counter
    counts = survey.filter_words(counter.missing_counts + counter.count_missing_phrases())
    keyness = survey.select_words(counts)
    # A word outside the run's vocabulary would make `assign_words` load the whole model.
    ranked_words = [word for word in keyness if word in survey.vocabulary]
    candidates = []
    if ranked_words:
        candidates = (
            _judge_words(UseRanker(store, reporter), survey, ranked_words)
            if by_use
            else assign_words(store, reporter, list(map(str, ranked_words)), 1)
        )
    candidate_by_word = {candidate.word: candidate for candidate in candidates}
    gaps = [
        _build_gap(
            word,
            count=counts[word],
            keyness=keyness[word],
            candidate=candidate_by_word.get(str(word)),
            unit_words=counter.find_units_with_lemma(word),
        )
        for word in keyness
    ]
    return Survey(coverage=counter.compute_coverage(), gaps=gaps)


@pause_garbage_collection()
def find_sense_gaps(store: Store, reporter: Reporter, request: GapRequest) -> list[SenseGap]:
    """Return the LUs whose uses in the corpus of `request` probably evoke none of their frames."""
    ranker = UseRanker(store, reporter)
    survey = _CorpusSurvey(store, reporter, request)
    counts = survey.filter_words(survey.counter.covered_counts)
    words = sorted(
        word
        for word, count in counts.items()
        if count >= USE_SAMPLING.min_sense_uses and word.pos in OPEN_CLASSES
    )
    if not words:
        return []
    # A use in untagged text may be of any LU that has the lemma.
    is_tagged = any(token.upos for token in survey.uses.corpus.types)
    homographs = {
        word: [] if is_tagged else survey.counter.find_units_with_lemma(word) for word in words
    }
    candidates = ranker.read_candidates(sorted(set(words).union(*homographs.values())))
    scores, log_ratios = ranker.score_corpus(survey.uses, words)
    judgements = {}
    for word, ratios in log_ratios.items():
        lu_rows = [
            row for unit in homographs[word] for row in candidates[unit] if row.status == "lu"
        ]
        judgement = _judge_senses(ranker, word, [*candidates[word], *lu_rows], ratios)
        if judgement.known_in and judgement.probability >= MIN_MISSING_SENSE_PROBABILITY:
            judgements[word] = judgement
    rows = {word: row for row, word in enumerate(words)}
    return [
        SenseGap(
            lemma=word.lemma,
            pos=word.pos,
            frame=judgements[word].frame,
            probability=judgements[word].probability,
            count=counts[word],
            keyness=keyness,
            known_in=judgements[word].known_in,
            sentences=survey.uses.read_typical_sentences(scores, rows[word]),
        )
        for word, keyness in survey.select_words({key: counts[key] for key in judgements}).items()
    ]


@dataclass(frozen=True)
class _SenseJudgement:
    """The `probability` that a word evokes none of `known_in`, and the best other `frame`."""

    known_in: list[str]
    probability: float
    frame: str | None


def _judge_senses(
    ranker: UseRanker, word: Word, candidates: Sequence[Candidate], log_ratios: Vectors
) -> _SenseJudgement:
    known_in = sorted({row.frame for row in candidates if row.frame and row.status == "lu"})
    probabilities = ranker.compute_probabilities(word, candidates, log_ratios)
    known_indexes = [ranker.frame_indexes[frame] for frame in known_in]
    missing_probability = max(1 - float(probabilities[known_indexes].sum()), 0)
    probabilities[known_indexes] = 0
    best_index = int(probabilities.argmax())
    has_frame = probabilities[best_index] >= WEAK_PROBABILITY
    return _SenseJudgement(
        known_in=known_in,
        probability=round(missing_probability, PROBABILITY_DECIMALS),
        frame=ranker.frame_names[best_index] if has_frame else None,
    )


def _judge_words(ranker: UseRanker, survey: _CorpusSurvey, words: list[Word]) -> list[Candidate]:
    """Return the best frame of each of `words`, given its uses in the corpus of `survey`."""
    candidates = ranker.read_candidates(words)
    _, log_ratios = ranker.score_corpus(survey.uses, words)
    return [
        candidate
        for word in words
        for candidate in (
            ranker.rerank(word, candidates[word], log_ratios[word], 1)
            if word in log_ratios
            else candidates[word][:1]
        )
    ]


def _build_gap(
    word: Word,
    count: int,
    keyness: float | None,
    candidate: Candidate | None,
    unit_words: list[Word],
) -> Gap:
    return Gap(
        lemma=word.lemma,
        pos=word.pos,
        count=count,
        frame=candidate.frame if candidate else None,
        probability=candidate.probability if candidate else None,
        status=candidate.status if candidate else "not ranked",
        rivals=candidate.evidence.rivals if candidate else [],
        known_as=sorted(map(str, unit_words)),
        keyness=keyness,
    )
