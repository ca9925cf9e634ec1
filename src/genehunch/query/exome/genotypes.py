"""A family's genotypes as arrays, with how far each can be trusted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from genehunch.formats.pedigree import MALE
from genehunch.formats.vcf.calls import MISSING, details
from genehunch.knowledge.layers import Floats, Indices, Mask
from genehunch.query.exome import kinds
from genehunch.query.exome.chromosomes import MITOCHONDRION, X, Y
from genehunch.query.exome.family import Family

SUREST, DOUBTFUL = 0.001, 0.3
"""The chance that the best call is wrong, and one that failed a filter or cannot be right."""


@dataclass(frozen=True, eq=False)
class Genotypes:
    """Variants x the family's members, the patient first.

    Attributes
    ----------
    copies
        0, 1, 2 or `MISSING`. Whoever has only one copy of a chromosome has 0 or 2.
    errors
        The chance that each call is wrong.
    phases, sides
        For the patient alone: a number for the phase set, or -1, and the side of the allele.
    opposite
        Whether the patient's other copy is deleted, so that the call only looked homozygous.
    """

    copies: Indices
    errors: Floats
    phases: Indices
    sides: Indices
    opposite: Mask

    @classmethod
    def of(cls, variants: pl.DataFrame, family: Family) -> Genotypes:
        """From the sieve's rows, whose lists follow the family's members."""
        shape = variants.height, len(family.members)
        calls = variants.select("format", "number", "copies", cell="cells").explode(
            "copies", "cell"
        )
        calls = calls.head(shape[0] * shape[1])
        found = details(calls)
        copies = calls["copies"].to_numpy().reshape(shape).copy()
        lineage = variants["lineage"].to_numpy()[:, None]
        # Heteroplasmy and copy number give any share of reads.
        balanced = (lineage != MITOCHONDRION) & ~variants["structural"].to_numpy()[:, None]
        errors = _errors(found, copies, balanced)
        copies[:, 1:][found["failed"].to_numpy().reshape(shape)[:, 1:]] = MISSING
        failed = (variants["failed"] | ~variants["passing"]).to_numpy()
        errors[failed, 0] = np.maximum(errors[failed, 0], DOUBTFUL)
        males = np.array([person.sex == MALE for person in family.members])
        single = (lineage == MITOCHONDRION) | (lineage == Y) | ((lineage == X) & males)
        errors[single & balanced & (copies == 1)] = DOUBTFUL
        copies[single & (copies == 1)] = 2
        opposite = _opposite(variants, copies, single)
        copies[opposite] = 1
        own = found.gather_every(shape[1]).hstack(variants["position",])
        phase = (
            pl.when(pl.col("phase") == "own")
            .then(pl.format("at {}", "position"))
            .otherwise("phase")
        )
        phases = own.select(phase.rank("dense").cast(pl.Int64).fill_null(-1)).to_series().to_numpy()
        sides = own["side"].fill_null(False).to_numpy()
        return cls(copies, errors, phases, sides, opposite[:, 0])


def _errors(found: pl.DataFrame, copies: Indices, balanced: Mask) -> Floats:
    """The worst of what the quality, the depth and the allele balance say."""
    quality, depth, reads = (
        found[name].to_numpy().reshape(copies.shape).clip(min=0)
        for name in ("quality", "depth", "reads")
    )
    share = reads / depth.clip(min=1)
    # All of a heterozygote's reads may show one allele, and errors give few reads of the other.
    sparse = np.where(copies == 1, 0.5 ** np.fmin(reads, depth / 2) / 2, 0.5**depth)
    skew = np.select(
        [copies == 0, copies == 1],
        [share * (reads > 1), ((0.3 - share) / 0.2).clip(0, 1) ** 2 / 2],
        (0.9 - share).clip(min=0),
    )
    worst = np.fmax(10 ** (-quality / 10), np.fmax(sparse, skew) * balanced)
    return np.nan_to_num(worst).clip(SUREST, 0.5)


def _opposite(variants: pl.DataFrame, copies: Indices, single: Mask) -> Mask:
    """Which homozygous calls lie inside a deletion of one of the same person's two copies."""
    opposite = np.zeros(copies.shape, bool)
    index, start, end, kind = (
        variants[name].to_numpy() for name in ("index", "start", "end", "kind")
    )
    for row in np.flatnonzero(kind == kinds.DELETION):
        gene = np.arange(*index.searchsorted([index[row], index[row] + 1]))
        inside = gene[(start[gene] >= start[row]) & (end[gene] <= end[row])]
        opposite[inside] |= (copies[inside] == 2) & (copies[row] == 1) & ~single[inside]
    return opposite
