"""Seed-blind baselines: what being well studied, or luck, achieves alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genehunch.errors import InputError
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats
from genehunch.methods.base import Method, Needs, Query, Scorer


@dataclass(frozen=True)
class Degree(Method):
    """Ranks genes by their summed edge weight.

    Parameters
    ----------
    network
        The layer to count in; by default the user's own, or else the first.
    """

    name = "degree"
    summary = "Baseline: best connected genes first"
    needs = Needs(seeds=False)

    network: str | None = None

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        return _Fixed(evidence.network(self.network).degree)


@dataclass(frozen=True)
class Papers(Method):
    """Ranks genes by the number of papers linked to them."""

    name = "papers"
    summary = "Baseline: most published genes first"
    needs = Needs("paper counts", seeds=False)

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        if "papers" not in evidence.traits:
            raise InputError("This knowledge base has no gene-paper links. Use `method=degree`.")
        return _Fixed(np.nan_to_num(evidence.traits["papers"]))


@dataclass(frozen=True)
class Random(Method):
    """Shuffles the genes anew for each query."""

    name = "random"
    summary = "Baseline: a random order"
    needs = Needs("none", seeds=False)

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        return _Shuffled(evidence.size, int(rng.integers(2**32)))


@dataclass(frozen=True)
class _Fixed:
    values: Floats

    def score(self, queries: Sequence[Query]) -> Floats:
        return np.tile(self.values, (len(queries), 1))


@dataclass(frozen=True)
class _Shuffled:
    size: int
    random_seed: int

    def score(self, queries: Sequence[Query]) -> Floats:
        return np.stack([query.rng(self.random_seed).random(self.size) for query in queries])
