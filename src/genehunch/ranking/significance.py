"""Empirical p-values against random seed sets of the same size, as well studied."""

import numpy as np

from genehunch import progress
from genehunch.errors import InputError
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Query, Scorer
from genehunch.methods.running import BATCH, checked_scores
from genehunch.ranking.equals import equals

MOST = 100_000


def p_values(
    scorer: Scorer, evidence: Evidence, query: Query, *, permutations: int, rng: np.random.Generator
) -> Floats:
    """For each gene, how often a random seed set ranks it as high in the genome; NaN for seeds.

    Ranks are compared rather than scores, whose spread grows with a seed set's coherence.
    Draws in which the gene is itself a seed do not count for it.
    """
    if not 0 < permutations <= MOST:
        raise InputError(f"`permutations=` is between 1 and {MOST:,}, not {permutations:,}.")
    observed = _places(checked_scores(scorer, [query], evidence.size)[0], query.genes)
    near = equals(evidence, query.genes)
    as_high, draws = np.ones(evidence.size), np.ones(evidence.size)
    for start in progress.track(range(0, permutations, BATCH), "Drawing random seed sets"):
        count = min(BATCH, permutations - start)
        randoms = [Query.of(_draw(near, rng), query.weights) for _ in range(count)]
        scores = checked_scores(scorer, randoms, evidence.size)
        for random, row in zip(randoms, scores, strict=True):
            places = _places(row, random.genes)
            as_high += places <= observed
            draws += ~np.isnan(places)
    return np.where(np.isnan(observed), np.nan, as_high / draws)


def _draw(near: Indices, rng: np.random.Generator) -> Indices:
    """One gene from each row; repeats are drawn again, a bounded number of times."""
    drawn, again = near[:, 0].copy(), np.arange(len(near))
    for _ in range(20):
        drawn[again] = near[again, rng.integers(near.shape[1], size=len(again))]
        again = np.setdiff1d(np.arange(len(near)), np.unique(drawn, return_index=True)[1])
        if not len(again):
            break
    return drawn


def _places(scores: Floats, seeds: Indices) -> Floats:
    """How many genes that are not seeds score at least as high as each; NaN for the seeds."""
    others = np.delete(np.arange(len(scores)), seeds)
    _, group, sizes = np.unique(-scores[others], return_inverse=True, return_counts=True)
    places = np.full(len(scores), np.nan)
    places[others] = np.cumsum(sizes)[group]
    return places
