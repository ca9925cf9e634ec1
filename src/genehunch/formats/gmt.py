"""Gene sets in GMT: a name, a description and the genes on each line."""

from __future__ import annotations

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.cells import read_cells
from genehunch.formats.delimited import split_rows
from genehunch.formats.source import LIST_LIMIT, Source, is_workbook, name_of, read_text


def read_gmt(source: Source, notes: list[str] | None = None) -> pl.DataFrame:
    """One row per set and gene, in the file's order: `set`, `description` and `gene`.

    Comments and sets with no gene have no row, and are named in `notes`. Sets that share a name
    gain their descriptions in brackets.
    """
    origin = name_of(source)
    if is_workbook(source):
        rows = read_cells(source).frame.select(pl.concat_list(pl.all())).to_series()
    else:
        text = read_text(source, LIST_LIMIT)
        # A spreadsheet saves a GMT with quotes, and as CSV with other separators.
        separator = "\t" if "\t" in text else max(",;", key=text.count)
        rows = (
            pl.Series(split_rows(text, origin, separator)[1], dtype=pl.List(pl.String))
            if '"' in text
            else pl.Series(text.split("\n")).str.split(separator)
        )
    cells = pl.col("cells").list
    lines = (
        rows.to_frame("cells")
        .with_row_index("row")
        .select(
            "row",
            set=cells.get(0, null_on_oob=True),
            description=cells.get(1, null_on_oob=True),
            gene=cells.slice(2),
        )
        .with_columns(pl.col("set", "description").fill_null("").str.strip_chars())
    )
    sets = (
        lines.filter(~pl.col("set").str.starts_with("#"))
        .explode("gene")
        .with_columns(pl.col("gene").str.strip_chars())
        .filter(pl.col("gene") != "")
    )
    if sets.is_empty():
        raise InputError(
            f"{origin} has no gene set. A GMT line holds a name, a description and the genes, "
            "separated by tabs."
        )
    if genes := sets.filter(set="")["gene"].head(1).to_list():
        raise InputError(f"In {origin}, the set that starts with {genes[0]} needs a name.")
    passed = lines.join(sets, "row", "anti").filter(pl.col("set") != "").sort("row")["set"]
    if notes is not None and len(passed):
        named = listing(map(repr, passed.str.head(80)))
        notes.append(f"Passed over comments, or sets without genes, in {origin}: {named}.")
    return _told_apart(sets, origin).drop("row")


def _told_apart(sets: pl.DataFrame, origin: str) -> pl.DataFrame:
    """Reactome gives some pathways one name, and only their descriptions differ."""
    lines = sets.group_by("row").agg(pl.first("set", "description"), "gene")
    lines = lines.filter(pl.col("set").is_duplicated())
    if lines.is_empty():
        return sets
    lines = lines.select("set", "description", pl.col("gene").list.unique().list.sort()).unique()
    if name := lines.filter(pl.struct("set", "description").is_duplicated())["set"].min():
        raise InputError(f"{origin} has different sets named {name!r}. Give each its own name.")
    shared = pl.col("set").is_in(lines.filter(pl.col("set").is_duplicated())["set"].implode())
    longer = pl.format("{} ({})", "set", "description")
    return sets.with_columns(set=pl.when(shared).then(longer).otherwise("set"))
