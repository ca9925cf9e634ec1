"""What hangs on a genome build that was only assumed."""

from __future__ import annotations

import polars as pl

from genehunch.errors import listing
from genehunch.knowledge.genes import BUILDS
from genehunch.knowledge.layers import Floats
from genehunch.query.model import Candidates

BEST = 3


def build_notes(
    candidates: Candidates | None, symbols: pl.Series, log_odds: Floats | None = None
) -> list[str]:
    """Say that the build was assumed and, given a query's `log_odds`, what the other would give."""
    if candidates is None or not candidates.assumed:
        return []
    note = f"Nothing shows the genome build, so {candidates.build} was assumed."
    other, remedy = BUILDS[1], f"If your positions are on {BUILDS[1]}, use `build={BUILDS[1]}`."
    if candidates.gwas and (moved := candidates.gwas.moved) is not None:
        count = len(candidates.gwas.loci)
        return [
            f"{note} On {other}, the nearest gene differs at {moved:,} of {count:,} loci. {remedy}"
        ]
    if candidates.elsewhere is None or log_odds is None:
        return [f"{note} {remedy}"]
    here, there = (_best(each, log_odds) for each in (candidates, candidates.elsewhere))
    if here.equals(there):
        return [f"{note} The best genes would be the same on {other}."]
    if candidates.loci is not None:
        there = there.join(
            here, ["locus", "index"], "anti", maintain_order="left", nulls_equal=True
        )
    instead = f", with {listing(symbols[there['index']])} first" if len(there) else ""
    return [f"{note} The best genes would differ on {other}{instead}. {remedy}"]


def _best(candidates: Candidates, log_odds: Floats) -> pl.DataFrame:
    """The first few genes, or the first of each locus."""
    index = candidates.indices
    table = pl.DataFrame({"index": index, "odds": log_odds[index.to_numpy()]}).with_columns(
        locus=pl.lit("") if candidates.loci is None else candidates.loci
    )
    table = (
        table.unique().filter(pl.col("odds").is_finite()).sort(-pl.col("odds"), "index", "locus")
    )
    first = pl.int_range(pl.len()).over("locus") < (BEST if candidates.loci is None else 1)
    return table.filter(first).drop("odds")
