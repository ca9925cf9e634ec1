"""Which variants of a VCF count, and in which genes."""

import gzip
import random
from dataclasses import replace

import polars as pl
import pytest
from calling import VEP, info, variant, vcf
from small_genome import GENES, KNOWLEDGE, named, noted, saved

from genehunch.errors import InputError
from genehunch.formats import source
from genehunch.knowledge.genes import Genes
from genehunch.query.candidates import resolve_candidates
from genehunch.query.exome import glance, kinds, spool
from genehunch.query.exome.model import described
from genehunch.query.filters import VariantFilter

SLX4, TP53 = GENES.indices(pl.Series(["SLX4", "TP53"]))
EXONS = pl.DataFrame(
    [
        (SLX4, 3_001_000, 100, False, True, False),
        (SLX4, 3_002_000, 100, True, False, False),
        (TP53, 7_001_000, 100, True, True, True),
    ],
    ["index", "start", "length", "before", "after", "reverse"],
    orient="row",
).cast({pl.Int64: pl.Int32})
CLINVAR = pl.DataFrame(
    {"chromosome": "16", "position": 3_001_500, "ref": "A", "alt": "G", "index": SLX4}
).cast({"index": pl.Int32})
WITH_EXONS = replace(KNOWLEDGE, tables={"exons-GRCh38": EXONS.clone, "variants": CLINVAR.clone})


def candidates(given, build=None, knowledge=KNOWLEDGE, **filters):
    return resolve_candidates(knowledge, given, build=build, variants=VariantFilter(**filters))


def texts(found):
    rows = found.exome.variants
    return list(zip(GENES.table["symbol"][rows["index"]], described(rows), strict=True))


@pytest.fixture
def long_file(monkeypatch):
    monkeypatch.setattr(glance, "SHORT", 0)


@pytest.mark.usefixtures("long_file")
def test_sites_without_annotations_or_exons(tmp_path):
    text = vcf(
        [
            "chr16 3000000 A G PASS .",
            "chr16 3700000 A G LowQual .",
            "23 73000001 A G,<NON_REF> . .",
            "chr17 7000000 A <NON_REF> . END=7000100",
            "chrUn_1 5 A G PASS .",
        ]
    )
    packed = gzip.compress(text[:70].encode()) + gzip.compress(text[70:].encode())
    for given in (text, text.replace("\n", "\r\n\r\n"), saved(tmp_path, "a.vcf.bgz", packed)):
        found = candidates(given)
        assert texts(found) == [("SLX4", "16:3000000 A>G"), ("XIST", "X:73000001 A>G")]
        assert "has no exons" in noted(found)
        assert found.assumed


@pytest.mark.usefixtures("long_file")
@pytest.mark.parametrize(
    ("site", "consequence"),
    [
        ("16 3001000 A G", "coding_sequence_variant"),
        ("16 3001099 A G", "coding_sequence_variant"),
        ("16 3001050 AT A", "frameshift_variant"),
        ("16 3001050 A ATTT", "inframe_indel"),
        ("16 3001101 A G", "splice_donor_variant"),
        ("16 3001098 ATGG A", "splice_donor_variant"),
        ("16 3001102 A G", "splice_region_variant"),
        ("16 3001107 A G", "splice_region_variant"),
        ("16 3001998 A G", "splice_acceptor_variant"),
        ("16 3001998 A AT", "splice_acceptor_variant"),
        ("16 3001999 A AT", "frameshift_variant"),
        ("16 3001997 A G", "splice_region_variant"),
        ("17 7000999 A G", "splice_donor_variant"),
        ("17 7001100 A G", "splice_acceptor_variant"),
        ("16 3001500 A G", None),
        ("16 3001108 A G", "aside"),
        ("16 3000999 A G", "aside"),
        ("16 3001500 A T", "aside"),
    ],
)
def test_exons_and_known_variants_narrow_an_unannotated_file(site, consequence):
    found = candidates(vcf([f"{site} . .", "9 95000000 A G . ."]), knowledge=WITH_EXONS)
    own = found.exome.variants.filter(pl.col("chromosome") != "9")["consequence"].to_list()
    assert own == ([] if consequence == "aside" else [consequence])
    assert "FANCC" in named(found), "A gene without exons keeps all of its variants."


def test_a_short_list_keeps_its_introns():
    assert named(candidates(vcf(["16 3001200 A G . ."]), knowledge=WITH_EXONS)) == ["SLX4"]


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
def test_what_structural_variants_touch(record, genes, monkeypatch):
    assert named(candidates(vcf([record], VEP))) == genes
    monkeypatch.setattr(glance, "SHORT", 0)
    assert named(candidates(vcf([record]))) == genes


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
    expected = [("SLX4", "16:3000009 A>C hom"), ("TP53", "17:7000000 A>G het")]
    assert texts(candidates(FAMILY, sample="mother")) == expected
    for sample in (None, "father"):
        with pytest.raises(InputError, match="`sample=` from child, mother"):
            candidates(FAMILY, sample=sample)


def test_recessive_needs_two_copies():
    assert named(candidates(FAMILY, sample="child", recessive=True)) == ["SEPTIN6", "SLX4", "TP53"]
    with pytest.raises(InputError, match="no genotypes"):
        candidates(vcf(["16 3000000 A G . ."]), recessive=True)


