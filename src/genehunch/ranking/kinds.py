"""How often genes of each type and family cause disease, for those that make no protein."""

import numpy as np
import polars as pl

from genehunch.knowledge.layers import Floats, Mask

UNSEEN = 0.1
"""The odds of a type on which nothing is known, beside those of a protein-coding gene."""
SHRINKAGE = 10
"""A type starts as this many genes at `UNSEEN`, and a family as this many of its type."""


def kind_log_odds(genes: pl.DataFrame, disease_genes: Mask) -> Floats:
    """Each gene's log odds by its kind; NaN for the usual kind, a ranked protein-coding gene.

    A family is the genes whose symbols have the same stem, such as RNU or SNORD.
    """
    kind = pl.col("locus_type")
    usual = genes.select(pl.col("ranked") & kind.str.contains("protein").fill_null(True))
    is_usual = usual.to_series().to_numpy()
    rate = disease_genes[is_usual].sum() / max(is_usual.sum(), 1)
    rows = genes.filter(~is_usual).select(
        kind,
        stem=pl.col("symbol").str.extract(r"^(\D*)"),
        count=disease_genes[~is_usual] / (rate or 1),
    )

    def shrunk(start: float | pl.Expr, *by: str) -> pl.Expr:
        return (pl.sum("count").over(by) + SHRINKAGE * start) / (pl.len().over(by) + SHRINKAGE)

    odds = rows.select(shrunk(shrunk(UNSEEN, "locus_type"), "locus_type", "stem")).to_series()
    values = np.full(genes.height, np.nan)
    values[~is_usual] = np.log(odds.clip(upper_bound=1).to_numpy())
    return values
