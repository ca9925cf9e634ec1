"""Who the patient is, what the genotypes call each gene, and whether they bear the pedigree out."""

import numpy as np
import pytest
from calling import TRIO, VEP, variant, vcf
from small_genome import KNOWLEDGE, noted

from genehunch.errors import InputError
from genehunch.formats.pedigree import read_pedigree
from genehunch.query.candidates import resolve_candidates
from genehunch.query.exome.family import families_of
from genehunch.query.filters import VariantFilter

GIRL, BOY = TRIO.format(sex=2), TRIO.format(sex=1)
AFFECTED_FATHER = GIRL.replace("0 0 1 1", "0 0 1 2")


def read(records, pedigree=GIRL, samples="child father mother", keys="GT", **filters):
    text = vcf(records, VEP, samples=samples, keys=keys)
    return resolve_candidates(KNOWLEDGE, text, pedigree=pedigree, variants=VariantFilter(**filters))


def called(calls, pedigree=GIRL, place="16 5000000", **details):
    """The words for the variants of one gene, of which `calls` has each one's genotypes."""
    chromosome, position = place.split()
    rows = enumerate(calls.split(","), int(position))
    records = [variant("SLX4", row, f"{chromosome} {k}") for k, row in rows]
    models = read(records, pedigree, **details).exome.models
    return " + ".join(
        models.filter(models["second"].is_null() == ("," not in calls))["inheritance"]
    )


@pytest.mark.parametrize(
    ("calls", "pedigree", "place", "words"),
    [
        ("0/1 0/0 0/0", GIRL, "16 9", "de novo"),
        ("0/1 0/0 ./.", GIRL, "16 9", "heterozygous"),
        ("0/1 0/0 0/1", GIRL, "16 9", "inherited from the unaffected mother"),
        ("0/1 0/1 0/0", AFFECTED_FATHER, "16 9", "dominant"),
        ("0/1 0/1 0/1", AFFECTED_FATHER, "16 9", "dominant, with incomplete penetrance"),
        ("0/1 0/0 0/1", AFFECTED_FATHER, "16 9", "does not segregate"),
        ("1/1 0/1 0/1", GIRL, "16 9", "homozygous"),
        ("1/1 1/1 0/1", GIRL, "16 9", "does not segregate"),
        ("1/1 0/0 0/1", GIRL, "16 9", "homozygous, but not in the father"),
        ("1/1 0/0 0/1", BOY, "X 5000000", "X-linked, hemizygous"),
        ("1 0 0/0", BOY, "X 5000000", "X-linked, de novo"),
        ("1 1 0/1", BOY, "X 5000000", "does not segregate"),
        ("0/1 0 0/0", GIRL, "X 5000000", "X-linked, de novo"),
        ("0/1 1 0/0", AFFECTED_FATHER, "X 5000000", "X-linked, dominant"),
        ("0/1 0/1 0/0", BOY, "X 600000", "inherited from the unaffected father"),
        ("0/1 0/0 0/0", GIRL, "Y 5000000", "does not segregate"),
        ("1 0 .", BOY, "Y 5000000", "Y-linked, de novo"),
        ("0/1 0/0 1/1", BOY, "MT 3243", "mitochondrial"),
        ("1 0 0", GIRL, "MT 3243", "mitochondrial, de novo"),
    ],
)
def test_one_variant(calls, pedigree, place, words):
    assert called(calls, pedigree, place) == words


@pytest.mark.parametrize(
    ("calls", "words"),
    [
        ("0/1 0/1 0/0, 0/1 0/0 0/1", "compound heterozygous"),
        ("0/1 0/1 0/0, 0/1 0/1 0/0", ""),
        ("0/1 0/0 0/0, 0/1 0/0 0/0", ""),
        ("0/1 0/0 0/0, 0/1 0/1 0/0", "possibly compound heterozygous, one de novo"),
        ("0/1 0/1 0/1, 0/1 0/1 0/0", "does not segregate"),
        ("0/1 ./. 0/1, 0/1 ./. 0/0", "compound heterozygous"),
        ("0/1 ./. 0/0, 0/1 ./. 0/0", ""),
        ("0/1 ./. ./., 0/1 ./. ./.", "possibly compound heterozygous"),
        ("0|1 ./. ./., 1|0 ./. ./.", "compound heterozygous"),
        ("0|1:7 ./. ./., 0|1:7 ./. ./.", ""),
        ("0|1:7 ./. ./., 0|1:8 ./. ./.", "possibly compound heterozygous"),
        ("0|1 0/1 0/0, 0|1 0/0 0/1", "compound heterozygous"),
    ],
)
def test_two_variants(calls, words):
    assert called(calls, keys="GT:PS") == words


