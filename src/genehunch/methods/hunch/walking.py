"""On one network alone, the model shares the ranking with the random walk."""

from __future__ import annotations

import numpy as np

from genehunch.knowledge.layers import Floats
from genehunch.methods.base import Query

BEHIND = 20
"""Places by which the model starts behind the walk."""


def fused(walked: Floats, modelled: Floats, query: Query) -> Floats:
    """The log of a sum of reciprocal ranks.

    The walk is better at the first few places, where a complex lacks one member, and so keeps
    them. The model is better further down, where it counts as much.
    """
    chances = 1 / (1 + _ahead(walked, query)) + 1 / (BEHIND + _ahead(modelled, query))
    return np.log(chances, dtype=np.float32)


def _ahead(scores: Floats, query: Query) -> Floats:
    rivals = np.sort(np.delete(scores, query.genes))
    return (len(rivals) - rivals.searchsorted(scores, "right")).astype(float)
