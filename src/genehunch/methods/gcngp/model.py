"""The networks of all aspects, side by side in one set of tensors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from genehunch.knowledge.layers import Floats, Indices
from genehunch.methods.gcngp.aggregation import Hop, neighbour_maximum
from genehunch.methods.gcngp.graph import Graph, TermFeatures
from genehunch.methods.shared.neural import Device, Sparse, glorot


@dataclass(frozen=True, eq=False)
class Model:
    """One network per aspect. They share the passes over the graph, and no weight.

    Attributes
    ----------
    weights
        By name, each with the aspects as its first axis. Activations are genes x aspects x units.
    vectors
        The node2vec embedding, if it is used.
    """

    graph: Graph
    features: TermFeatures
    vectors: Floats | None
    weights: dict[str, Tensor]

    @property
    def device(self) -> torch.device:
        return self.weights["head"].device

    def initialise(
        self, priors: Floats, generator: torch.Generator, device: Device = "cpu"
    ) -> None:
        """Fill `weights` so that the classes start at their prior probabilities."""
        options, aspects = self.graph.options, len(self.graph.aspects)
        terms, width = self.features.vocabulary.shape[1], options.width
        shapes = {
            "own": (terms, width),
            "layer 1": (terms, width),
            "head": (2 * width, len(priors)),
        }
        shapes |= {f"layer {layer}": (width, width) for layer in range(2, options.depth + 1)}
        if options.edge_features:
            shapes["gate"] = (self.graph.edge_features.shape[1], 1)
        for name, shape in shapes.items():
            self.weights[name] = glorot((aspects, *shape), generator, device)
            self.weights[f"{name} bias"] = torch.zeros(
                aspects, shape[1], device=device, requires_grad=True
            )
        if self.vectors is not None:
            self.weights["node2vec"] = glorot(
                (aspects, self.vectors.shape[1], width), generator, device
            )
        with torch.no_grad():
            # After so few steps, a random start would still be noise in the scores.
            self.weights["head"].zero_()
            self.weights["head bias"] += self.tensor(np.log(priors, dtype=np.float32))

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def hidden(self, genes: Indices, embedded: Indices) -> tuple[Tensor, Tensor]:
        """What the softmax reads for `genes`, and the embeddings of the genes in `embedded`.

        Each layer is computed only for the genes that the next one reads. The embedding is the
        last layer but one, or the only one.
        """
        options, nothing = self.graph.options, embedded[:0]
        # From the last layer back: the genes that each must compute, and the hops between them.
        needed = [np.union1d(genes, embedded if options.depth == 1 else nothing)]
        hops: list[Hop] = []
        for _ in range(1, options.depth):
            hops.append(Hop.to(needed[-1], self._adjacency, nothing if hops else embedded))
            needed.append(hops[-1].sources)

        rows = needed.pop()
        values = self._on_terms("layer 1", self.features.spread, rows).relu()
        before, before_rows = values, rows
        for layer, hop in enumerate(reversed(hops), 2):
            before, before_rows, rows = values, rows, needed.pop()
            values = self.dense(f"layer {layer}", self._aggregate(hop, before)).relu()
            if options.residual:
                values = values + self._pick(before, before_rows, rows)

        own = self._on_terms("own", self.features.own, genes)
        if self.vectors is not None:
            vectors = self.tensor(self.vectors[genes])
            own = own + torch.einsum("gi,aio->gao", vectors, self.weights["node2vec"])
        joined = torch.cat([own.relu(), self._pick(values, rows, genes)], dim=2)
        return joined, self._pick(before, before_rows, embedded)

    def dense(self, name: str, values: Tensor) -> Tensor:
        """`values W + b`, with each aspect's own weights."""
        bias = self.weights[f"{name} bias"][:, None]
        return torch.baddbmm(bias, values.transpose(0, 1), self.weights[name]).transpose(0, 1)

    @torch.no_grad()
    def probabilities(self) -> Floats:
        """Genes x aspects x classes, in double precision so that confident genes do not tie."""
        genes = np.arange(self.graph.size)
        logits = self.dense("head", self.hidden(genes, genes[:0])[0])
        return logits.cpu().double().softmax(dim=2).numpy()

    @property
    def _adjacency(self) -> csr_array:
        mode = self.graph.options.mode
        if mode == "or_all":
            return self.graph.identity
        return self.graph.looped if mode == "or_max" else self.graph.smoothing

    def _aggregate(self, hop: Hop, values: Tensor) -> Tensor:
        if self.graph.options.mode != "or_max":
            summed = Sparse(hop.matrix, self.device) @ values.flatten(1)
            return summed.unflatten(1, values.shape[1:])
        gates = None
        if self.graph.options.edge_features:
            edges = self.tensor(self.graph.edge_features[hop.edges])
            logits = edges @ self.weights["gate"][..., 0].T + self.weights["gate bias"].T
            gates = logits.sigmoid()
        return neighbour_maximum(hop.matrix, values.contiguous(), gates)

    def _on_terms(self, name: str, terms: csr_array, genes: Indices) -> Tensor:
        weights = self.weights[name]
        rows = genes[:, None] + self.graph.size * np.arange(len(weights))
        product = Sparse(terms[rows.ravel()], self.device) @ weights.flatten(0, 1)
        return product.unflatten(0, rows.shape) + self.weights[f"{name} bias"]

    def _pick(self, values: Tensor, rows: Indices, genes: Indices) -> Tensor:
        return values.index_select(0, self.tensor(np.searchsorted(rows, genes)))
