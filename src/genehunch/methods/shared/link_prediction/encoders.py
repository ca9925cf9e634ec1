"""The layers and losses of PGCN and RGCN."""

import torch
from torch import Generator, Tensor
from torch.nn.functional import normalize, softplus

from genehunch.methods.shared.link_prediction.message_passing import (
    DISEASE,
    GENE,
    Encoder,
    Messages,
)
from genehunch.methods.shared.neural import Device, dropout, glorot

MARGIN = 0.1
DROPOUT = 0.1
NOISE_PENALTY = 1e-6


class Convolutional(Encoder):
    """PGCN: every relation has its own weights, and its message is scaled to length 1."""

    symmetric = True

    def __init__(
        self,
        sizes: tuple[int, int, int],
        generator: Generator,
        *,
        bilinear: bool,
        device: Device = "cpu",
    ) -> None:
        # The leading axes are the receiver's kind, and whether the sender is of the other kind.
        self.first, self.second = (
            glorot((2, 2, *sizes[k : k + 2]), generator, device) for k in (0, 1)
        )
        self.decoder = torch.eye(sizes[2], device=device).requires_grad_(bilinear)
        self.weights = [self.first, self.second, self.decoder]
        self.bilinear = bilinear

    def hidden(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        return dropout(_convolve(messages, self.first[kind]).relu(), DROPOUT, generator)

    def embed(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        embedding = _convolve(messages, self.second[kind])
        return embedding @ self.decoder if kind == DISEASE else embedding

    def loss(self, known: Tensor, drawn: Tensor) -> Tensor:
        if self.bilinear:
            return _cross_entropy(known, drawn)
        return (MARGIN - known + drawn).relu().mean()


class Relational(Encoder):
    """RGCN: a relation's weights mix shared bases; a plain GCN beside it sets each unit's noise.

    The plain GCN's hidden units follow the others in one state, and so share their messages.
    """

    symmetric = False

    def __init__(
        self,
        sizes: tuple[int, int],
        generator: Generator,
        *,
        bases: int,
        noise: bool,
        device: Device = "cpu",
    ) -> None:
        inputs, self.units = sizes
        shapes = ((inputs, self.units), (self.units, self.units))
        self.bases = [glorot((bases, *shape), generator, device) for shape in shapes]
        # Rows: gene-gene, disease-disease, and the associations in both directions.
        self.mixes = [glorot((3, bases), generator, device) for _ in shapes]
        self.roots, self.plain = (
            [glorot(shape, generator, device) for shape in shapes] for _ in range(2)
        )
        self.output = glorot(shapes[1], generator, device)
        self.weights = [*self.bases, *self.mixes, *self.roots, *self.plain, self.output]
        self.noise = noise
        self._penalties: dict[int, Tensor] = {}

    def hidden(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        state = self._relate(0, kind, messages)
        if self.noise and generator is not None:
            state = torch.cat([state, self._plain(0, messages)], dim=1)
        return state.relu()

    def embed(self, kind: int, messages: Messages, generator: Generator | None) -> Tensor:
        states = Messages(*(part[:, : self.units] for part in messages))
        embedding = self._relate(1, kind, states) @ self.output
        if not self.noise or generator is None:
            return embedding
        log_spread = self._plain(1, Messages(*(part[:, self.units :] for part in messages))) / -2
        self._penalties[kind] = log_spread.square().sum()
        normal = torch.randn(embedding.shape, generator=generator).to(embedding.device)
        return embedding * (1 + log_spread.exp() * normal)

    def loss(self, known: Tensor, drawn: Tensor) -> Tensor:
        penalty = sum(self._penalties.pop(kind, 0) for kind in (GENE, DISEASE))
        return _cross_entropy(known, drawn) + NOISE_PENALTY * penalty

    def _relate(self, depth: int, kind: int, messages: Messages) -> Tensor:
        weights = torch.tensordot(self.mixes[depth], self.bases[depth], dims=1)
        own, same, other = messages
        return own @ self.roots[depth] + same @ weights[kind] + other @ weights[2]

    def _plain(self, depth: int, messages: Messages) -> Tensor:
        return (messages.own + messages.same + messages.other) @ self.plain[depth] / 3


def _convolve(messages: Messages, weights: Tensor) -> Tensor:
    return normalize(messages.same @ weights[0]) + normalize(messages.other @ weights[1])


def _cross_entropy(known: Tensor, drawn: Tensor) -> Tensor:
    return (softplus(-known) + softplus(drawn)).mean() / 2
