"""Finds the genes that overlap intervals."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.genes import BUILDS, Genes, coded
from genehunch.knowledge.layers import Indices
from genehunch.query.builds import chromosome_names


class GeneLocator:
    """Finds the genes that overlap intervals, in time that grows with the overlaps found."""

    def __init__(self, genes: Genes, build: str) -> None:
        placed = genes.positions(build).with_row_index("index").drop_nulls()
        if placed.is_empty():
            others = [b for b in BUILDS if genes.positions(b)["start"].count()]
            remedy = f"Use `build={others[0]}`." if others else "Give the candidates by name."
            raise InputError(f"This knowledge base has no gene positions on {build}. {remedy}")
        placed = placed.with_columns(chromosome=chromosome_names(genes, placed["chromosome"]))
        self._chromosomes = pl.Enum(placed["chromosome"].unique().sort())
        starts, ends = self._on_one_axis(placed)
        order = np.argsort(starts)
        self._starts, self._ends = starts[order], ends[order]
        self._index = placed["index"].cast(pl.Int32).to_numpy()[order]

    def overlaps(self, places: pl.DataFrame) -> pl.DataFrame:
        """The `row` of `places` and the gene's `index`, for each pair that shares a base."""
        starts, ends = self._on_one_axis(places)
        by_start = np.argsort(starts, kind="stable")
        # Of two intervals that overlap, one starts inside the other.
        genes, rows = _within(starts[by_start], self._starts, self._ends)
        long = np.flatnonzero(ends > starts)
        spans, inner = _within(self._starts, starts[long] + 1, ends[long])
        return pl.DataFrame(
            {
                "row": np.concatenate([by_start[rows], long[spans]]),
                "index": self._index[np.concatenate([genes, inner])],
            }
        )

    def notes_on(self, chromosomes: Iterable[str]) -> list[str]:
        """Name the chromosomes that the gene table lacks."""
        strange = sorted(set(chromosomes) - set(self._chromosomes.categories))
        return [f"No gene lies on a chromosome named {listing(strange)}."] if strange else []

    def _on_one_axis(self, places: pl.DataFrame) -> tuple[Indices, Indices]:
        names, codes = coded(places["chromosome"])
        number = names.cast(self._chromosomes, strict=False).to_physical().cast(pl.Int64)
        offset = (number.fill_null(-1).to_numpy() << 40)[codes.to_numpy()]
        return offset + places["start"].to_numpy(), offset + places["end"].to_numpy()


def _within(points: Indices, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Each interval paired with each of the sorted points inside it."""
    first = np.searchsorted(points, starts)
    counts = (np.searchsorted(points, ends, "right") - first).clip(min=0)
    intervals = np.repeat(np.arange(len(starts)), counts)
    return intervals, np.arange(len(intervals)) + (first - counts.cumsum() + counts)[intervals]
