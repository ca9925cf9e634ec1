"""A finished evaluation: its ranks, and every table that follows from them."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import polars as pl

from genehunch.errors import InputError
from genehunch.evaluation import metrics, statistics
from genehunch.evaluation.protocol import Among
from genehunch.knowledge.layers import Memo
from genehunch.query.request import STATUSES

RANKS, RECORD = "ranks.tsv", "run.json"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Memo):
    """The rank that each method gave each hidden gene.

    Attributes
    ----------
    ranks
        `method`, `query`, `entrez_id`, `rank` and `candidates`; then `gene`, `fold`, `seeds`
        (how many), `linked` (the gene shares a focused paper with a seed), `retrospective` (the
        method had seen some answers), the gene's `status` unless it was hidden, and the rank and
        list size in the genome, in the interval and among the genes of that status.
    among
        Which of those three `rank` is. For GWAS loci it is `locus`, and the ranks have each one's
        `set`, its gene's `papers`, and the probability that was `stated` for the first choice.
    provenance
        Versions, checksums, options and the random seed.
    """

    ranks: pl.DataFrame
    among: Among | Literal["locus"]
    notes: tuple[str, ...] = ()
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: str | Path) -> Evaluation:
        """Open the results that `evaluate` wrote."""
        folder = Path(folder)
        if not (folder / RECORD).is_file():
            raise InputError(f"{folder} holds no finished evaluation: it has no {RECORD}.")
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        text = dict.fromkeys(("method", "query", "gene", "status", "set"), pl.String())
        types = text | {"entrez_id": pl.Int64(), "linked": pl.Boolean()}
        ranks = pl.read_csv(
            folder / RANKS, separator="\t", schema_overrides=types, infer_schema_length=None
        )
        return cls(ranks, record["among"], tuple(record["notes"]), record["provenance"])

    def within(self, among: Among) -> Evaluation:
        """The same run, ranked within the interval, the genome or the genes of each status."""
        ranks = self.ranks.with_columns(
            rank=pl.col(f"{among}_rank"), candidates=pl.col(f"{among}_candidates")
        )
        return replace(self, ranks=ranks.drop_nulls("rank"), among=among)

    def where(self, condition: pl.Expr) -> Evaluation:
        """Part of the run, such as `~pl.col("linked")` or some of the methods."""
        return replace(self, ranks=self.ranks.filter(condition))

    @property
    def headline(self) -> str:
        """The metric that tests use unless told another."""
        return {"interval": "auc", "locus": "recall_at_1"}.get(self.among, "recall_at_100")

    @property
    def is_small(self) -> bool:
        """Whether even a win on every disease would not be significant."""
        count = len(self.summary)
        return (
            2.0 ** (1 - self.summary["queries"][0]) * max(count * (count - 1) / 2, 1)
            >= statistics.LEVEL
        )

    @property
    def leading(self) -> tuple[str, ...]:
        """The few columns of `summary` that say most."""
        if self.among == "locus":
            return "recall_at_1", "mrr", "auc"
        if self.among == "interval":
            return "auc", "pooled_auc", "auc_at_5", "auc_at_10", "recall_at_1", "mrr"
        return "recall_at_100", "recall_at_10", "mrr", "average_precision", "auc"

    @cached_property
    def by_query(self) -> pl.DataFrame:
        """Each metric for each method and disease."""
        grouped = self._per_target.group_by("method", "query", maintain_order=True)
        return grouped.agg(pl.len().alias("targets"), pl.all().mean())

    @cached_property
    def summary(self) -> pl.DataFrame:
        """Each method's means over diseases. `pooled_auc` is the mean over targets instead."""
        means = self.by_query.group_by("method", maintain_order=True).agg(
            pl.len().alias("queries"),
            pl.col("targets").sum(),
            pl.exclude("query", "targets").mean(),
        )
        pooled = self._per_target.group_by("method").agg(pooled_auc=pl.col("auc").mean())
        marks = self.ranks.group_by("method").agg(pl.col("retrospective").any())
        return means.join(pooled.join(marks, "method"), "method", maintain_order="left")

    @cached_property
    def by_status(self) -> pl.DataFrame:
        """A `summary` for each `status`, ranked among its genes. Hidden genes have no status."""
        none = self.summary.clear().with_columns(status=pl.lit(""))
        # A stored evaluation may lack the column.
        present = set(self.ranks.get_column("status", default=none["status"]))
        parts = (
            self.where(pl.col("status") == status)
            .within("status")
            .summary.with_columns(status=pl.lit(status))
            for status in STATUSES
            if status in present
        )
        return pl.concat([none, *parts]).select("status", pl.exclude("status"))

    @cached_property
    def sets(self) -> dict[str, Evaluation]:
        """Of GWAS loci: each set; those not trained on, pooled; and their least studied third."""
        if self.among != "locus":
            return {}
        names = self.ranks["set"].unique(maintain_order=True)
        parts = {name: self.where(pl.col("set") == name) for name in names}
        # Sets overlap, and a locus counts once.
        once = pl.struct(
            "method", pl.col("query").str.replace(r" \([^(]*\)$", "")
        ).is_first_distinct()
        tested = [name for name in names if name != self.provenance["train"]] or names.to_list()
        pooled = self.where(pl.col("set").is_in(tested)).where(once)
        obscure = pooled.where(pl.col("papers") <= pl.col("papers").quantile(1 / 3))
        return parts | {"pooled": pooled, "least studied third": obscure}

    @cached_property
    def by_set(self) -> pl.DataFrame:
        """For each of `sets` and each method, how right and how calibrated its first choice is."""
        tables = [
            metrics.first_choices(part.ranks).select(pl.lit(name).alias("set"), pl.all())
            for name, part in self.sets.items()
        ]
        return pl.concat(tables) if tables else pl.DataFrame()

    def intervals(self, *names: str) -> pl.DataFrame:
        """Means with 95% bootstrap intervals over diseases, for some metrics or all."""
        chosen = names or self._per_target.columns[2:]
        return pl.concat(self._tested(statistics.intervals, name) for name in chosen)

    def pairs(self, metric: str | None = None) -> pl.DataFrame:
        """Paired bootstrap differences and Wilcoxon-Holm tests of every two methods."""
        return self._tested(statistics.pairs, metric)

    def friedman(self, metric: str | None = None) -> pl.DataFrame:
        """Mean ranks and Friedman's test."""
        return self._tested(statistics.friedman, metric)

    def roc(self) -> pl.DataFrame:
        """Pooled ROC curves."""
        return metrics.roc(self.ranks)

    def _tested(self, test: Callable[..., pl.DataFrame], metric: str | None) -> pl.DataFrame:
        """Tables, plots and the report each ask for the same few."""
        metric = metric or self.headline
        return self.cached((test, metric), lambda: test(self.by_query, metric))

    @cached_property
    def _per_target(self) -> pl.DataFrame:
        return metrics.per_target(self.ranks, self.among)

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary._repr_html_()
