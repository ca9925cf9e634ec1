from dataclasses import dataclass, replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import planted
import polars as pl
import pytest
from matplotlib.image import imread

import genehunch
from genehunch.knowledge.genes import Genes
from genehunch.report import plots
from genehunch.report.drawing import LETTER, Words, svg
from genehunch.report.positions import has_positions, panels

KNOWLEDGE = planted.knowledge()


@dataclass(frozen=True)
class Descending(genehunch.Method):
    """Ranks G000 first, G001 second and so on, but G004 and G005 tie."""

    name = "descending"

    def fit(self, evidence, associations, rng):
        return self

    def score(self, queries):
        scores = -np.arange(planted.SIZE, dtype=float)
        scores[5] = scores[4]
        return np.tile(scores, (len(queries), 1))


def ranked(data=KNOWLEDGE, **options):
    # Without diseases, no gene's status moves it.
    return genehunch.rank(["G002"], method=Descending(), data=replace(data, labels=None), **options)


def test_height_is_the_rank_in_the_genome_with_known_genes_aside():
    (panel,) = panels(ranked(region="1:10,001-65,000"))
    assert panel.genes["gene"].to_list() == ["G002", "G001", "G003", "G004", "G005", "G006"]
    assert panel.genes["genome_rank"][1:].to_list() == [2, 3, 4.5, 4.5, 6]
    assert panel.genes["x"][0] == pytest.approx(0.0225005)


def test_each_region_has_a_panel_and_a_gene_may_be_in_two():
    parts = panels(ranked(region=["1:1-25,000", "1:20,001-35,000", "2:1-5,000"]))
    genes = [sorted(panel.genes["gene"]) for panel in parts]
    assert genes == [["G000", "G001", "G002"], ["G002", "G003"], ["G200"]]


def test_chromosomes_follow_each_other_on_the_genome():
    (panel,) = panels(ranked())
    x = dict(panel.genes["gene", "x"].iter_rows())
    assert x["G200"] - x["G000"] == pytest.approx(1.995)
    assert list(panel.ticks) == ["1", "2"]


def test_many_regions_share_the_genome_and_one_chromosome_does_not_need_it():
    many = [f"{1 + k % 2}:{50_000 * k + 1}-{50_000 * k + 20_000}" for k in range(8)]
    assert [bool(panel.ticks) for panel in panels(ranked(region=many))] == [True]
    (panel,) = panels(ranked(candidates=["G300", "G210"]))
    assert "chromosome 2" in panel.axis


@pytest.mark.parametrize("region", [(), "1:1-900,000"])
def test_every_top_gene_is_named_and_no_names_overlap(region):
    ranking = ranked(region=region)
    (drawing,) = plots.locus(ranking)
    names = [m for m in drawing.marks if isinstance(m, Words) and m.gene is not None]
    assert {name.text for name in names} == set(ranking.table["gene"].head(plots.NAMED + 1))
    for one, other in combinations(names, 2):
        assert abs(one.x - other.x) >= 4 * LETTER or abs(one.y - other.y) >= 11


def test_files_are_repeatable_and_leave_the_users_settings_alone(tmp_path):
    before, ranking = dict(matplotlib.rcParams.copy()), ranked(region="1:1-100,000")
    for name in ("a.svg", "b.SVG", "a.png"):
        genehunch.save(ranking, tmp_path / name)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.SVG").read_bytes()
    assert imread(tmp_path / "a.png").shape[1] == 1600
    assert matplotlib.rcParams["svg.fonttype"] == before["svg.fonttype"] != "none"


def test_a_users_label_stays_text(tmp_path):
    bed = tmp_path / "loci.bed"
    bed.write_text("1\t0\t50000\t$x^$<b>日本\x07\n", encoding="utf-8")
    drawing = svg(plots.locus(ranked(candidates=bed)))
    assert "$x^$<b>日本\ufffd" in ElementTree.fromstring(drawing).itertext()


def test_without_positions_there_is_a_report_but_no_plot(tmp_path):
    genes = Genes.from_table(pl.DataFrame({"symbol": planted.symbols(range(planted.SIZE))}))
    ranking = ranked(replace(KNOWLEDGE, genes=genes))
    assert not has_positions(ranking)
    with pytest.raises(genehunch.InputError, match="No candidate has a position"):
        genehunch.save(ranking, tmp_path / "locus.svg")
    genehunch.save(ranking, tmp_path / "report.html")
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    assert "Locus plot" not in (tmp_path / "report.html").read_text(encoding="utf-8")
