"""Tables of genes' names and ids, with the columns of `knowledge.genes.SCHEMA`."""

from pathlib import Path

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import read_batches, texts
from genehunch.formats.cells import read_table
from genehunch.formats.databases.dump import gathered, of_species, read_columns, split
from genehunch.formats.source import read_text


def read_hgnc(path: Path) -> pl.DataFrame:
    """HGNC's complete set. Protein-coding genes and the spliceosome's RNAs are ranked."""
    table = read_columns(
        path,
        "HGNC's complete set",
        symbol="symbol",
        name="name",
        status="status",
        group="locus_group",
        locus_type="locus_type",
        entrez_id="entrez_id",
        hgnc_id="hgnc_id",
        ensembl_id="ensembl_gene_id",
        other_ids="uniprot_ids",
        previous_symbols="prev_symbol",
        aliases="alias_symbol",
    )
    return (
        table.select(pl.all().str.strip_chars('"').replace("", None))
        .filter(status="Approved")
        .with_columns(
            *map(split, ("other_ids", "previous_symbols", "aliases")),
            pl.col("entrez_id").cast(pl.Int64, strict=False),
            ranked=(pl.col("group") == "protein-coding gene")
            | pl.col("locus_type").eq_missing("RNA, small nuclear"),
        )
        .drop("status", "group")
    )


def read_hgnc_transcripts(path: Path) -> pl.DataFrame:
    """Each `gene`'s MANE and RefSeq transcripts in HGNC's complete set, as `name` and `kind`."""
    what, columns = "HGNC's complete set", {"mane": "mane_select|", "refseq": "refseq_accession|"}
    table = read_columns(path, what, gene="hgnc_id", **columns)
    ids = pl.concat_str(*columns, separator="|", ignore_nulls=True)
    names = ids.str.extract_all(r"ENST\d+|N[MR]_\d+")
    return table.select("gene", name=names, kind=pl.lit("transcript")).explode("name").drop_nulls()


def read_mouse_symbols(path: Path) -> pl.DataFrame:
    """Each human `gene`'s orthologs in MGI's HMD_HumanPhenotype report, as `name` and `kind`."""
    line = pl.col("line").str
    rows = pl.DataFrame({"line": read_text(path).split("\n")}).select(
        gene=line.extract(r"^[^\t]*\t *(\d+)\t"),
        name=line.extract(r"\t([^\t]+)\t *MGI:\d+"),
        kind=pl.lit("mouse"),
    )
    return gathered([rows.drop_nulls()], path, "MGI's phenotype report")


def read_gene_info(path: Path, taxon: int | None = None) -> pl.DataFrame:
    """NCBI's gene_info. Protein-coding genes are ranked; a shared symbol gains the gene's id."""
    columns = texts(taxon=0, entrez_id=1, symbol=2, tag=3, aliases=4, links=5, name=8, type=9)
    table = of_species(read_batches(path, columns), path, taxon)
    symbol, links = pl.col("symbol"), pl.col("links").str
    real = table.filter(symbol != "NEWENTRY", pl.col("type") != "biological-region")
    real = real.with_columns(ranked=pl.col("type") == "protein-coding")
    return real.sort("ranked", descending=True, maintain_order=True).select(
        pl.when(symbol.is_first_distinct())
        .then(symbol)
        .otherwise(symbol + "_" + pl.col("entrez_id")),
        "name",
        "ranked",
        pl.col("entrez_id").cast(pl.Int64),
        split("aliases"),
        locus_type="type",
        hgnc_id=links.extract(r"(HGNC:\d+)"),
        ensembl_id=links.extract(r"Ensembl:([^|]+)"),
        other_ids=split("tag"),
    )


def read_gene_table(path: Path) -> pl.DataFrame:
    """A table with a `symbol` column, or STRING's protein.info.

    Other columns are read if they are named as in the result; `chromosome`, `start` and `end`
    are positions on the default build.
    """
    table = read_table(path, "symbol|preferredname")
    frame = table.frame.rename(str.lower)
    if "string_protein_id" in frame and "preferred_name" in frame:
        protein = pl.col("string_protein_id")
        symbol = pl.col("preferred_name")
        short = protein.str.replace(r"^\d+\.", "")
        return frame.select(
            symbol=pl.when(symbol.is_duplicated()).then(short).otherwise(symbol),
            name=pl.col("annotation").str.extract(r"^([^;]+)") if "annotation" in frame else None,
            other_ids=pl.concat_list(protein, short),
        )
    if "symbol" not in frame:
        raise InputError(f"{table.origin} needs a column named symbol.")
    table.refuse(frame["symbol"].is_null(), "has no symbol.")
    table.refuse(~frame["symbol"].is_first_distinct(), "repeats a symbol. Give each gene one row.")
    for name in table.find("entrezid", "start", "end"):
        frame = frame.with_columns(table.numbers(name).cast(pl.Int64).alias(name.lower()))
    lists = [name for name in ("other_ids", "previous_symbols", "aliases") if name in frame]
    if "ranked" in frame:
        frame = frame.with_columns(
            ranked=~pl.col("ranked").fill_null("").str.contains("(?i)^(0|false|no)$")
        )
    places = {name: f"{name}_GRCh38" for name in ("chromosome", "start", "end")}
    if "chromosome" in frame:
        frame = frame.with_columns(pl.col("chromosome").str.strip_prefix("chr"))
    return frame.with_columns(*map(split, lists)).rename(places, strict=False)
