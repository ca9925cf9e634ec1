"""Why a gene scored as it did."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Indices
from genehunch.methods.base import GENE_TRAITS, Credit, Query
from genehunch.ranking.facts import SCHEMA, facts
from genehunch.ranking.sentences import symbols_of
from genehunch.study.base import Term

_TEXT = pl.String()
NO_EVIDENCE = SCHEMA.to_frame().drop("gene").cast({"seeds": pl.List(_TEXT)})
_COVERED = "It shares nothing particular with a seed here. Its broad profile counts a little."
_UNCOVERED = "Nothing is known of it here, which counts for more than being unlike the seeds."
_GENERAL = {GENE_TRAITS: "No trait stands out. Its constraint and expression suit the seeds'."}


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The case for one gene.

    Attributes
    ----------
    rank, probability
        In the list, or in its best locus. None for a gene that is not listed.
    score
        The method's own. None for a gene that is not ranked, and without seeds.
    terms
        Each `term`, its `log_odds` and the `facts` behind it. They add up to `log_odds`.
    layers, seeds
        `layer` or `seed`, with the `contribution` that the score would lose without it, largest
        first. Empty for a method that cannot account for its scores.
    evidence
        `layer`; `kind`, such as link, term, paper, sample or phenotype; `id` and `name`; the
        `seeds` involved; and a `url` where there is one. A layer that adds to the score without
        any such fact has a row of the kind `general`, which says why.
    """

    gene: str
    rank: float | None
    probability: float | None
    status: str
    log_odds: float
    score: float | None
    summary: str
    terms: pl.DataFrame
    layers: pl.DataFrame
    seeds: pl.DataFrame
    evidence: pl.DataFrame

    def __repr__(self) -> str:
        return "\n".join(map(str, [f"{self.gene}: {self.summary}", *self._tables]))

    def _repr_html_(self) -> str:
        head = {key: getattr(self, key) for key in ("gene", "rank", "probability", "status")}
        return "".join(table._repr_html_() for table in (pl.DataFrame(head), *self._tables))

    @property
    def _tables(self) -> tuple[pl.DataFrame, ...]:
        return self.terms, self.layers, self.seeds, self.evidence


def terms_table(terms: Sequence[Term], gene: int, diseases: str | None) -> pl.DataFrame:
    """One gene's terms, with their facts. The first is its status, which `diseases` may explain."""
    rows = [(term.name, float(term.values[gene]), term.facts(gene)) for term in terms]
    if diseases:
        rows[0] = (*rows[0][:2], f"{rows[0][2]}: {diseases}")
    return pl.DataFrame(rows, {"term": _TEXT, "log_odds": pl.Float64, "facts": _TEXT}, orient="row")


def contributions(credit: Credit | None, row: int, seeds: pl.Series) -> list[pl.DataFrame]:
    """One gene's tables of layers and of seeds."""
    by_layer = (
        {name: values[row] for name, values in credit.layers.items() if values[row]}
        if credit
        else {}
    )
    by_seed = dict(zip(seeds, credit.seeds[row], strict=True)) if credit else {}
    return [
        pl.DataFrame(
            [list(values), [float(value) for value in values.values()]],
            {column: pl.String, "contribution": pl.Float64},
            orient="col",
        ).sort("contribution", descending=True, maintain_order=True)
        for column, values in (("layer", by_layer), ("seed", by_seed))
    ]


def evidence_tables(
    knowledge: Knowledge, query: Query, genes: Indices, credit: Credit | None
) -> list[pl.DataFrame]:
    """Each ranked gene's facts, those of the layers that add most first."""
    layers = {layer.name: layer for layer in knowledge.evidence.layers}
    added = dict.fromkeys(layers, np.zeros(len(genes))) | dict(credit.layers if credit else {})
    parts = []
    for source, values in added.items():
        found = facts(knowledge, query, source, genes)
        bare = np.setdiff1d(genes[values > 0], found["gene"])
        covered = layers[source].covered[bare] if source in layers else np.ones(len(bare), bool)
        why = pl.Series(np.where(covered, _GENERAL.get(source, _COVERED), _UNCOVERED), dtype=_TEXT)
        general = pl.DataFrame({"gene": bare, "name": why}).with_columns(
            layer=pl.lit(source), kind=pl.lit("general"), seeds=[]
        )
        order = pl.DataFrame({"gene": genes.astype(int), "added": values.astype(float)})
        parts.append(
            pl.concat([found, general], how="diagonal_relaxed").join(
                order, "gene", maintain_order="left"
            )
        )
    symbols = symbols_of(knowledge, query)
    table = pl.concat(parts).sort("added", descending=True, maintain_order=True).drop("added")
    table = table.with_columns(
        pl.col("seeds").list.eval(pl.element().replace_strict(symbols, return_dtype=_TEXT))
    )
    by_gene = table.partition_by("gene", as_dict=True, include_key=False)
    return [by_gene.get((gene,), NO_EVIDENCE) for gene in genes.tolist()]
