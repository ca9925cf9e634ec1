"""Learning from positives and unlabelled examples, with no known negatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from genehunch.knowledge.layers import Floats, Indices, Mask
from genehunch.methods.base import Query, unscored_last

FEWEST_DRAWN = 5


@dataclass(frozen=True)
class PerQuery(ABC):
    """A scorer that trains a model for each query, on the genes that are `covered`."""

    covered: Mask

    @abstractmethod
    def learn(self, query: Query, unlabelled: Indices) -> Floats:
        """Every gene's score. There are seeds and `unlabelled` genes, and all are covered."""

    def score(self, queries: Sequence[Query]) -> Floats:
        scores = np.zeros((len(queries), len(self.covered)))
        for row, query in zip(scores, queries, strict=True):
            kept = self.covered[query.genes]
            unlabelled = self.covered.copy()
            unlabelled[query.genes] = False
            if kept.any() and unlabelled.any():
                seeds = Query(query.genes[kept], query.weights[kept], query.name)
                row[:] = self.learn(seeds, np.flatnonzero(unlabelled))
        return unscored_last(scores, self.covered)


@dataclass(frozen=True)
class Bag:
    """The `rows` to train on, and which of them are `positive`."""

    rows: Indices
    positive: Mask

    @classmethod
    def of(cls, positives: Indices, negatives: Indices) -> "Bag":
        rows = np.concatenate([positives, negatives])
        return cls(rows, np.arange(len(rows)) < len(positives))

    def weights(self, positives: Floats, ratio: float = 1) -> Floats:
        """Sample weights with a mean of 1, the `positives` totalling `ratio` times the others."""
        others = len(self.rows) - len(positives)
        shares = np.concatenate([ratio * positives / positives.sum(), np.full(others, 1 / others)])
        return shares / shares.mean()


def draw_bags(
    positives: Indices, unlabelled: Indices, rng: np.random.Generator, *, count: int, folds: int = 1
) -> Iterator[Bag]:
    """Set the positives against as many unlabelled rows, drawn anew for each of `count` bags.

    With several `folds`, the bags leave out each fold of the positives in turn.
    """
    fold = rng.permutation(len(positives)) % folds
    for number in range(count):
        kept = positives[fold != number % folds] if folds > 1 else positives
        yield Bag.of(kept, rng.choice(unlabelled, max(len(positives), FEWEST_DRAWN)))


def out_of_bag(predict: Callable[[Bag], Floats], bags: Iterable[Bag]) -> Floats:
    """Each row's mean prediction over the bags that left it out, or over all if none did.

    `predict` trains on a bag and returns outputs x rows.
    """
    overall: Any = 0
    outside: Any = 0
    times_out: Any = 0
    count = 0
    for bag in bags:
        predicted = predict(bag)
        left_out = np.ones(predicted.shape[-1], np.float32)
        left_out[bag.rows] = 0
        overall, outside = overall + predicted, outside + predicted * left_out
        times_out, count = times_out + left_out, count + 1
    return np.where(times_out > 0, outside / np.maximum(times_out, 1), overall / count)


def gaussian_decision(machine: Any, features: Floats) -> Floats:
    """The decision function of a fitted Gaussian SVM whose `gamma` is a number.

    One matrix product does this some twenty times faster than libsvm's loop over rows.
    """
    vectors = machine.support_vectors_.astype(features.dtype)
    kernel = features @ (2 * vectors.T)
    kernel -= np.einsum("ij,ij->i", features, features)[:, None]
    kernel -= (vectors**2).sum(axis=1)
    kernel *= machine.gamma
    weights = machine.dual_coef_[0].astype(features.dtype)
    return np.exp(kernel, out=kernel) @ weights + float(machine.intercept_[0])
