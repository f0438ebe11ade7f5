"""The annotator's hyperparameters, which are stored with each run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkConfig:
    """The network's shape.

    The encoder, less its top `removed_layer_count` layers, reads each sentence once. Then
    `target_layer_count` layers, initialised from the encoder's top ones, read it once per target.
    """

    removed_layer_count: int = 0
    target_layer_count: int = 1
    frozen_layer_count: int = 0
    window_size: int = 128
    feature_size: int = 128
    pointer_size: int = 128
    boundary_size: int = 64
    frame_logit_scale: float = 20.0
    dropout: float = 0.0
    feature_dropout: float = 0.1


@dataclass(frozen=True)
class TrainingConfig:
    """The training schedule. Costs count tokens, see `sampling.estimate_cost`.

    Full texts and the team's examples are repeated `epoch_count` times, as far as
    `max_fulltext_fraction` of `total_cost` allows. Exemplars fill the remainder, each drawn with
    the weight `(its LU's exemplar count) ** -balance_exponent`. The last `final_epoch_count`
    epochs of full texts are mixed with the last `final_exemplar_fraction` of the exemplars.
    """

    total_cost: int = 3_000_000
    batch_cost: int = 650
    target_cost: float = 0.2
    epoch_count: int = 6
    final_epoch_count: int = 2
    final_exemplar_fraction: float = 0.15
    max_fulltext_fraction: float = 0.6
    max_exemplar_length: int = 300
    balance_exponent: float = 0.5
    encoder_learning_rate: float = 3e-4
    head_learning_rate: float = 1.5e-3
    warmup_fraction: float = 0.04
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    target_mask_probability: float = 0.05
    open_frame_loss_weight: float = 0.5
    lexicon_frame_loss_weight: float = 1.0
    pointer_loss_weight: float = 0.5
    target_loss_weight: float = 0.5
    syntax_loss_weight: float = 0.2
    tag_loss_weight: float = 0.05
    seed: int = 0
