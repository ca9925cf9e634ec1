"""Settles the databases' claims on each gene, with ClinVar's variants as the witness."""

import polars as pl

from genehunch.knowledge.diseases import (
    ESTABLISHED,
    FEATURE,
    PAIR,
    REPORTED,
    REPORTED_WEIGHT,
    WIDER,
)
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology, name_key
from genehunch.sources.support import FEW_CAUSES, Support

_TIERS = {
    "definitive": ESTABLISHED,
    "causal": ESTABLISHED,
    "feature": FEATURE,
    "listed": REPORTED,
    "related": REPORTED,
}
_WEIGHTS = {ESTABLISHED: 1.0, FEATURE: WIDER, REPORTED: REPORTED_WEIGHT}


def settled(
    claims: pl.DataFrame, ontology: Ontology, genes: Genes, support: Support | None
) -> pl.DataFrame:
    """The records of `Diseases`, from claims that have their `term` and `index`.

    A dispute removes a gene from the disease and its subtypes, unless another curator is
    definitive. A source that calls a gene a candidate overrules one that merely lists it.
    """
    claim = pl.col("claim")
    claims = pl.concat([claims.filter(claim != "omim"), _judged(claims, ontology, genes)])
    if support:
        claims = support.revised(claims)
        claims = pl.concat([claims, _named_after(claims, ontology, genes)], how="diagonal")
    claims = _less(claims, _disputed(claims, ontology), claim != "definitive")
    claims = _less(claims, claims.filter(claim="candidate"), claim == "listed")
    return (
        claims.select(
            *PAIR, "source", tier=claim.replace_strict(_TIERS, default=None, return_dtype=pl.Int8)
        )
        .drop_nulls("tier")
        .with_columns(weight=pl.col("tier").replace_strict(_WEIGHTS, return_dtype=pl.Float64))
    )


def _named_after(claims: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """Claims for diseases such as `RDH5-related retinopathy`, if the gene causes any disease."""
    causes = claims.filter(pl.col("claim").is_in(["causal", "definitive"]))["index"].unique()
    return (
        ontology.live.select(
            "term",
            symbol=pl.col("name").str.extract(r"^([A-Z][\w-]+?)[- ](?:related|associated|defici)"),
        )
        .join(genes.table[causes].select("symbol", index=causes), "symbol")
        .select(*PAIR, claim=pl.lit("causal"), source=pl.lit("the disease's name"))
    )


def _disputed(claims: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Each disputed gene with every disease that the dispute covers.

    Curators file disputes of a whole series under one numbered member, such as Brugada
    syndrome 1, so those cover the series.
    """
    disputes = claims.filter(claim="disputed").select(PAIR)
    names = ontology.table["keys"].list.first()
    row, parent = ontology.parents[disputes["term"].to_numpy()].nonzero()
    series = names[disputes["term"][row]].str.replace(r"^\d+ ", "") == names[parent]
    lifted = pl.DataFrame({"term": parent, "index": disputes["index"][row]}).filter(series)
    disputes = pl.concat([disputes, lifted.cast(pl.Int32)])
    row, below = ontology.descendants(disputes["term"]).nonzero()
    return pl.DataFrame({"term": below, "index": disputes["index"][row]}).cast(pl.Int32)


def _judged(claims: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """OMIM's claims as `causal` or `related`, since an entry lists its modifiers too.

    Of an entry's several genes, the causes are those that it is named after (CFTR was once `CF`)
    and those that a sound list of the disease or a parent holds. A list is sound if OMIM has at
    least a sixth of its genes. Where that leaves none, a few genes are all taken as causes.
    """
    omim = claims.filter(claim="omim").unique(["disease", "index"])
    words = ontology.words(omim["term"])
    symbols = genes.table[omim["index"]].select(
        pl.concat_list("symbol", pl.col("previous_symbols").fill_null([])).list.eval(
            name_key(pl.element())
        )
    )
    named = words.list.set_intersection(symbols.to_series()).list.len() > 0
    lists = claims.filter(pl.col("claim").is_in(["listed", "causal", "definitive"])).unique(PAIR)
    rolled = ontology.rolled_up(omim.select(PAIR).with_row_index("row").cast(pl.Int32))
    backing = (
        lists.join(rolled, PAIR, "left")
        .filter(
            (
                6 * pl.col("index").filter(pl.col("row").is_not_null()).n_unique()
                >= pl.col("index").n_unique()
            ).over("term")
        )
        .drop_nulls("row")
    )
    backed = pl.int_range(len(omim), eager=True, dtype=pl.Int32).is_in(backing["row"].implode())
    cause, size = pl.col("cause"), pl.len().over("disease")
    causal = cause | (~cause.any().over("disease") & (size <= FEW_CAUSES))
    return (
        omim.with_columns(cause=named | backed)
        .with_columns(claim=pl.when(causal).then(pl.lit("causal")).otherwise(pl.lit("related")))
        .drop("cause")
    )


def _less(claims: pl.DataFrame, pairs: pl.DataFrame, among: pl.Expr) -> pl.DataFrame:
    return pl.concat([claims.filter(~among), claims.filter(among).join(pairs, PAIR, "anti")])
