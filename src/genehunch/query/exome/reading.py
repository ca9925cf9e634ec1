"""Reads a VCF once, for one family or many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from genehunch.errors import InputError, SeveralFamiliesError, about, listing
from genehunch.formats import HUMAN
from genehunch.formats.pedigree import read_pedigree
from genehunch.formats.source import Source, name_of
from genehunch.formats.vcf.header import Header, read_header
from genehunch.formats.vcf.records import read_records
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS, Genes
from genehunch.progress import track
from genehunch.query import builds
from genehunch.query.builds import Clues
from genehunch.query.exome import notes as noted
from genehunch.query.exome.family import Family, families_of
from genehunch.query.exome.model import Exome
from genehunch.query.exome.places import Places
from genehunch.query.exome.sieve import Sieve
from genehunch.query.exome.spool import Spool
from genehunch.query.filters import VariantFilter
from genehunch.query.locator import GeneLocator
from genehunch.query.model import Candidates


@dataclass(frozen=True, eq=False)
class Calls:
    """A VCF whose header is read, and the families in it."""

    source: Source
    header: Header
    families: Sequence[Family]
    asked: VariantFilter
    notes: Sequence[str]

    @classmethod
    def of(cls, source: Source, pedigree: Any, asked: VariantFilter) -> Calls:
        origin, header = name_of(source), read_header(source)
        if asked.recessive and not header.samples:
            raise InputError(f"{origin} has no genotypes. Leave out `recessive=`.")
        with about("sample" if pedigree is None else "pedigree"):
            pedigree = None if pedigree is None else read_pedigree(pedigree)
            families, notes = families_of(pedigree, header.samples, asked.sample, origin)
        return cls(source, header, families, asked, notes)

    def read(self, knowledge: Knowledge, clues: Clues) -> Exomes:
        """Pass over the records, in memory that does not grow with them or with the families."""
        origin, genes, alone = name_of(self.source), knowledge.genes, len(self.families) == 1
        _read_build(genes, self.header, origin, clues)
        if not self.header.has_effects:
            GeneLocator(genes, clues.build)  # Without annotations, the genes need positions.
        places = knowledge.cached((Places, clues.build), lambda: Places(knowledge, clues.build))
        sieve = Sieve(places, self.header, self.families, asked=self.asked)
        spool = Spool(len(self.families))
        batches = track(read_records(self.source, self.header), f"Reading {origin}")
        for rows in sieve.sifted(batches, origin):
            spool.add(rows.filter(alone | pl.col("aside").is_null() | (pl.col("clinvar") > 0)))
        if not sieve.glance.read:
            raise InputError(f"{origin} has no variant: it is empty but for its header.")
        chromosomes = sieve.glance.chromosomes
        if genes.taxon == HUMAN and chromosomes.isdisjoint(builds.CHROMOSOMES):
            raise InputError(
                f"The variants of {origin} lie on {listing(sorted(chromosomes), 5)}, and none "
                "on a human chromosome. For another species, see `genehunch data build`."
            )
        families, doubts = zip(*map(sieve.kinship.corrected, self.families), strict=True)
        whose = f" of {families[0].proband if alone else 'the patients'}" * bool(
            self.header.samples
        )
        notes = [*(note for each in doubts for note in each), *self.notes]
        return Exomes(self, families, spool, (*notes, *noted.on_reading(sieve, origin, whose)))


@dataclass(frozen=True, eq=False)
class Exomes:
    """The variants of `calls`, with the `families` as their genotypes show them."""

    calls: Calls
    families: Sequence[Family]
    spool: Spool
    notes: tuple[str, ...]

    def rows(self) -> Iterator[tuple[pl.DataFrame, Family]]:
        """What makes each family's `Exome`."""
        for rows, stated, family in zip(
            self.spool, self.calls.families, self.families, strict=True
        ):
            if len(family.samples) < len(stated.samples):
                kept = [list(stated.samples).index(name) for name in family.samples]
                rows = rows.with_columns(pl.col("cells", "copies").list.gather(kept))
            yield rows, family


def variant_candidates(knowledge: Knowledge, calls: Calls, clues: Clues) -> Candidates:
    """The genes of one family's variants."""
    origin = name_of(calls.source)
    if len(calls.families) > 1:
        raise SeveralFamiliesError(
            f"{origin} has {len(calls.families):,} families. Choose one by its patient with "
            f"`sample=`, from {listing(family.proband for family in calls.families)}. To rank "
            "them all, use the command or `genehunch.rank_cohort`."
        )
    exomes = calls.read(knowledge, clues)
    exome = Exome.of(*next(exomes.rows()), recessive=calls.asked.recessive)
    notes = (*noted.on_family(exomes.families[0]), *exomes.notes)
    if exome.genes.is_empty():
        symbols = knowledge.genes.table["symbol"]
        lost = noted.on_aside(exome.aside, symbols, exome.aside["index"], "genes")
        raise InputError(
            f"No gene is left of {origin}. {' '.join([*notes, *lost])} Check the species and the "
            "build, or relax the filters with `consequences=any` and `max_frequency=1`."
        )
    whose = origin if len(calls.header.samples) < 2 else f"{exome.family.proband} in {origin}"
    return Candidates(
        exome.genes,
        assumed=clues.assumed,
        exome=exome,
        title=f"{whose} on {clues.build}",
        build=clues.build,
        notes=notes,
    )


def _read_build(genes: Genes, header: Header, origin: str, clues: Clues) -> None:
    """The contigs' lengths settle the build. Without them, the header or the name may."""
    names = builds.chromosome_names(genes, pl.Series(list(header.lengths), dtype=pl.String))
    lengths = {
        name: length
        for name, length in zip(names, header.lengths.values(), strict=True)
        if name in builds.CHROMOSOMES and name != "MT"
    }
    for build in BUILDS:
        if lengths and lengths.items() <= builds.LENGTHS[build].items():
            clues.add(build, f"the contigs of {origin}")
            return
    if lengths and genes.taxon == HUMAN:
        raise InputError(
            f"The contig lengths of {origin} fit neither {' nor '.join(BUILDS)}. It is of another "
            "species or assembly: lift it over to one of these."
        )
    clues.read_prose(header.reference, f"the header of {origin}")
    clues.read_prose(origin, f"the name {origin}")
