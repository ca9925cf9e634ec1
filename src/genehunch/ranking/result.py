"""One query's ranking."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats
from genehunch.methods.base import Explainer, Method, Query, Scorer
from genehunch.query.genes import resolve_seeds
from genehunch.query.model import Candidates, Seeds
from genehunch.query.request import STATUSES
from genehunch.ranking import reasons
from genehunch.ranking.calibration import Calibration
from genehunch.ranking.listing import Listed
from genehunch.ranking.loci import by_locus
from genehunch.ranking.reasons import Explanation
from genehunch.ranking.trust import Trust
from genehunch.study.base import Term


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Ranking:
    """Which genes to test first, why, and how likely each is.

    Attributes
    ----------
    table
        `rank`, `gene`, `entrez_id`, `score`, `known`, `probability`, `status` and `log_odds`,
        then further columns.
    indices
        The gene index of each row of `table`.
    own_columns
        The columns of `table` that came with the candidates.
    listed, studies
        Every gene's terms, and those of them that the user's study gave.
    candidates
        None for the whole genome.
    trust
        None with phenotypes or variants, and for a method that cannot check itself.
    calibration
        Whether the probabilities were calibrated for this setup.
    notes
        What the user should know about how the query was read.
    provenance
        The package version, the data's checksum, the method, its options and the random seed.
    scorer, scores
        The fitted method, and its score of every ranked gene by index. None without seeds.
    """

    table: pl.DataFrame
    indices: pl.Series
    own_columns: tuple[str, ...]
    listed: Listed
    studies: Sequence[Term]
    seeds: Seeds
    candidates: Candidates | None
    trust: Trust | None
    calibration: Calibration
    notes: tuple[str, ...]
    provenance: Mapping[str, Any]
    knowledge: Knowledge
    method: Method
    scorer: Scorer | None
    query: Query
    scores: Floats | None

    def explain(self, gene: str | int) -> Explanation:
        """The case for one gene, by any of its names. It need not be a candidate."""
        found = resolve_seeds(self.knowledge.genes, [str(gene)]).table["index"]
        if len(found) != 1:
            raise InputError(f"{gene} is not one gene. Ask for one at a time.")
        return self.explanations(found.to_list())[0]

    def explanations(self, genes: Sequence[int]) -> list[Explanation]:
        """The cases for genes, by index."""
        symbols, listed = self.knowledge.genes.table["symbol"], self.listed
        scores = np.empty(0) if self.scores is None else self.scores
        scored = [gene for gene in genes if gene < len(scores)]
        seeds, credit = symbols[self.query.genes], None
        likenesses = [f"{self.method.name} does not break its scores down"] * len(scored)
        if scored and isinstance(self.scorer, Explainer):
            credit = self.scorer.credit(self.query, np.array(scored))
            likenesses = reasons.summaries(credit, seeds)
        explanations = []
        for gene in genes:
            row = scored.index(gene) if gene in scored else None
            by_layer, by_seed = reasons.contributions(
                None if row is None else credit, row or 0, seeds
            )
            places = self.table["rank", "probability"].filter(self.indices == gene)
            rank, probability = places.row(0) if len(places) else (None, None)
            summary = reasons.in_short(gene, self.studies, None if row is None else likenesses[row])
            order = by_layer["layer"].to_list()
            explanations.append(
                Explanation(
                    gene=symbols[gene],
                    rank=rank,
                    probability=probability,
                    status=STATUSES[listed.statuses[gene]],
                    log_odds=float(listed.log_odds[gene]),
                    score=None if row is None else float(scores[gene]),
                    summary=summary or "nothing speaks for it",
                    terms=reasons.terms_table(listed.terms, gene),
                    layers=by_layer,
                    seeds=by_seed,
                    evidence=reasons.evidence_table(self.knowledge, self.query, gene, order),
                )
            )
        return explanations

    @property
    def diseases(self) -> pl.DataFrame | None:
        """With phenotypes, the diseases that fit best: `name`, `id`, `genes`, `share`, `match`."""
        return self.seeds.fit.diseases if self.seeds.fit else None

    @cached_property
    def loci(self) -> pl.DataFrame | None:
        """With a GWAS, a row for each locus: its best gene, the runner-up, and the nearest."""
        if not self.candidates or not self.candidates.gwas:
            return None
        return by_locus(self.table, self.candidates, self.knowledge.genes.table["symbol"])

    @property
    def unsolved(self) -> float | None:
        """With a VCF, the chance that the cause is none of the listed genes."""
        if not any(term.unsolved for term in self.studies):
            return None
        listed = self.table["probability"].filter(self.indices.is_first_distinct())
        return max(0, 1 - float(listed.sum()))

    @property
    def variants(self) -> pl.DataFrame | None:
        """With a VCF, the listed genes' variants in the genes' order, with everyone's genotype."""
        if self.unsolved is None:
            return None
        from genehunch.study.variants.term import variants_table

        genes = self.table.select("gene", self.indices).unique(
            "index", keep="first", maintain_order=True
        )
        return variants_table(self.studies, genes)

    @property
    def verdicts(self) -> list[str]:
        """How far to trust the ranking, and its probabilities."""
        said = [each.sentence for each in (self.trust, self.calibration) if each]
        if self.unsolved is not None:
            chance = f"{self.unsolved:.2f}" if self.unsolved >= 0.01 else "under 0.01"
            said.insert(0, f"The chance that it is none of these genes is {chance}.")
        return said

    def __repr__(self) -> str:
        return "\n".join([self._heading, *self.verdicts, str(self._answer)])

    def _repr_html_(self) -> str:
        from html import escape

        lines = [self._heading, *self.notes, *self.verdicts]
        return "".join(f"<p>{escape(line)}</p>" for line in lines) + self._answer._repr_html_()

    @property
    def _answer(self) -> pl.DataFrame:
        return self.table if self.loci is None else self.loci

    @property
    def _heading(self) -> str:
        return self.seeds.title + (f", ranked by {self.method.name}" if self.scorer else "")
