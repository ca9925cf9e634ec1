"""What is known, weighed as it should be at a GWAS's locus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genehunch.knowledge.layers import Floats, Mask
from genehunch.query.model import Seeds
from genehunch.ranking.prior import LIKENESS, Prior, standing
from genehunch.study.base import Term

SEED = 7
"""The least standing of a seed of full weight: that of a gene among the genome's first 20."""


@dataclass(frozen=True, eq=False)
class LocusPrior(Prior):
    """A trait's Mendelian gene is often its locus's gene, but far less surely than a family's."""

    def terms(self, seeds: Seeds, scores: Floats | None) -> list[Term]:
        values, is_seed = mendelian(seeds, scores, len(self.disease_genes))
        values, sources = self.likeness * values, dict(seeds.table["index", "source"].rows())

        def status(gene: int) -> str:
            if is_seed[gene]:
                return f"a gene of this trait ({sources[gene]})"
            return "on record for a disease" if self.disease_genes[gene] else "new to any disease"

        def likeness(gene: int) -> str:
            if is_seed[gene] or scores is None or gene >= len(scores):
                return "it is a seed, or has no score"
            place = 1 + np.count_nonzero(scores > scores[gene])
            return f"its score is number {place:,} of {len(scores):,} genes"

        terms = [
            Term("status", values * is_seed, status, brief=lambda gene: f"it is {status(gene)}")
        ]
        return terms + [Term(LIKENESS, values * ~is_seed, likeness)] * (scores is not None)


def mendelian(seeds: Seeds, scores: Floats | None, count: int) -> tuple[Floats, Mask]:
    """For `count` genes, the standing of each above the median, and whether it is a seed."""
    values, is_seed = np.zeros(count), np.zeros(count, bool)
    if scores is not None:
        values[: len(scores)] = standing(scores).clip(min=0)
    index, weights = (seeds.table[column].to_numpy() for column in ("index", "weight"))
    values[index] = np.maximum(values[index], SEED * np.sqrt(weights / weights.max(initial=1e-9)))
    is_seed[index] = True
    return values, is_seed
