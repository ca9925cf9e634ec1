import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.errors import InputError
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology
from genehunch.sources import layers

GENES = Genes.from_table(
    pl.DataFrame(
        {
            "symbol": list("ABCDZ"),
            "previous_symbols": [["OLD"], [], [], [], []],
            "ranked": [True, True, True, True, False],
        }
    )
)


def edges(rows):
    return pl.DataFrame(rows, schema=["gene1", "gene2", "weight"], orient="row")


def test_network_keeps_the_largest_repeat_and_scales_to_one():
    rows = [("A", "B", 200), ("b", "OLD", 400), ("C", "C", 1000), ("B", "C", 800), ("C", "D", 0)]
    layer, notes = layers.network("own", GENES, edges([*rows, ("A", "Z", 900), ("A", "X", 900)]))
    expected = [[0, 0.5, 0, 0], [0.5, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    assert layer.matrix.toarray().tolist() == expected
    assert layer.covered.tolist() == [True, True, True, False]
    assert notes == ["own: left out names that fit no single ranked gene: X, Z."]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("ABCD"), st.sampled_from("ABCD"), st.integers(1, 9))))
def test_network_agrees_with_networkx(rows):
    rows = [("A", "B", 10), *rows]
    graph = nx.empty_graph("ABCD")
    graph.add_weighted_edges_from(sorted((r for r in rows if r[0] != r[1]), key=lambda r: r[2]))
    matrix = layers.network("own", GENES, edges(rows))[0].matrix
    assert matrix.toarray() == pytest.approx(nx.to_numpy_array(graph) / 10)


@pytest.mark.parametrize(
    ("row", "cause"), [(("YAL001C", "YAL002W", 1), "YAL001C"), (("A", "OLD", 1), "No edge")]
)
def test_a_network_without_an_edge_is_refused(row, cause):
    with pytest.raises(InputError, match=cause):
        layers.network("own", GENES, edges([row]))


def test_annotation_follows_retired_terms_and_adds_ancestors():
    terms = {
        "id": ["T:1", "T:2", "T:3", "T:4", "T:5"],
        "name": ["root", "middle", "leaf", "gone", "unused"],
        "parents": [[], ["T:1"], ["T:2", "T:1"], [], ["T:1"]],
        "replaced_by": [None, None, None, "T:2", None],
        "alt_ids": [[], [], ["T:30"], [], []],
    }
    members = pl.DataFrame({"gene": list("AABC"), "term": ["T:30", "T:3", "T:4", "X:1"]})
    ontology = Ontology.from_terms(pl.DataFrame(terms))
    layer, notes = layers.annotation("go", GENES, members, ontology=ontology)
    assert layer.labels.rows() == [
        ("T:1", "root"),
        ("T:2", "middle"),
        ("T:3", "leaf"),
        ("X:1", None),
    ]
    assert layer.matrix.toarray().tolist() == [[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1], [0] * 4]
    assert layer.direct.toarray().tolist() == [[0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0] * 4]
    assert "T:30, T:4" in notes[0]


def test_profile_averages_rows_and_fills_gaps():
    table = pl.DataFrame({"gene": ["A", "OLD", "B"], "x": [1, 3, None], "y": [-2.0, np.nan, 5]})
    layer, notes = layers.profile("own", GENES, table)
    assert layer.matrix.tolist() == [[2, -2], [5, 5], [0, 0], [0, 0]]
    assert notes == []


def test_counts_are_logged():
    layer, notes = layers.profile("own", GENES, pl.DataFrame({"gene": ["A"], "x": [999], "y": [0]}))
    assert layer.matrix[0] == pytest.approx([np.log(1000), 0])
    assert "log(1 + x)" in notes[0]
