import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_genome import GENES, KNOWLEDGE, column, named, noted, saved, table_of, workbook

from genehunch.errors import InputError
from genehunch.query.candidates import resolve_candidates
from genehunch.query.filters import VariantFilter
from genehunch.query.locator import GeneLocator

INTERVAL = ["CREBBP", "PKD1", "SLX4"]


def candidates(given=None, **options):
    return resolve_candidates(KNOWLEDGE, given, **options)


def test_nothing_means_the_whole_genome():
    assert candidates() is None


@pytest.mark.parametrize(
    "region",
    [
        *("chr16:2,000,000-6,000,000", "16:2000000-6000000", "16:2Mb-6Mb", "Chr16: 2 - 6 Mb"),
        *("16:2.000.000\u20136.000.000", "chr16 2000000 6000000", "16:2,000kb..6,0Mb"),
        *("NC_000016.10:g.2000000-6000000", "16:2 000 000-6 000 000"),
    ],
)
def test_spellings_of_one_interval(region):
    found = candidates(regions=[region])
    assert named(found) == INTERVAL
    assert found.regions == (("chr16:2,000,000-6,000,000", "16", 2_000_000, 6_000_000),)
    assert found.title.endswith("on GRCh38")


@pytest.mark.parametrize(
    ("region", "genes"),
    [
        ("16p13.3", INTERVAL),
        ("17q21-q22", ["BRCA1", "NOG"]),
        ("chr17q22-17q21.3", ["BRCA1", "NOG"]),
        ("17q21.31q22", ["BRCA1", "NOG"]),
        ("17q21-22", ["BRCA1", "NOG"]),
        ("17q22-qter", ["FAAP100", "NOG"]),
        ("17p", ["TP53"]),
        *((name, ["SEPTIN6", "XIST"]) for name in ("X", "chrX", "23", "x:1-150Mb")),
        *((name, ["MT-CO1"]) for name in ("MT", "chrM", "chrM:1-6000")),
    ],
)
def test_bands_and_chromosomes(region, genes):
    assert named(candidates(regions=region)) == genes


def test_the_build_moves_the_genes():
    found = candidates(regions="16:4Mb-4.1Mb", build="hg19")
    assert (named(found), found.build) == (["SLX4"], "GRCh37")
    with pytest.raises(InputError, match="no genome build 'hg18'"):
        candidates(build="hg18")


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("chr1:249,000,000-249,100,000", "past the end.*use `build=GRCh37`"),
        ("chr16:990,000,000-999,000,000", "fits neither"),
        ("chr16:6Mb-2Mb", "starts after its end"),
        ("chr16:10Mb-11Mb", "no gene in chr16:10,000,000-11,000,000 on GRCh38"),
        ("chr16:2.5-6.5", "whole bases"),
        ("chr99:1-5", "chromosome named 99"),
        ("16p99", "no band 16p99.*16p13.3"),
        ("somewhere", "not a region"),
    ],
)
def test_bad_regions_say_why(region, message):
    with pytest.raises(InputError, match=message):
        candidates(regions=[region])


def test_bed_counts_from_zero():
    found = candidates("chr1 99 100\n")
    assert (named(found), found.regions[0][1:]) == (["OR4F5"], ("1", 100, 100))
    assert named(candidates("chr1\t10098\t10099\n")) == ["OR4F5"]
    for outside in ("chr1\t98\t99\n", "chr1\t10099\t10100\n"):
        with pytest.raises(InputError, match="no gene"):
            candidates(outside)


def test_bed_with_its_preamble(tmp_path):
    text = 'browser hide all\nbrowser pack x\ntrack name="a, b" db=hg19\n'
    path = saved(tmp_path, "a.bed", text + "#note\n chr16\t3999999\t4000001\t\n")
    assert (named(candidates(path)), candidates(path).title) == (["SLX4"], "a.bed on GRCh37")
    with pytest.raises(InputError, match="on GRCh37, but GRCh38"):
        candidates(path, build="GRCh38")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("chrom\tstart\tend\n", "no region"),
        ("track name=x\n", "no region"),
        ("chr1\t1\t200\nchr1\t9\t5\n", "Line 2 .*starts after"),
        ("chr1\t1\t200\nchr1\t9\n", "Line 2 .*needs a chromosome"),
    ],
)
def test_bad_bed_files_say_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        candidates(saved(tmp_path, "a.bed", text))


