"""The network and the features in the form that the model reads them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array

from genehunch.errors import InputError, listing
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import GO_TOPICS, Annotation, Floats, Indices, Mask, Network
from genehunch.methods.gcngp.options import GcngpOptions
from genehunch.methods.gcngp.walks import Walks
from genehunch.methods.shared.diffusion import normalised
from genehunch.methods.shared.similarity import unit_rows


@dataclass(frozen=True, eq=False)
class TermFeatures:
    """Each gene's terms before and after the first propagation, which has no weights to learn.

    `own` and `spread` are block-diagonal, (aspects x genes) x (aspects x terms), so that one
    product serves all aspects.
    """

    vocabulary: Indices
    own: csr_array
    spread: csr_array


@dataclass(frozen=True, eq=False)
class Graph:
    """What a model reads of the evidence. Nothing here depends on a label."""

    options: GcngpOptions
    network: Network
    aspects: tuple[Annotation, ...]
    others: tuple[Network, ...]

    @classmethod
    def of(cls, options: GcngpOptions, evidence: Evidence) -> Graph:
        network = evidence.network(options.network, prefer="confident")
        others = [layer for layer in evidence.of(Network) if layer is not network]
        aspects = _aspects(evidence.of(Annotation), options.aspects)
        return cls(options, network, aspects, tuple(others) if options.edge_features else ())

    @property
    def size(self) -> int:
        return len(self.network.covered)

    @cached_property
    def annotations(self) -> list[csr_array]:
        """Each aspect's gene x term matrix."""
        return [layer.matrix if self.options.ancestors else layer.direct for layer in self.aspects]

    @cached_property
    def covered(self) -> Mask:
        """Which genes have an edge or a term."""
        return np.logical_or.reduce([layer.covered for layer in (self.network, *self.aspects)])

    @cached_property
    def identity(self) -> csr_array:
        return eye_array(self.size, dtype=np.float32, format="csr")

    @property
    def looped(self) -> csr_array:
        """`A + I`."""
        return self.network.cached("looped", lambda: self.network.matrix + self.identity)

    @property
    def smoothing(self) -> csr_array:
        """`A + I`, normalised by degree."""
        return self.network.cached("looped, normalised", lambda: normalised(self.looped))

    @property
    def walks(self) -> Walks:
        return self.network.cached("walks", lambda: Walks(self.network.matrix))

    def vocabulary(self, genes: Sequence[Indices]) -> Indices:
        """The commonest terms of each aspect's `genes`: aspects x terms, padded with -1."""
        chosen = []
        for matrix, rows in zip(self.annotations, genes, strict=True):
            terms, counts = np.unique(matrix[rows].indices, return_counts=True)
            chosen.append(np.sort(terms[np.argsort(-counts, kind="stable")[: self.options.terms]]))
        length = max(1, *map(len, chosen))
        return np.stack([np.pad(row, (0, length - len(row)), constant_values=-1) for row in chosen])

    def features(self, vocabulary: Indices) -> TermFeatures:
        """The features over a vocabulary."""
        own, spread = [], []
        for matrix, terms in zip(self.annotations, vocabulary, strict=True):
            block = matrix[:, terms[terms >= 0]]
            block.resize(self.size, len(terms))
            own.append(block)
            reached = self._spread(block)
            spread.append(unit_rows(reached) if self.options.unit_rows else reached)
        return TermFeatures(
            vocabulary, block_diag(own, format="csr"), block_diag(spread, format="csr")
        )

    def _spread(self, terms: csr_array) -> csr_array:
        if self.options.mode == "gcn":
            return self.smoothing @ terms
        for _ in range(self.options.depth if self.options.mode == "or_all" else 1):
            terms = boolean_product(self.looped, terms)
        return terms

    @cached_property
    def edge_features(self) -> Floats:
        """For each entry of `looped`: its weight in each network, and each aspect's Jaccard."""
        edges = self.looped.tocoo()
        first, second = edges.coords
        columns = [edges.data, *(layer.matrix[first, second] for layer in self.others)]
        for matrix in self.annotations:
            # In parts, since a row is copied for each of its edges.
            parts = np.array_split(np.arange(edges.nnz), 1 + edges.nnz // 100_000)
            shared = np.concatenate(
                [(matrix[first[part]] * matrix[second[part]]).sum(axis=1) for part in parts]
            )
            counts = np.diff(matrix.indptr)
            columns.append(shared / np.maximum(1, counts[first] + counts[second] - shared))
        return np.column_stack(columns).astype(np.float32)


def boolean_product(looped: csr_array, terms: csr_array) -> csr_array:
    """1 where a gene or any of its neighbours has the term, whatever the edges weigh."""
    product = looped @ terms
    product.data[:] = 1
    return product


def _aspects(layers: list[Annotation], names: tuple[str, ...]) -> tuple[Annotation, ...]:
    choices = listing((layer.name for layer in layers), 50) or "none"
    known = {word for layer in layers for word in (layer.name, layer.topic)}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no annotation layer {listing(unknown)}. There are: {choices}.")
    if names:
        return tuple(layer for layer in layers if {layer.name, layer.topic} & set(names))
    if usual := tuple(layer for layer in layers if layer.own or layer.topic in GO_TOPICS):
        return usual
    raise InputError(
        "gcngp needs Gene Ontology annotations. Add some with `annotations=`, or name other "
        f"annotation layers with its option aspects=NAME,NAME. There are: {choices}."
    )
