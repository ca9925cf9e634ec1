import gzip

import numpy as np
import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genehunch
from genehunch import InputError
from genehunch.formats.gwas import statistics
from genehunch.formats.gwas.variants import read_variants
from genehunch.formats.source import Pasted
from genehunch.query.gwas.clumping import as_loci
from genehunch.query.gwas.reading import window_of

WORLD = planted.knowledge()
LEADS = [("1", 120_000), ("2", 1_500_000)]
FORMATS = {
    "typed": "chr1:120,000, 2:1500000",
    "ids": "1:120000:A:G\nchr2_1500000_AT_A\n",
    "titled": "My hits\nchr1:120,000\nchr2:1,500,000\n",
    "spaced": "chr;pos\n1;120 000\n2;1 500 000\n",
    "gnomAD": "variant\n1-120000-A-G\n2-1500000-C-T\n",
    "table": "locus,chromosome,position\nfirst,chr1,120000\nsecond,2,1500000\n",
    "bare": "rs1 1 120000\nrs2 2 1500000\n",
    "BED": "chr1\t119999\t120000\trs1\nchr2\t1499999\t1500000\trs2\n",
    "PLINK clumps": " CHR F SNP      BP    P NSIG\n   1 1 rs1  120000 1e-9    0\n"
    "   2 1 rs2 1500000 0.01    0\n\n\n",
    "FINEMAP": "# Post-Pr(# of causal SNPs is 2) = 1\n#log10bf 9.4 NA 3.1 NA\n"
    "index cred1 prob1 cred2 prob2\n1 1:120000:C_T 0.7 2:1500000:A_G 0.99\n"
    "2 1:120500:A_G 0.3 NA NA\n",
    "REGENIE": "CHROM GENPOS ID TEST LOG10P\n1 120000 a ADD 9.5\n1 1900000 b ADD 1\n"
    "2 1500000 c ADD 20\n",
}
TABBED = {
    "FUMA": """GenomicLocus uniqID rsID chr pos p start end
        1 1:120000:A:G rs1 1 120000 1e-9 100000 130000
        2 2:1500000:C:T rs2 2 1500000 2e-8 1400000 1500100""",
    "COJO": """Chr SNP bp refA freq b se p
        1 rs1 120000 A .2 .1 .01 1e-9
        2 rs2 1500000 C .3 .1 .1 0.02""",
    "SuSiE": """region chromosome position prob cs
        r chr1 120000 .9 1
        r chr1 121000 .1 1
        r chr1 900000 .3 -1
        s chr2 1500000 1 1""",
    "GWAS-SSF": """chromosome base_pair_location p_value rsid
        1 120000 1e-400 #NA
        1 130000 1e-350 rs3
        1 1900000 0.2 rs4
        2 1500000 3E-9 rs2""",
    "PLINK 2": """#CHROM POS ID REF ALT A1 TEST P
        1 120000 a A C C ADD 1e-9
        1 1900000 b A C C ADD 0.5
        1 1900000 b A C C SEX 1e-90
        2 1500000 c A C C ADD 1e-10
        2 10 d A C C ADD NA""",
    "SAIGE": """CHR POS MarkerID p.value p.value.NA
        1 120000 a 1e-9 1e-9
        1 1900000 b 0.01 1e-12
        2 1500000 c 1e-10 1e-11""",
    "BOLT-LMM": """SNP CHR BP GENPOS P_LINREG P_BOLT_LMM_INF P_BOLT_LMM
        a 1 120000 0.1 1 1 1E-9
        b 1 1900000 0.2 1e-9 1e-9 0.5
        c 2 1500000 0.3 1 1 2E-10""",
}
FORMATS |= {name: text.replace(8 * " ", "").replace(" ", "\t") for name, text in TABBED.items()}


def rank(loci, **options):
    return genehunch.rank(loci=loci, **{"data": WORLD, "window": "20kb"} | options)


def leads(ranking):
    return ranking.loci["chromosome", "position"].rows()


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_leads(name, tmp_path):
    path = tmp_path / "study.txt.gz"
    path.write_bytes(gzip.compress(FORMATS[name].encode()))
    assert leads(rank(path)) == leads(rank(FORMATS[name])) == LEADS


def test_python_takes_a_list_and_a_frame():
    frame = pl.DataFrame(LEADS, ["CHR", "BP"], orient="row")
    assert leads(rank(frame)) == leads(rank(["1:120000", "2:1500000"])) == LEADS


@pytest.mark.parametrize(
    ("loci", "message"),
    [
        ("rs123, rs456", "rsIDs but no positions"),
        ("SNP\tP\nrs123\t1e-9\n", "rsIDs but no positions"),
        ("chr1:1000-9000", "Give regions as"),
        ("chr\tstart\tend\n1\t1000\t90000\n", "holds regions, not variants"),
        ("chr\tpos\tp\n1\t1000\t0.2\n", "has p below 5e-8"),
        ("chr\tpos\tp\n1\t1000\t7\n", "not from 0 to 1"),
        ("chr\tpos\n1\t10.5\n", "whole bases"),
        ("chr\tpos_hg19\tpos_hg38\n1\t1000\t2000\n", "several positions"),
        ("locus\tchr\tpos\na\t1\t1000\na\t2\t1000\n", "also on another chromosome"),
        ("7:1000", "No gene lies within"),
    ],
)
def test_bad_loci_name_their_cause(loci, message):
    with pytest.raises(InputError, match=message):
        rank(loci)


def test_every_row_is_used_or_named():
    ranking = rank("SNP,chr,pos,beta\nrs1,1,120000,0.10\nrs9,,,1\nrs5,1,9000000,2\n")
    assert ranking.loci["locus", "genes", "note"].rows() == [
        ("rs1", 4, None),
        ("rs5", 0, "no gene in the window"),
    ]
    assert any("want of a position: rs9" in note for note in ranking.notes)
    assert any("bases of rs5" in note for note in ranking.notes)
    assert set(ranking.table["beta"]) == {"0.10"}


