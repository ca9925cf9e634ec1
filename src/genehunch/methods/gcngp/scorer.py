"""Answering a query: choose its classes, train or load its model, and average the aspects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from genehunch.errors import InputError
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Mask, fingerprint
from genehunch.methods.base import Query, unscored_last
from genehunch.methods.gcngp.batches import Batches, Labels
from genehunch.methods.gcngp.graph import Graph, TermFeatures
from genehunch.methods.gcngp.model import Model
from genehunch.methods.gcngp.options import GcngpOptions
from genehunch.methods.gcngp.training import Trainer
from genehunch.methods.gcngp.walks import node2vec
from genehunch.methods.shared import neural
from genehunch.progress import track

_ARCHITECTURE = (
    "ancestors",
    "unit_rows",
    "mode",
    "depth",
    "width",
    "residual",
    "edge_features",
    "node2vec",
)
"""The options without which saved weights mean something else."""


@dataclass(frozen=True, eq=False)
class GcngpScorer:
    """Scores each query with a model of its own.

    Attributes
    ----------
    diseases
        The associations' diseases, in the order in which they join a softmax.
    shared
        The features of every model, unless each takes its own training genes'.
    """

    graph: Graph
    diseases: dict[str, Indices]
    shared: TermFeatures | None
    random_seed: int

    @classmethod
    def of(
        cls,
        options: GcngpOptions,
        evidence: Evidence,
        associations: Associations,
        rng: np.random.Generator,
    ) -> GcngpScorer:
        neural.pick_device(options.device)
        graph = evidence.cached(options, lambda: Graph.of(options, evidence))
        shared = None
        if options.vocabulary != "training":
            blind = options.vocabulary == "blind"
            genes = np.arange(graph.size) if blind else np.unique(associations.matrix.indices)
            if not len(genes):
                raise InputError("vocabulary=published needs known diseases. Use another one.")
            shared = graph.features(graph.vocabulary([genes] * len(graph.aspects)))
        random_seed = int(rng.integers(2**32))
        sets = list(associations.sets.items())
        diseases = dict(sets[k] for k in rng.permutation(len(sets))[: options.classes])
        return cls(graph, diseases, shared, random_seed)

    @property
    def covered(self) -> Mask:
        return self.graph.covered

    def score(self, queries: Sequence[Query]) -> Floats:
        scores = np.empty((len(queries), self.graph.size))
        digest = None
        for row, query in enumerate(track(queries, "Queries")):
            labels, column = self.labels(query)
            # Queries that are classes of one softmax share its model.
            if labels.digest != digest:
                digest, probabilities = labels.digest, self.model(labels).probabilities()
            scores[row] = self._combined(probabilities[:, :, column])
        return unscored_last(scores, self.covered)

    def labels(self, query: Query) -> tuple[Labels, int]:
        """The labels that the query's model learns, and the query's class among them."""
        options = self.graph.options
        others = [name for name in self.diseases if name != query.name][: options.classes - 1]
        if not others and not options.background:
            raise InputError("background=0 needs other diseases, and this knowledge base has none.")
        classes = {name: Query.of(self.diseases[name]) for name in others} | {query.name: query}
        names = sorted(classes)
        return Labels.of([classes[name] for name in names]), names.index(query.name)

    def model(self, labels: Labels) -> Model:
        """The model of some labels, read from `load` or trained, and written to `save`."""
        options, file = self.graph.options, f"gcngp-{labels.digest}.npz"
        device = neural.pick_device(options.device)
        if options.load:
            path = neural.saved_model(options.load, file, "seeds")
            arrays = neural.load_weights(path, self._about)
            vocabulary, vectors = arrays.pop("vocabulary"), arrays.pop("vectors", None)
            weights = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
            model = Model(self.graph, self.graph.features(vocabulary), vectors, weights)
        else:
            model = self._trained(labels, device)
        if options.save:
            arrays = {name: weight.detach().cpu().numpy() for name, weight in model.weights.items()}
            arrays["vocabulary"] = model.features.vocabulary
            if model.vectors is not None:
                arrays["vectors"] = model.vectors
            neural.save_weights(Path(options.save) / file, arrays, self._about)
        return model

    def batches(self, labels: Labels) -> Batches:
        """What a model trains on. It depends on the labels and the random seed alone."""
        return Batches(
            self.graph, labels, np.random.default_rng([self.random_seed, int(labels.digest, 16)])
        )

    def _trained(self, labels: Labels, device: torch.device) -> Model:
        graph, options = self.graph, self.graph.options
        batches = self.batches(labels)
        features = self.shared or graph.features(graph.vocabulary(batches.training_genes))
        vectors = None
        if options.node2vec:
            p, q = options.node2vec_p, options.node2vec_q
            vectors = node2vec(graph.network, options.node2vec_walks, p=p, q=q)
        generator = neural.seeded(batches.rng)
        model = Model(graph, features, vectors, {})
        model.initialise(labels.priors(options.background > 0), generator, device)
        Trainer(model, generator).run(batches)
        return model

    @cached_property
    def _about(self) -> dict[str, object]:
        graph = self.graph
        layers = graph.network, *graph.aspects, *graph.others
        options = {name: getattr(graph.options, name) for name in _ARCHITECTURE}
        return {"method": GcngpOptions.name, "evidence": fingerprint(layers), **options}

    def _combined(self, probabilities: Floats) -> Floats:
        if self.graph.options.combine == "probability":
            return probabilities.mean(axis=1)
        from scipy.stats import rankdata

        return rankdata(probabilities, axis=0).mean(axis=1) / len(probabilities)
