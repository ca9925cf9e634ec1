"""The small network that weighs evidence. The same code runs on NumPy arrays and torch tensors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from genehunch.knowledge.traits import TRAITS
from genehunch.methods.hunch.features import INPUTS

WIDTH, HIDDEN = 12, 32
_CONTEXT = 2
Array = Any


class Inputs(NamedTuple):
    """Some genes of one query, or of a batch of queries along leading axes.

    Attributes
    ----------
    evidence
        Layers x `INPUTS` x genes.
    present, coherence
        One value per layer; `present` is 1, or 0 to leave the layer out.
    traits, seed_traits
        Traits x genes, and the seeds' mean of each.
    """

    evidence: Array
    present: Array
    coherence: Array
    context: Array
    traits: Array
    seed_traits: Array


def shapes() -> dict[str, tuple[int, ...]]:
    """The weights that all layers share. `encoders` has one matrix per kind of reader."""
    return {
        "encoders": (2, WIDTH, INPUTS),
        "coherence": (WIDTH, INPUTS),
        "context": (WIDTH * INPUTS, _CONTEXT),
        "total": (HIDDEN, WIDTH),
        "mean": (HIDDEN, WIDTH),
        "traits": (HIDDEN, len(TRAITS)),
        "distance": (HIDDEN, len(TRAITS)),
        "seed_traits": (HIDDEN, len(TRAITS)),
        "head_context": (HIDDEN, _CONTEXT),
        "bias": (HIDDEN, 1),
        "out": (1, HIDDEN),
    }


def forward(weights: Mapping[str, Array], encoders: Array, inputs: Inputs) -> Array:
    """One score per gene. `encoders` is layers x `WIDTH` x `INPUTS`.

    Each layer's encoder is shifted by the layer's coherence and by the query's context. The
    encodings are summed over layers, and joined with the traits in one hidden layer.
    """
    context, seed_traits = inputs.context[..., None], inputs.seed_traits[..., None]
    shift = (weights["context"] @ context).reshape(*context.shape[:-2], 1, WIDTH, INPUTS)
    encoders = encoders + shift + weights["coherence"] * inputs.coherence[..., None, None]
    encoded = (encoders * inputs.present[..., None, None]) @ inputs.evidence
    total = encoded.clip(min=0).sum(-3)
    layers = inputs.present.sum(-1).clip(min=1)[..., None, None]
    hidden = (weights["total"] / 4 + weights["mean"] / layers) @ total
    hidden += weights["traits"] @ inputs.traits
    hidden += weights["distance"] @ abs(inputs.traits - seed_traits)
    hidden += (
        weights["seed_traits"] @ seed_traits + weights["head_context"] @ context + weights["bias"]
    )
    return (weights["out"] @ hidden.clip(min=0))[..., 0, :]
