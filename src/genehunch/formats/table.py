"""The one reader of tables as people save them: delimited text, workbooks and data frames."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.delimited import (
    column_names,
    commonest,
    line_numbers,
    scan,
    split_text,
    trimmed,
)
from genehunch.formats.source import (
    STREAM_LIMIT,
    TABLE_LIMIT,
    Source,
    blocks,
    is_workbook,
    name_of,
    read_text,
)
from genehunch.formats.workbook import read_sheets

MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "-", ".")
TOP = 40
"""A header lies within this many rows of the top."""
_ALSO_GENES = ("SET", "Set", "ID1", "Id1", "ID2", "Id2")
"""Words of a header that are gene symbols too."""
Known = Callable[[pl.Series], pl.Series]
"""Tells which names are genes, for a reader that must choose among columns or names."""


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text cells, null where empty, that remember where they came from.

    Attributes
    ----------
    lines
        Each row's line in the file, counted from 1.
    headed
        Whether the columns have the file's names. If not, they are `column 1` and so on.
    """

    frame: pl.DataFrame
    lines: pl.Series
    origin: str
    headed: bool = False
    notes: tuple[str, ...] = ()

    def find(self, *patterns: str) -> list[str]:
        """The columns whose `plain` name matches a pattern, in the order of the patterns."""
        names = self.frame.columns if self.headed else []
        found = (name for p in patterns for name in names if re.fullmatch(p, plain(name)))
        return list(dict.fromkeys(found))

    def filter(self, keep: pl.Series) -> Table:
        if keep.all():
            return self
        return replace(self, frame=self.frame.filter(keep), lines=self.lines.filter(keep))

    def refuse(self, wrong: pl.Series, problem: str) -> None:
        """Raise an error that names the first `wrong` row, if there is one."""
        if wrong.any():
            row = int(wrong.arg_true()[0])
            cells = " ".join(cell for cell in self.frame.row(row)[:6] if cell)[:80]
            raise InputError(f"Line {self.lines[row]:,} of {self.origin} ({cells}) {problem}")

    def numbers(self, column: str) -> pl.Series:
        """A column as floats, null where missing. Any other text is an error."""
        text = self.frame[column]
        after = self.frame.columns[self.frame.get_column_index(column) + 1 :]
        if self.headed and after and re.fullmatch(r"column \d+", after[-1]):
            split = text.str.contains(r"^-?\d+$") & self.frame[after[0]].str.contains(r"^\d+$")
            self.refuse(
                split & self.frame[after[-1]].is_not_null(),
                "has more cells than the header. If one is a decimal comma, write a point.",
            )
        values = as_numbers(text)
        if values.null_count() > text.null_count():
            self.refuse(
                values.is_null() & ~text.str.to_lowercase().is_in(MISSING),
                f"has no plain number under {column!r}. Write it like 1234.5, with no unit or "
                "thousands separator.",
            )
        return values.fill_nan(None)

    def under_header(self, words: str = "") -> Table:
        """Name the columns if a row does so, and drop that row, titles and comments.

        The header is the first row with a cell that matches `words`, or else a first row that has
        words above numbers. A row whose cells recur below it is data.
        """
        if self.headed:
            return self
        rows = self.frame.head(TOP).rows()
        comments = _is_comment(self.frame.to_series())
        filled = [sum(cell is not None for cell in row) for row in rows]
        usual = commonest(
            [count for count, skip in zip(filled, comments, strict=False) if not skip]
        )
        start = next((k for k, n in enumerate(filled) if n >= min(2, usual) and not comments[k]), 0)
        for k, row in enumerate(rows):
            named = [n for n, cell in enumerate(row) if cell and re.fullmatch(words, plain(cell))]
            whole = filled[k] >= (usual if comments[k] else max(min(2, usual), usual - 1))
            sure = any(row[n] not in _ALSO_GENES for n in named) or (k == start and len(named) > 1)
            if words and sure and whole and not self._recurs(k, named):
                return self.named_by(k)
        body = self.below(start)
        headed = body.frame.height > 1 and body._has_words_above_numbers()
        return self.named_by(start) if headed else body

    def named_by(self, row: int) -> Table:
        """The rows below `row`, with its cells as column names."""
        names: dict[str, str] = {}
        cells = self.frame.row(row)
        if cells[0] and cells[-1] is None and not self.frame[row + 1 :, -1].has_nulls():
            cells = (None, *cells[:-1])  # R writes no name above the row names.
        for column, cell in zip(self.frame.columns, cells, strict=True):
            name = " ".join((cell or "").lstrip("#").split()) or column
            # Polars reads ^...$ and * as patterns, not as names.
            name = name.lstrip("^*") or column
            names[column] = f"{name} ({column})" if name in names.values() else name
        body = self.below(row + 1)
        return replace(body, frame=body.frame.rename(names), headed=True)

    def below(self, start: int = 0) -> Table:
        """The rows from `start` on, without comments."""
        body = replace(self, frame=self.frame[start:], lines=self.lines[start:])
        return body.filter(~_is_comment(body.frame.to_series()))

    def _recurs(self, row: int, columns: list[int]) -> bool:
        cells = [self.frame[row, column] for column in columns]
        return self.frame[row + 1 :].select(pl.any_horizontal(pl.all().is_in(cells)).any()).item()

    def _has_words_above_numbers(self) -> bool:
        for column in self.frame.head(TOP):
            first, below = column[:1], column[1:]
            if is_numeric(below) and not is_numeric(first) and first.is_not_null().any():
                return first[0].lower() not in MISSING and not self._recurs(0, [0])
        return False


