"""Networks as tables of edges."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import HUMAN
from genehunch.formats.cells import read_table
from genehunch.formats.cytoscape import is_sif, read_cx2, read_sif
from genehunch.formats.genelist import gene_share
from genehunch.formats.interactions import is_mitab, read_biogrid, read_mitab
from genehunch.formats.source import Pasted, Source, read_head, read_text
from genehunch.formats.string_db import is_string, read_string
from genehunch.formats.table import Known, Table, counts_rows, is_numeric

_END = r"(gene|protein|node|interactor|symbol|entrez|ensembl|uniprot|name|id|vertex|partner)+"
_FIRST = rf"({_END})?(source|from|bait|regulator)({_END})?|{_END}[1a]({_END})?"
_SECOND = rf"({_END})?(target|to|prey)({_END})?|{_END}[2b]({_END})?"
_WEIGHTS = (
    r"(edge)?weights?",
    "combinedscore",
    r".*(score|confidence|weight)",
    r"w|value|strength|similarity|cor+(elation)?|prob(ability)?",
)


def read_edges(
    given: Any,
    *,
    channels: Sequence[str] = (),
    names: Sequence[Source] | Source | None = None,
    min_score: float = 0,
    taxon: int | None = HUMAN,
    known: Known | None = None,
) -> tuple[pl.DataFrame, list[str]]:
    """Read an edge list, STRING, BioGRID TAB3, PSI-MITAB, SIF, CX2, a frame or a NetworkX graph.

    Parameters
    ----------
    channels, names, min_score
        For STRING; see `read_string`.
    taxon
        The species to keep where the file states one. None keeps the commonest.
    known
        Chooses among the names that a database gives each gene.

    Returns
    -------
    edges : polars.DataFrame
        `gene1`, `gene2` and, if the source has one, `weight` on the source's own scale. Repeats,
        both directions and self-loops are still there. STRING's names are categorical.
    notes : list of str
    """
    if is_graph(given):
        given = _graph_frame(given)
    head = read_head(given).lstrip() if isinstance(given, Source) else ""
    if is_string(head):
        return read_string(
            given, channels=channels, names=names, min_score=min_score, taxon=taxon, known=known
        )
    if head.startswith("#BioGRID Interaction ID"):
        return read_biogrid(given, taxon, known)
    if is_mitab(head):
        return read_mitab(given, taxon, known)
    if re.match(r"\[\s*\{", head):
        return read_cx2(given, known)
    if head and is_sif(given, head):
        return read_sif(given), []
    if re.match(r"\S+\s\S+\s\{'", head):  # NetworkX writes each edge's attributes as a dict.
        given = Pasted(
            re.sub(r"\{(?:.*'weight': (?:np\.\w+\()?([^,})]+))?.*", r"\1", read_text(given))
        )
    words = "|".join((_FIRST, _SECOND, *_WEIGHTS[:2], "sharedname"))
    table = read_table(given, words, partial(gene_share, known=known) if known else None)
    return _edge_list(_cytoscape_edges(table), known)


def is_graph(given: Any) -> bool:
    """Whether this is a NetworkX graph, without importing NetworkX."""
    return hasattr(given, "is_multigraph")


def _graph_frame(graph: Any) -> pl.DataFrame:
    rows = [
        (str(first), str(second), None if weight is None else str(weight))
        for first, second, weight in graph.edges(data="weight")
    ]
    frame = pl.DataFrame(rows, dict.fromkeys(("gene1", "gene2", "weight"), pl.String), orient="row")
    return frame if frame["weight"].count() else frame.drop("weight")


def _ends(table: Table, weights: list[str], known: Known | None) -> list[str]:
    """The columns that the header names; else the two with names of genes, or else with ids."""
    named = table.find(_FIRST)[:1] + table.find(_SECOND)[:1]
    if len(named) == 2:
        return named
    columns = [column for column in table.frame.head(1000) if column.name not in weights]
    if len(columns) > 2 and table.frame.height > 1 and counts_rows(columns[0]):
        del columns[0]
    words = [column for column in columns if not is_numeric(column)]
    if known and len(words) > 2:
        shares = {column.name: known(column.drop_nulls()).sum() / len(column) for column in words}
        second = sorted(shares.values())[-2]
        words = [column for column in words if shares[column.name] >= second / 2] or words
    return [column.name for column in (words if len(words) > 1 else columns)[:2]]


def _cytoscape_edges(table: Table) -> Table:
    """Cytoscape's edge table names each edge like `FANCA (pp) FANCG`, and has no other ends."""
    for name in table.find("sharedname", "name") if not table.find(_FIRST) else ():
        ends = table.frame[name].str.extract_groups(r"^(?<source>.+?) \(.*\) (?<target>.+)$")
        if 2 * ends.struct[0].count() > len(ends):
            return replace(table, frame=table.frame.with_columns(ends.struct.unnest()))
    return table


def _edge_list(table: Table, known: Known | None) -> tuple[pl.DataFrame, list[str]]:
    frame, notes = table.frame, list(table.notes)
    weights = next(filter(None, map(table.find, _WEIGHTS)), [])
    if len(weights) > 1:
        raise InputError(
            f"{table.origin} could be weighted by {listing(map(repr, weights))}. Put `weight` "
            "above the one that you mean."
        )
    ends = _ends(table, table.find(*_WEIGHTS), known)
    if len(ends) < 2 or frame.is_empty():
        raise InputError(f"{table.origin} has no edges. Each row needs two genes.")
    table.refuse(
        frame[ends[0]].is_null() | frame[ends[1]].is_null(), "has one gene. An edge needs two."
    )
    edges = pl.DataFrame({"gene1": frame[ends[0]], "gene2": frame[ends[1]]})
    after = frame.columns[frame.get_column_index(ends[1]) + 1 :]
    numeric = [name for name in after if is_numeric(frame[name])]
    if not table.headed and len(numeric) == 1:
        weights = numeric
    if unused := [repr(name) for name in frame.columns if name not in (*ends, *weights)]:
        advice = "" if weights else " The edges are unweighted, since no column is headed `weight`."
        notes.append(f"Columns of {table.origin} that were not used: {listing(unused)}.{advice}")
    if not weights:
        return edges, notes
    weight = table.numbers(weights[0])
    table.refuse(weight.is_null(), "has no weight. Give every edge one, or none.")
    table.refuse(
        (weight < 0) | weight.is_infinite(),
        "has a negative or infinite weight. Use absolute values, or remove such edges.",
    )
    return edges.with_columns(weight=weight), notes
