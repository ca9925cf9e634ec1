import gzip
import random

import pytest
from small_genome import KNOWLEDGE, column, named, noted, saved, table_of

from genehunch.errors import InputError
from genehunch.formats import source
from genehunch.query.candidates import resolve_candidates
from genehunch.query.filters import VariantFilter

VEP = (
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence annotations from Ensembl VEP. '
    'Format: Allele|Consequence|SYMBOL|Gene|HGVSp|gnomADe_AF">'
)
SNPEFF = (
    '##INFO=<ID=ANN,Number=.,Type=String,Description="Functional annotations: '
    "'Allele | Annotation | Annotation_Impact | Gene_Name | Gene_ID | HGVS.p' \">"
)
AF = '##INFO=<ID=AF,Number=A,Type=Float,Description="Allele frequency">'
GNOMAD = AF.replace("=AF", "=gnomAD_AF")


def vcf(records, *header, samples=""):
    """Each record is `CHROM POS REF ALT FILTER INFO` and any genotypes."""
    titles = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {samples}" if samples else "")
    lines = ["##fileformat=VCFv4.2", *header, "\t".join(titles.split())]
    for chromosome, position, ref, alt, passed, info, *calls in map(str.split, records):
        genotypes = ["GT:DP", *(f"{call}:11" for call in calls)] if calls else []
        lines.append(
            "\t".join([chromosome, position, ".", ref, alt, ".", passed, info, *genotypes])
        )
    return "\n".join(lines) + "\n"


def candidates(given, build=None, **filters):
    return resolve_candidates(KNOWLEDGE, given, build=build, variants=VariantFilter(**filters))


def test_sites_without_annotations(tmp_path):
    text = vcf(
        [
            "chr16 3000000 A G PASS .",
            "chr16 3700000 A G LowQual .",
            "23 73000001 A G . .",
            "chr17 7000000 A <NON_REF> . END=7000100",
            "chrUn_1 5 A G PASS .",
        ]
    )
    packed = gzip.compress(text[:70].encode()) + gzip.compress(text[70:].encode())
    for given in (text, text.replace("\n", "\r\n\r\n"), saved(tmp_path, "a.vcf.bgz", packed)):
        found = candidates(given)
        assert column(found, "variants") == {"SLX4": "16:3000000 A>G", "XIST": "X:73000001 A>G"}
        assert "nothing was filtered" in noted(found)
        assert found.assumed


@pytest.mark.parametrize(
    ("record", "genes"),
    [
        ("16 1000000 N <DEL> . CIEND=0,9;END=3700000", ["CREBBP", "PKD1", "SLX4"]),
        ("16 2004999 N <DUP:TANDEM> . SVLEN=995001", ["SLX4"]),
        ("16 2004999 N <DEL> . SVLEN=-995001", ["SLX4"]),
        ("16 2999998 ACG A . .", ["SLX4"]),
        ("16 3000005 N <BND> . END=89000005;CHR2=16", ["SLX4"]),
        ("16 3000005 N <INS> . SVLEN=900000", ["SLX4"]),
        ("16 3000005 N N[16:89000005[ . .", ["SLX4"]),
    ],
)
def test_what_structural_variants_touch(record, genes):
    assert named(candidates(vcf([record]))) == genes
    assert named(candidates(vcf([record], VEP))) == genes


def test_contig_lengths_show_the_build():
    text = vcf(["16 4000000 A G . ."], "##contig=<ID=chr16,length=90354753>", "##reference=hg38")
    assert (named(candidates(text)), candidates(text).build) == (["SLX4"], "GRCh37")
    with pytest.raises(InputError, match="on GRCh37, but GRCh38 was asked for"):
        candidates(text, "GRCh38")
    with pytest.raises(InputError, match="another species"):
        candidates(text.replace("90354753", "98008968"))
    assert candidates(vcf(["16 4000000 A G . ."], "##reference=hs37d5.fa")).build == "GRCh37"
    with pytest.raises(InputError, match="use `build=GRCh37`"):
        candidates(vcf(["1 249000000 A G . ."]))


FAMILY = vcf(
    [
        "16 3000000 A G . . 0/1 0/0",
        "16 3000009 A C,T . . 0|2 1/1",
        "16 3700000 A G . . 0/1 ./.",
        "17 7000000 A G . . 1|1 ./1",
        "X 119000000 A G . . 1 0",
    ],
    samples="child mother",
)


def test_only_the_chosen_samples_alleles_count():
    assert column(candidates(FAMILY, sample="mother"), "variants") == {
        "SLX4": "16:3000009 A>C hom",
        "TP53": "17:7000000 A>G het",
    }
    assert column(candidates(FAMILY, sample="child"), "variant_count")["SLX4"] == 2
    for sample in (None, "father"):
        with pytest.raises(InputError, match="`sample=` from child, mother"):
            candidates(FAMILY, sample=sample)


