"""The folder that an evaluation leaves."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from genehunch.evaluation.metrics import THRESHOLDS
from genehunch.evaluation.result import RANKS, RECORD, Evaluation
from genehunch.files import replacing
from genehunch.knowledge.base import Source
from genehunch.report.tables import write_json, write_table


def write_evaluation(result: Evaluation, folder: Path, sources: Sequence[Source] = ()) -> None:
    """Write the ranks, all that follows from them, and last of all the run's record.

    `sources` are credited in the report.
    """
    from genehunch.report import evaluation_html, evaluation_plots, figures

    tested = dict.fromkeys([result.headline, "auc", "mrr", *(f"auc_at_{k}" for k in THRESHOLDS)])
    tables = {
        RANKS: result.ranks,
        "summary.tsv": result.summary,
        **({"by-set.tsv": result.by_set} if result.sets else {"by-status.tsv": result.by_status}),
        "by-query.tsv": result.by_query,
        "intervals.tsv": result.intervals(),
        "pairs.tsv": pl.concat(map(result.pairs, tested)),
        "friedman.tsv": pl.concat(map(result.friedman, tested)),
    }
    (folder / RECORD).unlink(missing_ok=True)
    for name, table in tables.items():
        write_table([table], folder / name)
    for name, plot in evaluation_plots.PLOTS.items():
        figures.save(plot(result), folder / f"{name}.png", folder / f"{name}.svg")
    plots = {name: (folder / f"{name}.svg").read_bytes() for name in evaluation_plots.PLOTS}
    with replacing(folder / "report.html") as draft:
        draft.write_bytes(evaluation_html.report(result, plots, sources))
    record = {"among": result.among, "notes": result.notes, "provenance": result.provenance}
    write_json(record, folder / RECORD)
