import io
import sys

import planted
import polars as pl
import pytest
from browsing import VCF

import genehunch
from genehunch.cli import console, main
from genehunch.knowledge import store

FANCONI = ["--disease", "Fanconi anemia", "--region", "chr16:2,000,000-6,000,000"]


def table(text):
    return pl.read_csv(io.StringIO(text), separator="\t")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    store.save(planted.knowledge(), folder / "base")
    lines = ["\t".join([name, "", *planted.symbols(g)]) for name, g in planted.MODULES.items()]
    (folder / "sets.gmt").write_text("\n".join(lines))
    return ["--sets", str(folder / "sets.gmt"), "--data", str(folder / "base"), "--jobs", "1"]


def test_the_main_job(capsys, tmp_path):
    assert main(["rank", *FANCONI, "--out", str(tmp_path / "out.tsv")]) == 0
    out, err = capsys.readouterr()
    assert table(out).height == 20
    assert table(out).select("gene", "known").row(0) == ("SLX4", True)
    assert table((tmp_path / "out.tsv").read_text()).height > 100
    assert "GRCh38" in err
    assert "The seeds support this ranking" in err


@pytest.mark.parametrize("method", ["hunch", "rwr"])
def test_slx4_is_found_from_the_other_genes(method):
    known = genehunch.rank(disease="Fanconi anemia", method="degree").table.filter("known")
    seeds = known.filter(pl.col("gene") != "SLX4")["gene"].to_list()
    ranking = genehunch.rank(seeds, region=FANCONI[3], method=method)
    assert "SLX4" in ranking.table["gene"][:3]


def test_a_terminal_gets_an_aligned_table_in_which_markup_stays_text(capsys, monkeypatch):
    monkeypatch.setattr(console, "interactive", lambda: True)
    console.show(pl.DataFrame({"rank": [1.0, 10.5], "gene": ["[red]A[/red]", "B\x1b[2J"]}))
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[2:] == [["1", "[red]A[/red]"], ["10.5", "B\ufffd[2J"]]


def test_a_terminal_gets_one_column_of_reasons(capsys, monkeypatch):
    monkeypatch.setattr(console, "interactive", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    assert main(["rank", *FANCONI, "--top", "2"]) == 0
    header, _, known, new = capsys.readouterr().out.splitlines()
    assert header.split()[-1] == "why"
    assert "an established gene of this disease, by ORPHA:84" in known
    assert " it " in new


def test_an_input_is_never_overwritten(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "genes.csv").write_text("SLX4\n")
    assert main(["rank", "--seeds", "FANCA", "--candidates", "genes.csv", "--out", str(path)]) == 2
    assert "also an input" in capsys.readouterr().err
    with pytest.raises(genehunch.InputError, match="also an input"):
        genehunch.rank(path, out="genes.csv")
    assert path.read_text() == "SLX4\n"


@pytest.mark.parametrize("text", ["gene,weight\n,1\n,2\n", "gene,family\n,F2\n", "weight\n1\n2\n"])
def test_no_other_column_stands_in_for_lost_genes(text):
    with pytest.raises(genehunch.InputError, match=r"is empty|seems to hold genes"):
        genehunch.rank(text)


def test_prose_is_not_taken_for_a_gene_list(capsys, tmp_path):
    (path := tmp_path / "notes.txt").write_text("seen in clinic\n" + "nothing further noted\n" * 60)
    assert main(["rank", "--seeds", "FANCA", "--candidates", str(path)]) == 2
    assert "seems to hold genes" in capsys.readouterr().err


@pytest.mark.parametrize("width", [40, 80, 200])
def test_a_terminal_breaks_no_word_and_shows_a_familys_genotypes(
    capsys, monkeypatch, tmp_path, width
):
    (tmp_path / "duo.vcf").write_text(VCF)
    (tmp_path / "duo.ped").write_text("F child 0 mother 1 2\nF mother 0 0 2 1\n")
    monkeypatch.setenv("COLUMNS", str(width))
    asked = [
        "rank",
        *FANCONI[:2],
        "--candidates",
        f"{tmp_path}/duo.vcf",
        "--pedigree",
        f"{tmp_path}/duo.ped",
    ]
    assert main(asked) == 0
    piped = capsys.readouterr()
    assert "child hom, mother het" in piped.out
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert main(asked) == 0
    out, notes = capsys.readouterr()
    assert notes.split() == piped.err.split()
    assert notes.startswith("Best known gene: SLX4")
    assert {"16:3590000", "hom", "het"} <= set(out.split())
    assert max(map(len, (out + notes).splitlines())) <= width


def test_explain(capsys):
    assert main(["explain", "SLX4", "--seeds", "FANCA,FANCC,ERCC4"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("SLX4: rank ")
    assert "\tlink\tProtein interactions\tERCC4" in out
    assert "https://pubmed.ncbi.nlm.nih.gov/" in out


def test_diseases_and_methods(capsys):
    assert main(["diseases", "fanconi", "anemia"]) == 0
    assert table(capsys.readouterr().out)["name"][0] == "Fanconi anemia"
    assert main(["methods"]) == 0
    assert table(capsys.readouterr().out).height == 24
    assert main(["methods", "rwr"]) == 0
    assert "restart=0.7" in capsys.readouterr().out


def test_a_batch_prints_the_top_of_each_query(capsys, small):
    assert main(["rank", *small, "--top", "2"]) == 0
    assert table(capsys.readouterr().out)["query"].to_list()[:3] == ["disease-0"] * 2 + [
        "disease-1"
    ]


def test_evaluate(capsys, small, tmp_path):
    arguments = ["--methods", "rwr", "--option", "restart=0.5", "--device", "cpu"]
    assert main(["evaluate", *small, *arguments, "--out", str(tmp_path)]) == 0
    assert table(capsys.readouterr().out)["auc"][0] > 0.9
    record = genehunch.Evaluation.read(tmp_path).provenance
    assert record["methods"]["rwr"]["options"]["restart"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank"], "Give --disease, --seeds or --phenotypes"),
        (["rank", "--seeds", "FANCA", "--sets", "x"], "--sets goes without --seeds"),
        (["rank", *FANCONI, "--status", "novel"], "--status is one of known, other, new"),
        (["rank", "--seeds", "FANCA", "--region", "1:249Mb-250Mb"], "use --build GRCh37."),
        (["rank", "--seeds", "BRAC1"], "BRCA1"),
        (["rank", *FANCONI, "--method", "best"], "no method 'best'"),
        (["rank", *FANCONI, "--option", "borrow"], "KEY=VALUE"),
        (["rank", *FANCONI, "--out", "ranks.doc"], "ending in .tsv"),
        (["rank", *FANCONI, "--layers", "strnig"], "no layer strnig"),
        (["rank", *FANCONI, "--data", "nowhere"], "not a knowledge base"),
        (["rank", *FANCONI, "--top", "many"], "--top"),
        (["rank", "--sedes", "FANCA"], "--seeds"),
        (["explain", "FANCA,FANCC", "--seeds", "BRCA2"], "not one gene"),
        (["rank", "--disease", "Fanconi", "anemia"], "quote a name with spaces"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_a_mistake_gives_status_2_and_one_message(capsys, arguments, message):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert not out
    assert err.startswith("Error: ")
    assert message in err
