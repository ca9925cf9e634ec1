"""Databases' dumps, which are too large to hold and have no quoting."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genehunch.errors import InputError
from genehunch.formats.delimited import scan
from genehunch.formats.source import STREAM_LIMIT, Source, blocks, name_of

T = TypeVar("T")
_PIECE = 2**19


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
    pieces = blocks(source, limit)
    for _, frame in parsed_blocks(pieces, columns, name_of(source), separator=separator, skip=skip):
        yield frame


def parsed_blocks(
    pieces: Iterator[bytes],
    columns: dict[int, tuple[str, Any]],
    origin: str,
    *,
    separator: str = "\t",
    skip: int = 0,
) -> Iterator[tuple[bytes, pl.DataFrame]]:
    """Each piece of whole lines, with the rows that `read_batches` gives for it."""
    schema = dict(columns.get(k, (f"_{k}", pl.String)) for k in range(max(columns) + 1))
    options = {"truncate_ragged_lines": True, "extra_columns": "ignore", "encoding": "utf8-lossy"}

    def parse() -> Iterator[tuple[bytes, pl.DataFrame]]:
        line = 1
        for block in ahead(pieces):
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
                    f"{origin} is damaged at or after line {line:,}: {cause}. "
                    "Download or export it again."
                ) from error
            yield block, frame.with_row_index("line", line)
            line += frame.height

    return ahead(parse())


def lines_at(block: bytes, rows: NDArray[np.integer]) -> list[bytes]:
    """Some lines of a block, counted from 0, without their line feeds."""
    content = np.frombuffer(block, np.uint8)
    # Small pieces stay in the processor's cache.
    pieces = range(0, len(content), _PIECE)
    ends = (at + np.flatnonzero(content[at : at + _PIECE] == ord("\n")) for at in pieces)
    bounds = np.concatenate([[-1], *ends, [len(content)]])
    spans = zip((bounds[rows] + 1).tolist(), bounds[rows + 1].tolist(), strict=True)
    return [block[start:end] for start, end in spans]


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def texts(**positions: int) -> dict[int, tuple[str, Any]]:
    """Text columns for `read_batches`, by their position from 0."""
    return {position: (name, pl.String) for name, position in positions.items()}
