from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import planted
import polars as pl
import pytest

import genehunch
from genehunch.cli import main
from genehunch.study.loci import nearness
from genehunch.study.loci.term import fitted

WEIGHTS = fitted()["weights"]
WORLD = planted.knowledge()
MODULE = planted.MODULES["disease-0"]


def lead(gene, offset=100):
    return f"{1 + gene // 200}:{gene % 200 * 10_000 + offset}"


def rank(loci, **options):
    return genehunch.rank(loci=loci, **{"data": WORLD, "window": "20kb"} | options)


def term(ranking, gene, name):
    return ranking.explain(gene).terms.filter(term=name)["log_odds"].item()


def odds(body, start):
    return ((body + 1e3) / 101e3) ** WEIGHTS["body"] * ((start + 1e3) / 101e3) ** WEIGHTS["start"]


def with_exon(reverse):
    """G010 spans 100,001 to 105,000, and has one exon, from 101,001 to 101,100."""
    exon = {"index": [10], "start": [101_001], "length": [100], "before": [False], "after": [True]}
    table = pl.DataFrame(exon | {"reverse": [reverse]}).cast({pl.Int64: pl.Int32})
    return replace(WORLD, tables={"exons-GRCh38": table.clone})


@pytest.mark.parametrize(("reverse", "start"), [(False, 6_999), (True, 2_000)])
def test_distance_to_the_start_follows_the_strand(reverse, start):
    ranking = rank("1:107000", data=with_exon(reverse))
    assert term(ranking, "G010", "locus") == pytest.approx(np.log(odds(2_000, start)))
    assert ranking.table.filter(gene="G010")["distance", "nearest"].row(0) == (2_000, True)


@pytest.mark.parametrize(
    ("place", "coding"), [(101_000, 0), (101_001, 1), (101_102, 1), (101_103, 0)]
)
def test_a_credible_set_is_a_mean_in_which_a_coding_variant_counts_more(place, coding):
    ranking = rank(f"locus,chr,pos,pip\na,1,{place},0.2\na,1,107000,0.6\n", data=with_exon(False))
    mean = odds(0, place - 100_001) * nearness.CODING**coding / 4 + odds(2_000, 6_999) * 3 / 4
    assert term(ranking, "G010", "locus") == pytest.approx(np.log(mean))


def test_the_other_loci_find_a_modules_gene_past_a_nearer_one():
    others, asked = [lead(gene) for gene in MODULE[MODULE < 200]], MODULE[MODULE > 200][:-1]
    beside = [lead(gene + 1, -2_000) for gene in asked]
    alone, helped = (rank(loci).loci.filter(chromosome="2") for loci in (beside, others + beside))
    found = [table["gene"].is_in(planted.symbols(MODULE)).mean() for table in (alone, helped)]
    assert found[0] < 0.3 < 0.7 < found[1]


def test_a_locus_never_vouches_for_itself_or_its_chromosome():
    first, gene = [lead(gene) for gene in MODULE[MODULE < 200]], MODULE[-1]
    crowded = [*first, *(lead(gene) for gene in MODULE[MODULE >= 200])]
    values = [
        term(rank(loci), planted.symbols([gene])[0], "other loci")
        for loci in ([*first, lead(gene + 1)], crowded)
    ]
    assert values[0] == pytest.approx(values[1], 1e-5)
    assert values[0] > 0.1


def test_each_traits_loci_keep_to_themselves():
    rows = [("a", lead(gene)) for gene in MODULE[MODULE < 200]] + [("b", lead(MODULE[-1]))]
    ranking = rank(pl.DataFrame(rows, ["trait", "variant"], orient="row"))
    assert term(ranking, planted.symbols(MODULE)[-1], "other loci") == 0


def test_the_explanation_is_the_sum_at_a_genes_best_locus():
    ranking = rank("1:101000, 1:118000, 2:500", seeds=planted.symbols(MODULE[:5]))
    case, rows = ranking.explain("G010"), ranking.table.filter(gene="G010")
    assert rows["locus"].to_list() == ["1:101000", "1:118000"]
    assert case.terms["log_odds"].sum() == pytest.approx(rows["log_odds"][0]) == case.log_odds


def test_a_batch_ranks_loci_as_a_single_query_does():
    asked, seeds = {"loci": "1:101000, 2:118000", "data": WORLD}, planted.symbols(MODULE[:5])
    many, one = genehunch.rank_sets({"a": seeds}, **asked), genehunch.rank(seeds, **asked)
    assert many.table["gene", "probability"].equals(one.table["gene", "probability"])


def test_a_catalogued_hit_does_not_vouch_for_itself():
    everywhere = genehunch.rank(disease="Crohn disease", candidates="IL23R,ATG16L1").seeds.table
    hit = everywhere.filter(pl.col("source").str.starts_with("GWAS"))["index"][0]
    place = genehunch.load().genes.positions("GRCh38").row(hit, named=True)
    ranking = genehunch.rank(
        loci=f"{place['chromosome']}:{place['start']}", disease="Crohn disease"
    )
    assert hit not in ranking.query.genes
    assert len(ranking.query.genes) > 20


@pytest.mark.parametrize("field", ["disease", "phenotypes"])
@pytest.mark.parametrize(
    ("trait", "genes"),
    [
        ("height", "ACAN SHOX"),
        ("LDL cholesterol", "LDLR APOB PCSK9"),
        ("Serum LDL-C levels", "LDLR"),
        ("BMI", "MC4R LEP"),
        ("urate", "SLC2A9"),
        ("platelet count", "THPO MPL"),
    ],
)
def test_a_measured_trait_finds_its_mendelian_genes(field, trait, genes):
    ranking = genehunch.rank(loci="19:11091630", **{field: trait})
    seeds = ranking.knowledge.genes.table["symbol"][ranking.query.genes]
    assert set(genes.split()) <= set(seeds)


def test_the_terminal_and_the_plot_have_every_locus(tmp_path, capsys):
    loci = ", ".join(f"{k}:30000000" for k in range(1, 23)) + ", X:49250000"
    assert main(["rank", "--loci", loci, "--out", str(tmp_path / "loci.svg")]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 1 + 23
    assert len(ElementTree.parse(tmp_path / "loci.svg").findall("{*}g")) == 23
