"""How likely each known disease is to be a patient's, given that one of them is."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats
from genehunch.knowledge.phenotypes import Phenotypes

FITTED = Path(__file__).parent.parent / "data" / "diagnoses.json"
"""Written by `benchmarks/phenotypes.py`."""
LISTED = 20


@cache
def fitted() -> dict[str, float]:
    """The weight of each of `evidence`."""
    return json.loads(FITTED.read_text(encoding="utf-8"))["weights"]


def evidence(
    knowledge: Knowledge, phenotypes: Phenotypes, terms: ArrayLike
) -> tuple[Floats, dict[str, Floats]]:
    """For each pair of a disease and a gene, its match, and all that its log odds rest on."""
    match, coverage, count = phenotypes.compare(terms)
    # Features come in clusters, so their evidence grows more slowly than their number.
    fit = {"match": match / np.sqrt(count), "coverage": np.log(coverage + 0.03)}
    return match, fit | knowledge.cached(_commonness, lambda: _commonness(knowledge, phenotypes))


def diagnoses(knowledge: Knowledge, phenotypes: Phenotypes, terms: ArrayLike) -> pl.DataFrame:
    """Each disease's `id` and `name`, a gene's `index`, their `match` and `share`, best first."""
    match, features = evidence(knowledge, phenotypes, terms)
    log_odds = sum(weight * features[name] for name, weight in fitted().items())
    odds, pairs = np.exp(log_odds - np.max(log_odds)), phenotypes.pairs
    table = phenotypes.profiles["id", "name"][pairs["disease"]]
    table = table.with_columns(pairs["index"], match=match.round(4), share=odds / odds.sum())
    return table.sort("share", descending=True, maintain_order=True)


def best_diseases(pairs: pl.DataFrame, symbols: pl.Series) -> pl.DataFrame:
    """The first few of `diagnoses`, with OMIM's and Orphanet's entries for one disease as one."""
    best = pairs.filter(pl.col("match") > 0).head(50 * LISTED)
    return (
        best.with_columns(genes=symbols[best["index"]])
        .group_by("name", maintain_order=True)
        .agg(
            pl.first("id"),
            pl.col("genes").unique(maintain_order=True),
            pl.sum("share"),
            pl.max("match"),
        )
        .sort("share", descending=True, maintain_order=True)
        .head(LISTED)
    )


def _commonness(knowledge: Knowledge, phenotypes: Phenotypes) -> dict[str, Floats]:
    """What says how often a pair is the diagnosis, whoever the patient is."""
    pairs = phenotypes.pairs
    index = pairs["index"].to_numpy()
    return {
        "pathogenic variants": np.log1p(pairs["variants"].to_numpy().astype(float)),
        "established": pairs["established"].to_numpy().astype(float),
        "diseases of the gene": np.log(np.bincount(index)[index]),
        "terms of the disease": np.log(phenotypes.sizes[pairs["disease"].to_numpy()]),
        "loeuf": knowledge.trait("loeuf", 1)[index],
    }
