"""Reads summary statistics of any size, by keeping only the lines with a small p-value."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from genehunch import progress
from genehunch.errors import InputError
from genehunch.formats.batches import lines_at, parsed_blocks, texts
from genehunch.formats.cells import read_cells
from genehunch.formats.delimited import single_spaced
from genehunch.formats.gwas import columns
from genehunch.formats.source import MB, Pasted, Source, blocks, name_of, read_head
from genehunch.formats.table import Table, as_numbers

FAINTEST = 4
"""Lines with p above ten to the minus this are passed over."""
MOST_LINES = 5_000_000
_LARGE = 20 * MB


def strong_lines(source: Source) -> Table | None:
    """The cells of a large table's header and strong lines. None for any other file."""
    head = read_head(source).rpartition("\n")[0]
    if len(head) < 2**15 or "\r" in head or not _is_large(source):
        return None
    cells = read_cells(Pasted(head))
    table = columns.under_header(cells)
    measures = table.find(*columns.P, *columns.LOG_P)
    if not measures or table.find(*columns.PIP, *columns.LOCUS, *columns.INDEPENDENT):
        return None
    tests, top = table.find(*columns.TEST)[:1], table.lines[0] - 1
    names = dict(zip(("p", "test"), [measures[0], *tests], strict=False))
    wanted = {role: _place(cells, table, name) for role, name in names.items()}
    pieces = (_plain(block, head, cells.separator) for block in blocks(source))
    parsed = parsed_blocks(
        pieces, texts(**wanted), name_of(source), separator=cells.separator, skip=top
    )
    kept, lines = [], [pl.int_range(1, top + 1, eager=True)]
    for block, rows in progress.track(parsed, "Reading summary statistics"):
        values = as_numbers(rows["p"].str.strip_chars() if _is_padded(rows["p"]) else rows["p"])
        strong = (
            values.abs() >= FAINTEST
            if table.find(*columns.LOG_P)[:1] == measures[:1]
            else values <= 10**-FAINTEST
        )
        for test in tests:
            strong &= rows["test"] == table.frame[test][0]
        at = strong.arg_true()
        kept.append(b"\n".join([*lines_at(block, at.to_numpy()), b""]))
        lines.append(rows["line"][at].cast(pl.Int64))
        if sum(map(len, lines)) > MOST_LINES:
            raise InputError(
                f"{name_of(source)} has more than {MOST_LINES:,} variants with p below "
                f"1e-{FAINTEST}, which is the limit. Give its lead variants."
            )
    header = _plain("\n".join([*head.split("\n")[:top], ""]).encode(), head, cells.separator)
    found = read_cells(Pasted(b"".join([header, *kept]).decode(errors="replace")))
    return replace(found, lines=pl.concat(lines)[found.lines - 1], origin=name_of(source))


def _is_large(source: Source) -> bool:
    return len(next(blocks(source, size=_LARGE), b"")) >= _LARGE


def _place(cells: Table, table: Table, name: str) -> int:
    """Where a named column stands in the file's lines, counted from 0."""
    values = table.frame[name]
    same = (column.name for column in cells.frame if column.tail(len(values)).equals(values))
    return int(next(same).split()[-1]) - 1


def _is_padded(text: pl.Series) -> bool:
    return text.head(100).str.contains(r"\s").any()


def _plain(block: bytes, head: str, separator: str) -> bytes:
    """Without R's quotes, or the spaces with which PLINK 1 lines its columns up."""
    block = block.replace(b'"', b"") if '"' in head else block
    if separator == " " and "  " in head:
        return single_spaced(block.decode(errors="replace")).encode()
    return block
