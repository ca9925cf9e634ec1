"""How well studied each gene is, so that chance can be judged among equals."""

import numpy as np

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Profile

MOST, FEWEST = 1000, 50
"""How many genes count as equally well studied, though at most a quarter of all."""


def study_effort(evidence: Evidence) -> Floats:
    """Papers per gene; without literature, its edges and annotations."""
    if "papers" in evidence.traits:
        return np.nan_to_num(evidence.traits["papers"])
    sparse = [layer.matrix for layer in evidence.layers if not isinstance(layer, Profile)]
    return sum((np.diff(matrix.indptr) for matrix in sparse), np.zeros(evidence.size))


def equals(evidence: Evidence, genes: Indices) -> Indices:
    """For each of `genes`, a row of the genes that are about as well studied, some repeated."""

    def ordered() -> tuple[Indices, Indices]:
        # Shuffled ties, or a gene's equals would be its alphabetical neighbours: its own family.
        order = np.lexsort((np.random.default_rng(0).random(evidence.size), study_effort(evidence)))
        return order, np.argsort(order)

    order, place = evidence.cached("equals", ordered)
    widest = max(1, min(MOST, evidence.size // 4))
    # Paper counts rise steeply at the top, where only the nearest few are a gene's equals.
    widths = np.clip(evidence.size - place[genes], min(FEWEST, widest), widest)[:, None]
    starts = np.clip(place[genes, None] - widths // 2, 0, evidence.size - widths)
    return order[starts + np.arange(widest) * widths // widest]
