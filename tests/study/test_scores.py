import math

import numpy as np
import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, false_discovery_control, norm

import genehunch
from genehunch.errors import InputError
from genehunch.formats.scores import Design, Measure
from genehunch.formats.source import Pasted
from genehunch.study.scores import Scores, weighing
from genehunch.study.scores.terms import read_scores

HUMAN = genehunch.load()
SYMBOLS = HUMAN.genes.table["symbol"][: HUMAN.genes.size]
FANCONI = {"disease": "Fanconi anemia", "region": "chr16:2,000,000-6,000,000"}


def term(table):
    return Scores(table).terms(HUMAN)[0]


def value(table, gene="SLX4"):
    return term(table).values[SYMBOLS.index_of(gene)]


def genome(**columns):
    return pl.DataFrame({"gene": SYMBOLS, **columns})


def uniform(**hits):
    values = np.random.default_rng(0).random(len(SYMBOLS))
    values[[SYMBOLS.index_of(gene) for gene in hits]] = list(hits.values())
    return genome(p=values)


@pytest.mark.parametrize(
    ("header", "row", "column", "measure", "design"),
    [
        ("gene,p", "0.1", "p", "P", "ASSOCIATION"),
        ("gene,pLI,Burden P-value", "1,0.1", "Burden P-value", "P", "ASSOCIATION"),
        ("gene,Pvalue_SKAT,Pvalue,q", "0.3,0.1,1", "Pvalue", "P", "ASSOCIATION"),
        ("gene,FDR", "0.1", "FDR", "ADJUSTED_P", "ASSOCIATION"),
        ("gene,-log10(p)", "0.1", "-log10(p)", "LOG_P", "ASSOCIATION"),
        ("gene,z-score", "0.1", "z-score", "Z", "ASSOCIATION"),
        ("gene,qval,BF", "1,0.1", "BF", "BAYES", "ASSOCIATION"),
        ("gene,log10_BF", "0.1", "log10_BF", "LOG10_BAYES", "ASSOCIATION"),
        ("gene,logBF", "0.1", "logBF", "LOG_BAYES", "ASSOCIATION"),
        ("gene,score", "0.1", "score", "SCORE", "ASSOCIATION"),
        ("gene,log2FC", "0.1", "log2FC", "LOG_FOLD", "EXPRESSION"),
        ("gene,Fold change", "0.1", "Fold change", "FOLD", "EXPRESSION"),
        ("baseMean,log2FoldChange,pvalue,padj", "9,2,0.1,1", "pvalue", "P", "EXPRESSION"),
        ('"",logFC,logCPM,F,PValue,FDR', "2,5,3,0.1,1", "PValue", "P", "EXPRESSION"),
        ("gene,logFC,adj.P.Val,P.Value,B", "2,1,0.1,3", "P.Value", "P", "EXPRESSION"),
        ("gene,p_val_adj,avg_log2FC,p_val", "1,2,0.1", "p_val", "P", "EXPRESSION"),
        ("GENE,CHR,NSNPS,ZSTAT,P", "16,9,1.2,0.1", "P", "P", "GWAS"),
        ("GENE,NSNPS,ZSTAT,P_MULTI,P_SNPWISE_MEAN", "9,1,0.1,1", "P_MULTI", "P", "GWAS"),
        ("ENSGID,PoPS_Score,Y", "0.1,3", "PoPS_Score", "POPS", "GWAS"),
    ],
)
def test_the_heading_says_what_is_read(header, row, column, measure, design):
    read = read_scores_of(f"{header}\nENSG00000188827,{row}\nENSG00000141510,{row}\n")
    assert (read.column, read.measure, read.design) == (column, Measure[measure], Design[design])
    assert read.values.to_list() == [0.1, 0.1]


def read_scores_of(text):
    return read_scores(HUMAN.genes, Pasted(text))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("gene,LOEUF\nSLX4,0.1\n", "not clear what 'LOEUF'"),
        ("SLX4,0.1\nTP53,0.2\n", "no headed column"),
        ("gene,p_lof,p_missense\nSLX4,0.1,0.2\n", "several columns of p-values"),
        ("gene,p\nSLX4,0.1\nTP53,7\n", "Line 3 .* outside 0 to 1"),
        ("gene,p\nSLX4,0.1\nTP53,low\n", "Line 3 .* no plain number"),
        ("gene,p\nSLX4,NA\n", "has no number"),
        ("gene,BF\nSLX4,-2\n", "negative Bayes factor"),
        ("gene,FC\nSLX4,-0.4\n", "can only be a logarithm"),
        ({"SLX4": 0.1}, "data frame"),
        (["gene,p\nSLX4,0.1"] * 2, "given twice"),
    ],
)
def test_unclear_numbers_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        term(table)


@pytest.mark.parametrize(("p", "power"), [(0.9, 0.05), (0.05, 0.05), (1e-4, 0.05), (1e-12, 0.2)])
def test_a_p_value_is_weighed_by_its_density(p, power):
    ratio = 1 - power + power * beta.pdf(p, 0.1, 1)
    assert value(f"gene,p\nSLX4,{p}") == pytest.approx(math.log(ratio))


