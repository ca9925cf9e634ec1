"""Fitting the model to episodes. The only part of `hunch` that needs torch."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from genehunch import progress
from genehunch.knowledge.layers import Layer
from genehunch.methods.hunch.episodes import TARGETS, Episodes
from genehunch.methods.hunch.features import BORROWED, INPUTS
from genehunch.methods.hunch.model import WIDTH, Inputs, forward, shapes
from genehunch.methods.hunch.signals import WALKS, reader_of
from genehunch.methods.hunch.weights import Weights, key

_BATCH, _RATE, _DECAY = 32, 3e-3, 0.02
_FREE_RANKS = 50
"""The loss is log(1 + rank / this): it cares little about order among the very first."""
_WITHHELD = 0.25
"""How often an episode goes without each of: traits, borrowed genes, and layer adjustments."""
_BARE = 0.15
"""How often it has one layer and nothing else, as with a user's own network."""


def train(
    layers: Sequence[Layer], episodes: Episodes, epochs: int, *, rng: np.random.Generator
) -> Weights:
    """Minimise a sampled softmax loss, withholding inputs at random so that none is required."""
    shared = {
        name: _tensor(rng.uniform(-1, 1, shape) * (0.1 if len(shape) == 2 else 0.4))
        for name, shape in shapes().items()
    }
    adjustments = _tensor(np.zeros((len(layers), WIDTH, INPUTS)))
    trained = [weight.requires_grad_() for weight in (*shared.values(), adjustments)]
    kinds, count = [reader_of(layer).kind for layer in layers], len(episodes.context)
    optimiser = torch.optim.AdamW(trained, weight_decay=_DECAY, fused=True)
    steps = epochs * -(-count // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps)
    usual = episodes.target_weights.sum(axis=1).mean()
    for _ in progress.track(range(epochs), "Training"):
        for rows in np.split(rng.permutation(count), range(_BATCH, count, _BATCH)):
            batch = Episodes(*(part[rows] for part in episodes))
            named = rng.random((len(rows), 1)) > _WITHHELD
            named = named & (rng.random((len(rows), len(layers))) > _WITHHELD / 2)
            encoders = shared["encoders"][kinds] + adjustments * _tensor(named)[..., None, None]
            scores = forward(shared, encoders, _thinned(batch, kinds, rng))
            decoys = scores[:, TARGETS:] + _tensor(batch.decoy_weights - np.log(_FREE_RANKS))
            ahead = decoys.logsumexp(1, keepdim=True) - scores[:, :TARGETS]
            loss = torch.nn.functional.softplus(ahead) * _tensor(batch.target_weights / usual)
            optimiser.zero_grad()
            loss.sum(1).mean().backward()
            optimiser.step()
            schedule.step()
    return Weights(
        {name: weight.detach().numpy() for name, weight in shared.items()},
        dict(zip(map(key, layers), adjustments.detach().numpy(), strict=True)),
    )


def _thinned(batch: Episodes, kinds: list[int], rng: np.random.Generator) -> Inputs:
    """Drop layers, traits and borrowed genes from a batch, in place."""
    count, layers = batch.coherence.shape
    draws = rng.random((count, layers))
    present = (draws > rng.random((count, 1)) ** 3) | (draws == draws.max(axis=1, keepdims=True))
    bare = rng.random(count) < _BARE
    odds = np.where(np.array(kinds) == WALKS, 7, 1)
    present[bare] = rng.multinomial(1, odds / odds.sum(), np.count_nonzero(bare))
    no_traits, alone = (rng.random((2, count)) < _WITHHELD) | bare
    batch.traits[no_traits] = batch.seed_traits[no_traits] = 0
    batch.evidence[alone, :, BORROWED] = batch.context[alone, 1] = 0
    parts = (batch.evidence, present, batch.coherence, batch.context, batch.traits)
    return Inputs(*map(_tensor, (*parts, batch.seed_traits)))


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(values.astype(np.float32, copy=False))
