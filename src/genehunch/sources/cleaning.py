"""Takes out of a database's rows what would pass for evidence, and is none."""

import polars as pl

from genehunch.knowledge.genes import IDENTIFIER, PREVIOUS, Genes

NEIGHBOURS = 250_000
"""Genes this close are of one locus."""


def without_aliases(members: pl.DataFrame, genes: Genes) -> pl.DataFrame:
    """The rows that name their gene for sure. Reactome's UL11 is a herpesvirus's, not RPL12.

    A former symbol counts only if the source never uses the gene's present one.
    """
    found = genes.match(members["gene"])
    sure = found["matched_by"] <= IDENTIFIER
    in_use = found["index"].is_in(found["index"].filter(sure).implode())
    return members.filter(sure | ((found["matched_by"] == PREVIOUS) & ~in_use))


def without_loci(links: pl.DataFrame, genes: Genes, hits: list[pl.DataFrame]) -> pl.DataFrame:
    """Gene-paper links, less the papers of the GWAS `hits` and others that list neighbours.

    Such a paper has five genes or more, of which a third lie next to another.
    """
    paper = pl.col("term").cast(pl.String)
    placed = genes.positions()[genes.indices(links["gene"])].with_columns(links["term"])
    gap = (pl.col("start") - pl.col("end").shift()).over("term", "chromosome")
    lists = (
        placed.drop_nulls()
        .sort("term", "chromosome", "start")
        .with_columns(near=(gap < NEIGHBOURS).fill_null(False))
        .group_by("term")
        .agg(pl.len(), pl.sum("near"))
        .filter(pl.col("len") >= 5, 3 * pl.col("near") >= pl.col("len"))
    )
    unwanted = pl.concat([lists.select(paper).to_series(), *(table["paper"] for table in hits)])
    return links.filter(~paper.is_in(unwanted.implode()))
