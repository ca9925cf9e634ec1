"""Genes' memberships of terms or sets: GAF, GMT or a table of two columns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.cells import read_table
from genehunch.formats.gaf import read_gaf
from genehunch.formats.genelist import GENE_WORDS, WEIGHT, gene_headings, gene_share
from genehunch.formats.gmt import read_gmt
from genehunch.formats.source import Source, name_of, read_head
from genehunch.formats.table import Known, counts_rows, first_known

_TERM = r"(gene)?(term|set|query|disease|go|pathway|complex|domain|annotation|pubmed)+(ids?|name)?"


def read_members(given: Any, known: Known, taxon: int | None) -> tuple[pl.DataFrame, list[str]]:
    """Read a file, a data frame or a mapping from each term to its genes.

    Returns
    -------
    members : polars.DataFrame
        `term` and `gene`; also `name` from a GMT's descriptions, `aspect` from a GAF, and `weight`
        from a table that has it.
    notes : list of str
    """
    if isinstance(given, Mapping):
        return _from_mapping(given), []
    head = read_head(given) if isinstance(given, Source) else ""
    if head.startswith("!") or (head and ".gaf" in name_of(given).lower()):
        return _from_gaf(given, known, taxon)
    if isinstance(given, Source) and (".gmt" in name_of(given).lower() or _is_gmt(head, known)):
        notes: list[str] = []
        return read_gmt(given, notes).rename({"set": "term", "description": "name"}), notes

    table = read_table(given, f"{GENE_WORDS}|{_TERM}")
    if taxa := table.find("taxid")[: taxon is not None]:
        table = table.filter(table.frame[taxa[0]] == str(taxon))
    weights, columns = table.find(WEIGHT), table.frame.to_dict()
    if len(columns) > 2 and counts_rows(table.frame.to_series()) and table.frame.height > 1:
        del columns[table.frame.columns[0]]
    gene = (gene_headings(table) or [max(columns, key=lambda c: gene_share(columns[c], known))])[0]
    terms = [name for name in table.find(_TERM) + list(columns) if name not in (gene, *weights)]
    if not terms or table.frame.is_empty():
        raise InputError(
            f"{table.origin} pairs no gene with a set or term. Give a GMT file, or a table with a "
            "column of genes and a column of sets."
        )
    table = table.with_one_spelling(terms[0])
    members = table.frame.select(term=terms[0], gene=gene)
    if weights:
        members = members.with_columns(weight=table.numbers(weights[0]))
    notes = list(table.notes)
    if unused := [repr(name) for name in columns if name not in (gene, terms[0], *weights, *taxa)]:
        notes.append(
            f"Genes were read from {gene!r} of {table.origin}, and their sets from {terms[0]!r}, "
            f"not from {listing(unused)}."
        )
    if (short := members["term"].is_null() | members["gene"].is_null()).any():
        lines = listing(table.lines.filter(short))
        notes.append(f"Passed over lines of {table.origin} without a gene or a set: {lines}.")
    return members.filter(~short), notes


def _is_gmt(head: str, known: Known) -> bool:
    """Whether the lines hold genes from the third cell on, under no header."""
    rows = [line.split("\t") for line in head.split("\n")[:20] if line.strip() and line[0] != "#"]
    thirds = pl.Series([row[2] for row in rows if len(row) > 2], dtype=pl.String)
    fits = known(thirds)
    widths = {len(row) for row in rows}
    return len(fits) > 0 and 2 * fits.sum() > len(fits) and (fits[0] or len(widths) > 1)


def _from_gaf(source: Source, known: Known, taxon: int | None) -> tuple[pl.DataFrame, list[str]]:
    rows, notes = read_gaf(source)
    kept = rows if taxon is None else rows.filter(pl.col("taxon").fill_null(taxon) == taxon)
    if kept.is_empty():
        raise InputError(
            f"{name_of(source)} is about taxon {rows['taxon'][0]}, but the genes are of taxon "
            f"{taxon}. For another species, make a knowledge base with `genehunch data build`."
        )
    if others := rows.height - kept.height:
        notes.append(f"Dropped {others:,} rows of {name_of(source)} about other species.")
    gene = first_known([kept["gene"], kept["accession"], kept["gene"]], known)
    return kept.select("term", "aspect", gene=gene), notes


def _from_mapping(sets: Mapping[Any, Any]) -> pl.DataFrame:
    """Each value is a collection of genes, a mapping of their weights, or names with commas."""
    terms: list[str] = []
    genes: list[str] = []
    weights: list[Any] = []
    for term, members in sets.items():
        if isinstance(members, str):
            members = members.replace(",", " ").split()
        genes += map(str, members)
        terms += [str(term)] * len(members)
        weights += members.values() if isinstance(members, Mapping) else [1.0] * len(members)
    schema = {"term": pl.String, "gene": pl.String, "weight": pl.Float64}
    return pl.DataFrame([terms, genes, weights], schema, orient="col", strict=False)
