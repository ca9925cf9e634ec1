"""GCAS: untrained graph convolution over genes, diseases and pathways."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array, eye_array, hstack

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import scaled
from genehunch.knowledge.layers import Annotation, Floats, Mask
from genehunch.methods.base import Method, Needs, Query, Scorer
from genehunch.methods.shared.disease_graph import GRAPH_LAYERS, DiseaseGraph


@dataclass(frozen=True)
class Gcas(Method):
    """Sums `damping^t norm(H + I)^t q` for `t` from 2 to `steps`, with `q` the query's node.

    `H` links genes to genes, diseases and pathways, and diseases to similar diseases. The query
    joins it as a new disease, which leaves the other nodes' degrees as they are.

    Parameters
    ----------
    steps
        The longest path that counts.
    damping
        The factor by which each further step counts less.
    neighbours
        How many similar diseases each disease is linked to.
    network
        The gene-gene layer; by default the user's own, or else the first.
    """

    name = "gcas"
    summary = "Damped graph convolution over genes, diseases and pathways"
    citation = "Rao et al. 2018, BMC Med Genomics 11:57"
    fidelity = (
        "Reconstruction: the source's formula and settings could not be checked. It has no "
        "phenotype nodes, and is queried with seeds"
    )
    needs = Needs(GRAPH_LAYERS, diseases=True)

    steps: int = 8
    damping: float = 1.0
    neighbours: int = 10
    network: str | None = None

    def __post_init__(self) -> None:
        self.check(2 <= self.steps <= 100, "steps must be from 2 to 100")
        self.check(0 < self.damping <= 1, "damping must be above 0 and at most 1")
        self.check(self.neighbours >= 1, "neighbours must be at least 1")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        network = evidence.network(self.network)
        graph = DiseaseGraph.of(evidence, associations, self.neighbours)
        members = [layer.matrix for layer in evidence.of(Annotation, "pathway")]
        pathways = hstack([csr_array((evidence.size, 0), dtype=np.float32), *members])
        blocks = [
            [network.matrix, graph.links.T, pathways],
            [graph.links, graph.similarity, None],
            [pathways.T, None, None],
        ]
        joined = block_array(blocks, format="csr")
        joined += eye_array(joined.shape[0], dtype=np.float32, format="csr")
        scale = joined.sum(axis=1) ** -0.5
        return _Convolution(
            self, graph, scaled(joined, scale, scale), scale, scale[: evidence.size] < 1
        )


@dataclass(frozen=True)
class _Convolution:
    options: Gcas
    graph: DiseaseGraph
    step: csr_array
    scale: Floats
    covered: Mask

    def score(self, queries: Sequence[Query]) -> Floats:
        new = self.graph.attach(queries)
        diseases, genes = self.graph.links.shape
        links = hstack([new.links, new.similarity], format="csr")
        links.resize(len(queries), len(self.scale))
        loop = 1 / (1 + links.sum(axis=1))
        edges = scaled(links, np.sqrt(loop), self.scale).T.toarray(order="C")
        nodes, own = edges, loop
        total = np.zeros((genes, len(queries)), np.float32)
        for step in range(2, self.options.steps + 1):
            nodes, own = self.step @ nodes + edges * own, (edges * nodes).sum(axis=0) + loop * own
            nodes[genes : genes + diseases] *= new.others.T
            total += self.options.damping**step * nodes[:genes]
        return total.T
