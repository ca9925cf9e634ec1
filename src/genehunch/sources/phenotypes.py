"""The tables of `knowledge.phenotypes.Phenotypes`."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genehunch.errors import InputError
from genehunch.knowledge.diseases import ESTABLISHED, PAIR, Diseases
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Indices
from genehunch.knowledge.ontology import Ontology
from genehunch.knowledge.phenotypes import UNSTATED
from genehunch.sources.features import LARGEST_GROUP, Shown
from genehunch.sources.genes import located

FULL = 25
"""A disease with fewer features is filled up to this many from its closest group."""
NAMESAKE = 0.8
"""The frequency of the feature that a disease, or a group that holds it, is named for."""
FEW_GENES = 3
"""A disease that HPO does not describe gets a profile if it has at most this many genes."""
NEIGHBOURS = 20
_INHERITANCE = "HP:0000005"
_FEATURE = ["disease", "feature"]


def phenotype_tables(
    rows: pl.DataFrame,
    shown: Shown,
    diseases: Diseases,
    genes: Genes,
    variants: pl.DataFrame | None,
) -> dict[str, pl.DataFrame]:
    """The tables, from rows of `disease`, its `term`, `gene`, `feature` and its counts.

    A disease keeps only the genes that are on record for it, so none that is disputed. One that
    comes without any takes its established genes. Features that it never shows are dropped.
    """
    ontology, rows = shown.phenotypes, rows.drop_nulls("term")
    pairs = _pairs(rows, diseases, genes)
    heads = pairs.select("disease", "term").unique()
    # One patient of one does not make a feature constant.
    counted = (pl.col("frequency") * pl.col("patients") + 0.8) / (pl.col("patients") + 2)
    stated = (
        rows.join(heads, "disease", "semi")
        .filter(pl.col("frequency").ne_missing(0), pl.col("feature").is_not_null())
        .group_by("disease", "term", "feature")
        .agg(pl.coalesce(counted, "frequency").max().alias("frequency"))
    )
    if stated.is_empty():
        raise InputError(
            "No row of [[phenotypes]] has a known term and a gene of [[associations]]."
        )
    groups = diseases.ontology.rolled_up(heads, to="group")
    named = groups.join(shown.twins.rename({"disease": "group"}), "group")
    traits = stated.filter(~pl.col("feature").is_in(ontology.under(_INHERITANCE).implode()))
    best_first = [
        stated.drop("term"),
        named.select(*_FEATURE, frequency=NAMESAKE),
        _borrowed(traits, groups, diseases.ontology),
    ]
    features = (
        pl.concat(best_first)
        .unique(_FEATURE, keep="first")
        .with_columns(pl.col("frequency").clip(0.01, 1).round(2).cast(pl.Float32))
        .sort(_FEATURE)
    )
    profiles = (
        _with_variants(pairs, variants, diseases.ontology)
        .sort("index")
        .group_by("disease", "term")
        .agg("established", "variants", genes="index")
        .join(features.group_by("disease").agg("frequency", terms="feature"), "disease")
        .sort("disease")
    )
    implied = implied_terms(features, ontology)
    counts = np.bincount(implied.indices, minlength=len(ontology)).astype(np.int32)
    return {
        "phenotypes": ontology.table.with_columns(diseases=counts),
        "profiles": profiles.select(
            pl.col("disease").alias("id"),
            diseases.ontology.table["name"].gather(profiles["term"]),
            *("genes", "terms", "frequency", "established", "variants"),
            neighbours=pl.Series(_neighbours(implied, counts)).arr.to_list(),
        ),
    }


def _pairs(rows: pl.DataFrame, diseases: Diseases, genes: Genes) -> pl.DataFrame:
    """Each `disease` and its `term`, with a gene's `index` and whether that is `established`."""
    causes = diseases.records.filter(tier=ESTABLISHED).select(PAIR)
    heads = rows.select("disease", "term", located(genes, rows["gene"])).unique()
    listed = heads.join(diseases.records, PAIR, "semi")
    bare = heads.filter(pl.col("index").is_null().all().over("disease")).drop("index")
    described = pl.concat([listed, bare.join(causes, "term")])
    rest = causes.join(described, "term", "anti").filter(pl.len().over("term") <= FEW_GENES)
    rest = rest.select(diseases.ontology.table["id"].gather(rest["term"]).alias("disease"), *PAIR)
    pairs = pl.concat([described, rest]).join(causes.with_columns(established=True), PAIR, "left")
    return pairs.with_columns(pl.col("established").fill_null(False))


