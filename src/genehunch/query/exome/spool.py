"""Holds the families' variants until the whole VCF is read, on disk if they are many."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from shutil import rmtree
from tempfile import gettempdir, mkdtemp
from weakref import finalize

import polars as pl

from genehunch.files import draft_prefix, writing
from genehunch.query.exome import kinds
from genehunch.query.exome.consequences import SPLICING

MOST_WEAK = 40
"""Of a gene's variants that say little, only the rarest are kept, and the rest counted."""
ROWS = 50_000
"""How many rows are held in memory."""
_ORDER = ("index", "position", "ref", "alt", "end")
_PREFERRED = ("aside", ~pl.col("passing"), pl.col("cells").list.join(" "), "kind")


class Spool:
    """Takes rows of any families in any order, and gives each family's rows together."""

    def __init__(self, families: int) -> None:
        self._families, self._rows = families, 0
        self._held: list[pl.DataFrame] = []
        self._files: list[Path] = []

    def add(self, rows: pl.DataFrame) -> None:
        # Slices of text would keep their whole batch in memory, and a copy does not.
        self._held.append(pl.read_ipc(_thinned(rows).write_ipc(None).getvalue()))
        self._rows += self._held[-1].height
        if self._families == 1 or sum(map(len, self._held)) < ROWS:
            return
        self._files.append(self._folder / f"{len(self._files)}.parquet")
        held = pl.concat(self._held).sort("family")
        with writing(self._files[-1]):
            held.write_parquet(self._files[-1], compression="lz4", row_group_size=ROWS // 10 + 1)
        self._held = [pl.DataFrame(schema=held.schema)]

    @cached_property
    def _folder(self) -> Path:
        """It is private, and goes when the spool does."""
        with writing(Path(gettempdir(), "drafts")):
            folder = Path(mkdtemp(prefix=draft_prefix(Path(gettempdir()))))
        finalize(self, rmtree, folder, ignore_errors=True)
        return folder

    def __iter__(self) -> Iterator[pl.DataFrame]:
        """Every family's rows in turn, by gene and position."""
        parts = [*map(pl.scan_parquet, self._files), *(held.lazy() for held in self._held)]
        step = max(1, ROWS * self._families // max(self._rows, 1))
        for first in range(0, self._families, step):
            wanted = pl.col("family").is_between(first, first + step - 1)
            rows = _thinned(pl.concat(part.filter(wanted).collect() for part in parts))
            for family in range(first, min(first + step, self._families)):
                own = rows.filter(family=family).drop("family").sort(*_ORDER, *_PREFERRED)
                # Files that were joined may have a variant twice.
                yield own.unique(_ORDER, keep="first", maintain_order=True)


def _thinned(rows: pl.DataFrame) -> pl.DataFrame:
    """The first of each gene's weak variants carries the `count` of those that are dropped."""
    weak = (pl.col("kind") >= kinds.UNPLACED) | pl.col("aside").is_not_null()
    weak &= (pl.col("clinvar").fill_null(0) <= 0) & (pl.col("spliceai").fill_null(0) < SPLICING)
    gene = ("family", "index", "aside")
    many = rows.select(weak & (weak.sum().over(gene) > MOST_WEAK)).to_series()
    if not many.any():
        return rows
    carriers = pl.col("copies").list.eval(pl.element() != 0).list.sum()
    place, count = pl.int_range(pl.len()).over(gene), pl.col("count")
    few = (
        rows.filter(many)
        .sort(carriers, "frequency", "listed", *_ORDER)
        .with_columns(count + (place == 0) * (count * (place >= MOST_WEAK)).sum().over(gene))
        .filter(place < MOST_WEAK)
    )
    return pl.concat([rows.filter(~many), few.cast(rows.schema)])
