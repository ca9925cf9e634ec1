"""Intervals and tests. The disease is the unit throughout, and methods are always paired."""

from itertools import combinations

import numpy as np
import polars as pl

from genehunch.knowledge.layers import Floats

RESAMPLES, LEVEL = 2000, 0.05


def grid(by_query: pl.DataFrame, metric: str) -> tuple[list[str], Floats]:
    """The methods, and their values as diseases x methods."""
    wide = by_query.pivot("method", index="query", values=metric).sort("query").drop("query")
    return wide.columns, wide.to_numpy()


def resampled_means(values: Floats, seed: int = 0) -> Floats:
    """Column means of `RESAMPLES` bootstrap draws of the rows, the same for every column."""
    count = len(values)
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return draws @ values / count


def intervals(by_query: pl.DataFrame, metric: str) -> pl.DataFrame:
    """Each method's mean, with its 95% percentile interval."""
    methods, values = grid(by_query, metric)
    low, high = np.percentile(resampled_means(values), [2.5, 97.5], axis=0)
    table = pl.DataFrame(
        {"method": methods, "metric": metric, "mean": values.mean(axis=0), "low": low, "high": high}
    )
    return _unless_alone(table, len(values))


def _unless_alone(table: pl.DataFrame, count: int) -> pl.DataFrame:
    """One disease shows no spread, which is not the same as none."""
    return table.with_columns(pl.when(count > 1).then(pl.col("low", "high")))


def pairs(by_query: pl.DataFrame, metric: str) -> pl.DataFrame:
    """Every two methods: their difference with its interval, and Wilcoxon's test with Holm's."""
    from scipy.stats import wilcoxon

    methods, values = grid(by_query, metric)
    draws = resampled_means(values)
    rows = []
    for one, other in combinations(range(len(methods)), 2):
        # Rounding keeps float noise from splitting ties, as SciPy's documentation advises.
        gaps = np.round(values[:, one] - values[:, other], 12)
        low, high = np.percentile(draws[:, one] - draws[:, other], [2.5, 97.5])
        # With ties among so few, SciPy would try every sign in turn, for seconds on end.
        way = "exact" if len(gaps) <= 13 else "auto"
        p_value = wilcoxon(gaps, method=way).pvalue if np.count_nonzero(gaps) > 1 else 1.0
        rows.append((methods[one], methods[other], metric, gaps.mean(), low, high, p_value))
    schema = dict.fromkeys(("method", "other", "metric"), pl.String()) | dict.fromkeys(
        ("difference", "low", "high", "p_value"), pl.Float64()
    )
    table = pl.DataFrame(rows, schema, orient="row")
    return _unless_alone(table, len(values)).with_columns(p_holm=holm(table["p_value"].to_numpy()))


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def friedman(by_query: pl.DataFrame, metric: str) -> pl.DataFrame:
    """Each method's mean rank within diseases (1 is best), beside Friedman's test of them all.

    The test corrects for ties. It is null with fewer than three methods, or only ties.
    """
    from scipy.stats import friedmanchisquare, rankdata

    methods, values = grid(by_query, metric)
    values = np.round(values, 12)
    testable = len(methods) >= 3 and np.ptp(values, axis=1).any()
    statistic, p_value = friedmanchisquare(*values.T) if testable else (None, None)
    ranks = rankdata(-values, axis=1).mean(axis=0)
    table = pl.DataFrame({"method": methods, "metric": metric, "mean_rank": ranks})
    return table.with_columns(
        chi_squared=pl.lit(statistic, pl.Float64), p_value=pl.lit(p_value, pl.Float64)
    ).sort("mean_rank", maintain_order=True)
