"""Distributions over a target's FE spans.

The segmentation model is a semi-Markov CRF over sets of non-overlapping labelled spans. The
pointer model lets each FE choose one span or none.
"""

import torch
from torch import Tensor
from torch.nn import functional

MAX_SPAN_LOGIT = 40.0
"""Keeps a path's weight within float64, and `exp` off its slow path for denormal results."""


class SpanModel:
    """Both models for `span_logits` (n, e, t, t): target, FE, first token and last token."""

    def __init__(self, span_logits: Tensor) -> None:
        # The gradient passes through the clamp, or a logit beyond it could never return.
        values = span_logits.detach()
        self.logits = values.clamp(-MAX_SPAN_LOGIT, MAX_SPAN_LOGIT) + (span_logits - values)
        self.weights = self.logits.exp()

    def compute_log_partition(self) -> Tensor:
        """Return the segmentation model's log normaliser (n,)."""
        return self._sum_paths()[:, 0, -1].log().float()

    def compute_marginals(self) -> Tensor:
        """Return the segmentation model's probability (n, e, t, t) of each labelled span."""
        paths = self._sum_paths()
        before, after, total = paths[:, 0, :-1], paths[:, 1:, -1], paths[:, :1, -1]
        context = (before / total)[:, :, None] * after[:, None, :]
        return self.weights * context.triu().float()[:, None]

    def compute_pointer_partition(self) -> Tensor:
        """Return the pointer model's normaliser (n, e). Choosing no span has the weight 1."""
        return 1 + self.weights.sum((2, 3))

    def _sum_paths(self) -> Tensor:
        """Return (n, t + 1, t + 1): the total weight of the segmentations between two boundaries.

        An edge is a span, or one unlabelled token. The edge matrix W is strictly upper triangular,
        so one triangular solve gives the sum of its powers, `inverse(I - W)`.
        """
        length = self.weights.shape[-1]
        identity = torch.eye(length + 1, dtype=torch.float64, device=self.weights.device)
        token_weights = self.weights.sum(1).double().triu() + identity[1:, 1:]
        edges = functional.pad(token_weights, (1, 0, 0, 1))
        return torch.linalg.solve_triangular(identity - edges, identity, upper=True)
