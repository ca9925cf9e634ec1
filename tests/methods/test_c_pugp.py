import numpy as np
import worked

from genehunch.methods.comparators.c_pugp import CPugp

_rng = np.random.default_rng(0)
LEFT, RIGHT = (_rng.normal((x, 0), 0.3, (40, 2)) for x in (-1, 1))
POINTS = np.vstack([LEFT, RIGHT, [[-1, 0], [1, 0], [0, 0], [0, 3]], _rng.normal(9, 1, (90, 2))])
SEEDS, OTHERS = np.arange(80), np.arange(80, len(POINTS))


def negatives(clusters):
    found = CPugp(clusters, gamma=0.1).reliable_negatives(POINTS, SEEDS, OTHERS)
    return {gene - 80 for gene in found.tolist()} & {0, 1, 2, 3}


def test_a_reliable_negative_lies_outside_every_cluster():
    assert negatives(clusters=2) == {2, 3}


def test_without_clusters_the_gap_between_modules_passes_for_positive():
    assert negatives(clusters=1) == {3}


def test_takes_the_least_accepted_when_all_are_accepted():
    inside = np.vstack([LEFT[:5], [LEFT[:5].mean(axis=0)] * 20])
    assert len(CPugp().reliable_negatives(inside, np.arange(5), np.arange(5, 25))) == 5


def test_the_classifier_learns_against_the_reliable_negatives(monkeypatch):
    assert worked.recovery(worked.scores(CPugp(), worked.SEEDS)) > 0.9
    monkeypatch.setattr(CPugp, "reliable_negatives", lambda *_: worked.HIDDEN)
    assert worked.recovery(worked.scores(CPugp(), worked.SEEDS)) < 0.2
