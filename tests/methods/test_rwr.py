import networkx as nx
import numpy as np
import planted

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Network
from genehunch.methods.base import Query
from genehunch.methods.peers.rwr import Rwr


def fitted(evidence, **options):
    return Rwr(**options).fit(evidence, None, None)


def test_two_genes_by_hand():
    # p0 = 0.5 + 0.5 p1 and p1 = 0.5 p0.
    pair = Evidence(2, (Network("pair", planted.sparse([[0, 1], [1, 0]])),))
    scores = fitted(pair, restart=0.5).score([Query.of([0])])
    np.testing.assert_allclose(scores, [[2 / 3, 1 / 3]], rtol=1e-5)


def test_agrees_with_networkx():
    evidence, weights = planted.evidence(), {3: 1.0, 50: 0.5, 200: 2.0}
    graph = nx.from_scipy_sparse_array(evidence.network().matrix.astype(float))
    expected = nx.pagerank(graph, alpha=0.3, personalization=weights, tol=1e-13)
    scores = fitted(evidence).score([Query.of(list(weights), list(weights.values()))])[0]
    np.testing.assert_allclose(scores, list(expected.values()), rtol=1e-3, atol=1e-8)


def test_seed_credits_add_up_to_the_score():
    genes = planted.MODULES["disease-0"]
    scorer, query = fitted(planted.evidence()), Query.of(genes[5:], np.arange(1, 16))
    credit = scorer.credit(query, genes[:5])
    np.testing.assert_allclose(credit.seeds.sum(1), scorer.score([query])[0, genes[:5]], rtol=0.02)
