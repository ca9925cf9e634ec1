"""Arete: merge several rankings with an isolation forest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import IsolationForest

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import reciprocal
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Method, Needs, Query, Scorer
from genehunch.methods.peers.diamond import Diamond
from genehunch.methods.peers.rwr import Rwr
from genehunch.methods.shared.diffusion import check_restart
from genehunch.methods.shared.features import FEATURE_LAYERS, gene_features
from genehunch.methods.shared.positive_unlabelled import PerQuery


@dataclass(frozen=True)
class Arete(Method):
    """Ranks genes by how few random cuts isolate them, on their `rwr` and `diamond` scores.

    Each score is first raised to its median, so that only an unusually good gene stands out.

    Parameters
    ----------
    similarity
        Whether a gene's likeness to the seeds in annotations and profiles is a third score.
    trees, sample
        The number of isolation trees, and of genes that each is grown on.
    restart
        The walk's chance of returning to the seeds at each step.
    network
        The layer of both scores; by default the user's own, or else the first.
    """

    name = "arete"
    summary = "Isolation forest over the scores of a random walk, DIAMOnD and other evidence"
    citation = "Lysenko, Boroevich and Tsunoda 2017, BioData Min 10:22"
    fidelity = (
        "Reconstruction from the abstract. The scale of the scores, the further evidence and all "
        "settings are chosen here"
    )

    similarity: bool = True
    trees: int = 50
    sample: int = 4096
    restart: float = 0.7
    network: str | None = None

    def __post_init__(self) -> None:
        check_restart(self, self.restart)
        self.check(self.trees >= 1, "trees must be at least 1")
        self.check(self.sample >= 2, "sample must be at least 2")

    @property
    def needs(self) -> Needs:  # type: ignore[override]
        return Needs(f"one network; {FEATURE_LAYERS}") if self.similarity else Needs()

    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        parts = (Rwr(self.restart, self.network), Diamond(network=self.network))
        scorers = [part.fit(evidence, associations, rng) for part in parts]
        covered = evidence.network(self.network).covered
        if self.similarity:
            features = gene_features(evidence)
            scorers.append(_Likeness(features.values))
            covered = covered | features.covered
        return _Forest(covered, self, scorers, int(rng.integers(2**32)))


@dataclass(frozen=True)
class _Likeness:
    features: Floats

    def score(self, queries: Sequence[Query]) -> Floats:
        return np.stack([self.features @ (q.weights @ self.features[q.genes]) for q in queries])


@dataclass(frozen=True)
class _Forest(PerQuery):
    options: Arete
    scorers: list[Scorer]
    random_seed: int

    def learn(self, query: Query, unlabelled: Indices) -> Floats:
        scores = np.column_stack([scorer.score([query])[0] for scorer in self.scorers])
        scores = np.maximum(scores - np.median(scores[unlabelled], axis=0), 0)
        # scikit-learn's trees take values closer than 1e-7 for equal, and a walk's are tiny.
        scores *= reciprocal(scores[unlabelled].max(axis=0))
        sample = min(self.options.sample, len(unlabelled))
        forest = IsolationForest(
            n_estimators=self.options.trees, max_samples=sample, random_state=self.random_seed
        )
        return -forest.fit(scores[unlabelled]).score_samples(scores)
