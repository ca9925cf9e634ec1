"""The suspects: genes from a list, a table, regions, a BED file or a VCF."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.bed import as_intervals
from genehunch.formats.genelist import GENE_WORDS, as_gene_list, read_list_cells
from genehunch.formats.table import MISSING, Table, as_numbers
from genehunch.formats.vcf import is_vcf
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import Genes
from genehunch.query import regions as places
from genehunch.query.filters import VariantFilter
from genehunch.query.model import Candidates
from genehunch.query.names import as_table_source, look_up
from genehunch.query.variants import variant_candidates

_NO_FILTER = VariantFilter()


def resolve_candidates(
    knowledge: Knowledge,
    given: Any = None,
    *,
    regions: Iterable[str] | str = (),
    build: str | None = None,
    variants: VariantFilter = _NO_FILTER,
) -> Candidates | None:
    """Find the candidate genes, or return None for the whole genome.

    Parameters
    ----------
    given
        Anything that `resolve_seeds` takes, a BED file, a table of regions or a VCF.
    regions
        Coordinates, cytobands or chromosomes. With `given`, only genes in both remain.
    build
        By default, the one that the file shows, or else GRCh38.
    """
    chosen = places.choose_build(build)
    source = None if given is None else as_table_source(knowledge.genes, given)
    listed = None
    if source is not None and is_vcf(source):
        listed = variant_candidates(knowledge.genes, source, build=build, variants=variants)
    elif variants != _NO_FILTER:
        raise InputError("A sample and variant filters need a VCF. Give one as the candidates.")
    elif source is not None:
        listed = _listed(knowledge, source, build)
    chosen = listed.build if listed else chosen
    loci = places.parse_regions(
        knowledge, [regions] if isinstance(regions, str) else regions, chosen
    )
    if loci.is_empty():
        return listed
    located = _located(knowledge.genes, loci, chosen)
    return _in_both(listed, located) if listed else located


def interval_candidates(genes: Genes, cells: Table, build: str | None) -> Candidates | None:
    """The genes of a BED file or a table of regions; None if the cells are something else."""
    intervals = as_intervals(cells)
    if intervals is None:
        return None
    chosen = places.choose_build(build, places.build_named_in(intervals.genome), cells.origin)
    located = _located(genes, _labelled(genes, intervals.frame), chosen)
    return replace(located, title=f"{cells.origin} on {chosen}", notes=cells.notes + located.notes)


def _listed(knowledge: Knowledge, source: Any, build: str | None) -> Candidates:
    genes, chosen = knowledge.genes, places.choose_build(build)
    cells = read_list_cells(source, genes.knows)
    if located := interval_candidates(genes, cells, build):
        return located
    if texts := _region_texts(cells):
        return _located(genes, places.parse_regions(knowledge, texts, chosen), chosen)
    table = as_gene_list(cells, genes.knows)
    index, notes = look_up(genes, table.frame.to_series(), "the candidates")
    title = table.origin if isinstance(source, Path) else "the listed genes"
    return replace(_carried(table, index), title=title, build=chosen, notes=(*table.notes, *notes))


def _region_texts(cells: Table) -> list[str]:
    """The rows of a list like `chr1:1,000-2,000`, whose commas were taken for separators."""
    table = cells.under_header(r"(regions?|locus|loci|intervals?|coordinates)")
    if table.frame.is_empty() or not places.is_region(table.frame[0, 0] or ""):
        return []
    if table.headed and table.frame.width > 1 and table.find(GENE_WORDS):
        return []
    return [
        ",".join([first, *takewhile(_continues_region, rest)])
        for first, *rest in table.frame.rows()
        if first
    ]


def _continues_region(cell: str | None) -> bool:
    return cell is not None and (bool(re.match(r"\d{3}\b", cell)) or places.is_region(cell))


def _labelled(genes: Genes, intervals: pl.DataFrame) -> pl.DataFrame:
    """Regions go by their names if those tell them apart, and otherwise by their places."""
    rows = intervals.with_columns(
        chromosome=places.chromosome_names(genes, intervals["chromosome"])
    ).unique()
    unclear = (rows["name"].is_null() | rows["name"].is_duplicated()).arg_true()
    placed = [places.label(*row) for row in rows["chromosome", "start", "end"][unclear].rows()]
    labels = rows["name"].clone().scatter(unclear, pl.Series(placed, dtype=pl.String))
    return rows.with_columns(label=labels).select(list(places.SCHEMA))


def _located(genes: Genes, loci: pl.DataFrame, build: str) -> Candidates:
    """The genes that overlap any locus."""
    locator = places.GeneLocator(genes, build)
    places.check_lengths(genes, loci, build)
    number = pl.col("chromosome").cast(pl.Int32, strict=False)
    loci = loci.unique().sort(number, "chromosome", "start", "end", "label", nulls_last=True)
    pairs = locator.overlaps(loci).sort("row", "index")
    title = f"{listing(loci['label'], 3)} on {build}"
    notes = locator.notes_on(loci["chromosome"])
    if pairs.is_empty():
        raise InputError(
            " ".join(
                [f"There is no gene in {title}.", *notes, "Check the build, or widen the region."]
            )
        )
    distinct = pairs["index"].unique().sort()
    if 2 * len(distinct) < pairs.height < 2 * loci.height:
        notes.append("The regions are pieces of genes, such as exons, so they were pooled.")
        return Candidates(distinct, title=title, build=build, notes=tuple(notes))
    if bare := loci.with_row_index("row").join(pairs, "row", "anti").sort("row")["label"].to_list():
        notes.append(f"There is no gene in {listing(bare)} on {build}.")
    return Candidates(
        pairs["index"],
        loci=loci["label"].gather(pairs["row"]) if loci.height > 1 else None,
        title=title,
        build=build,
        regions=tuple(loci.rows()),
        notes=tuple(notes),
    )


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
    kept, every = pairs["index"].n_unique(), listed.indices.n_unique()
    note = f"{kept:,} of the {every:,} candidate genes lie in {located.title}."
    return replace(
        located,
        indices=pairs["index"],
        loci=loci,
        columns=pl.DataFrame(columns),
        with_variants=listed.with_variants,
        title=f"{listed.title.removesuffix(f' on {listed.build}')} in {located.title}",
        notes=(*listed.notes, *located.notes, note),
    )


def _carried(table: Table, index: pl.Series) -> Candidates:
    """One row per gene and locus, with the user's columns. A gene's several rows are joined."""
    given = [column for column in table.frame.get_columns()[1:] if column.count()]
    locus = [column for column in given if column.name in table.find("locus")][:1]
    own = [column for column in given if not any(column is other for other in locus)]
    # By position, so that no name of the user's can be taken for one of ours.
    rows = pl.DataFrame({str(k): column for k, column in enumerate([index, *locus, *own])})
    keys = rows.columns[: 1 + len(locus)]
    rows = rows.drop_nulls("0").unique().sort(pl.all())
    if rows.select(keys).is_duplicated().any():
        cells = pl.exclude(keys)
        joined = cells.fill_null("").str.join("; ")
        rows = rows.group_by(keys, maintain_order=True).agg(
            pl.when(cells.n_unique() == 1).then(cells.first()).otherwise(joined)
        )
    columns = {c.name: _typed(cells) for c, cells in zip(own, rows.drop(keys), strict=True)}
    return Candidates(rows["0"], loci=rows["1"] if locus else None, columns=pl.DataFrame(columns))


def _typed(text: pl.Series) -> pl.Series:
    """Numbers become numbers, unless that would lose something, such as the zeros of 007."""
    filled = text.filter(~text.str.to_lowercase().is_in(MISSING))
    if filled.is_empty() or filled.str.contains(r"^0\d|^\d{16,}$").any():
        return text
    if filled.str.contains(r"^-?\d{1,15}$").all():
        return text.cast(pl.Int64, strict=False)
    numbers = as_numbers(text).fill_nan(None)
    return numbers if numbers.count() == len(filled) else text
