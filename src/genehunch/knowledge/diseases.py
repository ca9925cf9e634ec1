"""Diseases, and the genes on record for each of them and its subtypes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from genehunch.knowledge.ontology import Ontology

TIERS = ("established", "reported", "GWAS", "syndromic")
ESTABLISHED, REPORTED, GWAS, FEATURE = range(4)
"""`FEATURE` is for the cause of another disease, which often shows this one."""
KNOWN_TIERS = (ESTABLISHED, FEATURE)
PAIR = ["term", "index"]
REPORTED_WEIGHT = 0.5
WIDER = 0.3
"""The share of its weight that a gene keeps if the disease is one feature of its syndrome."""


def precedence() -> pl.Expr:
    """Sorts tiers from the strongest. Stored bases fix their numbers."""
    return pl.col("tier").replace_strict([ESTABLISHED, FEATURE, REPORTED, GWAS], range(4))


@dataclass(frozen=True, eq=False)
class Diseases:
    """A hierarchy of diseases, with their genes.

    Attributes
    ----------
    records
        `term`, the gene's `index`, its `tier`, its `weight`, and the `source`
        that says so.
    """

    ontology: Ontology
    records: pl.DataFrame

    def genes(self, terms: ArrayLike) -> pl.DataFrame:
        """The best record of each gene of each `disease` in `terms`, with a `weight`.

        A subtype that does not bear the disease's name is taken for a wider syndrome and counts
        for less, unless such subtypes are the rule, as in a group like the ciliopathies. Reported
        and syndromic genes together weigh a part of what the established ones do, however many
        they are.
        """
        terms = np.asarray(terms, np.int32)
        row, below = self.ontology.descendants(terms).nonzero()
        pairs = pl.DataFrame({"disease": terms[row], "term": below}).cast(pl.Int32)
        pairs = pairs.join(self.records, "term", "semi")
        wider, tier = pl.col("wider"), pl.col("tier")
        established = (tier == ESTABLISHED).sum().over("disease")
        peers = pl.len().over("disease", "tier")
        share = pl.when(tier != GWAS, established > 0).then(established / peers).otherwise(1)
        return (
            pairs.with_columns(wider=~self.ontology.bear_name(pairs["term"], pairs["disease"]))
            .join(self.records, "term")
            .filter(~wider | (tier != FEATURE))
            .sort(
                "disease",
                precedence(),
                "wider",
                -pl.col("weight"),
                pl.col("term") != pl.col("disease"),
                "source",
                "index",
            )
            .unique(["disease", "index"], keep="first", maintain_order=True)
            .with_columns(wider & (wider.mean().over("disease", "tier") < 0.75))
            .with_columns(
                weight=pl.col("weight").cast(pl.Float64)
                * share.clip(upper_bound=1)
                * pl.when(wider).then(WIDER).otherwise(1)
            )
        )
