from dataclasses import replace

import numpy as np
import planted
import pytest

import genehunch
from genehunch.methods.base import EXPECTED, ON_RECORD, Query
from genehunch.methods.hunch.hindsight import Hindsight, fitted
from genehunch.methods.hunch.walking import BEHIND, fused

WORLD = planted.described()
HINDSIGHT = Hindsight(WORLD.evidence, WORLD.associations.forecast)
GENES = planted.MODULES["disease-0"]
QUERY = Query.of(GENES[:4])


def test_each_kind_of_gene_gets_its_share_of_the_chances():
    likeness = np.random.default_rng(0).normal(size=planted.SIZE).astype(np.float32)
    chances = np.exp(HINDSIGHT.scores(QUERY, likeness))
    chances[QUERY.genes] = 0
    known, share = WORLD.disease_genes, fitted()["share of new genes"]["seeds"]
    assert [chances[~known].sum(), chances[known].sum()] == pytest.approx([share, 1 - share], 1e-4)


def test_the_setting_follows_what_can_be_compared():
    patient = replace(QUERY, terms=np.array([2]), inferred=True)
    settings = map(HINDSIGHT.setting, (QUERY, patient, Query.of(GENES[-4:])))
    assert list(settings) == ["seeds", "patient", "plain"]
    assert Hindsight(WORLD.evidence, None).setting(patient) == "plain"


def test_a_stated_mode_favours_the_genes_that_are_expected_to_have_it():
    def lead(mode):
        signs = [planted.signs(0)[0], planted.signs(1)[0], mode]
        table = genehunch.rank(phenotypes=signs, status="new", data=WORLD).table
        odds = dict(table["gene", "log_odds"].rows())
        dominant, recessive = (
            np.mean([odds[g] for g in planted.symbols(planted.MODULES[name][planted.DESCRIBED :])])
            for name in ("disease-0", "disease-1")
        )
        return dominant - recessive

    assert lead("HP:0000006") > lead("HP:0000007") + 0.5


@pytest.mark.parametrize(("place", "source"), [(-1, EXPECTED), (6, ON_RECORD)])
def test_the_phenotypes_behind_a_reason_are_named(place, source):
    ranking = genehunch.rank(planted.symbols(QUERY.genes), data=WORLD)
    case = ranking.explain(planted.symbols(GENES)[place])
    assert case.layers.filter(layer=source)["contribution"].item() > 0
    named = case.evidence.filter(kind="phenotype")
    assert set(named["layer"]) == {source}
    assert set(named["id"].head(2)) <= set(planted.signs(0))


def test_fusion_by_hand():
    walked, modelled = np.array([9, 3, 2, 1.0]), np.array([9, 1, 2, 3.0])
    expected = [1 + 1 / (BEHIND + 2), 1 / 2 + 1 / (BEHIND + 1), 1 / 3 + 1 / BEHIND]
    np.testing.assert_allclose(np.exp(fused(walked, modelled, Query.of([0])))[1:], expected, 1e-6)


@pytest.mark.parametrize("module", ["disease-0", "disease-7"])
def test_on_one_network_the_walks_first_gene_stays_first(module):
    asked = {"data": planted.knowledge(), "layers": "complexes", "status": ["other", "new"]}
    seeds = planted.symbols(planted.MODULES[module][:6])
    ours, walk = (genehunch.rank(seeds, method=m, **asked).table for m in ("hunch", "rwr"))
    first = [table.sort("score")["gene"][-1] for table in (ours, walk)]
    assert first[0] == first[1]
