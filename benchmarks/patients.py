"""Published patients of Phenopacket Store, for the benchmarks of phenotypes and of families."""

import numpy as np
import polars as pl

FOLDS = 5
STRATA = {"known": "Known for their disease", "other": "Known for another", "new": "New to disease"}


def read_patients(data, knowledge, most, *conditions):
    """Up to `most` for each gene and stratum, with the gene's `index`, its `fold` and a `weight`.

    The weights make a mean over patients one over genes.
    """
    path = data / "patients" / "patients.tsv.gz"
    table = pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)
    table = table.with_columns(knowledge.genes.indices(table["entrez_id"]))
    table = table.drop_nulls(["observed", "index"]).filter(True, *conditions)
    table = table.sample(fraction=1, shuffle=True, seed=0)
    table = table.filter(pl.int_range(pl.len()).over("gene", "stratum") < most)
    folds = np.random.default_rng(0).integers(FOLDS, size=knowledge.genes.size)
    return table.with_columns(
        pl.col("observed").str.split(";"),
        fold=folds[table["index"].to_numpy()],
        weight=1 / pl.len().over("gene", "stratum"),
    )


def within(scores, gene, tops):
    """The chance that the gene is among the first few, with ties broken at random."""
    ahead, level = (scores > scores[gene]).sum(), (scores == scores[gene]).sum()
    return np.clip((np.array(tops) - ahead) / level, 0, 1)


def mean_over_genes(patients, values):
    """As text, with its 95% bootstrap interval."""
    means = patients.select("gene", value=np.array(values, float)).group_by("gene").mean()
    means = means.sort("gene")["value"].to_numpy()
    drawn = np.random.default_rng(0).choice(means, (2000, len(means))).mean(axis=1)
    low, high = np.quantile(drawn, [0.025, 0.975])
    return f"{means.mean():.2f} ({low:.2f}-{high:.2f})"
