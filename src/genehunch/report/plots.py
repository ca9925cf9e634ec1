"""The locus plot: where the candidates lie, and how high each ranks in the whole genome."""

from __future__ import annotations

from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.files import replacing
from genehunch.ranking.result import Ranking
from genehunch.report.drawing import (
    BLUE,
    FAINT,
    GREY,
    INK,
    LETTER,
    ORANGE,
    WIDTH,
    Dots,
    Drawing,
    Line,
    Words,
    svg,
)
from genehunch.report.positions import Panel, panels
from genehunch.report.tracks import tracks
from genehunch.report.wording import label

NAMED, _NAMED_KNOWN = 10, 25
MOST_IN_PNG = 50
_KNOWN_ROW = 0.3
"""Where known genes are drawn on the rank axis: above rank 1."""
_CLICKABLE = 1500
"""More dots than this become one shape, which keeps a whole genome small."""
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, WIDTH - 12, 28, 270
_GREYS = (GREY, "#b7c0cb")
Box = tuple[float, float, float]
"""The middle of a name or a dot, and half of its width."""


def write_ranking(ranking: Ranking, path: Path) -> None:
    """Write the locus plot as `.svg` or `.png`. Each locus of a GWAS has its own."""
    is_png = path.suffix.lower() == ".png"
    if ranking.loci is None:
        drawings = locus(ranking)
    elif is_png and len(ranking.loci) > MOST_IN_PNG:
        raise InputError(
            f"A PNG holds at most {MOST_IN_PNG} loci, not {len(ranking.loci):,}. Write .svg or "
            ".html, or choose some with `region=`."
        )
    else:
        drawings = list(tracks(ranking, ranking.loci["locus"].to_list()))
    with replacing(path) as draft:
        if is_png:
            from genehunch.report.figures import png

            draft.write_bytes(png(drawings))
        else:
            draft.write_text(svg(drawings), encoding="utf-8")


def locus(ranking: Ranking) -> list[Drawing]:
    """A picture for each of a few regions, or else one for the chromosome or the genome.

    Height is a gene's rank in the whole genome, known genes aside. Unlike a score it means the
    same for every method, and a list in which nothing stands out looks flat.
    """
    if not (parts := panels(ranking)):
        raise InputError("No candidate has a position, so there is no locus plot. Write a table.")
    return [_drawn(panel, ranking.knowledge.genes.size) for panel in parts]


def _drawn(panel: Panel, size: int) -> Drawing:
    drawing = Drawing(label(panel.title, 60), _BOTTOM + 48)
    ticks: dict[float, str] = {10**power: f"{10**power:,}" for power in range(len(str(size)))}
    ticks |= {_KNOWN_ROW: "known"} if panel.genes["known"].any() else {}
    heights, across = (
        (np.log([min(ticks) / 2.5, size * 1.3]), (_TOP, _BOTTOM)),
        (panel.span, (_LEFT, _RIGHT)),
    )
    for rank, text in ticks.items():
        y = float(np.interp(np.log(rank), *heights))
        drawing.marks += [Line((_LEFT, _RIGHT), (y, y), FAINT), Words(_LEFT - 5, y, text, "end")]
    if panel.ticks:
        drawing.marks += [
            Words(np.interp(x, *across), _BOTTOM + 13, label(name))
            for name, x in panel.ticks.items()
        ]
    else:
        drawing.axis(*across, _BOTTOM)
    drawing.marks += [
        Words(_LEFT, 12, drawing.title, "start", INK),
        Words(_RIGHT - 100, 12, "● Known gene", "end", ORANGE),
        Words(_RIGHT, 12, "● Top candidate", "end", BLUE),
        Words((_LEFT + _RIGHT) / 2, _BOTTOM + 30, panel.axis),
        Words(10, (_TOP + _BOTTOM) / 2, "Rank in the whole genome", upright=True),
    ]
    ranks = np.where(panel.genes["known"], _KNOWN_ROW, panel.genes["genome_rank"])
    genes = panel.genes.with_columns(
        x=np.interp(panel.genes["x"], *across), y=np.interp(np.log(ranks), *heights)
    )
    known, new = genes.filter("known"), genes.filter(~pl.col("known"))
    top, rest = new.head(NAMED), new.slice(NAMED)
    few = len(rest) <= _CLICKABLE
    groups = [(rest.filter(shade=k), grey, 6 if few else 3, few) for k, grey in enumerate(_GREYS)]
    for part, colour, width, clickable in [*groups, (known, ORANGE, 8, True), (top, BLUE, 8, True)]:
        named = [(k, label(name)) for k, name in part["index", "gene"].rows()] if clickable else []
        drawing.marks.append(Dots(part["x"].to_numpy(), part["y"].to_numpy(), colour, width, named))
    _name(drawing, pl.concat([top, known.head(_NAMED_KNOWN)]))
    return drawing


def _name(drawing: Drawing, genes: pl.DataFrame) -> None:
    """Name each gene in the nearest free place, with a line to it if that is not beside its dot."""
    taken: list[Box] = [(x, y, 4) for x, y in genes["x", "y"].rows()]
    steps = sorted(
        product(range(-12, 13), repeat=2), key=lambda s: (1.7 * s[0] ** 2 + s[1] ** 2, s[1])
    )
    for index, name, known, x, y in genes["index", "gene", "known", "x", "y"].rows():
        name = label(name, 16)
        half = LETTER * len(name) / 2 + 1
        places = ((x + right * (half + 5) / 2, y + 12 * down, half) for right, down in steps)
        if place := next((box for box in places if _is_free(box, taken)), None):
            taken.append(place)
            edge = (
                float(np.clip(x, place[0] - half, place[0] + half)),
                float(np.clip(y, place[1] - 6, place[1] + 6)),
            )
            if abs(edge[0] - x) + abs(edge[1] - y) > 8:
                drawing.marks.insert(0, Line((x, edge[0]), (y, edge[1]), GREY, 0.6))
            drawing.marks.append(
                Words(*place[:2], name, colour=ORANGE if known else INK, gene=index)
            )


def _is_free(box: Box, taken: list[Box]) -> bool:
    x, y, half = box
    inside = x - half >= _LEFT and x + half <= WIDTH and _TOP <= y <= _BOTTOM - 6
    return inside and all(abs(y - b) >= 11 or abs(x - a) >= half + other for a, b, other in taken)
