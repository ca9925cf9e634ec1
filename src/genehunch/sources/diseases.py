"""From databases' claims to each disease's tiers of genes, and the sets that methods learn from."""

from dataclasses import replace

import numpy as np
import polars as pl

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.diseases import (
    ESTABLISHED,
    PAIR,
    REPORTED,
    REPORTED_WEIGHT,
    Diseases,
    precedence,
)
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology
from genehunch.sources.claims import settled
from genehunch.sources.features import Shown
from genehunch.sources.genes import located
from genehunch.sources.loci import loci
from genehunch.sources.support import Support, one_gene_each

LARGEST_SET = 300
"""A group with more genes is too broad to learn from."""
NOT_HUMAN = "MONDO:0005583"
"""Mondo's branch for diseases of other animals."""


def hierarchy(named: pl.DataFrame, terms: pl.DataFrame | None) -> Ontology:
    """The ontology `terms`, with those of the `named` diseases that it lacks."""
    own = named.group_by(id="disease").agg(pl.col("name").min())
    if terms is not None:
        given = Ontology.from_terms(terms)
        new = own.filter(given.numbers(own["id"]).is_null())
        animals = given.under(NOT_HUMAN)
        terms = terms.filter(~pl.col("id").is_in(given.table["id"].gather(animals).implode()))
        own = pl.concat([terms, new], how="diagonal_relaxed")
    return Ontology.from_terms(own)


def gather(
    ontology: Ontology,
    genes: Genes,
    claims: pl.DataFrame,
    hits: list[pl.DataFrame],
    variants: pl.DataFrame | None,
    shown: Shown | None,
) -> tuple[Diseases, pl.DataFrame | None]:
    """File claims, GWAS hits and variants under the ontology; and give the variants as filed."""
    claims = claims.with_columns(
        located(genes, claims["gene"]), term=ontology.numbers(claims["disease"])
    ).drop_nulls(PAIR)
    modes = pl.DataFrame(schema={"term": pl.Int32, "mode": pl.String})
    common = modes["term"]
    if shown:
        ontology = shown.without_strays()
        shown = replace(shown, diseases=ontology)
        modes, common = shown.inheritance(), shown.twins["disease"]
    support = None
    if variants is not None:
        variants = one_gene_each(_filed(variants, ontology, genes), claims, genes)
        exempt = modes.filter(
            pl.col("mode").is_in(["autosomal recessive", "X-linked", "with anticipation"])
        )
        support = Support(
            variants.filter(pl.col("index") < genes.size), ontology, exempt["term"], common
        )
    records = [settled(claims, ontology, genes, support), *(loci(h, ontology, genes) for h in hits)]
    lists = dict(modes.group_by("term").agg(pl.col("mode").sort()).rows())
    inheritance = pl.Series([lists.get(k, []) for k in range(len(ontology))], dtype=pl.List(str))
    ontology = Ontology(ontology.table.with_columns(inheritance=inheritance))
    if shown:
        causes = records[0].filter(tier=ESTABLISHED).select(PAIR).unique()
        if support:
            causes = causes.join(support.unproven(claims).filter(count=0), PAIR, "anti")
        records.append(shown.records(causes, genes))
    return Diseases(ontology, _best(records)), variants


def summarise(
    diseases: Diseases, genes: Genes, *, merge: bool
) -> tuple[pl.DataFrame, Associations]:
    """The ontology's table with counts of `established` and `other` genes, and the training sets.

    A set holds a disease's established genes, and its reported ones unless they far outnumber
    those. With `merge`, broad groups are dropped, and diseases with the same genes become the one
    that has most records of its own.
    """
    table, tier = diseases.ontology.table, pl.col("tier")
    rolled = diseases.genes(np.arange(len(table)))
    counts = {
        name: np.bincount(rolled.filter(chosen)["disease"], minlength=len(table)).astype(np.int32)
        for name, chosen in (("established", tier == ESTABLISHED), ("other", tier != ESTABLISHED))
    }
    sound = (tier == ESTABLISHED) | ((tier == REPORTED) & (pl.col("weight") >= REPORTED_WEIGHT / 2))
    sets = (
        rolled.filter(sound)
        .group_by("disease")
        .agg(pl.col("index").sort(), own=(pl.col("term") == pl.col("disease")).sum())
        .sort("own", "disease", descending=[True, False])
    )
    if merge:
        sets = sets.filter(pl.col("index").list.len() <= LARGEST_SET).unique("index", keep="first")
    sets = sets.sort("disease")
    named = dict(zip(table["id"].gather(sets["disease"]), sets["index"].to_list(), strict=True))
    return table.with_columns(**counts), Associations.from_sets(named, genes.size)


def _filed(variants: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    ids = variants["diseases"].explode().drop_nulls().unique()
    term = pl.element().replace_strict(ids, ontology.numbers(ids), return_dtype=pl.Int32)
    terms = pl.col("diseases").list.eval(term.drop_nulls().unique().sort())
    filed = variants.with_columns(located(genes, variants["gene"]), terms=terms)
    return filed.drop_nulls("index").drop("gene", "diseases")


def _best(records: list[pl.DataFrame]) -> pl.DataFrame:
    best = pl.concat(records).sort(*PAIR, precedence(), -pl.col("weight"), "source")
    best = best.with_columns(pl.max("weight").over(PAIR))
    return best.unique(PAIR, keep="first", maintain_order=True)