def test_a_variant_without_its_probability_is_noted():
    notes = rank("locus,chr,pos,pip\na,1,120000,NA\na,1,121000,0.2\n").notes
    assert any("have no probability" in note for note in notes)


def test_a_named_locus_stays_one_and_apart_from_its_neighbour():
    ranking = rank("locus,chr,pos\na,1,120000\nb,1,121000\na,1,900000\n")
    assert ranking.loci["locus"].to_list() == ["a", "b"]
    sums = ranking.table.group_by("locus").agg(pl.sum("probability"))["probability"]
    assert sums.to_list() == pytest.approx([1, 1])


@pytest.mark.parametrize(("given", "bases"), [("250kb", 250_000), ("1 Mb", 10**6), (5e4, 50_000)])
def test_windows(given, bases):
    assert window_of(given) == bases


@pytest.mark.parametrize("given", [500, "0", "9Mb", "wide", -5000])
def test_a_window_that_cannot_be_meant_is_refused(given):
    with pytest.raises(InputError, match="from 1kb to 5Mb"):
        window_of(given)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dictionaries(st.integers(1, 3000), st.integers(1, 40), min_size=1, max_size=40))
def test_leads_are_the_significant_variants_with_no_stronger_one_near(powers):
    powers |= {10_000: 1, 20_000: 9}
    frame = pl.DataFrame({"chr": "1", "pos": list(powers), "log10p": list(powers.values())})
    found = as_loci(read_variants(frame), 200)[0]["position"].to_list()
    merit = {place: (power, -place) for place, power in powers.items()}
    near = {p: max(m for q, m in merit.items() if abs(p - q) <= 200) for p in powers}
    assert found == sorted(p for p in powers if near[p] == merit[p] and powers[p] > 7.3)


@pytest.mark.parametrize("style", ["tabs", "aligned", "R", "decimal commas"])
def test_a_streamed_file_gives_what_a_whole_one_does(style, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    places, p = rng.choice(2_000_000, 3000, replace=False) + 1, rng.random(3000) ** 6
    rows = [(f"v{k}", 1 + k % 2, places[k], f"{p[k]:.2e}") for k in range(3000)]
    line, head = {
        "tabs": ("{}\t{}\t{}\t{}\r\n", "## made here\r\nSNP\tCHR\tBP\tP\r\n"),
        "aligned": ("{:>7} {:>3} {:>9} {:>10} \n", "    SNP CHR        BP          P \n"),
        "R": ('"{}",{},{},{}\n', '"CHR","BP","P"\n'),
        "decimal commas": ("{};{};{};{}\n", "SNP;CHR;BP;P\n"),
    }[style]
    text = head + "".join(line.format(*row) for row in rows)
    (path := tmp_path / "study.txt").write_text(
        text.replace(".", ",") if ";" in head else text, newline=""
    )
    whole = rank(path)
    monkeypatch.setattr(statistics, "_LARGE", 1000)
    assert read_variants(path).is_cut
    assert rank(path).loci.equals(whole.loci)
    assert len(whole.loci) > 20


def test_a_streamed_file_names_the_true_line_of_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(statistics, "_LARGE", 1000)
    (path := tmp_path / "study.tsv").write_text(
        "CHR\tBP\tP\n" + "1\t1000\t0.5\n" * 9000 + "1\tx\t1e-9\n" + "1\t5\t1e-9\n" * 2
    )
    with pytest.raises(InputError, match=r"Line 9,002 of study\.tsv"):
        read_variants(path)


def test_a_p_value_too_small_for_a_float_keeps_its_order():
    assert read_variants(Pasted("chr pos p\n1 5 2e-400\n1 6 0\n1 7 1e-9\n")).frame[
        "log_p"
    ].to_list() == pytest.approx([400, 330, 9])


def test_regions_choose_whole_loci_and_candidates_choose_genes():
    whole, typed = rank(FORMATS["typed"]), FORMATS["typed"]
    chosen = rank(typed, region="1:119,000-121,000").table
    expected = whole.table.filter(locus="chr1:120,000")
    assert dict(chosen["gene", "probability"].rows()) == pytest.approx(
        dict(expected["gene", "probability"].rows())
    )
    assert set(rank(typed, candidates=["G011", "G012", "G300"]).table["gene"]) == {"G011", "G012"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hits.tsv", "SNP\tCHR\tBP\nrs429358\t19\t45411941\n"),
        ("hits.tsv", "chr\tpos_b37\n19\t45411941\n"),
        ("hits.hg19.tsv", "19:45411941\n"),
        ("ssf.tsv", "chromosome\tbase_pair_location\n19\t45411941\n"),
    ],
)
def test_the_build_comes_from_whatever_shows_it(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    (tmp_path / "ssf.tsv-meta.yaml").write_text("gwas_id: X\ngenome_assembly: GRCh37\n")
    ranking = genehunch.rank(loci=tmp_path / name)
    assert (ranking.candidates.build, ranking.loci["gene"].item()) == ("GRCh37", "APOE")


def test_an_assumed_build_is_said_first_and_the_mhc_is_one_flagged_locus():
    ranking = genehunch.rank(
        loci="chr,pos,p\n6,26500000,1e-9\n6,32600000,1e-90\n19,45411941,1e-9\n"
    )
    assert "GRCh38 was assumed. On GRCh37, the nearest gene differs at" in ranking.notes[0]
    assert ranking.loci["position", "note"].rows() == [
        (32_600_000, "in the MHC: do not trust the order"),
        (45_411_941, None),
    ]
