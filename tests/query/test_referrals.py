"""What every geneticist knows, from the embedded base."""

import polars as pl
import pytest

import genehunch
from genehunch.errors import InputError
from genehunch.query.diseases import disease_seeds
from genehunch.query.phenotypes import phenotype_seeds

HUMAN = genehunch.load()
SYMBOLS = HUMAN.genes.table["symbol"]


@pytest.mark.parametrize(
    ("disease", "known", "not_known"),
    [
        ("breast cancer", "BRCA1 BRCA2 PALB2", "N4BP2L1 AKT1"),
        ("ovarian cancer", "BRCA1 BRCA2 PALB2", "PRKN"),
        ("Dravet syndrome", "SCN1A", "SCN2A"),
        ("hypertrophic cardiomyopathy", "LAMP2 GLA TTR MYH7 MYBPC3", "SRY SOX9 NR5A1 DHH"),
        ("autism", "CHD8 SCN2A ADNP", ""),
        ("intellectual disability", "RNU4-2 ARID1B KANSL1", ""),
        ("Leigh syndrome", "SURF1", ""),
        ("CAKUT", "PAX2 HNF1B", ""),
        ("Charcot-Marie-Tooth", "SORD PMP22", ""),
        ("Brugada", "SCN5A", "CACNA1C CACNB2 GPD1L HCN4 KCND3 KCNE3 SCN1B SCN3B"),
        ("long QT", "KCNQ1 KCNH2 SCN5A CALM1", "AKAP9 ANK2 KCNE2 KCNJ5 SCN4B SNTA1"),
        ("Huntington's", "HTT", ""),
    ],
)
def test_known_genes(disease, known, not_known):
    found = set(SYMBOLS[disease_seeds(HUMAN, disease).having("known")])
    assert found >= set(known.split()) and found.isdisjoint(not_known.split())


def test_the_known_gene_comes_first():
    assert genehunch.rank(disease="breast cancer", region="13q13.1").table["gene"][0] == "BRCA2"
    assert genehunch.rank(disease="Dravet syndrome").table["gene"][0] == "SCN1A"


def test_no_complex_takes_over_epilepsy():
    first = genehunch.rank(disease="epilepsy").table.filter(~pl.col("known"))["gene"].head(10)
    assert first.str.contains("^(MT-|NDUF|COX)").sum() <= 3


def test_spliceosomal_rnas_are_above_olfactory_receptors():
    table = genehunch.rank(disease="intellectual disability").table
    rank = dict(table["gene", "rank"].rows())
    assert rank["RNU4-2"] < table.filter(~pl.col("known"))["rank"][10]
    assert rank["RNU2-2"] < table.filter(pl.col("gene").str.contains(r"^OR\d"))["rank"].min()


def test_any_named_gene_is_a_candidate_by_its_kind():
    ranking = genehunch.rank(seeds="FANCA", candidates="PTENP1,SNORD3A,RNU5B-1")
    assert ranking.table["gene"].to_list() == ["RNU5B-1", "SNORD3A", "PTENP1"]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Parkinson's", "Parkinson disease"),
        ("Noonan", "Noonan syndrome"),
        ("MELAS", "MELAS syndrome"),
        ("154700", "Marfan syndrome"),
        ("Fanconi anemia (MONDO:0019391)", "Fanconi anemia"),
        ("dilated cardiomyopathy (DCM)", "dilated cardiomyopathy"),
        ("elliptocytosis", "hereditary elliptocytosis"),
    ],
)
def test_names_as_clinicians_say_them(said, name):
    assert disease_seeds(HUMAN, said).title.startswith(f"{name} (")


@pytest.mark.parametrize(
    ("letters", "names"),
    [
        ("HCM", {"hypertrophic cardiomyopathy"}),
        ("DCM", {"dilated cardiomyopathy"}),
        ("ASD", {"autism spectrum disorder", "atrial septal defect"}),
    ],
)
def test_an_abbreviation_offers_its_meanings_first(letters, names):
    with pytest.raises(InputError, match="ambiguous") as raised:
        disease_seeds(HUMAN, letters)
    offers = str(raised.value).split("\n")[1 : 1 + len(names)]
    assert {offer.strip().partition(" (")[0] for offer in offers} == names


def test_phenotypes_as_clinicians_say_them():
    assert phenotype_seeds(HUMAN, "aortic root dilatation").title == "Aortic root aneurysm"
    with pytest.raises(InputError, match=r"(?s)Autistic.*Atrial septal"):
        phenotype_seeds(HUMAN, "ASD")
    with pytest.raises(InputError, match="a phenotype too"):
        disease_seeds(HUMAN, "short stature")


def test_modes_of_inheritance():
    modes = [genehunch.find_diseases(name)["inheritance"][0] for name in ("Marfan", "Tay-Sachs")]
    assert modes == ["autosomal dominant", "autosomal recessive"]


@pytest.mark.parametrize("gene", ["PNP", "PBRM1", "KMT2B", "TARBP1"])
def test_no_virus_lends_a_human_gene_its_pathways(gene):
    layer = next(layer for layer in HUMAN.evidence.layers if layer.name == "pathways")
    names = layer.labels["name"][layer.matrix[[SYMBOLS.index_of(gene)]].indices]
    assert not names.str.contains("Influenza|HCMV").any()