def test_recessive_needs_two_copies():
    found = candidates(FAMILY, sample="child", recessive=True)
    assert named(found) == ["SEPTIN6", "SLX4", "TP53"]
    assert "3 of 4 genes" in noted(found)
    with pytest.raises(InputError, match="no genotypes"):
        candidates(vcf(["16 3000000 A G . ."]), recessive=True)


EXOME = vcf(
    [
        "1 1 A G . AF=0.5;CSQ=G|stop_gained|old|ENSG00000187741|E:p.Gln5Ter|2e-5,"
        "G|intron_variant|NOG|||2e-5 0/1",
        "1 2 A G . CSQ=G|missense_variant&splice_region_variant|BTBD12|||,"
        "G|missense_variant|SLX4||| 0/1",
        "1 3 A G . CSQ=G|missense_variant|TP53|||0.2&0.2 1/1",
        "1 4 A G . CSQ=G|synonymous_variant|BRCA1|||,G|upstream_gene_variant|NAT1||| 0/1",
        "1 5 A G . CSQ=G|missense_variant|A2M||| 0/0",
        "1 6 A G Low CSQ=G|missense_variant|A2M||| 0/1",
    ],
    VEP,
    AF,
    samples="patient",
)


def test_an_exome_keeps_rare_protein_altering_variants():
    found = candidates(EXOME)
    assert column(found, "variants") == {
        "FANCA": "1:1 A>G het stop_gained p.Gln5Ter AF=0.00002",
        "SLX4": "1:2 A>G het missense_variant&splice_region_variant",
    }
    assert (
        "Of 6 variants in the given text, 5 pass FILTER; of those 4 are carried by patient; of "
        "those 3 are protein-altering; of those 2 have a frequency of at most 0.01"
    ) in noted(found)


@pytest.mark.parametrize(
    ("filters", "genes"),
    [
        ({"consequences": "loss-of-function"}, ["FANCA"]),
        ({"consequences": "synonymous_variant,splice_region"}, ["BRCA1", "SLX4"]),
        ({"max_frequency": 0.2}, ["FANCA", "SLX4", "TP53"]),
        ({"max_frequency": 0}, ["SLX4"]),
        ({"consequences": ["any"]}, ["BRCA1", "FANCA", "NOG", "SLX4"]),
    ],
)
def test_other_filters(filters, genes):
    assert named(candidates(EXOME, **filters)) == genes


@pytest.mark.parametrize("filters", [{"consequences": "misense"}, {"max_frequency": 5}])
def test_mistaken_filters(filters):
    with pytest.raises(InputError, match=r"Choose from|write 0\.01"):
        VariantFilter(**filters)


@pytest.mark.parametrize(
    ("alleles", "first", "second"),
    [("A C,G", "C", "G"), ("AT A,ATT", "-", "TT"), ("A AA,AAA", "A", "AA"), ("A G,AG", "G", "AG")],
)
def test_each_allele_has_its_own_annotations(alleles, first, second):
    info = f"CSQ={first}|frameshift_variant|TP53|||0.3,{second}|frameshift_variant|NOG|||0.001"
    assert named(candidates(vcf([f"1 1 {alleles} . {info} 1/2"], VEP, samples="s"))) == ["NOG"]
    with pytest.raises(InputError, match="No gene is left"):
        candidates(vcf([f"1 1 {alleles} . {info} 1/1"], VEP, samples="s"))


def test_snpeff_with_frequencies_in_info():
    effects = "ANN=C|stop_gained|HIGH|TP53|x|p.A1*,G|conservative_inframe_deletion|MODERATE|NOG|x|"
    text = vcf([f"1 1 A C,G . non_gnomAD_AF=0,1;gnomAD_AF=0.3,.;{effects}"], SNPEFF, GNOMAD)
    assert named(candidates(text)) == ["NOG"]


def test_plain_af_counts_only_for_a_population():
    records = ["16 3000000 A G . AF=0.5;AN=2", "17 7000000 A G . AF=0.5;AN=9000"]
    assert named(candidates(vcf(records, AF))) == ["SLX4"]


def test_neither_order_nor_batches_matter(monkeypatch):
    records = [f"16 {3_000_000 + k // 2} A {'CG'[k % 2]} . ." for k in range(70)]
    whole = candidates(vcf(records))
    assert column(whole, "variant_count") == {"SLX4": 70}
    assert column(whole, "variants")["SLX4"].endswith("16:3000004 A>G; and 60 more")
    random.Random(0).shuffle(records)
    monkeypatch.setattr(source, "BLOCK", 30)
    assert table_of(candidates(vcf(records))).equals(table_of(whole))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        (vcf([]), "no variant"),
        (f"{SNPEFF}\n1\t1\t.\tA\tG\t.\t.\t.\n", "not valid VCF"),
        (vcf(["16 3000000 A G . ."]) + "16\t30", "Line 4 .*cut short"),
        (vcf(["16 here A G . ."]), "damaged"),
        (vcf(["RF01 5 A G . ."]), "lie on RF01.*another species"),
    ],
)
def test_bad_files_say_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        candidates(saved(tmp_path, "a.vcf", text))
