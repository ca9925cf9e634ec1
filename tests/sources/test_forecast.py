from dataclasses import replace

import numpy as np
import planted
import polars as pl
import pytest

import genehunch
from genehunch.knowledge import store
from genehunch.knowledge.forecast import packed, unpacked
from genehunch.sources import regression
from genehunch.sources.forecast import forecast

EVIDENCE = planted.evidence()
WORLD = planted.described()


def test_each_fit_is_that_of_a_regression_without_the_gene():
    rng = np.random.default_rng(0)
    labels, weights = rng.normal(size=(planted.SIZE, 2)), rng.choice([0, 0.3, 1], planted.SIZE)
    centres = np.arange(0, planted.SIZE, 5)
    fits = regression.left_out_fits(EVIDENCE, labels, weights, centres)
    design = regression.kernel_matrix(EVIDENCE, centres).astype(float)
    penalty = regression.RIDGE * (design[centres] + 0.01 * np.eye(len(centres)))
    for gene in range(0, planted.SIZE, 23):
        weighed = design.T * np.where(np.arange(planted.SIZE) == gene, 0, weights)
        coefficients = np.linalg.solve(weighed @ design + penalty, weighed @ labels)
        np.testing.assert_allclose(fits[gene], design[gene] @ coefficients, atol=2e-3)


def test_a_byte_keeps_a_value_to_half_a_step():
    matrix = np.random.default_rng(0).normal(size=(20, 9)) * np.geomspace(1e-6, 1e3, 20)[:, None]
    error = np.abs(unpacked(packed("x", matrix), "x") - matrix).max(axis=1)
    assert (error <= np.abs(matrix).max(axis=1) / 253).all()


@pytest.mark.parametrize("module", [0, 5, 11])
def test_the_undescribed_genes_of_a_module_are_expected_to_share_its_phenotypes(module):
    made, genes = WORLD.associations.forecast, planted.MODULES[f"disease-{module}"]
    described, new = genes[: planted.DESCRIBED], genes[planted.DESCRIBED :]
    expected = made.expected(made.likeness(described, np.ones(len(described)), None))
    expected[made.known] = -np.inf
    assert len(np.intersect1d(np.argsort(-expected)[: len(new)], new)) >= len(new) - 1
    dominance = made.arrays["dominance"][new].mean()
    assert dominance < -0.5 if module % 2 else dominance > 0.5


def test_too_few_described_genes_give_no_forecast():
    few = WORLD.table("profiles").head(60)
    assert forecast(replace(WORLD, tables={**WORLD.tables, "profiles": lambda: few})) is None


def test_hiding_a_gene_drops_the_forecast_that_knows_it():
    assert WORLD.associations.hiding([planted.MODULES["disease-0"][0]]).forecast is None


def test_a_stored_forecast_ranks_the_same(tmp_path):
    store.save(WORLD, tmp_path / "base")
    asked = {"phenotypes": planted.signs(3), "status": "new"}
    tables = [genehunch.rank(data=data, **asked).table for data in (WORLD, tmp_path / "base")]
    assert tables[0].equals(tables[1])
    best = tables[0].head(5)["gene"]
    assert best.is_in(pl.Series(planted.symbols(planted.MODULES["disease-3"])).implode()).all()
