"""Accuracy, derived from a table of ranks alone."""

import polars as pl

THRESHOLDS = (5, 10)
CUTOFFS = (1, 5, 10, 100)
_RANK, _DECOYS = pl.col("rank"), pl.col("candidates") - 1


def per_target(ranks: pl.DataFrame, among: str) -> pl.DataFrame:
    """`method`, `query` and each metric, for every ranked target.

    With rank r among n candidates, and a threshold k:

    - `auc` is (n - r) / (n - 1), and `mrr` is 1 / r.
    - `auc_at_k` is the truncated area max(0, k + 1 - r) / k.
    - `balanced_at_k` is the mean of sensitivity and specificity at k.
    - `recall_at_k` is whether r <= k. A list has one target, so precision is recall / k.
    - `average_precision` restores the targets that were hidden together to one genome-wide list.
    """
    together = ["method", "query", "fold"]
    place = _RANK.rank("ordinal").over(together) if among == "genome" else pl.lit(1)
    metrics = {
        "auc": ((pl.col("candidates") - _RANK) / _DECOYS).fill_nan(1),
        "mrr": 1 / _RANK,
        "average_precision": place / (_RANK + place - 1),
    }
    metrics |= {f"recall_at_{k}": (k >= _RANK).cast(pl.Float64) for k in CUTOFFS}
    for k in THRESHOLDS:
        hit = metrics[f"recall_at_{k}"]
        specificity = 1 - ((k - hit) / _DECOYS).clip(upper_bound=1)
        metrics |= {
            f"auc_at_{k}": (k + 1 - _RANK).clip(lower_bound=0) / k,
            f"balanced_at_{k}": (hit + specificity) / 2,
            f"precision_at_{k}": hit / k,
            f"f1_at_{k}": 2 * hit / (k + 1),
        }
    return ranks.select("method", "query", **metrics)


def roc(ranks: pl.DataFrame) -> pl.DataFrame:
    """Each method's pooled ROC curve: `method`, `false_positive_rate` and `sensitivity`."""
    points = ranks.select("method", false_positive_rate=(_RANK - 1) / _DECOYS)
    rate = pl.col("false_positive_rate")
    points = points.with_columns(sensitivity=(rate.rank("max") / pl.len()).over("method"))
    return points.unique().sort("method", rate)


def first_choices(ranks: pl.DataFrame) -> pl.DataFrame:
    """For each method, from the probability that it `stated` for each list's first gene.

    - `first` is the share of lists in which that gene is right.
    - `recall_at_75_precision` is the most that can be found by taking the surest choices, while
      three quarters of those taken are right.
    - `calibration_error` is the mean gap between stated and right, over ten bins.
    """
    right, stated = (_RANK == 1).cast(pl.Float64), pl.col("stated")
    found = right.sort_by(stated, descending=True, maintain_order=True).cum_sum()
    precise = found / pl.int_range(1, pl.len() + 1) >= 0.75
    bins = (stated * 10).floor().clip(upper_bound=9)
    return (
        ranks.with_columns(gap=(stated - right).mean().over("method", bins).abs())
        .group_by("method", maintain_order=True)
        .agg(
            loci=pl.len(),
            first=right.mean(),
            recall_at_75_precision=(found * precise).max() / pl.len(),
            calibration_error=pl.mean("gap"),
        )
    )
