"""What the databases' tab-separated dumps have in common."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import HUMAN
from genehunch.formats.batches import read_batches
from genehunch.formats.source import read_head


def read_columns(path: Path, what: str, **columns: str) -> pl.DataFrame:
    """Stream some columns as text, by their names in the first line.

    Each keyword gives a column's new name and its names in the file, separated by `|`. A last
    `|` makes it optional.
    """
    header = [cell.strip('# "') for cell in read_head(path).partition("\n")[0].split("\t")]
    wanted: dict[int, tuple[str, Any]] = {}
    for name, choices in columns.items():
        found = [
            header.index(choice) for choice in choices.split("|") if choice and choice in header
        ]
        if not found and choices.endswith("|"):
            found = [len(header) + len(wanted)]  # Past the end of every row, so it is empty.
        if not found:
            raise InputError(
                f"{path.name} is not {what}: it has no column {choices.split('|')[0]!r}. "
                "Check the file and its format."
            )
        wanted[found[0]] = (name, pl.String)
    batches = (batch.drop("line") for batch in read_batches(path, wanted, skip=1))
    return gathered(
        (b.filter(pl.any_horizontal(pl.all().is_not_null())) for b in batches), path, what
    )


def gathered(parts: Iterable[pl.DataFrame], path: Path, what: str) -> pl.DataFrame:
    """The parts as one table, which must not be empty."""
    filled = [part for part in parts if part.height]
    if not filled:
        raise InputError(f"{path.name} is not {what}: it has no such row. Check the file.")
    return pl.concat(filled)


def of_species(batches: Iterable[pl.DataFrame], path: Path, taxon: int | None) -> pl.DataFrame:
    """The rows whose `taxon` is the wanted one, by default human. This passes over any header."""
    parts, others, taxon = [], set(), taxon or HUMAN
    for batch in batches:
        parts.append(batch.filter(taxon=str(taxon)).drop("taxon", "line"))
        others |= {word for word in batch["taxon"].unique().drop_nulls() if word.isdecimal()}
    if others and str(taxon) not in others:
        raise InputError(
            f"{path.name} has no row of taxon {taxon}, only of {listing(sorted(others))}. "
            "Choose the file for your species, or set the option taxon."
        )
    return gathered(parts, path, "a table of NCBI Gene")


def split(column: str) -> pl.Expr:
    """A cell of values separated by `|` as a list, which is empty for a blank or a dash."""
    values = pl.col(column).fill_null("").str.extract_all(r'[^|"]+')
    return values.list.filter(pl.element() != "-")
