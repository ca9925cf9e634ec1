"""The prior, the sum of the terms, and what a result says of its probabilities."""

import re
from dataclasses import dataclass

import miniature
import numpy as np
import planted
import polars as pl
import pytest
from scipy.special import softmax

import genehunch
from genehunch.cli import main
from genehunch.methods import registry
from genehunch.query.model import SEED_COLUMNS, Seeds
from genehunch.ranking import prior
from genehunch.report import html

KNOWLEDGE = planted.knowledge()
GENES = planted.symbols(planted.MODULES["disease-0"])
BURDEN = "gene,p\nG007,1e-9\nG300,0.2\nG399,1e-40"


def rank(seeds=GENES[5:], **options):
    return genehunch.rank(seeds, data=KNOWLEDGE, **options)


def test_the_prior_by_hand():
    """Gene 0 is known, gene 1 has another disease, and gene 4 is not ranked."""
    model = prior.Prior(
        np.array([1, 1, 0, 0, 0], bool),
        np.array([*[np.nan] * 4, np.log(0.1)]),
        4,
        1.0,
        np.log(2),
    )
    seeds = Seeds(pl.DataFrame([(0, 1.0, True, True, False, "given")], SEED_COLUMNS, orient="row"))
    status, likeness = model.terms(seeds, np.array([0.0, 5.0, 9.0, 1.0]))
    # Ranks 2, 1 and 3 of three have odds 3:3, 5:1 and 1:5; with the doubling they sum to 7.2.
    np.testing.assert_allclose(np.exp(likeness.values), [1, 1, 5, 0.2, 1])
    np.testing.assert_allclose(np.exp(status.values), [9 * 7.2, 2, 1, 1, 0.1])
    assert model.statuses(seeds).tolist() == [0, 1, 2, 2, 2]


def test_every_method_has_weights_that_keep_its_order():
    weights = prior.fitted()["methods"]
    assert weights.keys() == set(registry.names())
    assert all(likeness > 0 for likeness, _ in weights.values())


@dataclass(frozen=True)
class Stretched(genehunch.Method):
    name = "stretched"
    power: int = 1

    def fit(self, evidence, associations, rng):
        return self

    def score(self, queries):
        return np.tile(np.arange(planted.SIZE, dtype=float) ** self.power, (len(queries), 1))


def test_the_scale_of_a_methods_scores_does_not_matter():
    plain, cubed = (rank(method=Stretched(power)).table.drop("score") for power in (1, 3))
    assert plain.equals(cubed)


@pytest.mark.parametrize("options", [{}, {"scores": BURDEN}, {"status": "new", "method": "rwr"}])
def test_probabilities_are_the_shares_of_the_odds(options):
    table = rank(**options).table
    np.testing.assert_allclose(table["probability"], softmax(table["log_odds"].to_numpy()))
    assert table["rank"].equals(table["log_odds"].rank(descending=True))


def test_probabilities_sum_to_one_in_each_locus():
    table = rank(region=["1:1-95,000", "1:80,000-200,000", "2:1-45,000"]).table
    sums = table.group_by("locus").agg(pl.sum("probability"))["probability"]
    np.testing.assert_allclose(sums, [1, 1, 1])
    assert table["probability"].is_sorted(descending=True)
    assert table.filter(gene="G009")["probability"].n_unique() == 2


def test_status_tells_three_kinds_of_gene_apart():
    by_status = dict(rank().table.group_by("status").agg("gene").rows())
    with_disease = set(planted.symbols(np.concatenate(list(planted.MODULES.values()))))
    assert set(by_status["known"]) == set(GENES[5:])
    assert set(by_status["other"]) == with_disease - set(GENES[5:])
    assert len(by_status["new"]) == planted.SIZE - len(with_disease)


@pytest.mark.parametrize("status", [["other", "new"], "other,new", "New, other"])
def test_a_status_filter_keeps_the_order_and_names_the_known_genes(status):
    whole, ranking = rank().table, rank(status=status)
    assert ranking.table["gene"].equals(whole.filter(~pl.col("known"))["gene"])
    assert ranking.table["rank"][0] == 1
    assert all(gene in ranking.notes[-1] for gene in GENES[5:])


def test_a_filter_that_leaves_nothing_is_an_error():
    with pytest.raises(genehunch.InputError, match="No candidate has the status known"):
        rank(candidates="G399", status="known")


