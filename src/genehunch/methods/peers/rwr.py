"""Random walk with restart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Mask, Network
from genehunch.methods.base import Credit, Method, Query, Scorer, seed_matrix
from genehunch.methods.shared.diffusion import check_restart, network_transition, walk


@dataclass(frozen=True)
class Rwr(Method):
    """The share of time that a walker who keeps returning to the seeds spends on each gene.

    Solves `p = (1 - r) A D^-1 p + r p0`, with `p0` the seeds' weights.

    Parameters
    ----------
    restart
        The chance `r` of returning at each step. 0.7 is MultiXrank's default.
    network
        The layer to walk on; by default the user's own, or else the first.
    """

    name = "rwr"
    summary = "Random walk with restart from the seeds"
    citation = "Köhler et al. 2008, Am J Hum Genet 82:949"
    fidelity = "Follows the source"

    restart: float = 0.7
    network: str | None = None

    def __post_init__(self) -> None:
        check_restart(self, self.restart)

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        return Walker(evidence.network(self.network), self.restart)


@dataclass(frozen=True)
class Walker:
    """Scores genes by a walk on `network`."""

    network: Network
    restart: float

    @property
    def covered(self) -> Mask:
        return self.network.covered

    def score(self, queries: Sequence[Query]) -> Floats:
        seeds = seed_matrix(queries, len(self.covered))
        return walk(network_transition(self.network), seeds, self.restart).T

    def credit(self, query: Query, genes: Indices) -> Credit:
        """A score is a sum over seeds, which a short walk back from the gene tells apart."""

        def by_seed() -> Floats:
            starts = seed_matrix([Query.of([gene]) for gene in genes], len(self.covered))
            back = walk(network_transition(self.network).T, starts, self.restart, tolerance=1e-3)
            shares = query.weights / query.weights.sum() * (genes[:, None] != query.genes)
            return back[query.genes].T * shares

        return Credit({self.network.name: self.score([query])[0, genes]}, by_seed)
