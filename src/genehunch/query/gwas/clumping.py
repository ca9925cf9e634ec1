"""Sorts a GWAS's variants into loci."""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.formats.gwas import columns
from genehunch.formats.gwas.variants import Variants
from genehunch.knowledge.layers import Floats, Indices
from genehunch.query.gwas.model import in_mhc

SIGNIFICANT, SUGGESTIVE = -np.log10(5e-8), 3
"""As minus the log10 of p. A table with any p above the second is whole summary statistics."""
MOST_LOCI, MOST_WEIGHED, LEAST_WEIGHT = 20_000, 100, 0.002
_NO_SET = ("-1", "0")


def as_loci(variants: Variants, window: int) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
    """Each locus's lead, with its `row` among the variants; the `signal` of a `Gwas`; and notes."""
    origin, notes = variants.others.origin, []
    rows = variants.frame.with_row_index("row")
    if rows["set"].count():
        rows = rows.filter(~pl.col("set").is_in(_NO_SET) | pl.col("set").is_null())
        if left := len(variants.frame) - len(rows):
            notes.append(f"{left:,} variants of {origin} are in no credible set, and do not count.")
    if rows.is_empty():
        raise InputError(f"No variant of {origin} is in a credible set.")
    if rows["pip"].count() and (blank := rows["pip"].null_count()):
        notes.append(f"{blank:,} variants of {origin} have no probability, and weigh nothing.")
    # Without linkage data, a variant's odds of being the cause go as one over its p-value.
    merit = rows["pip"].log10() if rows["pip"].count() else rows["log_p"]
    rows = rows.with_columns(merit=merit.fill_null(-np.inf if merit.count() else 0))
    if rows["locus"].count():
        _check_loci(variants)
        rows = rows.with_columns(lead=pl.when(pl.col("locus").is_null()).then("row"))
    elif merit.count() and not variants.others.find(*columns.INDEPENDENT):
        rows = _clumped(rows, window, _threshold(variants, notes))
        if rows["lead"].is_duplicated().any() and not rows["set"].count():
            notes.append(
                f"The variants of {origin} were clumped by distance: a lead is the strongest "
                "within the window. To keep signals apart, add a column `locus`."
            )
    else:
        rows = rows.with_columns(lead=pl.first("row").over("trait", "chromosome", "position"))
    rows = rows.sort("merit", descending=True, maintain_order=True)
    keys = ["trait", "locus", "set", "lead"]
    leads = rows.unique(keys, keep="first", maintain_order=True)
    if len(leads) > MOST_LOCI:
        raise InputError(
            f"{origin} has {len(leads):,} loci, and the limit is {MOST_LOCI:,}. Give only lead "
            "variants, or add each variant's p-value or its `locus`."
        )
    order = pl.col("chromosome").cast(pl.Int32, strict=False), "chromosome", "position", "row"
    leads = leads.sort(order, nulls_last=True).with_row_index("number")
    rows = rows.join(leads[[*keys, "number"]], keys, nulls_equal=True, maintain_order="left")
    return (
        _labelled(leads),
        _weighed(rows.unique(["number", "position"], keep="first", maintain_order=True)),
        notes,
    )


def _check_loci(variants: Variants) -> None:
    locus, chromosome = pl.col("locus"), pl.col("chromosome")
    strays = locus.is_not_null() & (chromosome != chromosome.first().over("trait", locus))
    variants.others.refuse(
        variants.frame.select(strays).to_series(),
        "names a locus that is also on another chromosome. Give each locus its own name.",
    )


def _threshold(variants: Variants, notes: list[str]) -> float:
    """The least merit of a lead."""
    log_p, origin = variants.frame["log_p"], variants.others.origin
    if variants.frame["pip"].count():
        return -np.inf if variants.frame["set"].count() else -2
    if not variants.is_cut and not (log_p < SUGGESTIVE).any():
        return -np.inf
    if not (log_p >= SIGNIFICANT).any():
        raise InputError(
            f"No variant of {origin} has p below 5e-8. To rank weaker signals, give their lead "
            "variants alone."
        )
    notes.append(f"Read {origin} as summary statistics: only a lead with p below 5e-8 counts.")
    return SIGNIFICANT


def _clumped(rows: pl.DataFrame, window: int, least: float) -> pl.DataFrame:
    """The variants within the window of a `lead`, each with the nearest."""
    parts = []
    for part in rows.sort("position", "row").partition_by("trait", "set", "chromosome"):
        # The MHC is one locus, so its variants stand together.
        squeezed = (
            pl.when(in_mhc())
            .then(pl.col("position").filter(in_mhc()).median())
            .otherwise("position")
        )
        places, merits = part.select(squeezed).to_series().to_numpy(), part["merit"].to_numpy()
        peaks = _peaks(places, merits, window)
        if len(peaks := peaks[merits[peaks] >= least]):
            nearest = peaks[np.searchsorted((places[peaks][1:] + places[peaks][:-1]) / 2, places)]
            near = np.abs(places - places[nearest]) <= window
            parts.append(part.with_columns(lead=part["row"][nearest]).filter(near))
    if not parts:
        raise InputError("No variant has a probability of 0.01 or more.")
    return pl.concat(parts)


def _peaks(places: Indices, merits: Floats, window: int) -> Indices:
    """Of sorted variants, those with no stronger one in the window. So a peak's slopes are none."""
    order = np.argsort(-merits, kind="stable")
    ranks = np.argsort(order)
    best = np.sort(order[np.unique(places[order] // window, return_index=True)[1]])
    starts = places.searchsorted(places[best] - window)
    ends = places.searchsorted(places[best] + window, "right")
    return best[[ranks[a:b].min() == ranks[k] for k, a, b in zip(best, starts, ends, strict=True)]]


def _weighed(rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` come strongest first."""
    merit, odds = pl.col("merit"), pl.col("odds")
    rows = rows.with_columns(odds=(10 ** (merit - merit.first().over("number"))).fill_nan(1))
    counts = (odds >= LEAST_WEIGHT) & (pl.int_range(pl.len()).over("number") < MOST_WEIGHED)
    rows = rows.with_columns(odds * counts)
    return rows.select(
        "number", "position", "log_p", "pip", weight=odds / odds.sum().over("number")
    )


def _labelled(leads: pl.DataFrame) -> pl.DataFrame:
    """A locus goes by its own name, or else by its lead's, with whatever tells it from another."""
    place, label = pl.format("chr{}:{}", "chromosome", "position"), pl.col("locus")
    leads = leads.with_columns(
        locus=pl.coalesce("locus", "name", place), trait=pl.col("trait").fill_null("")
    )
    if leads["trait"].n_unique() > 1:
        leads = leads.with_columns(locus=pl.format("{}: {}", "trait", label))
    for more in ("set " + pl.col("set"), place, pl.col("number") + 1):
        longer = pl.format("{} ({})", label, more).fill_null(label)
        leads = leads.with_columns(
            locus=pl.when(label.is_duplicated()).then(longer).otherwise(label)
        )
    return leads.select("locus", "trait", "chromosome", "position", "log_p", "row", mhc=in_mhc())
