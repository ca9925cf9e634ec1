"""The tables of coding exons, and pathogenic variants' places, on both builds."""

from collections.abc import Mapping

import polars as pl

from genehunch.knowledge.genes import BUILDS, Genes
from genehunch.sources.genes import located
from genehunch.sources.lifting import shifts


def exon_tables(genes: Genes, read: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """A table for each build. One that was not `read` is carried over from the other."""
    tables = {}
    for build, rows in read.items():
        rows = rows.with_columns(located(genes, rows["gene"])).drop_nulls("index")
        at_home = genes.positions(build)["chromosome"].gather(rows["index"]) == rows["chromosome"]
        tables[build] = rows.filter(at_home).select(
            "index", "start", "end", "before", "after", "reverse"
        )
    for build, other in (BUILDS, BUILDS[::-1]):
        if build not in read and other in read:
            moved = shifts(genes, tables[other].with_columns(position="start"), build)
            # A gene with some exons missing would lose variants, where one with none keeps all.
            lost = tables[other].join(moved, ["index", "start"], "anti")
            moved = moved.join(lost, "index", "anti")
            moved = moved.with_columns(pl.col("start", "end") + pl.col("shift"))
            tables[build] = moved.drop("position", "shift")
    return {
        f"exons-{build}": rows.group_by(
            "index", "start", length=pl.col("end") - pl.col("start") + 1
        )
        .agg(pl.col("before", "after", "reverse").any())
        .sort("index", "start", "length")
        for build, rows in tables.items()
    }


def on_both_builds(genes: Genes, variants: pl.DataFrame) -> pl.DataFrame:
    """Variants on the newer build, with the likeliest position on the older, or null."""
    moved = shifts(genes, variants.select("index", "position").unique(), BUILDS[1])
    older = moved.unique(["index", "position"], keep="first").select(
        "index", "position", (pl.col("position") + pl.col("shift")).alias(f"position_{BUILDS[1]}")
    )
    return variants.join(older, ["index", "position"], "left", maintain_order="left")
