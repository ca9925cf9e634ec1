"""WCR_STAR: rank over a network of diseases, each with a star of tissue networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import reciprocal
from genehunch.knowledge.layers import (
    GO_TOPICS,
    Annotation,
    Floats,
    Indices,
    Mask,
    Network,
    Profile,
)
from genehunch.methods.base import Method, Needs, Query, Scorer, seed_matrix
from genehunch.methods.shared.diffusion import network_normalised, normalised
from genehunch.methods.shared.disease_graph import GRAPH_LAYERS, DiseaseGraph
from genehunch.methods.shared.similarity import as_network

RAISED = 0.5
"""A tissue has the genes that it expresses this many standard deviations above their mean."""
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Auxiliary:
    """A normalised network among some of the genes."""

    genes: Indices
    matrix: csr_array

    @classmethod
    def of(cls, network: Network, genes: Indices) -> "Auxiliary":
        return cls(genes, normalised(network.matrix[genes][:, genes]))


@dataclass(frozen=True)
class WcrStar(Method):
    """Diffuses each disease's seeds on a centre network and on auxiliary ones, until they agree.

    An auxiliary network's weight is learned: the more its ranking departs from the centre's, the
    less it counts. The centres of similar diseases pull on each other too.

    The auxiliaries are the centre network within each tissue that most expresses the seeds.
    Without an expression layer they are nearest-neighbour graphs of the Gene Ontology aspects.

    Parameters
    ----------
    spread
        The share of a ranking that diffuses, the source's `c`.
    coupling
        The pull between similar diseases, `beta`.
    evenness
        The penalty that keeps the weights of the auxiliaries alike, `gamma`.
    tissues, neighbours
        How many tissues each disease has, and how many similar diseases are solved with a query.
    sweeps
        The most rounds of updates. They stop sooner when the rankings move by less than 0.001.
    network
        The centre; by default the user's own, or else the first.
    """

    name = "wcr-star"
    summary = "Diffusion over tissue networks with learned weights, coupled across diseases"
    citation = "Ni et al. 2016, BMC Bioinformatics 17:453"
    fidelity = (
        "Follows the updates in the authors' code, for the query and its nearest diseases only. "
        "The tissue networks and disease similarities are made here"
    )
    needs = Needs(GRAPH_LAYERS, diseases=True)

    spread: float = 0.7
    coupling: float = 2.0
    evenness: float = 0.005
    tissues: int = 3
    neighbours: int = 5
    sweeps: int = 20
    network: str | None = None

    def __post_init__(self) -> None:
        self.check(0 < self.spread < 1, "spread must lie between 0 and 1")
        self.check(self.evenness > 0, "evenness must be above 0")
        self.check(self.sweeps >= 1, "sweeps must be at least 1")
        self.check(
            min(self.coupling, self.tissues, self.neighbours) >= 0,
            "coupling, tissues and neighbours must not be negative",
        )

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        network = evidence.network(self.network)
        graph = DiseaseGraph.of(evidence, associations, self.neighbours)
        profiles = [p for p in evidence.of(Profile) if p.own or p.topic == "expression"]
        if profiles:
            expression = max(profiles, key=lambda layer: layer.own)
            return _Solver(self, network, graph, Tissues(network, expression.matrix, self.tissues))
        aspects = evidence.of(Annotation, *GO_TOPICS)[: self.tissues]
        fixed = [Auxiliary.of(as_network(a), np.flatnonzero(a.covered)) for a in aspects]
        return _Solver(self, network, graph, fixed)


class Tissues:
    """Makes the networks of the `count` tissues in which some seeds are most raised."""

    def __init__(self, network: Network, expression: Floats, count: int) -> None:
        centred = expression - expression.mean(axis=1, keepdims=True)
        self.raised = centred * reciprocal(centred.std(axis=1, keepdims=True))
        self.network, self.count = network, count
        self._made: dict[int, Auxiliary] = {}

    def around(self, seeds: Floats) -> list[Auxiliary]:
        chosen = np.argsort(-(seeds @ self.raised), kind="stable")[: self.count].tolist()
        for tissue in set(chosen) - set(self._made):
            genes = np.flatnonzero(self.raised[:, tissue] > RAISED)
            self._made[tissue] = Auxiliary.of(self.network, genes)
        return [self._made[tissue] for tissue in chosen]


class Star:
    """One disease's auxiliary networks, with their rankings and weights."""

    def __init__(self, networks: Sequence[Auxiliary], seeds: Floats) -> None:
        self.networks = networks
        parts = (seeds[network.genes] for network in networks)
        self.seeds = [part / (part.sum() or 1) for part in parts]
        self.rankings = list(self.seeds)
        self.share = 1 / len(networks) if networks else 0.0
        self.weights = [self.share] * len(networks)

    def pull(self, centre: Floats) -> None:
        """Add the auxiliaries' weighted rankings to the centre's next one."""
        for network, ranking, weight in zip(
            self.networks, self.rankings, self.weights, strict=True
        ):
            centre[network.genes] += weight * self.share**0.5 * ranking

    def follow(self, centre: Floats, options: WcrStar) -> None:
        """Update the rankings toward the centre's, then the weights."""
        centre = centre * self.share**0.5
        gaps = []
        for k, (network, weight) in enumerate(zip(self.networks, self.weights, strict=True)):
            shared = centre[network.genes]
            diffused = options.spread * (network.matrix @ self.rankings[k])
            ranking = (diffused + (1 - options.spread) * self.seeds[k] + weight * shared) / (
                1 + weight
            )
            self.rankings[k] = ranking
            # The squared distance, less the centre's squared length, which all have in common.
            gaps.append(ranking @ (ranking - 2 * shared))
        if gaps:
            self.weights = simplex_weights(np.array(gaps, float), options.evenness).tolist()


