"""The weights of variants, on the embedded base."""

import json
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from calling import TRIO, VEP, info, variant, vcf
from hypothesis import given, settings
from hypothesis import strategies as st

import genehunch
from genehunch.formats import source
from genehunch.formats.source import Pasted
from genehunch.query.exome import glance
from genehunch.study.variants import rates, term, weighing
from genehunch.study.variants.genes import GeneModel

GIRL, NEW = TRIO.format(sex=2), "0/1 0/0 0/0"
KEYS = (
    *(info(key) for key in ("REVEL", "CADD", "am_pathogenicity")),
    info("CLNSIG"),
    info("SpliceAI"),
)


def ranked(records, pedigree=GIRL, samples="child father mother", **options):
    text = vcf(records, VEP, *KEYS, "##reference=GRCh38", samples=samples, keys="GT:AD:GQ:FT")
    return genehunch.rank(candidates=Pasted(text), pedigree=pedigree, **options)


def weight(calls=NEW, gene="KAT6B", pedigree=GIRL, samples="child father mother", **details):
    rows = enumerate(calls.split(";"), 1)
    records = [variant(gene, row, f"16 {100 * k}", **details) for k, row in rows]
    ranking = ranked(records, pedigree, samples, sample="child")
    return ranking.studies[0].values[ranking.indices[0]]


def test_a_homozygous_variant_by_hand():
    ranking = ranked([variant("CFTR", "1/1", frequency="0.0005")], None, "child")
    gene, model = ranking.indices[0], GeneModel.of(ranking.knowledge)
    as_cause = (0.55 * 0.02 + 0.45 * 0.9) * 0.18 * weighing.HOMOZYGOUS_SHARE * model.recessive[gene]
    carried = 75 * model.size[gene] * np.exp(0.1 - 0.1 * model.missense_z[gene]) * 1.01
    by_chance = carried / 2 * (0.0005 + rates.INBREEDING) * (1 + weighing.MISSED)
    assert np.exp(ranking.studies[0].values[gene]) == pytest.approx(
        as_cause / by_chance + term.UNSEEN
    )


def descends(*weights):
    return all(np.diff(weights) < -0.2)


def test_worse_rarer_and_better_predicted_variants_weigh_more():
    kinds = ("stop_gained", "missense_variant", "splice_region_variant")
    loss, *milder = (weight(consequence=kind) for kind in kinds)
    assert descends(loss, max(milder))
    assert descends(*(weight(frequency=frequency) for frequency in ("", 1e-5, 5e-4, 0.02)))
    for key, high, low in (("REVEL", 0.9, 0.1), ("CADD", 30, 5), ("am_pathogenicity", 0.95, 0.1)):
        assert descends(weight(more=f";{key}={high}"), weight(), weight(more=f";{key}={low}"))
    assert descends(weight(more=";CLNSIG=Pathogenic"), weight(), weight(more=";CLNSIG=Benign"))
    scores = (f";SpliceAI=G|X|0.00|{score}|0.00|0.00" for score in ("0.90", "0.15", "0.01"))
    assert descends(*(weight(consequence=kinds[2], more=text) for text in scores))


def test_the_gene_says_what_would_matter():
    def loss_over_missense(gene):
        return weight(gene=gene, consequence="stop_gained") - weight(gene=gene)

    assert descends(loss_over_missense("ANKRD11"), loss_over_missense("PTPN11"))
    assert descends(weight(gene="SCN1A"), weight(gene="CFTR"))
    assert descends(*(weight("1/1 0/1 0/1", gene) for gene in ("CFTR", "SCN1A")))
    assert descends(*(weight(gene=gene, consequence="stop_gained") for gene in ("XPO7", "OR5B3")))


def test_doubtful_calls_weigh_less():
    sure = weight("0/1:20,20:99 0/0:40,0:99 0/0:40,0:99")
    assert sure == pytest.approx(weight())
    for calls in (
        "0/1:34,6:99 0/0 0/0",
        "0/1:.:8 0/0 0/0",
        "0/1 0/0:3,0 0/0",
        "0/1 0/0:30,6 0/0",
        "0/1 0/0:.:.:LowGQ 0/0",
    ):
        assert descends(sure, weight(calls), weight("0/1 0/1 0/0"))


def test_segregation():
    ill_father = GIRL.replace("0 0 1 1", "0 0 1 2")
    inherited = [weight("0/1 0/1 0/0", pedigree=p) for p in (ill_father, GIRL)]
    assert descends(*inherited, weight("0/1 0/0 0/1", pedigree=ill_father))
    quad = {"gene": "CFTR", "samples": "child father mother sib"}
    quad["pedigree"] = f"{GIRL}F sib father mother 1 2\n"
    pairs = (f"0/1 0/1 0/0 0/1; 0/1 0/0 0/1 {sibling}" for sibling in ("0/1", "0/0"))
    shared, not_shared = (weight(calls, **quad) for calls in pairs)
    apart, together = (weight(f"0/1 0/1 0/0; 0/1 {own}", "CFTR") for own in ("0/0 0/1", "0/1 0/0"))
    assert descends(shared, apart, weight("0/1 ./. ./.; 0/1 ./. ./.", "CFTR"), together)
    assert descends(apart, not_shared)


