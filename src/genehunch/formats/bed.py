"""Regions in BED, and in tables with a chromosome, a start and an end."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.genelist import GENE_COLUMNS, OTHER_GENES
from genehunch.formats.header import below, first_row, named_row, under_header
from genehunch.formats.table import Known, Table, is_numeric

BUILD = r"((grch|hg|b|build)\d\d)?"
CHROMOSOME = rf"{BUILD}(chr|chrom|chromosome|chromosomename|seqnames?|contig){BUILD}"
_START, _END = (
    rf"{BUILD}(chrom|region|locus|pos|position)?({side})(bp|pos|position)?{BUILD}"
    for side in ("start|begin|from", "end|stop|to")
)
NAME = r"(locus|region)(name|id)?|name|id|label"
_PREAMBLE = r"^(track|browser)(\s|$)"
_CHROMOSOMES = r"(?i)^(chr(\d\w*|Un\w*|[XYM]\w*)|[1-9]|[12]\d|X|Y|MT?|NC_[\d.]+)$"


def as_intervals(cells: Table, known: Known) -> tuple[Table, pl.DataFrame] | None:
    """Read the cells as regions, or return None if they are a table of something else.

    BED counts from 0. A table with a header of its own counts from 1, unless it is named `.bed`.

    Returns
    -------
    others : Table
        The other columns. Its `remarks` have all that may name a genome build.
    intervals : polars.DataFrame
        For the same rows: `chromosome`, `start` and `end`, 1-based and closed, and `name`.
    """
    is_bed = ".bed" in cells.origin.lower()
    preamble = cells.frame.to_series().str.contains(_PREAMBLE).fill_null(False)
    body = cells.filter(~preamble)
    body = replace(
        body, frame=body.frame[[c.name for c in body.frame if c.count() or c.is_empty()]]
    )
    if body.frame.width < 3 and not is_bed:
        return None
    if not is_bed and not body.headed and named_row(body, CHROMOSOME) is None:
        table = below(body, first_row(body))
    else:
        table = under_header(body, CHROMOSOME, chromosome_share)
    if table.headed:
        found = [table.find(pattern) for pattern in (CHROMOSOME, _START, _END)]
        columns, names = [each[0] for each in found if each], table.find(NAME)[:1]
        fits = len(columns) == 3 and (is_bed or not table.find(*GENE_COLUMNS, *OTHER_GENES[:-1]))
        if fits and len(found[1]) > 1:
            raise InputError(
                f"{table.origin} has several starts: {listing(map(repr, found[1]))}. Keep one "
                "start and one end."
            )
    else:
        columns, names = table.frame.columns[:3], table.frame.columns[3:4]
        fits = len(columns) == 3 and (is_bed or _looks_like_bed(table.frame, known))
    if not fits or table.frame.is_empty():
        if is_bed or fits:
            raise InputError(
                f"There is no region in {table.origin}. A BED line needs a chromosome, a start "
                "and an end."
            )
        return None

    table = without_grouping(table, columns[1:])
    start, end = (table.numbers(name) for name in columns[1:])
    # A window around a position near the start of a chromosome begins below zero.
    whole = (start % 1 == 0) & (end % 1 == 0) & (end >= 0) & (end < 2**31)
    table.refuse(
        ~whole.fill_null(False) | table.frame[columns[0]].is_null(),
        "needs a chromosome, then a start and an end in whole bases.",
    )
    table.refuse(start > end, "starts after its end. Swap the two.")
    if is_bed or not table.headed or table.find("chromstart"):
        # An empty interval, the site of an insertion, stands for the base after it.
        start, end = start + 1, end.zip_with(end > start, start + 1)
    intervals = table.frame.select(
        chromosome=columns[0],
        start=start.clip(1).cast(pl.Int64),
        end=end.cast(pl.Int64),
        name=names[0] if names else pl.lit(None, pl.String),
    )
    tracks = (cells.text_of(row, 1000) for row in preamble.arg_true())
    remarks = " ".join([table.remarks, *tracks, *columns])
    return replace(table, frame=table.frame.drop(*columns, *names), remarks=remarks), intervals


def chromosome_share(cells: pl.Series) -> float:
    """The share of the cells that name a chromosome."""
    return int(cells.str.contains(_CHROMOSOMES).sum()) / max(len(cells), 1)


def _looks_like_bed(frame: pl.DataFrame, known: Known) -> bool:
    if not all(is_numeric(frame.to_series(k)) for k in (1, 2)):
        return False
    ids = frame.transpose().to_series() if frame.height == 1 else frame.to_series(2)
    if is_numeric(frame.to_series()) and known(ids).all():
        return False  # Entrez ids, as in 16,2175,2176, or beside row numbers and counts.
    return chromosome_share(frame.to_series()) > 0.5


def without_grouping(table: Table, columns: list[str]) -> Table:
    """Positions are whole, so a mark before each three digits can only group them."""
    grouped = pl.col(columns).str.contains(r"^\d{1,3}([,.'\s]\d{3})+$")
    digits = pl.col(columns).str.replace_all(r"\D", "")
    frame = table.frame.with_columns(pl.when(grouped).then(digits).otherwise(pl.col(columns)))
    return replace(table, frame=frame)
