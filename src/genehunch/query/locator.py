"""Finds the genes, or parts of genes, that overlap intervals."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.genes import BUILDS, Genes
from genehunch.knowledge.layers import Indices, Mask
from genehunch.query.builds import chromosome_names


class Intervals:
    """Spans with a number each, on one axis that holds all `chromosomes` end to end."""

    def __init__(
        self, chromosomes: pl.Enum, starts: Indices, ends: Indices, index: Indices
    ) -> None:
        order = np.argsort(starts)
        self._chromosomes = chromosomes
        self._starts, self._ends, self._index = starts[order], ends[order], index[order]

    def overlaps(self, places: pl.DataFrame) -> pl.DataFrame:
        """The `row` of `places` and the span's `index`, for each pair that shares a base."""
        starts, ends = _on_one_axis(self._chromosomes, places)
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

    def touch(self, places: pl.DataFrame) -> Mask:
        """Which `places` share a base with any span."""
        starts, ends = _on_one_axis(self._chromosomes, places)
        return self._reach[self._starts.searchsorted(ends, "right")] >= starts

    @cached_property
    def _reach(self) -> Indices:
        """How far the spans before each one go."""
        return np.maximum.accumulate(np.r_[np.iinfo(np.int64).min, self._ends])


class GeneLocator(Intervals):
    """The genes of one build, each numbered by its index."""

    def __init__(self, genes: Genes, build: str, *, required: bool = True) -> None:
        placed = genes.positions(build).with_row_index("index").drop_nulls()
        if required and placed.is_empty():
            others = [b for b in BUILDS if genes.positions(b)["start"].count()]
            remedy = f"Use `build={others[0]}`." if others else "Give the candidates by name."
            raise InputError(f"This knowledge base has no gene positions on {build}. {remedy}")
        placed = placed.with_columns(chromosome=chromosome_names(genes, placed["chromosome"]))
        chromosomes = pl.Enum(placed["chromosome"].unique().sort())
        (starts, ends), index = _on_one_axis(chromosomes, placed), placed["index"].to_numpy()
        super().__init__(chromosomes, starts, ends, index.astype(np.int32))
        self._offsets = np.full(genes.table.height, -2 << 40)
        self._offsets[index] = starts - placed["start"].to_numpy()

    def within(self, parts: pl.DataFrame) -> Intervals:
        """Spans from `start` to `end` on the chromosome of a gene `index`, numbered by row."""
        offsets = self._offsets[parts["index"].to_numpy()]
        starts, ends = (offsets + parts[side].to_numpy() for side in ("start", "end"))
        return Intervals(self._chromosomes, starts, ends, np.arange(len(parts)))

    def notes_on(self, chromosomes: Iterable[str]) -> list[str]:
        """Name the chromosomes that the gene table lacks."""
        strange = sorted(set(chromosomes) - set(self._chromosomes.categories))
        return [f"No gene lies on a chromosome named {listing(strange)}."] if strange else []


def _on_one_axis(chromosomes: pl.Enum, places: pl.DataFrame) -> tuple[Indices, Indices]:
    runs = places["chromosome"].rle().struct.unnest()
    number = runs["value"].cast(chromosomes, strict=False).to_physical().cast(pl.Int64)
    offset = np.repeat(number.fill_null(-1).to_numpy() << 40, runs["len"].to_numpy())
    return offset + places["start"].to_numpy(), offset + places["end"].to_numpy()


def _within(points: Indices, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Each interval paired with each of the sorted points inside it."""
    first = np.searchsorted(points, starts)
    counts = (np.searchsorted(points, ends, "right") - first).clip(min=0)
    intervals = np.repeat(np.arange(len(starts)), counts)
    return intervals, np.arange(len(intervals)) + (first - counts.cumsum() + counts)[intervals]
