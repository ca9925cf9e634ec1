"""From databases' claims to each disease's tiers of genes, and the sets that methods learn from."""

import numpy as np
import polars as pl

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.diseases import ESTABLISHED, GWAS, REPORTED, Diseases
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology, name_key
from genehunch.sources.genes import located

_TIERS = {"definitive": ESTABLISHED, "causal": ESTABLISHED, "listed": REPORTED, "related": REPORTED}
_PAIR = ["term", "index"]
REPORTED_WEIGHT = 0.5
LARGEST_SET = 300
"""A group with more genes is too broad to learn from."""
FEW_CAUSES = 3
"""An OMIM entry with more genes than this is a common disease or a deletion."""
LOCUS_GAP = 100_000
"""GWAS hits this close belong to one locus."""
NOT_HUMAN = "MONDO:0005583"
"""Mondo's branch for diseases of other animals."""
MHC = ("6", 25_000_000, 34_000_000)


def gather(
    claims: pl.DataFrame, hits: list[pl.DataFrame], terms: pl.DataFrame | None, genes: Genes
) -> Diseases:
    """File claims and GWAS hits under the ontology `terms`, which gains the diseases it lacks."""
    named = claims if terms is not None else pl.concat([claims, *hits], how="diagonal")
    own = named.group_by(id="disease").agg(pl.col("name").min())
    if terms is not None:
        given = Ontology.from_terms(terms)
        new = own.filter(given.numbers(own["id"]).is_null())
        animals = given.descendants(given.numbers(pl.Series([NOT_HUMAN])).drop_nulls()).indices
        terms = terms.filter(~pl.col("id").is_in(given.table["id"].gather(animals).implode()))
        own = pl.concat([terms, new], how="diagonal_relaxed")
    ontology = Ontology.from_terms(own)
    records = [_settled(claims, ontology, genes), *(_loci(one, ontology, genes) for one in hits)]
    best = pl.concat(records).sort(*_PAIR, "tier", -pl.col("weight"), "source")
    return Diseases(ontology, best.unique(_PAIR, keep="first", maintain_order=True))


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


def _settled(claims: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """The records of `Diseases`, from the claims of `formats.databases.diseases`.

    A dispute removes a gene from the disease and its subtypes, unless another curator is
    definitive. A source that calls a gene a candidate overrules one that merely lists it.
    """
    claim = pl.col("claim")
    claims = claims.with_columns(
        located(genes, claims["gene"]), term=ontology.numbers(claims["disease"])
    ).drop_nulls(_PAIR)
    claims = _less(claims, _disputed(claims, ontology), claim != "definitive")
    claims = _less(claims, claims.filter(claim="candidate"), claim == "listed")
    others = claims.filter(claim != "omim")
    claims = pl.concat([others, _judged(claims, ontology, genes)])
    return (
        claims.select(
            *_PAIR, "source", tier=claim.replace_strict(_TIERS, default=None, return_dtype=pl.Int8)
        )
        .drop_nulls("tier")
        .with_columns(weight=pl.when(tier=ESTABLISHED).then(1.0).otherwise(REPORTED_WEIGHT))
    )


def _disputed(claims: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Each disputed gene with every disease that the dispute covers.

    Curators file disputes of a whole series under one numbered member, such as Brugada
    syndrome 1, so those cover the series.
    """
    disputes = claims.filter(claim="disputed").select(_PAIR)
    names = ontology.table["keys"].list.first()
    row, parent = ontology.parents[disputes["term"].to_numpy()].nonzero()
    series = names[disputes["term"][row]].str.replace(r"^\d+ ", "") == names[parent]
    lifted = pl.DataFrame({"term": parent, "index": disputes["index"][row]}).filter(series)
    disputes = pl.concat([disputes, lifted.cast(pl.Int32)])
    row, below = ontology.descendants(disputes["term"]).nonzero()
    return pl.DataFrame({"term": below, "index": disputes["index"][row]}).cast(pl.Int32)


def _loci(hits: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """Records of one gene for each replicated GWAS locus outside the MHC.

    A locus is replicated if two papers found it, or one with a replication sample. Each hit
    splits one vote among its reported genes and half a vote among its mapped genes. The weight
    rises from 0.22 at p = 5e-8 to that of a reported gene at p = 1e-100.
    """
    chromosome, position, term = pl.col("chromosome"), pl.col("position"), pl.col("term")
    names = ontology.table.with_row_index("term").filter(~pl.col("obsolete"))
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
            *_PAIR,
            source=pl.format("{}, p below 1e-{}", "source", pl.col("strength").floor().cast(int)),
            tier=pl.lit(GWAS, pl.Int8),
            weight=(pl.col("strength").log10() / 4).clip(upper_bound=REPORTED_WEIGHT).round(2),
        )
    )


def _judged(claims: pl.DataFrame, ontology: Ontology, genes: Genes) -> pl.DataFrame:
    """OMIM's claims as `causal` or `related`, since an entry lists its modifiers too.

    Of an entry's several genes, the causes are those that it is named after (CFTR was once `CF`)
    and those that a sound list of the disease or a parent holds. A list is sound if OMIM has at
    least a sixth of its genes. Where that leaves none, a few genes are all taken as causes.
    """
    omim = claims.filter(claim="omim").unique(["disease", "index"])
    words = ontology.table["keys"].gather(omim["term"]).list.join(" ").str.split(" ")
    symbols = genes.table[omim["index"]].select(
        pl.concat_list("symbol", pl.col("previous_symbols").fill_null([])).list.eval(
            name_key(pl.element())
        )
    )
    named = words.list.set_intersection(symbols.to_series()).list.len() > 0
    lists = claims.filter(pl.col("claim").is_in(["listed", "causal", "definitive"])).unique(_PAIR)
    row, above = ontology.ancestors(omim["term"]).nonzero()
    rolled = pl.DataFrame({"row": row, "term": above, "index": omim["index"][row]}).cast(pl.Int32)
    backing = (
        lists.join(rolled, _PAIR, "left")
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
    return pl.concat([claims.filter(~among), claims.filter(among).join(pairs, _PAIR, "anti")])
