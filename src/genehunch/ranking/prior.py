"""The terms that rest on what is known: a gene's status, its likeness to the seeds, phenotypes.

Log odds of 0 are those of a gene that is new to disease, and whose score is the genome's median.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.diseases import ESTABLISHED, FEATURE, TIERS
from genehunch.knowledge.layers import Floats, Indices, Mask
from genehunch.query.model import Fit, Seeds
from genehunch.ranking.kinds import kind_log_odds
from genehunch.ranking.order import mean_ranks
from genehunch.study.base import Term

FITTED = Path(__file__).parent.parent / "data" / "prior.json"
"""Written by `benchmarks/probability.py`."""
KNOWN, OTHER, NEW = range(3)
"""Places in `STATUSES`."""
LIKENESS = "likeness to the seeds"
KNOWN_ODDS = 9
"""The established genes together are at least this many times as likely as all the rest.

It is an assumption, as are the next three: no later discovery can show them.
"""
SYNDROMIC = 0.1
"""The odds of a gene whose syndrome often shows the disease, against all unknown genes."""
DESCRIBED = 3
"""The odds that a patient's disease is one that is already described, with its gene."""
AMONG_KNOWN = 0.1
"""The weight of likeness among established genes, of which it says little."""
_BRIEF = {
    TIERS[ESTABLISHED]: "it is an established gene of this disease, by {}",
    TIERS[FEATURE]: "its syndrome often shows this disease, by {}",
}


@cache
def fitted() -> dict[str, Any]:
    """Each method's two weights."""
    return json.loads(FITTED.read_text(encoding="utf-8"))


def standing(scores: Floats) -> Floats:
    """The log odds that each score beats that of a gene drawn at random."""
    ahead = mean_ranks(scores) - 0.5
    return np.log((len(scores) - ahead) / ahead)


