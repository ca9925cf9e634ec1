"""C-PUGP: find reliable negatives with one-class models, then train a classifier."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.svm import SVC, OneClassSVM

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Method, Needs, Query, Scorer
from genehunch.methods.shared.features import FEATURE_LAYERS, gene_features
from genehunch.methods.shared.positive_unlabelled import Bag, PerQuery, gaussian_decision

SEEDS_PER_CLUSTER = 5


@dataclass(frozen=True)
class CPugp(Method):
    """Clusters the seeds, and fits a one-class SVM to each cluster.

    The genes that every one of them rejects are reliable negatives. A class-balanced Gaussian SVM
    learns the seeds against a sample of those, and its decision function is the score.

    Parameters
    ----------
    clusters
        The most clusters; there is one for every five seeds.
    outliers
        The share of a cluster that its one-class model may reject, `nu`.
    gamma
        The sharpness of the Gaussian kernel, on feature rows of length 1.
    cost
        The final SVM's `C`.
    negatives
        The most reliable negatives to train on.
    """

    name = "c-pugp"
    summary = "SVM against the genes that one-class models of seed clusters reject"
    citation = "Vasighizaker and Jalili 2018, Comput Biol Chem 76:23"
    fidelity = (
        "Reconstruction of the four steps in the abstract. The features, k-means, the kernels and "
        "all settings are chosen here"
    )
    needs = Needs(FEATURE_LAYERS)

    clusters: int = 3
    outliers: float = 0.1
    gamma: float = 1.0
    cost: float = 0.1
    negatives: int = 500

    def __post_init__(self) -> None:
        self.check(min(self.clusters, self.negatives) >= 1, "clusters and negatives start at 1")
        self.check(0 < self.outliers < 1, "outliers must lie between 0 and 1")
        self.check(min(self.gamma, self.cost) > 0, "gamma and cost must be above 0")

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        features = gene_features(evidence)
        return _Classifier(features.covered, self, features.values, int(rng.integers(2**32)))

    def reliable_negatives(self, features: Floats, seeds: Indices, others: Indices) -> Indices:
        """The `others` outside every cluster, or the least accepted if seeds outnumber those."""
        points = features[seeds]
        count = min(self.clusters, len(np.unique(points, axis=0)) // SEEDS_PER_CLUSTER)
        cluster = KMeans(max(count, 1), random_state=0).fit_predict(points)
        models = (
            OneClassSVM(nu=self.outliers, gamma=self.gamma).fit(points[cluster == number])
            for number in np.unique(cluster)
        )
        accepted = np.max([gaussian_decision(model, features) for model in models], axis=0)[others]
        return others[np.argsort(accepted, kind="stable")[: max(np.sum(accepted < 0), len(seeds))]]


@dataclass(frozen=True)
class _Classifier(PerQuery):
    options: CPugp
    features: Floats
    random_seed: int

    def learn(self, query: Query, unlabelled: Indices) -> Floats:
        negatives = self.options.reliable_negatives(self.features, query.genes, unlabelled)
        drawn = query.rng(self.random_seed).permutation(np.sort(negatives))[
            : self.options.negatives
        ]
        bag = Bag.of(query.genes, drawn)
        machine = SVC(C=self.options.cost, gamma=self.options.gamma)
        machine.fit(self.features[bag.rows], bag.positive, bag.weights(query.weights))
        return gaussian_decision(machine, self.features)
