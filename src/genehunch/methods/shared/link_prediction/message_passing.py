"""Two rounds of messages over the gene-disease graph, for any encoder."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Generator, Tensor

from genehunch.knowledge.geometry import scaled
from genehunch.knowledge.layers import Floats, Indices, Mask, Network
from genehunch.methods.base import Query, unscored_last
from genehunch.methods.shared.diffusion import row_means
from genehunch.methods.shared.disease_graph import DiseaseGraph
from genehunch.methods.shared.link_prediction.training import minimise
from genehunch.methods.shared.neural import Sparse, seeded

GENE, DISEASE = range(2)


class Messages(NamedTuple):
    """Nodes x units: each node's own state, and the mix from its own kind and from the other."""

    own: Tensor
    same: Tensor
    other: Tensor


class Encoder(ABC):
    """A model's layers, decoder and loss. A generator is given in training only.

    Attributes
    ----------
    symmetric
        True: scale messages by the root of both ends' degrees, with a self-loop within a kind.
        False: average them.
    """

    symmetric: ClassVar[bool]
    weights: list[Tensor]

    @abstractmethod
    def hidden(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        """The first layer's states."""

    @abstractmethod
    def embed(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        """The embeddings, whose dot product is a pair's logit."""

    @abstractmethod
    def loss(self, known: Tensor, drawn: Tensor) -> Tensor:
        """The loss on the logits of known pairs, and of the same diseases with drawn genes."""


class _Inbox:
    """How some nodes of one kind hear their neighbours."""

    def __init__(
        self,
        same: tuple[csr_array, Floats],
        other: tuple[csr_array, Floats],
        encoder: Encoder,
    ) -> None:
        """Each relation is receivers x senders, with the senders' degrees."""
        device = encoder.weights[0].device
        self.same, self.other = (
            Sparse(
                scaled(links, _root(links.sum(axis=1) + loop), _root(degree + loop))
                if encoder.symmetric
                else row_means(links),
                device,
            )
            for (links, degree), loop in ((same, 1), (other, 0))
        )
        loops = torch.tensor(1 / (same[0].sum(axis=1) + 1), device=device)
        self.loops = loops[:, None] if encoder.symmetric else None

    def gather(self, own: Tensor, same: Tensor, other: Tensor) -> Messages:
        mixed = self.same @ same
        if self.loops is not None:
            mixed = mixed.addcmul(self.loops, own)
        return Messages(own, mixed, self.other @ other)


def _root(degree: Floats) -> Floats:
    # A seed of a new disease may have had no disease before.
    return np.maximum(degree, 1) ** -0.5


class _View:
    """One gene-disease graph, ready to be encoded."""

    def __init__(self, network: Network, graph: DiseaseGraph, encoder: Encoder) -> None:
        self.graph, self.encoder = graph, encoder
        links = graph.links
        genes = _Inbox(
            (network.matrix, network.degree), (links.T.tocsr(), links.sum(axis=1)), encoder
        )
        self.inboxes = (genes, self.disease_inbox(graph.similarity, links))
        self.inputs = [self.tensor(values) for values in (graph.genes.values, graph.features)]
        # The inputs never change, so the first round is paid for once.
        self.first = self._gather(self.inputs)

    def disease_inbox(self, similarity: csr_array, links: csr_array) -> _Inbox:
        same = similarity, self.graph.similarity.sum(axis=1)
        return _Inbox(same, (links, self.graph.links.sum(axis=0)), self.encoder)

    def tensor(self, values: Floats | Indices) -> Tensor:
        return torch.as_tensor(values, device=self.encoder.weights[0].device)

    def encode(self, generator: Generator | None = None) -> tuple[list[Tensor], list[Tensor]]:
        """The hidden states and the embeddings, each of genes and of diseases."""
        hidden = [self.encoder.hidden(k, m, generator) for k, m in enumerate(self.first)]
        second = self._gather(hidden)
        return hidden, [self.encoder.embed(k, m, generator) for k, m in enumerate(second)]

    def _gather(self, states: list[Tensor]) -> list[Messages]:
        return [
            box.gather(states[k], states[k], states[1 - k]) for k, box in enumerate(self.inboxes)
        ]


def train(
    encoder: Encoder,
    network: Network,
    graph: DiseaseGraph,
    *,
    steps: int,
    rate: float,
    decay: float = 0,
    negative_power: float = 0,
    rng: np.random.Generator,
) -> LinkPredictor:
    """Teach the encoder to tell hidden pairs from pairs with a drawn gene.

    Each step takes the next of the graph's splits. A gene is drawn in proportion to its degree to
    the `negative_power`.
    """
    splits = graph.splits(rng)
    views = [_View(network, split.graph, encoder) for split in splits]
    degree = network.degree + graph.links.sum(axis=0)
    covered = (degree > 0) | graph.genes.covered
    chances = covered * (degree.astype(float) + 1) ** negative_power
    chances /= chances.sum()
    generator = seeded(rng)

    def loss(step: int) -> Tensor:
        split, view = splits[step % len(splits)], views[step % len(splits)]
        genes, diseases = view.encode(generator)[1]
        drawn = rng.choice(len(chances), len(split.genes), p=chances)
        chosen = genes.index_select(0, view.tensor(np.concatenate([split.genes, drawn])))
        ends = diseases.index_select(0, view.tensor(split.diseases))
        return encoder.loss(*(chosen.view(2, len(drawn), -1) * ends).sum(dim=2))

    minimise(loss, encoder.weights, steps=steps, rate=rate, decay=decay)
    whole = _View(network, graph, encoder)
    hidden, embeddings = whole.encode()
    return LinkPredictor(whole, hidden, embeddings[GENE], covered)


@dataclass(frozen=True)
class LinkPredictor:
    """Encodes a query as a new disease that hears its neighbours and sends nothing back."""

    view: _View
    hidden: list[Tensor]
    genes: Tensor
    covered: Mask

    def score(self, queries: Sequence[Query]) -> Floats:
        view, encoder = self.view, self.view.encoder
        new = view.graph.attach(queries)
        inbox = view.disease_inbox(new.similarity, new.links)
        first = inbox.gather(view.tensor(new.features), view.inputs[DISEASE], view.inputs[GENE])
        own = encoder.hidden(DISEASE, first, None)
        second = inbox.gather(own, self.hidden[DISEASE], self.hidden[GENE])
        logits = encoder.embed(DISEASE, second, None) @ self.genes.T
        return unscored_last(logits.cpu().numpy(), self.covered)
