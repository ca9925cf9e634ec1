import numpy as np
import planted
import worked

from genehunch.methods.comparators import gprior
from genehunch.methods.comparators.gprior import Gprior, best_subset


def test_selection_keeps_the_learners_that_complete_each_other():
    probabilities = np.random.default_rng(0).uniform(0, 0.2, (5, 300))
    probabilities[1, :3] = probabilities[3, 3:6] = 0.6
    probabilities[[0, 2, 4], 6:100] = 1
    assert best_subset(probabilities, np.arange(6)) == [1, 3]


def test_selection_keeps_all_learners_when_they_tie():
    assert best_subset(np.tile(np.linspace(1, 0, 50), (5, 1)), np.arange(4)) == [0, 1, 2, 3, 4]


def test_five_learners_each_find_the_module_and_the_chosen_ones_score(monkeypatch):
    seen = []
    monkeypatch.setattr(gprior, "best_subset", lambda rows, _: seen.append(rows) or [1, 3])
    scores = worked.scores(Gprior(select=True), worked.SEEDS)
    (rows,) = seen
    assert len(np.unique(rows, axis=0)) == 5
    assert min(worked.recovery(row) for row in rows) > 0.7
    np.testing.assert_allclose(
        *(v[: planted.SIZE - 5] for v in (scores, rows[[1, 3]].mean(axis=0)))
    )


def test_selection_judges_seeds_by_bags_that_left_them_out(monkeypatch):
    seen = []
    monkeypatch.setattr(gprior, "best_subset", lambda rows, _: seen.append(rows) or [0])
    scattered = [genes[0] for genes in planted.MODULES.values()]
    worked.scores(Gprior(select=True), scattered)
    # A full-grown tree gives 1 to every seed that it was trained on.
    assert seen[0][2, scattered].mean() < 0.8