def test_the_phase_of_gatk_and_of_two_alleles_at_one_site():
    assert not called("0/1:0|1:9_A ./. ./., 0/1:0|1:9_A ./. ./.", keys="GT:PGT:PID")
    both = "16 9 A C,G . CSQ=C|stop_gained|SLX4|||,G|missense_variant|SLX4||| 1/2 ./. ./."
    assert read([both], recessive=True).exome.models["inheritance"][0] == "compound heterozygous"


def test_a_variant_opposite_a_deletion():
    records = [
        "16 2999000 N <DEL> . END=3005000 0/1 0/1 0/0",
        variant("SLX4", "1/1 0/0 0/1", "16 3000100"),
    ]
    words = read(records, recessive=True).exome.models["inheritance"].to_list()
    assert words == ["compound heterozygous, opposite a deletion"]


@pytest.mark.parametrize(
    ("status", "sibling", "fits"), [(2, "1/1", 1), (2, "0/1", 0), (1, "1/1", 0), (0, "1/1", 1)]
)
def test_a_sibling(status, sibling, fits):
    pedigree = f"{GIRL}F sib father mother 1 {status}\n"
    words = called(
        f"1/1 0/1 0/1 {sibling}", pedigree, samples="child father mother sib", sample="child"
    )
    assert words == ("homozygous" if fits else "does not segregate")


def family(pedigree, samples, chosen=None):
    return families_of(read_pedigree(pedigree), samples.split(), chosen, "the VCF")


def test_who_the_patient_is():
    assert family(AFFECTED_FATHER, "father mother child")[0][0].proband == "child"
    assert family(AFFECTED_FATHER, "father child", "father")[0][0].proband == "father"
    (duo,), notes = family(GIRL, "child mother other")
    assert (duo.place("father"), duo.place("mother")) == (None, 1)
    assert notes == [
        "These relatives have no genotypes in the VCF: father.",
        "These samples are not in the given text: other.",
    ]
    families, _ = family("A 1 0 0 1 2\nB 1 0 0 1 2\n", "B_1 A_1")
    assert [dict(each.samples) for each in families] == [{"1": "A_1"}, {"1": "B_1"}]


@pytest.mark.parametrize(
    ("pedigree", "message"),
    [
        (GIRL.replace("father mother 2", "mother father 2"), "mother is female but the father of"),
        (GIRL.replace("father 0 0", "father father 0"), "father is their own ancestor"),
        (f"{GIRL}F child 0 0 1 1\n", "two rows for child"),
        (GIRL.replace("2 2", "2 1"), "No one affected"),
        ("F a b c 1 2\n", r"No one in the given text \(.*\) is a sample"),
        (GIRL + "".join(f"F {k} 0 0 1 1\n" for k in range(300)), "the limit is 200"),
    ],
    ids=range(6),
)
def test_pedigrees_that_cannot_be(pedigree, message):
    with pytest.raises(InputError, match=message):
        family(pedigree, "child father mother")


def population(frequency, *, order=(0, 1, 2), seed=0):
    """A boy, his parents and a stranger, on an autosome and on X."""
    rng, records = np.random.default_rng(seed), []
    for k in range(1200):
        father, mother, stranger = alleles = rng.random((3, 2)) < frequency
        alleles[rng.integers(3), rng.integers(2)] = True
        child = [father[0], mother[0]]
        if on_x := k % 6 == 0:
            child, father, stranger = [mother[0]] * 2, [father[0]] * 2, [stranger[0]] * 2
        cells = ["/".join(map(str, sorted(map(int, p)))) for p in (child, father, mother, stranger)]
        place = f"{'X' if on_x else 16} {5_000_000 + k}"
        records.append(variant("SLX4", " ".join(cells[member] for member in order), place))
    return records


@pytest.mark.parametrize("frequency", [0.001, 0.3])
def test_genotypes_that_contradict_the_pedigree(frequency):
    assert "contradict" not in noted(read(population(frequency), BOY))
    assert read(population(frequency), TRIO.format(sex=0)).exome.family.members[0].sex == "male"
    assert "child is given as female, but looks male" in noted(read(population(frequency), GIRL))
    swapped = noted(read(population(frequency, order=(0, 2, 1)), BOY))
    assert "father is given as male, but looks female" in swapped
    for order in ((0, 3, 2), (0, 0, 2)):
        found = read(population(frequency, order=order), BOY)
        assert "father does not look like the father of child" in noted(found)
        assert list(found.exome.family.samples) == ["child", "mother"]
        assert "de novo" not in found.exome.models["inheritance"]


def test_a_list_of_de_novo_variants_doubts_no_parent():
    records = [variant("SLX4", "0/1 0/0 0/0", f"16 {k}") for k in range(1, 80)]
    assert "contradict" not in noted(read(records))
