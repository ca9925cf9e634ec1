"""What an upload offers to choose from, and the upload as it is once that is chosen."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
from isal import igzip

from genehunch.errors import InputError
from genehunch.formats.cells import read_cells
from genehunch.formats.genelist import GENE_WORDS, gene_headings
from genehunch.formats.header import under_header
from genehunch.formats.source import MB, is_workbook
from genehunch.formats.table import Table
from genehunch.formats.workbook import read_sheets

PEEKED = 20 * MB
"""The page sends this much of a file ahead."""


def contents(path: Path, sheet: str) -> dict[str, Any]:
    """A VCF's `samples`, or else a table's `sheets` and the `columns` of the chosen one.

    The file may be only the start of one. Any fault is left for the ranking to report.
    """
    if (samples := _samples(path)) is not None:
        return {"samples": samples}
    found: dict[str, Any] = {}
    with suppress(InputError):
        found["sheets"] = list(read_sheets(path)) if is_workbook(path) else []
        choose(path, sheet)
        frame = _table(path).frame
        found["columns"] = [
            {"name": c.name, "example": c.drop_nulls().first()} for c in frame[:, :200]
        ]
    return found


def choose(path: Path, sheet: str, column: str = "") -> None:
    """Rewrite the upload as that one sheet, with `gene` above that one column."""
    if sheet:
        if sheet not in (sheets := read_sheets(path)):
            raise InputError(f"{path.name} has no sheet {sheet!r}. Choose again.")
        sheets[sheet].write_csv(path, separator="\t", include_header=False)
    if column:
        if column not in (table := _table(path)).frame:
            raise InputError(f"{path.name} has no column {column!r}. Choose again.")
        rivals = {name: f"{name} (not used)" for name in gene_headings(table) if name != column}
        genes = table.frame[column].alias(column if column in gene_headings(table) else "gene")
        pl.DataFrame([genes, *table.frame.drop(column).rename(rivals)]).write_csv(
            path, separator="\t"
        )


def _table(path: Path) -> Table:
    return under_header(read_cells(path), GENE_WORDS)


def _samples(path: Path) -> list[str] | None:
    """From the header, which is text in a BCF too. Unlike a reader, this takes a file cut short."""
    with path.open("rb") as file, suppress(EOFError, OSError):
        stream: Any = igzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file
        size = 0
        while size < PEEKED and re.match(rb"(\xef\xbb\xbf)?#|BCF", line := stream.readline(PEEKED)):
            size += len(line)
            if re.match(rb"(\xef\xbb\xbf)?#CHROM.*\sQUAL", line):
                return line.decode(errors="replace").rstrip("\r\n").split("\t")[9:]
    return None
