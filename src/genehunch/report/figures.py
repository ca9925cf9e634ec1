"""The look that all plots share, and their files. It leaves Matplotlib's own settings alone."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure

from genehunch.files import replacing
from genehunch.report.drawing import BLUE, FAINT, INK, MUTED, WIDTH, Dots, Drawing, Line

COLOURS = (BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6f4c9b", INK)
"""Mostly Okabe and Ito's colours, which colour-blind readers can tell apart."""

_SETTINGS: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "font.size": 9,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # Text stays text, to be searched and edited.
    "svg.hashsalt": "genehunch",  # The same plot gives the same bytes.
    "text.color": INK,
    "text.parse_math": False,  # A user's label may hold dollar signs.
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
_lock = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the shared style, one thread at a time, since Matplotlib's settings are global."""
    with _lock, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@styled()
def render(figure: Figure, suffix: str) -> bytes:
    """The contents of an `.svg` or `.png` file."""
    metadata = {"Date": None, "Creator": None, "Format": None, "Type": None}
    figure.savefig(
        buffer := BytesIO(), format=suffix[1:], metadata=metadata if suffix == ".svg" else None
    )
    return buffer.getvalue()


def save(figure: Figure, *paths: Path) -> None:
    """Write `figure` to each path, in the format of its suffix."""
    for path in paths:
        with replacing(path) as draft:
            draft.write_bytes(render(figure, path.suffix.lower()))


@styled()
def png(drawings: Sequence[Drawing]) -> bytes:
    """As `drawing.svg`, at twice the size."""
    tops, points = np.cumsum([0, *(drawing.height for drawing in drawings)]), 0.72
    sides = {"start": "left", "middle": "center", "end": "right"}
    figure = Figure((WIDTH / 100, tops[-1] / 100))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(tops[-1], 0))
    axes.set_axis_off()
    for top, mark in ((t, m) for d, t in zip(drawings, tops, strict=False) for m in d.marks):
        x, y, colour = mark.x, np.add(mark.y, top), mark.colour
        if isinstance(mark, Line):
            axes.plot(x, y, c=colour, lw=mark.width * points, solid_capstyle="butt")
        elif isinstance(mark, Dots):
            axes.plot(x, y, "o", c=colour, ms=mark.size * points, mew=0)
        else:
            look = {"c": colour, "size": 10 * points, "rotation": 90 * mark.upright}
            look["style"] = "normal" if mark.gene is None else "italic"
            axes.text(mark.x, mark.y + top, mark.text, look, ha=sides[mark.anchor], va="center")
    return render(figure, ".png")
