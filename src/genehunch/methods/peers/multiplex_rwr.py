"""Random walk with restart over several networks at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Mask, Network
from genehunch.methods.base import Method, Needs, Query, Scorer, seed_matrix
from genehunch.methods.shared.diffusion import check_restart, transition, walk


@dataclass(frozen=True)
class MultiplexRwr(Method):
    """A walker moves within a network, or jumps to the same gene in another.

    With `L` networks, edges weigh `(1 - jump) A` and the link between two copies of a gene weighs
    `jump / (L - 1)`. The walker restarts at the seeds' copies in all networks alike. The defaults
    are MultiXrank's.

    Parameters
    ----------
    restart
        The chance of returning to the seeds at each step.
    jump
        The weight of moving between networks, MultiXrank's `delta`.
    merge
        The mean that turns the scores of a gene's copies into one.
    networks
        The layers to walk on; by default all networks.
    """

    name = "multiplex-rwr"
    summary = "Random walk with restart that jumps between networks"
    citation = "Valdeolivas et al. 2019, Bioinformatics 35:497"
    fidelity = "Follows MultiXrank 0.3 for one multiplex, and agrees with it"
    needs = Needs("all networks")

    restart: float = 0.7
    jump: float = 0.5
    merge: Literal["geometric", "arithmetic"] = "geometric"
    networks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_restart(self, self.restart)
        self.check(0 < self.jump < 1, "jump must lie between 0 and 1")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        named = [evidence.network(name) for name in dict.fromkeys(self.networks)]
        layers = named or evidence.of(Network) or [evidence.network()]
        covered = np.any([layer.covered for layer in layers], axis=0)
        weight = self.jump / max(len(layers) - 1, 1)
        across = diags_array(covered * np.float32(weight), format="csr")
        blocks = [
            [row.matrix * (1 - self.jump) if row is column else across for column in layers]
            for row in layers
        ]
        return _Multiplex(self, transition(block_array(blocks, format="csr")), len(layers), covered)


@dataclass(frozen=True)
class _Multiplex:
    options: MultiplexRwr
    step: csr_array
    count: int
    covered: Mask

    def score(self, queries: Sequence[Query]) -> Floats:
        seeds = seed_matrix(queries, len(self.covered)) / self.count
        visits = walk(self.step, np.tile(seeds, (self.count, 1)), self.options.restart)
        copies = visits.reshape(self.count, *seeds.shape)
        if self.options.merge == "arithmetic":
            return copies.mean(axis=0).T
        return np.prod(copies ** (1 / self.count), axis=0).T
