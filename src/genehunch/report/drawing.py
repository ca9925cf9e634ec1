"""Pictures of lines, dots and words. Their SVG is quick to make, and its genes can be clicked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from markupsafe import Markup, escape

from genehunch.knowledge.layers import Floats

INK, MUTED, FAINT, GREY = "#1c2733", "#5a6675", "#dde2e8", "#8793a2"
BLUE, ORANGE = "#1f5fa8", "#b45309"
WIDTH, LETTER = 800, 7.2
"""In pixels: of a picture, and of a usual capital of `Words`."""


class Line(NamedTuple):
    """`ends` may give the genes that it joins."""

    x: tuple[float, float]
    y: tuple[float, float]
    colour: str = MUTED
    width: float = 1
    ends: tuple[int, ...] = ()


class Dots(NamedTuple):
    """`genes` may give each one's index and name."""

    x: Floats
    y: Floats
    colour: str
    size: float
    genes: Sequence[tuple[int, str]] = ()


class Words(NamedTuple):
    """Centred on `y`. Those that name a `gene`, by its index, are italic."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = MUTED
    gene: int | None = None
    upright: bool = False


@dataclass(eq=False)
class Drawing:
    """`y` runs down from the top."""

    title: str
    height: float = 0
    marks: list[Line | Dots | Words] = field(default_factory=list)

    def axis(self, span: tuple[float, float], pixels: tuple[float, float], y: float) -> None:
        """A horizontal axis with a few round numbers."""
        self.marks.append(Line(pixels, (y, y)))
        for value in round_numbers(*span):
            x = float(np.interp(value, span, pixels))
            self.marks += [Line((x, x), (y, y + 4)), Words(x, y + 13, f"{value:.10g}")]


def round_numbers(low: float, high: float, most: int = 8) -> list[float]:
    """Evenly spaced multiples of 1, 2 or 5 times a power of ten."""
    least = (high - low) / most
    step = next(s for s in 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10]) if s >= least)
    return (step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)).tolist()


def svg(drawings: Sequence[Drawing]) -> Markup:
    """One below the other. It stands in a page, or as a file."""
    tops = np.cumsum([0, *(drawing.height for drawing in drawings)])
    groups = (
        f'<g transform="translate(0 {top:.0f})">{"".join(map(_element, drawing.marks))}</g>'
        for drawing, top in zip(drawings, tops, strict=False)
    )
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{tops[-1]:.0f}" '
        f'viewBox="0 0 {WIDTH} {tops[-1]:.0f}" font-family="sans-serif" font-size="11" '
        f'role="img" aria-label="{escape(drawings[0].title)}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(groups)}</svg>'
    )


def _element(mark: Line | Dots | Words) -> str:
    if isinstance(mark, Line):
        path = f"M{mark.x[0]:.1f} {mark.y[0]:.1f}L{mark.x[1]:.1f} {mark.y[1]:.1f}"
        ends = f' data-ends="{" ".join(map(str, mark.ends))}"' * bool(mark.ends)
        return f'<path d="{path}" stroke="{mark.colour}" stroke-width="{mark.width}"{ends}/>'
    if isinstance(mark, Dots) and mark.genes:
        return "".join(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{mark.size / 2}" fill="{mark.colour}" '
            f'data-gene="{gene}"><title>{escape(name)}</title></circle>'
            for x, y, (gene, name) in zip(mark.x, mark.y, mark.genes, strict=True)
        )
    if isinstance(mark, Dots):
        places = dict.fromkeys(zip(*np.round([mark.x, mark.y]).astype(int).tolist(), strict=True))
        path = "".join(f"M{x} {y}h0" for x, y in places)
        pen = f'stroke="{mark.colour}" stroke-width="{mark.size}" stroke-linecap="round"'
        return f'<path d="{path}" {pen}/>'
    gene = "" if mark.gene is None else f' data-gene="{mark.gene}" font-style="italic"'
    return (
        f'<text transform="translate({mark.x:.0f} {mark.y:.0f}){" rotate(-90)" * mark.upright}" '
        f'dy="4" text-anchor="{mark.anchor}" fill="{mark.colour}"{gene}>{escape(mark.text)}</text>'
    )
