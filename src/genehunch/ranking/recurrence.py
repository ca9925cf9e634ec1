"""The genes new to disease that several families with like phenotypes point to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats, Mask
from genehunch.query.phenotypes import phenotypes_of

TELLING = 0.002
"""The probability from which a family points to a gene."""
ALIKE = 0.2
"""The likeness from which two patients are alike."""
COLUMNS = ("family", "gene", "probability", "inheritance")
_SHARED = 5
_TEXTS = pl.List(pl.String)
_SCHEMA: dict[str, Any] = {
    "gene": pl.String,
    "count": pl.Int64,
    "families": _TEXTS,
    "expected": pl.Float64,
    "inheritance": _TEXTS,
    "likeness": pl.Float64,
    "shared_phenotypes": _TEXTS,
}


def pointers(table: pl.DataFrame) -> pl.DataFrame:
    """The few rows of a ranking that could recur."""
    rows = table.filter(pl.col("probability") >= TELLING, status="new").select(COLUMNS)
    # Slices of text would keep the whole ranking in memory.
    return rows.unique(["family", "gene"], keep="first").with_columns(pl.col(pl.String) + "")


def recurrent(
    knowledge: Knowledge, rows: pl.DataFrame, terms: Mapping[str, Sequence[str]]
) -> pl.DataFrame:
    """A row for each gene of two or more families, by the `expected` number that it explains.

    A family counts unless its patient's `terms` are unlike those of all the gene's others.
    """
    found = []
    for (gene,), hits in rows.filter(pl.len().over("gene") > 1).sort("family").group_by("gene"):
        described = [name for name in hits["family"] if name in terms]
        likeness, shared = None, list[str]()
        if len(described) > 1:
            alike, likeness, shared = _compared(knowledge, [terms[name] for name in described])
            hits = hits.filter(
                ~pl.col("family").is_in(pl.Series(described).filter(~alike).implode())
            )
        if hits.height > 1:
            families, modes = hits["family"].to_list(), hits["inheritance"].to_list()
            found.append(
                (gene, hits.height, families, hits["probability"].sum(), modes, likeness, shared)
            )
    table = pl.DataFrame(found, _SCHEMA, orient="row")
    return table.sort("expected", "gene", descending=[True, False])


def likenesses(knowledge: Knowledge, patients: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    """Patients x patients: the cosine of their terms and all above, rare ones counting more.

    Also patients x terms: the weight of each that they have.
    """
    phenotypes = phenotypes_of(knowledge)
    ontology = phenotypes.ontology
    information = np.log(
        len(phenotypes.profiles) / ontology.table["diseases"].to_numpy().clip(min=1)
    )
    vectors = np.zeros((len(patients), len(ontology)), np.float32)
    for vector, ids in zip(vectors, patients, strict=True):
        above = ontology.ancestors(ontology.numbers(pl.Series(ids))).indices
        vector[above] = np.sqrt(information[above].clip(min=0))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    return unit @ unit.T, vectors


def _compared(
    knowledge: Knowledge, patients: Sequence[Sequence[str]]
) -> tuple[Mask, float | None, list[str]]:
    """Who is like another, how alike they are on average, and the rarest terms that most share."""
    cosines, vectors = likenesses(knowledge, patients)
    np.fill_diagonal(cosines, 0)
    alike = cosines.max(axis=1) >= ALIKE
    if not (count := alike.sum()):
        return alike, None, []
    ontology = phenotypes_of(knowledge).ontology
    common = np.flatnonzero((vectors[alike] > 0).sum(axis=0) > max(1, count / 2))
    common = common[ontology.ancestors(common).sum(axis=0)[common] == 1]
    best = common[np.argsort(-vectors.max(axis=0)[common], kind="stable")[:_SHARED]]
    mean = cosines[np.ix_(alike, alike)].sum() / (count * (count - 1))
    return alike, round(float(mean), 3), ontology.table["name"][best].to_list()
