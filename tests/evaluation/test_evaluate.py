from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import planted
import polars as pl
import pytest

import genehunch
from genehunch import InputError, Method, Needs, progress
from genehunch.evaluation.splits import Intervals
from genehunch.knowledge import store
from genehunch.knowledge.associations import Associations
from genehunch.methods.hunch import Hunch

KNOWLEDGE = planted.knowledge()
SETS = {name: planted.symbols(genes) for name, genes in planted.MODULES.items()}
KNOWN, FOUND = ({name: genes[part] for name, genes in SETS.items()} for part in np.s_[3:, :3])


def evaluate(sets=SETS, methods="rwr", **options):
    return genehunch.evaluate(sets, methods, **{"data": KNOWLEDGE, "jobs": 1} | options)


def figure(result, method, metric="auc"):
    return result.summary.filter(method=method)[metric][0]


@dataclass(frozen=True)
class Cheat(Method):
    """Scores any labelled gene that is not a seed."""

    name = "cheat"
    needs = Needs(diseases=True)

    def fit(self, evidence, associations, rng):
        return Fixed(associations.matrix.sum(axis=0))


@dataclass
class Fixed:
    values: np.ndarray

    def score(self, queries):
        return np.tile(self.values, (len(queries), 1))


@pytest.mark.parametrize(
    ("split", "targets"), [("loo", 240), ("kfold", 240), ("least-studied", 80)]
)
def test_methods_share_targets_and_the_baselines_join(split, targets):
    result = evaluate(split=split, among="interval")
    assert result.summary["method"].to_list() == ["rwr", "degree", "papers", "random"]
    assert set(result.summary["targets"]) == {targets}
    assert result.ranks.columns[:5] == ["method", "query", "entrez_id", "rank", "candidates"]
    assert set(result.ranks["candidates"]) == {100}
    assert figure(result, "rwr") > 0.9


def test_the_least_studied_are_the_ones_hidden():
    hidden = evaluate(split="least-studied").ranks["entrez_id"].unique().to_numpy() - 1000
    papers = KNOWLEDGE.evidence.traits["papers"]
    rest = np.setdiff1d(np.concatenate(list(planted.MODULES.values())), hidden)
    assert papers[hidden].max() <= papers[rest].min()


def test_a_hidden_gene_is_hidden_from_every_disease():
    twins = SETS | {f"{name} again": genes for name, genes in SETS.items()}
    assert figure(evaluate(twins, Cheat(), split="kfold"), "cheat") < 0.5


@pytest.mark.parametrize(
    "method", ["gcas", Hunch(retrain=True, episodes=64, epochs=2)], ids=["refitted", "retrained"]
)
def test_a_hidden_genes_labels_change_no_score(method):
    gene, recorded = SETS["disease-0"][0], []
    made = genehunch.methods.registry.create(method)

    class Recorder(Method):
        name, needs = "recorder", made.needs

        def fit(self, evidence, associations, rng):
            scorer = made.fit(evidence, associations, rng)
            recorded.append(scorer.score([genehunch.Query.of(planted.MODULES["disease-0"][1:])]))
            return scorer

    # With the fewest papers, the gene is hidden in the one fold of this split.
    papers = np.where(np.arange(planted.SIZE) == planted.MODULES["disease-0"][0], 0, 5.0)
    evidence = replace(KNOWLEDGE.evidence, traits={"papers": papers})
    other = SETS["disease-1"][0]
    for extra in ([], [gene], [other]):
        sets = SETS | {"disease-2": SETS["disease-2"] + extra}
        evaluate(
            sets, Recorder(), split="least-studied", data=replace(KNOWLEDGE, evidence=evidence)
        )
    np.testing.assert_array_equal(recorded[0], recorded[1])
    assert not np.array_equal(recorded[0], recorded[2])  # A visible gene's labels do count.


