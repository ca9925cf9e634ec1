import numpy as np
import pytest
import worked
from scipy.stats import rankdata, spearmanr

from genehunch.methods.comparators.dada import DEGREE_BINS, Dada

SIZE = 160
_fame = np.random.default_rng(0).pareto(1.5, SIZE) + 1
MATRIX = worked.adjacency(SIZE, np.outer(_fame, _fame) / 120)
MATRIX = np.maximum(MATRIX, worked.from_edges(SIZE, [(k, k - 1) for k in range(SIZE)]) / 10)
DEGREE = MATRIX.sum(axis=1)
ORDER = np.argsort(DEGREE)
LOOSE, HUBS = ORDER[[12, 33, 54]], ORDER[-3:]


def dada(seeds, adjustment="centrality", merge="always"):
    return worked.scores(Dada(adjustment, merge, 0.3), seeds, worked.networks(MATRIX))


def raw(seeds):
    return worked.walk(MATRIX, worked.start(SIZE, seeds), 0.3)


def test_centrality_divides_by_the_walk_that_never_restarts():
    stationary = np.linalg.matrix_power(MATRIX / DEGREE, 4096)[:, 0]
    np.testing.assert_allclose(dada(LOOSE) * SIZE, rankdata(raw(LOOSE) / stationary))


def test_seed_degree_is_the_z_score_against_degree_matched_seed_sets():
    rng, single = np.random.default_rng(0), worked.walk(MATRIX, np.eye(SIZE), 0.3)
    bins = [genes for genes in np.array_split(ORDER, DEGREE_BINS) if np.isin(genes, LOOSE).any()]
    random = np.mean([single[:, rng.choice(genes, 3000)] for genes in bins], axis=0)
    expected = (raw(LOOSE) - random.mean(axis=1)) / random.std(axis=1)
    assert spearmanr(dada(LOOSE, "seed-degree"), expected).statistic > 0.98
    assert spearmanr(raw(LOOSE), expected).statistic < 0.8


def test_candidate_degree_is_the_z_score_among_genes_of_like_degree():
    walked, expected = raw(LOOSE), np.zeros(SIZE)
    for place, gene in enumerate(ORDER):
        first = min(max(place - 50, 0), SIZE - 100)
        peers = walked[np.setdiff1d(ORDER[first : first + 100], LOOSE)]
        expected[gene] = (walked[gene] - peers.mean()) / peers.std()
    np.testing.assert_allclose(dada(LOOSE, "candidate-degree") * SIZE, rankdata(expected))


@pytest.mark.parametrize("seeds", [LOOSE, HUBS])
def test_merge_rules_choose_between_the_raw_and_the_adjusted_rank(seeds):
    plain, adjusted = rankdata(raw(seeds)) / SIZE, dada(seeds)
    expected = {
        "seed-degree": adjusted if seeds is LOOSE else plain,
        "candidate-degree": np.where(DEGREE.mean() > DEGREE, adjusted, plain),
        "best": np.maximum(plain, adjusted),
    }
    for merge, ranks in expected.items():
        np.testing.assert_allclose(dada(seeds, merge=merge), ranks)
