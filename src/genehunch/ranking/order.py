"""Ranks, in which ties share their mean."""

import numpy as np

from genehunch.knowledge.layers import Floats, Indices


def descending(values: Floats) -> tuple[Indices, Floats]:
    """The order from the highest value down, ties in index order, and the mean ranks along it."""
    order = np.argsort(-values)
    ordered = values[order]
    edges = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True][: len(order) + 1])
    sizes = np.diff(edges)
    if len(sizes) < len(order):
        # Two quick sorts beat one stable sort severalfold.
        order = np.sort(np.repeat(edges[:-1] << 32, sizes) | order) & 0xFFFFFFFF
    return order, np.repeat((edges[:-1] + 1 + edges[1:]) / 2, sizes)


def mean_ranks(values: Floats) -> Floats:
    """Each value's rank, from 1 for the highest."""
    order, along = descending(values)
    ranks = np.empty(len(values))
    ranks[order] = along
    return ranks


def ranks_among(values: Floats, rivals: Floats) -> Floats:
    """The rank that each value would have, if it alone joined the `rivals`."""
    ordered = np.sort(rivals)
    below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return 1 + len(ordered) - below / 2
