import numpy as np
import pytest
import worked
from scipy.stats import hypergeom

from genehunch.methods.peers.diamond import Diamond


def grown_by_definition(edges, seeds, weight, additions):
    counts = np.zeros(len(edges), int)
    counts[seeds] = weight
    counts[edges.sum(axis=1) == 0] = 0
    population = np.maximum(counts, edges.any(axis=1)).sum()
    degree, added = edges @ np.maximum(counts, 1), []
    for _ in range(additions):
        links = edges @ counts
        tails = hypergeom.sf(links - 1, population, counts.sum(), degree)
        added.append(np.where((links > 0) & (counts == 0), tails, 2).argmin())
        counts[added[-1]] = 1
    return added


@pytest.mark.parametrize(("seed", "weight"), [(0, 1), (1, 1), (2, 1), (3, 4)])
def test_adds_the_gene_of_least_hypergeometric_tail_each_time(seed, weight):
    matrix = worked.adjacency(90, 0.08, seed)
    scores = worked.scores(Diamond(25, weight), [0, 1, 2], worked.networks(matrix))
    expected = grown_by_definition((matrix > 0).astype(int), [0, 1, 2], weight, 25)
    np.testing.assert_allclose(scores[expected], 1 / np.arange(1, 26))
    assert np.count_nonzero(scores) == 28


def test_prefers_a_devoted_neighbour_to_a_hub_and_stops_at_the_component():
    edges = [(0, 1), (0, 2), (2, 3), (2, 4), (2, 5), (6, 7)]
    scores = worked.scores(Diamond(), [0], worked.networks(worked.from_edges(8, edges)))
    np.testing.assert_allclose(scores, [1, 1, 1 / 2, 1 / 3, 1 / 4, 1 / 5, 0, 0])
