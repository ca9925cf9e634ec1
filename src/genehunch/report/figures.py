"""The look that all plots share, and their files. It leaves Matplotlib's own settings alone."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

from genehunch.files import replacing
from genehunch.report.drawing import BLUE, FAINT, INK, MUTED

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
