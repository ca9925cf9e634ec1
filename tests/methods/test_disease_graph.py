from dataclasses import replace

import numpy as np
import planted
import pytest
import worked

from genehunch.errors import InputError
from genehunch.knowledge.associations import Associations
from genehunch.methods import registry
from genehunch.methods.base import Query
from genehunch.methods.shared.disease_graph import DiseaseGraph

GRAPH = DiseaseGraph.of(planted.evidence(), planted.associations(), neighbours=2)


def pairs(associations):
    return {(name, gene) for name, genes in associations.sets.items() for gene in genes.tolist()}


def test_a_seed_list_is_most_like_the_disease_of_its_module():
    new = GRAPH.attach([Query.of(worked.SEEDS)])
    assert new.similarity.nnz <= 2
    assert new.similarity.argmax() == 0
    assert new.similarity.max() > 0.9


def test_a_query_is_never_its_own_neighbour():
    new = GRAPH.attach([Query.of(worked.SEEDS, name="disease-0")])
    assert new.similarity[0, 0] == 0
    assert new.others[0].tolist() == [False] + [True] * 11


def test_splits_hide_each_pair_once():
    sets = {"one gene": [7], **planted.MODULES}
    graph = replace(GRAPH, associations=Associations.from_sets(sets, planted.SIZE))
    hidden = []
    for split in graph.splits(np.random.default_rng(0)):
        shown = split.graph.associations
        own = {(shown.diseases[d], g) for d, g in zip(split.diseases, split.genes, strict=True)}
        assert pairs(shown) - {("one gene", 7)} == pairs(GRAPH.associations) - own
        hidden += own
    assert sorted(hidden) == sorted(pairs(GRAPH.associations))


@pytest.mark.parametrize("name", ["hssvm", "pgcn", "rgcn", "gcn-mf"])
def test_trained_methods_say_when_there_are_no_diseases(name):
    with pytest.raises(InputError, match="too few"):
        worked.fit(registry.create(name))


@pytest.mark.parametrize("name", ["tlgp", "gcas", "wcr-star", "logistic"])
def test_untrained_methods_do_without_diseases(name):
    assert worked.recovery(worked.scores(registry.create(name), worked.SEEDS)) > 0.9


@pytest.mark.parametrize("name", ["tlgp", "gcas", "wcr-star"])
def test_genes_are_borrowed_from_a_similar_disease_but_not_from_the_own_row(name):
    evidence = planted.evidence()
    stray = planted.ISOLATED[0]
    sets = {"known": [*worked.SEEDS, stray]}
    method = registry.create(name)
    assert worked.scores(method, worked.SEEDS, evidence, sets)[stray] > 0
    assert worked.scores(method, worked.SEEDS, evidence, sets, name="known")[stray] == 0
