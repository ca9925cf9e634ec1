from dataclasses import dataclass, replace

import networkx
import numpy as np
import planted
import pytest

import genehunch
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Network
from genehunch.methods.base import Credit
from genehunch.report import subnetwork


def network(name, edges):
    dense = np.zeros((planted.SIZE, planted.SIZE))
    for one, other, weight in edges:
        dense[one, other] = dense[other, one] = weight
    return Network(name, planted.sparse(dense))


LAYERS = (
    network("a<&>", [(0, 10, 0.5), (0, 1, 1), (10, 99, 1), (39, 11, 1)]),
    network("b\x07", [(0, 10, 0.75)]),
)
KNOWLEDGE = replace(planted.knowledge(), evidence=Evidence(planted.SIZE, LAYERS))


@dataclass(frozen=True)
class Credited(genehunch.Method):
    """Scores by index, and credits the first seed for every gene but G012."""

    name = "credited"

    def fit(self, evidence, associations, rng):
        return self

    def score(self, queries):
        return np.tile(-np.arange(planted.SIZE, dtype=float), (len(queries), 1))

    def credit(self, query, genes):
        seeds = np.outer(genes != 12, np.arange(len(query.genes)) == 0).astype(float)
        return Credit({"a": np.ones(len(genes))}, seeds)


def ranked(seeds, candidates, method=None):
    seeds, candidates = planted.symbols(seeds), planted.symbols(candidates)
    return genehunch.rank(seeds, candidates=candidates, method=method or Credited(), data=KNOWLEDGE)


def test_graphml_opens_in_another_reader_with_every_link(tmp_path):
    genehunch.save(ranking := ranked([0, 1], [1, 10, 11, 12]), tmp_path / "top.graphml")
    graph = networkx.read_graphml(tmp_path / "top.graphml")
    assert {tuple(sorted(ends)): facts for *ends, facts in graph.edges(data=True)} == {
        ("G000", "G010"): {"interaction": "link", "layers": "a<&>, b\ufffd", "weight": 0.75},
        ("G000", "G001"): {"interaction": "link", "layers": "a<&>", "weight": 1},
        ("G000", "G011"): {"interaction": "support"},
    }
    assert graph.nodes["G010"] == {
        "name": "G010",
        "role": "candidate",
        "known": False,
        "entrez_id": 1010,
        "score": -10,
        "rank": 2,
        "probability": ranking.explain("G010").probability,
    }
    assert (graph.nodes["G001"]["known"], graph.nodes["G001"]["rank"]) == (True, 1)
    assert "rank" not in graph.nodes["G000"]


def test_of_many_seeds_those_tied_to_the_candidates_are_drawn():
    nodes = subnetwork.subnetwork(ranked(range(15, 40), [11])).nodes
    assert nodes["name"][:3].to_list() == ["G011", "G015", "G039"]
    assert len(nodes) == 1 + subnetwork.SEEDS


@pytest.mark.parametrize("method", [Credited(), "rwr"])
def test_candidates_that_are_all_seeds_leave_only_the_seeds(method):
    found = subnetwork.subnetwork(ranked([0, 1], [0], method))
    assert found.nodes["role"].to_list() == ["seed", "seed"]
    assert (len(found.edges), found.drawing()) == (1, None)
