"""Why a gene scored as it did."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genehunch.errors import listing
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats
from genehunch.methods.base import EXPECTED, ON_RECORD, RELATED, Credit, Query
from genehunch.ranking.facts import facts, shared_diseases
from genehunch.ranking.resemblance import shared_phenotypes
from genehunch.study.base import Term

_NAMED = 3
_TELLING = 0.7
"""Log odds from which a term is a reason: it doubles the odds."""
_TEXT = pl.String()
_EVIDENCE = {
    "layer": _TEXT,
    "kind": _TEXT,
    "id": _TEXT,
    "name": _TEXT,
    "seeds": pl.List(_TEXT),
    "url": _TEXT,
}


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
        `layer`; `kind` (link, term, paper, sample, disease or phenotype); `id` and `name`; the
        `seeds` involved; and a `url` where there is one.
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


def in_short(gene: int, studies: Sequence[Term], likeness: str | None) -> str | None:
    """What the study shows of a gene, where that matters, and then the method's summary."""
    shown = [term.facts(gene) or term.name for term in studies if term.values[gene] >= _TELLING]
    return "; ".join(filter(None, [*shown, likeness])) or None


def terms_table(terms: Sequence[Term], gene: int) -> pl.DataFrame:
    """One gene's terms, with their facts."""
    rows = [(term.name, float(term.values[gene]), term.facts(gene)) for term in terms]
    return pl.DataFrame(rows, {"term": _TEXT, "log_odds": pl.Float64, "facts": _TEXT}, orient="row")


def summaries(credit: Credit, seeds: pl.Series) -> list[str]:
    """For each gene, the layers and seeds that did most, in a few words."""
    layers, values = list(credit.layers), np.column_stack(list(credit.layers.values()))
    parts = (
        (_leaders(layers, by_layer), _leaders(seeds.to_list(), by_seed))
        for by_layer, by_seed in zip(values, credit.seeds, strict=True)
    )
    return [
        (f"{sources}; via {via}" if via else sources) or "nothing ties it to the seeds"
        for sources, via in parts
    ]


def contributions(credit: Credit | None, row: int, seeds: pl.Series) -> list[pl.DataFrame]:
    """One gene's tables of layers and of seeds."""
    by_layer = {name: values[row] for name, values in credit.layers.items()} if credit else {}
    by_seed = dict(zip(seeds, credit.seeds[row], strict=True)) if credit else {}
    return [
        pl.DataFrame(
            [list(values), [float(value) for value in values.values()]],
            {column: pl.String, "contribution": pl.Float64},
            orient="col",
        ).sort("contribution", descending=True, maintain_order=True)
        for column, values in (("layer", by_layer), ("seed", by_seed))
    ]


def evidence_table(knowledge: Knowledge, query: Query, gene: int, order: list[str]) -> pl.DataFrame:
    """The gene's facts, with the layers in `order` first."""
    symbols = knowledge.genes.table["symbol"]
    place = {name: number for number, name in enumerate(order)}
    found = (
        list(facts(knowledge.evidence, gene, query.genes)) if gene < knowledge.genes.size else []
    )
    found += shared_diseases(knowledge, gene, query) if RELATED in place else ()
    found += shared_phenotypes(knowledge, gene, query) if {EXPECTED, ON_RECORD} & {*place} else ()
    found.sort(key=lambda fact: place.get(fact.layer, 0))
    rows = [(*fact[:4], symbols[fact.seeds].to_list(), fact.url) for fact in found]
    return pl.DataFrame(rows, _EVIDENCE, orient="row")


def _leaders(names: list[str], values: Floats) -> str:
    best = np.argsort(-values, kind="stable")[:_NAMED]
    return listing(names[at] for at in best if values[at] > max(0, values[best[0]] / 5))