def test_several_regions_are_loci(tmp_path):
    found = candidates(regions=["17q21", "16:3Mb-4Mb; 16p13.3", "16:20Mb-21Mb"])
    loci = table_of(found).group_by("locus").len()
    assert dict(loci.rows()) == {"16p13.3": 3, "chr16:3,000,000-4,000,000": 2, "17q21": 1}
    assert "no gene in chr16:20,000,000-21,000,000" in noted(found)
    rows = [["Locus", "Chr", "Start", "End"], ["rs1", 17, 7e6, 7e6], ["rs2", "X", 1, "80,000,000"]]
    found = candidates(workbook(tmp_path / "loci.xlsx", loci=rows))
    assert column(found, "locus") == {"TP53": "rs1", "XIST": "rs2"}


@pytest.mark.parametrize(
    "text",
    [
        "chr16:2,000,000-6,000,000\n17q21\n",
        "chr16:2,000,000-6,000,000, 17q21",
        "region\n16:2 Mb - 6 Mb\n17q21",
    ],
)
def test_regions_given_as_the_candidates(text):
    assert named(candidates(text)) == ["BRCA1", *INTERVAL]


def test_exons_are_not_loci():
    found = candidates("".join(f"chr16\t300{k}000\t300{k}100\n" for k in range(5)))
    assert (named(found), table_of(found).columns) == (["SLX4"], ["index"])


def test_a_list_within_a_region():
    found = candidates("gene,lod\nSLX4,3\nTP53,1", regions="16p13.3")
    assert column(found, "lod") == {"SLX4": 3}
    assert "1 of the 2" in noted(found)
    with pytest.raises(InputError, match=r"No gene of .* lies in 16p13\.3"):
        candidates("TP53", regions="16p13.3")


def test_own_columns_are_carried_whatever_the_order_of_rows():
    rows = ["SLX4;c.2A>G;0,5;007;1", "TP53;=1+1;NA;008;2", "BTBD12;c.1A>G;0,5;007;1", "XIST;;1;;3"]
    header = "gene;change;p;family;index\n"
    found = candidates(header + "\n".join(rows))
    assert table_of(found).equals(table_of(candidates(header + "\n".join(reversed(rows)))))
    assert table_of(found).drop("index").to_dict(as_series=False) == {
        "change": ["c.1A>G; c.2A>G", "=1+1", None],
        "p": ["0,5", "NA", "1"],
        "family": ["007", "008", None],
        "given index": [1, 2, 3],
    }


def test_magma_is_a_table_of_genes_not_of_regions():
    magma = "GENE  CHR  START  STOP  ZSTAT  P\n672  17  1  2  5.1  1e-7\n7157  17  3  4  1.9  0.03"
    assert column(candidates(magma), "P") == {"BRCA1": 1e-7, "TP53": 0.03}


def test_variant_filters_need_a_vcf():
    with pytest.raises(InputError, match="need a VCF"):
        candidates("TP53", variants=VariantFilter(recessive=True))


EDGES = [edge + step for edge in (3_000_000, 3_009_999, 3_700_000) for step in (-1, 0, 1)]
PLACE = st.tuples(st.sampled_from(["16", "17", "?"]), *[st.sampled_from([1, *EDGES, 10**8])] * 2)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(PLACE, min_size=1, max_size=6))
def test_overlaps_agree_with_comparing_every_pair(places):
    places = [(chromosome, *sorted(ends)) for chromosome, *ends in places]
    frame = pl.DataFrame(places, ["chromosome", "start", "end"], orient="row")
    assert sorted(GeneLocator(GENES, "GRCh38").overlaps(frame).rows()) == [
        (row, index)
        for row, (chromosome, start, end) in enumerate(places)
        for index, (other, first, last) in enumerate(GENES.positions().rows())
        if chromosome == other and start <= last and first <= end
    ]
