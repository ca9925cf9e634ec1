import numpy as np
import planted
import pytest
import worked
from sklearn.linear_model import LogisticRegression

from genehunch.knowledge.associations import Associations
from genehunch.methods.base import Query
from genehunch.methods.peers.logistic import Logistic, unrelated_genes


@pytest.mark.parametrize("balanced", [False, True])
def test_regresses_the_seeds_against_other_diseases_genes_on_network_rows(balanced):
    network = planted.evidence().network()
    rows, sets = network.matrix.toarray().astype(float), worked.other_modules()
    negatives = np.concatenate(list(sets.values()))
    training = np.concatenate([worked.SEEDS, negatives[network.covered[negatives]]])
    model = LogisticRegression(class_weight="balanced" if balanced else None)
    model.fit(rows[training], np.isin(training, worked.SEEDS))
    scores = worked.scores(Logistic(balanced=balanced), worked.SEEDS, sets=sets)
    expected = model.decision_function(rows)
    np.testing.assert_allclose(scores[network.covered], expected[network.covered], atol=1e-3)


def test_spares_the_genes_of_related_diseases_only():
    sets = {"related": [0, 1, 10], "by chance": [2, *range(20, 60)], "apart": range(60, 90)}
    negatives = unrelated_genes(Associations.from_sets(sets, 100), Query.of([0, 1, 2]))
    assert negatives.tolist() == list(range(20, 90))


def test_the_query_s_own_row_neither_spares_nor_supplies_negatives():
    sets = {"own": [0, 1, 10, 11], "other": [10, *range(20, 60)]}
    negatives = unrelated_genes(Associations.from_sets(sets, 100), Query.of([0, 1], name="own"))
    assert negatives.tolist() == sets["other"]


def test_all_layers_need_neither_a_network_nor_diseases():
    evidence = planted.evidence().select(without=["interaction"])
    method = Logistic(features="all", negatives="random")
    assert not method.needs.diseases
    assert worked.recovery(worked.scores(method, worked.SEEDS, evidence)) > 0.95


def test_a_lighter_seed_counts_for_less():
    other = planted.MODULES["disease-1"]
    genes = [*worked.SEEDS, *other[:12]]
    queries = [Query.of(genes, [1] * 12 + [weight] * 12) for weight in (1, 0.05)]
    even, light = worked.fit(Logistic()).score(queries)
    lead = [row[worked.HIDDEN].mean() - row[other[12:]].mean() for row in (even, light)]
    assert lead[1] > lead[0] + 0.5
