"""A table of text cells, and reading numbers and names out of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from genehunch.errors import InputError, listing

MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "<na>")
Known = Callable[[pl.Series], pl.Series]
"""Tells which names are genes, for a reader that must choose among columns or names."""


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text cells, null where empty, that remember where they came from.

    Attributes
    ----------
    lines
        Each row's line in the file, counted from 1.
    headed
        Whether the columns have the file's names. If not, they are `column 1` and so on.
    separator, padded
        Of delimited text: its separator, and the lines near the top that end in empty cells.
    remarks
        The titles and comments that were passed over.
    """

    frame: pl.DataFrame
    lines: pl.Series
    origin: str
    headed: bool = False
    notes: tuple[str, ...] = ()
    separator: str = "\t"
    padded: frozenset[int] = frozenset()
    remarks: str = ""

    def find(self, *patterns: str) -> list[str]:
        """The columns whose `plain` name matches a pattern, in the order of the patterns."""
        names = self.frame.columns if self.headed else []
        found = (name for p in patterns for name in names if re.fullmatch(p, _heading(name)))
        return list(dict.fromkeys(found))

    def filter(self, keep: pl.Series) -> Table:
        if keep.all():
            return self
        return replace(self, frame=self.frame.filter(keep), lines=self.lines.filter(keep))

    def taking(self, rows: pl.Series) -> Table:
        frame = pl.DataFrame([column[rows] for column in self.frame])
        return replace(self, frame=frame, lines=self.lines[rows])

    def noting(self, note: str) -> Table:
        return replace(self, notes=(*self.notes, note))

    def text_of(self, row: int, most: int = 80) -> str:
        """The start of a row, for a message."""
        return " ".join(cell for cell in self.frame.row(row)[:most] if cell)[:most]

    def refuse(self, wrong: pl.Series, problem: str) -> None:
        """Raise an error that names the first `wrong` row, if there is one."""
        if wrong.any() and len(self.lines):
            row = int(wrong.arg_true()[0])
            cells = f" ({self.text_of(row)})" if self.frame.width else ""
            raise InputError(f"Line {self.lines[row]:,} of {self.origin}{cells} {problem}")

    def with_one_spelling(self, column: str) -> Table:
        """Labels that differ only in case, width or a full stop become the first of them."""
        names = self.frame[column].unique(maintain_order=True)
        keys = names.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
        spellings = pl.DataFrame({"name": names, "key": keys})
        first = spellings.select(pl.first("name").over("key")).to_series()
        if (others := names.filter(names != first)).is_empty():
            return self
        frame = self.frame.with_columns(self.frame[column].replace(names, first))
        return replace(self, frame=frame).noting(
            f"Read as other spellings of labels under {column!r} of {self.origin}: "
            f"{listing(map(repr, others))}."
        )

    def numbers(self, column: str) -> pl.Series:
        """A column as floats, null where missing. Any other text is an error."""
        text = self.frame[column]
        values = as_numbers(text)
        if values.null_count() > text.null_count():
            self.refuse(
                values.is_null() & ~text.str.to_lowercase().is_in(MISSING),
                f"has no plain number under {column!r}. Write it like 1234.5, with no unit or "
                "thousands separator.",
            )
        return values.fill_nan(None)


def first_known(choices: Sequence[pl.Series], known: Known | None) -> pl.Series:
    """Row by row, the first of `choices` that is a gene, or else the last that is there."""
    if known is None or len(choices) == 1:
        return pl.select(pl.coalesce(choices)).to_series()
    fitting = [pl.when(known(names)).then(names) for names in choices]
    return pl.select(pl.coalesce(*fitting, *reversed(choices))).to_series()


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def _heading(name: str) -> str:
    """A heading that recurs has its column's number added, and still means the same."""
    return plain(re.sub(r" \(column \d+\)$", "", name))


def as_numbers(text: pl.Series) -> pl.Series:
    """Floats, null where a cell is no number. A comma is a decimal mark unless it may group."""
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count():
        return values
    text = text.str.replace("\N{MINUS SIGN}", "-", literal=True)
    commas = text.filter(text.str.contains(",", literal=True))
    if not commas.str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all():
        text = text.str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False)


def is_numeric(text: pl.Series) -> bool:
    """Whether most filled cells look like numbers."""
    text = text.drop_nulls().head(1000)
    if 2 * text.cast(pl.Float64, strict=False).is_finite().sum() > len(text):
        return True
    text = text.filter(~text.str.to_lowercase().is_in(MISSING))
    return 2 * text.str.contains(r"^[-+\u2212]?[.,]?\d[\d.,]*([eE][-+]?\d+)?$").sum() > len(text)


def is_unnamed(heading: str) -> bool:
    """Whether a column had no heading, as R, pandas and this package each put that."""
    return bool(re.fullmatch(r"column \d+|Unnamed: 0|X|\.\.\.1|index|Row\.names|rowname", heading))


def counts_rows(text: pl.Series) -> bool:
    """Whether a column only numbers the rows, as R and pandas write it."""
    cells = text.head(1000).to_list()
    return any(cells == [str(start + k) for k in range(len(cells))] for start in (0, 1))
