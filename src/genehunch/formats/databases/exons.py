"""The coding parts of exons.

Each reader gives `gene`, `chromosome`, `start`, `end` (1-based and closed), whether the gene lies
on the `reverse` strand, and whether an intron lies `before` and `after`, in the genome's direction.
"""

from pathlib import Path

import polars as pl

from genehunch.formats.batches import read_batches, texts
from genehunch.formats.databases.bioconductor import read_orgdb
from genehunch.formats.databases.dump import gathered
from genehunch.formats.databases.positions import placed
from genehunch.formats.source import read_text

_OWNER = ["gene", "transcript", "chromosome", "reverse"]
_STRETCH = 1_000_000


def read_gtf_exons(path: Path) -> pl.DataFrame:
    """Those of a GENCODE or Ensembl GTF, less transcripts that decay."""
    columns = texts(chromosome=0, feature=2, start=3, end=4, strand=6, attributes=8)
    attribute = pl.col("attributes").str.extract
    parts = (
        batch.filter(
            pl.col("feature").is_in(["exon", "CDS", "stop_codon"]),
            ~pl.col("attributes").str.contains("_decay", literal=True),
        ).select(
            *("chromosome", "start", "end", "feature"),
            gene=attribute(r'gene_id "([^"]+)"').str.replace(r"^(ENS[A-Z]*\d+)\..*", "$1"),
            transcript=attribute(r'transcript_id "([^"]+)"'),
            reverse=pl.col("strand") == "-",
        )
        for batch in read_batches(path, columns)
    )
    rows = placed(gathered(parts, path, "a GTF with exons"))
    is_exon = pl.col("feature") == "exon"
    spans = rows.filter(~is_exon).group_by(_OWNER).agg(first=pl.min("start"), last=pl.max("end"))
    exons = _with_introns(rows.filter(is_exon)).join(spans, _OWNER)
    return _clipped(exons)


def read_ideogram_exons(path: Path, genes: Path, orgdb: Path) -> pl.DataFrame:
    """Ideogram.js's transcripts, which its `genes` and the transcripts of an `orgdb` place."""

    def rows(file: Path) -> pl.DataFrame:
        lines = pl.Series("cells", read_text(file).splitlines())
        return lines.filter(~lines.str.starts_with("#")).str.split("\t").to_frame()

    cell, part = pl.col("cells").list.get, pl.col("part").str.split(";").list.get
    homes = rows(genes).select(
        symbol=cell(4),
        gene="ENSG" + cell(3).str.zfill(11),
        chromosome=cell(0),
        left=cell(1).cast(pl.Int32),
        right=cell(1).cast(pl.Int32) + cell(2).cast(pl.Int32),
    )
    # A name on both sex chromosomes is put on X, and any other that is repeated fits no place.
    homes = homes.filter((pl.col("chromosome") != "Y") | pl.col("symbol").is_unique())
    start = pl.col("offset") + part(1).cast(pl.Int32)
    parts = (
        rows(path)
        .filter(cell(2) == "0")
        .select(
            transcript=cell(0),
            symbol=cell(0).str.replace(r"-\d+$", ""),
            offset=cell(1).cast(pl.Int32),
            reverse=cell(3) == "-",
            part=pl.col("cells").list.slice(4),
        )
        .join(homes.filter(pl.col("symbol").is_unique()), "symbol")
        .explode("part")
        .select(
            *_OWNER, "left", "right", kind=part(0), start=start, end=start + part(2).cast(pl.Int32)
        )
    )
    # The untranslated end that comes first on the genome is the 3' one on the reverse strand.
    kind = pl.col("kind")
    leading = (kind != "1") & ((kind == "2") == pl.col("reverse"))
    spans = parts.group_by(_OWNER).agg(
        first=(pl.col("end").filter(leading).max() + 1).fill_null(pl.min("start")),
        last=(pl.col("start").filter((kind != "1") & ~leading).min() - 1).fill_null(pl.max("end")),
    )
    exons = _clipped(_with_introns(parts.filter(kind == "1")).join(spans, _OWNER))
    origins = _origins(parts, read_orgdb(orgdb, "positions"))
    return exons.join(origins, "gene").with_columns(pl.col("start", "end") + pl.col("origin"))


def _origins(parts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The place that each gene's `parts` count from, which the file does not state.

    It is the one at which most of their transcripts' ends meet the gene's, or those of `others`.
    Where several are as good, all are given.
    """
    start, end, left, right, origin = map(pl.col, ("start", "end", "left", "right", "origin"))
    owner = ["gene", "chromosome", "left", "right"]
    own = parts.group_by("transcript", *owner).agg(start.min(), end.max())
    homes = own.group_by(owner).agg(lowest=start.min(), highest=end.max())
    marks = pl.concat(
        [
            homes.select("chromosome", start=left, end=right),
            others.select("chromosome", "start", "end"),
        ]
    ).with_columns(stretch=start // _STRETCH)
    near = homes.with_columns(stretch=pl.int_ranges(left // _STRETCH - 1, right // _STRETCH + 1))
    near = (
        near.explode("stretch").cast({"stretch": pl.Int32}).join(marks, ["chromosome", "stretch"])
    )
    near = near.filter(start <= right, end >= left).join(own, owner, suffix="_own")
    votes = pl.concat(
        near.with_columns(origin=pl.col(side) - pl.col(f"{side}_own"), mark=side)
        for side in ("start", "end")
    ).filter(origin + pl.col("lowest") >= left, origin + pl.col("highest") <= right)
    is_own = (pl.col("mark") == left) | (pl.col("mark") == right)
    counted = votes.group_by("gene", "origin").agg(votes=pl.n_unique("mark"), own=is_own.any())
    most = pl.col("votes") == pl.max("votes").over("gene")
    # Ends meet by chance too, but seldom the gene's own.
    settled = (pl.col("votes") > 1) & pl.col("own") & most
    return counted.filter(most & (settled | ~settled.any().over("gene"))).select("gene", "origin")


def _with_introns(exons: pl.DataFrame) -> pl.DataFrame:
    return exons.with_columns(
        before=pl.col("start") > pl.min("start").over(_OWNER),
        after=pl.col("end") < pl.max("end").over(_OWNER),
    )


def _clipped(exons: pl.DataFrame) -> pl.DataFrame:
    """What lies between each transcript's `first` and `last` coding base."""
    start, end, first, last = map(pl.col, ("start", "end", "first", "last"))
    return (
        exons.filter(end >= first, start <= last)
        .select(
            *("gene", "chromosome", "reverse"),
            start=pl.max_horizontal(start, first),
            end=pl.min_horizontal(end, last),
            before=pl.col("before") & (start >= first),
            after=pl.col("after") & (end <= last),
        )
        .unique()
    )
