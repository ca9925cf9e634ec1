"""The conditional logit: weights under which each list's true gene is likeliest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genehunch.knowledge.layers import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Lists:
    """Lists of genes, end to end: each row's list `number`, in order, and whether it is `true`."""

    number: Indices
    true: Mask

    @cached_property
    def starts(self) -> Indices:
        return np.flatnonzero(np.r_[True, np.diff(self.number) != 0])

    def shares(self, log_odds: Floats) -> Floats:
        """Each row's probability within its list."""
        odds = np.exp(log_odds - np.maximum.reduceat(log_odds, self.starts)[self.number])
        return odds / np.add.reduceat(odds, self.starts)[self.number]

    def fit(self, features: Floats, weights: Floats, offsets: Floats | float = 0) -> Floats:
        """Coefficients for rows x features, where each list counts by its weight."""
        from scipy.optimize import minimize

        def loss(coefficients: Floats) -> tuple[Floats, Floats]:
            shares = self.shares(features @ coefficients + offsets)
            right = np.add.reduceat(shares * self.true, self.starts)
            surplus = (shares - shares * self.true / right[self.number]) * weights[self.number]
            # A slight penalty keeps a feature that never varies, or never errs, finite.
            penalty = coefficients @ coefficients / 20
            return penalty - weights @ np.log(right), coefficients / 10 + surplus @ features

        return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