def test_a_patient_with_many_homozygous_variants_makes_each_say_less():
    genes = genehunch.load().genes.table["symbol"][:40]
    many = [variant(gene, "1/1 0/1 0/1", f"2 {k}") for k, gene in enumerate(genes, 1)]
    ranking = ranked([*many, variant("CFTR", "1/1 0/1 0/1")])
    among = ranking.explain("CFTR").terms.filter(term="variants")["log_odds"].item()
    assert descends(weight("1/1 0/1 0/1", "CFTR"), among + 2)


def test_a_de_novo_loss_in_a_new_gene_passes_a_known_genes_inherited_variant():
    records = [
        variant("SCN1A", "0/1 0/1 0/0", "2 9", frequency="0.001"),
        variant("XPO7", NEW, "8 9", "frameshift_variant"),
    ]
    ranking = ranked(records, disease="epilepsy")
    assert ranking.table["gene", "status"].rows() == [("XPO7", "new"), ("SCN1A", "known")]
    assert ranking.table["probability"].sum() + ranking.unsolved == pytest.approx(1)
    assert 0.1 < ranking.unsolved < 1
    assert ranking.trust is None
    case = ranking.explain("XPO7")
    assert case.summary.startswith("a de novo frameshift in a gene that tolerates little loss; ")
    assert case.terms["facts"][-1].startswith("de novo: 8:9 A>G het frameshift_variant")
    assert ranking.variants["genotypes"][1] == {"child": "het", "father": "het", "mother": "ref"}


def test_every_filter_names_the_known_genes_and_pathogenic_variants_that_it_removes():
    records = [
        variant("FANCA", "0/1 0/1 0/0", "16 89800000", frequency="0.001"),
        variant("CFTR", "0/1 0/0 0/1", "7 117559590", frequency="0.01", more=";CLNSIG=Pathogenic"),
        variant("XPO7", "1/1 0/1 0/1", "8 21950000", "stop_gained"),
    ]
    whole = ranked(records, disease="Fanconi anemia")
    assert "left out" not in " ".join(whole.notes)
    for filters in (
        {"max_frequency": 0},
        {"consequences": "stop_gained"},
        {"recessive": True},
        {"region": "chr8"},
        {"status": "new"},
    ):
        ranking = ranked(records, disease="Fanconi anemia", **filters)
        assert ranking.table["gene"].to_list() == ["XPO7"]
        assert "pathogenic variants were left out: CFTR 7:117559590" in " ".join(ranking.notes)
        assert "known genes have variants, but were left out: FANCA (" in " ".join(ranking.notes)
    assert ranking.table["probability"][0] == whole.explain("XPO7").probability


def test_a_familys_phenopacket_gives_its_phenotypes_too(tmp_path):
    persons = [{"familyId": "F", "individualId": "child", "sex": "MALE"}]
    proband = {"subject": {"id": "child"}, "phenotypicFeatures": [{"type": {"id": "HP:0001083"}}]}
    path = tmp_path / "family.json"
    path.write_text(json.dumps({"proband": proband, "pedigree": {"persons": persons}}))
    assert ranked([variant("FBN1", NEW)], path).table["status"][0] == "known"


CELLS = st.tuples(
    st.sampled_from(
        ["0/0", "0/1", "1/1", "./.", ".", "1", "0", "1|0", "1/2", "./1", "0/0/1", "9/9"]
    ),
    st.sampled_from(["", ":0,0", ":.", ":9,9:0", ":.,3:nan:Low", ":-1,x:1e9:PASS", ":40:."]),
).map("".join)
RECORDS = st.tuples(
    st.sampled_from(["7 117559590", "7 117559600", "X 154030912", "Y 2787000", "MT 3243", "1 5"]),
    st.sampled_from(["A G", "A G,T", "ATCT A,*", "N <DEL>", "N <CNV>", "a <NON_REF>", "A A[1:5["]),
    st.sampled_from([".", "Low"]),
    st.sampled_from([".", "END=x", "SVLEN=900", "CSQ=", "CSQ=G|stop_gained|CFTR|||7", "CLNSIG=5"]),
    *[CELLS] * 3,
).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(RECORDS, min_size=1, max_size=6), st.integers(0, 2), st.booleans())
def test_any_calls_give_probabilities_or_a_message(records, sex, recessive):
    try:
        ranking = ranked(records, TRIO.format(sex=sex), recessive=recessive)
    except genehunch.InputError as error:
        assert str(error).startswith(("No gene is left", "the given text has no variant"))
    else:
        assert ranking.table.select(pl.col("probability").is_between(0, 1).all()).item()
        assert ranking.table["probability"].sum() <= 1
        assert not ranking.table["inheritance"].has_nulls()
        assert set(ranking.variants["gene"]) == set(ranking.table["gene"])
        with patch.object(source, "BLOCK", 10), patch.object(glance, "_CELLS", 1):
            piecemeal = ranked(records, TRIO.format(sex=sex), recessive=recessive)
        assert piecemeal.table.equals(ranking.table)
