"""Creating the scorer that a `Scoring` names, from its entry in the registry."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from ...db.engine import Store
from ...errors import UsageError
from ...messages import Option, Remedy
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ..exemplar_matrix import ExemplarMatrix
from ..memory import load_frame_memory, load_memory
from ..records import Scoring
from .base import Scorer
from .registry import MODEL_SPECS


@dataclass(frozen=True)
class ScorerRequest:
    """The argument of the `create_scorer` function of each model's module."""

    store: Store
    reporter: Reporter
    scoring: Scoring
    frame: str | None

    def load_memory(self) -> ExemplarMatrix:
        """Return the memory of `frame`'s elements if set, else that of `scoring`'s sources."""
        scoring = self.scoring
        if not self.frame:
            return load_memory(
                self.store,
                language=scoring.language,
                sources=scoring.sources,
                weights=scoring.weights,
            )
        if scoring.sources or scoring.weights:
            raise UsageError(
                "A frame's elements are scored by its own annotations, not by sources."
            )
        return load_frame_memory(self.store, self.frame, scoring.language)


@pause_garbage_collection()
def create_scorer(
    store: Store, reporter: Reporter, scoring: Scoring, frame: str | None = None
) -> Scorer:
    """Create the model that `scoring` names. With `frame`, its roles are that frame's elements."""
    spec = MODEL_SPECS[scoring.model]
    if not spec.has_neighbor_parameters and (scoring.k or scoring.alpha is not None):
        raise UsageError(
            f"{scoring.model} has no k or alpha.",
            Remedy(t"Add {Option('model', 'knnf')}, dd or kgcm."),
        )
    module = import_module(f".{spec.module}", __package__)
    create: Callable[[ScorerRequest], Scorer] = module.create_scorer
    return create(ScorerRequest(store=store, reporter=reporter, scoring=scoring, frame=frame))
