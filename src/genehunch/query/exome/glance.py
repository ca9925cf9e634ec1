"""Passes over most of a VCF's records by their place and a few words, which is what takes time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import ahead
from genehunch.formats.source import MB
from genehunch.formats.vcf.effects import SPELLINGS
from genehunch.formats.vcf.header import Header
from genehunch.formats.vcf.records import STRUCTURAL, Records
from genehunch.knowledge.layers import Mask
from genehunch.query import builds
from genehunch.query.exome import kinds
from genehunch.query.exome.places import Places
from genehunch.query.filters import VariantFilter

SHORT = 1000
"""A file of no more records was chosen by hand, so nothing goes for its place alone."""
_HELD, _CELLS = 50 * MB, 400_000


class Glance:
    """Finds the records that may matter, and counts those that were `read`."""

    def __init__(self, places: Places, header: Header, asked: VariantFilter) -> None:
        self.places, self.header, self.asked = places, header, asked
        self.read, self.is_short = 0, False
        self._contigs: dict[str, tuple[str, int]] = {}

    @property
    def chromosomes(self) -> set[str]:
        return {name for name, _ in self._contigs.values()}

    def lines(self, batches: Iterator[Records]) -> Iterator[pl.DataFrame]:
        """Their `Records.lines`, with many batches' few together."""
        waiting, cells = [], 0
        for lines in ahead(
            each.lines(self._may_matter(each.sites)) for each in self._sized(batches)
        ):
            waiting.append(lines)
            if (cells := cells + lines.height * (9 + len(self.header.samples))) >= _CELLS:
                yield pl.concat(waiting)
                waiting, cells = [], 0
        if waiting:
            yield pl.concat(waiting)

    def _sized(self, batches: Iterator[Records]) -> Iterator[Records]:
        """The same batches, once it is known whether the file `is_short`."""
        first: deque[Records] = deque()
        count = size = 0
        for records in batches:
            first.append(records)
            count, size = count + records.sites.height, size + len(records.block)
            if count > SHORT or size > _HELD:
                break
        else:
            self.is_short = True
        while first:
            yield first.popleft()
        yield from batches

    def _may_matter(self, sites: pl.DataFrame) -> Mask:
        """A glance at each record, which errs only by keeping too many."""
        self.read += sites.height
        ref, alts = pl.col("ref").str.len_bytes(), pl.col("alts")
        symbolic = alts.str.contains(r"[\[\].]|<[^*N]")
        columns = {
            "start": pl.col("position"),
            "end": pl.col("position") + ref - 1,
            "structural": symbolic | (pl.max_horizontal(ref, alts.str.len_bytes()) > STRUCTURAL),
            "marked": self._marked if "info" in sites else pl.lit(False),
        }
        places = sites.select(**columns).with_columns(self.named(sites))
        terms = self.asked.terms()
        if self.is_short or (terms == [] and "info" in sites):
            return np.ones(sites.height, bool)
        introns = terms == [] or not {*(terms or ())} <= {*kinds.TELLING}
        kept = (places["structural"] | places["marked"]).to_numpy()
        if introns:
            return kept | self.places.locator.touch(places)
        kept = kept | self.places.telling.touch(places)
        return kept if self.header.has_effects else kept | self.places.unplaced.touch(places)

    @cached_property
    def _marked(self) -> pl.Expr:
        """Whether INFO has a word or a score that may matter."""
        words = [*kinds.TELLING, *(self.asked.terms() or ()), "athogenic", "CLNSIG=[^;]*[45]"]
        is_old = self.header.annovar or self.header.effects_key == "EFF"
        if is_old:
            words += [word for word in SPELLINGS if not word.startswith(("utr", "ncrna_e"))]
        if self.header.fields("spliceai"):
            words.append(r"[|=&](0\.[2-9]\d?|1\.00?)([|;&,]|$)")
        # Ignoring case is three times as slow, and only the older annotators need it.
        stems = dict.fromkeys(word.partition("(_")[0] for word in words)
        return pl.col("info").str.contains("(?i)" * bool(is_old) + "|".join(stems)).fill_null(False)

    def named(self, sites: pl.DataFrame) -> pl.Series:
        """The chromosomes as the gene table names them. A position past its end is refused."""
        lengths, written = sites["chromosome"].rle().struct.unnest()
        if new := [name for name in written.unique() if name not in self._contigs]:
            names = builds.chromosome_names(self.places.genes, pl.Series(new))
            ends = builds.lengths_of(self.places.genes, names, self.places.build).fill_null(2**62)
            self._contigs |= zip(new, zip(names, ends, strict=True), strict=True)
        runs = [self._contigs[name] for name in written]
        rows = np.repeat(np.arange(len(runs)), lengths.to_numpy())
        names = pl.Series("chromosome", [name for name, _ in runs], pl.String).gather(rows)
        # A telomere's breakend lies one base past the end.
        beyond = sites["position"].to_numpy() > np.array([end + 1 for _, end in runs], int)[rows]
        for row in np.flatnonzero(beyond)[:1].tolist():
            chromosome, position = names[row], sites["position"][row]
            problem = builds.past_the_end(chromosome, position, self.places.build)
            raise InputError(f"The variant at {chromosome}:{position} {problem}")
        return names
