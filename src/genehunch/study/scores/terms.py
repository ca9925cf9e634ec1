"""A term for each table of scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import InputError, about, listing
from genehunch.formats.kinds import check_field
from genehunch.formats.scores import Measure, ScoreTable, as_scores
from genehunch.formats.source import Pasted, stem_of
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Floats, Indices
from genehunch.query.lists import as_gene_list, read_list_cells
from genehunch.query.names import look_up, symbols
from genehunch.study.base import Term
from genehunch.study.scores import weighing

_NAMED = 10
"""A table may score every gene, so its notes name only a few."""
_FACTORS = (Measure.BAYES, Measure.LOG_BAYES, Measure.LOG10_BAYES)


@about("scores")
def score_terms(genes: Genes, sources: Sequence[Any]) -> list[Term]:
    """Read and weigh each table. They are taken to be independent studies."""
    terms: list[Term] = []
    for given in sources:
        if isinstance(given, Mapping):
            raise InputError(
                "A mapping does not say what its numbers are. Give `scores=` a data frame with "
                "columns such as `gene` and `p`."
            )
        given = Pasted(given) if isinstance(given, str) and "\n" in given else given
        is_file = isinstance(given, str | Path) and not isinstance(given, Pasted)
        stem = stem_of(given) if is_file else "scores"
        taken = any(term.name == stem for term in terms)
        term = _term(
            genes, read_scores(genes, given), f"{stem} {len(terms) + 1}" if taken else stem
        )
        if twin := next((t for t in terms if np.array_equal(t.values, term.values)), None):
            raise InputError(f"The scores of {twin.name} were given twice. Give them once.")
        terms.append(term)
    return terms


def read_scores(genes: Genes, given: Any) -> ScoreTable:
    """Read a file, `Pasted` text or a data frame."""
    check_field(given, "scores")
    return as_scores(as_gene_list(genes, read_list_cells(genes, given)))


def _term(genes: Genes, table: ScoreTable, name: str) -> Term:
    found, notes = look_up(genes, table.names, table.origin, most=_NAMED)
    index, numbers = found.drop_nulls().to_numpy(), table.values.filter(found.is_not_null())
    scored, group, rows = np.unique(index, return_inverse=True, return_counts=True)
    if table.measure in (Measure.POPS, Measure.SCORE):
        merit = weighing.nudges(numbers.to_numpy(), table.measure)
        weighed: Floats = np.bincount(group, merit) / rows
        how = "They weigh little"
    else:
        merit = weighing.log_bayes_factors(numbers.to_numpy(), table.measure, genes.size)
        # The mean of a gene's Bayes factors pays for its several tests.
        factors = np.log(np.bincount(group, np.exp(merit) / rows[group]))
        weighed, how = _tested(table, factors, scored, genes.size)
    values = np.zeros(genes.table.height)
    values[scored] = weighed
    best = np.lexsort((merit, group))[rows.cumsum() - 1]
    shown = pl.Series(dtype=pl.Float64).clear(len(values)).scatter(scored, numbers.gather(best))

    def facts(gene: int) -> str:
        if shown[gene] is None:
            return f"not scored in {table.origin}"
        return f"{table.column} = {shown[gene]:.3g} in {table.origin}"

    if repeated := np.count_nonzero(rows > 1):
        notes.append(
            f"{repeated:,} gene(s) have several rows in {table.origin}. Their evidence was "
            "averaged, and the best row is shown."
        )
    strong = genes.size + np.flatnonzero(values[genes.size :] > 3)
    if len(strong):
        names = symbols(genes, strong[np.argsort(-values[strong], kind="stable")])
        notes.append(
            f"These score highly in {table.origin}, but are listed only as candidates or in a "
            f"region, since the knowledge base does not rank them: {listing(names)}."
        )
    method = (
        f"The column {table.column!r} of {table.origin} was read as {table.measure.value}, for "
        f"{len(scored):,} gene(s). {how}, and add from {weighed.min():+.1f} to "
        f"{weighed.max():+.1f} to the log odds. A gene without a score is neutral."
    )
    columns = {f"{name}_{table.column}": shown}
    return Term(name, values, facts, method=method, notes=(*table.notes, *notes), columns=columns)


def _tested(table: ScoreTable, factors: Floats, scored: Indices, size: int) -> tuple[Floats, str]:
    count = weighing.hits(factors[scored < size], size)
    # A Bayes factor already allows for a cause that shows no signal.
    power = 1 if table.measure in _FACTORS else weighing.power_of(table.design, count)
    bystanders = weighing.bystander_share(table.design, count, size)
    how = f"They were weighed as {table.design.value} with {count:,} hit(s)"
    return weighing.log_ratios(factors, power=power, bystanders=bystanders), how