def _borrowed(stated: pl.DataFrame, groups: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """For each thinly described disease, the commonest features of its smallest described group."""
    described = stated.group_by("term", "feature").agg(
        pl.col("frequency").fill_null(UNSTATED).clip(0, 1).max()
    )
    members = ontology.rolled_up(described.select("term").unique(), to="group")
    own, size = pl.col("own").fill_null(0), pl.col("size")
    largest = min(LARGEST_GROUP, described["term"].n_unique() / 10)
    closest = (
        groups.join(members.group_by("group").agg(size=pl.len()), "group")
        .join(stated.group_by("disease").agg(own=pl.len()), "disease", "left")
        .filter(own < FULL, size > (own > 0), size < largest)
        .sort("size", "group")
        .unique("disease", keep="first")
    )
    common = (
        members.join(closest, "group", "semi")
        .join(described, "term")
        .group_by("group", "feature")
        .agg(pl.sum("frequency").round(6))
    )
    return (
        closest.join(common, "group")
        .sort(-pl.col("frequency"), "feature")
        .filter(pl.int_range(pl.len()).over("disease") < FULL - own)
        .select(*_FEATURE, frequency=pl.col("frequency") / (size + 1))
    )


def _with_variants(
    pairs: pl.DataFrame, variants: pl.DataFrame | None, ontology: Ontology
) -> pl.DataFrame:
    """The pairs, with the number of pathogenic `variants` of the gene for the disease."""
    if variants is None:
        return pairs.with_columns(variants=0)
    filed = variants.select("variant", "index", term="terms").explode("term").drop_nulls()
    counts = ontology.rolled_up(filed).unique().group_by(PAIR).agg(variants=pl.len())
    return pairs.join(counts, PAIR, "left").with_columns(pl.col("variants").fill_null(0))


def implied_terms(features: pl.DataFrame, ontology: Ontology) -> csr_array:
    """Diseases x terms: the chance of showing the term, or any below it."""
    rarity = -np.log1p(-0.95 * features["frequency"].fill_null(UNSTATED).to_numpy().astype(float))
    rows = features["disease"].rle_id().to_numpy()
    owners = csr_array((rarity, (rows, np.arange(len(rows)))))
    implied = owners @ ontology.ancestors(features["feature"])
    implied.data = -np.expm1(-implied.data)
    return implied


def _neighbours(implied: csr_array, counts: Indices) -> Indices:
    """For each disease, the others that are closest by the cosine of their informative terms."""
    total = implied.shape[0]
    vectors = (implied * np.log(total / counts.clip(min=1))).tocsr().sqrt()
    vectors = (vectors / np.sqrt(vectors.power(2).sum(axis=1)).clip(min=1e-6)[:, None]).tocsr()
    nearest, most = [], min(NEIGHBOURS, total // 100)
    if not most:  # Among so few diseases, the closest need not be alike.
        return np.arange(total, dtype=np.int32)[:, None]
    for rows in np.array_split(np.arange(total), 1 + total // 500):
        # Rounded, so that every machine breaks ties alike.
        likeness = (vectors @ vectors[rows].T.toarray()).T.round(6) - np.arange(total) * 1e-12
        likeness[np.arange(len(rows)), rows] = 0
        best = np.argpartition(-likeness, most - 1, axis=1)[:, :most]
        order = np.argsort(-np.take_along_axis(likeness, best, 1), axis=1)
        nearest.append(np.take_along_axis(best, order, 1))
    return np.concatenate(nearest).astype(np.int32)
