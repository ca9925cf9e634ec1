"""The plumbing that torch methods share."""

import numpy as np
import planted
import pytest
import torch
from scipy.sparse import random_array

from genehunch.errors import InputError
from genehunch.knowledge.layers import fingerprint
from genehunch.methods.shared import neural


def test_unknown_device_lists_the_choices():
    assert neural.pick_device(" CPU").type == "cpu"
    assert torch.ones(1, device=neural.pick_device("auto")).item() == 1
    with pytest.raises(InputError, match=r"no device 'cuda:99'.*cpu"):
        neural.pick_device("cuda:99")


def test_randomness_repeats_and_leaves_the_global_state_alone():
    state = torch.get_rng_state()
    draws = []
    for _ in range(2):
        generator = neural.seeded(np.random.default_rng(3))
        draws.append(neural.dropout(neural.glorot((200, 100), generator), 0.25, generator))
    assert torch.equal(*draws)
    assert torch.equal(state, torch.get_rng_state())
    assert (draws[0] == 0).float().mean().item() == pytest.approx(0.25, abs=0.02)
    assert draws[0].max().item() == pytest.approx((6 / 300) ** 0.5 / 0.75, rel=0.01)


@pytest.mark.parametrize("density", [0, 0.05, 0.6])
def test_sparse_product_and_gradient_equal_the_dense_ones(density):
    matrix = random_array((30, 17), density=density, format="csr", rng=0)
    dense = neural.glorot((17, 5), neural.seeded(np.random.default_rng(0)))
    results = []
    for left in neural.Sparse(matrix), torch.tensor(matrix.toarray()).float():
        product = left @ dense
        results.append((product, *torch.autograd.grad(product.sin().sum(), dense)))
    torch.testing.assert_close(*results)


def test_early_stopping_restores_the_best_weights():
    weight = torch.zeros(1, requires_grad=True)
    stopping = neural.EarlyStopping([weight], patience=2)
    verdicts = []
    for step, loss in enumerate([3, 4, 1, 1, float("nan")]):
        weight.data.fill_(step)
        verdicts.append(stopping.should_stop(loss))
    stopping.restore()
    assert verdicts == [False, False, False, False, True]
    assert weight.item() == 2


def test_weights_reload_only_on_the_same_evidence(tmp_path):
    same, again, other = (
        {"evidence": fingerprint(planted.evidence(seed).layers), "shape": (1, 2)}
        for seed in (0, 0, 1)
    )
    neural.save_weights(tmp_path / "model", {"w": np.arange(3.0)}, same)
    assert neural.load_weights(tmp_path / "model", again)["w"].tolist() == [0, 1, 2]
    with pytest.raises(InputError, match="fitted with evidence"):
        neural.load_weights(tmp_path / "model", other)


def test_other_files_are_refused(tmp_path):
    (tmp_path / "text.npz").write_text("gene\n")
    np.savez(tmp_path / "plain.npz", w=np.ones(2))
    np.savez(tmp_path / "pickled.npz", about="{}", w=np.array([{}]))
    for name in "text", "plain", "pickled":
        with pytest.raises(InputError, match="not a model file"):
            neural.load_weights(tmp_path / f"{name}.npz", {})
    with pytest.raises(InputError, match="Cannot read"):
        neural.load_weights(tmp_path / "absent.npz", {})
