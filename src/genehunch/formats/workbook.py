"""The sheets of an Excel or LibreOffice workbook."""

from __future__ import annotations

import io
import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal
from zipfile import BadZipFile, ZipFile

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.source import Source, name_of, not_text, read_bytes

CELL_LIMIT = 20_000_000
"""Cells between a sheet's first and last filled ones, all of which the reader keeps in memory."""


def read_sheets(source: Source) -> dict[str, pl.DataFrame]:
    """Each visible sheet that holds anything, as text from its first row on."""
    import fastexcel

    content, origin = read_bytes(source), name_of(source)
    if "WordDocument".encode("utf-16-le") in content and not content.startswith(b"PK"):
        raise not_text(origin, "a Word document")
    try:
        if content.startswith(b"PK"):
            _check_extent(content, origin)
        with ThreadPoolExecutor() as pool:
            texts, numbers = pool.map(partial(_visible, content), ("string", "float"))
        return {name: _with_all_digits(text, numbers[name]) for name, text in texts.items()}
    except (fastexcel.FastExcelError, BadZipFile, zlib.error) as error:
        raise InputError(f"{origin} is not a readable workbook. Save it again as .xlsx.") from error


def _visible(content: bytes, kind: Literal["string", "float"]) -> dict[str, pl.DataFrame]:
    import fastexcel

    book = fastexcel.read_excel(content)
    sheets = (
        book.load_sheet(n, header_row=None, skip_rows=0, dtypes=kind) for n in book.sheet_names
    )
    return {s.name: s.to_polars() for s in sheets if s.visible == "visible" and s.width}


def _with_all_digits(text: pl.DataFrame, floats: pl.DataFrame) -> pl.DataFrame:
    """As text, the reader rounds a number to nine decimals, which makes 3.2e-12 into 0."""
    return text.with_columns(
        pl.when(cells.cast(pl.Float64, strict=False) != numbers)
        .then(numbers.cast(pl.String))
        .otherwise(cells)
        .alias(cells.name)
        for cells, numbers in zip(text, floats, strict=True)
    )


def _check_extent(content: bytes, origin: str) -> None:
    """One stray cell in a far corner would make the reader abort the whole process."""
    with ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            sheet = pl.Series([archive.read(name).decode(errors="replace")])
            cells = sheet.str.extract_all(r'<c r="[A-Z]{1,3}\d{1,7}"[^>/]*>').explode().drop_nulls()
            columns = cells.str.slice(6, 3).unique().str.extract("([A-Z]+)")
            letters = max(columns, key=lambda letters: (len(letters), letters), default="")
            width = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            last = cells.tail(1).str.extract(r"(\d+)").cast(pl.Int64).sum()
            if width * last > CELL_LIMIT:
                raise InputError(
                    f"A sheet of {origin} reaches to {letters}{last}, past the "
                    f"limit of {CELL_LIMIT:,} cells. Delete stray cells, or save the table as CSV."
                )
