"""The results of thematic fit evaluation, and the published results for comparison."""

from dataclasses import dataclass
from typing import NamedTuple


class PublishedResult(NamedTuple):
    """A model's hyperparameters and test results in the 2009 paper."""

    k: int | None
    alpha: int | None
    coverage: float
    rho: float


PAPER_RESULTS = {
    "mcrae": {
        "knnf": PublishedResult(9, None, 0.96, 0.407),
        "dd": PublishedResult(11, 5, 0.96, 0.488),
        "kgcm": PublishedResult(9, 21, 0.96, 0.397),
        "pado06": PublishedResult(None, None, 0.56, 0.415),
        "pado07": PublishedResult(None, None, 0.91, 0.218),
    },
    "pado": {
        "knnf": PublishedResult(12, None, 0.97, 0.521),
        "dd": PublishedResult(8, 21, 0.97, 0.523),
        "kgcm": PublishedResult(10, 25, 0.97, 0.512),
        "pado06": PublishedResult(None, None, 0.96, 0.514),
        "pado07": PublishedResult(None, None, 0.98, 0.506),
    },
}
"""Tables 2 and 3 of Vandekerckhove, Sandra and Daelemans (2009). Their alphas apply to raw gain
ratios, which sum to 0.0735; Framelex's apply to weights that sum to 1."""


@dataclass(kw_only=True)
class FitResult:
    """One model's results on one file. The fields `items` to `high` describe the test set."""

    ratings: str
    model: str
    k: int | None = None
    alpha: float | None = None
    items: int
    coverage: float
    rho: float | None
    p: float | None
    low: float | None
    high: float | None
    """With `low`: the 95% interval of rho, from resampling verbs."""
    coverage_all: float
    rho_all: float | None
    """On the whole file, with the settings that `score` uses."""
    rho_cv: float | None
    """On the whole file, with each verb scored by settings that were fitted to other verbs."""
    weights: dict[str, float] | None = None
    """For `best`: the least-squares feature weights on the whole file."""
    against: str | None = None
    """The model that the remaining figures compare this one with, on the test set."""
    q: float | None = None
    q_df: float | None = None
    q_p: float | None = None
    bootstrap_p: float | None = None
    """The p-value of the difference in rho, on the items that both models cover."""
    chi_squared: float | None = None
    chi_squared_p: float | None = None
    """The p-value of the difference in coverage."""
    paper_k: int | None = None
    paper_alpha: int | None = None
    paper_coverage: float | None = None
    paper_rho: float | None = None
