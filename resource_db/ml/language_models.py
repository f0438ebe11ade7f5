"""Batch scoring of short texts with pretrained language models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, groupby

import numpy as np

from ..messages import Option, Remedy
from ..progress import Reporter
from .arrays import BoolArray, Float64Array
from .model_loader import ModelLoader, ModelReference

MAX_TRIE_NODES = 384
QUESTION_BATCH_SIZE = 96
_ROOT_NODE = -1
LOADER = ModelLoader(
    "language model", Remedy(t"To score without it, give {Option('no-language-models')}.")
)


@dataclass
class _TokenTrie:
    """A trie of token ids, with each node's token and its path of nodes from the root."""

    tokens: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)
    targets: list[tuple[int, int, int]] = field(default_factory=list)
    """The tokens to score, as (preceding node, token id, text index)."""

    def build_attention_mask(self) -> BoolArray:
        """Return a mask (n_nodes, n_nodes) by which each node attends to its path."""
        mask = np.zeros((len(self.tokens), len(self.tokens)), bool)
        for node, path in enumerate(self.paths):
            mask[node, path] = True
        return mask


def _build_tries(texts: Sequence[list[int]], starts: Sequence[int]) -> Iterator[_TokenTrie]:
    """Pack `texts` into tries of about MAX_TRIE_NODES nodes, to be scored from `starts` on."""
    trie = _TokenTrie()
    children: dict[tuple[int, int], int] = {}
    for text_index in sorted(range(len(texts)), key=texts.__getitem__):
        if len(trie.tokens) >= MAX_TRIE_NODES:
            yield trie
            trie = _TokenTrie()
            children = {}
        token_ids = texts[text_index]
        parent = _ROOT_NODE
        for next_position, token in enumerate(token_ids[:-1], 1):
            node = children.setdefault((parent, token), len(trie.tokens))
            if node == len(trie.tokens):
                parent_path = [] if parent == _ROOT_NODE else trie.paths[parent]
                trie.tokens.append(token)
                trie.paths.append([*parent_path, node])
            if next_position >= starts[text_index]:
                trie.targets.append((node, token_ids[next_position], text_index))
            parent = node
    yield trie


class CausalLanguageModel:
    """A decoder-only model that scores continuations.

    Texts share long prefixes, so they are run as a trie in which each token attends to its
    ancestors. A text's last token is only predicted, and needs no node.
    """

    def __init__(self, reference: ModelReference) -> None:
        self._tokenizer, self._model = LOADER.load_model(reference, "AutoModelForCausalLM")

    def compute_log_probabilities(
        self, texts: Sequence[tuple[str, str]], reporter: Reporter
    ) -> Float64Array:
        """Return log P(continuation | prefix) for each (prefix, continuation) of `texts`."""
        import torch

        parts = sorted({part for text in texts for part in text})
        encoded_parts = self._tokenizer(parts, add_special_tokens=False)["input_ids"]
        token_ids = dict(zip(parts, encoded_parts, strict=True))
        start_ids = [self._tokenizer.eos_token_id]
        sequences = [
            start_ids + token_ids[prefix] + token_ids[continuation]
            for prefix, continuation in texts
        ]
        starts = [len(start_ids) + len(token_ids[prefix]) for prefix, _ in texts]

        log_probabilities = np.zeros(len(texts))
        for trie in reporter.track(list(_build_tries(sequences, starts)), "Scoring sentences"):
            nodes, tokens, text_indexes = map(np.array, zip(*trie.targets, strict=True))
            output_nodes, rows = np.unique(nodes, return_inverse=True)
            logits = self._model(
                input_ids=torch.tensor([trie.tokens]),
                position_ids=torch.tensor([[len(path) - 1 for path in trie.paths]]),
                attention_mask=torch.from_numpy(trie.build_attention_mask())[None, None],
                logits_to_keep=torch.from_numpy(output_nodes),
                use_cache=False,
            ).logits[0]
            token_scores = logits.log_softmax(-1, torch.float32)[rows, tokens]
            np.add.at(log_probabilities, text_indexes, token_scores.numpy())
        return log_probabilities


def _batch_by_length(texts: Sequence[list[int]]) -> list[list[int]]:
    """Return batches of indexes into `texts`, each of one length so that it needs no padding."""
    order = sorted(range(len(texts)), key=lambda index: (len(texts[index]), texts[index]))
    return [
        list(batch)
        for _, group in groupby(order, lambda index: len(texts[index]))
        for batch in batched(group, QUESTION_BATCH_SIZE, strict=False)
    ]


class YesNoLanguageModel:
    """An instruction-tuned encoder-decoder model that answers yes/no questions."""

    def __init__(self, reference: ModelReference) -> None:
        self._tokenizer, self._model = LOADER.load_model(reference, "AutoModelForSeq2SeqLM")

    def compute_yes_log_odds(self, questions: Sequence[str], reporter: Reporter) -> Float64Array:
        """Return the log-odds of the answer "yes" against "no" for each of `questions`."""
        import torch

        answers = self._tokenizer(["yes", "no"], add_special_tokens=False)["input_ids"]
        yes_weights, no_weights = self._model.lm_head.weight[[ids[0] for ids in answers]].float()
        token_ids = self._tokenizer(list(questions))["input_ids"]
        start_id = self._model.config.decoder_start_token_id

        log_odds = np.zeros(len(questions))
        for batch in reporter.track(_batch_by_length(token_ids), "Scoring yes/no questions"):
            input_ids = torch.tensor([token_ids[index] for index in batch])
            states = self._model.decoder(
                input_ids=torch.full((len(batch), 1), start_id),
                encoder_hidden_states=self._model.encoder(input_ids=input_ids).last_hidden_state,
                use_cache=False,
            ).last_hidden_state[:, 0]
            log_odds[batch] = (states.float() @ (yes_weights - no_weights)).numpy()
        return log_odds
