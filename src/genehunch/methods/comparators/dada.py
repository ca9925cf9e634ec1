"""DADA: a random walk, corrected for its liking of hubs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy.stats import rankdata

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import reciprocal
from genehunch.knowledge.layers import Floats, Indices, Mask, Network
from genehunch.methods.base import Method, Query, Scorer, seed_matrix, unscored_last
from genehunch.methods.shared.diffusion import check_restart, network_transition, walk

DEGREE_BINS = 16
PROBES = 32
PEERS = 100


@dataclass(frozen=True)
class Dada(Method):
    """Compares a walk's score `p` with what degree alone would give, then merges both rankings.

    Parameters
    ----------
    adjustment
        `centrality`: `p` over the score of a walk that never restarts, which is proportional to
        degree. `seed-degree`: the z-score of `p` against random seeds of like degrees.
        `candidate-degree`: its z-score among the 100 genes nearest in degree.
    merge
        Where the adjusted rank replaces the raw one. `seed-degree`: everywhere, if the seeds'
        mean degree is below the network's. `candidate-degree`: for genes whose own degree is.
        `best`: wherever it is better. `always`: everywhere.
    restart
        The chance of returning to the seeds at each step.
    network
        The layer to walk on; by default the user's own, or else the first.
    """

    name = "dada"
    summary = "Random walk with statistical corrections for degree"
    citation = "Erten, Bebek, Ewing and Koyutürk 2011, BioData Min 4:19"
    fidelity = (
        "Centrality and the merge rules follow a public reimplementation; the two z-scores are "
        "reconstructions. No seeds are borrowed from similar diseases"
    )

    adjustment: Literal["centrality", "seed-degree", "candidate-degree"] = "centrality"
    merge: Literal["seed-degree", "candidate-degree", "best", "always"] = "seed-degree"
    restart: float = 0.3
    network: str | None = None

    def __post_init__(self) -> None:
        check_restart(self, self.restart)

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        return _Adjuster(self, evidence.network(self.network))


@dataclass(frozen=True)
class _Adjuster:
    options: Dada
    network: Network

    @property
    def covered(self) -> Mask:
        return self.network.covered

    def score(self, queries: Sequence[Query]) -> Floats:
        degree, covered = self.network.degree, self.network.covered
        seeds = seed_matrix(queries, len(degree))
        raw = walk(network_transition(self.network), seeds, self.options.restart).T
        adjusted = self._adjust(raw, seeds.T)
        raw_rank, adjusted_rank = (
            rankdata(unscored_last(values, covered), axis=1) for values in (raw, adjusted)
        )
        excess = (degree - degree.sum() / max(covered.sum(), 1)) * covered
        use_adjusted = {
            "seed-degree": (excess @ seeds < 0)[:, None],
            "candidate-degree": excess < 0,
            "best": adjusted_rank > raw_rank,
            "always": True,
        }[self.options.merge]
        return np.where(use_adjusted, adjusted_rank, raw_rank) / len(degree)

    def _adjust(self, raw: Floats, seeds: Floats) -> Floats:
        network, restart = self.network, self.options.restart
        if self.options.adjustment == "centrality":
            return raw * reciprocal(network.degree)
        order = np.argsort(network.degree, kind="stable")[np.count_nonzero(~network.covered) :]
        if self.options.adjustment == "candidate-degree":
            mean, variance = _among_peers(raw, seeds == 0, order)
        else:
            bins, means, variances = network.cached(
                ("random seeds", restart), partial(_random_seeds, network, order, restart)
            )
            mean, variance = seeds @ bins @ means, seeds**2 @ bins @ variances
        return (raw - mean) * reciprocal(np.sqrt(variance))


def _among_peers(raw: Floats, counted: Floats, order: Indices) -> tuple[Floats, Floats]:
    """Mean and variance of the `counted` scores in a window of `order` around each gene."""
    width = min(PEERS, len(order))
    first = np.clip(np.arange(len(order)) - width // 2, 0, len(order) - width)

    def window_sums(power: int) -> Floats:
        running = np.cumsum((raw.astype(np.float64) ** power * counted)[:, order], axis=1)
        running = np.pad(running, ((0, 0), (1, 0)))
        sums = np.zeros(raw.shape)
        sums[:, order] = running[:, first + width] - running[:, first]
        return sums

    share = reciprocal(window_sums(0))
    mean = window_sums(1) * share
    return mean, np.maximum(window_sums(2) * share - mean**2, 0)


def _random_seeds(network: Network, order: Indices, restart: float) -> tuple[Floats, ...]:
    """Genes x degree bins, and each gene's mean and variance under one random seed of a bin.

    A walk is linear in its seeds, so these moments add up to those of any degree-matched set, and
    no query needs its own thousand walks. The variance is that of walks from centred noise.
    """
    rng = np.random.default_rng(0)
    bins = np.zeros((len(network.degree), DEGREE_BINS), np.float32)
    means, variances = np.zeros_like(bins.T), np.zeros_like(bins.T)
    for number, genes in enumerate(np.array_split(order, DEGREE_BINS)[: len(order)]):
        bins[genes, number] = 1
        noise = rng.choice([-1.0, 1.0], (len(genes), PROBES))
        starts = np.zeros((len(bins), 1 + PROBES), np.float32)
        starts[genes, 0] = 1 / len(genes)
        starts[genes, 1:] = (noise - noise.mean(axis=0)) / np.sqrt(len(genes))
        visits = walk(network_transition(network), starts, restart, tolerance=1e-5)
        means[number], variances[number] = visits[:, 0], (visits[:, 1:] ** 2).mean(axis=1)
    return bins, means, variances
