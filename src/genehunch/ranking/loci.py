"""One line for each locus of a GWAS."""

from __future__ import annotations

import polars as pl

from genehunch.query.model import Candidates

NO_GENE, IN_MHC = "no gene in the window", "in the MHC: do not trust the order"


def by_locus(table: pl.DataFrame, candidates: Candidates, symbols: pl.Series) -> pl.DataFrame:
    """Each locus in genome order, with its best gene and the runner-up."""
    assert candidates.gwas
    loci, nearest = candidates.gwas.loci, candidates.gwas.pairs.filter("nearest")
    names = (
        pl.Series(dtype=pl.String)
        .clear(len(loci))
        .scatter(nearest["number"], symbols[nearest["index"]])
    )
    ours = ("gene", "probability", "status", "distance", "nearest")
    best = table.group_by("locus").agg(
        pl.first(*ours),
        runner_up=pl.col("gene").slice(1, 1).first(),
        runner_up_probability=pl.col("probability").slice(1, 1).first(),
        genes=pl.len(),
    )
    note = (
        pl.when(pl.col("nearest_gene").is_null())
        .then(pl.lit(NO_GENE))
        .when("mhc")
        .then(pl.lit(IN_MHC))
    )
    return (
        loci.with_columns(nearest_gene=names)
        .filter(pl.col("locus").is_in([label for label, *_ in candidates.regions]))
        .join(best, "locus", "left", maintain_order="left")
        .select(
            *("locus", "chromosome", "position", "gene", "probability", "status", "distance"),
            *("nearest", "nearest_gene", "runner_up", "runner_up_probability"),
            pl.col("genes").fill_null(0),
            note=note,
        )
    )
