"""A GWAS, as loci."""

from __future__ import annotations

from dataclasses import dataclass, replace

import polars as pl

MHC = ("6", 25_000_000, 34_000_000)
"""With its flanks, over which linkage reaches. The two builds differ by only 32 kb."""


@dataclass(frozen=True, eq=False)
class Gwas:
    """The loci of a study, and each pair of a locus and a gene. A locus's `number` is its row.

    Attributes
    ----------
    loci
        In genome order: the `locus` as a label and its `trait`; the `chromosome`, `position` and
        `log_p` of its lead; its `start` and `end`; and whether it is in the `mhc`.
    signal
        Every variant: its locus's `number`, `position`, `log_p`, `pip`, and the `weight` with
        which it counts. A locus's weights sum to 1.
    pairs
        `number`, the gene's `index`, its `distance` from the lead, and whether it is `nearest`.
    reaches
        For each `row` of `pairs` and each variant with a `weight`: its distance to the gene's
        `body` and to its `start`, and whether it lies in its `coding` sequence.
    shown
        The `pairs` that are listed, one for each row of the candidates.
    moved
        If the build was assumed, the number of loci whose nearest gene differs on the other.
    """

    loci: pl.DataFrame
    signal: pl.DataFrame
    pairs: pl.DataFrame
    reaches: pl.DataFrame
    shown: pl.Series
    window: int
    moved: int | None = None

    def keeping(self, rows: pl.Series) -> Gwas:
        return replace(self, shown=self.shown.gather(rows))


def in_mhc() -> pl.Expr:
    return (pl.col("chromosome") == MHC[0]) & pl.col("position").is_between(*MHC[1:])
