"""A GWAS's variants, from any table that gives their positions."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import header
from genehunch.formats.bed import as_intervals, chromosome_share, without_grouping
from genehunch.formats.cells import read_cells
from genehunch.formats.gwas import columns
from genehunch.formats.gwas.statistics import strong_lines
from genehunch.formats.source import Source, name_of, read_head
from genehunch.formats.table import MISSING, Table, is_numeric

_CHROMOSOME = r"(?:chr)?(\d\d?|XY|X|Y|MT?|NC_\d+\.\d+)"
_BASES = r"(\d{1,3}(?:,\d{3})+|\d+)"
_ALLELES = r"(?:[:_/-]?[A-Z<*][^\s,;]*)"
_PLACE = rf"(?i)^{_CHROMOSOME}(?:[:_]\s*(?:g\.)?{_BASES}{_ALLELES}?|-(\d+)-{_ALLELES})$"
"""Such as chr1:1,000, 1:1000:A:G, chr1_1000_A_G, 1-1000-A-G and 1:g.1000A>G."""
_TYPED = rf"(?i)(?<![^\s,;])(?:{_CHROMOSOME}[:_]{_BASES}{_ALLELES}?|rs\d+)(?![^\s,;])"
_LONGEST_VARIANT, _LEAST_P = 100, 330


@dataclass(frozen=True, eq=False)
class Variants:
    """The rows of a GWAS's table that have a position.

    Attributes
    ----------
    frame
        `chromosome` as written and `position`; and, null unless given, the variant's `name`,
        `log_p` (minus the log10 of p), `pip`, and the texts `trait`, `locus` and `set`.
    others
        The columns that were not read, for the same rows. Its `remarks` have all that may name a
        genome build.
    is_cut
        Whether lines of large p-values were passed over.
    """

    frame: pl.DataFrame
    others: Table
    is_cut: bool = False


def read_variants(given: Any) -> Variants:
    """Read a path, `Pasted` text or a data frame."""
    if isinstance(given, Source) and _is_typed(head := read_head(given)) and len(head) < 2**16:
        names = pl.DataFrame({"variant": [found[0] for found in re.finditer(_TYPED, head)]})
        return as_variants(replace(read_cells(names), origin=name_of(given)))
    strong = strong_lines(given) if isinstance(given, Source) else None
    table = _headed(strong or read_cells(given, _merit))
    return replace(as_variants(table), is_cut=strong is not None)


def as_variants(table: Table) -> Variants:
    """Read a table that has its header."""
    for test in table.find(*columns.TEST)[:1]:
        # The variant's own test comes first, and those of covariates follow.
        table = table.filter(table.frame[test].eq_missing(table.frame[test].first()))
    table, places, used = _places(table)
    found = {
        role: table.find(*words)[:1]
        for role, words in {
            "name": columns.NAMES,
            "trait": columns.TRAIT,
            "locus": columns.LOCUS,
            "set": columns.SET,
        }.items()
    }
    absent = pl.lit(None, pl.String)
    texts = {role: _filled(table.frame[c[0]]) if c else absent for role, c in found.items()}
    pip, measures = table.find(*columns.PIP)[:1], table.find(*columns.P, *columns.LOG_P)[:1]
    frame = places.with_columns(
        **texts,
        log_p=_log_p(table, measures[0]) if measures else pl.lit(None, pl.Float64),
        pip=_shares(table, pip[0]) if pip else pl.lit(None, pl.Float64),
    )
    placed = frame["position"].is_not_null()
    if not placed.all() or frame.is_empty():
        table = _without_places(table, placed, frame["name"])
    others = table.frame.drop(*used, *found["locus"], *found["set"])
    remarks = " ".join([table.remarks, *used])
    return Variants(
        frame.filter(placed), replace(table, frame=others, remarks=remarks).filter(placed)
    )


def _is_typed(text: str) -> bool:
    """Whether it is a bare list of variants, however they are separated."""
    return bool(text.strip()) and not re.sub(_TYPED, "", text).strip(",; \t\n")


def _merit(sheet: Table) -> int:
    return int(header.named_row(sheet, columns.WORDS) is not None)


def _headed(cells: Table) -> Table:
    """The table under its own header, or under one that says what its columns must be."""
    if cells.headed or header.named_row(cells, columns.WORDS) is not None:
        table = columns.under_header(cells)
        if table.find("cred1") and table.find("prob1"):
            return _stacked(table)
        if table.find(*columns.POSITIONS) or not table.find(*columns.CHROMOSOMES):
            return table
    elif (
        cells.frame.head(header.TOP)
        .select(pl.any_horizontal(pl.all().str.contains(_PLACE).any()))
        .item()
    ):
        return header.under_header(cells)
    if found := as_intervals(cells, lambda names: names.is_null()):
        return _points(*found)
    table = columns.under_header(cells)
    for first, second in zip(table.frame, table.frame.get_columns()[1:], strict=False):
        if (
            not table.headed
            and chromosome_share(first) == 1
            and is_numeric(second)
            and chromosome_share(second) < 0.5
        ):
            named = table.frame.rename({first.name: "chromosome", second.name: "position"})
            return replace(table, frame=named, headed=True)
    return table


def _points(others: Table, spans: pl.DataFrame) -> Table:
    """Variants that were saved as regions."""
    if (spans["end"] - spans["start"] > _LONGEST_VARIANT).any():
        raise InputError(
            f"{others.origin} holds regions, not variants. Give the lead variants' positions, or "
            "give this file as `candidates=`."
        )
    points = spans.select("chromosome", pl.col("start").cast(pl.String).alias("position"), "name")
    return replace(others, frame=points.hstack(others.frame), headed=True)


def _stacked(table: Table) -> Table:
    """FINEMAP puts its credible sets side by side."""
    sets = [name for name in table.find(r"cred\d+") if f"prob{name[4:]}" in table.frame]
    frame = pl.concat(
        table.frame.select(variant=name, prob=f"prob{name[4:]}", cs=pl.lit(name[4:]))
        for name in sets
    )
    stacked = replace(table, frame=frame, lines=pl.concat([table.lines] * len(sets)), notes=())
    return stacked.filter(_filled(frame["variant"]).is_not_null())


def _places(table: Table) -> tuple[Table, pl.DataFrame, list[str]]:
    """Each row's `chromosome` and `position`, and the columns that said so."""
    chromosomes, positions = table.find(*columns.CHROMOSOMES), table.find(*columns.POSITIONS)
    table = without_grouping(table, positions)
    positions = [name for name in positions if is_numeric(table.frame[name])]
    if chromosomes and positions:
        rivals = [name for name in positions if name in table.find(columns.POSITIONS[0])]
        if len(rivals) > 1 and not table.find("hmpos"):
            raise InputError(
                f"{table.origin} has several positions: {listing(map(repr, rivals))}. Keep one."
            )
        bases, names = table.numbers(positions[0]), _filled(table.frame[chromosomes[0]])
        table.refuse(
            ~bases.is_between(1, 2**31) | (bases % 1 != 0), "needs a position in whole bases."
        )
        places = pl.DataFrame({"chromosome": names, "position": bases.cast(pl.Int64)})
        places = places.with_columns(pl.when(pl.col("chromosome").is_not_null()).then("position"))
        return table, places, [chromosomes[0], positions[0]]
    order = dict.fromkeys([*table.find(*columns.NAMES, *columns.POSITIONS), *table.frame.columns])
    best = max(order, key=lambda name: table.frame[name].head(1000).str.contains(_PLACE).sum())
    parts = table.frame[best].str.extract_groups(_PLACE).struct.unnest()
    digits = pl.coalesce("2", "3").str.replace_all(",", "").cast(pl.Int64, strict=False)
    return table, parts.select(chromosome="1", position=digits), [best]


