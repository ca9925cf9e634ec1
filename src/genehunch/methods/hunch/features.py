"""What the model sees of one query."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Query
from genehunch.methods.hunch.signals import SIGNALS, readers_of

INPUTS = SIGNALS + 2
"""Per layer and gene: the signals, whether the layer covers the gene, and a constant."""
BORROWED = SIGNALS - 1
Borrowed = tuple[Indices, Floats]


@dataclass(frozen=True, eq=False)
class QueryFeatures:
    """One query against every gene.

    Attributes
    ----------
    evidence
        Layers x `INPUTS` x genes. A signal is the arcsinh of its z-score over the genes.
    spread
        Layers x signals: the standard deviations behind those z-scores.
    coherence
        How well each layer recovers the seeds from each other.
    """

    query: Query
    borrowed: Borrowed
    evidence: Floats
    spread: Floats
    coherence: Floats

    @property
    def context(self) -> Floats:
        """The log of the seed count; and how much was borrowed, which is 0 for nothing."""
        amount = np.log1p(self.borrowed[1].sum() * 1e4) / 6
        return np.array([np.log(self.query.weights.sum()) / 2, amount], np.float32)


def features(
    evidence: Evidence, queries: Sequence[Query], borrowed: Sequence[Borrowed]
) -> Iterator[QueryFeatures]:
    """Each query's features, from one pass over each layer."""
    size, layers = evidence.size, evidence.layers
    seeds = _stacked([(query.genes, query.weights) for query in queries], size)
    shares = _stacked([(genes, weights / weights.sum()) for genes, weights in borrowed], size)
    blocks = np.empty((len(queries), len(layers), INPUTS, size), np.float32)
    for row, reader in enumerate(readers_of(evidence)):
        for slot, values in enumerate(reader.signals(seeds, shares)):
            for start in range(0, size, 2048):  # A transpose by pieces stays in cache.
                blocks[:, row, slot, start : start + 2048] = values[start : start + 2048].T
    covered = evidence.cached("coverage", lambda: np.array([layer.covered for layer in layers]))
    for query, lent, block in zip(queries, borrowed, blocks, strict=True):
        signals, total = block[:, :SIGNALS], query.weights.sum()
        # A seed hears only the other seeds, so its sums are brought up to the full weight.
        signals[:, :BORROWED, query.genes] *= total / np.maximum(total - query.weights, total / 2)
        signals -= signals.mean(axis=2, keepdims=True)
        spread = np.sqrt(np.vecdot(signals, signals) / size) + 1e-7
        signals *= 1 / spread[..., None]
        np.arcsinh(signals, out=signals)
        block[:, SIGNALS], block[:, SIGNALS + 1] = covered, 1
        recovered = signals[:, :BORROWED, query.genes].mean(axis=1) @ query.weights / total
        yield QueryFeatures(query, lent, block, spread, recovered * (len(query.genes) > 1))


def _stacked(rows: Sequence[Borrowed], size: int) -> csr_array:
    genes, weights = (np.concatenate(part) for part in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(row[0]) for row in rows)], dtype=np.int32)
    return csr_array((weights, genes.astype(np.int32), starts), shape=(len(rows), size))
