"""The trust check: do the seeds recover each other, better than paper counts do?"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from genehunch.errors import listing
from genehunch.knowledge.base import Knowledge
from genehunch.methods.base import Query, SelfChecker
from genehunch.ranking.equals import equals, study_effort
from genehunch.ranking.order import ranks_among

FEWEST = 3
LEVEL = 0.01
MISFIT = 0.25
"""A seed that the others do not place in this top share of the genome does not fit."""


@dataclass(frozen=True, eq=False)
class Trust:
    """How well the seeds hang together.

    Attributes
    ----------
    seeds
        `gene`; its genome-wide `rank` from the other seeds alone; `baseline_rank`, by how well
        studied it is; and whether it `fits`. Empty with too few seeds.
    p_value
        The chance that equally well studied genes would be recovered as well.
    """

    verdict: Literal["pass", "fail", "unknown"]
    sentence: str
    seeds: pl.DataFrame
    p_value: float | None = None


def check(knowledge: Knowledge, scorer: SelfChecker, query: Query) -> Trust:
    """Rank each seed from the others, and compare it with genes that are as well studied."""
    count = len(query.genes)
    if count < FEWEST:
        sentence = f"Cannot tell how far to trust this: the check needs at least {FEWEST} seeds."
        return Trust("unknown", sentence, pl.DataFrame())
    scores, studied = scorer.left_out(query), study_effort(knowledge.evidence)
    left_out = scores[query.genes]
    others = np.ones(len(scores), bool)
    others[query.genes] = False
    ranks = ranks_among(left_out, scores[others])
    baseline = ranks_among(studied[query.genes], studied[others])
    near = equals(knowledge.evidence, query.genes)
    rivals = others[near] & (np.diff(near, prepend=-1) != 0)
    beaten = (rivals & (scores[near] >= left_out[:, None])).sum(axis=1)
    surprise = -np.log((beaten + 1) / (rivals.sum(axis=1) + 1)).sum()
    # Fisher's method at half strength, since two similar seeds each vouch for the other.
    p_value = chi_squared_tail(surprise, count)
    fits = ranks <= MISFIT * len(scores)
    table = pl.DataFrame(
        {
            "gene": knowledge.genes.table["symbol"][query.genes],
            "rank": ranks,
            "baseline_rank": baseline,
            "fits": fits,
        }
    ).sort("rank", "gene")
    figures = (
        f"left out in turn, the {count:,} seeds come back at a median rank of "
        f"{np.median(ranks):,.0f} of {len(scores):,}, against {np.median(baseline):,.0f} by how "
        "well studied they are"
    )
    if p_value >= LEVEL:
        sentence = f"Do not rely on this ranking: {figures}, which unrelated genes could match."
        return Trust("fail", sentence, table, p_value)
    misfits = table.filter(~pl.col("fits"))["gene"].reverse()
    odd = f"; not fitting the rest: {listing(misfits)}" if len(misfits) else ""
    return Trust("pass", f"The seeds support this ranking: {figures}{odd}.", table, p_value)


def chi_squared_tail(value: float, degrees: int) -> float:
    """In closed form, since importing SciPy's would take a tenth of a whole command."""
    half, powers = max(value / 2, 1e-300), np.arange(degrees / 2 - 1, -0.1, -1).tolist()
    terms = (math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return sum(terms) + degrees % 2 * math.erfc(math.sqrt(half))
