"""Carries places from one genome build to the other, by the genes that lie on both.

Long stretches of a chromosome move as one. So where the ends of nearby genes have moved by exactly
the same number of bases, so has all that lies between them.
"""

import polars as pl

from genehunch.knowledge.genes import BUILDS, Genes

NEARBY = 6
"""An end is an anchor if one of this many on either side of it has moved as it has."""


def shifts(genes: Genes, places: pl.DataFrame, to: str) -> pl.DataFrame:
    """The places of gene `index` at `position`, each once for every `shift` that it may have.

    They are those of the anchors on its two sides, the nearer first, if they lead into the gene.
    """
    here, there = (genes.positions(build) for build in (BUILDS[to == BUILDS[0]], to))
    same = here["chromosome"] == there["chromosome"]
    ends = pl.concat(
        here.select("chromosome", anchor=end, shift=there[end] - here[end]).filter(same)
        for end in ("start", "end")
    )
    shift = pl.col("shift")
    agreed = (shift == shift.shift(k) for k in range(-NEARBY, NEARBY + 1) if k)
    anchors = ends.unique().sort(pl.all()).filter(pl.any_horizontal(agreed))
    places = places.with_columns(here["chromosome"].gather(places["index"])).sort("position")
    on = {"left_on": "position", "right_on": "anchor", "by": "chromosome"}
    moved = pl.concat(
        places.join_asof(anchors, strategy=side, check_sortedness=False, **on)  # type: ignore[arg-type]
        for side in ("backward", "forward")
    )
    home = there[moved["index"]]
    # A gene has other ends in each release, so a place may lie somewhat outside it.
    slack = (home["end"] - home["start"]) / 2 + 20_000
    inside = (pl.col("position") + shift).is_between(home["start"] - slack, home["end"] + slack)
    return (
        moved.filter(inside, home["chromosome"] == moved["chromosome"])
        .sort((pl.col("position") - pl.col("anchor")).abs(), shift)
        .drop("anchor", "chromosome")
        .unique(keep="first", maintain_order=True)
    )