def read_table(given: Any, words: str = "", limit: int = TABLE_LIMIT) -> Table:
    """Read a path, `Pasted` text or a data frame. `words` is as in `Table.under_header`."""
    return read_cells(given, limit).under_header(words)


def read_cells(
    given: Any,
    limit: int = TABLE_LIMIT,
    merit: Callable[[Table], float] = lambda table: table.frame.height * table.frame.width,
) -> Table:
    """Every row that holds anything. Of a workbook's sheets, the one of most `merit` is read."""
    if not isinstance(given, str | Path):
        table = _from_frame(given)
    elif is_workbook(given):
        table = _from_workbook(given, merit)
    else:
        table = _tidy(*split_text(read_text(given, limit), name_of(given)), name_of(given))
    if table.frame.is_empty():
        raise InputError(f"There is nothing in {table.origin}: it is empty.")
    return table


def read_batches(
    source: Source,
    columns: dict[int, tuple[str, Any]],
    *,
    separator: str = "\t",
    skip: int = 0,
    limit: int = STREAM_LIMIT,
) -> Iterator[pl.DataFrame]:
    """Stream a database's dump, which has no quoting, in bounded memory.

    Parameters
    ----------
    columns
        The name and type of each wanted column, by its position from 0. Short rows give nulls.
    skip
        Lines to pass over at the top.

    Yields
    ------
    polars.DataFrame
        Those columns and `line`, a row for each line, blank ones included.
    """
    schema = dict(columns.get(k, (f"_{k}", pl.String)) for k in range(max(columns) + 1))
    options = {"truncate_ragged_lines": True, "extra_columns": "ignore", "encoding": "utf8-lossy"}

    def parse() -> Iterator[pl.DataFrame]:
        line = 1
        for block in blocks(source, limit):
            if line <= skip:
                *passed, block = block.split(b"\n", skip + 1 - line)
                line += len(passed)
            if not block or line <= skip:
                continue
            try:
                rows = scan(block, schema, separator, **options)
                frame = rows.select(name for name, _ in columns.values()).collect()
            except pl.exceptions.PolarsError as error:
                cause = str(error).partition("\n")[0]
                raise InputError(
                    f"{name_of(source)} is damaged at or after line {line:,}: {cause}. "
                    "Download or export it again."
                ) from error
            yield frame.with_row_index("line", line)
            line += frame.height

    # The next batch is unpacked and parsed while the caller works on this one.
    batches = parse()
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def first_known(choices: Sequence[pl.Series], known: Known | None) -> pl.Series:
    """Row by row, the first of `choices` that is a gene, or else the last that is there."""
    if known is None or len(choices) == 1:
        return pl.select(pl.coalesce(choices)).to_series()
    fitting = [pl.when(known(names)).then(names) for names in choices]
    return pl.select(pl.coalesce(*fitting, *reversed(choices))).to_series()


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def as_numbers(text: pl.Series) -> pl.Series:
    """Floats, null where a cell is no number. A comma is a decimal mark unless it may group."""
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count():
        return values
    text = text.str.replace("\N{MINUS SIGN}", "-", literal=True)
    commas = text.filter(text.str.contains(",", literal=True))
    if not commas.str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all():
        text = text.str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False)


def is_numeric(text: pl.Series) -> bool:
    """Whether most filled cells look like numbers."""
    text = text.drop_nulls().head(1000)
    text = text.filter(~text.str.to_lowercase().is_in(MISSING))
    return 2 * text.str.contains(r"^[-+\u2212]?[.,]?\d[\d.,]*([eE][-+]?\d+)?$").sum() > len(text)


def counts_rows(text: pl.Series) -> bool:
    """Whether a column only numbers the rows, as R and pandas write it."""
    cells = text.head(1000).to_list()
    return any(cells == [str(start + k) for k in range(len(cells))] for start in (0, 1))


def _is_comment(first: pl.Series) -> pl.Series:
    marked = first.str.starts_with("#").fill_null(False)
    if marked.any():
        marked &= ~first.str.contains(r"^#(N/A|[A-Z/0]+[!?])$")  # A spreadsheet's error values.
    return marked


def _from_workbook(source: Source, merit: Callable[[Table], float]) -> Table:
    origin, sheets = name_of(source), {}
    for name, frame in read_sheets(source).items():
        frame.columns = column_names(frame.width)
        sheets[name] = _tidy(trimmed(frame), line_numbers(frame), origin)
    if len(sheets) < 2:
        return next(iter(sheets.values()), Table(pl.DataFrame(), pl.Series(), origin))
    chosen = max(sheets, key=lambda name: merit(sheets[name]))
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
        given = pl.DataFrame(
            pl.Series(str(name), column.tolist(), pl.String)
            for name, column in zip(given.columns, cells.T, strict=True)
        )
    if not isinstance(given, pl.DataFrame):
        raise InputError(f"Expected a path or a data frame, not a {type(given).__name__}.")
    texts = (
        column.cast(pl.List(pl.String)).list.join(";") if column.dtype == pl.List else column
        for column in given
    )
    frame = pl.DataFrame([column.cast(pl.String) for column in texts])
    return _filled(Table(trimmed(frame), line_numbers(frame), "the data frame", headed=True))


def _tidy(frame: pl.DataFrame, lines: pl.Series, origin: str) -> Table:
    """Drop the rows and columns that hold nothing."""
    return _filled(Table(frame[[column.name for column in frame if column.count()]], lines, origin))


def _filled(table: Table) -> Table:
    frame = table.frame
    if frame.width and all(column.has_nulls() for column in frame):
        return table.filter(frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
    return table
