"""GCNGP's parts, against hand-worked cases and plain dense implementations."""

from itertools import islice

import numpy as np
import planted
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Annotation, Network
from genehunch.methods.base import Query
from genehunch.methods.gcngp import Gcngp
from genehunch.methods.gcngp.aggregation import neighbour_maximum
from genehunch.methods.gcngp.batches import Batches, Labels
from genehunch.methods.gcngp.graph import Graph
from genehunch.methods.gcngp.model import Model
from genehunch.methods.gcngp.training import Trainer
from genehunch.methods.gcngp.walks import Walks, node2vec
from genehunch.methods.shared import neural

EVIDENCE = planted.evidence()
LABELS = Labels.of([Query.of(planted.MODULES[f"disease-{k}"]) for k in range(2)])


def path_graph(**options):
    """Genes 0 - 1 - 2 - 3, with the terms {0}, {0, 1}, {} and {2}, below a root term 3."""
    edges = np.diag([1, 0.5, 1], 1)
    terms = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]])
    inherited = planted.sparse(np.c_[terms[:, :3], terms.any(axis=1)])
    layers = (
        Network("path", planted.sparse(edges + edges.T)),
        Network("other", planted.sparse(np.eye(4)[[1, 0, 3, 2]] * 0.25)),
        Annotation("go", inherited, stated=planted.sparse(terms), topic="go-process"),
    )
    return Graph.of(Gcngp(unit_rows=False, **options), Evidence(4, layers))


def test_boolean_product_is_the_union_over_neighbours():
    every = np.array([[0, 1, 2]])
    once = path_graph().features(every).spread.toarray()
    twice = path_graph(mode="or_all", depth=2).features(every).spread.toarray()
    assert once.tolist() == [[1, 1, 0], [1, 1, 0], [1, 1, 1], [0, 0, 1]]
    assert twice.tolist() == [[1, 1, 0], [1, 1, 1], [1, 1, 1], [1, 1, 1]]


def test_vocabulary_holds_the_commonest_terms_of_its_genes():
    genes = [np.array([0, 1])]
    assert path_graph().vocabulary(genes).tolist() == [[0, 1]]
    assert path_graph(terms=1).vocabulary(genes).tolist() == [[0]]
    assert path_graph(ancestors=True).vocabulary(genes).tolist() == [[0, 1, 3]]
    assert path_graph().vocabulary([np.array([2])]).tolist() == [[-1]]


def test_edge_features_are_weights_and_shared_terms():
    graph = path_graph(edge_features=True)
    pairs = zip(*graph.looped.nonzero(), strict=True)
    features = dict(zip(pairs, graph.edge_features.tolist(), strict=True))
    assert features[0, 1] == features[1, 0] == [1, 0.25, 0.5]
    assert features[1, 2] == [0.5, 0, 0]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.integers(1, 70), st.floats(0, 1), st.booleans())
def test_neighbour_maximum_and_its_gradient_equal_the_dense_ones(size, density, gated):
    rng = np.random.default_rng(size)
    linked = (rng.random((size, size)) < density) | np.eye(size, dtype=bool)
    values = torch.tensor(rng.normal(size=(size, 2, 3)), requires_grad=True)
    gates = torch.tensor(rng.random((size, size, 2)) if gated else np.ones((size, size, 2)))
    inputs = (values, gates.requires_grad_()) if gated else (values,)
    absent = torch.tensor(~linked)[..., None, None]
    results = [
        neighbour_maximum(
            planted.sparse(linked), values, gates[linked.nonzero()] if gated else None
        ),
        (values * gates[..., None]).masked_fill(absent, -np.inf).amax(1),
    ]
    torch.testing.assert_close(*((r, *torch.autograd.grad(r.sin().sum(), inputs)) for r in results))


def dense_losses(model, batch, aspect):
    """One aspect's objective from the formulas, on whole dense matrices."""
    options = model.graph.options
    weights = {name: weight[aspect] for name, weight in model.weights.items()}
    terms = model.features.vocabulary[aspect]
    own = torch.tensor(model.graph.annotations[aspect].toarray()[:, terms] * (terms >= 0))
    looped = torch.tensor(EVIDENCE.network().matrix.toarray()) + torch.eye(planted.SIZE)
    smoothing = looped / torch.outer(looped.sum(0), looped.sum(0)).sqrt()

    def dense(name, values):
        return values @ weights[name] + weights[f"{name} bias"]

    spread = own
    for _ in range(options.depth if options.mode == "or_all" else 1):
        spread = smoothing @ spread if options.mode == "gcn" else (looped @ spread >= 1).float()
    values = embedding = dense("layer 1", torch.nn.functional.normalize(spread)).relu()
    for layer in range(2, options.depth + 1):
        embedding = values
        if options.mode == "or_max":
            values = (looped[..., None] * values).amax(1)
        elif options.mode != "or_all":
            values = smoothing @ values
        values = dense(f"layer {layer}", values).relu() + options.residual * embedding
    chances = dense("head", torch.cat([dense("own", own).relu(), values], 1)).softmax(1)
    supervised = -chances[batch.genes, batch.classes].log() @ torch.tensor(
        batch.training[:, aspect]
    )
    laplacian = (chances[batch.edges[0]] - chances[batch.edges[1]]).square().sum(1).mean()
    return supervised, laplacian, embedding


