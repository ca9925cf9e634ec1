"""Facts from the layers: links, shared terms and papers, and tissues."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.geometry import directions, scaled, steps
from genehunch.knowledge.layers import LITERATURE, Annotation, Indices, Layer, Network, Profile
from genehunch.methods.base import Query
from genehunch.ranking.facts.sharing import SCHEMA, cells, holders, shared, without_self

VAGUE, VAGUE_OF_FEW, FEW_TERMS = 0.05, 0.2, 100
"""A term says nothing if a larger share of genes has it. A layer of few terms has wider ones."""
ENRICHED = 1.5
"""Nor does it unless the seeds have it this many times as often."""
_NEAREST = 3
_ADDRESSES = {
    r"GO:\d+": "https://amigo.geneontology.org/amigo/term/{}",
    r"R-[A-Z]{3}-\d+": "https://reactome.org/content/detail/{}",
    r"MP:\d+": "https://www.informatics.jax.org/vocab/mp_ontology/{}",
    r"PF\d+": "https://www.ebi.ac.uk/interpro/entry/pfam/{}/",
}
_PUBMED = "https://pubmed.ncbi.nlm.nih.gov/{}/"
_FILLER = (
    r"(?i)\b(proteins?|(sub)?family|members?|containing|domains?|like|subunits?|and|with|of|\w"
    r"|\w*\d\w*)\b"
)


def links(knowledge: Knowledge, layer: Network, query: Query, genes: Indices) -> pl.DataFrame:
    """The seeds that each gene is linked to or, failing any, its partner closest to them."""
    held = holders(layer.matrix[query.genes], query)
    direct = held.filter(pl.col("column").is_in(genes.tolist())).rename({"column": "gene"})
    direct = direct.with_columns(kind=pl.lit("link"), name=pl.lit(layer.description or layer.name))
    rest, step = np.setdiff1d(genes, direct["gene"]), steps(layer)
    paths = cells(
        scaled(step[rest], columns=query.weights @ step[query.genes]), np.arange(len(rest))
    )
    best = paths.filter(pl.col("value") > 0).sort("value", "column").unique("gene", keep="last")
    best = without_self(best.with_columns(gene=rest[best["gene"]]).join(held, "column"))
    partners = best.with_columns(
        kind=pl.lit("partner"), name=knowledge.genes.table["symbol"][best["column"]]
    )
    return pl.concat(
        [direct, partners.filter(pl.col("seeds").list.len() > 0)], how="diagonal_relaxed"
    )


def terms(
    knowledge: Knowledge, layer: Annotation, query: Query, genes: Indices, most: int
) -> pl.DataFrame:
    """The terms or papers that far more seeds hold than chance would have."""
    held, (size, width) = holders(layer.matrix[query.genes], query), layer.matrix.shape
    counts, usual = (
        held["seeds"].list.len().to_numpy(),
        np.diff(layer.by_term.indptr)[held["column"]] / size,
    )
    surprise = counts * np.log(counts / len(query.genes) / usual / ENRICHED)
    telling = surprise * (usual <= (VAGUE_OF_FEW if width < FEW_TERMS else VAGUE))
    found = shared(cells(layer.matrix, genes), held, telling, most)
    described = [_term(knowledge, layer, column) for column in found["column"].unique()]
    schema = dict.fromkeys(("kind", "id", "name", "url"), pl.String) | {"column": pl.Int64}
    return found.join(
        pl.DataFrame(described, schema, orient="row"), "column", maintain_order="left"
    )


def samples(layer: Profile, query: Query, genes: Indices, most: int) -> pl.DataFrame:
    """The samples in which both a gene and the seeds stand out, and then the seeds most like it."""
    rows = layer.matrix[np.r_[genes, query.genes]]
    rows = rows - rows.mean(axis=1, keepdims=True)
    own, seeds = np.split(rows / np.maximum(rows.std(axis=1, keepdims=True), 1e-6), [len(genes)])
    height = np.minimum(own, seeds.mean(axis=0))
    at, columns = np.nonzero(height > 1)
    high = pl.DataFrame({"gene": genes[at], "column": columns, "height": height[at, columns]})
    high = high.sort("gene", -pl.col("height")).filter(
        pl.int_range(pl.len()).over("gene") < max(most - 1, 1)
    )
    named = [
        (*_label(layer, k), query.genes[seeds[:, k] > 1].tolist(), k)
        for k in high["column"].unique()
    ]
    schema = {name: SCHEMA[name] for name in ("id", "name", "seeds")} | {"column": pl.Int64()}
    high = without_self(
        high.join(pl.DataFrame(named, schema, orient="row"), "column", maintain_order="left")
    )
    points = directions(layer)
    cosines = points[genes] @ points[query.genes].T * (genes[:, None] != query.genes)
    nearest = np.argsort(-cosines, axis=1)[:, :_NEAREST]
    is_like = np.take_along_axis(cosines, nearest, axis=1) > 0.2
    like = pl.DataFrame(
        {"gene": genes[is_like.nonzero()[0]], "seeds": query.genes[nearest[is_like]]}
    )
    like = (
        like.group_by("gene", maintain_order=True)
        .agg("seeds")
        .with_columns(kind=pl.lit("pattern"), name=pl.lit(layer.title))
    )
    return pl.concat([high.with_columns(kind=pl.lit("sample")), like], how="diagonal_relaxed")


def _term(
    knowledge: Knowledge, layer: Annotation, column: int
) -> tuple[str, str, str, str | None, int]:
    identifier, name = _label(layer, column)
    if layer.topic == LITERATURE and identifier.isdecimal():
        return "paper", identifier, f"PMID {identifier}", _PUBMED.format(identifier), column
    if name == identifier and layer.topic == "sequence":
        name = f"{_family(knowledge, layer.by_term[[column]].indices)} ({identifier})"
    urls = (
        url.format(identifier) for form, url in _ADDRESSES.items() if re.fullmatch(form, identifier)
    )
    return "term", identifier, name, next(urls, None), column


def _family(knowledge: Knowledge, members: Indices) -> str:
    """A domain without a name is told by what its proteins are called."""
    phrases = Counter[str]()
    for name in knowledge.genes.table["name"][members].drop_nulls():
        runs = [run.split() for run in re.split(r"[,|(/)]", re.sub(_FILLER, "|", name))]
        found = (" ".join(run[a:b]) for run in runs for b in range(len(run) + 1) for a in range(b))
        phrases.update(
            dict.fromkeys((phrase.strip("- ") for phrase in found if len(phrase) > 3), 1)
        )
    best = max(phrases, key=lambda phrase: phrases[phrase] * len(phrase.split()) ** 0.5, default="")
    if phrases[best] >= max(2, len(members) / 4):
        return f"a domain of {best} proteins"
    return f"a domain of {len(members):,} proteins"


def _label(layer: Layer, column: int) -> tuple[str, str]:
    row = {} if layer.labels is None else layer.labels.row(column, named=True)
    identifier = str(row.get("id", column))
    return identifier, row.get("name") or identifier
