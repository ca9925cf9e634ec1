"""The ways in which a gene's variants could cause the disease, and what the genotypes call each.

This goes by the calls as they stand. How far they are trusted is a matter for the weights.
"""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.formats.pedigree import MALE
from genehunch.formats.vcf.calls import MISSING
from genehunch.knowledge.layers import Indices, Mask
from genehunch.query.exome import kinds
from genehunch.query.exome.chromosomes import AUTOSOME, MITOCHONDRION, X, Y
from genehunch.query.exome.family import Family
from genehunch.query.exome.genotypes import Genotypes

ONE_COPY, HEMIZYGOUS, HOMOZYGOUS, TWO_VARIANTS, MATERNAL = range(5)
RECESSIVE = (HEMIZYGOUS, HOMOZYGOUS, TWO_VARIANTS)
MOST_PAIRED = 12
"""Only this many of a gene's worst variants are tried in pairs."""
ASTRAY = "does not segregate"


def models(variants: pl.DataFrame, genotypes: Genotypes, family: Family) -> pl.DataFrame:
    """A row for each variant, and for each pair that may lie on different copies.

    Returns
    -------
    polars.DataFrame
        The gene's `index`; the rows of `variants`, `first` and `second` or null; the `model`; its
        `inheritance` in words; whether it `fits` everyone's status; and for a pair, whether the
        phase shows it `apart`.
    """
    table = _Table(genotypes, family)
    rows = pl.concat([table.singles(variants), table.pairs(variants)], how="diagonal_relaxed").cast(
        {"first": pl.Int64, "second": pl.Int64}
    )
    return rows.with_columns(variants["index"].gather(rows["first"]))


