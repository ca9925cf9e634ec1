"""Catches labels that reach a method by another way than the evaluation's own."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from genehunch.evaluation.splits import Trial
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Mask
from genehunch.methods.base import Method, query_checksum


def as_associations(pairs: dict[str, list[str]], genes: Genes) -> Associations:
    """The pairs that stored weights carry, on this gene index."""
    schema = pl.Schema({"disease": pl.String(), "gene": pl.List(pl.String)})
    table = pl.DataFrame([list(pairs), list(pairs.values())], schema, orient="col").explode("gene")
    table = table.with_columns(genes.indices(table["gene"])).drop_nulls()
    sets = table.group_by("disease", maintain_order=True).agg("index")
    return Associations.from_sets(dict(sets.iter_rows()), genes.size)


def seen_anywhere(labels: Associations, trials: Sequence[Trial]) -> int:
    """How many targets have any label. Cross-validation hides a gene from every disease."""
    labelled = labels.matrix.sum(axis=0) > 0
    return sum(int(labelled[trial.targets].sum()) for trial in trials)


def seen_for_disease(labels: Associations, trials: Sequence[Trial]) -> int:
    """How many targets are already labelled with their own disease.

    A query named in a vocabulary of the labels, such as `ORPHA:84`, is looked up by name. For
    any other, a disease that holds both the target and a seed may be the same disease. A target
    that is `filed` counts in either case.
    """
    if not labels:
        return 0
    vocabularies = set(map(_prefix, labels.diseases)) - {""}
    seen = 0
    for trial in trials:
        name = trial.query.name
        if _prefix(name) in vocabularies:
            known = labels.sets.get(name, np.empty(0, int))
        else:
            known = labels.matrix[np.unique(labels.by_gene[trial.query.genes].indices)].indices
        seen += int((np.isin(trial.targets, known) | filed(labels, trial)).sum())
    return seen


def filed(labels: Associations, trial: Trial) -> Mask:
    """Which targets are in a set that holds all of the seeds, such as a wider group of diseases."""
    seeds = trial.query.genes
    holding = np.bincount(labels.by_gene[seeds].indices, minlength=len(labels)) == len(seeds)
    return np.isin(trial.targets, labels.matrix[np.flatnonzero(holding)].indices)


def fitted_on(method: Method, base: str, trials: Sequence[Trial]) -> int:
    """How many targets are those of queries that the method's coefficients were fitted on."""
    fitted = method.fitted_queries()
    return sum(len(t.targets) for t in trials if query_checksum(base, t.query.name) in fitted)


def _prefix(name: str) -> str:
    return name.partition(":")[0] if ":" in name else ""
