"""DIAMOnD: grow a disease module one gene at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Mask, Network
from genehunch.methods.base import Method, Query, Scorer


@dataclass(frozen=True)
class Diamond(Method):
    """Repeatedly adds the gene whose links into the module are least likely by chance.

    For a gene with `k` links, `m` of them into a module of `s` among `n` genes, that chance is
    the hypergeometric tail `P(X >= m)`. The score is 1 over the order of entry. Genes that never
    enter tie for last. Edge weights and seed weights play no part.

    Parameters
    ----------
    additions
        How many genes to add.
    seed_weight
        How many times a seed and a link to it count, the source's `alpha`.
    network
        The layer to grow in; by default the user's own, or else the first.
    """

    name = "diamond"
    summary = "Grows a module by the significance of each gene's links into it"
    citation = "Ghiassian, Menche and Barabási 2015, PLoS Comput Biol 11:e1004120"
    fidelity = (
        "Follows the authors' code at the default seed weight. Equally significant genes enter "
        "in index order"
    )

    additions: int = 200
    seed_weight: int = 1
    network: str | None = None

    def __post_init__(self) -> None:
        self.check(self.additions >= 1, "additions must be at least 1")
        self.check(1 <= self.seed_weight <= 100, "seed_weight must be from 1 to 100")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        return _Grower(self, evidence.network(self.network))


@dataclass(frozen=True)
class _Grower:
    options: Diamond
    network: Network

    @property
    def covered(self) -> Mask:
        return self.network.covered

    def score(self, queries: Sequence[Query]) -> Floats:
        scores = np.zeros((len(queries), self.network.matrix.shape[0]), np.float32)
        for row, query in zip(scores, queries, strict=True):
            added = self._grow(query.genes)
            row[added] = 1 / np.arange(1, len(added) + 1)
            row[query.genes] = 1
        return scores

    def _grow(self, seeds: Indices) -> list[int]:
        starts, neighbours = self.network.matrix.indptr, self.network.matrix.indices
        size, weight = self.network.matrix.shape[0], self.options.seed_weight
        degree = np.diff(starts)
        present = int(np.count_nonzero(degree[seeds]))
        population = np.count_nonzero(degree) + (weight - 1) * present
        log_factorial = gammaln(np.arange(1, population + 2))
        links = np.bincount(self.network.matrix[seeds].indices, minlength=size)
        degree = degree + (weight - 1) * links
        links *= weight
        # Ordered by degree, then index; a member of the module is never the least.
        member = (degree.max() + 1) * size
        keys = degree * size + np.arange(size)
        keys[seeds] = member
        added: list[int] = []
        while len(added) < self.options.additions:
            # Only a gene that no other beats on both more links and fewer edges can win.
            least = np.full(links.max() + 1, member)
            np.minimum.at(least, links, keys)
            rivals = np.unique(np.minimum.accumulate(least[:0:-1]))
            rivals = np.sort(rivals[rivals < member] % size)
            if not len(rivals):
                break
            module = weight * present + len(added)
            tails = _log_tails(links[rivals], degree[rivals], module, log_factorial)
            gene = int(rivals[tails.argmin()])
            added.append(gene)
            keys[gene] = member
            links[neighbours[starts[gene] : starts[gene + 1]]] += 1
        return added


def _log_tails(links: Indices, degree: Indices, module: int, log_factorial: Floats) -> Floats:
    """Log of the chance of `links` or more, in a population of `len(log_factorial) - 1` genes."""
    population = len(log_factorial) - 1

    def log_choose(total: int, chosen: Indices) -> Floats:
        return log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]

    counts = np.minimum(degree, module) - links + 1
    firsts = np.cumsum(counts) - counts
    hits = np.arange(counts.sum()) + np.repeat(links - firsts, counts)
    terms = log_choose(module, hits)
    terms += log_choose(population - module, np.repeat(degree, counts) - hits)
    return np.logaddexp.reduceat(terms, firsts) - log_choose(population, degree)
