"""Delimited text as a grid of cells, whatever its separator."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.source import MB

COLUMN_LIMIT = 100_000
_BASES = r"\d{1,3}(?:,\d{3})+"
_RANGE = rf"(?:arr\S* ?)?[\w.]+[:(] ?(?:{_BASES}|1) ?[-_\u2013] ?{_BASES}"
_GROUPED = rf"(?<![^,\s])(?:{_RANGE}|(?:chr)?(?:\d\d?|X|Y):{_BASES})\b[^,\s]*"
"""A cell of coordinates such as chr1:1,000-2,000, whose commas separate nothing."""


def split_text(text: str, origin: str, separator: str) -> tuple[pl.DataFrame, pl.Series]:
    """The cells, null where empty, and the line on which each row starts."""
    if separator == "," and re.search(_GROUPED, text[:MB]):
        text = re.sub(rf'("[^"]*")|({_GROUPED})', lambda m: m[1] or f'"{m[2]}"', text)
    if separator == " " and (text[0] == " " or any(gap in text for gap in ("\t", "  ", "\n "))):
        text = single_spaced(text)
    width = 1 + max(line.count(separator) for line in text[:MB].split("\n", 50)[:50])
    if width > 100:
        _check_shape(origin, width, text.count("\n"), len(text))
    if '"' not in text:
        # Polars is ten times faster than `csv`, but takes neither stray quotes nor longer rows.
        with suppress(pl.exceptions.PolarsError):
            schema = dict.fromkeys(column_names(width), pl.String)
            frame = scan(text.encode(), schema, separator).collect()
            padded = not text.isascii() or any(gap in text for gap in {" ", "\t"} - {separator})
            return trimmed(frame) if padded else frame, line_numbers(frame)
    lines, rows = split_rows(text, origin, separator)
    width = max(map(len, rows), default=0)
    _check_shape(origin, width, len(rows), len(text))
    columns = (
        pl.Series(name, [row[k] if k < len(row) else None for row in rows], pl.String)
        for k, name in enumerate(column_names(width))
    )
    return trimmed(pl.DataFrame(list(columns))), pl.Series(lines)


def split_rows(text: str, origin: str, separator: str) -> tuple[list[int], list[list[str]]]:
    """The line and the cells of each row, where cells may be quoted."""
    end = "\x1e"  # Only an open quote keeps this from being a row of its own.
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=True)
    lines, rows = [1], []
    with suppress(csv.Error):
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    if rows[-1:] != [[end]]:
        line = lines[-2] if rows and rows[-1] and rows[-1][-1].endswith(end) else lines[-1]
        raise InputError(
            f"Line {line:,} of {origin} has a cell that does not end. Close or remove its quote."
        )
    return lines[:-2], rows[:-1]


def scan(block: bytes, schema: dict[str, Any], separator: str, **options: Any) -> pl.LazyFrame:
    """Unquoted rows, with nulls where one is short."""
    return pl.scan_csv(
        block,
        has_header=False,
        separator=separator,
        quote_char=None,
        schema=schema,
        missing_columns="insert",
        **options,
    )


def trimmed(frame: pl.DataFrame) -> pl.DataFrame:
    """Cells without padding or no-break spaces, null where nothing is left."""
    cells = pl.all().str.replace_all("\N{NO-BREAK SPACE}", " ", literal=True).str.strip_chars()
    return frame.select(cells.replace("", None))


def line_numbers(frame: pl.DataFrame) -> pl.Series:
    return pl.int_range(1, frame.height + 1, eager=True)


def column_names(width: int) -> list[str]:
    return [f"column {k + 1}" for k in range(width)]


def commonest(counts: Sequence[int]) -> int:
    """The commonest count; of equals, the one nearest the end, away from any title."""
    return Counter(reversed(counts)).most_common(1)[0][0] if counts else 0


def single_spaced(text: str) -> str:
    """Aligned columns with one space between them. Quoted cells keep theirs."""
    lines = pl.Series([text]).str.replace_all(r'(?m)^[ \t]+|("[^"\n]*")', "$1")
    return lines.str.replace_all(r'("[^"\n]*"|[^ \t"]+)[ \t]+', "$1 ").item()


def separator_of(text: str) -> str:
    """The separator that splits the most rows alike."""
    head = text[:200_000]
    if '"' in head:
        head = re.sub(r'(?m)(?:^|(?<=[,;\s]))"(?:[^"]|"")*"', "x", head)
    lines = [line for line in head.split("\n", 200)[:200] if line.strip() and line[:2] != "# "]
    lines = [re.sub(_GROUPED, "x", line) if "," in line else line for line in lines]
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    counts = {mark: [line.count(mark) for line in lines] for mark in ";,|"}
    if not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in lines) and any(
        " " in line for line in lines
    ):
        del counts[","]  # Beside spaces, commas that all lie within numbers are part of those.
    counts[" "] = [len(re.findall(r"[^,;\s]\s+[^,;\s]", line)) for line in lines]
    agreeing = {mark: c.count(commonest(c)) for mark, c in counts.items() if commonest(c)}
    return max(agreeing, key=agreeing.__getitem__, default="\t")


def _check_shape(origin: str, width: int, height: int, size: int) -> None:
    if width > COLUMN_LIMIT:
        raise InputError(f"{origin} has more than {COLUMN_LIMIT:,} columns, which is the limit.")
    if width * height > 10 * max(size, MB):
        raise InputError(f"{origin} is not a table: its rows differ too much in length.")
