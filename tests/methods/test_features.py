import numpy as np
import planted
import pytest
import worked

from genehunch.methods.shared.features import gene_features


@pytest.mark.parametrize("layers", [[], ["expression"], ["go"], ["interaction"]])
def test_genes_of_one_module_lie_close_whatever_the_layers(layers):
    features = gene_features(planted.evidence().select(layers))
    lengths = np.linalg.norm(features.values, axis=1)
    np.testing.assert_allclose(lengths, features.covered, atol=1e-5)
    assert not features.covered[planted.ISOLATED].any()
    assert worked.recovery(features.values @ features.values[worked.SEEDS].mean(axis=0)) > 0.85


def test_networks_and_literature_are_left_out():
    evidence = planted.evidence()
    plain = evidence.select(without=["interaction", "literature"])
    np.testing.assert_array_equal(gene_features(evidence).values, gene_features(plain).values)
