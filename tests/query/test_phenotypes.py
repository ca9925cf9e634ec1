import json

import miniature
import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genehunch
from genehunch.errors import InputError
from genehunch.formats.source import Pasted
from genehunch.knowledge import phenotypes as model
from genehunch.knowledge import store
from genehunch.knowledge.ontology import Ontology
from genehunch.query.phenotypes import phenotype_seeds, phenotypes_of, search_phenotypes

PACKET = {
    "phenotypicFeatures": [
        {"type": {"id": "HP:0000004", "label": "Anemia, severe"}},
        {"type": {"id": "HP:0000005"}, "excluded": False},
        {"type": {"id": "HP:0000006"}, "excluded": True},
    ]
}


def table(given):
    return phenotype_seeds(miniature.knowledge(), given).table


@pytest.mark.parametrize(
    "given",
    [
        "hp_4 HP:0000005",
        "Anaemia, severe, stubby thumb",
        "HP:0000004\tAnemia, severe\nHP:0000005\tShort thumb\n",
        "HP:0000004; HP:0000005; NOT HP:0000006; no salty sweat",
        ["HP:0000005", "HP:0000004", "Anemia", "HP:0000002", "HP:0000005"],
        Pasted(json.dumps(PACKET)),
        PACKET,
        {"proband": PACKET},
    ],
)
def test_ways_to_write_one_patient(given):
    assert table(given).equals(table("HP:0000004,HP:0000005"))


def test_files(tmp_path):
    (tmp_path / "packet.json").write_text(json.dumps(PACKET), encoding="utf-8-sig")
    (tmp_path / "list.csv").write_bytes(
        b'id,name\r\nHP:0000004,"Anemia, severe"\r\nHP:0000005,\r\n'
    )
    pl.DataFrame({"id": ["HP:0000004", "HP:0000005"]}).write_excel(tmp_path / "book.xlsx")
    for path in tmp_path.iterdir():
        assert table(str(path)).equals(table(PACKET))


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.sets(st.integers(0, 6), min_size=1))
def test_match_agrees_with_a_plain_loop(terms):
    knowledge = miniature.knowledge()
    ontology, profiles = Ontology(knowledge.table("phenotypes")), knowledge.table("profiles")
    graph = nx.DiGraph(dict(enumerate(ontology.table["parents"].to_list())))
    above = {term: {term} | nx.descendants(graph, term) for term in graph}
    lists = profiles["terms"].to_list()
    ring = [[(row + 1) % len(lists)] for row in range(len(lists))]
    phenotypes = model.Phenotypes(ontology, profiles.with_columns(neighbours=pl.Series(ring)))
    having = {a: sum(any(a in above[t] for t in row) for row in lists) for a in graph}
    sizes, owners = [len(row) for row in lists], profiles["genes"].to_list()
    often = [[f or 0.5 for f in row] for row in profiles["frequency"].to_list()]

    def ratio(feature, rows):
        best = max(
            len(lists)
            / (having[a] ** 0.75 * max(having[feature], 1) ** 0.25)
            * (1 if a == feature else model.BROADER if a == term else model.NEAR)
            * frequency**model.OFTEN
            for row in rows
            for term, frequency in zip(lists[row], often[row], strict=True)
            for a in above[feature] & above[term]
        )
        size = sum(sizes[row] for row in rows)
        return best * ((np.median(sizes) + model.THIN) / (size + model.THIN)) ** 0.5

    def information(term):
        return np.log(len(lists) / having[term]) ** 2

    for feature in terms:
        matches, coverages = [], []
        for row, gene in phenotypes.pairs["disease", "index"].rows():
            of_gene = [k for k, genes in enumerate(owners) if gene in genes]
            mixture = model.OWN * ratio(feature, [row]) + model.OF_GENE * ratio(feature, of_gene)
            mixture += model.OF_NEIGHBOURS * ratio(feature, ring[row])
            matches.append(np.log(model.UNRELATED + mixture))
            seen = [max(map(information, above[feature] & above[term])) for term in lists[row]]
            whole = np.dot(often[row], [information(term) for term in lists[row]])
            coverages.append(np.dot(often[row], seen) / (whole + model.UNDESCRIBED))
        match, coverage, count = phenotypes.compare([feature])
        assert np.r_[match, coverage, count] == pytest.approx([*matches, *coverages, 1], abs=1e-5)


