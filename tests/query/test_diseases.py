import miniature
import planted
import pytest

from genehunch.errors import InputError
from genehunch.knowledge import store
from genehunch.query.diseases import disease_seeds, search_diseases

HUMAN = store.load(store.EMBEDDED)


def seeds(knowledge, text):
    table = disease_seeds(knowledge, text).table
    symbols = knowledge.genes.table["symbol"].gather(table["index"])
    return dict(zip(symbols, table.select("weight", "known").rows(), strict=True))


def test_tiers_subtypes_and_disputes():
    assert seeds(miniature.knowledge(), "blue anemia") == {
        "GENEA": (1, True),  # Disputed by one curator, definitive to another.
        "GENEB": (1, True),
        "GENED": (1, True),
        "GENEC": (0.3, True),  # By a wider syndrome.
        "GENEH": (0.5, False),  # Listed; so are I, a mere candidate, and J, which is refuted.
    }


def test_each_seed_shows_its_source():
    sources = disease_seeds(miniature.knowledge(), "blue anemia").table["source"]
    assert sources[1] == "established: OMIM:600012 in HPO, blue anemia 2"
    assert sources[-1] == "reported: ORPHA:10 in HPO"


def test_modifiers_of_an_omim_entry_are_not_known():
    expected = {"GENEE": (1, True), "GENEF": (0.25, False), "GENEG": (0.25, False)}
    assert seeds(miniature.knowledge(), "salty syndrome") == expected


def test_one_gene_for_each_replicated_locus():
    expected = {"GENEB": (0.5, False), "GENED": (0.25, False)}
    assert seeds(miniature.knowledge(), "big appetite") == expected


@pytest.mark.parametrize(
    "text",
    [
        *("Blue Anaemia ", "anemia, blue", "blue-anemias", "Blue's anémia"),
        *("MONDO:0000010", "mondo_10", "MONDO:0000099", "ORPHA:10", "Orphanet 10"),
    ],
)
def test_spellings_of_one_disease(text):
    assert disease_seeds(miniature.knowledge(), text).name == "MONDO:0000010"


def test_only_equivalent_ids_are_followed_and_unmapped_ones_still_work():
    assert disease_seeds(miniature.knowledge(), "MIM #600011").name == "MONDO:0000011"
    assert seeds(miniature.knowledge(), "OMIM:699999") == {"GENEK": (1, True)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("BA", r"(?s)ambiguous.*MONDO:0000010.*MONDO:0000030"),
        ("salt", r"(?s)only part of a name.*salty syndrome"),
        ("blue anmeia", "Did you mean 'blue anemia'"),
        ("blue anemia without genes", r"broader disease, such as blue anemia \("),
        ("MONDO:0000050", "There is no disease"),
        ("", "There is no disease"),
        ("(.*[", "There is no disease"),
    ],
)
def test_nothing_is_guessed(text, cause):
    with pytest.raises(InputError, match=cause):
        disease_seeds(miniature.knowledge(), text)


def test_search_completes_words():
    found = search_diseases(miniature.knowledge(), "anem blu", 10)
    assert found.row(0) == ("MONDO:0000010", "blue anemia", 4, 5, "ORPHA:10", None)
    assert found["name"][-1] == "blue anemia without genes"


def test_a_base_without_diseases():
    with pytest.raises(InputError, match="has no diseases"):
        disease_seeds(planted.knowledge(), "anything")


@pytest.mark.parametrize(
    ("disease", "genes"),
    [
        ("Crohn disease", "NOD2 IL23R ATG16L1"),
        ("type 2 diabetes", "TCF7L2 PPARG SLC30A8"),
        ("Bardet-Biedl syndrome", "BBS1 BBS10 MKKS"),
        ("dilated cardiomyopathy", "TTN LMNA MYH7"),
    ],
)
def test_textbook_genes_have_the_most_weight(disease, genes):
    weights = {gene: weight for gene, (weight, _) in seeds(HUMAN, disease).items()}
    assert all(weights[gene] > 0.9 * max(weights.values()) for gene in genes.split())


def test_cystic_fibrosis_has_one_known_gene():
    found = seeds(HUMAN, "cystic fibrosis")
    assert [gene for gene, (_, known) in found.items() if known] == ["CFTR"]
    assert found["HFE"][0] < 0.05
