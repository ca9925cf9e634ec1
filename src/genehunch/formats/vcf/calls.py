"""Samples' genotypes, from their cells.

Each function takes calls: rows of a sample's `cell`, the record's `format`, an `alt` allele and its
`number`, and the sample's `ploidy` there.
"""

from __future__ import annotations

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

MISSING = -1
FAILED = (pl.col("FT") != "PASS").fill_null(False)
COPY_NUMBER = pl.col("CN").cast(pl.Float64, strict=False)
"""Both read what `fields` gives."""


def copies(calls: pl.DataFrame) -> NDArray[np.int8]:
    """How many copies of the allele each call has, at most 2, or `MISSING`.

    A haploid call has two, as one homozygous does. A copy-number call goes by CN where its genotype
    does not say.
    """
    first = pl.col("cell").str.splitn(":", 2).struct[0]
    text = pl.when(pl.col("format").str.starts_with("GT")).then(first).otherwise(pl.lit("."))
    genotypes = calls.select(text.cast(pl.Categorical(pl.Categories.random()))).to_series()
    texts, number = genotypes.dtype.categories.to_series(), calls["number"].to_numpy()  # type: ignore[attr-defined]
    # Few genotypes occur, so each is parsed once.
    table = np.zeros((len(texts), number.max(initial=0) + 1), np.int8)
    for row, genotype in zip(table, texts, strict=True):
        called = re.findall(r"\d+|\.", genotype) or ["."]
        row[:] = MISSING * ("." in called)
        for allele in set(called) - {"."}:
            count = min(called.count(allele), 1) + (set(called) == {allele})
            row[int(allele) : int(allele) + 1] = count
    counted = table[genotypes.to_physical().to_numpy(), number]
    if len(rows := calls["alt"].str.contains(r"^<(DEL|DUP|CN)").arg_true()):
        counted[rows] = _by_copy_number(calls[rows], counted[rows], genotypes[rows])
    return counted


def details(calls: pl.DataFrame) -> pl.DataFrame:
    """Each call's `quality`, `depth`, `reads` of the allele, and whether it `failed` its FT.

    A phased one has a `phase` set, and the `side` of it that holds the allele.
    """
    number, genotype = pl.col("number"), pl.col("GT")

    def numbers(key: str) -> pl.Expr:
        return pl.col(key).str.split(",").cast(pl.List(pl.Float64), strict=False)

    both = genotype.str.contains(r"^[1-9]\d*/[1-9]\d*$")
    stated = pl.when(genotype.str.contains("|", literal=True) | both).then(genotype)
    phased = pl.coalesce(stated, pl.when(number == 1).then("PGT"))
    # Two alleles of one record lie on different copies, and phased calls without a set share one.
    phase = pl.when(both).then(pl.lit("own")).otherwise(pl.coalesce("PS", "PID", pl.lit("")))
    values = fields(calls, "GT", "GQ", "DP", "AD", "AO", "FT", "PS", "PGT", "PID")
    values = values.with_columns(calls["number"]).with_columns(
        numbers("AD"), numbers("AO"), phased=phased
    )
    # An AD of one number, as VarScan writes it, is no depth.
    counted = pl.when(pl.col("AD").list.len() > 1).then(pl.col("AD").list.sum())
    own = (pl.col(key).list.get(number - k, null_on_oob=True) for k, key in enumerate(("AD", "AO")))
    return values.select(
        quality=pl.col("GQ").cast(pl.Float64, strict=False).fill_nan(None),
        depth=pl.coalesce(counted, pl.col("DP").cast(pl.Float64, strict=False)),
        reads=pl.coalesce(own),
        failed=FAILED,
        phase=pl.when(pl.col("phased").is_not_null()).then(phase),
        side=pl.col("phased").str.extract(r"(\d+)$").cast(pl.Int64, strict=False) == number,
    )


def fields(calls: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The values of FORMAT keys, null where missing or left off the end."""
    layouts = {text: text.split(":") for text in calls["format"].unique()}
    stated = [key for key in keys if any(key in names for names in layouts.values())]
    blank = pl.Series(dtype=pl.String).clear(len(calls))
    found = dict.fromkeys(keys, blank)
    if stated:
        values = calls["cell"].str.split(":")
        for key in stated:
            places = {text: names.index(key) for text, names in layouts.items() if key in names}
            place = calls["format"].replace_strict(places, default=None, return_dtype=pl.Int64)
            value = values.list.get(place, null_on_oob=True)
            found[key] = value.zip_with((value != ".") & (value != ""), blank)
    return pl.DataFrame(found)


def _by_copy_number(
    calls: pl.DataFrame, counted: NDArray[np.int8], genotypes: pl.Series
) -> NDArray[np.int8]:
    change = (COPY_NUMBER - pl.col("ploidy")).round()
    alt, stated = pl.col("alt"), pl.lit(pl.Series(counted))
    lost = pl.when(~alt.str.starts_with("<DUP")).then((-change).clip(0, 2)).otherwise(0)
    gained = pl.when(~alt.str.contains("^<(DEL|CN0)")).then(change.clip(0, 1)).otherwise(0)
    # Callers write a lone 1 for a change on some copy, which says nothing of the other.
    haploid = ~pl.lit(genotypes.cast(pl.String)).str.contains("[/|]")
    by_genotype = pl.when(haploid).then(stated.clip(upper_bound=1)).otherwise(stated)
    by_number = pl.when(haploid | (stated == MISSING), change.is_not_null()).then(lost + gained)
    calls = calls.hstack(fields(calls, "CN"))
    return calls.select(pl.coalesce(by_number, by_genotype).cast(pl.Int8)).to_series().to_numpy()