EXOME = vcf(
    [
        "1 1 A G . AF=0.5;CSQ=G|stop_gained|old|ENSG00000187741|E:p.Gln5Ter|2e-5,"
        "G|intron_variant|NOG|||2e-5 0/1",
        "1 2 A G . CSQ=G|synonymous_variant|SLX4|||,G|missense_variant|BTBD12||| 0/1",
        "1 3 A G . CSQ=G|missense_variant|TP53|||0.2&0.2 1/1",
        "1 4 A G . CSQ=G|synonymous_variant|BRCA1|||,G|upstream_gene_variant|NAT1||| 0/1",
        variant("A2M", "0/0", "1 5"),
        variant("A2M", "0/1", "1 6").replace(" . ", " Low "),
        variant("PKD1", "0/1", "1 7", "splice_donor_5th_base_variant", "0.03"),
        variant("H1-4", "0/1", "1 8", "intron_variant", "0.3", ";CLNSIG=Pathogenic"),
        variant("AARS1", "0/1", "1 9", "intron_variant", more=";SpliceAI=G|A|0.00|0.30|0.00|0.00"),
    ],
    *(VEP, info("AF"), info("CLNSIG", ".", "String"), info("SpliceAI", ".", "String")),
    samples="patient",
)


@pytest.mark.parametrize("short", [0, 100])
def test_by_default_only_what_cannot_matter_is_set_aside(short, monkeypatch):
    monkeypatch.setattr(glance, "SHORT", short)
    assert dict(texts(found := candidates(EXOME))) == {
        "AARS1": "1:9 A>G het intron_variant",
        "FANCA": "1:1 A>G het stop_gained p.Gln5Ter AF=0.00002",
        "H1-4": "1:8 A>G het intron_variant AF=0.3 pathogenic",
        "PKD1": "1:7 A>G het splice_donor_5th_base_variant AF=0.03",
        "SLX4": "1:2 A>G het missense_variant",
    }
    assert "1 have a frequency above 0.05; 1 failed FILTER" in noted(found)


@pytest.mark.usefixtures("long_file")
@pytest.mark.parametrize(
    ("filters", "genes"),
    [
        ({"consequences": "loss-of-function"}, "FANCA"),
        ({"consequences": "protein-altering", "max_frequency": 0.2}, "FANCA SLX4 TP53"),
        ({"consequences": "synonymous_variant,splice_donor"}, "BRCA1 PKD1 SLX4"),
        ({"max_frequency": 0}, "AARS1 SLX4"),
        ({"consequences": ["any"], "max_frequency": 0.01}, "AARS1 BRCA1 FANCA NOG SLX4"),
    ],
)
def test_filters_that_are_asked_for_are_strict(filters, genes):
    assert named(candidates(EXOME, **filters)) == genes.split()


@pytest.mark.parametrize("filters", [{"consequences": "misense"}, {"max_frequency": 5}])
def test_mistaken_filters(filters):
    with pytest.raises(InputError, match=r"Choose from|write 0\.01"):
        VariantFilter(**filters)


def test_plain_af_counts_only_for_a_population():
    records = ["16 3000000 A G . AF=0.5;AN=2", "17 7000000 A G . AF=0.5;AN=9000"]
    assert named(candidates(vcf(records, info("AF"), info("AN", 1)))) == ["SLX4"]


def test_neither_order_nor_batches_nor_repeats_matter(monkeypatch):
    records = [f"16 {3_000_000 + k // 2} A {'CG'[k % 2]} . ." for k in range(70)]
    whole = candidates(vcf(records)).exome.variants
    assert (whole["count"].sum(), len(whole)) == (70, spool.MOST_WEAK)
    random.Random(0).shuffle(records)
    monkeypatch.setattr(source, "BLOCK", 300)
    monkeypatch.setattr(glance, "_CELLS", 100)
    assert candidates(vcf(records)).exome.variants.equals(whole)
    assert len(candidates(vcf(records[:1] * 2)).exome.models) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        (vcf([]), "no variant"),
        (f"{VEP}\n1\t1\t.\tA\tG\t.\t.\t.\n", "not valid VCF"),
        (vcf(["16 3000000 A G . ."]) + "16\t30", "Line 4 .*cut short"),
        (vcf(["16 3000000 A G . . 0/1"], samples="a") + "1\t9\t.\tA\tG\t.\t.\t.", "Line 4 .*short"),
        (vcf(["16 here A G . ."]), "damaged"),
        (vcf(["RF01 5 A G . ."]), "lie on RF01.*another species"),
        (vcf(["16 5 A G . . 0/1 0/1"], samples="a a"), "several samples named a"),
        (vcf(["16 5 A G . . 0/0"], samples="a"), "No gene is left"),
    ],
)
def test_bad_files_say_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        candidates(saved(tmp_path, "a.vcf", text))


@pytest.mark.usefixtures("long_file")
def test_genes_without_positions_take_annotated_variants():
    unplaced = replace(KNOWLEDGE, genes=Genes.from_table(GENES.table["symbol", "ranked"]))
    records = [
        variant("SLX4", ""),
        variant("", "", consequence="intergenic_variant"),
        "16 9 A G . .",
    ]
    assert named(candidates(vcf(records, VEP), knowledge=unplaced)) == ["SLX4"]
    with pytest.raises(InputError, match="no gene positions"):
        candidates(vcf(records), knowledge=unplaced)


def test_old_line_endings_are_named():
    with pytest.raises(InputError, match="carriage return alone"):
        candidates(vcf(["16 3000000 A G PASS ."]).replace("\n", "\r"))


@pytest.mark.parametrize(
    ("biotype", "is_whole"),
    [("protein_coding", True), ("mRNA", True), ("Coding", True), ("retained_intron", False)],
)
def test_only_a_coding_transcript_has_a_protein_to_lose(biotype, is_whole):
    text = vcf(
        [f"16 100 A G . CSQ=G|stop_gained|SLX4||{biotype}|"], VEP.replace("HGVSp", "BIOTYPE")
    )
    assert (candidates(text).exome.variants["kind"].item() < kinds.SPLICE) == is_whole
