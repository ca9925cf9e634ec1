"""The genes around each locus, and how far each is from its variants."""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS
from genehunch.query.gwas.model import Gwas
from genehunch.query.locator import GeneLocator

_SPLICE_SITE = 2


def surrounded(
    knowledge: Knowledge, leads: pl.DataFrame, signal: pl.DataFrame, build: str, window: int
) -> Gwas:
    """With the ranked genes that lie within the window of a variant that counts."""
    counted = signal.filter(pl.col("weight") > 0).select("number", "position", "weight")
    spans = counted.group_by("number").agg(
        start=(pl.min("position") - window).clip(1), end=pl.max("position") + window
    )
    loci = leads.hstack(spans.sort("number").drop("number"))
    pairs = _locator(knowledge, build).overlaps(loci).filter(pl.col("index") < knowledge.genes.size)
    pairs = pairs.select("index", number=pl.col("row").cast(pl.UInt32))
    from_lead = _distances(knowledge, build, pairs["index"], loci["position"][pairs["number"]])
    pairs = pairs.hstack(from_lead).sort("number", "body", "start", "index")
    pairs = pairs.select(
        "number", "index", distance="body", nearest=pl.col("number").is_first_distinct()
    )
    reaches = (
        pairs.select("number", "index")
        .with_row_index("row")
        .join(counted, "number", maintain_order="left")
    )
    distances = _distances(knowledge, build, reaches["index"], reaches["position"])
    inside = reaches.filter(distances["body"] == 0).select("index", "position").unique()
    coding = _coding(knowledge, build, inside).with_columns(coding=True)
    reaches = reaches.hstack(distances).join(
        coding, ["index", "position"], "left", maintain_order="left"
    )
    reaches = reaches.select("row", "weight", "body", "start", pl.col("coding").fill_null(False))
    return Gwas(loci, signal, pairs, reaches, pl.int_range(len(pairs), eager=True), window)


def is_reverse(knowledge: Knowledge) -> pl.Series:
    """For each row of the gene table, whether it lies on the minus strand; null if unknown."""

    def make() -> pl.Series:
        strands = pl.Series(dtype=pl.Boolean).clear(knowledge.genes.table.height)
        exons = knowledge.table(f"exons-{BUILDS[0]}")
        if exons is None:
            return strands
        first = exons.filter(pl.col("index").diff().ne_missing(0))
        return strands.scatter(first["index"], first["reverse"])

    return knowledge.cached(is_reverse, make)


def _locator(knowledge: Knowledge, build: str) -> GeneLocator:
    return knowledge.cached((GeneLocator, build), lambda: GeneLocator(knowledge.genes, build))


def _distances(
    knowledge: Knowledge, build: str, genes: pl.Series, bases: pl.Series
) -> pl.DataFrame:
    """To the gene's `body` and to its `start`, which without a strand is its nearer end."""
    spans = knowledge.genes.positions(build)["start", "end"][genes]
    before, after = (pl.col(side).cast(pl.Int64) - bases for side in ("start", "end"))
    reverse = pl.lit(is_reverse(knowledge)[genes])
    start = pl.when(reverse).then(after.abs()).when(~reverse).then(before.abs())
    return spans.select(
        body=pl.max_horizontal(before, -after, 0),
        start=start.otherwise(pl.min_horizontal(before.abs(), after.abs())),
    )


def _coding(knowledge: Knowledge, build: str, inside: pl.DataFrame) -> pl.DataFrame:
    """Those pairs of a gene's `index` and a `position` that are in its exons or splice sites."""
    if (exons := knowledge.table(f"exons-{build}")) is None:
        return inside.clear()
    held = np.zeros(knowledge.genes.table.height, bool)
    held[inside["index"].to_numpy()] = True
    offset = pl.col("position") - pl.col("start")
    hits = inside.join(exons.filter(held[exons["index"].to_numpy()]), "index").filter(
        offset >= -_SPLICE_SITE * pl.col("before").cast(pl.Int8),
        offset < pl.col("length") + _SPLICE_SITE * pl.col("after").cast(pl.Int8),
    )
    return hits.select("index", "position").unique()
