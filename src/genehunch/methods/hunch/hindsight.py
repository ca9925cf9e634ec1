"""What real later discoveries add to the likeness that hidden known genes teach.

A gene that is new to disease has only the phenotypes that its evidence foretells, and one that is
known for another disease has its own. So each kind has its own sum of terms.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.forecast import Forecast
from genehunch.knowledge.layers import LITERATURE, Floats, Layer, Mask, Memo
from genehunch.knowledge.traits import TRAITS, standardised, traits
from genehunch.methods.base import EXPECTED, GENE_TRAITS, ON_RECORD, Query

FITTED = Path(__file__).parents[2] / "data" / "discoveries.json"
"""Written by `benchmarks/hindsight.py`."""
LIKENESS = "likeness"
SOURCES = {
    "constraint": GENE_TRAITS,
    "expression": GENE_TRAITS,
    "recency": GENE_TRAITS,
    "expected": EXPECTED,
    "inheritance": EXPECTED,
    "own": ON_RECORD,
    "described": ON_RECORD,
    "diseases": ON_RECORD,
}
"""What each term is credited to. The `LIKENESS` is credited to the layers."""
BY_SEEDS = 0.6
"""How far the seeds' mode of inheritance counts, where none is stated."""


@cache
def fitted() -> dict[str, Any]:
    return json.loads(FITTED.read_text(encoding="utf-8"))


@dataclass(frozen=True, eq=False)
class Sum:
    """One kind of gene: which they are, their share of discoveries, and their terms' weights."""

    genes: Mask
    share: float
    weights: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Hindsight(Memo):
    """Turns the model's likeness into the log of each gene's chance of being found next."""

    evidence: Evidence
    forecast: Forecast | None

    def setting(self, query: Query) -> str:
        """`patient` or `seeds` where phenotypes can be compared, and otherwise `plain`."""
        if self.forecast is None:
            return "plain"
        if len(query.terms):
            return "patient" if query.inferred else "seeds"
        described = self.forecast.describes(query.genes)
        return "seeds" if 2 * query.weights[described].sum() >= query.weights.sum() else "plain"

    def sums(self, query: Query) -> list[Sum]:
        weights = fitted()[setting := self.setting(query)]
        if "any" in weights or self.forecast is None:
            return [Sum(np.ones(self.evidence.size, bool), 1, weights["any"])]
        known, share = self.forecast.known, fitted()["share of new genes"][setting]
        return [Sum(~known, share, weights["new"]), Sum(known, 1 - share, weights["other"])]

    def terms(self, query: Query) -> dict[str, Floats]:
        """Each of `SOURCES` that the data allow, for every gene."""
        return self.latest("terms", query, lambda: self._terms(query))

    def _terms(self, query: Query) -> dict[str, Floats]:
        found, forecast = (
            self.evidence.cached(_of_genes, lambda: _of_genes(self.evidence)),
            self.forecast,
        )
        if forecast is None or self.setting(query) == "plain":
            return dict(found)
        point, mode = forecast.stated(query.terms, query.name)
        mode = mode or BY_SEEDS * forecast.mode_of(query.genes, query.weights)
        likeness = forecast.likeness(query.genes, query.weights, point)
        on_record = np.zeros((3, self.evidence.size), np.float32)
        on_record[0, forecast.described], on_record[1, forecast.described] = likeness, 1
        on_record[2, forecast.described] = np.log1p(forecast.arrays["counts"])
        return found | {
            "expected": np.arcsinh(forecast.expected(likeness)),
            "inheritance": mode * forecast.arrays["dominance"],
            **dict(zip(("own", "described", "diseases"), on_record, strict=True)),
        }

    def scores(self, query: Query, likeness: Floats) -> Floats:
        """Each kind's chances add up to its share, leaving the seeds aside."""
        terms, scores = self.terms(query) | {LIKENESS: likeness}, likeness
        for kind in self.sums(query):
            values = _total(kind.weights, terms)
            counted = kind.genes.copy()
            counted[query.genes] = False
            odds = np.exp(values - (top := values.max(where=counted, initial=0))) @ counted
            scores = np.where(
                kind.genes, values - top - np.float32(np.log(odds / kind.share + 1e-30)), scores
            )
        return scores

    def parts(self, query: Query) -> tuple[Floats, dict[str, Floats]]:
        """For every gene, the weight of its likeness; and by source, what it has above its kind."""
        terms, size = self.terms(query), self.evidence.size
        scale, parts = np.zeros(size), dict[str, Floats]()
        for kind in self.sums(query):
            scale[kind.genes] = kind.weights[LIKENESS]
            for name in terms.keys() & kind.weights.keys() if kind.genes.any() else ():
                values = kind.weights[name] * terms[name][kind.genes]
                part = parts.setdefault(SOURCES[name], np.zeros(size))
                part[kind.genes] += values - values.mean()
        return scale, dict(sorted(parts.items()))


def _total(weights: Mapping[str, float], terms: Mapping[str, Floats]) -> Floats:
    return np.asarray(
        sum(weight * terms[name] for name, weight in weights.items() if name in terms)
    )


def _of_genes(evidence: Evidence) -> dict[str, Floats]:
    known = dict(zip(TRAITS, traits(evidence), strict=True))
    found = {"constraint": known["missense_z"], "expression": known["expression"]}
    if evidence.of(Layer, LITERATURE) and "recent_papers" in evidence.traits:
        found["recency"] = standardised(np.log(evidence.traits["recent_papers"]))
    return {name: values for name, values in found.items() if values.any()}
