import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import planted
import polars as pl
import pytest

import genehunch
from genehunch.knowledge.base import Source
from genehunch.report import evaluation_plots, figures, wording

SETS = {
    f"{name}-{half}": planted.symbols(genes[half::2])
    for name, genes in planted.MODULES.items()
    for half in (0, 1)
}
WORKED = genehunch.Evaluation(
    pl.DataFrame(
        {
            "method": ["_$good$"] * 3 + ["random"] * 3,
            "query": ["a", "a", "b"] * 2,
            "rank": [1, 8, 2.5, 50, 90, 20],
        },
        strict=False,
    ).with_columns(candidates=100, fold=0, retrospective=pl.col("method") != "random"),
    "interval",
)


def test_the_area_under_each_roc_curve_is_its_pooled_auc():
    lines = evaluation_plots.roc(WORKED).axes[0].lines[:2]
    areas = [np.diff(line.get_xdata()) @ line.get_ydata()[:-1] for line in lines]
    assert areas == pytest.approx([(99 + 92 + 97.5) / 297, (50 + 10 + 80) / 297])
    assert {line.get_drawstyle() for line in lines} == {"steps-post"}


def test_recall_weighs_diseases_alike():
    best = evaluation_plots.recall(WORKED).axes[0].lines[0]
    assert best.get_xydata().tolist() == [[1, 0], [1, 0.25], [2.5, 0.75], [8, 1], [100, 1]]


def test_mean_ranks_and_intervals_put_the_best_first():
    bars = evaluation_plots.mean_ranks(WORKED).axes[0].patches
    assert [bar.get_width() for bar in bars] == [1, 2]
    points = evaluation_plots.intervals(WORKED, "recall_at_5").axes[0].collections[-1]
    assert points.get_offsets().tolist() == [[0.75, 0], [0, 1]]


@pytest.mark.parametrize("name", evaluation_plots.PLOTS)
def test_every_plot_names_a_method_as_typed_and_marks_it_retrospective(name):
    drawing = figures.render(evaluation_plots.PLOTS[name](WORKED), ".svg")
    assert "_$good$ (retrospective)" in "".join(ElementTree.fromstring(drawing).itertext())


def test_an_evaluation_leaves_plots_and_a_report_of_its_own_figures(tmp_path):
    knowledge = replace(planted.knowledge(), sources=(Source("go", "The GO people", "2020"),))
    result = genehunch.evaluate(
        SETS, {"<b>walk": "rwr"}, folds=2, among="interval", data=knowledge, out=tmp_path, jobs=1
    )
    for name in ("roc", "recall", "mean-ranks", "intervals"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(tmp_path / f"{name}.svg").getroot().tag.endswith("svg")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    row = result.intervals("auc").row(0, named=True)
    assert "{mean:.3f}<small>{low:.3f} to {high:.3f}".format_map(row) in page
    assert "240 genes of 24 diseases" in page
    assert "&lt;b&gt;walk, that is rwr with restart = 0.7" in page
    assert "<b>walk" not in page
    assert "The GO people (2020)" in wording.evaluation_methods(result, knowledge.sources)


def against(wins, losses):
    ranks = [1] * wins + [90] * losses + [50] * (wins + losses)
    table = pl.DataFrame({"method": np.repeat(["a", "b"], wins + losses), "rank": ranks})
    table = table.with_columns(
        query=pl.int_range(pl.len()).over("method"), candidates=100, fold=0, retrospective=False
    )
    return genehunch.Evaluation(table, "interval")


@pytest.mark.parametrize(
    ("wins", "losses", "words"),
    [
        (5, 0, "too few diseases (5) to tell"),
        (6, 0, "is significant (Holm's p = 0.031)"),
        (6, 3, "is not significant"),
    ],
)
def test_one_sentence_says_which_method_is_best_and_how_sure_that_is(wins, losses, words):
    verdict = wording.verdict(against(wins, losses))
    assert verdict.startswith("a has the best AUC")
    assert words in verdict


@pytest.mark.parametrize("count", [1, 5])
def test_too_few_sets_show_no_interval_or_test_and_a_leak_is_in_the_paragraph(count, tmp_path):
    base, weights = planted.knowledge(), tmp_path / "weights.npz"
    genehunch.train(base, out=weights, options={"episodes": 20, "epochs": 1})
    sets = dict(list(SETS.items())[:count])
    result = genehunch.evaluate(
        sets, options={"weights": str(weights)}, data=base, folds=2, out=tmp_path / "out", jobs=1
    )
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert f"too few diseases ({count})" in page
    assert not re.search(
        r"Wilcoxon|Friedman|\d to \d\.\d", page.split("<main>")[1].split("<script")[0]
    )
    assert "their figures are retrospective: hunch." in page
    assert "Use --retrain, or" in page
    assert (result.intervals()["low"].count() == 0) == (count == 1)
