from dataclasses import dataclass, replace

import planted
import polars as pl
import pytest

import genehunch
from genehunch import InputError
from genehunch.knowledge.associations import Associations
from genehunch.methods.base import query_checksum
from genehunch.methods.peers.rwr import Rwr

WORLD = planted.described()
GENES = {name: planted.symbols(genes) for name, genes in planted.MODULES.items()}
PATIENTS = pl.DataFrame(
    [
        (f"P{k}{place}", ";".join(planted.signs(k)), GENES[f"disease-{k}"][place])
        for k in range(4)
        for place in (0, -1)
    ],
    ["id", "phenotypes", "gene"],
    orient="row",
)


def of_patients(patients=PATIENTS, **options):
    return genehunch.evaluate(patients=patients, methods="hunch", data=WORLD, jobs=1, **options)


def test_a_patients_gene_has_the_rank_that_a_ranking_gives_it():
    ranks = of_patients().ranks.filter(method="hunch")
    for (_, signs, gene), row in zip(PATIENTS.rows(), ranks.to_dicts(), strict=True):
        for column, statuses in (("genome_rank", None), ("status_rank", row["status"])):
            table = genehunch.rank(phenotypes=signs, status=statuses, data=WORLD).table
            assert table.filter(gene=gene)["rank", "status"].row(0) == (row[column], row["status"])


def test_each_status_is_reported_among_its_own_genes(tmp_path):
    result = of_patients(out=tmp_path)
    table = result.by_status.filter(method="hunch")
    assert table["status", "targets"].rows() == [("known", 4), ("new", 4)]
    assert table.filter(status="new")["recall_at_10"].item() == 1
    new = result.within("status").ranks.filter(status="new")
    assert set(new["candidates"]) == {planted.SIZE - 12 * planted.DESCRIBED}
    assert genehunch.Evaluation.read(tmp_path).by_status.equals(result.by_status)


def test_patients_who_cannot_be_asked_are_named():
    odd = [("lost", planted.signs(0)[0], "NOSUCH"), ("vague", "not a sign at all", "G001")]
    result = of_patients(pl.concat([PATIENTS, pl.DataFrame(odd, PATIENTS.columns, orient="row")]))
    assert result.ranks["query"].n_unique() == len(PATIENTS)
    assert any("not ranked: lost" in note for note in result.notes)
    assert any("no disease: vague" in note for note in result.notes)


@pytest.mark.parametrize(
    ("patients", "options", "message"),
    [
        (PATIENTS.drop("gene"), {}, "under the headings"),
        (PATIENTS.with_columns(id=pl.lit("same")), {}, "repeats a patient's id"),
        (PATIENTS, {"sets": GENES}, "Give one of"),
        (PATIENTS, {"split": "loo"}, "only with `sets=`"),
    ],
)
def test_bad_patients_are_refused(patients, options, message):
    with pytest.raises(InputError, match=message):
        of_patients(patients, **options)


def of_sets(method="rwr", **options):
    """The wider group holds both seeds and the first target. The other set holds one seed."""
    a, b, filed, found = planted.MODULES["disease-0"][:4]
    labels = Associations.from_sets({"group": [a, b, filed], "other": [a, found]}, planted.SIZE)
    data = replace(planted.knowledge(), labels=lambda: labels)
    seeds, later = ({"mine": planted.symbols(genes)} for genes in ([a, b], [filed, found]))
    return genehunch.evaluate(seeds, method, held_out=later, data=data, jobs=1, **options)


def test_a_target_filed_with_all_of_the_seeds_is_no_discovery():
    result = of_sets("hunch")
    assert any(note.startswith("1 targets are already filed") for note in result.notes)
    assert result.ranks.filter(method="hunch")["retrospective"].all()
    kept = of_sets(skip_filed=True).ranks
    assert set(kept["gene"]) == {GENES["disease-0"][3]}


@pytest.mark.parametrize(("name", "leaks"), [("mine", True), ("another", False)])
def test_coefficients_fitted_on_the_targets_are_caught(name, leaks):
    @dataclass(frozen=True)
    class Tuned(Rwr):
        def fitted_queries(self):
            return frozenset([query_checksum("planted", name)])

    assert of_sets(Tuned()).ranks.filter(method="rwr")["retrospective"].all() == leaks


def test_words_that_do_not_count_are_named_and_a_mode_alone_is_no_patient():
    signs = [f"{planted.signs(0)[0]}\nblue moon", "blue moon", *PATIENTS["phenotypes"][2:]]
    modes = ["X-linked", *["AD"] * (len(PATIENTS) - 1)]
    result = of_patients(
        PATIENTS.with_columns(phenotypes=pl.Series(signs), inheritance=pl.Series(modes))
    )
    assert result.ranks["query"].n_unique() == len(PATIENTS) - 1
    for words in ("not 'X-linked'", "P00: Left out. There is no phenotype 'blue moon'"):
        assert any(words in note for note in result.notes)
