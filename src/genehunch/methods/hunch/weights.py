"""Trained weights, and their stored form: one .npz file without pickle."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from genehunch.errors import InputError
from genehunch.files import replacing
from genehunch.knowledge.layers import Floats, Layer
from genehunch.methods.hunch.model import shapes
from genehunch.methods.hunch.signals import reader_of

FORMAT = 1
FILE = "hunch.npz"
SHIPPED = Path(__file__).parents[2] / "data" / FILE


@dataclass(frozen=True, eq=False)
class Weights:
    """The model's arrays.

    Attributes
    ----------
    adjustments
        What training learned about particular layers, by `key`. Any other layer is read by the
        shared encoder alone, which is why a new layer needs no retraining.
    """

    shared: Mapping[str, Floats]
    adjustments: Mapping[str, Floats]

    def encoders(self, layers: Sequence[Layer]) -> Floats:
        """One encoder for each of `layers`."""
        return np.stack(
            [
                self.shared["encoders"][reader_of(layer).kind]
                + (0 if layer.own else self.adjustments.get(key(layer), 0))
                for layer in layers
            ]
        )


def key(layer: Layer) -> str:
    """What makes a layer the same layer in another knowledge base."""
    return f"{layer.kind}:{layer.topic}:{layer.name}"


def write(path: Path, weights: Weights, pairs: Mapping[str, Sequence[str]]) -> None:
    """Store weights with the disease-gene pairs that shaped them."""
    arrays: dict[str, Any] = {
        **weights.shared,
        "format": FORMAT,
        "layers": list(weights.adjustments),
        "adjustments": np.array(list(weights.adjustments.values())),
        "diseases": list(pairs),
        "sizes": [len(genes) for genes in pairs.values()],
        "genes": [gene for genes in pairs.values() for gene in genes],
    }
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read(path: Path) -> Weights:
    """Open stored weights."""
    shared = _arrays(path, "layers", "adjustments", *shapes())
    adjustments = dict(zip(shared.pop("layers").tolist(), shared.pop("adjustments"), strict=True))
    if {name: array.shape for name, array in shared.items()} != shapes():
        raise InputError(f"The weights in {path} have the wrong shape. Run `genehunch train`.")
    return Weights(shared, adjustments)


def read_pairs(path: Path) -> dict[str, list[str]]:
    """The pairs that stored weights were trained on."""
    diseases, sizes, genes = _arrays(path, "diseases", "sizes", "genes").values()
    rows = np.split(genes, np.cumsum(sizes)[:-1])
    return {name: row.tolist() for name, row in zip(diseases.tolist(), rows, strict=True)}


def _arrays(path: Path, *names: str) -> dict[str, Any]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            newer = stored["format"] > FORMAT
            arrays = {} if newer else {name: stored[name] for name in names}
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"{path} does not hold weights for hunch. Make them with `genehunch train`."
        ) from error
    if newer:
        raise InputError(f"{path} was made by a newer genehunch. Upgrade genehunch to use it.")
    return arrays