def test_features_that_are_akin_share_a_vote():
    phenotypes = phenotypes_of(genehunch.load())

    def count(*ids):
        return phenotypes.compare(phenotypes.ontology.numbers(pl.Series(ids)))[2]

    # Two kinds of cataract, and then one of them with a seizure.
    assert 1 < count("HP:0100018", "HP:0010920") < 1.5
    assert count("HP:0100018", "HP:0001250") == pytest.approx(2, abs=0.01)


def test_a_specific_term_counts_for_more():
    severe, any_kind = (
        phenotype_seeds(miniature.knowledge(), text).fit.genes["match"]
        for text in ("Anemia, severe", "Anemia")
    )
    assert severe[0] > any_kind.max()


def test_a_feature_that_a_disease_never_shows_is_no_match():
    assert table("Salty sweat")["index"].to_list() == [4, 5, 6]


def test_a_name_may_start_with_no():
    assert 10 in table("No social smile")["index"]


def test_retired_and_unknown_terms_are_noted():
    notes = " ".join(phenotype_seeds(miniature.knowledge(), "HP:0000093,HP:0000008\nthumb").notes)
    assert "HP:0000093 is retired, and was read as Anemia" in notes
    assert "obsolete, with no replacement" in notes
    assert "'thumb' is only part of a name" in notes


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("Short thmub", "Did you mean 'Short thumb'"),
        ("NOT Anemia", "No observed phenotype"),
        ("", "No observed phenotype"),
        ("All", "more specific"),
        ("patient.json", "There is no file"),
        ("id\texcluded\nHP:0000003\ttrue\n", "No observed phenotype"),
        ('{"phenotypicFeatures": [', "not valid JSON"),
        ('{"phenotypicFeatures": [3]}', "not a Phenopacket"),
        ({"members": [PACKET]}, "is a cohort"),
        (["HP:0000003"] * 501, "at most 500"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(InputError, match=cause):
        table(given)


def test_search_puts_common_terms_first():
    found = search_phenotypes(miniature.knowledge(), "ane", 5)
    assert found.rows() == [("HP:0000003", "Anemia", 3), ("HP:0000004", "Anemia, severe", 1)]


def test_known_genes_come_first_by_match():
    features = ["Ectopia lentis", "Arachnodactyly", "Aortic root aneurysm"]
    ranking = genehunch.rank(
        phenotypes=features, candidates="OR4F5,FBN2,FBN1,MFAP2", method="rwr", data=store.EMBEDDED
    ).table
    assert ranking["gene"].to_list() == ["FBN1", "FBN2", "MFAP2", "OR4F5"]
    assert ranking["known"].to_list() == [True, True, False, False]


def test_the_best_diseases_are_named_and_few_genes_are_known():
    marfan = genehunch.rank(phenotypes="Ectopia lentis; Arachnodactyly; Tall stature", method="rwr")
    assert marfan.diseases["name", "genes"].row(0) == ("Marfan syndrome", ["FBN1"])
    assert "Marfan syndrome" in " ".join(marfan.notes)
    vague = genehunch.rank(phenotypes="Global developmental delay; Seizure")
    assert 0 < vague.table["known"].sum() < 100
    assert vague.trust is None


def test_a_disease_without_features_of_its_own_has_those_of_its_group():
    ranking = genehunch.rank(phenotypes="Exaggerated startle response; Hypertonia", method="rwr")
    assert "GLRA1" in ranking.table["gene"].head(5)
