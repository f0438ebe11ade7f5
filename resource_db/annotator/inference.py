"""The annotator's batch interface: sentences and targets in, calibrated annotations out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ..text.lemmatizer import lemmatize
from ..text.pos_tags import OPEN_CLASSES, get_stop_words
from ..text.words import UNSPECIFIED_POS, Word
from .batches import LocatedTarget
from .calibration import apply_logistic
from .decoding import decode_elements, decode_targets
from .matching import LexiconMatcher, find_tokens
from .model import AnnotatorModel, EncodedSentences
from .records import (
    OTHER_TAG,
    PROPER_NOUN,
    PredictedAnnotation,
    Spans,
    TargetCandidate,
    TargetQuery,
)

SENTENCE_BATCH_SIZE = 128
MIN_OPEN_FRAME_PROBABILITY = 0.25
"""Below this, the best frame for a word that is no LU is reported as None."""
MIN_LEXICON_POS_PROBABILITY = 0.02
"""A given target is an LU unless the tagger rules out each LU's part of speech this firmly."""
MIN_NEW_WORD_LENGTH = 3
_UNKNOWN_TAG_LOG_PROBABILITY = -1.0


class TargetScores(NamedTuple):
    """What the network makes of n targets, whatever the lexicon says.

    `frame_probabilities` is (n, n_frames), in the order of `Annotator.frame_names`, and is
    calibrated on words that training never saw. `vectors` is (n, hidden_size), of unit length.
    """

    frame_probabilities: NDArray[np.float32]
    vectors: NDArray[np.float32]


class _Target(NamedTuple):
    """A target, and each word that it may be a form of with the log probability of that."""

    sentence_index: int
    spans: Spans
    words: dict[Word, float]
    frame: str | None = None
    probability: float = 1.0


class _FrameChoice(NamedTuple):
    word: Word
    frame: int | None
    probability: float


