"""Every filled cell of delimited text, a workbook or a data frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.delimited import (
    column_names,
    line_numbers,
    separator_of,
    split_text,
    trimmed,
)
from genehunch.formats.header import TOP, Fits, distinct_names, under_header
from genehunch.formats.source import TABLE_LIMIT, Source, is_workbook, name_of, read_text
from genehunch.formats.table import Table
from genehunch.formats.workbook import read_sheets


def read_table(given: Any, words: str = "", fits: Fits | None = None) -> Table:
    """Read a path, `Pasted` text or a data frame, under its header as `under_header` finds it."""

    def merit(sheet: Table) -> int:
        table = under_header(sheet, words, fits)
        return 2 if table.find(words) else int(min(sheet.frame.shape) > 1)

    return under_header(read_cells(given, merit), words, fits)


def read_cells(
    given: Any, merit: Callable[[Table], int] = lambda sheet: 1, limit: int = TABLE_LIMIT
) -> Table:
    """Every row that holds anything. Of a workbook, the one sheet of most `merit` is read."""
    if not isinstance(given, Source):
        table = _from_frame(given)
    elif is_workbook(given):
        table = _from_workbook(given, merit)
    else:
        table = _from_text(read_text(given, limit), name_of(given))
    if table.frame.is_empty():
        raise InputError(f"There is nothing in {table.origin}: it is empty.")
    return table


def _from_text(text: str, origin: str) -> Table:
    separator = separator_of(text)
    table = _tidy(*split_text(text, origin, separator), origin)
    top = text[: 2**20].split("\n", 4 * TOP)[:-1]
    closed = frozenset(k for k, line in enumerate(top, 1) if line.rstrip().endswith(separator))
    return replace(table, separator=separator, padded=closed)


def _from_workbook(source: Source, merit: Callable[[Table], int]) -> Table:
    origin, sheets = name_of(source), {}
    for name, frame in read_sheets(source).items():
        frame.columns = column_names(frame.width)
        if (sheet := _tidy(trimmed(frame), line_numbers(frame), origin)).frame.height:
            sheets[name] = sheet
    if len(sheets) < 2:
        return next(iter(sheets.values()), Table(pl.DataFrame(), pl.Series(), origin))
    merits = {name: merit(sheet) for name, sheet in sheets.items()}
    chosen, *rivals = (name for name in sheets if merits[name] == max(merits.values()))
    if rivals:
        raise InputError(
            f"Several sheets of {origin} could be meant: {listing(map(repr, [chosen, *rivals]))}. "
            "Hide or delete the others, or save that one as CSV."
        )
    others = listing(repr(name) for name in sheets if name != chosen)
    return replace(sheets[chosen], notes=(f"Read sheet {chosen!r} of {origin}, not {others}.",))


def _from_frame(given: Any) -> Table:
    """A polars or pandas frame. A pandas index that holds names becomes the first column."""
    if isinstance(given, pl.LazyFrame):
        given = given.collect()
    if hasattr(given, "reset_index") and hasattr(given, "columns"):
        if given.index.name is not None or given.index.dtype.kind not in "iu":
            given = given.reset_index(allow_duplicates=True)
        cells = given.astype(str).to_numpy(object)
        cells[given.isna().to_numpy()] = None
        names = distinct_names(list(map(str, given.columns)), column_names(len(given.columns)))
        given = pl.DataFrame(
            pl.Series(name, column.tolist(), pl.String)
            for name, column in zip(names, cells.T, strict=True)
        )
    if not isinstance(given, pl.DataFrame):
        raise InputError(f"Expected a path or a data frame, not a {type(given).__name__}.")
    texts = (
        column.cast(pl.List(pl.String)).list.join(";") if column.dtype == pl.List else column
        for column in given
    )
    frame = pl.DataFrame([column.cast(pl.String) for column in texts])
    frame.columns = distinct_names(frame.columns, column_names(frame.width))
    return _filled(Table(trimmed(frame), line_numbers(frame), "the data frame", headed=True))


def _tidy(frame: pl.DataFrame, lines: pl.Series, origin: str) -> Table:
    """Drop the rows and columns that hold nothing."""
    return _filled(Table(frame[[column.name for column in frame if column.count()]], lines, origin))


def _filled(table: Table) -> Table:
    frame = table.frame
    if frame.width and all(column.has_nulls() for column in frame):
        return table.filter(frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
    return table
