"""A patient's features as a table with a header, such as HPO's own annotations."""

from __future__ import annotations

import re

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.table import Table, counts_rows, is_unnamed

TERMS = (
    r"(hpo?|phenotyp(e|ic)|feature|term|symptom|finding)+s?(ids?|names?|labels?|codes?)?"
    r"|ids?|names?|labels?"
)
"""Headings of a column of ids or names."""
_PATIENTS = r"(patient|sample|proband|subject|individual|case|database|disease)(id|name)?"
_HARMLESS = (
    r"(ageof)?onset|age|sex|severity|modifiers?|date|sources?|references?|evidence|aspect"
    r"|biocuration|definition|category"
)
_ABSENT, _PRESENT = r"excluded|negated|absent|not", r"observed|present"
_YES, _NO = ["true", "yes", "y", "1", "x", "t"], ["false", "no", "n", "0", "f"]


def feature_lines(table: Table) -> list[tuple[int, str]]:
    """Each row's line, and the row as one would type it: its terms, and a word if it is absent.

    Columns that cannot be about presence are left out. Any other stays, to be understood or not.
    """
    for name in table.find(_PATIENTS):
        if table.frame[name].drop_nulls().n_unique() > 1:
            raise InputError(
                f"{table.origin} has several values under {name!r}: "
                f"{listing(table.frame[name].drop_nulls().unique().sort(), 3)}. Give one patient's."
            )
    cells = {}
    for column in table.frame.drop(table.find(_PATIENTS, _HARMLESS)):
        word, name = column.str.to_lowercase(), column.name
        if name in table.find(f"(is)?({_ABSENT}|{_PRESENT})"):
            yes, no = word.is_in(_YES), word.is_in(_NO)
            says_absent = name in table.find(f"(is)?({_ABSENT})")
            unclear = ~(yes | no).fill_null(says_absent)
            table.refuse(unclear, f"has neither yes nor no under {name!r}.")
            cells[name] = pl.select(pl.when(yes if says_absent else no).then(pl.lit("absent")))
        elif name in table.find("frequency"):
            never = word.str.contains(r"^(hp:0040285|excluded|0/\d+|0(\.0+)?%?)$")
            cells[name] = pl.select(pl.when(never).then(pl.lit("absent")))
        elif not (counts_rows(column) and (is_unnamed(name) or re.fullmatch("(?i)id|no|n", name))):
            cells[name] = column.to_frame()
    rows = zip(*(frame.to_series() for frame in cells.values()), strict=True)
    return [
        (line, "\t".join(filter(None, row))) for line, row in zip(table.lines, rows, strict=True)
    ]
