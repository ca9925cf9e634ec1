"""A GPU gives the CPU's scores, up to rounding."""

import numpy as np
import planted
import pytest
import torch

from genehunch.methods import registry
from genehunch.methods.base import Query
from genehunch.methods.net2image.cnn import Cnn, _convolved, _multiplied

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA GPU")

# Training is short, since every step can amplify a difference in rounding.
CASES = [
    ("gcngp", {"epochs": 5}),
    ("gcngp", {"epochs": 5, "edge_features": True, "depth": 3, "residual": True}),
    ("gcngp", {"epochs": 5, "mode": "gcn", "laplacian": 0.1, "classes": 3}),
    ("gcngp", {"epochs": 5, "optimizer": "sgd", "alternate": True}),
    ("net2image", {"examples": 200}),
    ("pgcn", {"steps": 5}),
    ("rgcn", {"steps": 5}),
    ("gcn-mf", {"steps": 5}),
]


def scores(name, device, **options):
    method = registry.create(name, options, device=device)
    scorer = method.fit(planted.evidence(), planted.associations(), np.random.default_rng(0))
    return scorer.score([Query.of(planted.MODULES["disease-0"][:15])])


def assert_same(found, expected, tolerance):
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * np.abs(expected).max())


@needs_cuda
@pytest.mark.parametrize(("name", "options"), CASES)
def test_one_random_seed_trains_the_same_model_on_both(name, options):
    before = torch.cuda.memory_stats().get("allocation.all.allocated", 0)
    found = scores(name, "cuda", **options)
    assert torch.cuda.memory_stats()["allocation.all.allocated"] > before
    assert_same(found, scores(name, "cpu", **options), 1e-3)


@needs_cuda
@pytest.mark.parametrize("name", ["gcngp", "net2image"])
@pytest.mark.parametrize(("writer", "reader"), [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_saved_model_scores_the_same_on_the_other_device(name, writer, reader, tmp_path):
    expected = scores(name, writer, save=tmp_path)
    assert_same(scores(name, reader, load=tmp_path), expected, 1e-5)


@needs_cuda
def test_convolution_keeps_single_precision():
    rng = np.random.default_rng(0)
    images = rng.random((4096, 21, 21), np.float32)
    cnn = Cnn.train(images[:64], np.arange(64) < 32, rng, epochs=1, device="cpu")
    assert_same(Cnn(cnn.arrays, "cuda").predict(images), cnn.predict(images), 1e-5)


def test_both_convolutions_give_the_same_values_and_gradients():
    rng = np.random.default_rng(0)
    shapes = (2, 4, 5, 6), (9 * 4, 7), (7,)
    inputs = [torch.tensor(rng.normal(size=shape), requires_grad=True) for shape in shapes]
    results = []
    for convolve in _convolved, _multiplied:
        values = convolve(*inputs)
        results.append((values, *torch.autograd.grad(values.sin().sum(), inputs)))
    torch.testing.assert_close(*results)
