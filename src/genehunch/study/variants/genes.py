"""What a gene's size, constraint and known diseases say of the variants that would matter in it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.diseases import ESTABLISHED
from genehunch.knowledge.layers import Floats, Indices

FITTED = Path(__file__).parent.parent.parent / "data" / "variants.json"
"""Written by `benchmarks/variant_weights.py`."""
HUMAN_TARGET = 500_000
"""The `size` of all human genes together."""
OTHER_MODE = 0.05
"""The chance that a gene with a known mode of inheritance acts by another."""
TEMPER = 0.75
"""The weight of how often a gene like it is found. The method's score has counted some of that."""
FRAMESHIFTS, PRIOR_VARIANTS = 0.5, 10
"""Their share among variants that destroy a gene; and how many variants outweigh its constraint."""


@cache
def fitted() -> dict[str, list[float]]:
    """For `dominant`, `recessive` and `loss`: a constant, and the weights of `traits`."""
    return json.loads(FITTED.read_text(encoding="utf-8"))["weights"]


def traits(knowledge: Knowledge) -> Floats:
    """Genes x a constant, log size, log LOEUF and missense z-score."""
    loeuf, z = knowledge.trait("loeuf", 1), knowledge.trait("missense_z", 0.5)
    size = knowledge.trait("expected_lof", 15) + 2
    return np.column_stack(
        [np.ones(len(z)), np.log(size), np.log(loeuf.clip(0.05, 2)), z.clip(-2, 6)]
    )


def known_modes(knowledge: Knowledge) -> pl.DataFrame:
    """Each disease `term` and its gene's `index`, with whether it is `dominant` and `recessive`."""
    diseases, records = knowledge.table("diseases"), knowledge.table("disease-genes")
    if diseases is None or records is None or "inheritance" not in diseases:
        flags = dict.fromkeys(("dominant", "recessive"), pl.Boolean)
        return pl.DataFrame(schema=dict.fromkeys(("term", "index"), pl.Int32) | flags)
    pairs = records.filter(tier=ESTABLISHED).select("term", "index")
    modes = diseases["inheritance"].gather(pairs["term"]).list
    pairs = pairs.with_columns(
        dominant=modes.contains("autosomal dominant"),
        recessive=modes.contains("autosomal recessive"),
    )
    # A group with both modes does not say which is this gene's, where another disease does.
    clear = pl.col("dominant") != pl.col("recessive")
    return pairs.filter(
        pl.col("dominant") | pl.col("recessive"), clear | ~clear.any().over("index")
    )


@dataclass(frozen=True, eq=False)
class GeneModel:
    """Arrays over the gene table.

    Attributes
    ----------
    size
        Each gene's share of the exome's mutations.
    loeuf, missense_z
        Its constraint.
    dominant, recessive
        The weight of each mode. They add up to 1, but for a gene new to disease to more or less, as
        genes like it have been found more or less often.
    loss
        The share of its dominant causes that destroy it.
    modes
        0 if its diseases' mode is not known; 1 dominant, 2 recessive, 3 both.
    """

    size: Floats
    loeuf: Floats
    missense_z: Floats
    dominant: Floats
    recessive: Floats
    loss: Floats
    modes: Indices

    @classmethod
    def of(cls, knowledge: Knowledge) -> GeneModel:
        values, weights = traits(knowledge), fitted()
        rates = np.array([np.exp(values @ weights[mode]) for mode in ("dominant", "recessive")])
        total = rates.sum(axis=0)
        known, pairs = np.zeros_like(rates), known_modes(knowledge)
        for row, mode in zip(known, ("dominant", "recessive"), strict=True):
            row[pairs.filter(mode)["index"].to_numpy()] = 1
        shares = rates / total
        stated = (1 - OTHER_MODE) * known / known.sum(axis=0).clip(min=1) + OTHER_MODE * shares
        shares = np.where(known.any(axis=0), stated, shares)
        is_new, often = ~knowledge.disease_genes, total**TEMPER
        if (ranked := is_new[: knowledge.genes.size]).any():
            shares *= np.where(is_new, often / often[: len(ranked)][ranked].mean(), 1)
        loss = _with_variants(
            1 / (1 + np.exp(-values @ weights["loss"])), knowledge.table("variants")
        )
        size, loeuf = np.exp(values[:, 1]) / HUMAN_TARGET, np.exp(values[:, 2])
        return cls(
            size,
            loeuf,
            values[:, 3],
            shares[0],
            shares[1],
            loss,
            (known[0] + 2 * known[1]).astype(np.int8),
        )


def _with_variants(expected: Floats, variants: pl.DataFrame | None) -> Floats:
    """The share of loss, as a gene's own pathogenic variants show it."""
    if variants is None:
        return expected
    growth = variants["alt"].str.len_bytes().cast(pl.Int64) - variants["ref"].str.len_bytes()
    index, shifts = variants["index"].to_numpy(), (growth % 3 != 0).to_numpy()
    counts, shifted = (np.bincount(index, each, len(expected)) for each in (None, shifts))
    seen = (shifted / FRAMESHIFTS + PRIOR_VARIANTS * expected) / (counts + PRIOR_VARIANTS)
    return seen.clip(0.02, 0.85)