@dataclass(frozen=True, eq=False)
class Prior:
    """Turns any method's scores into log odds.

    Only the order of the scores counts, so their scale does not matter.

    Attributes
    ----------
    disease_genes
        For each row of the gene table, whether it is on record for a disease.
    kinds
        For each, what `kind_log_odds` gives.
    size
        How many genes are ranked.
    likeness, other
        The weights of `standing`, and of being known for another disease.
    """

    disease_genes: Mask
    kinds: Floats
    size: int
    likeness: float
    other: float

    @classmethod
    def of(cls, method: str, knowledge: Knowledge) -> Prior:
        """With a method's fitted weights. One that has none borrows the random walk's."""
        methods = fitted()["methods"]
        likeness, other = methods.get(method, methods["rwr"])
        genes, disease_genes = knowledge.genes, knowledge.disease_genes
        kinds = knowledge.cached(kind_log_odds, lambda: kind_log_odds(genes.table, disease_genes))
        return cls(disease_genes, kinds, genes.size, likeness, other)

    def statuses(self, seeds: Seeds) -> Indices:
        """`KNOWN`, `OTHER` or `NEW` for each row of the gene table."""
        statuses = NEW - self.disease_genes.astype(np.uint8)
        statuses[seeds.having("known")] = KNOWN
        return statuses

    def terms(self, seeds: Seeds, scores: Floats | None) -> list[Term]:
        """The terms of one query. Without seeds, there are no `scores`."""
        established = np.zeros(len(self.disease_genes), bool)
        established[seeds.having("established")] = True
        syndromic, known = seeds.having("syndromic"), established.copy()
        known[syndromic] = True
        status = self._status.copy()
        said = _Statuses(self, seeds, known)
        terms = [Term("status", status, said, brief=said.brief)]
        if scores is not None:
            terms.append(self._likeness(scores, known[: self.size], seeds))
            rest = np.exp((status + terms[1].values)[: self.size][~known[: self.size]]).sum()
            # A proven cause is as likely as the one that is still to be found, wherever that is.
            each = max(1, KNOWN_ODDS / max(established.sum(), 1))
            status[syndromic] = np.log(max(rest, 1) * SYNDROMIC)
            status[established] = np.log(max(rest, 1) * each)
        if seeds.fit:
            terms.append(self._phenotypes(seeds.fit, status, np.sum([t.values for t in terms], 0)))
        return terms

    @cached_property
    def _status(self) -> Floats:
        return np.where(self.disease_genes, self.other, np.nan_to_num(self.kinds))

    @cached_property
    def _noncoding(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.kinds[: self.size]))

    def _likeness(self, scores: Floats, is_known: Mask, seeds: Seeds) -> Term:
        values, is_other = np.zeros(len(self.disease_genes)), ~is_known
        if seeds.fit:
            # A gene whose own disease fits would vouch for itself.
            fitting = seeds.table["index"].to_numpy()
            is_other[fitting[fitting < self.size]] = False
        known, others = np.flatnonzero(is_known), np.flatnonzero(is_other)
        values[others] = self.likeness * standing(scores[others])
        # Most evidence is on proteins, so its absence says nothing against an RNA.
        values[self._noncoding] = values[self._noncoding].clip(min=0)
        values[known] = AMONG_KNOWN * np.log(len(known) / mean_ranks(scores[known]))

        def facts(gene: int) -> str:
            if gene >= self.size:
                return "it has no score, which counts neither way"
            if not is_known[gene] and not is_other[gene]:
                return "it is a seed, which says nothing for itself"
            rivals = scores[known if is_known[gene] else others]
            place = 1 + np.count_nonzero(rivals > scores[gene])
            tied = np.count_nonzero(rivals == scores[gene]) - 1
            kind = "known genes" if is_known[gene] else "genes"
            ties = f", level with {tied:,} more" if tied else ""
            return f"its score is number {place:,} of {len(rivals):,} {kind}{ties}"

        return Term(LIKENESS, values, facts)

    def _phenotypes(self, fit: Fit, status: Floats, log_odds: Floats) -> Term:
        """The described diseases add their odds, which favour any genes that were named."""
        genes, odds = fit.genes, np.exp(log_odds)
        index = genes["index"].to_numpy()
        shares = genes["share"].to_numpy() * np.exp(status - self._status)[index]
        values = np.zeros(len(odds))
        added = DESCRIBED * odds[: self.size].sum() * shares / shares.sum()
        values[index] = np.log1p(added / odds[index])
        matching = genes.filter(pl.col("match") > 0)
        match = pl.Series(dtype=pl.Float64).clear(len(odds))

        def facts(gene: int) -> str:
            for disease, share in matching.filter(index=gene)["disease", "share"].rows():
                return f"{disease} fits; the gene's share of described diseases is {share:.2g}"
            return "it has no disease that fits the phenotypes"

        def brief(gene: int) -> str:
            return "".join(
                f"its disease, {name}, fits" for name in matching.filter(index=gene)["disease"]
            )

        columns = {"match": match.scatter(matching["index"], matching["match"])}
        return Term("phenotypes", values, facts, brief=brief, columns=columns)


@dataclass(frozen=True, eq=False)
class _Statuses:
    """Says what a gene's status rests on."""

    prior: Prior
    seeds: Seeds
    is_known: Mask

    def __call__(self, gene: int) -> str:
        if self.is_known[gene]:
            return f"known for this disease ({self.seeds.table.filter(index=gene)['source'][0]})"
        if self.prior.disease_genes[gene]:
            return "on record for a disease"
        if np.isnan(kind := self.prior.kinds[gene]):
            return "new to any disease"
        return f"of a type and family with {np.exp(kind):.2g} times a coding gene's odds of disease"

    def brief(self, gene: int) -> str:
        """Only a gene that was named, or is the disease's, has its status as a reason."""
        if not self.is_known[gene]:
            return ""
        tier, _, source = self.seeds.table.filter(index=gene)["source"][0].partition(": ")
        return _BRIEF.get(tier, "you gave it as a known gene").format(source)
