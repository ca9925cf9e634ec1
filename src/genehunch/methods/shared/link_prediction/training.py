"""The training loop of every link predictor."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from genehunch.errors import InputError
from genehunch.progress import track


def minimise(
    loss: Callable[[int], Tensor],
    weights: Sequence[Tensor],
    *,
    steps: int,
    rate: float,
    decay: float = 0,
) -> None:
    """Take Adam steps on `loss(step)`, then freeze the weights."""
    optimiser = torch.optim.Adam(weights, rate, weight_decay=decay)
    for step in track(range(steps), "Learning from other diseases"):
        optimiser.zero_grad()
        loss(step).backward()
        optimiser.step()
    optimiser.zero_grad()
    for weight in weights:
        if not weight.requires_grad_(False).isfinite().all():
            raise InputError("Training diverged. Lower the option rate.")