def test_random_sets_score_at_chance():
    rng = np.random.default_rng(0)
    sets = {f"r{k}": planted.symbols(rng.choice(planted.SIZE, 12, False)) for k in range(60)}
    result = evaluate(sets, ["rwr", Hunch(borrow=False)], folds=5)
    assert (result.summary["auc"] - 0.5).abs().max() < 0.06


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Bases whose weights saw every pair, and only the pairs before the cut-off."""
    before = {name: genes[3:] for name, genes in planted.MODULES.items()}
    folders = []
    for labels in (planted.associations, lambda: Associations.from_sets(before, planted.SIZE)):
        folders.append(tmp_path_factory.mktemp("base"))
        store.save(replace(KNOWLEDGE, labels=labels), folders[-1])
        genehunch.train(folders[-1], options={"episodes": 32, "epochs": 1})
    return folders


def test_weights_that_saw_a_target_are_caught(trained):
    after, before = trained
    renamed = [{f"my {name}": genes for name, genes in sets.items()} for sets in (KNOWN, FOUND)]

    def marked(sets, **options):
        return figure(evaluate(sets, Hunch(borrow=False), **options), "hunch", "retrospective")

    assert marked(SETS, data=after, folds=2)
    assert marked(KNOWN, held_out=FOUND, data=after)
    assert marked(renamed[0], held_out=renamed[1], data=after)
    assert not marked(KNOWN, held_out=FOUND, data=before)
    quick = {"episodes": 32, "epochs": 1}
    assert not marked(SETS, data=after, folds=2, retrain=True, options=quick)


def test_associations_that_hold_the_targets_are_caught():
    renamed = [{f"my {name}": genes for name, genes in sets.items()} for sets in (KNOWN, FOUND)]
    result = evaluate(renamed[0], [Cheat(), "rwr"], held_out=renamed[1])
    assert result.summary.filter("retrospective")["method"].to_list() == ["cheat"]
    assert not evaluate(KNOWN, Cheat(), held_out=FOUND).summary["retrospective"].any()


def test_an_own_network_sets_targets_and_decoys():
    genes = SETS["disease-0"][:10] + SETS["disease-1"]
    edges = pl.DataFrame({"gene1": genes[:-1], "gene2": genes[1:]})
    result = evaluate({"a": SETS["disease-0"]}, network=edges, split="loo")
    assert set(result.ranks["candidates"]) == {21}
    assert "10 of 20 targets are left out: they are not in the network." in result.notes


def test_a_gene_without_a_score_ties_for_last():
    class Partial(Method):
        name = "partial"

        def fit(self, evidence, associations, rng):
            return Fixed(np.where(np.isin(np.arange(400), planted.ISOLATED), -1e9, np.nan))

    ranks = evaluate(methods=Partial()).ranks.filter(method="partial")
    assert set(ranks["rank"]) == {(6 + 381) / 2}


def test_decoys_are_the_nearest_on_the_chromosome():
    intervals = Intervals(KNOWLEDGE.genes.positions(), np.arange(planted.SIZE) != 197)
    decoys = intervals.decoys(199, np.array([199, 198]))
    assert decoys.tolist() == list(range(196, 97, -1))


def test_an_interrupted_run_resumes_to_the_same_ranks(tmp_path):
    totals = []

    def interrupt(task, done, total):
        if task == "Evaluating":
            totals.append(total)
            if len(totals) == 6:
                raise KeyboardInterrupt

    with progress.listening(interrupt):
        with pytest.raises(KeyboardInterrupt):
            evaluate(out=tmp_path)
        resumed = evaluate(out=tmp_path)
    assert totals[-1] == totals[0] - 5
    assert resumed.ranks.equals(evaluate().ranks)
    assert genehunch.Evaluation.read(tmp_path).summary.equals(resumed.summary)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_parts_of_another_run_are_not_reused(tmp_path):
    def interrupt(task, done, total):
        if task == "Evaluating" and done == 3:
            raise KeyboardInterrupt

    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        evaluate(out=tmp_path, options={"restart": 0.1})
    assert evaluate(out=tmp_path).ranks.equals(evaluate().ranks)


def test_processes_give_the_same_ranks():
    assert evaluate(methods="rwr,hunch", jobs=2).ranks.equals(evaluate(methods="rwr,hunch").ranks)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sets": {"a": ["G001"]}}, "nothing to evaluate"),
        ({"held_out": {"unheard of": ["G001"]}}, "without seeds are left out: unheard of"),
        ({"held_out": FOUND, "split": "loo"}, "not both"),
        ({"options": {"depth": 2}}, "No method here has the option depth"),
        ({"folds": 1}, "at least 2"),
    ],
)
def test_mistakes_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(**options)


def test_a_folder_of_the_first_release_still_opens():
    result = genehunch.Evaluation.read(Path(__file__).parents[1] / "stored" / "evaluation-1")
    assert result.summary["method"].to_list() == ["rwr", "degree", "papers", "random"]
    assert result.within("interval").intervals("auc")["mean"][0] > 0.9
    assert result.provenance["genehunch"] == "0.1.0"
