"""The suspects: genes from a list, a table, regions, a BED file, a VCF or a GWAS."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, about
from genehunch.formats.vcf.header import is_vcf
from genehunch.knowledge.base import Knowledge
from genehunch.query.builds import Clues
from genehunch.query.carrying import carrying
from genehunch.query.filters import VariantFilter
from genehunch.query.intervals import interval_candidates, listed_regions, typed_regions
from genehunch.query.lists import as_gene_list, read_list_cells
from genehunch.query.model import Candidates
from genehunch.query.names import as_table_source, look_up

_NO_FILTER = VariantFilter()


def resolve_candidates(
    knowledge: Knowledge,
    given: Any = None,
    *,
    regions: Iterable[str] | str = (),
    build: str | None = None,
    pedigree: Any = None,
    loci: Any = None,
    window: Any = None,
    variants: VariantFilter = _NO_FILTER,
) -> Candidates | None:
    """Find the candidate genes, or return None for the whole genome.

    Parameters
    ----------
    given
        Anything that `resolve_seeds` takes, a BED file, a table of regions or a VCF.
    regions
        Coordinates, cytobands or chromosomes. With `given`, only genes in both remain.
    loci, window
        A GWAS's variants. `regions` then choose among its loci, and `given` among their genes.
    build
        By default, the one that the input shows, or else GRCh38.
    """
    genes, texts = knowledge.genes, [regions] if isinstance(regions, str) else list(regions)
    clues = Clues(genes, build)
    with about("region"):
        clues.read(" ".join(texts), "the region")
    with about("candidates"):
        source = None if given is None else as_table_source(genes, given, "candidates")
        listed = None
        if source is not None and is_vcf(source):
            if loci is not None:
                raise InputError("Give a VCF or `loci=`, not both.")
            from genehunch.query.exome.reading import Calls, variant_candidates

            listed = variant_candidates(knowledge, Calls.of(source, pedigree, variants), clues)
        elif variants != _NO_FILTER or pedigree is not None:
            raise InputError(
                "A pedigree, a sample and variant filters need a VCF. Give one as the candidates."
            )
        elif source is not None:
            listed = _listed(knowledge, source, clues)
    with about("region"):
        located = typed_regions(knowledge, texts, clues)
    if loci is not None:
        from genehunch.query.gwas.reading import gwas_candidates

        with about("loci"):
            found = gwas_candidates(knowledge, loci, window, clues)
        located = found if located is None else _led_from(found, located)
    return _in_both(listed, located) if listed and located else listed or located


def _listed(knowledge: Knowledge, source: Any, clues: Clues) -> Candidates:
    genes = knowledge.genes
    cells = read_list_cells(genes, source)
    if located := interval_candidates(genes, cells, clues) or listed_regions(
        knowledge, cells, clues
    ):
        return located
    table = as_gene_list(genes, cells)
    locus = [name for name in table.find("locus") if table.frame[name].count()][:1]
    table = table.with_one_spelling(*locus) if locus else table
    names, own = table.frame.to_series(), table.frame.drop(table.frame.columns[0])
    index, notes = look_up(genes, names, "the candidates")
    locus = [name for name in locus if name in own]
    return replace(
        carrying(index, own[locus[0]] if locus else None, own.drop(locus)),
        title=table.origin if isinstance(source, Path) else "the listed genes",
        build=clues.build,
        notes=(*table.notes, *notes),
    )


@about("region")
def _led_from(found: Candidates, located: Candidates) -> Candidates:
    """The whole loci whose leads lie in the regions."""
    assert found.gwas and found.loci is not None
    inside = (
        (pl.col("chromosome") == chromosome) & pl.col("position").is_between(start, end)
        for _, chromosome, start, end in located.regions
    )
    labels = found.gwas.loci.filter(pl.any_horizontal(False, *inside))["locus"]
    if (rows := found.loci.is_in(labels.implode()).arg_true()).is_empty():
        raise InputError(f"No locus with a gene has its lead in {located.title}.")
    return replace(
        found,
        indices=found.indices[rows],
        loci=found.loci[rows],
        columns=pl.DataFrame([column[rows] for column in found.columns]),
        regions=tuple(region for region in found.regions if region[0] in labels),
        gwas=found.gwas.keeping(rows),
        title=f"{len(labels):,} of the {found.title}, in {located.title.rpartition(' on ')[0]}",
    )


@about("region")
def _in_both(listed: Candidates, located: Candidates) -> Candidates:
    left, right = (
        each.indices.to_frame("index").with_row_index(name)
        for name, each in (("located", located), ("listed", listed))
    )
    pairs = left.join(right, "index", maintain_order="left_right")
    if pairs.is_empty():
        raise InputError(
            f"No gene of {listed.title} lies in {located.title}. Check the "
            "build, or widen the region."
        )
    columns = [column.gather(pairs["listed"]) for column in listed.columns]
    loci = None if listed.loci is None else listed.loci.gather(pairs["listed"])
    if located.loci is not None:
        columns = columns if loci is None else [loci.alias("given locus"), *columns]
        loci = located.loci.gather(pairs["located"])
    elsewhere = located.elsewhere
    if elsewhere is not None:
        both = elsewhere.indices.is_in(listed.indices.implode())
        labels = None if elsewhere.loci is None else elsewhere.loci.filter(both)
        elsewhere = Candidates(elsewhere.indices.filter(both), loci=labels)
    kept, every = pairs["index"].n_unique(), listed.indices.n_unique()
    note = f"{kept:,} of the {every:,} candidate genes lie in {located.title}."
    return replace(
        located,
        indices=pairs["index"],
        loci=loci,
        columns=pl.DataFrame(columns),
        assumed=located.assumed or listed.assumed,
        elsewhere=None if listed.assumed else elsewhere,
        exome=listed.exome,
        gwas=located.gwas and located.gwas.keeping(pairs["located"]),
        scope=located.indices.unique(),
        title=f"{listed.title.removesuffix(f' on {listed.build}')} in {located.title}",
        notes=(*listed.notes, *located.notes, note),
    )
