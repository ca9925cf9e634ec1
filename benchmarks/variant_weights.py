"""Fit how a gene's size and constraint bear on its mode of inheritance, and on its causes.

    python benchmarks/variant_weights.py

The modes are fitted on the embedded base: genes whose first disease has a recent OMIM number,
against genes without any. The share of loss is fitted on published patients with one variant, less
all genes that `families.py` reports on.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl
from patients import read_patients
from sklearn.linear_model import LogisticRegression

import genehunch
from genehunch.knowledge.store import EMBEDDED
from genehunch.study.variants import genes

RECENT = 615000
"""OMIM gave this number in 2013."""


def fit(values, outcomes, weights=None):
    model = LogisticRegression().fit(values[:, 1:], outcomes, weights)
    return np.r_[model.intercept_, model.coef_[0]].round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    knowledge = genehunch.load(EMBEDDED)
    values, pairs = genes.traits(knowledge), genes.known_modes(knowledge)
    ids = knowledge.table("diseases")["xrefs"].gather(pairs["term"]).list.join(" ")
    pairs = pairs.with_columns(number=ids.str.extract(r"OMIM:(\d+)").cast(int))
    pairs = pairs.filter(pl.min("number").over("index") >= RECENT)
    unknown, weights = np.flatnonzero(~knowledge.disease_genes[: knowledge.genes.size]), {}
    for mode in ("dominant", "recessive"):
        found = np.unique(pairs.filter(mode)["index"])
        outcomes = np.arange(len(unknown) + len(found)) >= len(unknown)
        weights[mode] = fit(values[np.r_[unknown, found]], outcomes)
    patients = read_patients(
        parser.parse_args().data,
        knowledge,
        20,
        (pl.col("stratum") == "cited").all().over("gene"),
        pl.col("allelic_state") == "heterozygous",
        pl.col("hgvs").str.contains(":p.", literal=True),
    )
    destroys = patients["hgvs"].str.contains(r"Ter|\?")
    weights["loss"] = fit(values[patients["index"]], destroys, patients["weight"])
    record = {
        "modes fitted on": "Genes whose first disease came to OMIM from 2013 on",
        "loss fitted on": "Published patients of Phenopacket Store",
        "weights": weights,
    }
    genes.FITTED.write_text(json.dumps(record, indent=1) + "\n")
    print(weights)


if __name__ == "__main__":
    main()
