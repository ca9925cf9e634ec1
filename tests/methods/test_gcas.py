import numpy as np
import planted
import worked

from genehunch.methods.base import Query
from genehunch.methods.comparators.gcas import Gcas


def test_sums_damped_powers_of_the_graph_of_genes_diseases_and_pathways():
    evidence, size, query = planted.evidence(), planted.SIZE, [Query.of(worked.SEEDS)]
    scorer = worked.fit(Gcas(steps=4, damping=0.6), evidence, planted.MODULES)
    graph, new = scorer.graph, scorer.graph.attach(query)
    pathways = evidence.select(["pathways"]).layers[0].matrix.toarray()
    genes, diseases = slice(0, size), slice(size, size + 12)
    lower = np.zeros((size + 12 + pathways.shape[1] + 1,) * 2)
    lower[genes, genes] = evidence.network().matrix.toarray() / 2
    lower[diseases, diseases] = graph.similarity.toarray() / 2
    lower[diseases, genes] = graph.links.toarray()
    lower[size + 12 : -1, genes] = pathways.T
    lower[-1, genes], lower[-1, diseases] = new.links.toarray(), new.similarity.toarray()
    joined = lower + lower.T + np.eye(len(lower))
    degree = joined.sum(axis=1) - lower[-1]
    step = joined / np.sqrt(np.outer(degree, degree))
    expected = sum(0.6**t * np.linalg.matrix_power(step, t)[genes, -1] for t in (2, 3, 4))
    np.testing.assert_allclose(scorer.score(query)[0], expected, rtol=1e-4)
