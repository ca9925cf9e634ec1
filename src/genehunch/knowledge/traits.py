"""What is measured of each gene alone, on one scale."""

from __future__ import annotations

import numpy as np

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Profile

TRAITS = ("loeuf", "missense_z", "recessive", "expected_lof", "expression", "specificity")
INTOLERANT = 0.35
"""A gene with a LOEUF below this is said to tolerate little loss."""


def traits(evidence: Evidence) -> Floats:
    """`TRAITS` x genes, standardised; 0 where a value or a whole trait is missing."""

    def make() -> Floats:
        given = dict(evidence.traits)
        if "expected_lof" in given:
            given["expected_lof"] = np.log1p(given["expected_lof"])
        for layer in evidence.of(Profile, "expression")[:1]:
            measured = np.where(layer.covered, 1, np.nan)
            given["expression"] = layer.matrix.mean(axis=1) * measured
            given["specificity"] = layer.matrix.std(axis=1) * measured
        absent = np.full(evidence.size, np.nan)
        return np.array([standardised(given.get(name, absent)) for name in TRAITS], np.float32)

    return evidence.cached(traits, make)


def standardised(values: Floats) -> Floats:
    """Z-scores, bounded so that no outlier decides a rank, and 0 for a missing value."""
    known = values[np.isfinite(values)]
    if not len(known) or not known.std():
        return np.zeros(len(values), np.float32)
    return np.nan_to_num((values - known.mean()) / known.std()).clip(-3, 3).astype(np.float32)
