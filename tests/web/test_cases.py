"""Files as users save them give the right result through the command, Python and the page."""

import contextlib
import io
import json
from dataclasses import dataclass
from pathlib import Path

import httpx
import polars as pl
import pytest

import genehunch
from genehunch.cli import main

CASES = Path(__file__).parents[1] / "cases"


@dataclass
class Result:
    table: pl.DataFrame | None
    said: str

    @property
    def genes(self):
        return set(self.table["gene"])

    def column(self, name):
        return dict(self.table["gene", name].rows())


def from_json(content):
    written = json.loads(content)
    table = pl.DataFrame(written["ranking"], infer_schema_length=None)
    return Result(table, " ".join([written["run"]["query"], *written["run"]["notes"]]))


@pytest.fixture(scope="module")
def client(serving):
    with (
        serving(genehunch.load()) as address,
        httpx.Client(base_url=address, timeout=120, trust_env=False) as made,
    ):
        yield made


@pytest.fixture(params=["command", "python", "page"])
def rank(request, client, tmp_path):
    def command(options):
        flags = [f"--{name}={value}" for name, value in options.items()]
        with contextlib.redirect_stderr(io.StringIO()) as said:
            failed = main(["rank", *flags, "--out", str(tmp_path / "out.json")])
        return (
            Result(None, said.getvalue())
            if failed
            else from_json((tmp_path / "out.json").read_bytes())
        )

    def python(options):
        try:
            ranking = genehunch.rank(**options)
        except genehunch.InputError as error:
            return Result(None, str(error))
        return Result(ranking.table, " ".join([ranking.seeds.title, *ranking.notes]))

    def page(options):
        files = {
            f"{k}_file": (v.name, v.read_bytes()) for k, v in options.items() if isinstance(v, Path)
        }
        typed = {name: value for name, value in options.items() if isinstance(value, str)}
        answer = client.post("/results", data=typed, files=files)
        while answer.status_code == 202:
            answer = client.get(answer.headers["Content-Location"])
        if answer.status_code == 400:
            return Result(None, answer.text)
        return from_json(client.get(f"{answer.headers['Content-Location']}/ranking.json").content)

    def run(**options):
        known = {} if "phenotypes" in options else {"seeds": "FANCA"}
        interface = {"command": command, "python": python, "page": page}[request.param]
        asked = {"method": "rwr"} | known | options
        return interface({name: value for name, value in asked.items() if value is not None})

    return run


@pytest.mark.parametrize(
    ("name", "genes", "said"),
    [
        ("r-write-table.txt", "SLX4 FANCD2 TP53", ""),
        ("annovar.hg19_multianno.txt", "SLX4 BRCA2 CFTR", ""),
        ("mouse.txt", "BRCA1 C5 ANKH TP53", "Hc as C5"),
        ("unicode.txt", "SLX4 TP53", ""),
        ("transcripts.txt", "BRCA2 FANCD2", ""),
        ("par-y.txt", "SHOX FANCD2", ""),
        ("counts-beside.txt", "AARS1 GARS1 SEPTIN2 MFN2 MPZ", "BRAC1 (did you mean"),
        ("one-row.txt", "SLX4", ""),
        ("mixed-separators.txt", "FANCA FANCC FANCE FANCG BRCA2 PALB2 BRIP1", ""),
        ("wrapped-list.txt", "SLX4 EME2 MEIOB TELO2 RPS2 MPG CREBBP", ""),
        ("typo-first.txt", "AARS1 GARS1 MFN2", "BRAC1 (did you mean"),
        ("subtypes-beside.txt", "MFN2 MPZ PMP22 GJB1", ""),
        ("summary-first.xlsx", "FANCA TTN USP1", "Read sheet 'Candidates'"),
        ("hash-family.xlsx", "FANCA TTN USP1 SLX4", ""),
    ],
)
def test_lists(rank, name, genes, said):
    result = rank(candidates=CASES / name)
    assert result.genes == set(genes.split())
    assert said in result.said


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("deseq2.tsv", "log2FoldChange", {"SLX4": 2.05, "TP53": -1.5, "FANCD2": 0.3}),
        ("deseq2.tsv", "padj", {"SLX4": 8e-44, "TP53": 0.04, "FANCD2": 0.5}),
        ("small-p.xlsx", "p", {"SLX4": 3.2e-12, "FANCD2": 4.56e-9, "TP53": 1e-50, "TTN": 1.234e-8}),
        ("cp1252.csv", "input_note", {"SLX4": "Müller, héréditaire", "TP53": "b"}),
        ("allele-depths.tsv", "AD", {"FANCA": "12,10", "TTN": "30,28", "USP1": "0,40"}),
        ("annovar.hg19_multianno.txt", "Ref", {"SLX4": "G", "BRCA2": "T", "CFTR": "CTT"}),
    ],
)
def test_columns_come_back_as_given(rank, name, column, values):
    assert rank(candidates=CASES / name).column(column) == values