class Annotator:
    """Annotates text in `language`. It holds no state between calls, so threads may share it.

    `hidden_words` are the LUs that training never saw, on which other models can be fitted.
    """

    def __init__(
        self, model: AnnotatorModel, language: str, hidden_words: Iterable[Word] = ()
    ) -> None:
        self.model, self.language = model, language
        self.hidden_words = frozenset(hidden_words)
        self.frame_names = [frame.name for frame in model.inventory.frames]
        self._matcher = LexiconMatcher(model.inventory.frames_by_word, language)

    def score_targets(self, queries: Sequence[TargetQuery]) -> TargetScores:
        """Return frame probabilities and a vector for each of `queries`, from its spans alone."""
        model = self.model
        probabilities = np.empty((len(queries), len(self.frame_names)), np.float32)
        vectors = np.empty((len(queries), model.network.encoder.config.hidden_size), np.float32)
        for rows in batched(range(len(queries)), SENTENCE_BATCH_SIZE, strict=False):
            encoded, _, located = self._encode_queries([queries[row] for row in rows])
            pooled = model.pool_targets(encoded, located)
            logits = model.score_frames(pooled) * model.calibration.open_frame[0]
            probabilities[list(rows)] = special.softmax(logits, axis=1)
            vectors[list(rows)] = model.embed_targets(pooled)
        return TargetScores(probabilities, vectors)

    def annotate_targets(self, queries: Iterable[TargetQuery]) -> Iterator[PredictedAnnotation]:
        """Yield one annotation for each of `queries`, in order. A given word or frame is kept."""
        for batch in batched(queries, SENTENCE_BATCH_SIZE, strict=False):
            encoded, sentence_indexes, located = self._encode_queries(batch)
            tag_scores = self.model.score_tags(self.model.pool_targets(encoded, located))
            targets = [
                _Target(index, query.spans, self._identify_words(query, tags), query.frame)
                for query, index, tags in zip(batch, sentence_indexes, tag_scores, strict=True)
            ]
            sentences = list(dict.fromkeys(query.sentence for query in batch))
            yield from self._label_targets(sentences, encoded, targets)

    def annotate_sentences(self, sentences: Iterable[str]) -> Iterator[list[PredictedAnnotation]]:
        """Yield each sentence's annotations: its LUs, and content words that are no LUs."""
        for batch in batched(sentences, SENTENCE_BATCH_SIZE, strict=False):
            encoded = self.model.encode_sentences(batch)
            targets = [self._find_targets(encoded, index, text) for index, text in enumerate(batch)]
            all_targets = [target for group in targets for target in group]
            annotations = iter(self._label_targets(batch, encoded, all_targets))
            yield from (list(islice(annotations, len(group))) for group in targets)

    def _encode_queries(
        self, queries: Sequence[TargetQuery]
    ) -> tuple[EncodedSentences, list[int], list[LocatedTarget]]:
        """Encode each distinct sentence once. Return each query's sentence index and location."""
        indexes: dict[str, int] = {}
        sentence_indexes = [indexes.setdefault(query.sentence, len(indexes)) for query in queries]
        encoded = self.model.encode_sentences(list(indexes))
        located = [
            encoded.locate_target(index, query.spans)
            for index, query in zip(sentence_indexes, queries, strict=True)
        ]
        return encoded, sentence_indexes, located

    def _identify_words(self, query: TargetQuery, tags: dict[str, float]) -> dict[Word, float]:
        """Return the words that a given target may be a form of: LUs if any are plausible."""
        if query.word and query.word.pos:
            return {query.word: 0.0}
        form = " ".join(query.sentence[start:stop] for start, stop in query.spans)
        matches = self._matcher.find_words(query.word.lemma if query.word else form)
        words = {word: _get_tag_score(tags, word.pos) for word in matches}
        if query.frame:
            units = self.model.inventory.frames[
                self.model.inventory.frame_indexes[query.frame]
            ].units
            if frame_words := {word: score for word, score in words.items() if word in units}:
                return frame_words
        # The tagger learns from single words, and knows little of phrases and rare classes.
        if any(
            score >= np.log(MIN_LEXICON_POS_PROBABILITY)
            or " " in word.lemma
            or word.pos not in OPEN_CLASSES
            for word, score in words.items()
        ):
            return words
        tag = max(tags, key=tags.__getitem__)
        pos = {PROPER_NOUN: "n", OTHER_TAG: UNSPECIFIED_POS}.get(tag, tag)
        lemma = query.word.lemma if query.word else lemmatize(form, pos, self.language)
        return {Word(lemma, pos): 0.0}

    def _find_targets(self, encoded: EncodedSentences, index: int, sentence: str) -> list[_Target]:
        candidates = self._matcher.find_candidates(sentence)
        targets = self._select_targets(encoded, index, candidates)
        occupied = {
            offset
            for target in targets
            for start, stop in target.spans
            for offset in range(start, stop)
        }
        new_words = [
            candidate
            for candidate in self._propose_new_words(encoded, index, sentence)
            if occupied.isdisjoint(range(*candidate.spans[0]))
        ]
        targets += [_Target(index, spans, {word: 0.0}) for spans, word in new_words]
        return sorted(targets, key=lambda target: target.spans)

    def _select_targets(
        self, encoded: EncodedSentences, index: int, candidates: list[TargetCandidate]
    ) -> list[_Target]:
        located = [encoded.locate_target(index, candidate.spans) for candidate in candidates]
        features = self.model.score_candidates(
            self.model.pool_targets(encoded, located), candidates
        )
        probabilities = apply_logistic(features, self.model.calibration.target)
        targets = {
            spans: _Target(index, spans, {}, probability=probability)
            for spans, probability in decode_targets(candidates, probabilities.tolist()).items()
        }
        for (spans, word), probability in zip(candidates, probabilities, strict=True):
            if spans in targets:
                targets[spans].words[word] = float(np.log(probability))
        return list(targets.values())

    def _propose_new_words(
        self, encoded: EncodedSentences, index: int, sentence: str
    ) -> Iterator[TargetCandidate]:
        """Yield the sentence's content words that are no LUs. Names are left out."""
        stop_words = get_stop_words(self.language)
        tokens = [
            token
            for token in find_tokens(sentence)
            if len(token.form) >= MIN_NEW_WORD_LENGTH
            and token.form not in stop_words
            and token.form[0].isalpha()
            and not any(map(str.isdigit, token.form))
        ]
        located = [encoded.locate_target(index, ((start, stop),)) for _, start, stop in tokens]
        tag_scores = self.model.score_tags(self.model.pool_targets(encoded, located))
        for (form, start, stop), tags in zip(tokens, tag_scores, strict=True):
            pos = max(tags, key=tags.__getitem__)
            if pos in OPEN_CLASSES:
                word = Word(lemmatize(form, pos, self.language), pos)
                if word not in self.model.inventory.frames_by_word:
                    yield TargetCandidate(((start, stop),), word)

    def _label_targets(
        self, sentences: Sequence[str], encoded: EncodedSentences, targets: list[_Target]
    ) -> list[PredictedAnnotation]:
        model = self.model
        located = [encoded.locate_target(target.sentence_index, target.spans) for target in targets]
        logits = model.score_frames(model.pool_targets(encoded, located))
        choices = list(map(self._choose_frame, targets, logits, strict=True))
        frames = {
            row: choice.frame for row, choice in enumerate(choices) if choice.frame is not None
        }
        proposals = model.propose_elements(
            encoded, [located[row] for row in frames], list(frames.values())
        )
        candidates = dict(zip(frames, proposals, strict=True))
        annotations = []
        for row, (target, (word, frame, probability)) in enumerate(
            zip(targets, choices, strict=True)
        ):
            sentence = sentences[target.sentence_index]
            unit_frames = model.inventory.frames_by_word.get(word, ())
            annotation = PredictedAnnotation(
                sentence=sentence,
                start=target.spans[0][0],
                stop=target.spans[-1][1],
                lemma=word.lemma,
                pos=word.pos,
                frame=None if frame is None else self.frame_names[frame],
                probability=probability,
                is_lu=frame in unit_frames,
                elements=decode_elements(sentence, candidates.get(row, []), model.calibration),
                spans=target.spans,
                target_probability=target.probability,
            )
            annotations.append(annotation)
        return annotations

    def _choose_frame(self, target: _Target, logits: NDArray[np.float32]) -> _FrameChoice:
        """Choose among the frames of the target's LUs, or among all if it is no LU."""
        model = self.model
        likeliest_word = max(target.words, key=target.words.__getitem__)
        if target.frame:
            return _FrameChoice(likeliest_word, model.inventory.frame_indexes[target.frame], 1.0)
        if likeliest_word not in model.inventory.frames_by_word:
            probabilities = special.softmax(logits * model.calibration.open_frame[0])
            best = int(probabilities.argmax())
            probability = float(probabilities[best])
            fits = probability >= MIN_OPEN_FRAME_PROBABILITY
            return _FrameChoice(likeliest_word, best if fits else None, probability)
        choices = []
        word_probabilities = special.softmax(list(target.words.values()))
        for word, word_probability in zip(target.words, word_probabilities, strict=True):
            scores = model.build_frame_features(word, logits) @ model.calibration.frame
            choices += [
                _FrameChoice(word, frame, float(word_probability * probability))
                for frame, probability in zip(
                    model.inventory.frames_by_word[word], special.softmax(scores), strict=True
                )
            ]
        totals = dict.fromkeys((choice.frame for choice in choices), 0.0)
        for choice in choices:
            totals[choice.frame] += choice.probability
        best_choice = max(choices, key=lambda choice: (totals[choice.frame], choice.probability))
        return best_choice._replace(probability=min(totals[best_choice.frame], 1.0))


def _get_tag_score(tags: dict[str, float], pos: str) -> float:
    """Return the log probability of the LU suffix `pos`, counting names as nouns."""
    if pos == "n":
        return float(np.logaddexp(tags.get(pos, -np.inf), tags.get(PROPER_NOUN, -np.inf)).clip(-50))
    return tags.get(pos, _UNKNOWN_TAG_LOG_PROBABILITY)
