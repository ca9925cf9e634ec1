"""Tests the naming of genes on solved GWAS loci, with weights fitted on other chromosomes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from genehunch import progress
from genehunch.errors import InputError, listing
from genehunch.evaluation.logit import Lists
from genehunch.evaluation.result import Evaluation
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats
from genehunch.methods.base import Method
from genehunch.methods.running import checked_scores, fit
from genehunch.query.gwas.model import Gwas
from genehunch.query.known import resolve_known
from genehunch.query.model import Seeds
from genehunch.query.request import Known
from genehunch.ranking import provenance
from genehunch.ranking.listing import as_query
from genehunch.ranking.locus_prior import mendelian
from genehunch.study.loci.kinship import Kinship, lenders
from genehunch.study.loci.nearness import nearness
from genehunch.study.loci.term import asked_of, obscurity

NEAREST, CONTROL = "nearest", "distance and papers"
FEATURES = ("body", "start", "obscurity", "literature", "biology", "likeness")
THINNED = (30, 5)
"""Training also sees each study with so few loci, and without its trait, as users' may be."""
OBSCURE = 3
"""The weight of the least studied third of the true genes: solved loci favour famous ones."""
FEWEST = 20


@dataclass(frozen=True, eq=False)
class SolvedLoci:
    """Loci with their true genes, their studies' `leads`, and each study's trait in words.

    The weights are fitted on the set `train`, or on all.
    """

    knowledge: Knowledge
    solved: Sequence[Gwas]
    leads: Sequence[Gwas]
    traits: Mapping[str, str]
    train: str | None = None
    seed: int = 0

    def run(self, methods: Mapping[str, Method], notes: Sequence[str]) -> Evaluation:
        """Rank each locus's genes with every method, the nearest gene and the blind control."""
        odds = {label: self.cross_fitted(self.features(made)) for label, made in methods.items()}
        papers = np.log1p(self.knowledge.trait("papers", 0))[self.rows["index"].to_numpy()]
        blind = np.c_[self.rows["body", "start"].to_numpy(), papers]
        odds[CONTROL] = self.cross_fitted([blind], blind=True)
        tables = [self._ranks(label, values) for label, values in odds.items()]
        order = self.rows.select(-pl.int_range(pl.len()).over("number")).to_series().to_numpy()
        distant = self.lists.shares(self.cross_fitted([blind[:, :2]], blind=True))
        # The nearest gene is as sure as its distance, among the others', makes it.
        tables.append(self._ranks(NEAREST, order).with_columns(stated=distant[self.lists.starts]))
        lost = sum(len(gwas.loci) for gwas in self.solved) - len(self.lists.starts)
        remarks = [f"{lost:,} loci are left out: no ranked true gene is in the window."] * bool(
            lost
        )
        named = sum(len(seeds.table) > 0 for seeds in self._seeds.values())
        remarks.append(f"{named:,} of {len(self._seeds):,} studies have a trait with known genes.")
        record = provenance.of_data(self.knowledge) | {"split": "chromosomes", "seed": self.seed}
        record["methods"] = {label: provenance.of_method(made) for label, made in methods.items()}
        return Evaluation(
            pl.concat(tables), "locus", (*notes, *remarks), record | {"train": self.train}
        )

    @cached_property
    def rows(self) -> pl.DataFrame:
        """A row for each gene of each locus that holds its true one, the nearest first."""
        parts = []
        for part, gwas in enumerate(self.solved):
            flat = nearness(gwas, {"body": 0, "start": 0})
            parts.append(
                asked_of(gwas)
                .hstack(gwas.loci["set", "position", "genes"][gwas.pairs["number"]])
                .with_columns(
                    number=pl.struct(gwas.pairs["number"], pl.lit(part)),
                    true=pl.col("genes").list.contains(pl.col("index")),
                    coding=flat,
                    body=nearness(gwas, {"body": 1, "start": 0}) - flat,
                    start=nearness(gwas, {"body": 0, "start": 1}) - flat,
                )
            )
        rows = pl.concat(parts).filter(pl.col("true").any().over("number"))
        sets = rows["set"].unique(maintain_order=True)
        if self.train is not None and self.train not in sets:
            raise InputError(
                f"There is no set {self.train!r} to train on. There are {listing(sets)}."
            )
        return rows.drop("genes").with_columns(pl.col("number").rle_id())

    @cached_property
    def lists(self) -> Lists:
        return Lists(self.rows["number"].to_numpy().astype(int), self.rows["true"].to_numpy())

    def features(self, method: Method) -> list[Floats]:
        """Rows x `FEATURES`: as they are, and then as training also sees them."""
        knowledge, index = self.knowledge, self.rows["index"].to_numpy()
        scorer = fit(method, knowledge.evidence, lambda: knowledge.associations, seed=self.seed)
        likeness = np.zeros(len(index))
        for study, seeds in progress.track(self._seeds.items(), "Scoring traits"):
            if len(seeds.table):
                size, at = knowledge.genes.size, (self.rows["trait"] == study).to_numpy()
                scores = checked_scores(scorer, [as_query(seeds, size)], size)[0]
                likeness[at] = mendelian(seeds, scores, knowledge.genes.table.height)[0][index[at]]
        plain = np.c_[self.rows["body", "start"].to_numpy(), obscurity(knowledge)[index]]
        return [
            np.c_[plain, kin, told] for kin in self._kinships for told in (likeness, 0 * likeness)
        ]

    def fitted(
        self, features: Sequence[Floats], without: str = "", *, blind: bool = False
    ) -> Floats:
        """The coefficients from the training loci of all chromosomes but one.

        A `blind` control is fitted plainly, and knows nothing of exons.
        """
        kept = self.rows.select((pl.col("chromosome") != without) & self._is_training).to_series()
        rows, copies = self.rows.filter(kept), len(features)
        genes = rows.filter("true").unique("number", keep="first", maintain_order=True)
        if len(genes) < FEWEST:
            raise InputError(
                f"Fitting needs at least {FEWEST} solved loci on the other chromosomes."
            )
        # A gene that solves many loci counts for more, but not in proportion.
        weights = genes.select(1 / pl.len().over("index").sqrt()).to_series().to_numpy()
        papers = self.knowledge.trait("papers", 0)[genes["index"].to_numpy()]
        weights = weights * np.where((papers > np.quantile(papers, 1 / 3)) | blind, 1, OBSCURE)
        numbers = rows["number"].rle_id().to_numpy().astype(int)
        stacked = (numbers + len(genes) * np.arange(copies)[:, None]).ravel()
        return Lists(stacked, np.tile(rows["true"], copies)).fit(
            np.concatenate([each[kept.to_numpy()] for each in features]),
            np.tile(weights / copies, copies),
            np.tile(rows["coding"], copies) * (not blind),
        )

    def cross_fitted(self, features: Sequence[Floats], *, blind: bool = False) -> Floats:
        """Each row's log odds, from coefficients that never saw its chromosome."""
        odds = self.rows["coding"].to_numpy() * (not blind)
        for name in progress.track(
            self.rows["chromosome"].unique().sort(), "Holding out chromosomes"
        ):
            at = (self.rows["chromosome"] == name).to_numpy()
            odds[at] += features[0][at] @ self.fitted(features, name, blind=blind)
        return odds

    @property
    def _is_training(self) -> pl.Expr:
        return pl.col("set").is_not_null() if self.train is None else pl.col("set") == self.train

    @cached_property
    def _kinships(self) -> list[Floats]:
        trained = self.rows.filter(self._is_training)["trait"].unique()
        found = []
        for most in progress.track((None, *THINNED), "Comparing loci"):
            lent = []
            for gwas in self.leads:
                drawn = pl.int_range(pl.len()).shuffle(self.seed).over("trait") < (most or 2**31)
                wanted = trained if most else self.rows["trait"].unique()
                kept = gwas.loci.select(drawn & pl.col("trait").is_in(wanted.implode())).to_series()
                # As in the MHC, the loci that are not drawn lend nothing.
                lent.append(
                    lenders(replace(gwas, loci=gwas.loci.with_columns(pl.col("mhc") | ~kept)))
                )
            kinship = Kinship.of(
                self.knowledge.evidence, pl.concat(lent) if lent else self.rows.clear(), self.rows
            )
            found.append(np.column_stack([part.sum(axis=0) for part in kinship.parts.values()]))
        return found

    @cached_property
    def _seeds(self) -> dict[str, Seeds]:
        near = pl.concat(asked_of(gwas) for gwas in (*self.solved, *self.leads))
        found = {}
        for study in self.rows["trait"].unique(maintain_order=True):
            found[study], text = Seeds(), self.traits.get(study)
            if text:
                known = Known(phenotypes=text) if text.startswith("HP:") else Known(disease=text)
                at_loci = near.filter(trait=study)["index"]
                with suppress(InputError):  # Many traits have no Mendelian counterpart.
                    seeds = resolve_known(
                        self.knowledge, known, build=None, required=False, at_loci=at_loci
                    )
                    as_query(seeds, self.knowledge.genes.size)
                    found[study] = seeds
        return found

    def _ranks(self, label: str, log_odds: Floats) -> pl.DataFrame:
        share = pl.col("share")
        rows = self.rows.with_columns(share=self.lists.shares(log_odds)).with_columns(
            rank=share.rank(descending=True).over("number"),
            candidates=pl.len().over("number").cast(pl.Int64),
            stated=share.max().over("number"),
        )
        true = rows.filter("true")
        true = true.with_columns(papers=self.knowledge.trait("papers", 0)[true["index"]])
        true = true.with_columns(pl.max("papers").over("number")).sort("number", "rank")
        best = true.unique("number", keep="first", maintain_order=True)
        genes = self.knowledge.genes.table[best["index"]]
        return best.select(
            method=pl.lit(label),
            query=pl.format("{} {}:{} ({})", "trait", "chromosome", "position", "set"),
            entrez_id=genes["entrez_id"],
            rank="rank",
            candidates="candidates",
            gene=genes["symbol"],
            fold="chromosome",
            set="set",
            papers="papers",
            stated="stated",
            retrospective=False,
            locus_rank="rank",
            locus_candidates="candidates",
        )
