"""What genes have in common with seeds, in any matrix of genes and the things that they hold."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genehunch.knowledge.geometry import scaled
from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.base import Query

SCHEMA = pl.Schema(
    {
        "gene": pl.Int64(),
        "layer": pl.String(),
        "kind": pl.String(),
        "id": pl.String(),
        "name": pl.String(),
        "seeds": pl.List(pl.Int64),
        "url": pl.String(),
    }
)
"""Of facts. `gene` and `seeds` are indices."""


def cells(matrix: csr_array, genes: Indices) -> pl.DataFrame:
    """The filled cells of some genes' rows: the `gene`, its `column` and the `value`."""
    rows = matrix[genes]
    found = {"gene": np.repeat(genes, np.diff(rows.indptr)), "column": rows.indices}
    return pl.DataFrame(found).cast(pl.Int64).with_columns(value=rows.data)


def holders(rows: csr_array, query: Query) -> pl.DataFrame:
    """From a row for each seed: each `column` with its `seeds`, the weightiest first."""
    held = cells(scaled(rows.astype(np.float32), query.weights), np.arange(len(query.genes)))
    held = held.with_columns(seeds=query.genes.astype(int)[held["gene"]])
    held = held.sort("value", descending=True, maintain_order=True)
    return held.group_by("column", maintain_order=True).agg("seeds")


def shared(
    own: pl.DataFrame, held: pl.DataFrame, merit: Floats | pl.Series, most: int
) -> pl.DataFrame:
    """Each gene's `own` columns of most `merit` among the `held`, with their other seeds.

    Of columns that the same seeds hold, as a term and its parent may be, only the best counts.
    """
    held = held.with_columns(merit=merit, group=pl.col("seeds").list.sort().hash()).filter(
        pl.col("merit") > 0
    )
    pairs = own.join(
        held.select(
            "column",
            "merit",
            "group",
            lone=pl.col("seeds").list.len() == 1,
            first=pl.col("seeds").list.first(),
        ),
        "column",
    )
    best = (
        pairs.filter(~pl.col("lone") | (pl.col("first") != pl.col("gene")))
        .sort("gene", -pl.col("merit"), "column")
        .unique(["gene", "group"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("gene") < most)
    )
    return without_self(best.select("gene", "column").join(held, "column", maintain_order="left"))


def without_self(facts: pl.DataFrame) -> pl.DataFrame:
    """A seed is never its own reason."""
    seeds = pl.col("seeds").cast(pl.List(pl.Int64))
    return facts.with_columns(
        seeds.list.set_difference(pl.concat_list(pl.col("gene").cast(pl.Int64)))
    )
