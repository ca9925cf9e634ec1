"""Gene Ontology annotations in GAF 2."""

from __future__ import annotations

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import read_batches, texts
from genehunch.formats.source import Source, name_of

_COLUMNS = texts(
    database=0, accession=1, gene=2, qualifier=3, term=4, evidence=6, aspect=8, taxon=12
)


def read_gaf(source: Source) -> tuple[pl.DataFrame, list[str]]:
    """Read the annotations that say something of a gene.

    Returns
    -------
    annotations : polars.DataFrame
        Distinct rows of `gene` (the symbol), `accession`, `term`, `aspect` (F, C or P), `evidence`
        and `taxon`, without negated rows and those of evidence ND, which states ignorance.
    notes : list of str
    """
    origin, parts, dropped = name_of(source), [], 0
    for batch in read_batches(source, _COLUMNS):
        rows = batch.filter(pl.col("database").str.contains(r"^\s*[^!\s]"))
        if wrong := rows.filter(~pl.col("aspect").fill_null("").is_in(list("FCP")))["line"].min():
            raise InputError(
                f"Line {wrong!s} of {origin} is not GAF, whose ninth tab-separated column is F, C "
                "or P. Download the file again."
            )
        negated = pl.col("qualifier").fill_null("").str.contains(r"(?i)(^|\|)\s*NOT\b")
        kept = rows.filter(~negated & pl.col("evidence").ne_missing("ND"))
        dropped += rows.height - kept.height
        taxon = pl.col("taxon").str.extract(r"(\d+)").cast(pl.Int64, strict=False)
        parts.append(kept.select("gene", "accession", "term", "aspect", "evidence", taxon))
    if not any(part.height for part in parts):
        raise InputError(f"{origin} has no annotations.")
    notes = [f"Dropped {dropped:,} rows of {origin} that say NOT or have no data (ND)."]
    return pl.concat(parts).unique(maintain_order=True), notes if dropped else []
