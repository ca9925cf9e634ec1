"""What the report and the page show of a ranking."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from genehunch.ranking.facts import titles
from genehunch.ranking.result import Ranking
from genehunch.ranking.sentences import symbols_of
from genehunch.report import wording
from genehunch.report.drawing import svg
from genehunch.report.plots import locus
from genehunch.report.positions import has_positions
from genehunch.report.subnetwork import subnetwork
from genehunch.report.templating import Column, data_address
from genehunch.report.tracks import tracks
from genehunch.report.variants import for_reading

SEEDS_LISTED, AT_LOCUS, NAMED = 500, 5, 3
INDEX = " index"
"""The key of the gene index. No heading starts with a space, so none can take its place."""
_FOLDED = (
    "entrez_id",
    "name",
    "known",
    "linked",
    "seed",
    "note",
    "score",
    "log_odds",
    "nearest",
    "variants",
    "genotypes",
    "match",
)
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
    "p_value": (
        "p-value",
        "number",
        "How often random, equally well studied seeds rank the gene as high. It is not corrected "
        "for the number of genes.",
    ),
    "reasons": ("Why", "text", "What your study shows, and the facts that add most to its score."),
}


def overview(ranking: Ranking, table: pl.DataFrame) -> dict[str, Any]:
    """The values of the template `ranking.html`. `table` may have more reasons than its own."""
    index, network = (
        dict(zip(ranking.table["gene"], ranking.indices, strict=True)),
        subnetwork(ranking),
    )
    drawn, variants = network.drawing(), for_reading(ranking)
    return {
        "ranking": ranking,
        "stem": wording.file_stem(ranking),
        "answer": [
            row | {"index": index[row["gene"]], "heading": wording.BEST[row["status"]]}
            for row in ranking.answer.to_dicts()
        ],
        "columns": _columns(ranking, table),
        "variants": [] if variants is None else _variants(variants, index),
        "seeds": _seeds(ranking).head(SEEDS_LISTED).to_dicts(),
        "seed_names": list(symbols_of(ranking.knowledge, ranking.query).values()),
        "plot": svg(locus(ranking)) if ranking.loci is None and has_positions(ranking) else None,
        "loci": _loci(ranking, index),
        "network": drawn and svg([drawn]),
        "graphml": data_address(network.graphml(), "application/octet-stream"),
        "methods": wording.ranking_methods(ranking),
    }


def cases(ranking: Ranking, genes: Sequence[int]) -> list[dict[str, Any]]:
    """For each gene index, the values of the template `evidence.html`."""
    knowledge = ranking.knowledge
    about, words = knowledge.genes.table["name", "entrez_id"], titles(knowledge)
    places = {name: at for at, name in enumerate(symbols_of(knowledge, ranking.query).values())}
    variants = for_reading(ranking)
    by_gene = (
        {} if variants is None else variants.partition_by("gene", as_dict=True, include_key=False)
    )
    found = []
    for gene, case in zip(genes, ranking.explanations(genes), strict=True):
        facts: dict[str, list[dict[str, Any]]] = {}
        for fact in case.evidence.iter_rows(named=True):
            # Many facts share long lists of seeds, so each goes as bits, which the script reads.
            rest = sum(1 << places[name] for name in fact["seeds"][NAMED:])
            facts.setdefault(fact["layer"], []).append(
                fact | {"seeds": fact["seeds"][:NAMED], "rest": rest}
            )
        found.append(
            about.row(gene, named=True)
            | {"index": gene, "case": case, "facts": facts, "titles": words}
            | {"variants": by_gene.get((case.gene,)), "standing": wording.standing(case, ranking)}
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


def _variants(table: pl.DataFrame, index: Mapping[str, int]) -> list[Column]:
    def heading(name: str) -> str:
        return name if name.endswith(")") else name[0].upper() + name[1:]

    shown = (
        Column(c, heading(c.name), "number" if c.dtype.is_numeric() else "text") for c in table
    )
    return [*shown, Column(table["gene"].replace_strict(index).alias(INDEX))]


def _loci(ranking: Ranking, index: Mapping[str, int]) -> list[Column]:
    if (loci := ranking.loci) is None:
        return []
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


def _columns(ranking: Ranking, table: pl.DataFrame) -> list[Column]:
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
    former = ranking.knowledge.genes.table.select(
        pl.concat_list("previous_symbols", "aliases").list.join("\n").alias(" names")
    )
    return [
        *shown,
        *own,
        *hidden,
        Column(former.to_series()[ranking.indices]),
        Column(ranking.indices.alias(INDEX)),
    ]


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
