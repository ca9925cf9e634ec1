import miniature
import polars as pl
import pytest

import genehunch
from genehunch.formats.databases import exons
from genehunch.knowledge.genes import Genes
from genehunch.sources.exons import exon_tables

COLUMNS = ("start", "end", "before", "after")
CODING = [(150, 200, False, True), (300, 400, True, True), (500, 520, True, False)]


def test_a_gtf_gives_coding_parts_and_their_introns(tmp_path):
    parts = [("exon", 100, 200), ("exon", 300, 400), ("exon", 500, 600), ("exon", 700, 800)]
    parts += [("CDS", 150, 200), ("CDS", 300, 400), ("CDS", 500, 517), ("stop_codon", 518, 520)]
    rows = (
        ("chr1", "-", *part, ".", "+", ".", 'gene_id "G"; transcript_id "T";') for part in parts
    )
    (tmp_path / "a.gtf").write_text(miniature.tsv(*rows))
    assert sorted(exons.read_gtf_exons(tmp_path / "a.gtf").select(COLUMNS).rows()) == CODING


@pytest.mark.parametrize("strand", "+-")
def test_ideograms_transcripts_need_not_start_where_their_gene_does(tmp_path, strand, monkeypatch):
    first, last = "02" if strand == "+" else "20"
    parts = (f"{first};0;49", "1;0;100", "1;200;100", "1;400;100", f"{last};421;79")
    (tmp_path / "parts").write_text(miniature.tsv(("# head",), ("A-B-201", 0, 0, strand, *parts)))
    (tmp_path / "genes").write_text(miniature.tsv((1, 40, 600, 7, "A-B")))
    others = pl.DataFrame({"chromosome": "1", "start": 100, "end": 600}).cast({pl.Int64: pl.Int32})
    monkeypatch.setattr(exons, "read_orgdb", lambda *_: others)
    found = exons.read_ideogram_exons(tmp_path / "parts", tmp_path / "genes", None)
    assert sorted(found.select(COLUMNS).rows()) == CODING
    assert set(found["gene", "reverse"].rows()) == {("ENSG00000000007", strand == "-")}


def test_exons_move_as_the_ends_of_nearby_genes_do():
    places = {"chromosome_GRCh38": "1", "chromosome_GRCh37": ["1", "1", "1", "2"]}
    places |= {"start_GRCh38": [100, 1000, 5000, 9000], "end_GRCh38": [900, 4000, 6000, 9900]}
    # B has other ends on the older build, and D lies elsewhere.
    places |= {"start_GRCh37": [170, 1333, 5070, 1], "end_GRCh37": [970, 3999, 6070, 901]}
    genes = Genes.from_table(pl.DataFrame({"symbol": list("ABCD")} | places))
    read = pl.DataFrame({"gene": ["B", "D"], "chromosome": "1", "start": [2000, 9100]})
    read = read.with_columns(end=pl.col("start") + 9, before=True, after=True, reverse=False)
    lifted = exon_tables(genes, {"GRCh38": read.cast({pl.Int64: pl.Int32})})["exons-GRCh37"]
    assert lifted["index", "start", "length"].rows() == [(1, 2070, 10)]


@pytest.mark.parametrize("build", ["GRCh38", "GRCh37"])
def test_the_embedded_exons_hold_the_pathogenic_variants(build):
    knowledge = genehunch.load()
    column = "position" if build == "GRCh38" else "position_GRCh37"
    variants = knowledge.table("variants").filter(pl.col("chromosome") != "MT").drop_nulls(column)
    coding = knowledge.table(f"exons-{build}").sort("start")
    coding = coding.select(
        "index",
        pl.col("start") - 8,
        end=(pl.col("start") + pl.col("length") + 8).cum_max().over("index"),
    )
    placed = variants.sort(column).join_asof(
        coding, left_on=column, right_on="start", by="index", check_sortedness=False
    )
    by_gene = (
        placed.drop_nulls("end")
        .group_by("index")
        .agg(pl.len(), inside=(pl.col(column) <= pl.col("end")).mean())
    )
    assert by_gene["len"].sum() > 0.99 * len(variants)
    assert by_gene.filter(pl.col("len") >= 30)["inside"].min() > 0.7
