"""Heat diffusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.special import ive

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import reciprocal
from genehunch.knowledge.layers import Floats, Mask
from genehunch.methods.base import Method, Query, Scorer, seed_matrix


@dataclass(frozen=True)
class Heat(Method):
    """The heat that each gene holds some time after the seeds were warmed: `exp(-t (D - A)) p0`.

    The exponential is a Chebyshev series, whose length grows with the square root of the largest
    degree. A Taylor series would need thousands of terms on a network with hubs.

    Parameters
    ----------
    time
        How long heat flows, `t`.
    network
        The layer to diffuse on; by default the user's own, or else the first.
    """

    name = "heat"
    summary = "Heat diffusion from the seeds"
    citation = "Carlin et al. 2017, PLoS Comput Biol 13:e1005598"
    fidelity = "Follows the published formula"

    time: float = 0.1
    network: str | None = None

    def __post_init__(self) -> None:
        self.check(0 < self.time <= 100, "time must be above 0 and at most 100")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        matrix = evidence.network(self.network).matrix.astype(np.float64)
        degree = matrix.sum(axis=1)
        # No eigenvalue of D - A exceeds a gene's degree plus the mean degree of its neighbours.
        radius = np.max(degree + matrix @ degree * reciprocal(degree), initial=1) / 2
        shifted = csr_array(matrix / radius + diags_array(1 - degree / radius))
        reach = self.time * radius
        terms = 2 * ive(np.arange(20 + int(8 * np.sqrt(reach))), reach)
        terms[0] /= 2
        return _Series(shifted, terms[terms > 1e-12], degree > 0)


@dataclass(frozen=True)
class _Series:
    shifted: csr_array
    terms: Floats
    covered: Mask

    def score(self, queries: Sequence[Query]) -> Floats:
        current = seed_matrix(queries, self.shifted.shape[0]).astype(np.float64)
        previous = self.shifted @ current
        total = self.terms[0] * current
        for term in self.terms[1:]:
            previous, current = current, 2 * (self.shifted @ current) - previous
            total += term * current
        return np.maximum(total, 0).T
