import numpy as np
import planted
import worked
from scipy.optimize import lsq_linear

from genehunch.methods.peers.genemania import Genemania, network_weights

SEEDS = np.arange(6)
USEFUL, FAINT, NOISE = (worked.adjacency(40, 0.15, seed) for seed in range(3))
USEFUL[:6, :6] = 1 - np.eye(6)
NOISE[:6, :6] = 0
FAINT[:3, :3] = 1 - np.eye(3)
NORMALISED = [worked.normalised(matrix) for matrix in (USEFUL, FAINT, NOISE)]
SPARSE = [planted.sparse(matrix) for matrix in NORMALISED]


def test_weights_regress_label_agreement_on_the_networks():
    labels = np.where(np.arange(40) < 6, 2 * 34 / 40, -2 * 6 / 40)
    pairs = ((labels[:, None] > 0) | (labels > 0)) & ~np.eye(40, dtype=bool)
    design = np.column_stack([np.ones(pairs.sum()), *(matrix[pairs] for matrix in NORMALISED)])
    fitted = lsq_linear(design, np.outer(labels, labels)[pairs], ([-np.inf, 0, 0, 0], np.inf)).x[1:]
    weights = network_weights(SPARSE, SEEDS, ridge=1e-9)
    np.testing.assert_allclose(weights, fitted / fitted.sum(), atol=1e-5)
    assert weights[0] > weights[1] > weights[2] == 0


def test_one_seed_gives_equal_weights():
    np.testing.assert_allclose(network_weights(SPARSE, SEEDS[:1], ridge=0.1), 1 / 3)


def test_propagates_labels_over_the_weighted_sum():
    method = Genemania()
    mixed = np.tensordot(network_weights(SPARSE, SEEDS, method.ridge), NORMALISED, 1)
    mixed = worked.normalised(mixed)
    system = np.diag(1 + mixed.sum(axis=1)) - mixed
    expected = np.linalg.solve(system, np.where(np.arange(40) < 6, 1, -1))
    scores = worked.scores(method, SEEDS, worked.networks(USEFUL, FAINT, NOISE))
    np.testing.assert_allclose(scores * 2 * len(SEEDS) - 1, expected, atol=1e-3)


def test_makes_networks_of_expression_and_pathways():
    evidence = planted.evidence().select(["expression", "pathways"])
    assert worked.recovery(worked.scores(Genemania(), worked.SEEDS, evidence)) > 0.9
