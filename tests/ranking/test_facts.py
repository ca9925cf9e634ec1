"""Every reason has its facts, for any gene, and the facts are true."""

import numpy as np
import planted
import polars as pl
import pytest

import genehunch
from genehunch.ranking.sentences import NOTHING, few

WORLD = planted.described()
SEEDS = planted.symbols(planted.MODULES["disease-0"][:6])


@pytest.fixture(scope="module", params=["hunch", "rwr"])
def cases(request):
    ranking = genehunch.rank(SEEDS, method=request.param, data=WORLD)
    return ranking.explanations(range(planted.SIZE))


def test_whatever_adds_to_a_score_has_a_fact_and_no_seed_is_its_own(cases):
    for case in cases:
        assert set(case.layers.filter(pl.col("contribution") > 0)["layer"]) <= set(
            case.evidence["layer"]
        )
        assert case.gene not in case.evidence["seeds"].explode()
        assert case.seeds.filter(seed=case.gene)["contribution"].sum() == 0


def test_links_partners_and_terms_are_those_of_the_layers(cases):
    layers, checked = {layer.name: layer.matrix for layer in WORLD.evidence.layers}, set()
    seeds = np.array([int(name[1:]) for name in SEEDS])
    for gene, case in list(enumerate(cases))[::3]:
        for layer, kind, identifier, name, named, _ in case.evidence.rows():
            if kind in ("link", "partner", "term"):
                column = int(
                    {"link": str(gene), "partner": name[1:]}.get(kind) or identifier.split(":")[1]
                )
                held = layers[layer][:, [column]].toarray()[:, 0] > 0
                assert held[gene] or kind == "link"
                assert sorted(named) == planted.symbols(seeds[held[seeds] & (seeds != gene)])
                checked.add(kind)
    assert checked == {"link", "partner", "term"}


def test_a_reason_does_not_hang_on_which_other_genes_are_asked_for():
    ranking = genehunch.rank(SEEDS, data=WORLD)
    every = ranking.with_reasons()["reasons"]
    assert [ranking.with_reasons([row])["reasons"].item() for row in (50, 200)] == [
        every[50],
        every[200],
    ]
    assert every.null_count() == 0
    assert NOTHING not in every.head(20)


def test_your_own_layers_alone_draw_on_no_trait_and_no_other_disease():
    asked = {"network": [("G000", "G001"), ("G001", "G002")], "data": WORLD}
    alone, helped = (
        genehunch.rank(SEEDS[:1], layers=kept, **asked) for kept in ("own", "own,diseases")
    )
    assert (alone.provenance["other_diseases"], helped.provenance["other_diseases"]) == (
        False,
        True,
    )
    unlabelled = genehunch.rank(SEEDS[:1], layers="own", options={"borrow": False}, **asked)
    np.testing.assert_array_equal(alone.scores, unlabelled.scores)


def test_the_answer_is_the_best_of_each_status_and_goes_to_pandas():
    ranking = genehunch.rank(SEEDS, data=WORLD)
    best = ranking.table.to_pandas().groupby("status", sort=False)["gene"].first()
    assert ranking.answer["status", "gene"].rows() == list(best.items())


def test_seeds_in_a_sentence():
    said = [few(list("ABCD")[:count]) for count in (1, 2, 3, 4)]
    assert said == ["A", "A and B", "A, B and C", "4 seeds, such as A and B"]
