"""Lays the candidates out along a region, a chromosome or the genome."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from genehunch.knowledge.genes import BUILDS
from genehunch.ranking.order import mean_ranks
from genehunch.ranking.prior import KNOWN
from genehunch.ranking.result import Ranking

MOST_PANELS = 6
"""More regions than this are drawn on the whole genome instead."""
_MEGABASE = 1e6


@dataclass(frozen=True, eq=False)
class Panel:
    """One horizontal axis.

    Attributes
    ----------
    genes
        Best first: `index`, `gene`, `known`, `genome_rank`, `x` in megabases, and `shade`, which
        alternates between 0 and 1 from one chromosome to the next.
    ticks
        The middle of each chromosome, where there are several.
    """

    genes: pl.DataFrame
    title: str
    axis: str
    span: tuple[float, float]
    ticks: dict[str, float] = field(default_factory=dict)


def has_positions(ranking: Ranking) -> bool:
    """Whether there is anything to lay out."""
    placed = ranking.knowledge.genes.positions(_build(ranking))["start"].is_not_null()
    return placed[ranking.indices].any()


def panels(ranking: Ranking) -> list[Panel]:
    """The panels of the locus plot; none if no candidate has a position."""
    genes, build = _placed(ranking), _build(ranking)
    regions = ranking.candidates.regions if ranking.candidates else ()
    if genes.is_empty():
        return []
    if not 0 < len(regions) <= MOST_PANELS:
        if genes["chromosome"].n_unique() > 1:
            return [_genome(genes, ranking.knowledge.genes.positions(build), build)]
        low, high = genes["start"].to_numpy().min(), genes["end"].to_numpy().max()
        regions = (("Candidates", genes["chromosome"][0], low, high),)
    return [_region(genes, region, build) for region in regions]


def _build(ranking: Ranking) -> str:
    return ranking.candidates.build if ranking.candidates else BUILDS[0]


def _placed(ranking: Ranking) -> pl.DataFrame:
    table, listed = ranking.table, ranking.listed
    others = np.flatnonzero(listed.statuses != KNOWN)
    ranks = np.zeros(len(listed.statuses))
    ranks[others] = mean_ranks(listed.log_odds[others]).clip(max=ranking.knowledge.genes.size)
    return (
        ranking.knowledge.genes.positions(_build(ranking))[ranking.indices]
        .with_columns(
            table["gene"], table["known"], ranking.indices, genome_rank=ranks[listed.indices]
        )
        .filter(ranking.indices.is_first_distinct())
        .drop_nulls("start")
        .with_columns(x=(pl.col("start") / 2 + pl.col("end") / 2) / _MEGABASE)
    )


def _region(genes: pl.DataFrame, region: tuple[str, str, int, int], build: str) -> Panel:
    title, chromosome, start, end = region
    inside = genes.filter(pl.col("end") >= start, pl.col("start") <= end, chromosome=chromosome)
    # A gene that only reaches into the region has its middle outside.
    reach = np.r_[start / _MEGABASE, end / _MEGABASE, inside["x"]]
    margin = max(np.ptp(reach) / 50, 0.001)
    return Panel(
        inside.with_columns(shade=0),
        title,
        f"Position on chromosome {chromosome} (Mb, {build})",
        (reach.min() - margin, reach.max() + margin),
    )


def _genome(genes: pl.DataFrame, positions: pl.DataFrame, build: str) -> Panel:
    name, length = pl.col("chromosome"), pl.col("length")
    chromosomes = (
        positions.drop_nulls()
        .group_by(name)
        .agg(length=pl.col("end").max() / _MEGABASE)
        .sort(name.cast(pl.Int64, strict=False), name == "MT", name, nulls_last=True)
        .with_columns(offset=length.cum_sum() - length, shade=pl.int_range(pl.len()) % 2)
    )
    total = float(chromosomes["length"].sum())
    wide = chromosomes.filter(length > total / 100).select(name, pl.col("offset") + length / 2)
    genes = genes.join(chromosomes, "chromosome", maintain_order="left")
    return Panel(
        genes.with_columns(pl.col("x") + pl.col("offset")),
        "Candidates across the genome",
        f"Chromosome ({build})",
        (-total / 100, total * 1.01),
        dict(wide.iter_rows()),
    )
