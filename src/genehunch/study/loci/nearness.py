"""How near a gene is to a locus's signal."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from genehunch.knowledge.layers import Floats
from genehunch.query.gwas.model import Gwas

CLOSE, NEUTRAL = 1_000, 100_000
"""Bases that are as good as none, and the distance that counts neither way."""
CODING = 10
"""The odds for a gene whose coding sequence holds the causal variant. It is an assumption."""
_LENDING = {"body": -0.6, "start": -0.4}


def nearness(gwas: Gwas, weights: Mapping[str, float]) -> Floats:
    """For each pair, the log of the mean odds over the locus's variants.

    The odds fall as a power of the distance to the gene's `body`, and of that to its `start`.
    """
    reaches = gwas.reaches
    odds = reaches["weight"].to_numpy() * np.where(reaches["coding"].to_numpy(), CODING, 1)
    for side in ("body", "start"):
        odds = odds * ((reaches[side].to_numpy() + CLOSE) / (NEUTRAL + CLOSE)) ** weights[side]
    return np.log(np.bincount(reaches["row"].to_numpy(), odds))


def shares(gwas: Gwas) -> Floats:
    """Each pair's share of its locus, by nearness alone. It favours the nearest gene strongly."""
    odds, numbers = np.exp(nearness(gwas, _LENDING)), gwas.pairs["number"].to_numpy()
    return odds / np.bincount(numbers, odds)[numbers]
