"""The user's own columns, which come back as they were given."""

from __future__ import annotations

import polars as pl

from genehunch.query.model import Candidates

_ABSENT = ("NA", "NaN", "nan")
_PLAIN = r"^-?(0|[1-9]\d*)(\.(\d*[1-9]|0))?((e[-+]?|E[-+])\d+)?$"
"""A number that loses nothing when it is written again, unlike 007, 1.10 or 0,40."""


def carrying(indices: pl.Series, loci: pl.Series | None, columns: pl.DataFrame) -> Candidates:
    """One row per gene and locus, with the text `columns`. A gene's several rows are joined."""
    own = [column for column in columns if column.count()]
    keys = [indices] if loci is None else [indices, loci]
    # By position, so that no name of the user's can be taken for one of ours.
    rows = pl.DataFrame({str(k): column for k, column in enumerate([*keys, *own])})
    by = rows.columns[: len(keys)]
    rows = rows.drop_nulls("0").unique().sort(pl.all())
    if rows.select(by).is_duplicated().any():
        cells = pl.exclude(by)
        joined = cells.fill_null("").str.join("; ")
        rows = rows.group_by(by, maintain_order=True).agg(
            pl.when(cells.n_unique() == 1).then(cells.first()).otherwise(joined)
        )
    carried = {column.name: typed(cells) for column, cells in zip(own, rows.drop(by), strict=True)}
    return Candidates(
        rows["0"], loci=None if loci is None else rows["1"], columns=pl.DataFrame(carried)
    )


def typed(text: pl.Series) -> pl.Series:
    """Numbers become numbers only if every one of them keeps every digit."""
    filled = text.filter(~text.is_in(_ABSENT))
    if filled.is_empty() or not filled.str.contains(_PLAIN).all():
        return text
    if filled.str.contains(r"^-?\d{1,15}$").all():
        return text.cast(pl.Int64, strict=False)
    again = filled.cast(pl.Float64).cast(pl.String)
    if filled.str.contains(r"^-?\d{16,}$").any() or not _digits(filled).equals(_digits(again)):
        return text
    return text.cast(pl.Float64, strict=False).fill_nan(None)


def _digits(numbers: pl.Series) -> pl.Series:
    return numbers.str.replace_all(r"[eE].*|[-.]", "").str.strip_chars("0")
