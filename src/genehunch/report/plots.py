"""The locus plot: where the candidates lie, and how high each ranks in the whole genome."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from genehunch.errors import InputError
from genehunch.ranking.result import Ranking
from genehunch.report.figures import BLUE, ORANGE, save, styled
from genehunch.report.positions import Panel, panels
from genehunch.report.wording import label

_NAMED, _NAMED_KNOWN = 10, 25
_KNOWN_ROW = 0.3
"""Where known genes are drawn on the rank axis: above rank 1."""
_VECTOR_POINTS = 1500
"""More points than this become a bitmap inside an SVG, which keeps a whole genome small."""
_WIDTH, _HEIGHT, _GAP = 10.0, 2.7, 0.85
_NAME: dict[str, Any] = {"ha": "center", "va": "center", "size": 8, "style": "italic"}
_GREYS = np.array(["#8793a2", "#b7c0cb"])


def write_ranking(ranking: Ranking, path: Path) -> None:
    """Write the locus plot as `.svg` or `.png`."""
    save(locus(ranking), path)


@styled()
def locus(ranking: Ranking) -> Figure:
    """A panel for each of a few regions, or else one for the chromosome or the genome.

    Height is a gene's rank in the whole genome, known genes aside. Unlike a score it means the
    same for every method, and a list in which nothing stands out looks flat.
    """
    parts = panels(ranking)
    if not parts:
        raise InputError("No candidate has a position, so there is no locus plot. Write a table.")
    height = len(parts) * (_HEIGHT + _GAP)
    figure = Figure((_WIDTH, height))
    edges = {"left": 0.085, "right": 0.985, "top": 1 - 0.33 / height, "bottom": 0.52 / height}
    grid = figure.subplots(
        len(parts), squeeze=False, gridspec_kw=edges | {"hspace": _GAP / _HEIGHT}
    )
    for axes, panel in zip(grid[:, 0], parts, strict=True):
        _draw(axes, panel, ranking.knowledge.genes.size)
    keys = {"Known gene": ("D", ORANGE), "Top candidate": ("o", BLUE), "Other": (".", _GREYS[0])}
    marks = [Line2D([], [], ls="", marker=shape, c=colour, ms=5) for shape, colour in keys.values()]
    grid[0, 0].legend(
        marks, keys, ncols=3, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0.2
    )
    return figure


def _draw(axes: Axes, panel: Panel, size: int) -> None:
    genes = panel.genes.with_columns(y=pl.when("known").then(_KNOWN_ROW).otherwise("genome_rank"))
    known, new = genes.filter("known"), genes.filter(~pl.col("known"))
    top, rest = new.head(_NAMED), new.slice(_NAMED)
    crowded = len(rest) > _VECTOR_POINTS
    for (shade,), part in rest.group_by("shade", maintain_order=True):
        dot = 2 if crowded else 4
        axes.plot(part["x"], part["y"], "o", c=_GREYS[shade], ms=dot, mew=0, rasterized=crowded)
    axes.plot(top["x"], top["y"], "o", c=BLUE, ms=6, mew=0, clip_on=False)
    axes.plot(known["x"], known["y"], "D", c=ORANGE, ms=5, mew=0, clip_on=False)
    ticks: dict[float, str] = {10**power: f"{10**power:,}" for power in range(len(str(size)))}
    if len(known):
        ticks[_KNOWN_ROW] = "known"
    axes.set(yscale="log", xlim=panel.span, ylim=(size * 1.3, min(ticks) / 2.5))
    axes.set_yticks(list(ticks), ticks.values())
    axes.minorticks_off()
    axes.grid(axis="y")
    axes.set(title=label(panel.title, 70), xlabel=panel.axis, ylabel="Rank in the whole genome")
    if panel.ticks:
        axes.set_xticks(list(panel.ticks.values()), map(label, panel.ticks), fontsize=7)
    else:
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)
    _name(axes, pl.concat([top, known.head(_NAMED_KNOWN)]))


def _name(axes: Axes, genes: pl.DataFrame) -> None:
    """Name each gene on the first side of its point that is free, or not at all."""
    points = 72 / axes.figure.dpi
    places = axes.transData.transform(genes["x", "y"].to_numpy()) * points
    frame = Bbox(axes.bbox.get_points() * points).padded(3)
    taken = [Bbox.from_bounds(x - 3, y - 3, 6, 6) for x, y in places]
    rows = genes["gene", "known", "x", "y"].rows()
    for (name, known, *point), (x, y) in zip(rows, places, strict=True):
        name = label(name, 16)
        half = 2.9 * len(name)
        sides = [(0, 9), (half + 5, 0), (-half - 5, 0), (0, -9), (half, 9), (-half, 9)]
        # Known genes share a row, in which a name beside one point is beside the next too.
        for right, up in sides[:1] if known else sides:
            box = Bbox.from_bounds(x + right - half, y + up - 4, 2 * half, 8)
            if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                axes.annotate(name, tuple(point), (right, up), textcoords="offset points", **_NAME)
                break