@pytest.mark.parametrize("mode", ["or_max", "or_first", "or_all", "gcn"])
@pytest.mark.parametrize(("depth", "residual"), [(1, False), (2, False), (4, True)])
def test_losses_and_gradients_equal_those_of_separate_dense_models(mode, depth, residual):
    shape = {"mode": mode, "depth": depth, "residual": residual, "width": 4}
    options = Gcngp(dropout=0, context=0.5, laplacian=2, background=6, batch=8, **shape)
    graph, rng = Graph.of(options, EVIDENCE), np.random.default_rng(0)
    vocabulary = graph.vocabulary([LABELS.genes[:count] for count in (2, 4, 9)])
    model, generator = Model(graph, graph.features(vocabulary), None, {}), neural.seeded(rng)
    model.initialise(LABELS.priors(True), generator)
    trainer, batch = Trainer(model, generator), next(iter(Batches(graph, LABELS, rng)))
    weights = [*model.weights.values(), trainer.contexts]
    for weight in weights:
        weight.data.normal_(0, 0.5, generator=generator)
    expected = []
    for aspect, contexts in enumerate(trainer.contexts.chunk(3, dim=1)):
        supervised, laplacian, embedding = dense_losses(model, batch, aspect)
        signs, (genes, others) = torch.tensor(batch.signs[:, aspect]), batch.triples
        chance = (signs * (embedding[genes] * contexts[others]).sum(1)).sigmoid()
        expected.append(supervised - 0.5 * (chance.log() * (signs != 0)).mean() + 2 * laplacian)
    results = [
        [loss, *(part.to_dense() for part in torch.autograd.grad(loss.sum(), weights))]
        for loss in (trainer.losses(batch, context=True)[0], torch.stack(expected))
    ]
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-5)


def test_classes_start_at_their_priors():
    graph = Graph.of(Gcngp(), EVIDENCE)
    labels = Labels.of([Query.of([1]), Query.of([2, 3, 4])])
    model = Model(graph, graph.features(graph.vocabulary([labels.genes] * 3)), None, {})
    model.initialise(labels.priors(True), neural.seeded(np.random.default_rng(0)))
    assert np.allclose(model.probabilities(), [1 / 8, 3 / 8, 1 / 2])


def test_validation_genes_teach_their_aspect_nothing():
    batches = Batches(Graph.of(Gcngp(validation=0.2), EVIDENCE), LABELS, np.random.default_rng(0))
    assert batches.held.sum(axis=0).tolist() == [8, 8, 8]
    assert batches.held.sum(axis=1).max() == 1
    for aspect, genes in enumerate(batches.training_genes):
        assert len(genes) == 32
        assert not batches.held[genes, aspect].any()
    for batch in islice(batches, 3):
        held, labelled = batches.held[batch.genes], batch.classes < 2
        assert np.array_equal(batch.training == 0, held)
        assert np.array_equal(batch.validation[labelled] > 0, held[labelled])
        assert not np.isin(batch.genes[~labelled], LABELS.genes).any()
        assert batches.held[batch.triples].any(axis=0)[batch.signs == 0].all()
        assert (batch.signs == 0).any()


@pytest.mark.parametrize("share", [0, 1])
def test_true_contexts_are_near_or_of_one_class(share, monkeypatch):
    monkeypatch.setattr("genehunch.methods.gcngp.batches.GRAPH_SHARE", share)
    graph = Graph.of(Gcngp(batch=3000, validation=0), EVIDENCE)
    batch = next(iter(Batches(graph, LABELS, np.random.default_rng(0))))
    true, (genes, contexts) = batch.signs[:, 0] > 0, batch.triples
    classes = np.full(planted.SIZE, -1)
    classes[LABELS.genes] = LABELS.classes
    near = (graph.looped @ graph.looped)[genes, contexts] > 0
    related = near if share else classes[genes] == classes[contexts]
    assert true.mean() == pytest.approx(5 / 6, abs=0.03)
    assert related[true].all()
    assert related[~true].mean() <= (0.3 if share else 0)


def test_walks_follow_weights_and_the_node2vec_bias():
    # Having gone from 0 to 1: 0 is a return, 2 adjoins 0, and 3 lies further out.
    edges = np.zeros((4, 4))
    edges[[0, 0, 1, 1], [1, 2, 2, 3]] = 1, 0.25, 1, 0.5
    walks, starts = Walks(planted.sparse(edges + edges.T)), np.zeros(20_000, int)
    paths = walks.paths(starts, 3, np.random.default_rng(0), p=0.5, q=2)
    onward = paths[paths[:, 1] == 1, 2]
    assert len(onward) / len(paths) == pytest.approx(0.8, abs=0.02)
    expected = np.array([2, 0, 1, 0.25]) / 3.25
    np.testing.assert_allclose(np.bincount(onward) / len(onward), expected, atol=0.02)


def test_node2vec_repeats_and_puts_a_module_together():
    vectors, again = (node2vec(planted.evidence().network(), 2, p=1, q=1) for _ in range(2))
    first, second = (vectors[planted.MODULES[f"disease-{k}"]] for k in range(2))
    assert (first @ first.T).mean() > (first @ second.T).mean() + 0.3
    assert not vectors[planted.ISOLATED].any()
    np.testing.assert_array_equal(vectors, again)
