"""The training schedule: which sentences each step sees, within a fixed compute budget."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, takewhile

from .batches import group_by_cost
from .config import TrainingConfig
from .records import GoldSentence

CHARACTERS_PER_TOKEN = 4.5
MIN_STEPS_PER_EPOCH = 16
REPLAY_RATIO = 3
MIN_REPLAY_COUNT = 64

type Schedule = list[list[int]]
"""For each step, its batch as indexes into the training sentences."""


def estimate_cost(sentence: GoldSentence, config: TrainingConfig) -> float:
    """Return the token count of `sentence`, plus `config.target_cost` times that per target."""
    token_count = len(sentence.text) / CHARACTERS_PER_TOKEN + 2
    return token_count * (1 + config.target_cost * len(sentence.annotations))


def plan_training(
    sentences: Sequence[GoldSentence], config: TrainingConfig
) -> tuple[list[int], list[int]]:
    """Return the indexes of the sentences of the main phase and of the final one, with repeats."""
    generator = random.Random(config.seed)
    costs = [estimate_cost(sentence, config) for sentence in sentences]
    team_examples, fulltexts, exemplars = [], [], []
    for index, sentence in enumerate(sentences):
        if sentence.is_team_example:
            team_examples.append(index)
        elif sentence.document:
            fulltexts.append(index)
        else:
            exemplars.append(index)
    generator.shuffle(fulltexts)
    fulltext_budget = config.total_cost * (config.max_fulltext_fraction if exemplars else 1)
    fulltexts = _take_within_budget(fulltexts * config.epoch_count, costs, fulltext_budget)
    exemplar_budget = config.total_cost - sum(costs[index] for index in fulltexts)
    exemplars = _order_exemplars(sentences, exemplars, config, generator)
    exemplars = _take_within_budget(exemplars * config.epoch_count, costs, exemplar_budget)
    generator.shuffle(exemplars)

    main_phase: list[int] = []
    final_phase: list[int] = []
    final_epoch_fraction = config.final_epoch_count / config.epoch_count
    for indexes, final_fraction in [
        (fulltexts, final_epoch_fraction),
        (team_examples * config.epoch_count, final_epoch_fraction),
        (exemplars, config.final_exemplar_fraction),
    ]:
        split = round(len(indexes) * (1 - final_fraction))
        main_phase += indexes[:split]
        final_phase += indexes[split:]
    return main_phase, final_phase


def plan_update(
    sentences: Sequence[GoldSentence], new_indexes: Sequence[int], config: TrainingConfig
) -> list[list[int]]:
    """Return phases of the sentences `new_indexes`, with old ones to prevent forgetting."""
    generator = random.Random(config.seed)
    _, old_indexes = plan_training(sentences, config)
    replay_count = min(max(REPLAY_RATIO * len(new_indexes), MIN_REPLAY_COUNT), len(old_indexes))
    return [
        [*new_indexes, *generator.sample(old_indexes, replay_count)]
        for _ in range(config.epoch_count)
    ]


def build_schedule(
    sentences: Sequence[GoldSentence],
    phases: Sequence[Sequence[int]],
    token_counts: dict[int, int],
    config: TrainingConfig,
) -> Schedule:
    """Batch each of `phases` by the sentences' `token_counts`, and shuffle its batches."""
    generator = random.Random(config.seed)
    costs = [estimate_cost(sentence, config) for sentence in sentences]
    # A small training set gets smaller batches, so that it still gets enough steps.
    total_cost = sum(costs[index] for phase in phases for index in phase)
    batch_cost = min(config.batch_cost, total_cost / (config.epoch_count * MIN_STEPS_PER_EPOCH))
    schedule = []
    for phase in phases:
        order = sorted(phase, key=lambda index: token_counts[index] + generator.random())
        batches = list(group_by_cost(order, costs, batch_cost))
        generator.shuffle(batches)
        schedule += batches
    return schedule


def _order_exemplars(
    sentences: Sequence[GoldSentence],
    indexes: list[int],
    config: TrainingConfig,
    generator: random.Random,
) -> list[int]:
    """Return `indexes` as a weighted sample without replacement. Long sentences come last."""
    first_annotations = {index: sentences[index].annotations[0] for index in indexes}
    unit_counts = Counter((first.frame, first.word) for first in first_annotations.values())

    def draw_key(index: int) -> tuple[bool, float]:
        first = first_annotations[index]
        is_deferred = (
            len(sentences[index].text) > config.max_exemplar_length or not first.has_elements
        )
        inverse_weight = unit_counts[first.frame, first.word] ** config.balance_exponent
        return is_deferred, generator.expovariate(1) * inverse_weight

    return sorted(indexes, key=draw_key)


def _take_within_budget(indexes: list[int], costs: Sequence[float], budget: float) -> list[int]:
    totals = accumulate(costs[index] for index in indexes)
    return indexes[: sum(1 for _ in takewhile(lambda total: total <= budget, totals))]
