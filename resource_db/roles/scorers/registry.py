"""The table of thematic fit models. It imports none of them, so the interfaces load it cheaply."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """The registry entry of one model."""

    module: str
    """The module of this package whose `create_scorer(request)` returns the model's `Scorer`."""
    description: str
    has_neighbor_parameters: bool = False
    """Whether `Scoring.k` and `Scoring.alpha` apply."""
    has_rating_scale: bool = False
    """Whether the scores are ratings from 1 to 7."""
    has_log_scale: bool = False
    """Whether the scores span orders of magnitude, and are plotted on a logarithmic axis."""


MODEL_SPECS = {
    "best": ModelSpec(module="linear", description="the default", has_rating_scale=True),
    "knnf": ModelSpec(
        module="exemplar", description="nearest exemplars", has_neighbor_parameters=True
    ),
    "dd": ModelSpec(
        module="exemplar",
        description="distance decay",
        has_neighbor_parameters=True,
        has_log_scale=True,
    ),
    "kgcm": ModelSpec(
        module="exemplar", description="decay, normalised", has_neighbor_parameters=True
    ),
    "pado06": ModelSpec(module="pado06", description="generative", has_log_scale=True),
    "pado07": ModelSpec(module="pado07", description="similarity-weighted"),
    "resnik": ModelSpec(module="resnik", description="WordNet classes"),
}
