"""The reading rules, on real genes and inputs beside the worked cases."""

import gzip

import pytest
from small_genome import saved, workbook

import genehunch
from genehunch.errors import InputError
from genehunch.formats.matrix import read_matrix
from genehunch.formats.members import read_members
from genehunch.formats.source import Pasted
from genehunch.query.candidates import resolve_candidates
from genehunch.query.features import read_features
from genehunch.query.phenotypes import phenotypes_of

HUMAN = genehunch.load()
ONTOLOGY = phenotypes_of(HUMAN).ontology


def symbols(found):
    return sorted(HUMAN.genes.table["symbol"][found.indices])


def listed(text):
    return resolve_candidates(HUMAN, Pasted(text))


@pytest.mark.parametrize(
    "text",
    [
        "SLX4\tAR\nTP53\tAD",
        "SLX4 16p13.3\nTP53 17p13.1",
        "| gene | p |\n|---|---|\n| SLX4 | 0.1 |\n| TP53 | 0.2 |",
        "    gene cadd\n0   SLX4   31\n1   TP53   12",
        "Table S1. Candidate genes\n\nGene\tp\nSLX4\t0.1\nTP53\t1",
        "SLX4, TP53.",
        "1. SLX4\n2. TP53",
        "SLX4 (FANCP)\nTP53 (p53)",
        '[1] "SLX4" "TP53"',
        ",logFC,PValue\n84464,1,0.1\n7157,2,0.2",
        "Slx4\nTrp53",
        "NM_032444.4\nENST00000269305.9\nNA\nNP",
    ],
)
def test_two_genes(text):
    assert symbols(listed(text)) == ["SLX4", "TP53"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n2\n3\n4", "No column"),
        ("672\t0.1\n7157\t0.2", "No column"),
        ("672\tAR\n7157\tAR\n2175\tXL", "No column"),
        ("2 12 7157\n5 3 672", "No column"),
        ('"entrez_id"\n"2" 933', "No column"),
        ("gene,gene\nSLX4,TP53\nNOG,A2M", "Line 2 .* different genes"),
        ("gene,note,cadd\nSLX4,a, b,31\nTP53,c,2", "Line 2 .* more cells"),
        ("chr16:2Mb-4Mb\nchr17:5-1", "Line 2 .* starts after"),
        ("chr1\t1\t300000\nchr22\t60000000\t60000001", "Line 2 .* past the end"),
        ("# hg19\nchr,start,end,build\n13,32889611,32973805,hg38", "GRCh3[78].*GRCh3[78]"),
        ("ENST00000000001", "a transcript id"),
        ("ENSMUSG00000017146", "another species"),
    ],
)
def test_a_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        listed(text)


def test_a_pseudoautosomal_copy_is_its_gene():
    assert symbols(listed("ENSG00000185960.14_PAR_Y")) == ["SHOX"]


@pytest.mark.parametrize(
    "text",
    [
        "chr16:3,631,182-3,661,607 (hg19)",
        "arr[GRCh37] 16p13.3(3631182_3661607)x1 dn",
        "NC_000016.9:g.(?_3631182)_(3661607_?)del",
        "chr,start,end,build\n16.0,3631182,3661607,hg19",
        "# hg19\nchr16 3631182 3661607",
    ],
)
def test_the_build_comes_from_whatever_shows_it(text):
    found = listed(text)
    assert (symbols(found), found.build, found.assumed) == (["SLX4"], "GRCh37", False)
    with pytest.raises(InputError, match="GRCh37"):
        resolve_candidates(HUMAN, Pasted(text), build="GRCh38")


def test_named_genes_show_the_build():
    text = "locus,chr,start,end\nBRCA2,13,32889611,32973805\nSLX4,16,3631182,3661607"
    assert listed(text).build == "GRCh37"


def test_an_assumed_build_is_said_first_with_what_would_differ():
    first = genehunch.rank(seeds="FANCA", region="chr16:3581181-3611598", method="degree").notes[0]
    assert "GRCh38 was assumed" in first and "CLUAP1" in first


def test_a_region_is_named_by_its_own_column():
    found = listed("name\tregion\tlod\nA\tchr16:3581181-3611598\t3.20\nB\t17p13.1\t2")
    assert set(found.loci) == {"A", "B"} and found.columns.columns == ["lod"]


def test_a_label_in_two_spellings_is_one():
    found = listed("gene,locus\nSLX4,Peak\nTP53,peak.")
    assert found.loci.to_list() == ["Peak", "Peak"] and "'peak.'" in found.notes[0]
    members, _ = read_members(Pasted("set,gene\nfa,SLX4\nFA,TP53\nb,NOG"), HUMAN.genes.knows, None)
    assert members["term"].to_list() == ["fa", "fa", "b"]


def test_a_profile_keeps_the_samples_before_its_genes():
    matrix, _ = read_matrix(Pasted("a,b,gene\n0.5,2,SLX4\n3,4,TP53"))
    assert matrix.rows() == [("SLX4", 0.5, 2), ("TP53", 3, 4)]


def test_two_sheets_of_genes_stop_and_a_heading_settles_it(tmp_path):
    both = workbook(tmp_path / "a.xlsx", up=[["gene"], ["SLX4"]], down=[["gene"], ["TP53"]])
    with pytest.raises(InputError, match=r"up.*down"):
        resolve_candidates(HUMAN, both)
    one = workbook(tmp_path / "b.xlsx", notes=[["NOG"], ["A2M"]], list=[["gene"], ["TP53"]])
    assert symbols(resolve_candidates(HUMAN, one)) == ["TP53"]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"%PDF-1.7\n", "PDF"),
        (gzip.compress(b"BAM\1\0\0\0\0", mtime=0), "BAM"),
    ],
)
def test_a_file_that_is_no_text_is_called_what_it_is(content, kind, tmp_path):
    with pytest.raises(InputError, match=kind):
        resolve_candidates(HUMAN, saved(tmp_path, "genes.txt", content))


@pytest.mark.parametrize(
    "line",
    [
        *("Seizure, no", "Seizure\tno", "Seizure: absent", "Seizure - negative", "no seizures"),
        *("Excluded: Seizure, Ataxia", "Seizure, ruled out", "seizures not observed"),
        *("!HP:0001250", "NOT HP:0001250 HP:0001251", "HP:0001250 - Seizure (absent)"),
    ],
)
def test_an_absent_feature_is_excluded(line):
    features = read_features(ONTOLOGY, Pasted(f"HP:0001083 - Ectopia lentis\n{line}"))
    assert features.observed == ["HP:0001083"] and features.excluded


@pytest.mark.parametrize(
    "line",
    [
        *("-Seizure", "Seizure?", "Seizure (-)", "Seizure (mother)", "HP:0001250 (mother only)"),
        *("HP:0001250\tfalse", "HP:0001250,0", "Absent:", "Seizure, Ataxia, absent", "Seizure,x"),
        "no seizures, ataxia",
    ],
)
def test_a_feature_in_doubt_is_refused_by_its_line(line):
    with pytest.raises(InputError, match=r"^Line 2 "):
        read_features(ONTOLOGY, Pasted(f"Ectopia lentis\n{line}"))


@pytest.mark.parametrize(
    "text",
    [
        "hpo,present\nHP:0001083,yes\nHP:0001250,no",
        "HPO ID\tHPO Name\tStatus\nHP:0001083\tEctopia lentis\tpresent\nHP:0001250\t\texcluded",
        '"x"\n"1" "HP:0001083"',
    ],
)
def test_a_table_of_features(text):
    assert read_features(ONTOLOGY, Pasted(text)).observed == ["HP:0001083"]
