"""A ranking as one HTML file, which works offline and prints well."""

from __future__ import annotations

from pathlib import Path

import polars as pl

from genehunch.files import replacing
from genehunch.ranking.result import Ranking
from genehunch.report import view
from genehunch.report.templating import document

ALL_EXPLAINED, EXPLAINED = 700, 50
"""A list up to the first length has every gene's evidence in the file. A longer one has that of so
many genes of each status, published with a seed or not. Every gene has its reasons."""
OPEN = 10
"""How many genes have their evidence laid out and printed, and how many loci their plot."""
PLOTTED = 2000
"""How many loci of a GWAS have their plot in the file, the surest first."""


def write_ranking(ranking: Ranking, path: Path) -> None:
    """Write the report."""
    with replacing(path) as draft:
        draft.write_bytes(report(ranking))


def report(ranking: Ranking) -> bytes:
    """The report's contents."""
    table, loci = ranking.table, []
    best = pl.int_range(pl.len()).over("status", "linked") < EXPLAINED
    listed = table["status", "linked"].with_columns(ranking.indices, best=False)
    if ranking.loci is not None:
        loci = ranking.loci["probability"].arg_sort(descending=True, nulls_last=True).to_list()
        first = table["locus"].is_first_distinct()
        listed = listed.with_columns(best=first & (first.cum_sum() <= ALL_EXPLAINED))
    listed = listed.unique("index", keep="first", maintain_order=True)
    held = listed.filter(best | pl.col("best") | (len(listed) <= ALL_EXPLAINED))
    # A few known genes among the candidates are the likeliest answer; many are just the seeds.
    is_seed = (pl.col("status") == "known") & (pl.int_range(pl.len()).over("status") >= OPEN // 3)
    values = view.overview(ranking, ranking.with_reasons()) | {
        "cases": view.cases(ranking, held["index"].to_list()),
        "laid_out": set(held.filter(~is_seed)["index"].head(OPEN)),
        "plotted": view.locus_cases(ranking, sorted(loci[:PLOTTED])),
        "plots_laid_out": loci[:OPEN],
    }
    return document("report/templates/report.html", ("ranking.js", "report.js"), values)
