import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from small_genome import GENES, column, named, noted, saved, workbook

from genehunch.errors import InputError
from genehunch.formats.source import Pasted
from genehunch.knowledge.genes import Genes
from genehunch.query.genes import resolve_seeds, resolve_sets


def seeds(given):
    return resolve_seeds(GENES, given)


@pytest.mark.parametrize(
    "name",
    [
        *("FANCA", "fanca", " FANCA ", "2175", "2175.0", "NCBIGene:2175", "HGNC:3582", 2175),
        *("ENSG00000187741.16", "O15360", "O15360-2", "hgnc:HGNC:3582", "FANCA\u200b\xa0"),
    ],
)
def test_every_name_of_a_gene_gives_the_same_seeds(name):
    assert seeds(name).table.equals(seeds(["FANCA"]).table)
    assert (named(seeds(name)), seeds(name).notes) == (["FANCA"], ())


def test_former_symbols_are_followed_with_a_note():
    found = seeds("AARS,HIST1H1E,C17orf70,CBP")
    assert named(found) == ["AARS1", "CREBBP", "FAAP100", "H1-4"]
    assert "AARS as AARS1, C17orf70 as FAAP100, HIST1H1E as H1-4" in noted(found)
    assert "aliases: CBP as CREBBP" in noted(found)


def test_approved_beats_previous_and_previous_beats_alias():
    assert named(seeds("nat1")) == ["NAT1"]
    assert named(seeds("AARS")) == ["AARS1"]


def test_case_decides_only_where_symbols_differ_by_it():
    fly = Genes.from_table(pl.DataFrame({"symbol": ["Dl", "dl", "wg"]}))
    assert fly.indices(pl.Series(["dl", "Dl", "DL", "WG", None])).to_list() == [1, 0, None, 2, None]


@pytest.mark.parametrize(
    ("name", "options"),
    [("QARS", "EPRS1 or QARS1"), ("COX1", "MT-CO1 or PTGS1"), ("2-Mar", "MARCHF2 or MTARC2")],
)
def test_an_ambiguous_name_is_not_guessed(name, options):
    with pytest.raises(InputError, match=options):
        seeds(name)
    assert named(seeds(["TP53", name])) == ["TP53"]
    assert f"{name} ({options})" in noted(seeds(["TP53", name]))


@pytest.mark.parametrize("date", ["2-Sep", "02-sep", "Sep-02", "2-Sep-24", "2002-09-01"])
def test_a_date_is_the_septin_and_not_the_alias(date):
    assert named(seeds(date)) == ["SEPTIN2"]
    assert f"dates: {date} as SEPTIN2" in noted(seeds(date))


def test_a_date_cell(tmp_path):
    rows = [["gene"], [datetime.date(2024, 9, 2)], [2175], ["TP53"]]
    found = seeds(workbook(tmp_path / "a.xlsx", about=[["Made in May"]] * 9, genes=rows))
    assert named(found) == ["FANCA", "SEPTIN2", "TP53"]
    assert "as SEPTIN2" in noted(found)


def test_a_slip_is_suggested_and_never_substituted():
    found = seeds("BRAC1,TP53,NOSUCH")
    assert named(found) == ["TP53"]
    assert "BRAC1 (did you mean BRCA1?), NOSUCH" in noted(found)
    with pytest.raises(InputError, match=r"No gene was recognised.*BRCA1"):
        seeds("BRAC1")


@pytest.mark.parametrize(
    "given",
    [
        *("BRCA1,TP53", "BRCA1; TP53", "BRCA1 TP53", "BRCA1\nTP53\n", "BRCA1,\nTP53,\n"),
        *("BRCA1, 672, TP53, brca1", "BRCA1\nNCBIGene:7157\n7157", "BRCA1\nTP53,672\nTP53,BRCA1"),
        *("['BRCA1', 'TP53']", "Gene Symbol\nBRCA1\nTP53", "# mine\nBRCA1 # not NOG\nTP53\nTP53"),
        "rank,gene,remark\n1,BRCA1,NOG\n2,TP53,A2M",
        "id,Kandidat\n1,BRCA1\n2,TP53",
        "1\t672\n2\t7157",
        "BRCA1 1\nTP53 2",
        "BRCA1\tFA\nTP53\tFA",
        "gene\tp\nBRCA1;TP53\t0.1",
        '"","x"\n"1","BRCA1"\n"2","TP53"',
        ["BRCA1", None, 7157],
        {"TP53", "BRCA1"},
        np.array(["BRCA1", "TP53"]),
        pl.Series(["BRCA1", "TP53"]),
        pd.Series([672.0, None, 7157.0]),
        pd.DataFrame({"fold": [1, 2]}, index=["BRCA1", "TP53"]),
        pl.DataFrame({"n": [1, 2], "Entrez ID": [672, 7157]}),
    ],
)
def test_two_genes_however_they_are_given(given):
    assert column(seeds(given), "weight") == {"BRCA1": 1, "TP53": 1}
    assert len(seeds(given).table) == 2


def test_identifier_columns_settle_a_doubtful_symbol():
    found = seeds("symbol,hgnc_id,entrez\nQARS,,5859\nold,3582,\nNOSUCH,2,\n")
    assert named(found) == ["FANCA", "QARS1"]
    assert "NOSUCH" in noted(found)