class _Table:
    """Who carries what."""

    def __init__(self, genotypes: Genotypes, family: Family) -> None:
        self.genotypes, self.family, self.copies = genotypes, family, genotypes.copies
        statuses = [person.affected for person in family.members]
        self.affected, self.healthy = (
            np.array([s is each for s in statuses]) for each in (True, False)
        )
        absent = np.full(len(self.copies), MISSING)
        self.father, self.mother = (
            absent if (place := family.place(role)) is None else self.copies[:, place]
            for role in ("father", "mother")
        )

    def singles(self, variants: pl.DataFrame) -> pl.DataFrame:
        copies, father, mother = self.copies, self.father, self.mother
        lineage, two = variants["lineage"].to_numpy(), copies[:, 0] == 2
        is_male = self.family.members[0].sex == MALE
        model = np.select(
            [lineage == MITOCHONDRION, (lineage == Y) | ((lineage == X) & is_male), two],
            [MATERNAL, HEMIZYGOUS, HOMOZYGOUS],
            ONE_COPY,
        )
        needed = np.where(model == HOMOZYGOUS, 2, 1)[:, None]
        lacking = ((copies < needed) & (copies != MISSING) & self.affected).any(axis=1)
        lacking |= (lineage == Y) & (not is_male)
        enough = np.where(model == ONE_COPY, 1, 2)[:, None]
        spared = ((copies >= enough) & self.healthy).any(axis=1) & (model != MATERNAL)
        new = np.select(
            [lineage == Y, model == ONE_COPY, model != HOMOZYGOUS],
            [father == 0, (father == 0) & (mother == 0), mother == 0],
            False,
        )
        from_father = (father > 0) & (mother <= 0)
        inherited = (model == ONE_COPY) & ((father > 0) | (mother > 0))
        source = np.select(
            [(father > 0) & (mother > 0), from_father],
            ["both parents", self._called("father")],
            self._called("mother"),
        )
        shown = (copies[:, 1:] > 0)[:, self.affected[1:]].any(axis=1)
        gap = np.select(
            [(father == 0) & (mother == 0), father == 0],
            ["either parent", "the father"],
            "the mother",
        )
        uniparental = (model == HOMOZYGOUS) & ((father == 0) | (mother == 0))
        words = np.select(
            [
                lacking | (spared & (model != ONE_COPY)),
                model == MATERNAL,
                uniparental,
                model == HOMOZYGOUS,
                new,
                model == HEMIZYGOUS,
                shown & ~spared,
                shown,
                inherited,
            ],
            [
                ASTRAY,
                np.where(new, "mitochondrial, de novo", "mitochondrial"),
                np.char.add("homozygous, but not in ", gap),
                "homozygous",
                np.where(spared, "de novo, also in an unaffected relative", "de novo"),
                "hemizygous",
                "dominant",
                "dominant, with incomplete penetrance",
                np.char.add("inherited from ", source),
            ],
            "heterozygous" if self.family.samples else "no genotypes",
        )
        linked = np.select(
            [words == ASTRAY, lineage == X, lineage == Y], ["", "X-linked, ", "Y-linked, "], ""
        )
        return pl.DataFrame(
            {
                "first": np.arange(len(model)),
                "model": model,
                "inheritance": np.char.add(linked, words),
                "fits": ~lacking & ~spared & (new | shown | (model != ONE_COPY)),
            }
        )

    def pairs(self, variants: pl.DataFrame) -> pl.DataFrame:
        first, second = self._tried(variants)
        new = (self.father == 0) & (self.mother == 0)
        # A variant comes from one parent for certain if only that one has it, or has only it.
        sides = [
            (own == 2) | ((own != 0) & (other == 0)) | ((own > 0) & (other == MISSING))
            for own, other in ((self.father, self.mother), (self.mother, self.father))
        ]
        paternal, maternal = sides[0] & ~sides[1], sides[1] & ~sides[0]
        by_parents = (paternal[first] & maternal[second]) | (maternal[first] & paternal[second])
        phases, halves = self.genotypes.phases, self.genotypes.sides
        phased = (phases[first] == phases[second]) & (phases[first] >= 0) & ~by_parents
        deleted = variants["kind"].to_numpy() == kinds.DELETION
        opposite = self.genotypes.opposite
        uncovered = (deleted[first] & opposite[second]) | (opposite[first] & deleted[second])
        apart = uncovered | (phased & (halves[first] != halves[second]))
        one_new = new[first] != new[second]
        together = phased | (new[first] & new[second])
        for parent in (self.father, self.mother):
            together |= (parent[first] == 0) & (parent[second] == 0) & ~one_new
        a, b = self.copies[first], self.copies[second]
        lacking = (((a == 0) | (b == 0)) & self.affected).any(axis=1)
        # A parent who has both is not shown to have them apart, unless affected too.
        parents = np.isin(np.arange(len(self.healthy)), self.family.parents) & ~self.affected
        enough = ((a > 0) & (b > 0)) | (a == 2) | (b == 2)
        spared = (enough & (self.healthy | parents)).any(axis=1)
        words = np.select(
            [lacking | spared, deleted[first] | deleted[second], by_parents | apart, one_new],
            [
                ASTRAY,
                np.where(
                    by_parents | apart,
                    "compound heterozygous, opposite a deletion",
                    "possibly compound heterozygous, with a deletion",
                ),
                "compound heterozygous",
                "possibly compound heterozygous, one de novo",
            ],
            "possibly compound heterozygous",
        )
        columns = {"first": first, "second": second, "inheritance": words, "apart": apart}
        table = pl.DataFrame(columns).with_columns(model=TWO_VARIANTS, fits=~lacking & ~spared)
        return table.filter(apart | ~together)

    def _tried(self, variants: pl.DataFrame) -> tuple[Indices, Indices]:
        single: Mask = self.copies[:, 0] == 1
        carriers = (self.copies > 0).sum(axis=1)
        rows = (
            variants.with_columns(carriers=carriers)
            .with_row_index("row")
            .filter(single, pl.col("lineage").is_in([AUTOSOME, X]))
            .sort(-pl.col("clinvar").fill_null(0), "frequency", "listed", "carriers", "kind", "row")
            .filter(pl.int_range(pl.len()).over("index") < MOST_PAIRED)
            .select("index", "row")
        )
        pairs = rows.join(rows, "index").filter(pl.col("row") < pl.col("row_right")).sort(pl.all())
        return pairs["row"].to_numpy(), pairs["row_right"].to_numpy()

    def _called(self, role: str) -> str:
        parent = self.family.people[getattr(self.family.members[0], role)]
        return f"the {'unaffected ' * (parent.affected is False)}{role}"
