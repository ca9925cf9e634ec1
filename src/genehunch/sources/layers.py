"""Layers from tables of gene names. Row order never changes the result."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from genehunch.errors import InputError, listing
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Annotation, Floats, Indices, Network, Profile
from genehunch.knowledge.ontology import Ontology

LARGEST_LOG = 30
"""No log-scale expression value is this large, so a table that passes it holds counts."""


def network(
    name: str, genes: Genes, edges: pl.DataFrame, **details: Any
) -> tuple[Network, list[str]]:
    """An undirected network, and notes on what was left out.

    Self-loops and weights of 0 are dropped, a repeated edge keeps its largest weight, and
    weights are divided by the largest.

    Parameters
    ----------
    edges
        `gene1`, `gene2` and, optionally, `weight`.
    details
        Further fields of the layer, such as `topic`.
    """
    ends, notes = _located(name, genes, pl.concat([edges["gene1"], edges["gene2"]]))
    first, second = ends.fill_null(-1).to_numpy().reshape(2, -1)
    weights = edges["weight"].to_numpy() if "weight" in edges else np.ones(len(edges), np.float32)
    low, high = np.minimum(first, second), np.maximum(first, second)
    kept = (low >= 0) & (low != high) & (weights > 0)
    if not kept.any():
        raise InputError(f"No edge of {name} joins two ranked genes. Check its first two columns.")
    weights = weights[kept]
    half = _strongest(low[kept], high[kept], weights / weights.max(), genes.size)
    return Network(name, half + half.T, **details), notes


def annotation(
    name: str,
    genes: Genes,
    members: pl.DataFrame,
    *,
    ontology: Ontology | None = None,
    **details: Any,
) -> tuple[Annotation, list[str]]:
    """Genes' terms, in the order of the terms' ids, and notes on what was left out.

    Parameters
    ----------
    members
        `gene`, `term` and, optionally, the term's `name`.
    ontology
        Names the terms, leads retired ids to their replacements and adds ancestors. A term that
        it lacks stays as it is.
    """
    rows, notes = _located(name, genes, members["gene"])
    members = members.select(
        index=rows,
        id=pl.col("term").cast(pl.String),
        name="name" if "name" in members else pl.lit(None, pl.String),
    ).drop_nulls(["index", "id"])
    lineage = pl.DataFrame(schema={"id": pl.String, "above": pl.String, "name": pl.String})
    if ontology is not None:
        current = ontology.current(members["id"])
        if moved := members.filter(pl.col("id") != current)["id"].unique().sort().to_list():
            notes.append(f"{name}: followed retired terms to their replacements: {listing(moved)}.")
        members = members.with_columns(id=current.fill_null(members["id"]))
        known = ontology.numbers(current.unique()).drop_nulls().to_numpy()
        below, above = ontology.ancestors(known).nonzero()
        lineage = ontology.table["id", "name"][above].rename({"id": "above"})
        lineage = lineage.with_columns(ontology.table["id"][known[below]])
    named = pl.concat([members.select("id", "name"), lineage.select(id="above", name="name")])
    terms = named.group_by("id").agg(pl.col("name").min()).sort("id")

    def column(ids: pl.Series) -> pl.Series:
        return ids.cast(pl.Enum(terms["id"])).to_physical()

    stated = _binary(_sparse(members["index"], column(members["id"]), (genes.size, len(terms))))
    if ontology is None:
        return Annotation(name, stated, columns=terms, **details), notes
    upward = _sparse(column(lineage["id"]), column(lineage["above"]), (len(terms), len(terms)))
    inherited = _binary(stated + stated @ upward)
    return Annotation(name, inherited, stated=stated, columns=terms, **details), notes


def profile(
    name: str, genes: Genes, table: pl.DataFrame, **details: Any
) -> tuple[Profile, list[str]]:
    """Genes' values across samples, and notes on what was left out or changed.

    Counts become `log(1 + x)`. Rows of one gene are averaged, and a missing value takes the mean
    of the gene's other samples.

    Parameters
    ----------
    table
        Gene names in the first column, then a column of numbers for each sample.
    """
    rows, notes = _located(name, genes, table.to_series(0))
    samples = table.columns[1:]
    values = table.select(samples).filter(rows.is_not_null()).cast(pl.Float64).to_numpy()
    measured = np.isfinite(values)
    values = np.where(measured, values, 0)
    if values.min() >= 0 and values.max() > LARGEST_LOG:
        values = np.log1p(values)
        notes.append(f"{name}: the values look like counts, so log(1 + x) was taken.")
    shape = (genes.size, len(values))
    gather = _sparse(rows.drop_nulls(), np.arange(len(values)), shape)
    totals, counts = gather @ values, gather @ measured.astype(float)
    usual = totals.sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True).clip(min=1)
    means = np.where(counts > 0, totals / counts.clip(min=1), usual).astype(np.float32)
    columns = pl.DataFrame({"id": samples, "name": samples})
    return Profile(name, means, columns=columns, **details), notes


def _located(name: str, genes: Genes, names: pl.Series) -> tuple[pl.Series, list[str]]:
    """Each name's index among the ranked genes, and a note on those that have none."""
    rows = genes.indices(names)
    lost = names.filter(rows.is_null()).drop_nulls().unique().sort().cast(pl.String)
    if rows.null_count() == len(rows):
        found = f"It names {listing(lost, 5)}" if len(lost) else "It is empty"
        raise InputError(
            f"{name} has no gene of this knowledge base. {found}. Check the species and the "
            "kind of identifier; for another organism, see `genehunch data build`."
        )
    note = f"{name}: left out names that fit no single ranked gene: {listing(lost)}."
    return rows, [note] if len(lost) else []


def _strongest(rows: Indices, columns: Indices, weights: Floats, size: int) -> csr_array:
    """Each pair's largest weight.

    One sort of packed integers is several times faster than grouping. Positive floats order as
    their bits do, and low bits give way only past 92,681 genes.
    """
    bits = min(31, 64 - (size * size).bit_length())
    keys = rows.astype(np.uint64)
    keys *= size
    keys += columns.view(np.uint32)
    keys <<= bits
    keys |= weights.astype(np.float32, copy=False).view(np.uint32) >> 31 - bits
    keys.sort()
    pairs = keys >> bits
    last = np.append(pairs[1:] != pairs[:-1], True)
    pairs, keys = pairs[last].view(np.int64), keys[last]
    weights = ((keys.astype(np.uint32) & 2**bits - 1) << 31 - bits).view(np.float32)
    starts = np.searchsorted(pairs, np.arange(size + 1) * size).astype(np.int32)
    return csr_array((weights, (pairs % size).astype(np.int32), starts), shape=(size, size))


def _sparse(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(places[0]), np.float32), places), shape=shape)


def _binary(matrix: csr_array) -> csr_array:
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
