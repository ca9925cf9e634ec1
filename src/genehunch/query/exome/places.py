"""What a variant's place alone says: its genes, their exons, and known pathogenic variants."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS
from genehunch.knowledge.layers import Indices, Mask
from genehunch.query.exome import kinds
from genehunch.query.locator import GeneLocator, Intervals

SITE, REGION = 2, 8
"""The bases of an intron that make its splice site, and its splice region."""
SMALL_RNA, WHOLE_RNA = 500, 10_000
"""Bases up to which any RNA gene counts, and up to which one that counts is taken as all exon."""


class Places:
    """The genes of one build. A knowledge base may lack their exons and variants."""

    def __init__(self, knowledge: Knowledge, build: str) -> None:
        self._knowledge, self.genes, self.build = knowledge, knowledge.genes, build
        self._positions = knowledge.genes.positions(build)
        self._stored = knowledge.table(f"exons-{build}")

    @property
    def has_exons(self) -> bool:
        return self._stored is not None

    @cached_property
    def locator(self) -> GeneLocator:
        return GeneLocator(self.genes, self.build, required=False)

    @cached_property
    def is_rna(self) -> Mask:
        """Which genes act as RNA, and are small or a cause of disease."""
        table, places = self.genes.table, self._positions
        small = (places["end"] - places["start"] < SMALL_RNA).fill_null(False)
        rna = table["locus_type"].str.starts_with("RNA").fill_null(False)
        return (rna & (small | table["ranked"])).to_numpy()

    @cached_property
    def telling(self) -> Intervals:
        """Exons with their splice regions, RNA genes and pathogenic variants."""
        parts = [
            self._exons.select("index", pl.col("start") - REGION - 1, pl.col("end") + REGION),
            self._whole(self.is_rna),
            self._known.select("index", start="position", end="position"),
        ]
        return self.locator.within(pl.concat(parts, how="vertical_relaxed"))

    @cached_property
    def unplaced(self) -> Intervals:
        """The genes without exons."""
        return self.locator.within(self._whole(self._bare))

    def effects(self, alleles: pl.DataFrame) -> pl.DataFrame:
        """Each `row` of `alleles` in a gene `index`, with its `consequence` and `kind`."""
        inside = self.locator.overlaps(alleles)
        index = inside["index"].to_numpy()
        small = self.is_rna[index] & (self._lengths[index] < WHOLE_RNA)
        inside = inside.with_columns(
            consequence=pl.when(pl.Series(small)).then(
                pl.lit("non_coding_transcript_exon_variant")
            ),
            kind=np.select([small, self._bare[index]], [kinds.RNA, kinds.UNPLACED], kinds.SILENT),
        )
        pairs = pl.concat([inside, self._in_exons(alleles)], how="vertical_relaxed")
        own = alleles["structural", "loss"][pairs["row"]]
        touches = pl.col("kind") != kinds.SILENT
        kind = (
            pl.when(own["structural"] & touches)
            .then(pl.when(own["loss"]).then(kinds.DELETION).otherwise(kinds.STRUCTURAL))
            .otherwise("kind")
        )
        return (
            pairs.with_columns(
                pl.when(~own["structural"]).then("consequence"), kind=kind.cast(pl.Int8)
            )
            .sort("kind", "consequence", nulls_last=True)
            .unique(["row", "index"], keep="first")
        )

    def pathogenic(self, alleles: pl.DataFrame) -> pl.DataFrame:
        """Each `row` of `alleles` that ClinVar has as pathogenic, with its gene's `index`."""
        key = ["chromosome", "position", "ref", "alt"]
        return (
            alleles.select(key).with_row_index("row").join(self._known, key).select("row", "index")
        )

    def _in_exons(self, alleles: pl.DataFrame) -> pl.DataFrame:
        pairs = self._near_exons.overlaps(alleles)
        exon = self._exons[pairs["index"]].rename({"start": "left", "end": "right"})
        pairs = (
            pairs.select("row").hstack(exon).hstack(alleles["start", "end", "growth"][pairs["row"]])
        )
        start, end, left, right, growth = map(pl.col, ("start", "end", "left", "right", "growth"))
        # An insertion follows its base, so one at an exon's edge lies in the exon.
        inserts = (growth > 0).fill_null(False)
        before, after = left - end - inserts, start - right
        gap, coding = pl.max_horizontal(before, after), (before <= 0) & (after <= 0)
        cuts = {"before": (start < left - inserts) & (before <= SITE - inserts)}
        cuts["after"] = (end > right) & (after <= SITE - inserts)
        donor = pl.coalesce(
            pl.when(cuts["after"], "after").then(~pl.col("reverse")),
            pl.when(cuts["before"], "before").then("reverse"),
        )
        words = (
            pl.when(donor)
            .then(pl.lit("splice_donor_variant"))
            .when(~donor)
            .then(pl.lit("splice_acceptor_variant"))
            .when(coding & (growth % 3 != 0))
            .then(pl.lit("frameshift_variant"))
            .when(coding & (growth != 0))
            .then(pl.lit("inframe_indel"))
            .when(coding)
            .then(pl.lit("coding_sequence_variant"))
            .when(gap <= REGION)
            .then(pl.lit("splice_region_variant"))
        )
        pairs = pairs.select("row", "index", consequence=words)
        return pairs.with_columns(kind=kinds.kind_of(pairs["consequence"]))

    @cached_property
    def _exons(self) -> pl.DataFrame:
        flags = dict.fromkeys(("before", "after", "reverse"), pl.Boolean)
        none = pl.DataFrame(schema=dict.fromkeys(("index", "start", "length"), pl.Int32) | flags)
        exons = none if self._stored is None else self._stored
        return exons.with_columns(end=pl.col("start") + pl.col("length") - 1)

    @cached_property
    def _near_exons(self) -> Intervals:
        """Exons with their splice regions. An overlap's `index` is a row of `_exons`."""
        return self.locator.within(
            self._exons.select(
                "index",
                pl.col("start") - REGION * pl.col("before"),
                pl.col("end") + REGION * pl.col("after"),
            )
        )

    @cached_property
    def _bare(self) -> Mask:
        """The genes that could be a cause, but have no exons on record."""
        bare = self.genes.table["ranked"].to_numpy() | (not self.has_exons)
        bare[self._exons["index"].to_numpy()] = False
        return bare

    @cached_property
    def _lengths(self) -> Indices:
        return (self._positions["end"] - self._positions["start"]).fill_null(0).to_numpy()

    @cached_property
    def _known(self) -> pl.DataFrame:
        column = "position" if self.build == BUILDS[0] else f"position_{self.build}"
        table = self._knowledge.table("variants")
        if table is None or column not in table:
            texts = dict.fromkeys(("chromosome", "ref", "alt"), pl.String)
            return pl.DataFrame(schema=texts | {"index": pl.Int32, "position": pl.Int64})
        position = pl.col(column).cast(pl.Int64).alias("position")
        return table.select("chromosome", "ref", "alt", "index", position).drop_nulls()

    def _whole(self, genes: Mask) -> pl.DataFrame:
        spans = self._positions.with_row_index("index").filter(genes)
        return spans.select("index", "start", "end").drop_nulls()