def simplex_weights(gaps: Floats, evenness: float) -> Floats:
    """The non-negative weights of sum 1 that minimise `weights @ gaps + evenness |weights|^2`."""
    levels = (2 * evenness + np.cumsum(np.sort(gaps))) / np.arange(1, len(gaps) + 1)
    return np.maximum(levels.min() - gaps, 0) / (2 * evenness)


@dataclass(frozen=True)
class _Solver:
    options: WcrStar
    network: Network
    graph: DiseaseGraph
    auxiliaries: Tissues | list[Auxiliary]

    @cached_property
    def _diseases(self) -> list[Query]:
        return [Query.of(genes) for genes in self.graph.associations.sets.values()]

    @property
    def covered(self) -> Mask:
        return self.network.covered | self.graph.covered

    def score(self, queries: Sequence[Query]) -> Floats:
        return np.stack([self._solve(query) for query in queries])

    def _solve(self, query: Query) -> Floats:
        options, centre = self.options, network_normalised(self.network)
        new = self.graph.attach([query])
        near = new.similarity.indices
        seeds = seed_matrix([query, *(self._diseases[k] for k in near)], centre.shape[0]).T
        features = np.vstack([new.features, self.graph.features[near]])
        similarity = np.maximum(features @ features.T, 0)
        np.fill_diagonal(similarity, 0)
        coupling = 2 * options.coupling * normalised(csr_array(similarity))
        source = self.auxiliaries
        stars = [
            Star(source.around(s) if isinstance(source, Tissues) else source, s) for s in seeds
        ]
        rankings = seeds
        for _ in range(options.sweeps):
            moved = coupling @ rankings + (1 - options.spread) * seeds
            for star, before, after in zip(stars, rankings, moved, strict=True):
                after += options.spread * (centre @ before)
                star.pull(after)
                after /= 1 + star.share + 2 * options.coupling
                star.follow(after, options)
            change, rankings = np.abs(moved - rankings).sum(), moved
            if change < TOLERANCE:
                break
        return rankings[0]
