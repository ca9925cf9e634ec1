import numpy as np
import planted
import worked

from genehunch.knowledge.associations import Associations
from genehunch.methods.base import Query
from genehunch.methods.comparators.tlgp import Tlgp
from genehunch.methods.shared.disease_graph import DiseaseGraph


def test_walks_on_the_network_that_the_sources_reinforce():
    evidence, size = planted.evidence(), planted.SIZE
    sets = {
        "close": worked.HIDDEN,
        "mixed": [*worked.HIDDEN[:3], *planted.MODULES["disease-1"][:4]],
    }
    graph = DiseaseGraph.of(evidence, Associations.from_sets(sets, size))
    similarity = graph.attach([Query.of(worked.SEEDS)]).similarity.toarray()[0]
    assert similarity[0] > similarity[1] > 0
    borrowed = similarity / similarity.sum() @ [worked.start(size, g) for g in sets.values()]
    matrix = evidence.network().matrix.toarray()
    near = worked.walk(matrix, borrowed, 0.4)
    fused = matrix * (1 + 3 * np.sqrt(np.outer(near, near)) / near.max())
    expected = worked.walk(fused, 0.2 * borrowed + 0.8 * worked.start(size, worked.SEEDS), 0.4)
    scores = worked.scores(Tlgp(transfer=0.2, fusion=3, restart=0.4), worked.SEEDS, evidence, sets)
    np.testing.assert_allclose(scores, expected, atol=1e-6)
