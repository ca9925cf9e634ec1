import numpy as np
import planted
import worked

from genehunch.methods.base import Query
from genehunch.methods.comparators import arete
from genehunch.methods.comparators.arete import Arete


class Fixed:
    """Stands in for one of the merged methods."""

    def __init__(self, values):
        self.values = values

    def fit(self, *_):
        return self

    def score(self, queries):
        return self.values[None]


def test_either_score_can_isolate_a_gene_but_a_poor_one_cannot(monkeypatch):
    walked, grown = np.random.default_rng(0).normal(size=(2, 200))
    walked[10], grown[11] = 8, 8
    walked[12], grown[12] = -30, -30
    walked[13], grown[13] = 8, 8
    monkeypatch.setattr(arete, "Rwr", lambda *_: Fixed(walked * 1e-9))
    monkeypatch.setattr(arete, "Diamond", lambda **_: Fixed(grown))
    scores = worked.scores(Arete(similarity=False), [0], worked.networks(worked.adjacency(200)))
    best = np.argsort(-scores)[:3].tolist()
    assert best[0] == 13
    assert set(best) == {10, 11, 13}
    assert scores[12] == scores.min()
    assert 0 < scores.min() < 0.5 < scores.max() < 1


def test_further_evidence_finds_what_the_network_misses():
    evidence = planted.evidence().select(without=["interaction"])
    evidence = evidence.adding(worked.networks(worked.adjacency(planted.SIZE, 0.02)).layers)
    query = [Query.of(worked.SEEDS)]
    plain, helped = (worked.fit(Arete(flag), evidence).score(query)[0] for flag in (False, True))
    assert worked.recovery(helped) > 0.85 > 0.7 > worked.recovery(plain)
