"""Which genes are hidden together, and what each is ranked against."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.evaluation.protocol import Split
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Indices, Mask
from genehunch.methods.base import Query
from genehunch.query.model import Seeds

DECOYS = 99


@dataclass(frozen=True, eq=False)
class Trial:
    """One query, and the genes that it should find.

    Attributes
    ----------
    excluded
        All of the disease's genes. None of them is a decoy for another.
    fold
        Trials of one fold share their associations.
    patient
        What the query was made from, if it is a patient's.
    """

    query: Query
    targets: Indices
    excluded: Indices
    fold: int = 0
    patient: Seeds | None = None


def hidden_genes(
    genes: Indices, split: Split, evidence: Evidence, *, folds: int, rng: np.random.Generator
) -> list[Indices]:
    """Deal distinct `genes` into folds. A fold's genes are hidden from every disease."""
    if split == "loo":
        return list(genes[:, None])
    if split == "kfold":
        if folds < 2:
            raise InputError(f"`folds=` must be at least 2, not {folds}.")
        return np.array_split(rng.permutation(genes), folds)
    if split == "least-studied":
        papers = evidence.traits.get("papers")
        effort = evidence.network().degree if papers is None else np.nan_to_num(papers)
        shuffled = rng.permutation(genes)
        return [shuffled[np.argsort(effort[shuffled], kind="stable")[: -(-len(genes) // 3)]]]
    raise InputError(f"`split=` is loo, kfold or least-studied, not {split!r}.")


def cross_validation(sets: Sequence[Query], hidden: Sequence[Indices]) -> list[Trial]:
    """A trial for each fold and each set that loses some of its genes to it, but not all."""
    fold_of = {gene: fold for fold, genes in enumerate(hidden) for gene in genes.tolist()}
    trials = defaultdict(list)
    for whole in sets:
        folds = np.array([fold_of.get(gene, -1) for gene in whole.genes.tolist()])
        for fold in np.unique(folds[folds >= 0]).tolist():
            if (kept := folds != fold).any():
                query = Query.of(whole.genes[kept], whole.weights[kept], whole.name)
                trials[fold].append(Trial(query, whole.genes[~kept], whole.genes, fold))
    return [trial for fold in sorted(trials) for trial in trials[fold]]


def prospective(sets: Sequence[Query], found: Mapping[str, Indices], eligible: Mask) -> list[Trial]:
    """A trial for each set that gained `eligible` genes after the cut-off."""
    trials = []
    for query in sets:
        new = np.setdiff1d(found.get(query.name, query.genes), query.genes)
        if eligible[new].any():
            trials.append(Trial(query, new[eligible[new]], np.union1d(query.genes, new)))
    return trials


class Intervals:
    """Finds a gene's nearest neighbours on its chromosome, by midpoint, within a pool."""

    def __init__(self, positions: pl.DataFrame, pool: Mask) -> None:
        positions = positions.head(len(pool))
        self.placed: Mask = pool & positions["start"].is_not_null().to_numpy()
        self._middle = (positions["start"].cast(pl.Float64) + positions["end"]).to_numpy() / 2
        self._chromosome = positions["chromosome"].rank("dense").fill_null(0).to_numpy()
        order = np.lexsort((self._middle, self._chromosome))
        self._order = order[self.placed[order]]
        self._place = np.zeros(len(pool), int)
        self._place[self._order] = np.arange(len(self._order))

    def decoys(self, gene: int, excluded: Indices) -> Indices:
        """Up to `DECOYS` genes; none for a gene without a position."""
        if not self.placed[gene]:
            return np.empty(0, int)
        reach, place = DECOYS + len(excluded), self._place[gene]
        near = self._order[max(0, place - reach) : place + reach + 1]
        near = near[(self._chromosome[near] == self._chromosome[gene]) & ~np.isin(near, excluded)]
        distance = np.abs(self._middle[near] - self._middle[gene])
        return near[np.argsort(distance, kind="stable")[:DECOYS]]