def _without_places(table: Table, placed: pl.Series, names: pl.Series) -> Table:
    rows = (~placed).arg_true()
    named = listing([*(names[row] or table.text_of(row, 30) for row in rows[:10]), *rows[10:]])
    if placed.any():
        return table.noting(f"Left out of {table.origin}, for want of a position: {named}.")
    if table.frame.is_empty():
        raise InputError(f"There is no variant in {table.origin}, or none that is significant.")
    cells = table.frame.head(header.TOP)
    if cells.select(pl.any_horizontal(pl.all().str.contains(r"(?i)^rs\d+").any())).item():
        raise InputError(
            f"{table.origin} has rsIDs but no positions, which genehunch cannot look up offline. "
            "Add the columns `chromosome` and `position`, or write each like chr1:67240275."
        )
    raise InputError(
        f"There is no variant's position in {table.origin}. Write each like chr1:67240275, or "
        "give the columns `chromosome` and `position`. Give regions as `region=` or `candidates=`."
    )


def _filled(text: pl.Series) -> pl.Series:
    return text.set(text.str.to_lowercase().is_in([*MISSING, "#na", "nr"]).fill_null(False), None)


def _log_p(table: Table, column: str) -> pl.Series:
    values = table.numbers(column)
    if column in table.find(*columns.LOG_P):
        return values.abs()
    table.refuse(
        ~values.is_between(0, 1), f"has a p-value under {column!r} that is not from 0 to 1."
    )
    # A p-value such as 1e-400 is too small for a float, but its exponent is not.
    written = table.frame[column].str.extract(r"[1-9][\d.,]*[eE]-(\d+)$").cast(pl.Float64)
    return (-values.log10()).zip_with(values.ne_missing(0), written.fill_null(_LEAST_P))


def _shares(table: Table, column: str) -> pl.Series:
    values = table.numbers(column)
    table.refuse(
        ~values.is_between(0, 1.001), f"has a probability under {column!r} that is not from 0 to 1."
    )
    return values