@pytest.mark.parametrize(
    ("given", "region", "build"),
    [
        ("NC_000013.10:32889611-32973805", "13:32889611-32973805", "GRCh37"),
        ("arr[GRCh37] 17q12(34817422_36243028)x3", "17:34817422-36243028", "GRCh37"),
        ("NC_000016.10:g.3581181_3611598", "16:3581181-3611598", "GRCh38"),
        (CASES / "loci.hg19.bed", "1:67600001-67760000; 13:32889612-32973805", "GRCh37"),
        (CASES / "loci-hg19.csv", "1:67600000-67760000; 16:50700000-50800000", "GRCh37"),
        (CASES / "loci-nearest-gene.csv", "1:67Mb-67.5Mb; 16:50.4Mb-51Mb", "GRCh38"),
        (CASES / "overhang.hg19.bed", "1:67400001-67950000; 22:50700001-51304566", "GRCh37"),
    ],
)
def test_regions(rank, given, region, build):
    result = rank(**{"candidates" if isinstance(given, Path) else "region": given})
    right = genehunch.rank("FANCA", region=region, build=build, method="degree").table
    assert result.genes == set(right["gene"])
    assert result.genes & {"BRCA2", "HNF1B", "SLX4", "IL23R"}


@pytest.mark.parametrize(
    ("name", "present"),
    [
        ("lirical.yml", "Ectopia lentis, Arachnodactyly"),
        ("family.yml", "Ectopia lentis, Arachnodactyly"),
        ("fenced-packet.json", "Ectopia lentis, Arachnodactyly, Aortic root aneurysm"),
        ("hpoa.tsv", "Ectopia lentis"),
        ("hpo-not-id.txt", "Ectopia lentis"),
    ],
)
def test_phenotypes(rank, name, present):
    result = rank(phenotypes=CASES / name, candidates="FBN1,SCN1A")
    assert result.said.startswith((f"{present} Matched in", f"{present} Excluded features"))


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("r-edges2.txt", ["FANCC", "FANCG", "TP53"]),
        ("cytoscape-edges.csv", ["FANCG", "TP53", "FANCC"]),
    ],
)
def test_networks(rank, name, order):
    table = rank(network=CASES / name, candidates="FANCC,FANCG,TP53").table
    assert table["gene"].to_list() == order
    assert table["score"][1] > 0


def test_na_is_no_gene(rank):
    assert rank(seeds=CASES / "na-symbol.csv", candidates="FANCA,FANCC,XK").column("known") == {
        "FANCA": True,
        "FANCC": True,
        "XK": False,
    }


@pytest.mark.parametrize(
    ("field", "name", "cause"),
    [
        ("candidates", "cut-at-block.vcf.gz", "cut short"),
        ("candidates", "chr-pos.txt", "No column of chr-pos.txt seems to hold genes"),
        ("phenotypes", "phenobert.tsv", "Line 1 of phenobert.tsv"),
        ("candidates", "family.yml", "is a Phenopacket. Give it as"),
        ("network", "loci.hg19.bed", "is a file of regions. Give it as"),
    ],
)
def test_refusals(rank, field, name, cause):
    result = rank(**{field: CASES / name})
    assert result.table is None
    assert cause in result.said


@pytest.mark.parametrize(
    ("name", "options", "first", "shown"),
    [
        ("cftr.vcf", {"disease": "cystic fibrosis"}, "CFTR", "homozygous"),
        ("melas.vcf", {"disease": "MELAS syndrome"}, "MT-TL1", "mitochondrial"),
        ("x-female.vcf", {"disease": "Fabry disease"}, "GLA", "X-linked"),
        ("trio.vcf", {"disease": "ReNU syndrome"}, "RNU4-2", "de novo"),
        ("trio.vcf", {"disease": "cystic fibrosis"}, "CFTR", "homozygous"),
        (
            "deletion-17q21.vcf",
            {"disease": "intellectual disability", "sample": "proband"},
            "KANSL1",
            "heterozygous",
        ),
    ],
)
def test_the_cause_comes_first(rank, name, options, first, shown):
    family = {"pedigree": CASES / "trio.ped"} if name == "trio.vcf" else {}
    result = rank(candidates=CASES / name, method="hunch", seeds=None, **options, **family)
    assert result.table["gene"][0] == first
    assert result.table["inheritance"][0].startswith(shown)
    assert not family or "compound" not in result.column("inheritance")["TTN"]


@pytest.mark.parametrize(
    ("name", "options", "genes"),
    [
        ("real-bcsq.vcf", {}, "BRCA2"),
        ("bcsq-splice-donor.vcf", {"consequences": "loss-of-function"}, "BRCA2 SLX4"),
        ("vep-minimal.vcf", {}, "SLX4 TTN"),
        ("split-indel.vcf", {}, "SLX4 TTN"),
        ("sites-only.vcf", {}, "SLX4 TP53"),
        ("pick.vcf", {"consequences": "any"}, "GJB4 SMIM12 TTN"),
        ("common-deletion.vcf", {}, "TTN"),
        ("annovar.vcf", {"consequences": "loss-of-function"}, "SLX4"),
        ("copy-number.vcf", {}, "SLX4 DNASE1 CREBBP TSC2"),
    ],
)
def test_variants(rank, name, options, genes):
    assert rank(candidates=CASES / name, **options).genes == set(genes.split())


def test_variants_that_are_set_aside_are_named(rank):
    said = rank(candidates=CASES / "joined-frequency.vcf").said
    assert "SLX4 (too common), TSC2 (too common, genotype failed FT)" in said
    said = rank(candidates=CASES / "x-female.vcf", seeds="GLA", recessive="true").said
    assert "GLA (not recessive)" in said


def test_a_haploid_call_of_one_copy_is_a_heterozygous_deletion(rank):
    assert rank(candidates=CASES / "haploid-cnv.vcf").table["variants"][0].endswith("<DEL> het")
    assert "No gene is left" in rank(candidates=CASES / "haploid-cnv.vcf", recessive="true").said
