"""Where genes and cytobands lie: 1-based and closed, on whole chromosomes named without `chr`."""

import json
from pathlib import Path

import polars as pl

from genehunch.formats.batches import read_batches, texts
from genehunch.formats.databases.dump import gathered, read_columns
from genehunch.formats.source import read_text


def read_gtf(path: Path) -> pl.DataFrame:
    """The genes of a GENCODE or Ensembl GTF: `gene` (id), `symbol` and the position."""
    columns = texts(chromosome=0, feature=2, start=3, end=4, attributes=8)
    attribute = pl.col("attributes").str.extract
    genes = (
        batch.filter(feature="gene").select(
            "chromosome",
            "start",
            "end",
            gene=attribute(r'gene_id "([^"]+)"').str.replace(r"^(ENS[A-Z]*\d+)\..*", "$1"),
            symbol=attribute(r'gene_name "([^"]+)"'),
        )
        for batch in read_batches(path, columns)
    )
    return placed(gathered(genes, path, "a GTF with genes"))


def read_biomart(path: Path) -> pl.DataFrame:
    """An export of Ensembl's BioMart, with the columns of `read_gtf`."""
    table = read_columns(
        path,
        "a BioMart export of genes",
        chromosome="Chromosome/scaffold name",
        start="Gene Start (bp)|Gene start (bp)",
        end="Gene End (bp)|Gene end (bp)",
        gene="Gene ID|Gene stable ID",
        symbol="HGNC symbol",
    )
    return placed(table)


def read_cytobands(path: Path) -> pl.DataFrame:
    """UCSC's cytoBand table: `chromosome`, `band`, `start` and `end`."""
    batches = read_batches(path, texts(chromosome=0, start=1, end=2, band=3))
    bands = (batch.filter(pl.col("band").str.contains("^[pq]")).drop("line") for batch in batches)
    table = placed(gathered(bands, path, "UCSC's cytoBand table"))
    return table.select("chromosome", "band", pl.col("start") + 1, "end")


def read_ideogram_bands(path: Path) -> pl.DataFrame:
    """NCBI's ideogram table as Ideogram.js packs it, with the columns of `read_cytobands`."""
    cell = pl.col("line").str.split(" ").list.get
    table = pl.DataFrame({"line": json.loads(read_text(path))["chrBands"]}).select(
        chromosome=cell(0), band=cell(1) + cell(2), start=cell(5), end=cell(6)
    )
    # On GRCh37 a band starts at the base where the one before it ends.
    after = pl.col("end").shift(fill_value=0).over("chromosome") + 1
    return placed(table).sort("chromosome", "end").with_columns(start=after)


def placed(table: pl.DataFrame) -> pl.DataFrame:
    """Rows on whole chromosomes. Patches and scaffolds have `_` or `.` in their names."""
    return (
        table.filter(~pl.col("chromosome").str.contains("[_.]"))
        .with_columns(
            pl.col("chromosome").str.strip_prefix("chr").replace("M", "MT"),
            pl.col("start", "end").cast(pl.Int32, strict=False),
        )
        .drop_nulls(["start", "end"])
    )
