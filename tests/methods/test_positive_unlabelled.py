import numpy as np
import pytest
from sklearn.svm import SVC, OneClassSVM

from genehunch.methods.shared.positive_unlabelled import (
    Bag,
    draw_bags,
    gaussian_decision,
    out_of_bag,
)

POSITIVES, UNLABELLED = np.arange(6), np.arange(6, 500)


def test_each_bag_sets_all_positives_against_as_many_fresh_draws():
    bags = list(draw_bags(POSITIVES, UNLABELLED, np.random.default_rng(0), count=4))
    assert all(bag.rows[bag.positive].tolist() == POSITIVES.tolist() for bag in bags)
    drawn = np.array([bag.rows[~bag.positive] for bag in bags])
    assert drawn.shape == (4, 6)
    assert drawn.min() >= 6
    assert len(np.unique(drawn)) > 18


def test_folds_leave_each_positive_out_in_turn():
    bags = draw_bags(POSITIVES, UNLABELLED, np.random.default_rng(0), count=3, folds=3)
    kept = np.concatenate([bag.rows[bag.positive] for bag in bags])
    assert np.bincount(kept).tolist() == [2] * 6


def test_a_row_is_judged_by_the_bags_that_left_it_out():
    bags = [Bag.of(np.array([0]), np.array([drawn])) for drawn in (1, 2)]
    means = out_of_bag(lambda bag: np.full((1, 4), 10.0 * bag.rows[1]), bags)
    assert means.tolist() == [[15, 20, 10, 15]]


def test_weights_set_the_ratio_of_the_classes():
    weights = Bag.of(np.arange(2), np.arange(2, 6)).weights(np.array([1, 0.5]), ratio=3)
    np.testing.assert_allclose(weights, [3, 1.5, 0.375, 0.375, 0.375, 0.375])


@pytest.mark.parametrize("kind", [SVC, OneClassSVM])
def test_gaussian_decision_equals_libsvm_s(kind):
    points = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    machine = kind(gamma=0.3).fit(points[:30], points[:30, 0] > 0)
    expected = machine.decision_function(points)
    np.testing.assert_allclose(gaussian_decision(machine, points), expected, atol=1e-5)