def test_one_result_weighs_the_same_in_any_form():
    forms = {"p": 1e-9, "log10p": 9, "log10 p": -9, "z": -norm.isf(5e-10), "P-value": "< 1e-9"}
    values = [value(f"gene,{heading}\nSLX4,{number}") for heading, number in forms.items()]
    assert values == pytest.approx([values[0]] * len(forms))
    forms = {"BF": 100, "log10BF": 2, "lnBF": math.log(100)}
    values = [value(f"gene,{heading}\nSLX4,{number}") for heading, number in forms.items()]
    assert values == pytest.approx([math.log(100)] * 3)
    forms = {"FC": 0.125, "fold change": -8, "log2FC": 3}
    values = [value(f"gene,{heading}\nSLX4,{number}") for heading, number in forms.items()]
    assert values == pytest.approx([values[0]] * 3)


def test_an_adjustment_is_undone():
    raw = uniform(SLX4=1e-12, TP53=1e-9)
    adjusted = genome(padj=false_discovery_control(raw["p"]))
    assert value(adjusted) == pytest.approx(value(raw), abs=0.01)


def test_a_gene_without_a_score_is_neutral():
    table = "gene,p\nSLX4,1e-9\nTP53,NA\n"
    assert np.count_nonzero(term(table).values) == 1
    assert "not scored" in term(table).facts(SYMBOLS.index_of("TP53"))


def test_several_tests_of_a_gene_are_paid_for():
    table = "gene,mask,p\nSLX4,a,1\nSLX4,b,1e-12\n"
    assert value(table) == pytest.approx(value("gene,p\nSLX4,1e-12") - math.log(2))
    assert "p = 1e-12" in term(table).facts(SYMBOLS.index_of("SLX4"))


def test_the_rows_that_a_file_kept_do_not_matter():
    whole = uniform(SLX4=1e-12, TP53=1e-30, TTN=1e-8).with_columns(NSNPS=9, ZSTAT=1)
    best = whole.sort("p").head(100)
    assert value(best) == value(whole)
    seeds = (genehunch.rank(table, method="degree").query.genes for table in (whole, best))
    np.testing.assert_array_equal(*seeds)


def test_a_burden_hit_is_decisive():
    before = genehunch.rank(**FANCONI).table.filter(pl.col("score").is_not_null())
    poor = before["gene"][-1]
    ranking = genehunch.rank(**FANCONI, scores=uniform(**{poor: 1e-12}))
    first = ranking.table.filter(~pl.col("known")).row(0, named=True)
    assert (first["gene"], first["scores_p"]) == (poor, 1e-12)
    assert first["reasons"].startswith("p = 1e-12")
    assert any("'p' of the data frame was read as p-values" in note for note in ranking.notes)


@pytest.mark.parametrize("columns", [{}, {"log2FoldChange": 2.0}])
def test_one_of_thousands_of_hits_is_not(columns):
    before = genehunch.rank(**FANCONI).table.filter(pl.col("score").is_not_null())
    poor, rng = before["gene"][-1], np.random.default_rng(1)
    others = SYMBOLS.filter(~SYMBOLS.is_in(before["gene"].implode())).sample(2999, seed=0)
    hits = dict(zip(others, 10 ** -rng.uniform(3, 20, 2999), strict=True)) | {poor: 1e-48}
    table = genehunch.rank(**FANCONI, scores=uniform(**hits).with_columns(**columns)).table
    assert 5 < table.filter(gene=poor)["rank"][0] < before["rank"][-1]


def test_noise_has_a_likelihood_ratio_of_about_one():
    low, high = np.quantile(term(uniform()).values[: len(SYMBOLS)], [0, 0.99])
    assert -0.05 < low < high < 0.25


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.sampled_from(Design))
def test_a_smaller_p_value_never_weighs_less(values, design):
    factors = weighing.log_bayes_factors(np.sort(values), Measure.P, 100)
    share = weighing.bystander_share(design, weighing.hits(factors, 100), 100)
    ratios = weighing.log_ratios(factors, power=weighing.POWER[design], bystanders=share)
    assert np.isfinite(ratios).all()
    assert (np.diff(ratios) <= 1e-12).all()


def test_scores_alone_rank_and_report(tmp_path):
    paths = [tmp_path / f"out.{suffix}" for suffix in ("html", "svg", "graphml", "xlsx")]
    tables = ["gene,p\nG001,1e-5\nG002,1e-5", "gene,z\nG002,4"]
    ranking = genehunch.rank(scores=tables, data=planted.knowledge(), out=paths)
    assert ranking.table["gene"][:2].to_list() == ["G002", "G001"]
    assert ranking.table["score"].null_count() == planted.SIZE
    assert ranking.explain("G002").terms["term"].to_list() == ["status", "scores", "scores 2"]
    assert all(path.stat().st_size for path in paths)


def test_a_gene_that_is_not_ranked_can_be_the_answer():
    table = "gene,p\nXIST,1e-30"
    assert genehunch.rank("FANCA", scores=table, candidates="TTN,XIST").table["gene"][0] == "XIST"
    assert "XIST" in genehunch.rank("FANCA", scores=table).notes[1]


def test_a_profile_of_one_column_is_pointed_to_scores():
    with pytest.raises(InputError, match="`scores=`"):
        genehunch.rank("FANCA", profile="gene,p\nSLX4,0.1\nTP53,0.2")
