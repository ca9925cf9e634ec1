"""Training the default ranker."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from genehunch.api.loading import load
from genehunch.api.parts import TRAINING
from genehunch.errors import InputError, require
from genehunch.knowledge import store
from genehunch.knowledge.base import Knowledge
from genehunch.methods import registry
from genehunch.methods.hunch import weights
from genehunch.methods.hunch.scorer import HunchScorer
from genehunch.methods.running import fit
from genehunch.options import filled, taking
from genehunch.query.request import Training, Tuning


@taking(*TRAINING)
def train(data: str | Path | Knowledge | None = None, **options: Any) -> Path:
    """Train `hunch` on a knowledge base's own associations, and return the weights' file.

    Its options `episodes` and `epochs` say how much.
    """
    require("torch", "torch", "Training")
    out, tuning = filled(Training, options).out, filled(Tuning, options)
    method = registry.create("hunch", tuning.settings | {"retrain": True})
    knowledge = load(data)
    if out is not None:
        path = Path(out).expanduser()
    elif knowledge.folder not in (None, store.EMBEDDED.resolve()):
        path = Path(str(knowledge.folder), weights.FILE)
    else:
        raise InputError("Say where the weights go: give `data=` or `out=`.")
    if path.suffix != ".npz" or path.is_dir():
        raise InputError(f"Weights cannot go to {path}. Name a file ending in .npz.")
    scorer = fit(method, knowledge.evidence, lambda: knowledge.associations, seed=tuning.seed)
    assert isinstance(scorer, HunchScorer)
    names = knowledge.genes.stable_names().to_numpy()
    pairs = {name: names[row].tolist() for name, row in knowledge.associations.sets.items()}
    weights.write(path, scorer.weights, pairs)
    return path