def test_known_genes_lead_until_strong_evidence_passes_them():
    assert rank().table["known"][:15].all()
    assert rank(scores="gene,p\nG399,0.01").table["known"][:15].all()
    assert rank(scores="gene,p\nG399,1e-40").table["gene"][0] == "G399"


def test_the_terms_shown_add_up():
    ranking = rank(scores=BURDEN)
    for gene, log_odds, probability in ranking.table["gene", "log_odds", "probability"][
        ::37
    ].rows():
        case = ranking.explain(gene)
        assert case.terms["term"].to_list() == ["status", "likeness to the seeds", "scores"]
        assert case.terms["log_odds"].sum() == pytest.approx(log_odds)
        assert (case.log_odds, case.probability) == (log_odds, probability)
        assert "" not in case.terms["facts"]
    tables = re.findall(
        r'<table class="terms sum">.*?</table>', html.report(ranking).decode(), re.S
    )
    assert len(tables) > 100
    for table in tables:
        *terms, total = map(float, re.findall(r'"number">([-+][\d.]+)<', table))
        assert sum(terms) == pytest.approx(total, abs=0.021)


def test_the_command_explains_by_terms(capsys, tmp_path):
    (path := tmp_path / "burden.csv").write_text("gene,p\nPKD1,1e-12\n")
    assert main(["explain", "PKD1", "--disease", "Fanconi anemia", "--scores", str(path)]) == 0
    lines = capsys.readouterr().out.split("facts\n")[1].split("\n\n")[0].splitlines()
    *terms, total = (float(line.split("\t")[1]) for line in lines)
    assert sum(terms) == pytest.approx(total)
    assert lines[2].endswith("p = 1e-12 in burden.csv")


def test_a_disease_seeds_and_phenotypes_combine():
    data = miniature.knowledge()
    disease = genehunch.rank(disease="blue anemia", data=data)
    patient = genehunch.rank(phenotypes="Salty sweat", data=data)
    extra = disease.table.filter(status="new")["gene"][-1]
    both = genehunch.rank([extra], disease="blue anemia", phenotypes="Salty sweat", data=data)

    def known(ranking):
        return set(ranking.table.filter("known")["gene"])

    assert known(both) == known(disease) | known(patient) | {extra}
    assert set(both.query.genes) > set(disease.query.genes) | set(patient.query.genes)
    assert both.query.name == disease.query.name
    terms = dict(both.explain(patient.table["gene"][0]).terms["term", "log_odds"].rows())
    assert terms["phenotypes"] > 0


def test_described_diseases_have_their_share_and_favour_the_named_genes():
    features = ["Short stature", "Webbed neck", "Pulmonic stenosis", "Sparse hair", "Woolly hair"]
    for disease in (None, "Noonan syndrome"):
        listed = genehunch.rank(phenotypes=features, disease=disease, method="rwr").listed
        odds, before = np.exp(listed.log_odds), np.exp(listed.log_odds - listed.terms[-1].values)
        assert (odds - before).sum() / before[listed.indices].sum() == pytest.approx(
            prior.DESCRIBED
        )
    assert listed.table["known"].head(10).all()


def test_a_disease_without_genes_takes_the_users():
    bare = genehunch.find_diseases("syndrome", limit=9000).filter(genes=0)["id"][0]
    assert genehunch.rank("FANCA", disease=bare, candidates="FANCA,TTN").table["known"][0]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, None),
        ({"seeds": "FAAP100", "status": "new", "options": {"borrow": True}}, None),
        ({"options": {"borrow": False}}, "options were not tested"),
        ({"method": "rwr"}, "STRING"),
        ({"without": "expression"}, "layers were added or dropped"),
        ({"disease": "Crohn disease"}, "common disease"),
        ({"phenotypes": "Absent thumb"}, "phenotypes"),
        ({"region": None, "loci": "16:3,600,000", "build": "GRCh38"}, "a tenth off"),
        ({"scores": "gene,p\nSLX4,0.1"}, "your study"),
        ({"disease": None, "seeds": "ALB,APOE,CFTR,HBB,RHO,TYR"}, "trust check"),
        ({"disease": None, "seeds": GENES, "data": KNOWLEDGE, "region": "1"}, "unlike the tested"),
    ],
)
def test_a_result_says_whether_it_was_calibrated(options, reason):
    ranking = genehunch.rank(**({"disease": "Fanconi anemia", "region": "16p13.3"} | options))
    assert ranking.calibration.calibrated == ranking.provenance["calibrated"] == (reason is None)
    assert (reason or "are calibrated") in ranking.calibration.sentence
