"""Kernel ridge regression on all of the evidence at once."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, issparse

from genehunch import progress
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.geometry import directions, steps, term_weights
from genehunch.knowledge.layers import Annotation, Floats, Indices, Network, Profile
from genehunch.knowledge.traits import traits

RIDGE = 100
MOST_CENTRES = 5_000
_BLOCK = 1024
Kernel = Callable[[Indices], Floats]
"""Some genes' likeness to the centres."""


def left_out_fits(evidence: Evidence, labels: Floats, weights: Floats, centres: Indices) -> Floats:
    """Each gene's fitted `labels`, as if its own had been left out.

    The fit is a weighted ridge regression on the kernel's functions at the `centres`. So time and
    memory grow only linearly with the genes.
    """
    centres = np.random.default_rng(0).permutation(centres)[:MOST_CENTRES]
    design = kernel_matrix(evidence, centres)
    blocks = np.array_split(design, -(-len(design) // _BLOCK))
    _whiten(blocks, design[centres], 0.01)
    parts = np.array_split(np.sqrt(weights, dtype=np.float32)[:, None], len(blocks))
    weighed = (block * part for block, part in zip(blocks, parts, strict=True))
    _whiten(blocks, np.asarray(sum(block.T @ block for block in weighed)), RIDGE)
    leverage = (weights * np.vecdot(design, design))[:, None]
    fits = design @ (design.T @ (labels * weights[:, None]).astype(np.float32))
    return (fits - leverage * labels) / (1 - leverage)


def kernel_matrix(evidence: Evidence, centres: Indices) -> Floats:
    """Genes x centres: the square of a sum over layers, so that two kinds of likeness multiply."""
    sample = np.linspace(0, evidence.size - 1, _BLOCK // 2).astype(int)
    total = np.ones((evidence.size, len(centres)), np.float32)
    for kernel, weight in progress.track(list(_kernels(evidence, centres)), "Comparing genes"):
        # Sparse layers give small cosines. Evening them out halfway did best.
        scale = np.float32(weight / 4 * np.sqrt(0.06 / max(kernel(sample).std(), 0.003)))
        for start in range(0, evidence.size, _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, evidence.size))
            total[start : start + _BLOCK] += scale * kernel(rows)
    return np.square(total, out=total)


def _kernels(evidence: Evidence, centres: Indices) -> Iterator[tuple[Kernel, float]]:
    from sklearn.preprocessing import normalize, scale

    def cosine(rows: Any) -> Kernel:
        rows = normalize(csr_array(rows) if issparse(rows) else rows).astype(np.float32)
        return partial(
            _product, rows, rows[centres].T.tocsr() if issparse(rows) else rows[centres].T
        )

    def gaussian(rows: Floats, sharpness: float) -> Kernel:
        from sklearn.metrics.pairwise import rbf_kernel

        return lambda genes: rbf_kernel(rows[genes], rows[centres], gamma=sharpness)

    for layer in evidence.layers:
        if isinstance(layer, Network):
            yield cosine(steps(layer) + 0.3 * eye_array(evidence.size)), 1
        elif isinstance(layer, Annotation):
            yield cosine(layer.matrix * term_weights(layer)[1]), 1
        elif isinstance(layer, Profile):
            points, levels = directions(layer), scale(layer.matrix.astype(float))
            yield cosine(points), 1
            yield gaussian(points, 1.5), 1
            yield gaussian(levels.astype(np.float32), 2 / levels.shape[1]), 1
    if (known := traits(evidence)).any():
        yield gaussian(known.T, 1 / 8), 3


def _product(rows: Any, columns: Any, genes: Indices) -> Floats:
    product = rows[genes] @ columns
    return product.toarray() if issparse(product) else product


def _whiten(blocks: list[Floats], square: Floats, ridge: float) -> None:
    """Multiply the blocks, in place, by an inverse root of `square` plus the ridge."""
    from scipy.linalg import cholesky, solve_triangular

    square = square.astype(float)
    square[np.diag_indices_from(square)] += ridge
    root = cholesky(square, lower=True, overwrite_a=True).astype(np.float32)
    for block in blocks:
        block[...] = solve_triangular(root, block.T, lower=True, check_finite=False).T
