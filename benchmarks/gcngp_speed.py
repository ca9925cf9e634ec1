"""GCNGP's time and memory: as the network grows, and beside PyTorch Geometric.

    python benchmarks/gcngp_speed.py [--data ../shared/data]

Needs `torch-geometric`. Times are CPU seconds on one thread, and include building the features
and scoring every gene.
"""

import argparse
import copy
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
import torch
from gcngp_paper import Study
from scipy.sparse import csr_array, triu
from torch import nn
from torch.nn import functional

import genehunch
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.layers import Network
from genehunch.methods.base import Query
from genehunch.methods.gcngp import Gcngp
from genehunch.methods.gcngp.batches import Labels
from genehunch.methods.gcngp.scorer import GcngpScorer
from genehunch.methods.shared.neural import seeded


class Usual(nn.Module):
    """One aspect's network in PyTorch Geometric: dense features, passes over the whole graph."""

    def __init__(self, genes: int, terms: int, options: Gcngp):
        from torch_geometric.nn import SimpleConv

        super().__init__()
        width = options.width
        self.maximum = SimpleConv(aggr="max")
        self.own, self.first = nn.Linear(terms, width), nn.Linear(terms, width)
        self.later = nn.ModuleList(nn.Linear(width, width) for _ in range(options.depth - 1))
        self.head = nn.Linear(2 * width, 2)
        self.contexts = nn.Embedding(genes, width, sparse=True)
        for layer in self.own, self.first, *self.later, self.head:
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.contexts.weight)

    def forward(self, own, spread, edges):
        values = embedding = self.first(spread).relu()
        for layer in self.later:
            embedding, values = values, layer(self.maximum(values, edges)).relu()
        return torch.cat([self.own(own).relu(), values], dim=1), embedding


class UsualGcngp(Gcngp):
    """The same model, batches and stopping rule.

    It too takes the OR once per fit and validates on the training pass, so that the comparison
    is not with a careless implementation.
    """

    def fit(self, evidence, associations, rng):
        return UsualScorer(super().fit(evidence, associations, rng))


class UsualScorer:
    def __init__(self, ranker: GcngpScorer):
        self.ranker, self.graph, self.options = ranker, ranker.graph, ranker.graph.options
        self.edges = torch.tensor(np.array(self.graph.looped.nonzero()), dtype=torch.int64)

    def score(self, queries):
        return np.stack([self._averaged(query) for query in queries])

    def _averaged(self, query):
        sampler = self.ranker.batches(Labels.of([query]))
        torch.manual_seed(seeded(sampler.rng).initial_seed())
        batches = list(islice(sampler, self.options.epochs + 1))
        vocabulary = self.graph.vocabulary(sampler.training_genes)
        probabilities = [
            self._aspect(aspect, self.graph.annotations[aspect][:, terms[terms >= 0]], batches)
            for aspect, terms in enumerate(vocabulary)
        ]
        return np.mean(probabilities, axis=0)

    def _aspect(self, aspect, terms, batches):
        options, own = self.options, torch.tensor(terms.toarray())
        model = Usual(*own.shape, options)
        inputs = own, functional.normalize(model.maximum(own, self.edges)), self.edges
        layers = [layer for layer in model.modules() if isinstance(layer, nn.Linear)]
        groups = [
            {"params": [layer.weight for layer in layers], "weight_decay": options.weight_decay},
            {"params": [layer.bias for layer in layers]},
        ]
        optimizers = (
            torch.optim.Adam(groups, options.learning_rate),
            torch.optim.SparseAdam(model.contexts.parameters(), options.learning_rate),
        )
        lowest, best_epoch = np.inf, 0
        for epoch, batch in enumerate(batches):
            hidden, embedding = model(*inputs)
            hidden, classes = hidden[batch.genes], torch.tensor(batch.classes)
            losses = functional.cross_entropy(model.head(hidden), classes, reduction="none")
            if (validation := losses.detach().numpy() @ batch.validation[:, aspect]) < lowest:
                lowest, best_epoch, best = validation, epoch, copy.deepcopy(model.state_dict())
            if epoch in (options.epochs, best_epoch + options.patience):
                break
            logits = model.head(functional.dropout(hidden, options.dropout))
            losses = functional.cross_entropy(logits, classes, reduction="none")
            genes, contexts = torch.tensor(batch.triples)
            signs = torch.tensor(batch.signs[:, aspect])
            agreement = (embedding[genes] * model.contexts(contexts)).sum(1)
            context = -(functional.logsigmoid(signs * agreement) * signs.abs()).mean()
            supervised = losses @ torch.tensor(batch.training[:, aspect])
            (supervised + options.context * context).backward()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
        model.load_state_dict(best)
        with torch.no_grad():
            return model.head(model(*inputs)[0]).softmax(1)[:, 0].numpy()


def seconds(method: Gcngp, evidence, seeds) -> float:
    """The mean time of a query."""
    torch.set_num_threads(1)
    start = time.process_time()
    labels = Associations.from_sets({}, evidence.size)
    method.fit(evidence, labels, np.random.default_rng(0)).score([Query.of(s) for s in seeds])
    return (time.process_time() - start) / len(seeds)


def growth(data: Path, share: float, depth: int) -> str:
    """Fit on a random share of the broad network's edges. Run it in a process of its own."""
    study = Study(data, Path())
    study.knowledge = genehunch.load()
    evidence = study.knowledge.evidence
    half = triu(evidence.network("interactions").matrix, format="coo")
    kept = np.random.default_rng(0).permutation(half.nnz)[: round(share * half.nnz)]
    half = csr_array((half.data[kept], (half.row[kept], half.col[kept])), half.shape)
    evidence = evidence.adding([Network("sample", half + half.T, own=True)])
    seeds = list(study.gad16.values())[:2]
    seconds(Gcngp(depth=1, epochs=1), evidence, seeds[:1])  # Imports and loading are not timed.
    taken = seconds(Gcngp(depth=depth), evidence, seeds)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{half.nnz:,} edges, depth {depth}: {taken:.2f} s a query, peak {peak:,.0f} MB"


def race(study: Study) -> None:
    """Time both implementations on the same queries, with a third of each disease hidden."""
    rng, evidence = np.random.default_rng(0), study.knowledge.evidence
    hidden = {
        name: rng.permutation(genes)[: len(genes) // 3] for name, genes in study.gad16.items()
    }
    seeds = {name: np.setdiff1d(study.gad16[name], genes) for name, genes in hidden.items()}
    first, pair = list(seeds.values())[:1], {"genehunch": Gcngp(), "PyG": UsualGcngp()}
    for method in pair.values():
        seconds(replace(method, epochs=1), evidence, first)
    ranks = []
    for label, method in pair.items():
        start = time.process_time()
        result = study.evaluate(seeds, {label: method}, held_out=hidden)
        taken = (time.process_time() - start) / len(seeds)
        ranks.append(result.ranks.filter(method=label))
        summary = result.summary.row(0, named=True)
        deep = seconds(replace(method, depth=4), evidence, first)
        print(
            f"{label}: {taken:.2f} s a query, AUC {summary['auc']:.3f} over "
            f"{summary['targets']} targets; at depth 4, {deep:.2f} s for the first query",
            flush=True,
        )
    gap = genehunch.Evaluation(pl.concat(ranks), "interval").pairs("auc").row(0, named=True)
    print("Difference in AUC: {difference:.3f} ({low:.3f} to {high:.3f})".format(**gap))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for share, depth in (0.1, 2), (1, 2), (1, 4):
            print(pool.submit(growth, data, share, depth).result(), flush=True)
    race(Study(data, Path()))


if __name__ == "__main__":
    main()
