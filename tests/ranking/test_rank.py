import numpy as np
import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2, rankdata

import genehunch
from genehunch.ranking import batch as batch_module
from genehunch.ranking.order import descending
from genehunch.ranking.trust import chi_squared_tail

KNOWLEDGE = planted.knowledge()
GENES = planted.symbols(planted.MODULES["disease-0"])


def rank(seeds=GENES[5:], **options):
    return genehunch.rank(seeds, data=KNOWLEDGE, **options)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=60))
def test_order_is_stable_and_ties_share_their_mean_rank(values):
    values = np.array(values, float)
    order, ranks = descending(values)
    np.testing.assert_array_equal(order, np.argsort(-values, kind="stable"))
    np.testing.assert_array_equal(ranks, rankdata(-values)[order])


@pytest.mark.parametrize("method", ["hunch", "rwr", "random"])
def test_a_seed_among_the_candidates_is_first_and_known(method):
    table = rank([*GENES[5:], "G399"], candidates=[*GENES[:5], "G399"], method=method).table
    assert table.columns[:5] == ["rank", "gene", "entrez_id", "score", "known"]
    assert table.select("rank", "gene", "known").row(0) == (1, "G399", True)
    assert table["score"][1:].is_sorted(descending=True)
    assert table["probability"].is_sorted(descending=True)


def test_genes_without_evidence_tie_for_last_with_the_reason():
    last = rank().table.tail(5)
    assert last["gene"].to_list() == planted.symbols(planted.ISOLATED)
    assert set(last["rank"]) == {398}
    assert set(last["note"]) == {"no evidence in the layers used"}


def test_each_locus_is_ranked_on_its_own():
    table = rank(region=["1:1-95,000", "2:1-45,000"]).table
    by_locus = table.group_by("locus").agg("locus_rank").sort("locus")["locus_rank"].to_list()
    assert by_locus == [list(range(1, 11)), list(range(1, 6))]


def test_own_columns_are_carried_and_never_replace_ours():
    mine = pl.DataFrame({"gene": GENES[:2], "Score": ["a", "b"], "family": ["F1", "F2"]})
    row = rank(candidates=mine).table.filter(gene=GENES[1]).row(0, named=True)
    assert (row["input_Score"], row["family"], type(row["score"])) == ("b", "F2", float)


def test_linked_marks_genes_that_share_a_paper():
    papers = KNOWLEDGE.evidence.layers[6].matrix.toarray()
    expected = papers @ papers[planted.MODULES["disease-0"][5:]].T
    table = rank().table.filter(~pl.col("known"))
    np.testing.assert_array_equal(table["linked"], expected.any(1)[table["entrez_id"] - 1000])


@pytest.mark.parametrize(
    "options",
    [
        {"method": "hunch"},
        {"method": "rwr"},
        {"scores": "gene,p\nG007,1e-9\nG300,0.2", "status": "new", "region": ["1", "2:1-90,000"]},
    ],
)
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_equals_its_queries_one_by_one(options, jobs):
    sets = {f"s{k}": planted.symbols(range(k, 100 + k, 20)) for k in range(40)}
    batch = genehunch.rank_sets(sets, data=KNOWLEDGE, jobs=jobs, **options).table
    assert batch["query"].unique(maintain_order=True).to_list() == list(sets)
    for name in ("s0", "s39"):
        alone = rank(sets[name], **options).table
        rows = batch.filter(query=name).drop("query")
        assert rows.equals(alone.select(rows.columns))


def test_a_fit_is_reused_only_for_the_same_stock_method():
    first = rank(method="gcas")
    assert rank(GENES[:3], method="gcas").scorer is first.scorer
    assert rank(method="gcas", seed=1).scorer is not first.scorer
    stock = rank(method="rwr").scores
    assert not np.array_equal(rank(method="rwr", options={"restart": 0.2}).scores, stock)


def test_borrowing_for_few_seeds_is_said():
    assert any("related diseases" in note for note in rank(GENES[:1]).notes)
    assert not rank(GENES[:1], options={"borrow": False}).notes


def test_explanations_name_real_evidence():
    ranking = rank()
    case = ranking.explain(GENES[0].lower())
    assert case.summary == ranking.table.filter(gene=GENES[0])["reasons"][0]
    network = KNOWLEDGE.evidence.network().matrix.toarray()[planted.MODULES["disease-0"][0]]
    partners = set(planted.symbols(np.flatnonzero(network))) & set(GENES[5:])
    assert set(case.evidence.filter(layer="interactions")["seeds"][0]) == partners
    terms = case.evidence.filter(layer="pathways")
    assert terms["id"][0] in {f"pathways:{k}" for k in range(0, 72, 18)}
    assert terms["name"][0] == f"term {terms['id'][0]}"


def test_a_disease_shared_with_the_seeds_is_named():
    facts = rank().explain(GENES[0]).evidence.filter(layer="related diseases")
    assert facts.select("name", "seeds").rows() == [("disease-0", GENES[5:])]
    assert (
        "related diseases"
        not in rank(options={"borrow": False}).explain(GENES[0]).evidence["layer"]
    )


def test_the_trust_check_passes_a_module_and_names_the_stranger():
    stranger = planted.symbols(planted.ISOLATED[:1])
    trust = rank(GENES + stranger).trust
    assert trust.verdict == "pass"
    assert trust.sentence.endswith(f"not fitting the rest: {stranger[0]}.")


def test_the_trust_check_rejects_random_sets():
    rng = np.random.default_rng(0)
    sets = [planted.symbols(rng.choice(planted.SIZE, 10, False)) for _ in range(40)]
    assert [rank(genes).trust.verdict for genes in sets].count("fail") >= 38


def test_the_trust_check_cannot_tell_from_two_seeds():
    assert rank(GENES[:2]).trust.sentence.startswith("Cannot tell")


def test_p_values_find_the_module_and_leave_the_order():
    table = rank(permutations=199).table
    assert table["gene"].equals(rank().table["gene"])
    hidden = table.filter(pl.col("gene").is_in(GENES[:5]))["p_value"]
    assert hidden.median() < 0.02 and hidden.max() < 0.1
    assert table.filter("known")["p_value"].null_count() == 15


def test_p_values_are_even_for_random_seeds():
    rng = np.random.default_rng(0)
    sets = [planted.symbols(rng.choice(395, 8, False)) for _ in range(10)]
    tables = pl.concat(rank(genes, method="rwr", permutations=199).table for genes in sets)
    assert 0.03 < (tables["p_value"] < 0.05).mean() < 0.07


def test_a_batch_is_scored_once_for_all_of_its_files(tmp_path, monkeypatch):
    calls, usual = [], batch_module.checked_scores
    monkeypatch.setattr(batch_module, "checked_scores", lambda *a: calls.append(1) or usual(*a))
    paths = [tmp_path / "a.parquet", tmp_path / "b.tsv"]
    genehunch.rank_sets({"a": GENES[:3], "b": GENES[3:]}, data=KNOWLEDGE, out=paths)
    assert len(calls) == 1
    first, second = pl.read_parquet(paths[0]), pl.read_csv(paths[1], separator="\t")
    assert first.height == 2 * planted.SIZE
    assert first["query", "gene", "rank"].equals(second["query", "gene", "rank"])


@pytest.mark.parametrize("degrees", [1, 2, 3, 22, 501])
def test_the_trust_checks_tail_is_scipys(degrees):
    for value in (0, 0.3, degrees, 3 * degrees + 9):
        assert chi_squared_tail(value, degrees) == pytest.approx(chi2.sf(value, degrees), 1e-9)
