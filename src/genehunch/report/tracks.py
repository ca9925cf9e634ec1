"""A GWAS locus as a picture: its signal above, and its genes below."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from genehunch.query.gwas.surroundings import is_reverse
from genehunch.ranking.result import Ranking
from genehunch.report.drawing import (
    BLUE,
    FAINT,
    GREY,
    INK,
    LETTER,
    MUTED,
    ORANGE,
    WIDTH,
    Dots,
    Drawing,
    Line,
    Words,
    round_numbers,
)
from genehunch.report.wording import label, percent

_LEFT, _RIGHT, _TOP, _SIGNAL, _LANE = 56, WIDTH - 12, 34, 100, 25
_NAMED, _DOTS = 30, 2000
_MEASURES = {"pip": "Probability", "log_p": "\N{MINUS SIGN}log10 p"}


def tracks(ranking: Ranking, labels: Sequence[str]) -> Iterator[Drawing]:
    """A picture for each of these loci."""
    assert ranking.candidates and ranking.candidates.gwas
    gwas, build, indices = ranking.candidates.gwas, ranking.candidates.build, ranking.indices
    loci = gwas.loci.with_row_index("number").filter(pl.col("locus").is_in(list(labels)))
    genes = ranking.table["locus", "gene", "probability", "known"].with_columns(
        *ranking.knowledge.genes.positions(build)["start", "end"][indices],
        index=indices,
        reverse=is_reverse(ranking.knowledge)[indices],
    )
    by_locus = genes.join(loci, "locus", "semi", maintain_order="left").partition_by(
        "locus", as_dict=True
    )
    signals = gwas.signal.join(loci, "number", "semi", maintain_order="left").partition_by(
        "number", as_dict=True
    )
    for locus in loci.iter_rows(named=True):
        place = f"chr{locus['chromosome']}:{locus['position']:,}"
        title = label(locus["locus"], 60) + f", led by {place}" * (
            locus["locus"] != place.replace(",", "")
        )
        drawing, span = Drawing(title), (locus["start"], locus["end"])
        drawing.marks.append(Words(_LEFT, 12, title, "start", INK))
        top = _signal(drawing, signals[locus["number"],], span)
        bottom = _genes(drawing, by_locus.get((locus["locus"],), genes.clear()), span, top)
        lead = float(np.interp(locus["position"], span, (_LEFT, _RIGHT)))
        drawing.marks.insert(0, Line((lead, lead), (_TOP, bottom), "#c3ccd6"))
        drawing.axis((span[0] / 1e6, span[1] / 1e6), (_LEFT, _RIGHT), bottom)
        axis = f"Position on chromosome {locus['chromosome']} (Mb, {build})"
        drawing.marks.append(Words((_LEFT + _RIGHT) / 2, bottom + 30, axis))
        drawing.height = bottom + 48
        yield drawing


def _signal(drawing: Drawing, signal: pl.DataFrame, span: tuple[int, int]) -> float:
    """Draw the variants, the lead first. Returns where they end."""
    measure = next((name for name in _MEASURES if signal[name].count() > 1), None)
    shown = signal.head(_DOTS).filter(pl.col("position").is_between(*span))
    y, bottom = np.full(len(shown), _TOP), _TOP + 4
    if measure:
        values, bottom = shown[measure].fill_null(0).to_numpy(), _TOP + _SIGNAL
        scale = (0, max(values.max(), 1e-3))
        y = np.interp(values, scale, (bottom, _TOP))
        for value in round_numbers(*scale, 4):
            level = float(np.interp(value, scale, (bottom, _TOP)))
            drawing.marks += [
                Line((_LEFT, _RIGHT), (level, level), FAINT),
                Words(_LEFT - 5, level, f"{value:g}", "end"),
            ]
        drawing.marks.append(Words(10, _TOP + _SIGNAL / 2, _MEASURES[measure], upright=True))
    x = np.interp(shown["position"].to_numpy(), span, (_LEFT, _RIGHT))
    drawing.marks += [Dots(x[1:], y[1:], GREY, 5), Dots(x[:1], y[:1], INK, 9)]
    return bottom


def _genes(drawing: Drawing, genes: pl.DataFrame, span: tuple[int, int], top: float) -> float:
    """Draw each gene, the best first, in the highest lane that has room. Returns where they end."""
    lanes: list[list[tuple[float, float]]] = [[]]
    for place, gene in enumerate(genes.iter_rows(named=True)):
        left, right = np.interp([gene["start"], gene["end"]], span, (_LEFT, _RIGHT)).tolist()
        right, name = max(right, left + 2), label(gene["gene"], 16)
        name = {True: f"←{name}", False: f"{name}→", None: name}[gene["reverse"]]
        name += f" {percent(gene['probability'])}" * (place == 0 or gene["probability"] >= 0.05)
        half = LETTER * len(name) / 2 * (place < _NAMED)
        middle = min(max((left + right) / 2, _LEFT + half), _RIGHT - half)
        low, high = min(left, middle - half) - 3, max(right, middle + half) + 3
        lane = next(
            k for k, taken in enumerate(lanes) if all(high < a or low > b for a, b in taken)
        )
        lanes[lane].append((low, high))
        lanes += [[]] * (lane == len(lanes) - 1)
        y = top + _LANE * (lane + 1)
        colour = ORANGE if gene["known"] else BLUE if place == 0 else MUTED
        drawing.marks.append(Line((left, right), (y, y), colour, 7 if place == 0 else 3))
        if half:
            drawing.marks.append(Words(middle, y - 11, name, colour=colour, gene=gene["index"]))
    return top + _LANE * (len(lanes) - 1) + 12
