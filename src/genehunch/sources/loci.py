"""A disease's GWAS loci, as records of one gene each."""

import polars as pl

from genehunch.knowledge.diseases import GWAS, PAIR, REPORTED_WEIGHT
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology, name_key

LOCUS_GAP = 100_000
"""GWAS hits this close belong to one locus."""
MHC = ("6", 25_000_000, 34_000_000)


def loci(hits: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """Records of one gene for each replicated GWAS locus outside the MHC.

    A locus is replicated if two papers found it, or one with a replication sample. Each hit
    splits one vote among its reported genes and half a vote among its mapped genes. The weight
    rises from 0.22 at p = 5e-8 to that of a reported gene at p = 1e-100.
    """
    chromosome, position, term = pl.col("chromosome"), pl.col("position"), pl.col("term")
    names = ontology.live
    names = names.select("term", "keys", main=pl.col("keys").list.first()).explode("keys")
    names = names.sort(pl.col("keys") != pl.col("main"), "term").unique("keys", keep="first")
    by_name = name_key(pl.col("name")).replace_strict(names["keys"], names["term"], default=None)
    hits = (
        hits.with_columns(term=ontology.numbers(hits["disease"]))
        .with_columns(term.fill_null(by_name).cast(pl.Int32))
        .filter(term.is_not_null(), ~((chromosome == MHC[0]) & position.is_between(*MHC[1:])))
        .sort("term", "chromosome", "position")
        .with_columns(new=position.diff().over("term", "chromosome").fill_null(2**40) > LOCUS_GAP)
        .with_columns(locus=pl.col("new").cum_sum())
        .filter(((pl.col("paper").n_unique() > 1) | pl.col("replication").any()).over("locus"))
    )
    votes = pl.concat(
        hits.select(
            "term",
            "locus",
            "strength",
            "source",
            gene=column,
            vote=vote / pl.col(column).list.len(),
        ).explode("gene")
        for column, vote in (("reported", 1.0), ("mapped", 0.5))
    )
    return (
        votes.with_columns(genes.indices(votes["gene"]))
        .drop_nulls("index")
        .group_by("term", "locus", "index", "source")
        .agg(pl.col("vote").sum().round(6), pl.col("strength").max())
        .sort("vote", "strength", "index", descending=[True, True, False])
        .unique("locus", keep="first")
        .select(
            *PAIR,
            source=pl.format("{}, p below 1e-{}", "source", pl.col("strength").floor().cast(int)),
            tier=pl.lit(GWAS, pl.Int8),
            weight=(pl.col("strength").log10() / 4).clip(upper_bound=REPORTED_WEIGHT).round(2),
        )
    )
