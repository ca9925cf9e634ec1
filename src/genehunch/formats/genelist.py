"""The headings of columns of genes."""

from __future__ import annotations

import polars as pl

from genehunch.formats.table import Known, Table, is_numeric

ENTREZ = r"(entrez|ncbi)(gene)?(ids?)?|gene(ids?|identifiers?)"
SYMBOLS = (
    r"(human|approved|official|hgnc|hugo|external)?(genes?|symbols?)+(names?|list|s)?|hgncname"
)
GENE_COLUMNS = (
    r"(gene)?hgnc(id)?",
    r"(gene)?(ensembl|ensg)(gene)?(ids?)?(grch38|version)?|genestableid",
    ENTREZ,
    SYMBOLS,
    r"uniprot(kb)?(id|accession)?",
)
"""Headings of a row's own gene. Stable identifiers come first, since symbols change."""
OTHER_GENES = (
    r"generefgene(withver)?",
    r"gene(ensgene|knowngene|ccdsgene|wgencode\w+)",
    r"(candidate|seed|known)(genes?|symbols?)+(names?|list)?|candidates?|seeds?",
    r"(mapped|nearest|closest|reported)(genes?|symbols?)+(names?|s)?",
)
"""Headings that count only without those: ANNOVAR's, then a role, and last a locus's gene."""
GENE_WORDS = "|".join((*GENE_COLUMNS, *OTHER_GENES))
WEIGHT = r"(seed|gene)?weights?"


def gene_headings(table: Table) -> list[str]:
    """The columns that are headed as the rows' genes."""
    found = (table.find(*GENE_COLUMNS), *map(table.find, OTHER_GENES))
    return next(filter(None, found), [])


def gene_share(cells: pl.Series, known: Known) -> float:
    """Distinct genes per filled cell. Most small numbers are Entrez ids, so they count little."""
    names = cells.head(1000).drop_nulls().str.extract(r"^([^,;|]+)").str.strip_chars()
    share = int(known(names.unique()).sum()) / max(len(names), 1)
    return share / 100 if is_numeric(names) else share
