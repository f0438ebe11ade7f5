"""A trained network in inference mode: uncalibrated scores for batches of targets."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import special
from torch import Tensor

from ..text.words import Word
from .batches import LocatedTarget, build_element_batch, group_by_length, pool_targets
from .calibration import Calibration, FloatArray
from .inventory import Inventory
from .network import AnnotatorNetwork
from .records import Spans, TargetCandidate
from .span_model import SpanModel
from .text_vectors import has_text_vectors, select_text_vectors
from .windows import Window, select_window, split_windows

BATCH_TOKEN_COUNT = 768
POOLING_BATCH_SIZE = 1024
MIN_SPAN_MARGINAL = 0.02
MAX_PROBABILITY = 1 - 1e-5
COUNT_SMOOTHING = 0.5
PHRASE_MATCH_PROBABILITY = 0.95
WORD_MATCH_PROBABILITY = 0.9


class EncodedSentences(NamedTuple):
    """The encoder's `states` (n_tokens, hidden_size), and each sentence's windows and rows."""

    states: Tensor
    windows: list[list[Window]]
    offsets: list[list[int]]

    def locate_target(self, sentence_index: int, spans: Spans) -> LocatedTarget:
        windows = self.windows[sentence_index]
        index = select_window(windows, spans)
        offset = self.offsets[sentence_index][index]
        return LocatedTarget(windows[index], offset, windows[index].find_tokens(spans))


class ElementCandidate(NamedTuple):
    """A span that may fill `fe`. `logits` are the features of `Calibration.element`."""

    fe: str
    start: int
    stop: int
    pt: str
    gf: str
    logits: tuple[float, float]


@dataclass
class AnnotatorModel:
    """All that training produces.

    `text_vectors` is the result of `encode_inventory`. `unit_counts` has each `Frame/word.pos`
    with its training annotations in full texts and in exemplars.
    """

    network: AnnotatorNetwork
    tokenizer: Any
    text_vectors: dict[str, Tensor]
    unit_counts: dict[str, list[int]]
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def inventory(self) -> Inventory:
        return self.network.inventory

    def copy_with_inventory(self, inventory: Inventory) -> Self | None:
        """Return a model for `inventory` that shares these weights; None if it has new text."""
        if not has_text_vectors(inventory, self.text_vectors):
            return None
        network = copy.copy(self.network)
        network.set_inventory(inventory, select_text_vectors(inventory, self.text_vectors))
        return replace(self, network=network)

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def encode_sentences(self, texts: Sequence[str]) -> EncodedSentences:
        """Run the encoder once over each of `texts`, which must not be empty."""
        windows = split_windows(self.tokenizer, texts, self.network.config.window_size)
        token_ids = [window.token_ids for sentence in windows for window in sentence]
        offsets, blocks, row_count = [0] * len(token_ids), [], 0
        for batch in group_by_length([len(ids) for ids in token_ids], BATCH_TOKEN_COUNT):
            states = self.network.encode_windows([token_ids[index] for index in batch])
            blocks.append(states.flatten(0, 1))
            for index in batch:
                offsets[index] = row_count
                row_count += states.shape[1]
        remaining = iter(offsets)
        sentence_offsets = [[next(remaining) for _ in sentence] for sentence in windows]
        return EncodedSentences(torch.cat(blocks), windows, sentence_offsets)

    def pool_targets(self, encoded: EncodedSentences, targets: Sequence[LocatedTarget]) -> Tensor:
        """Return the targets' mean states (n, hidden_size), which the scoring methods take."""
        batches = batched(targets, POOLING_BATCH_SIZE)  # noqa: B911
        blocks = [pool_targets(encoded.states, batch) for batch in batches]
        return torch.cat([encoded.states[:0], *blocks])

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def score_candidates(self, pooled: Tensor, candidates: Sequence[TargetCandidate]) -> FloatArray:
        """Return the features (n, 1) of `Calibration.target`."""
        if self.network.candidate_features.has_features:
            return _to_array(self.network.score_candidates(pooled, candidates))[:, None]
        # Without full texts there were no non-targets to learn from, so only the tagger decides.
        probabilities = [
            PHRASE_MATCH_PROBABILITY
            if " " in word.lemma
            else WORD_MATCH_PROBABILITY * math.exp(tags.get(word.pos, 0.0))
            for (_, word), tags in zip(candidates, self.score_tags(pooled), strict=True)
        ]
        return np.asarray(special.logit(np.maximum(probabilities, 1 - MAX_PROBABILITY)))[:, None]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def score_tags(self, pooled: Tensor) -> list[dict[str, float]]:
        """Return each target's log probability of each part of speech."""
        rows = self.network.tag_head(pooled).log_softmax(-1).tolist()
        return [dict(zip(self.network.labels.tags, row, strict=True)) for row in rows]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def embed_targets(self, pooled: Tensor) -> NDArray[np.float32]:
        """Return unit vectors (n, hidden_size), which are close for uses of the same frame."""
        return np.asarray(self.network.embed_targets(pooled).cpu().numpy())

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def score_frames(self, pooled: Tensor) -> NDArray[np.float32]:
        """Return the logits (n, n_frames) of all frames, whatever the lexicon says."""
        return np.asarray(self.network.score_frames(pooled).cpu().numpy())

    def build_frame_features(self, word: Word, logits: NDArray[np.float32]) -> FloatArray:
        """Return the features of `Calibration.frame` for each frame that has `word` as an LU."""
        frames = self.inventory.frames_by_word[word]
        keys = [get_unit_key(self.inventory.frames[frame].name, word) for frame in frames]
        counts = np.array([self.unit_counts.get(key, [0, 0]) for key in keys])
        return np.column_stack([logits[frames], np.log(counts + COUNT_SMOOTHING)])

    def propose_elements(
        self, encoded: EncodedSentences, targets: Sequence[LocatedTarget], frames: Sequence[int]
    ) -> list[list[ElementCandidate]]:
        """Return each target's plausible FE spans, for its index into `inventory.frames`."""
        candidates: list[list[ElementCandidate]] = [[] for _ in targets]
        lengths = [len(target.window.token_ids) for target in targets]
        for batch in group_by_length(lengths, BATCH_TOKEN_COUNT):
            batch_targets = [targets[index] for index in batch]
            batch_frames = [frames[index] for index in batch]
            for row, candidate in self._propose_batch(encoded, batch_targets, batch_frames):
                candidates[batch[row]].append(candidate)
        return candidates

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def _propose_batch(
        self, encoded: EncodedSentences, targets: list[LocatedTarget], frames: list[int]
    ) -> Iterator[tuple[int, ElementCandidate]]:
        network = self.network
        batch = build_element_batch(targets, frames, self.inventory, network.device)
        scores = network.score_elements(encoded.states, batch)
        span_model = SpanModel(scores.span_logits)
        marginals = span_model.compute_marginals()
        spans = (marginals > MIN_SPAN_MARGINAL).nonzero()
        index = tuple(spans.T)
        pointers = span_model.weights[index] / span_model.compute_pointer_partition()[index[:2]]
        logits = torch.stack([marginals[index], pointers], 1).logit(eps=1 - MAX_PROBABILITY)
        phrase_type_logits, function_logits = network.score_syntax(scores, spans)
        for (row, element, first, last), span_features, phrase_type, function in zip(
            spans.tolist(),
            logits.tolist(),
            phrase_type_logits.argmax(1).tolist(),
            function_logits.argmax(1).tolist(),
            strict=True,
        ):
            start, stop = targets[row].window.get_offsets(first, last)
            candidate = ElementCandidate(
                fe=self.inventory.frames[frames[row]].elements[element].name,
                start=start,
                stop=stop,
                pt=network.labels.phrase_types[phrase_type],
                gf=network.labels.grammatical_functions[function],
                logits=tuple(span_features),
            )
            yield row, candidate


def get_unit_key(frame: str, word: Word) -> str:
    return f"{frame}/{word}"


def _to_array(tensor: Tensor) -> FloatArray:
    return np.asarray(tensor.cpu().numpy(), np.float64)
