"""Tables of genes and a number, whose heading says what kind of number it is."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.table import Table, is_numeric


class Measure(Enum):
    """What a column holds. Of several in one table, the first here is read."""

    POPS = "PoPS scores"
    BAYES = "Bayes factors"
    LOG10_BAYES = "base-10 logarithms of Bayes factors"
    LOG_BAYES = "natural logarithms of Bayes factors"
    P = "p-values"
    LOG_P = "base-10 logarithms of p-values"
    ADJUSTED_P = "p-values adjusted for the false discovery rate"
    UPPER_Z = "z-scores, of which only high ones count"
    Z = "z-scores, of either sign"
    LOG_FOLD = "base-2 logarithms of fold changes, up or down"
    FOLD = "fold changes, up or down"
    SCORE = "scores of no known scale, where higher is better"


class Design(Enum):
    """What kind of study a table comes from, as far as its columns show."""

    ASSOCIATION = "a test of association"
    GWAS = "a gene-level GWAS"
    EXPRESSION = "differential expression"


_P, _BAYES, _FOLD = r"p( ?val(ue)?s?)?", r"(bf|bayes ?factors?)", r"(fc|fold ?changes?)"
_HEADINGS = {
    Measure.POPS: r"pops( ?score)?",
    Measure.LOG10_BAYES: rf"log ?10 ?{_BAYES}",
    Measure.LOG_BAYES: rf"(log|ln|l) ?a?{_BAYES}",
    Measure.BAYES: _BAYES,
    Measure.ADJUSTED_P: rf"{_P} ?adj(ust(ed)?)?|adj(usted)? ?{_P}|fdr|q( ?val(ue)?s?)?",
    Measure.LOG_P: rf"(neg(ative)?|minus|m|n)? ?log ?(10)? ?{_P}",
    Measure.P: rf"{_P}( joint| multi)?",
    Measure.UPPER_Z: r"zstat",
    Measure.Z: r"z( ?(scores?|values?))?",
    Measure.LOG_FOLD: rf"(log ?2?|l2?) ?{_FOLD}",
    Measure.FOLD: _FOLD,
    Measure.SCORE: r"scores?",
}
"""A heading is of the first measure that fits it: `adj p` is no plain p-value."""
_ADVICE = "Head one column `p`, `padj`, `log10p`, `z`, `log2FC`, `FC`, `BF` or `score`."


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Gene `names` and their `values`, which are never missing, from one `column`."""

    names: pl.Series
    values: pl.Series
    column: str
    measure: Measure
    design: Design
    origin: str
    notes: tuple[str, ...]


def as_scores(table: Table) -> ScoreTable:
    """The most telling column of a table that has its genes in the first."""
    found = _measures(table)
    if not found:
        numbers = [repr(column.name) for column in table.frame[:, 1:] if is_numeric(column)]
        problem = (
            f"It is not clear what {listing(numbers, 5)} of {table.origin} holds."
            if table.headed and numbers
            else f"{table.origin} has no headed column of numbers beside its genes."
        )
        raise InputError(f"{problem} {_ADVICE}")
    measure = next(measure for measure in Measure if measure in found)
    column, *others = found[measure]
    if others:
        raise InputError(
            f"{table.origin} has several columns of {measure.value}: "
            f"{listing(map(repr, found[measure]))}. Keep the one that you mean."
        )
    values = _checked(table, column, measure)
    if not values.count():
        raise InputError(f"The column {column!r} of {table.origin} has no number.")
    design = Design.ASSOCIATION
    if found.keys() & {Measure.LOG_FOLD, Measure.FOLD} or table.find("basemean|logcpm|aveexpr"):
        design = Design.EXPRESSION
    elif found.keys() & {Measure.POPS, Measure.UPPER_Z} or table.find("nsnps"):
        design = Design.GWAS
    names = table.frame.to_series().filter(values.is_not_null())
    return ScoreTable(
        names, values.drop_nulls(), column, measure, design, table.origin, table.notes
    )


def _measures(table: Table) -> dict[Measure, list[str]]:
    """Each measure's columns: those named just so, or else those with a longer name."""
    exact: dict[Measure, list[str]] = {}
    within: dict[Measure, list[str]] = {}
    for column in table.frame[:, 1:] if table.headed else ():
        name = " ".join(re.findall(r"[a-z\d]+", column.name.lower()))
        for measure, heading in _HEADINGS.items():
            if re.search(rf"\b({heading})\b", name):
                if re.fullmatch(heading, name):
                    exact.setdefault(measure, []).append(column.name)
                elif is_numeric(column):
                    within.setdefault(measure, []).append(column.name)
                break
    return within | exact


def _checked(table: Table, column: str, measure: Measure) -> pl.Series:
    # R prints a p-value past its precision as "< 2.2e-16".
    bare = table.frame.with_columns(table.frame[column].str.strip_chars_start("< "))
    is_p = measure in (Measure.P, Measure.ADJUSTED_P)
    values = (replace(table, frame=bare) if is_p else table).numbers(column)
    mixed = measure is Measure.LOG_P and (values > 0).any()
    wrong = {
        "a p-value outside 0 to 1": is_p and (values < 0) | (values > 1),
        "a negative Bayes factor": measure is Measure.BAYES and values < 0,
        "a negative value among positive ones": mixed and values < 0,
        # Some tools write a halving as -2, but only a logarithm gives -0.5.
        "a fold change that can only be a logarithm": measure is Measure.FOLD
        and values.is_between(-1, 0, closed="none"),
    }
    for problem, rows in wrong.items():
        if isinstance(rows, pl.Series):
            table.refuse(rows, f"has {problem} under {column!r}. {_ADVICE}")
    return values
