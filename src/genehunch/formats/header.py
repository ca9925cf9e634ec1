"""Finds a table's header, and accounts for the titles and comments around it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from genehunch.errors import listing
from genehunch.formats.delimited import commonest
from genehunch.formats.table import MISSING, Table, is_numeric, plain

TOP = 40
"""A header lies within this many rows of the top."""
Fits = Callable[[pl.Series], float]
"""How well some cells fit the heading that a reader looks for."""
_ALSO_GENES = ("SET", "Set", "ID1", "Id1", "ID2", "Id2")
"""Words of a header that are gene symbols too."""


def under_header(cells: Table, words: str = "", fits: Fits | None = None) -> Table:
    """The rows of data, with their columns named if a row does so.

    The header is the row that `named_row` finds, or else a first row with words above numbers.
    Titles and comments are left out, and named in a note.
    """
    if cells.headed:
        return cells
    if (row := named_row(cells, words)) is not None:
        return named_by(cells, row, words=words, fits=fits)
    start = first_row(cells)
    if has_words_above_numbers(cells, start):
        return named_by(cells, start)
    return below(cells, start)


def named_row(cells: Table, words: str) -> int | None:
    """The first row about as full as the rest with a cell of `words` that does not recur."""
    rows, start, usual = cells.frame.head(TOP).rows(), first_row(cells), _usual_width(cells)
    for k, row in enumerate(rows if words else ()):
        named = [n for n, cell in enumerate(row) if cell and re.fullmatch(words, plain(cell))]
        sure = any(row[n] not in _ALSO_GENES for n in named) or (k == start and len(named) > 1)
        # A sentence of a title may hold such a word too, but seldom in as many cells.
        gap = sum(cell is not None for cell in row) - usual
        whole = abs(gap) <= 1 if cells.separator == " " else gap + usual >= min(2, usual)
        if sure and whole and not _recurs(cells, k, named):
            return k
    return None


def first_row(cells: Table) -> int:
    """The first row that is neither a comment nor a title of one cell."""
    least = min(2, _usual_width(cells))
    for k, row in enumerate(cells.frame.head(TOP).rows()):
        if sum(cell is not None for cell in row) >= least and not re.match(
            r"#(?!\d)", row[0] or ""
        ):
            return k
    return 0


def has_words_above_numbers(cells: Table, row: int) -> bool:
    """Whether a row looks like a header, though none of its words is known."""
    top = cells.frame[row : row + TOP]
    heads = [(column[0] or "-").lower() for column in top if is_numeric(column[1:])]
    words = [head for head in heads if head not in MISSING]
    return bool(words) and not is_numeric(pl.Series(words)) and not _recurs(cells, row, [0])


def named_by(cells: Table, row: int, *, words: str = "", fits: Fits | None = None) -> Table:
    """The rows below `row`, with its cells as column names."""
    body, heads = below(cells, row + 1, header=row), list(cells.frame.row(row))
    while not heads[-1] and not body.frame.to_series(-1).count():  # Only a comment went so far.
        heads, body = heads[:-1], replace(body, frame=body.frame[:, :-1])
    if heads[0] == "#" and cells.separator == " " and body.frame.to_series(-1).is_null().all():
        heads, body = heads[1:], replace(body, frame=body.frame[:, :-1])
    if _lacks_row_names(heads, body, words, fits or _words):
        heads = [None, *heads[:-1]]
    elif cells.separator in (",", " ") and cells.lines[row] not in cells.padded:
        extra = body.frame.columns[max(k for k, head in enumerate(heads) if head) + 1 :]
        body.refuse(
            body.frame.select(pl.any_horizontal(False, pl.col(extra).is_not_null())).to_series(),
            "has more cells than the header. Quote a cell that holds the separator, write a "
            "decimal comma as a point, or head every column.",
        )
    if cells.separator == " " and body.frame.height:
        body.refuse(
            body.frame.select(pl.any_horizontal(pl.all().is_null())).to_series(),
            "has fewer cells than the header, and spaces do not show which is empty. Write NA "
            "there, or separate the cells by tabs.",
        )
    names = distinct_names(heads, body.frame.columns)
    return replace(body, frame=pl.DataFrame(dict(zip(names, body.frame, strict=True))), headed=True)


def distinct_names(heads: Sequence[str | None], defaults: Sequence[str]) -> list[str]:
    """Names that differ, and that polars does not take for patterns, as it does ^...$ and *."""
    names: dict[str, None] = {}
    for head, default in zip(heads, defaults, strict=True):
        name = " ".join((head or "").split())
        name = re.sub(r"^[#^*\s]+", "", name) or default
        names[f"{name} ({default})" if name in names else name] = None
    return list(names)


def below(cells: Table, start: int = 0, *, header: int | None = None) -> Table:
    """The rows from `start` on, without comments. A note quotes the others, but for the header."""
    kept = ~_is_comment(cells) & (pl.int_range(cells.frame.height, eager=True) >= start)
    passed = [row for row in (~kept).arg_true() if row != header]
    if not passed:
        return cells.filter(kept)
    quoted = [repr(cells.text_of(row)) for row in passed[:10]]
    named = listing([*quoted, *passed[10:]])
    note = f"Passed over titles or comments in {cells.origin}: {named}."
    remarks = " ".join(cells.text_of(row, 1000) for row in passed[:TOP])
    return replace(cells.filter(kept), notes=(*cells.notes, note), remarks=remarks)


def _lacks_row_names(heads: list[str | None], body: Table, words: str, fits: Fits) -> bool:
    """Whether the header is one cell short because R wrote no name above the row names."""
    first, last = body.frame.to_series(0), body.frame.to_series(-1)
    if (
        None in heads[:-1]
        or heads[-1]
        or first.has_nulls()
        or not first.head(1000).is_unique().all()
    ):
        return False
    for k, head in enumerate(heads):
        if words and head and re.fullmatch(words, plain(head)):
            here, next_to = (fits(body.frame.to_series(n).head(1000)) for n in (k, k + 1))
            return next_to >= here and bool(last.count())
    return 2 * last.count() > len(last)


def _words(cells: pl.Series) -> float:
    return not is_numeric(cells)


def _is_comment(cells: Table) -> pl.Series:
    """A # starts a comment, unless it is part of a word beside others, as in family #12."""
    first = cells.frame.to_series()
    if not (marked := first.str.starts_with("#").fill_null(False)).any():
        return marked
    alone = cells.frame.select(pl.sum_horizontal(pl.all().is_not_null()) == 1).to_series()
    return marked & (alone | first.str.contains(r"^#+$|^##|\s"))


def _usual_width(cells: Table) -> int:
    rows = (row for row in cells.frame.head(TOP).rows() if not (row[0] or "").startswith("#"))
    return commonest([sum(cell is not None for cell in row) for row in rows])


def _recurs(cells: Table, row: int, columns: list[int]) -> bool:
    """A row whose cells come again below it is data."""
    texts, rest = [cells.frame[row, column] for column in columns], cells.frame[row + 1 :]
    return rest.select(pl.any_horizontal(pl.all().is_in(texts)).any()).item()
