"""From a GWAS's file to the candidates at its loci."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, about, listing
from genehunch.formats.gwas.variants import Variants, read_variants
from genehunch.formats.source import read_head
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS, Genes
from genehunch.query import regions
from genehunch.query.builds import LENGTHS, Clues, chromosome_names, lengths_of, past_the_end
from genehunch.query.carrying import typed
from genehunch.query.gwas.clumping import as_loci
from genehunch.query.gwas.landmarks import landmarks
from genehunch.query.gwas.model import Gwas
from genehunch.query.gwas.surroundings import surrounded
from genehunch.query.intervals import agreeing_build, read_clues
from genehunch.query.model import Candidates
from genehunch.query.names import as_table_source
from genehunch.query.request import WINDOW

_NARROWEST, _WIDEST = 1_000, 5_000_000
_CARRIED = 12
"""More columns than this are a program's workings, and are left behind."""
_GENE = r"(c|nearest|mapped|closest)?genes?(name|symbol|id|mostsevere)?"


def gwas_candidates(knowledge: Knowledge, given: Any, window: Any, clues: Clues) -> Candidates:
    """A row for each gene and locus."""
    genes, reach = knowledge.genes, window_of(window)
    source = as_table_source(genes, given, "loci")
    variants = located(genes, read_variants(source), clues, source)
    others, (leads, signal, notes) = variants.others, as_loci(variants, reach)
    gwas = surrounded(knowledge, leads.drop("row"), signal, clues.build, reach)
    if gwas.pairs.is_empty():
        raise InputError(
            f"No gene lies within {reach:,} bases of a variant of {others.origin} on "
            f"{clues.build}. Check the chromosomes and the build, or widen `window=`."
        )
    if clues.assumed and genes.positions(BUILDS[1])["start"].count():
        elsewhere = surrounded(knowledge, leads, signal, BUILDS[1], reach)
        here, there = (
            each.pairs.filter("nearest")["number", "index"] for each in (gwas, elsewhere)
        )
        gwas = replace(gwas, moved=len(here.join(there, here.columns, "anti")))
    own = [column for column in others.frame if column.count()]
    if len(own) > _CARRIED:
        notes.append(
            f"These columns of {others.origin} are not used: {listing(c.name for c in own)}."
        )
    numbers, count = gwas.pairs["number"], len(leads)
    return Candidates(
        gwas.pairs["index"],
        loci=leads["locus"][numbers],
        columns=pl.DataFrame(
            [typed(c[leads["row"]])[numbers] for c in own if len(own) <= _CARRIED]
        ),
        title=f"{count:,} loc{'us' if count == 1 else 'i'} of {others.origin} on {clues.build}",
        build=clues.build,
        regions=tuple(gwas.loci["locus", "chromosome", "start", "end"].rows()),
        assumed=clues.assumed,
        gwas=gwas,
        notes=(*others.notes, *notes, *_notes(gwas)),
    )


@about("window")
def window_of(given: Any) -> int:
    """In bases, from a number or from text such as 250kb."""
    text = f"{given:.0f}" if isinstance(given, float) else str(WINDOW if given is None else given)
    found = re.fullmatch(regions.NUMBER, text.strip(), re.IGNORECASE)
    bases = regions.position(found[1], found[2], text) if found else 0
    if not _NARROWEST <= bases <= _WIDEST:
        raise InputError(
            f"`window=` is from 1kb to 5Mb, written like 250kb or 250000, not {text!r}."
        )
    return bases


def located(genes: Genes, variants: Variants, clues: Clues, source: Any = None) -> Variants:
    """With the gene table's names for chromosomes. The `clues` take in what shows the build."""
    frame, others = variants.frame, variants.others
    clues.read(" ".join(frame["chromosome"].unique()), f"the accessions in {others.origin}")
    read_clues(others, others.remarks, clues)
    if (
        isinstance(source, Path)
        and (meta := source.with_name(f"{source.name}-meta.yaml")).is_file()
    ):
        stated = re.findall(r"(?m)^genome_assembly:.*", read_head(meta))
        clues.read(" ".join(stated), meta.name)
    for shown, landmark in landmarks(frame).items():
        clues.add(shown, f"the position of {landmark} in {others.origin}")
    # PLINK's 25 is the part that X shares with Y, where others' is the mitochondrion.
    name, position = pl.col("chromosome"), pl.col("position")
    shared = name.str.contains(r"(?i)^(chr)?(XY|PAR\d)$") | (name == "25") & (
        position > LENGTHS[BUILDS[1]]["MT"]
    )
    written = frame.select(pl.when(shared).then(pl.lit("X")).otherwise(name)).to_series()
    frame = frame.with_columns(chromosome=chromosome_names(genes, written))
    places = frame.select(name, start=position, end=position).head(5000)
    for column in others.find(_GENE)[:1] if clues.assumed else ():
        if build := agreeing_build(genes, places, others.frame[column].head(5000)):
            clues.add(build, f"the genes that {others.origin} names")
    past = frame["position"] > lengths_of(genes, frame["chromosome"], clues.build)
    if past.any():
        chromosome, base = frame.filter(past)["chromosome", "position"].row(0)
        others.refuse(past, past_the_end(chromosome, base, clues.build))
    return replace(variants, frame=frame)


def _notes(gwas: Gwas) -> list[str]:
    loci, notes = gwas.loci.with_row_index("number"), []
    if len(bare := loci.join(gwas.pairs, "number", "anti", maintain_order="left")):
        notes.append(
            f"No ranked gene lies within {gwas.window:,} bases of {listing(bare['locus'], 25)}."
        )
    if len(mhc := loci.filter("mhc")):
        notes.append(
            "In the MHC, linkage reaches over megabases and the cause is often an HLA allele, so "
            f"do not trust the order at {listing(mhc['locus'])}."
        )
    return notes