@pytest.mark.parametrize(
    "given",
    [
        "gene weight\nFANCA 0.8\nFANCC 1.2",
        "Weight;Gene\n1,2;FANCC\n0,8;FANCA\n0,1;2175\n;Total",
        {"FANCA": 0.8, 2176: 1.2},
        pd.Series({"FANCA": 0.8, "FANCC": 1.2}),
        [("gene", "weight"), ("FANCA", 0.8), ("FANCC", 1.2)],
    ],
)
def test_weighted_seeds(given):
    assert column(seeds(given), "weight") == {"FANCA": 0.8, "FANCC": 1.2}


def test_p_values_are_not_weights():
    found = seeds("gene\tp\nFANCA\t1e-8\nFANCC\t0.04")
    assert column(found, "weight") == {"FANCA": 1, "FANCC": 1}
    assert "count alike" in noted(found)


@pytest.mark.parametrize("weight", ["-1", "", "NA", "inf", "high"])
def test_a_bad_weight_names_its_line(weight):
    with pytest.raises(InputError, match=r"Line 3 .*FANCC"):
        seeds(f"gene,weight\nFANCA,1\nFANCC,{weight}")


def test_an_unranked_gene_is_kept_with_the_reason():
    found = seeds("XIST,TP53")
    assert column(found, "index")["XIST"] >= GENES.size
    assert "does not rank these seeds, so they lend no signal: XIST" in noted(found)


def test_paths_and_text_are_not_confused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "TP53", "FANCA")
    assert named(seeds("TP53")) == named(seeds(tmp_path / "TP53")) == ["FANCA"]
    assert named(seeds(Pasted("TP53"))) == named(seeds(["TP53"])) == ["TP53"]
    assert named(seeds("FANCA," * 1000)) == ["FANCA"]
    for mistyped in ("FANCA genes.txt", "lists/FANCA", "FANCA,more.xlsx"):
        with pytest.raises(InputError, match="There is no file"):
            seeds(mistyped)


@pytest.mark.parametrize("given", ["", [], {}, "gene,weight\n", "# only a comment\n"])
def test_nothing_is_an_error(given):
    with pytest.raises(InputError, match="empty"):
        seeds(given)


def test_panelapp_and_magma_seeds_need_evidence():
    panel = "Entity Name\tGene Symbol\tGEL_Status\nFANCA\tFANCA\t3\nNOG\tNOG\t2\nISCA-1\t\t3"
    assert named(seeds(panel)) == ["FANCA"]
    with pytest.raises(InputError, match="rated green"):
        seeds(panel.replace("\t3", "\t1"))
    magma = "GENE  CHR  START  STOP  ZSTAT  P\n672  17  1  2  5.1  1e-7\n7157  17  3  4  1.9  0.03"
    assert named(seeds(magma)) == ["BRCA1"]


def test_seeds_from_regions_and_variants():
    assert named(seeds("chr16\t2999000\t3000001\n")) == ["SLX4"]
    assert named(resolve_seeds(GENES, "chr16 2999000 3000001", build="hg19")) == ["PKD1"]
    vcf = "#CHROM POS ID REF ALT QUAL FILTER INFO\n17 7000000 . A G . . .\n"
    assert named(seeds(vcf.replace(" ", "\t"))) == ["TP53"]
    assert named(seeds("16,2175,2176")) == ["AARS1", "FANCA", "FANCC"]


def test_chromosome_numbers_are_not_entrez_ids():
    with pytest.raises(InputError, match="No column"):
        seeds("CHR,BP,P\n9,5000,1e-8\n16,7000,1e-9")


def test_an_unquoted_decimal_comma_is_not_a_weight_of_zero():
    with pytest.raises(InputError, match=r"Line 3 .*decimal comma"):
        seeds("gene,weight,remark\nFANCC,1,old\nFANCA,0,8,new")


def test_sets_from_a_file_a_mapping_and_a_frame(tmp_path):
    sets = {"b": ["TP53", "7157", "NOSUCH"], "void": ["NOSUCH"], "a": ["FANCA", "AARS"]}
    gmt = "".join("\t".join([name, "na", *genes, "\n"]) for name, genes in sets.items())
    frame = pl.DataFrame({"set": list(sets), "gene": list(sets.values())}).explode("gene")
    for given in (saved(tmp_path, "s.gmt", gmt), sets, frame, frame["gene", "set"]):
        queries, notes = resolve_sets(GENES, given)
        assert [(q.name, named(q)) for q in queries] == [("b", ["TP53"]), ("a", ["AARS1", "FANCA"])]
        assert queries[1].table.equals(seeds("FANCA,AARS").table)
        assert all(words in " ".join(notes) for words in ("NOSUCH", "gene: void", "as AARS1"))


def test_sets_keep_weights_and_descriptions():
    assert column(resolve_sets(GENES, {"s": {"TP53": 2}})[0][0], "weight") == {"TP53": 2}
    assert resolve_sets(GENES, "s\tA disease\tTP53\tNOG\n")[0][0].title == "A disease"
    with pytest.raises(InputError, match="set 's' needs a weight"):
        resolve_sets(GENES, {"s": {"TP53": -2}})
