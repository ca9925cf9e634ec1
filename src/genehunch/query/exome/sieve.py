"""Keeps, of a VCF's records, what each family's patient carries in genes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from genehunch.formats.pedigree import MALE
from genehunch.formats.vcf import calls
from genehunch.formats.vcf.header import Header
from genehunch.formats.vcf.records import Records, split_alleles, with_spans
from genehunch.knowledge.layers import Indices
from genehunch.query.exome import chromosomes
from genehunch.query.exome.consequences import Consequences
from genehunch.query.exome.family import Family
from genehunch.query.exome.glance import Glance
from genehunch.query.exome.kinship import Kinship
from genehunch.query.exome.places import Places
from genehunch.query.filters import VariantFilter

KEPT = "kept"
_SITE = ("chromosome", "position", "ref", "alt", "number", "format", "start", "end", "lineage")


class Sieve:
    """Gives a row for each family, variant that its patient carries, and gene.

    It `counts` the alleles that were `KEPT`, and those set aside for each reason.
    """

    def __init__(
        self, places: Places, header: Header, families: Sequence[Family], *, asked: VariantFilter
    ) -> None:
        self.places, self.header, self.asked = places, header, asked
        self.glance = Glance(places, header, asked)
        self.consequences = Consequences(places, header, asked)
        self.counts: Counter[str] = Counter()
        samples = [sample for family in families for sample in family.samples.values()]
        self.kinship = Kinship(families, samples)
        column = {sample: k for k, sample in enumerate(header.samples)}
        self._columns = np.array([column[sample] for sample in samples], int)
        self._males = np.array([p.sex == MALE for family in families for p in family.members])
        self._sizes = np.array([len(family.members) for family in families])
        self._firsts = self._sizes.cumsum() - self._sizes

    def sifted(self, batches: Iterator[Records], origin: str) -> Iterator[pl.DataFrame]:
        """Read the whole file."""
        for lines in self.glance.lines(batches):
            yield self._rows(*split_alleles(lines, self.header, origin))

    def _rows(self, alleles: pl.DataFrame, cells: pl.Series) -> pl.DataFrame:
        alleles = with_spans(alleles, self.header).with_columns(
            self.glance.named(alleles),
            passing=pl.col("filter").is_in(["PASS", ".", ""]),
            listed=pl.col("id").str.contains(r"\brs\d"),
        )
        lineage = chromosomes.lineages(alleles, self.places.build)
        copies = self._copies(alleles, cells, lineage)
        if len(self._columns):
            plain = (alleles["passing"] & ~alleles["structural"]).to_numpy()
            self.kinship.add(copies[plain], lineage[plain])
        carried = np.flatnonzero((copies[:, self._firsts] > 0).any(axis=1))
        alleles, copies = alleles.with_columns(lineage=lineage)[carried], copies[carried]
        row, family = np.nonzero(copies[:, self._firsts] > 0)
        own = self._calls(alleles, cells, copies, row, family)
        # Of the families with one copy-number variant, the first tells a loss from a gain.
        losses = own.group_by("row").agg(pl.first("loss")).sort("row")
        pairs, measures = self.consequences.in_genes(alleles.with_columns(losses["loss"]))
        rows = pairs.join(own.drop("loss"), "row")
        sites = alleles.select(*_SITE, "passing", "listed", "structural").hstack(measures)
        rows = self.consequences.judged(
            rows.hstack(sites[rows["row"]]), by_hand=self.glance.is_short
        )
        fates = rows.sort("aside").unique("row", keep="first")["aside"].fill_null(KEPT)
        self.counts.update(dict(fates.str.split(", ").explode().drop_nulls().value_counts().rows()))
        return rows.drop("row")

    def _copies(self, alleles: pl.DataFrame, cells: pl.Series, lineage: Indices) -> Indices:
        """Alleles x samples. A file without genotypes is one patient with one copy of each."""
        if not len(self._columns):
            return np.ones((alleles.height, 1), np.int8)
        single = np.isin(lineage, [chromosomes.X, chromosomes.Y])[:, None] & self._males
        rows = np.repeat(np.arange(alleles.height), len(self._columns))
        every = alleles["format", "alt", "number"][rows].with_columns(
            cell=cells[(alleles["cells"].to_numpy()[:, None] + self._columns).ravel()],
            ploidy=2 - single.ravel(),
        )
        copies = calls.copies(every).reshape(alleles.height, len(self._columns))
        if len(self.header.samples) == 1:
            bare = ~alleles["format"].str.starts_with("GT").to_numpy()
            copies[bare & (copies[:, 0] == calls.MISSING)] = 1
        return copies

    def _calls(
        self,
        alleles: pl.DataFrame,
        cells: pl.Series,
        copies: Indices,
        row: Indices,
        family: Indices,
    ) -> pl.DataFrame:
        """For each `row` and `family`, lists of its members' `cells` and `copies`."""
        sizes = self._sizes[family]
        pair = np.repeat(np.arange(len(row)), sizes)
        member = np.arange(len(pair)) + (self._firsts[family] - sizes.cumsum() + sizes)[pair]
        texts = pl.Series(dtype=pl.String).clear(len(pair))
        if len(self._columns):
            texts = cells[alleles["cells"].to_numpy()[row[pair]] + self._columns[member]]
        lists = pl.DataFrame({"pair": pair, "cells": texts, "copies": copies[row[pair], member]})
        lists = lists.group_by("pair", maintain_order=True).all().drop("pair")
        patient = alleles["format", "alt", "growth"][row].with_columns(
            cell=lists["cells"].list.first()
        )
        patient, alt = patient.hstack(calls.fields(patient, "CN", "FT")), pl.col("alt")
        lost = alt.str.contains("^<(DEL|CN0)") | (pl.col("growth") < 0)
        fewer = alt.str.starts_with("<CNV") & (calls.COPY_NUMBER < 1.5)
        return lists.hstack(
            patient.select(
                row=pl.Series(row, dtype=pl.UInt32),
                family=pl.Series(family, dtype=pl.UInt32),
                failed=calls.FAILED,
                loss=(lost | fewer).fill_null(False),
            )
        )
