"""How each place of the genome is handed down."""

import numpy as np
import polars as pl

from genehunch.knowledge.layers import Indices

AUTOSOME, X, Y, MITOCHONDRION = range(4)
_SHARED = {
    "GRCh38": {"X": (2_781_479, 155_701_383), "Y": (2_781_479, 56_887_903)},
    "GRCh37": {"X": (2_699_520, 154_931_044), "Y": (2_649_520, 59_034_050)},
}
"""Where the first pseudoautosomal region ends, and the second starts."""


def lineages(alleles: pl.DataFrame, build: str) -> Indices:
    """One of the four for each `chromosome` and `position`. The ends of X and Y are autosomal."""
    chromosome, position = alleles["chromosome"], alleles["position"]
    on_x, on_y = (
        (chromosome == name) & position.is_between(*inner, closed="none")
        for name, inner in _SHARED[build].items()
    )
    masks = [each.to_numpy() for each in (on_x, on_y, chromosome == "MT")]
    return np.select(masks, [X, Y, MITOCHONDRION], AUTOSOME).astype(np.int8)
