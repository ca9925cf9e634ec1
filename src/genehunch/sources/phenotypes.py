"""The tables of `knowledge.phenotypes.Phenotypes`."""

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.knowledge.diseases import PAIR, Diseases
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology
from genehunch.sources.genes import located


def phenotype_tables(
    rows: pl.DataFrame, ontology: Ontology, diseases: Diseases, genes: Genes
) -> dict[str, pl.DataFrame]:
    """The tables, from rows of `disease`, its `term`, `gene`, `feature` and `frequency`.

    A disease keeps only the genes that are on record for it, so none that is disputed. Features
    that it never shows are dropped.
    """
    rows = rows.with_columns(located(genes, rows["gene"])).join(diseases.records, PAIR, "semi")
    features = (
        rows.filter(pl.col("frequency").ne_missing(0), pl.col("feature").is_not_null())
        .group_by("disease", "feature")
        .agg(pl.col("frequency").max().clip(0.01, 1).round(2).cast(pl.Float32))
        .sort("disease", "feature")
    )
    if features.is_empty():
        raise InputError(
            "No row of [[phenotypes]] has a known term and a gene of [[associations]]."
        )
    profiles = (
        rows.group_by("disease", "term")
        .agg(genes=pl.col("index").unique().sort())
        .join(features.group_by("disease").agg("frequency", terms="feature"), "disease")
        .sort("disease")
    )
    row, above = ontology.ancestors(features["feature"]).nonzero()
    pairs = pl.DataFrame({"disease": features["disease"].rle_id()[row], "above": above}).unique()
    counts = np.bincount(pairs["above"], minlength=len(ontology)).astype(np.int32)
    return {
        "phenotypes": ontology.table.with_columns(diseases=counts),
        "profiles": profiles.select(
            pl.col("disease").alias("id"),
            diseases.ontology.table["name"].gather(profiles["term"]),
            "genes",
            "terms",
            "frequency",
        ),
    }
