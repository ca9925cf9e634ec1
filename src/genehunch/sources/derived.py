"""Layers and traits made from other evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, triu

from genehunch.errors import InputError, listing
from genehunch.knowledge.layers import Annotation, Floats, Layer, Network, mean_network

WEAKEST_COCITATION = 0.04
"""One shared paper on more than 25 genes makes no edge."""


def derive(how: str, name: str, parents: Sequence[Layer]) -> Network:
    """The network `name`, made from `parents` by one of `mean`, `cocitation` and `shared`."""
    recipes: dict[str, tuple[Callable[..., csr_array], list[type]]] = {
        "mean": (lambda *networks: mean_network(networks), [Network] * max(1, len(parents))),
        "cocitation": (_cocitation, [Annotation]),
        "shared": (_shared, [Network, Annotation]),
    }
    if how not in recipes:
        raise InputError(f"Layer {name} cannot derive {how!r}. Choose from {listing(recipes)}.")
    recipe, kinds = recipes[how]
    if [type(parent) for parent in parents] != kinds:
        wanted = listing(kind.__name__.lower() for kind in kinds)
        raise InputError(f"For {how}, `of` in layer {name} must name these kinds: {wanted}.")
    matrix = recipe(*(parent.matrix for parent in parents))
    if not matrix.nnz:
        raise InputError(f"Layer {name} has no edge. Check the layers that it is derived from.")
    matrix.data /= matrix.data.max()
    return Network(name, matrix.astype(np.float32))


def sized(layer: Layer, sizes: Sequence[int]) -> Layer:
    """An annotation with only the terms that hold from `sizes[0]` to `sizes[1]` genes."""
    if not sizes or not isinstance(layer, Annotation):
        return layer
    size = layer.matrix.sum(axis=0)
    kept = np.flatnonzero((size >= min(sizes)) & (size <= max(sizes)))
    return replace(
        layer,
        source=layer.matrix[:, kept],
        stated=None if layer.stated is None else layer.direct[:, kept],
        columns=None if layer.labels is None else layer.labels[kept],
    )


def halved(layer: Layer) -> Layer:
    """The layer with its values rounded to half precision."""
    matrix = layer.matrix.copy()
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    values[...] = values.astype(np.float16)
    return replace(layer, source=matrix)


def paper_traits(links: pl.DataFrame, size: int) -> dict[str, Floats]:
    """Each gene's count of `papers`, and its share of `recent_papers`.

    The share is `(r + 0.5) / (n + 2)`. `n` counts its papers on at most five genes, and `r` those
    of them in the newest fifth of all such papers.

    Parameters
    ----------
    links
        The gene's `index` and, as `term`, the paper's PubMed id, which rises with time.
    """
    paper = pl.col("term")
    links = links.select("index", paper.cast(pl.Int64, strict=False)).drop_nulls().unique()
    close = links.filter(pl.len().over("term") <= 5)
    recent = close.filter(paper > paper.unique().quantile(0.8))
    count, n, r = (np.bincount(rows["index"], minlength=size) for rows in (links, close, recent))
    return {"papers": count.astype(np.float32), "recent_papers": (r + 0.5) / (n + 2)}


def _cocitation(papers: csr_array) -> csr_array:
    """The square root of the sum, over two genes' shared papers, of 1 / (its other genes)."""
    share = diags_array(1 / np.maximum(papers.sum(axis=0) - 1, 1))
    links = triu(papers @ share @ papers.T, 1, format="csr")
    links.data = np.sqrt(links.data) * (links.data > WEAKEST_COCITATION)
    links.eliminate_zeros()
    return links + links.T


def _shared(network: csr_array, terms: csr_array) -> csr_array:
    """The edges whose two genes share a term."""
    return network * ((terms @ terms.T) > 0)
