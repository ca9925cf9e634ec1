from dataclasses import replace

import numpy as np
import planted
import pytest
import worked
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.knowledge.layers import Profile
from genehunch.methods.comparators import wcr_star
from genehunch.methods.comparators.wcr_star import Tissues, WcrStar, simplex_weights


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.floats(-1, 1), min_size=1, max_size=6), st.floats(0.001, 1))
def test_weights_meet_the_optimality_conditions(gaps, evenness):
    weights = simplex_weights(np.array(gaps), evenness)
    slopes = gaps + 2 * evenness * weights
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    np.testing.assert_allclose(slopes[weights > 0], slopes.min(), atol=1e-9)


def test_a_tissue_network_joins_the_genes_raised_where_the_seeds_are():
    network = worked.networks(1 - np.eye(5)).network()
    expression = np.array([[1, 9, 1], [2, 5, 2], [9, 1, 1], [4, 4, 4], [0, 7, 1]], np.float32)
    (tissue,) = Tissues(network, expression, 1).around(worked.start(5, [0]))
    assert tissue.genes.tolist() == [0, 1, 4]
    np.testing.assert_allclose(tissue.matrix.toarray(), (1 - np.eye(3)) / 2, rtol=1e-6)


def solved_by_definition(centre, masks, seed_sets, options):
    """Two diseases of similarity 1, each with every tissue; absent genes count as zero."""
    c, beta, count = options.spread, options.coupling, len(masks)
    graphs = [worked.normalised(centre * np.outer(mask, mask)) for mask in masks]
    seeds = [worked.start(len(centre), genes) for genes in seed_sets]
    own = [worked.divided(e * masks, (e * masks).sum(axis=1, keepdims=True)) for e in seeds]
    centres, stars, weights = list(seeds), list(own), [np.full(count, 1 / count)] * 2
    for _ in range(300):
        for i, alpha in enumerate(weights):
            r = c * worked.normalised(centre) @ centres[i] + (1 - c) * seeds[i]
            r += alpha @ stars[i] / np.sqrt(count) + 2 * beta * centres[1 - i]
            centres[i] = r = r / (1 + 1 / count + 2 * beta)
            spread = c * np.einsum("pij,pj->pi", graphs, stars[i]) + (1 - c) * own[i]
            stars[i] = (spread + np.outer(alpha, r) * masks / np.sqrt(count)) / (1 + alpha[:, None])
            gaps = ((r / np.sqrt(count) - stars[i]) ** 2).sum(axis=1)
            weights[i] = simplex_weights(gaps, options.evenness)
    return centres[0], weights[0]


def test_converges_to_the_published_fixed_point_with_uneven_weights(monkeypatch):
    monkeypatch.setattr(wcr_star, "TOLERANCE", 1e-7)
    centre = worked.adjacency(40)
    tissue = np.arange(40) % 3
    masks = tissue == np.arange(3)[:, None]
    profile = Profile("expression", masks.T.astype(np.float32), topic="expression")
    seed_sets = [0, 3, 6, 9, 1], [0, 12, 15, 2]
    options = WcrStar(spread=0.7, coupling=0.5, evenness=0.05, tissues=3, sweeps=300)
    expected, weights = solved_by_definition(centre, masks, seed_sets, options)
    assert np.ptp(weights) > 0.2
    evidence, sets = worked.networks(centre).adding([profile]), {"other": seed_sets[1]}
    scores = worked.scores(options, seed_sets[0], evidence, sets)
    np.testing.assert_allclose(scores, expected, atol=1e-5)
    even = worked.scores(replace(options, evenness=1e6), seed_sets[0], evidence, sets)
    assert np.abs(even - expected).max() > 1e-3


def test_ontology_graphs_stand_in_for_tissues():
    noise = worked.networks(worked.adjacency(planted.SIZE, 0.01)).layers
    evidence = planted.evidence().select(["go"]).adding(noise)
    found = [worked.scores(WcrStar(tissues=count), worked.SEEDS, evidence) for count in (0, 3)]
    assert worked.recovery(found[0]) < 0.7 < 0.8 < worked.recovery(found[1])
