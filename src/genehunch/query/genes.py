"""Seeds from a user's list of genes, and many sets of seeds at once."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.genelist import WEIGHT
from genehunch.formats.kinds import check_field
from genehunch.formats.members import read_members
from genehunch.formats.source import Pasted
from genehunch.formats.table import Table
from genehunch.formats.vcf.header import is_vcf
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.genes import Genes
from genehunch.query.builds import Clues
from genehunch.query.filters import VariantFilter
from genehunch.query.intervals import interval_candidates
from genehunch.query.lists import as_gene_list, read_list_cells
from genehunch.query.model import Candidates, Seeds
from genehunch.query.names import NAMED, as_table_source, look_up, symbols

GREEN = 3
"""The lowest PanelApp status that is fit for diagnosis."""
GENOME_WIDE = 0.05 / 20_000
"""Significance for a test of every gene, however many of them a file has kept."""


def resolve_seeds(genes: Genes, given: Any, *, build: str | None = None) -> Seeds:
    """Read seeds, each once, in the order of their indices.

    Parameters
    ----------
    given
        Names as text or in a collection, a path, a mapping of weights, or a data frame. Only
        `Pasted` text and the items of a collection are never taken for a path.
    build
        Of a BED file or a VCF, whose genes are found as they are for candidates.
    """
    source, clues = as_table_source(genes, given, "seeds"), Clues(genes, build)
    if is_vcf(source):
        from genehunch.query.exome.reading import Calls, variant_candidates

        # Seeds are not weighed, so only the variants that are likely to matter may give them.
        strict = VariantFilter(consequences="protein-altering", max_frequency=0.01)
        bare = Knowledge(genes, Evidence(genes.size, ()))
        return _placed(variant_candidates(bare, Calls.of(source, None, strict), clues))
    cells = read_list_cells(genes, source)
    if located := interval_candidates(genes, cells, clues):
        return _placed(located)
    table = _established(as_gene_list(genes, cells))
    index, notes = look_up(genes, table.frame.to_series(), "the seeds")
    # A total below the table has no gene, and its weight is no one's.
    table, index = table.filter(index.is_not_null()), index.drop_nulls()
    notes = [*table.notes, *notes]
    if columns := table.find(WEIGHT):
        weight = table.numbers(columns[0])
        table.refuse(~_is_weight(weight), "needs a weight of 0 or more.")
        if not (weight > 0).any():
            raise InputError(f"Every weight in {table.origin} is 0. Give some seed a weight.")
    else:
        weight = pl.repeat(1.0, len(index), eager=True)
        if unused := table.frame.columns[1:]:
            notes.append(
                f"All seeds count alike. Only a column headed `weight` weights them, and these "
                f"were not used: {listing(map(repr, unused))}."
            )
    rows = _merged(pl.DataFrame({"set": 0, "index": index, "weight": weight})).drop("set")
    notes += _unranked(genes, rows["index"])
    title = source.name if isinstance(source, Path) else listing(symbols(genes, rows["index"]), 5)
    return Seeds(rows, title=title, notes=tuple(notes))


def resolve_sets(genes: Genes, given: Any) -> tuple[list[Seeds], list[str]]:
    """Read a query from each set of a GMT file, a table of sets and genes, or a mapping.

    Sets keep their order. One without any gene is left out, and the notes say so.
    """
    if isinstance(given, str) and "\n" in given:
        given = Pasted(given)
    check_field(given, "sets")
    members, notes = read_members(given, genes.knows, genes.taxon)
    index, on_names = look_up(genes, members["gene"], "the sets")
    members = members.select(
        "term",
        index=index,
        title="name" if "name" in members else pl.lit(""),
        weight="weight" if "weight" in members else 1.0,
    )
    if wrong := members.filter(~_is_weight(members["weight"]))["term"].min():
        raise InputError(f"Every gene of the set {wrong!r} needs a weight of 0 or more.")
    sets = members.select("term", "title").unique("term", keep="first", maintain_order=True)
    number = pl.col("term").cast(pl.Enum(sets["term"])).to_physical()
    rows = _merged(members.with_columns(set=number).drop_nulls("index"))
    tables = rows.partition_by("set", as_dict=True, include_key=False)
    queries = [
        Seeds(tables[(k,)], name=name, title=name if _is_filler(title) else title)
        for k, (name, title) in enumerate(sets.iter_rows())
        if (k,) in tables
    ]
    notes += on_names + _unranked(genes, rows["index"])
    if empty := [name for k, name in enumerate(sets["term"]) if (k,) not in tables]:
        notes.append(f"Left out sets with no recognised gene: {listing(empty, NAMED)}.")
    return queries, notes


def _placed(found: Candidates) -> Seeds:
    rows = _merged(found.indices.to_frame("index").with_columns(set=0, weight=1.0)).drop("set")
    assumed = [f"Nothing shows the seeds' genome build, so {found.build} was assumed."]
    return Seeds(rows, title=found.title, notes=(*assumed * found.assumed, *found.notes))


def _established(table: Table) -> Table:
    """PanelApp and MAGMA also list genes that lack evidence, and those make no seeds."""
    if status := table.find("gelstatus"):
        keep, rule = table.numbers(status[0]) >= GREEN, "rated green"
    elif table.find("zstat") and (columns := table.find("p", "pjoint", "pmulti")):
        keep = table.numbers(columns[0]) < GENOME_WIDE
        rule = f"significant at p < {GENOME_WIDE:.2g}"
    else:
        return table
    if not keep.any():
        raise InputError(
            f"No gene in {table.origin} is {rule}, so none is a seed. Give the file as "
            "`scores=` or `candidates=`, or list the genes that you trust."
        )
    note = f"Of {len(keep):,} genes in {table.origin}, the {keep.sum():,} {rule} are the seeds."
    return replace(table.filter(keep.fill_null(False)), notes=(*table.notes, note))


def _is_weight(values: pl.Series) -> pl.Series:
    return (values.is_finite() & (values >= 0)).fill_null(False)


def _is_filler(description: str) -> bool:
    return description.lower() in ("", "na", "n/a", "-") or description.startswith("http")


def _merged(rows: pl.DataFrame) -> pl.DataFrame:
    """A gene that is named twice counts once, with its larger weight."""
    rows = rows.group_by("set", "index").agg(pl.col("weight").max()).sort("set", "index")
    return rows.with_columns(known=True, established=True, syndromic=False, source=pl.lit("given"))


def _unranked(genes: Genes, indices: pl.Series) -> list[str]:
    names = symbols(genes, indices.filter(indices >= genes.size).unique().sort())
    reason = "This knowledge base does not rank these seeds, so they lend no signal"
    note = f"{reason}: {listing(names, NAMED)}."
    return [note] if names else []
