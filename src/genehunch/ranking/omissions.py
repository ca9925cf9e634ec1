"""Names the known genes and pathogenic variants of a VCF that a filter removed."""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.query.model import Candidates
from genehunch.ranking.listing import Listed
from genehunch.ranking.prior import KNOWN


def of_variants(candidates: Candidates | None, listed: Listed, symbols: pl.Series) -> list[str]:
    """Notes on what any filter removed: of the variants, the region or the status."""
    if candidates is None or (exome := candidates.exome) is None:
        return []
    from genehunch.query.exome.notes import on_aside

    def among(genes: pl.Series) -> pl.Expr:
        return pl.col("index").is_in(genes.cast(pl.Int32).implode())

    shown = pl.Series(listed.indices)
    why = (
        pl.when(among(candidates.indices)).then(pl.lit("by status")).otherwise(pl.lit("by region"))
    )
    hidden = exome.variants.filter(among(exome.genes), ~among(shown)).with_columns(aside=why)
    known = pl.Series(np.setdiff1d(np.flatnonzero(listed.statuses == KNOWN), shown), dtype=pl.Int32)
    return on_aside(pl.concat([exome.aside, hidden]), symbols, known, "known genes")
