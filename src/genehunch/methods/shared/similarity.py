"""Networks of similar genes, made from annotations and profiles a block of rows at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from genehunch.knowledge.geometry import reciprocal, scaled
from genehunch.knowledge.layers import Annotation, Floats, Layer, Network

_BLOCK_CELLS = 2**21
_COMMON = 0.06
"""A column that this share of the rows holds is faster to multiply as a dense one."""

Blocks = Iterator[tuple[slice, Floats]]


def inner_products(rows: csr_array | Floats) -> Blocks:
    """Yield `rows @ rows.T` as dense blocks of a few megabytes, each with its slice of rows."""
    size = rows.shape[0]
    if isinstance(rows, np.ndarray):
        dense, rare = rows, csr_array((size, 0), dtype=rows.dtype)
    else:
        common = np.bincount(rows.indices, minlength=rows.shape[1]) > _COMMON * size
        dense, rare = rows[:, common].toarray(), rows[:, ~common]
    transposed = rare.T.tocsr()
    step = max(1, _BLOCK_CELLS // max(1, size))
    for start in range(0, size, step):
        part = slice(start, min(start + step, size))
        block = dense[part] @ dense.T
        if rare.nnz:
            block += (rare[part] @ transposed).toarray()
        yield part, block


def unit_rows(features: csr_array | Floats) -> csr_array | Floats:
    """The rows scaled to length 1; an empty row stays empty."""
    features = features.astype(np.float32)
    scale = reciprocal(np.sqrt((features * features).sum(axis=1)))
    return (
        features * scale[:, None] if isinstance(features, np.ndarray) else scaled(features, scale)
    )


def cosine_graph(features: csr_array | Floats, neighbours: int = 10) -> csr_array:
    """Link each row to the `neighbours` rows of highest positive cosine, weighted by it.

    Like every graph made here it is symmetric (an edge stays if either end chose it), with
    weights in (0, 1] and an empty diagonal. Ties go to the lower index.
    """
    return _strongest(inner_products(unit_rows(features)), neighbours)


def jaccard_graph(members: csr_array, neighbours: int = 10) -> csr_array:
    """Link each row to those with the highest share of common terms, `|a & b| / |a | b|`."""
    counts = np.diff(members.indptr).astype(np.float32)
    blocks = (
        (part, shared / np.maximum(counts[part, None] + counts - shared, 1))
        for part, shared in inner_products(members)
    )
    return _strongest(blocks, neighbours)


def correlation_graph(values: Floats, neighbours: int = 10) -> csr_array:
    """Link each row to those of highest absolute Pearson correlation. A flat row has no edge."""
    varies = np.ptp(values, axis=1, keepdims=True) > 0
    centred = (values - values.mean(axis=1, keepdims=True, dtype=float)) * varies
    blocks = inner_products(unit_rows(centred))
    return _strongest(((part, np.abs(block, out=block)) for part, block in blocks), neighbours)


def as_network(layer: Layer, neighbours: int = 10) -> Network:
    """Any layer as a network, made once: Jaccard for annotations, correlation for profiles."""
    if isinstance(layer, Network):
        return layer

    def make() -> Network:
        if isinstance(layer, Annotation):
            graph = jaccard_graph(layer.direct, neighbours)
        else:
            graph = correlation_graph(layer.matrix, neighbours)
        return Network(layer.name, graph, topic=layer.topic, own=layer.own)

    return layer.cached(("network", neighbours), make)


def nearest(blocks: Blocks, neighbours: int) -> csr_array:
    """Each row's `neighbours` largest positive similarities to the other rows."""
    parts = []
    for part, block in blocks:
        np.fill_diagonal(block[:, part], 0)
        width = block.shape[1]
        # The maxima of groups of columns bound the wanted values from below, at little cost.
        groups = min(width, 8 * neighbours)
        maxima = block[:, : width - width % groups].reshape(len(block), -1, groups).max(axis=1)
        bar = np.maximum(np.sort(maxima)[:, [-min(groups, neighbours)]], 1e-6)
        rows, columns = np.divmod(np.flatnonzero(block >= bar), width)
        weights = block[rows, columns]
        order = np.lexsort((-weights, rows))
        kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < neighbours]
        cells = (rows[kept].astype(np.int32), columns[kept].astype(np.int32))
        parts.append(csr_array((weights[kept], cells), shape=block.shape, dtype=np.float32))
    return vstack(parts, format="csr")


def _strongest(blocks: Blocks, neighbours: int) -> csr_array:
    chosen = nearest(blocks, neighbours).minimum(1)
    return chosen.maximum(chosen.T)
