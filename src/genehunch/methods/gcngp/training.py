"""The losses, and the loop that lowers them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, logsigmoid

from genehunch.methods.gcngp.batches import Batch
from genehunch.methods.gcngp.model import Model
from genehunch.methods.shared.neural import EarlyStopping, dropout
from genehunch.progress import track


class Trainer:
    """Trains a model in place. Losses are per aspect, and each aspect stops on its own."""

    def __init__(self, model: Model, generator: torch.Generator) -> None:
        self.model, self.options, self.generator = model, model.graph.options, generator
        options = self.options
        units = len(model.graph.aspects) * options.width
        # Zeros, as in word2vec: a context that was never seen then pulls on no embedding.
        self.contexts = torch.zeros(model.graph.size, units, device=model.device).requires_grad_()
        # Decay would pull the output biases off the class priors.
        biases = [weight for name, weight in model.weights.items() if name.endswith("bias")]
        matrices = [weight for name, weight in model.weights.items() if not name.endswith("bias")]
        groups: list[dict[str, Any]] = [
            {"params": matrices, "weight_decay": options.weight_decay},
            {"params": biases},
        ]
        rate = options.learning_rate
        # A step touches few context vectors, so their gradient is sparse.
        self.optimizers: list[torch.optim.Optimizer] = (
            [
                torch.optim.Adam(groups, rate, fused=True),
                torch.optim.SparseAdam([self.contexts], rate),
            ]
            if options.optimizer == "adam"
            else [torch.optim.SGD([*groups, {"params": [self.contexts]}], rate)]
        )

    def run(self, batches: Iterable[Batch]) -> None:
        """Train on one batch an epoch, and keep each aspect's best weights."""
        options, weights = self.options, self.model.weights.values()
        stoppers = [
            EarlyStopping([weight.detach()[aspect] for weight in weights], options.patience)
            for aspect in range(len(self.model.graph.aspects))
        ]
        running = dict(enumerate(stoppers))
        # A pass validates the step before it, so there is one more pass than steps.
        for epoch, batch in enumerate(track(batches, "Training GCNGP", options.epochs + 1)):
            loss, validation = self.losses(batch, context=not options.alternate)
            checked = validation.tolist()
            running = {a: stop for a, stop in running.items() if not stop.should_stop(checked[a])}
            if not running or epoch == options.epochs:
                break
            self._step(loss)
            if options.alternate and options.context:
                _, embeddings = self.model.hidden(batch.genes[:0], batch.triples[0])
                self._step(self._context_loss(batch, embeddings))
        for stopper in stoppers:
            stopper.restore()

    def losses(self, batch: Batch, *, context: bool) -> tuple[Tensor, Tensor]:
        """The training and validation loss of each aspect, from one pass over the graph."""
        model, options, count = self.model, self.options, len(batch.genes)
        embedded = batch.triples[0] if context else batch.genes[:0]
        hidden, embeddings = model.hidden(np.append(batch.genes, batch.edges), embedded)
        classes = model.tensor(batch.classes)[:, None, None].expand(-1, hidden.shape[1], 1)

        def cross_entropy(values: Tensor, weights: np.ndarray) -> Tensor:
            chosen = model.dense("head", values).log_softmax(2).gather(2, classes)
            return -(chosen[..., 0] * model.tensor(weights)).sum(0)

        validation = cross_entropy(hidden[:count].detach(), batch.validation)
        dropped = dropout(hidden[:count], options.dropout, self.generator)
        loss = cross_entropy(dropped, batch.training)
        if len(embedded):
            loss = loss + self._context_loss(batch, embeddings)
        if options.laplacian:
            first, second = model.dense("head", hidden[count:]).softmax(2).chunk(2)
            loss = loss + options.laplacian * (first - second).square().sum(2).mean(0)
        return loss, validation

    def _context_loss(self, batch: Batch, embeddings: Tensor) -> Tensor:
        signs = self.model.tensor(batch.signs)
        contexts = embedding(self.model.tensor(batch.triples[1]), self.contexts, sparse=True)
        agreement = (contexts.view_as(embeddings) * embeddings).sum(2)
        return -self.options.context * (logsigmoid(signs * agreement) * signs.abs()).mean(0)

    def _step(self, loss: Tensor) -> None:
        loss.sum().backward()
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
