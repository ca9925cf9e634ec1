"""Gene x sample matrices: GCT, or a plain table with the genes in its first column."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.cells import read_cells
from genehunch.formats.header import named_by, under_header
from genehunch.formats.table import Table, counts_rows, is_numeric, is_unnamed

_GENES = r"(gene|ensembl|entrez|hgnc|symbol|name|id)+"


def read_matrix(given: Any) -> tuple[pl.DataFrame, list[str]]:
    """Read a profile.

    Returns
    -------
    matrix : polars.DataFrame
        `gene`, then a Float32 column for each sample, null where missing. Values are as written,
        and a gene may have several rows.
    notes : list of str
    """
    table = read_cells(given, lambda sheet: int(sum(map(is_numeric, sheet.frame)) > 1))
    is_gct = not table.headed and table.frame[0, 0] in ("#1.2", "#1.3")
    table = _gct(table) if is_gct else under_header(table, _GENES)
    frame = table.frame
    # GTEx lists genes of both sex chromosomes twice, with zeros on Y.
    table = table.filter(~frame.to_series().fill_null("_PAR_Y").str.ends_with("_PAR_Y"))
    labels = table.find(_GENES, "description")
    gene = frame.columns[0]
    if gene not in labels and is_numeric(frame[gene]):
        words = [name for name in frame.columns[1:2] if not is_numeric(frame[name])]
        gene = [*labels, *words * counts_rows(frame[gene]), gene][0]
    if gene not in labels and frame.height > 2 and counts_rows(frame[gene]):
        raise InputError(f"{table.origin} starts with row numbers. Put `gene` above its genes.")
    first = frame.to_series()
    numbered = is_unnamed(first.name) or counts_rows(first)
    others = [name for name in frame.columns[numbered:] if name != gene and name not in labels]
    samples = [name for name in others if is_numeric(frame[name])]
    if not samples:
        raise InputError(
            f"{table.origin} has no column of numbers. A profile has a row for each gene and a "
            "column for each sample."
        )
    columns = [table.frame[gene].alias("gene")]
    for name in samples:
        columns.append(table.numbers(name).cast(pl.Float32))
        table.refuse(columns[-1].is_infinite(), f"is infinite under {name!r}. Leave it empty.")
    notes = list(table.notes)
    if ignored := [name for name in others if name not in samples]:
        notes.append(f"Ignored columns of {table.origin} without numbers: {listing(ignored)}.")
    return pl.DataFrame(columns), notes


def _gct(table: Table) -> Table:
    """The second line counts rows and samples, then in GCT 1.3 their rows of annotations."""
    sizes = (
        [cell for cell in table.frame[1:2].transpose().to_series() if cell]
        if table.frame.height > 3
        else []
    )
    if len(sizes) < 2 or not all(size.isdecimal() for size in sizes):
        raise InputError(f"{table.origin} is not GCT: its second line must give its dimensions.")
    rows, samples, _, annotations = (*map(int, sizes), 0, 0)[:4]
    table = named_by(replace(table, frame=table.frame[2:], lines=table.lines[2:]), 0)
    table = table.filter(pl.int_range(table.frame.height, eager=True) >= annotations)
    if table.frame.height != rows or table.frame.width <= samples:
        raise InputError(
            f"{table.origin} states {rows:,} genes and {samples:,} samples, but has "
            f"{table.frame.height:,} rows and {table.frame.width:,} columns. Download it again, "
            "or correct its second line."
        )
    names = table.frame.columns
    return replace(table, frame=table.frame[[names[0], *names[len(names) - samples :]]])
