"""Logistic regression of the seeds against other genes, as in GenePlexus."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import hypergeom
from sklearn.linear_model import LogisticRegression

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Method, Needs, Query, Scorer
from genehunch.methods.shared.disease_graph import other_diseases
from genehunch.methods.shared.features import joined_rows
from genehunch.methods.shared.positive_unlabelled import Bag, PerQuery

RELATED = 0.05
"""A disease is related to the query if their overlap has a hypergeometric p-value below this."""
RANDOM_NEGATIVES = 3000


@dataclass(frozen=True)
class Logistic(Method):
    """Fits an L2-penalised logistic regression to each query. The score is the log-odds.

    Parameters
    ----------
    features
        `network`: a gene's row of one network. `all`: its rows of every layer, each scaled to
        length 1, with rare annotations and links weighing more.
    negatives
        `diseases`: the genes of other diseases, less those of any that overlaps the seeds more
        than chance would. `random`: up to 3,000 random genes, which also stand in where the other
        diseases leave none.
    cost
        The inverse of the penalty, `C`.
    balanced
        Whether the seeds weigh as much in all as the negatives do.
    network
        The layer for features=network; by default the user's own, or else the first.
    """

    name = "logistic"
    summary = "Logistic regression on a network's rows or on all layers (GenePlexus)"
    citation = "Liu et al. 2020, Bioinformatics 36:3457"
    fidelity = (
        "Follows PyGenePlexus 3.0.1 on adjacency rows, and agrees with it. It accepts fewer than "
        "15 seeds; features=all is an extension"
    )

    features: Literal["network", "all"] = "network"
    negatives: Literal["diseases", "random"] = "diseases"
    cost: float = 1.0
    balanced: bool = False
    network: str | None = None

    def __post_init__(self) -> None:
        self.check(self.cost > 0, "cost must be above 0")

    @property
    def needs(self) -> Needs:  # type: ignore[override]
        layers = "one network" if self.features == "network" else "all layers"
        return Needs(layers, diseases=self.negatives == "diseases")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        if self.features == "network":
            rows = evidence.network(self.network).matrix
        else:
            rows = evidence.cached("joined rows", lambda: joined_rows(evidence.layers))
        covered = np.diff(rows.indptr) > 0
        labels = associations.hiding(np.flatnonzero(~covered))
        return _Regression(covered, self, rows, labels, int(rng.integers(2**32)))


def unrelated_genes(associations: Associations, query: Query) -> Indices:
    """The genes of other diseases that are neither seeds nor genes of a related disease."""
    diseases = associations.matrix[other_diseases(associations, [query])[0]]
    universe = np.unique(diseases.indices)
    shared = diseases[:, query.genes].sum(axis=1)
    touching = diseases[shared > 0]
    sizes = np.diff(touching.indptr)
    chance = hypergeom.sf(shared[shared > 0] - 1, len(universe), sizes, len(query.genes))
    return np.setdiff1d(universe, np.concatenate([query.genes, touching[chance < RELATED].indices]))


@dataclass(frozen=True)
class _Regression(PerQuery):
    options: Logistic
    rows: csr_array
    associations: Associations
    random_seed: int

    def learn(self, query: Query, unlabelled: Indices) -> Floats:
        negatives = unrelated_genes(self.associations, query)
        if self.options.negatives == "random" or not len(negatives):
            negatives = query.rng(self.random_seed).permutation(unlabelled)[:RANDOM_NEGATIVES]
        bag = Bag.of(query.genes, negatives)
        ratio = 1 if self.options.balanced else query.weights.sum() / len(negatives)
        rows = self.rows[bag.rows]
        # A column that no training gene has gets no weight, and would only slow the solver.
        used = np.flatnonzero(np.bincount(rows.indices))
        # The cost scales the loss. scikit-learn's own parameter for it changes name in 1.10.
        weights = self.options.cost * bag.weights(query.weights, ratio)
        model = LogisticRegression(max_iter=10_000)
        model.fit(rows[:, used].astype(float), bag.positive, weights)
        coefficients = np.zeros(rows.shape[1], np.float32)
        coefficients[used] = model.coef_[0]
        return self.rows @ coefficients + model.intercept_[0]
