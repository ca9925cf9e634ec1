"""What the report and the page show of a ranking."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import polars as pl

from genehunch.ranking.result import Ranking
from genehunch.report import wording
from genehunch.report.drawing import svg
from genehunch.report.plots import locus
from genehunch.report.positions import has_positions
from genehunch.report.templating import Column
from genehunch.report.tracks import tracks

SEEDS_LISTED, AT_LOCUS = 500, 5
INDEX = " index"
"""The key of the gene index. No heading starts with a space, so none can take its place."""
_FOLDED = ("entrez_id", "name", "known", "linked", "seed", "note", "score", "log_odds", "nearest")
"""Columns that are shown inside another's cell, or with a gene's evidence."""
_COLUMNS: dict[str, tuple[Any, ...]] = {
    "rank": ("Rank", "number", "By probability. Tied genes share their mean rank."),
    "gene": ("Gene", "text", ""),
    "probability": (
        "Probability",
        "percent",
        "The chance that this is the gene. Except with a VCF, it assumes that the list, or the "
        "locus, holds it.",
    ),
    "status": ("Status", "text", "Known for this disease, known for an other, or new to any."),
    "locus": ("Locus", "text", ""),
    "locus_rank": ("Rank in locus", "number", ""),
    "distance": ("Distance", "number", "From the lead variant to the gene, in bases."),
    "inheritance": ("Inheritance", "text", "The ways that fit the genotypes, the likeliest first."),
    "variants": ("Variants", "text", "The patient's variants in the gene, the weightiest first."),
    "match": ("Match", "number", "How well the gene's known diseases fit the phenotypes."),
    "p_value": (
        "p-value",
        "number",
        "How often random, equally well studied seeds rank the gene as high. It is not corrected "
        "for the number of genes.",
    ),
    "reasons": ("Why", "text", "What your study shows, and the layers and seeds that add most."),
}


def overview(ranking: Ranking) -> dict[str, Any]:
    """The values of the template `ranking.html`."""
    listed, seed = distinct(ranking), pl.col("index").is_in(ranking.query.genes.tolist())
    leaders = {"Best further candidates": listed.filter(~pl.col("known") & ~seed)}
    if ranking.candidates:
        leaders = {"Known genes among them": listed.filter("known")} | leaders
    return {
        "ranking": ranking,
        "columns": _columns(ranking),
        "leaders": {heading: genes for heading, genes in leaders.items() if genes.height},
        "seeds": _seeds(ranking).head(SEEDS_LISTED).to_dicts(),
        "plot": svg(locus(ranking)) if ranking.loci is None and has_positions(ranking) else None,
        "loci": _loci(ranking),
        "methods": wording.ranking_methods(ranking),
    }


def distinct(ranking: Ranking) -> pl.DataFrame:
    """Each candidate, once and best first: its `index`, `gene` and `known`."""
    indices = ranking.indices
    table = ranking.table["gene", "known"].with_columns(index=indices)
    return table.filter(indices.is_first_distinct())


def cases(ranking: Ranking, genes: Sequence[int]) -> list[dict[str, Any]]:
    """For each gene index, the values of the template `evidence.html`."""
    knowledge = ranking.knowledge
    layers = {layer.name: layer.description for layer in knowledge.evidence.layers}
    about = knowledge.genes.table["name", "entrez_id"]
    sources = dict(ranking.seeds.table["index", "source"].iter_rows())
    found = []
    for gene, case in zip(genes, ranking.explanations(genes), strict=True):
        facts: dict[str, list[dict[str, Any]]] = {}
        for fact in case.evidence.iter_rows(named=True):
            facts.setdefault(fact["layer"], []).append(fact)
        found.append(
            about.row(gene, named=True)
            | {"index": gene, "case": case, "facts": facts, "layers": layers}
            | {"source": sources.get(gene), "standing": wording.standing(case, ranking)}
        )
    return found


def locus_cases(ranking: Ranking, rows: Sequence[int]) -> list[dict[str, Any]]:
    """For each of these rows of the loci, in order, the values of the template `locus.html`."""
    if ranking.loci is None:
        return []
    loci = ranking.loci[list(rows)]
    genes = ranking.table["locus", "gene", "probability", "status", "distance"].with_columns(
        ranking.indices
    )
    by_locus = (
        genes.group_by("locus", maintain_order=True)
        .head(AT_LOCUS)
        .partition_by("locus", as_dict=True)
    )
    return [
        line
        | {
            "row": row,
            "plot": svg([drawing]),
            "best": by_locus.get((line["locus"],), genes.clear()).to_dicts(),
        }
        for row, line, drawing in zip(
            rows, loci.to_dicts(), tracks(ranking, loci["locus"].to_list()), strict=True
        )
    ]


def _loci(ranking: Ranking) -> list[Column]:
    if (loci := ranking.loci) is None:
        return []
    index = dict(zip(ranking.table["gene"], ranking.indices, strict=True))
    return [
        Column(loci["locus"], "Locus"),
        Column(loci["gene"], "Best gene"),
        Column(loci["probability"], "Probability", "percent"),
        Column(loci["runner_up"], "Runner-up"),
        Column(loci["nearest"], "Is it the nearest?"),
        *(Column(loci[name]) for name in ("runner_up_probability", "nearest_gene", "status")),
        *(Column(loci[name]) for name in ("chromosome", "position", "distance", "note")),
        Column(loci["gene"].replace_strict(index, default=None).alias(INDEX)),
        Column(pl.int_range(len(loci), eager=True).alias(" row")),
    ]


def _columns(ranking: Ranking) -> list[Column]:
    table = ranking.table
    remarks = any(table[name].count() for name in ("reasons", "seed", "note"))
    unshown = (*ranking.own_columns, *_FOLDED, "reasons", "variant_count")
    ours = table.drop(unshown, strict=False).get_columns()
    ours.sort(key=lambda values: [*_COLUMNS, values.name].index(values.name))
    shown = [
        Column(values, *_COLUMNS.get(values.name, (values.name, "number")))
        for values in ours
        if values.count()
    ]
    shown += [Column(table["reasons"], *_COLUMNS["reasons"])] * remarks
    own = [
        Column(values, values.name, "exact" if values.dtype.is_numeric() else "text")
        for values in map(table.get_column, ranking.own_columns)
    ]
    ours = table.drop(ranking.own_columns).get_columns()
    hidden = [Column(values) for values in ours if values.name in _FOLDED and values.count()]
    return [*shown, *own, *hidden, Column(ranking.indices.alias(INDEX))]


def _seeds(ranking: Ranking) -> pl.DataFrame:
    """The seeds that lend signal, with what the trust check says of each; misfits first."""
    seeds = ranking.seeds.table.filter(pl.col("index").is_in(ranking.query.genes.tolist()))
    seeds = seeds.select(
        "source", "weight", gene=ranking.knowledge.genes.table["symbol"][seeds["index"]]
    )
    if ranking.trust is None or ranking.trust.seeds.is_empty():
        return seeds
    checked = seeds.join(ranking.trust.seeds.unique("gene"), "gene", maintain_order="left")
    return checked.sort("fits", maintain_order=True)
