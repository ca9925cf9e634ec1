"""What the user should know of how a VCF was read, and of what was set aside."""

from __future__ import annotations

import polars as pl

from genehunch.errors import listing
from genehunch.formats.vcf.effects import PATHOGENIC
from genehunch.formats.vcf.header import MEASURES
from genehunch.query.exome.consequences import CONSEQUENCE, FAILED, FAILED_CALL, FREQUENCY
from genehunch.query.exome.family import Family
from genehunch.query.exome.model import described
from genehunch.query.exome.sieve import KEPT, Sieve
from genehunch.query.filters import COMMON


def on_reading(sieve: Sieve, origin: str, whose: str) -> list[str]:
    """The filters with their counts, the fields that were used, and what could not be judged."""
    header, counts, asked = sieve.header, sieve.counts, sieve.asked
    placed, unknown = sieve.consequences.placed, sieve.consequences.unknown
    limit = COMMON if asked.max_frequency is None else asked.max_frequency
    wanted = " or ".join(asked.words())
    steps = {
        CONSEQUENCE: f"are not {wanted}"
        if wanted
        else "alter no protein, splice site or small RNA",
        FREQUENCY: f"have a frequency above {limit:g}",
        FAILED: "failed FILTER",
        FAILED_CALL: "have a genotype that failed FT",
    }
    aside = "; ".join(f"{counts[step]:,} {words}" for step, words in steps.items() if counts[step])
    notes = [
        f"Of {sieve.glance.read:,} record(s) in {origin}, {counts[KEPT]:,} variant(s){whose} "
        "were weighed."
        + f" Of those in or near exons, these were set aside: {aside}."
        * bool(aside)
    ]
    if fields := [name for measure in MEASURES for name in header.fields(measure)]:
        notes.append(f"These fields of {origin} were used: {listing(fields, 30)}.")
    if not header.has_effects:
        how = (
            "Its variants were placed in the knowledge base's exons and splice sites, which cannot "
            "tell a missense or stop from a silent change, nor judge introns and untranslated ends."
            if sieve.places.has_exons
            else "The knowledge base has no exons, so every variant inside a gene counts alike."
        )
        notes.append(f"{origin} has no annotations of consequence. {how} Annotate it with VEP.")
    elif placed:
        notes.append(
            f"{placed:,} structural variants, or others that the annotations put in no "
            "gene, were matched to genes by position."
        )
    if not header.fields("frequency"):
        notes.append(
            f"{origin} has no population frequencies, so common variants could not be told from "
            "rare ones, except by their rs numbers. Annotate it with gnomAD's."
        )
    if unknown:
        notes.append(f"Annotated genes that were not found: {listing(sorted(unknown))}.")
    return notes + (sieve.places.locator.notes_on(sieve.glance.chromosomes) if placed else [])


def on_family(family: Family) -> list[str]:
    """Who was taken for whom."""
    if len(family.samples) < 2:
        return []
    patient, statuses = (
        family.members[0],
        {True: "affected", False: "unaffected", None: "status unknown"},
    )
    roles = {patient.father: "father, ", patient.mother: "mother, "}
    others = (
        f"{p.name} ({roles.get(p.name, '')}{statuses[p.affected]})" for p in family.members[1:]
    )
    sex = patient.sex or "sex unknown"
    return [f"The patient is {patient.name} ({sex}), beside {listing(others, 20)}."]


def on_aside(rows: pl.DataFrame, symbols: pl.Series, genes: pl.Series, what: str) -> list[str]:
    """Name the pathogenic variants among the `rows` that were set aside, and those of `genes`."""
    reason = pl.col("aside")
    # What only a doubt about its call removed matters most.
    order = reason.str.contains(f"{CONSEQUENCE}|{FREQUENCY}")
    rows = rows.with_columns(gene=symbols.gather(rows["index"])).sort(order, "gene", "position")
    notes = []
    if len(pathogenic := rows.filter(clinvar=PATHOGENIC)):
        named = pathogenic.select(pl.format("{} {} ({})", "gene", described(pathogenic), reason))
        notes.append(f"These pathogenic variants were left out: {listing(named.to_series(), 50)}.")
    if len(
        lost := rows.filter(pl.col("index").is_in(genes.implode())).unique(
            "gene", keep="first", maintain_order=True
        )
    ):
        named = lost.select(pl.format("{} ({})", "gene", reason))
        notes.append(
            f"These {what} have variants, but were left out: {listing(named.to_series(), 50)}."
        )
    return notes
