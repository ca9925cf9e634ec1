import json

import polars as pl
import pytest
from calling import TRIO, VEP, variant, vcf
from polars.testing import assert_frame_equal

import genehunch
from genehunch.cli import main
from genehunch.query.exome import glance, spool

DELAY, SEIZURES = ["HP:0001263", "HP:0000252"], ["HP:0002197", "HP:0001252"]
PHENOTYPES = {
    "A": DELAY + SEIZURES,
    "B": [*DELAY, "HP:0001250"],
    "C": ["HP:0001083", "HP:0001166", "HP:0002616"],
}
NONE, NEW = "0/0 0/0 0/0", "0/1 0/0 0/0"


@pytest.fixture
def files(tmp_path):
    """Families A to C have a new loss in one gene, D has no phenotypes, and E no variant."""
    records = [
        variant("XPO7", f"{NEW} {NONE} {NONE} {NONE} {NONE}", "8 1", "stop_gained"),
        variant("XPO7", f"{NONE} {NEW} {NEW} {NONE} {NONE}", "8 2", "stop_gained"),
        variant("FBN1", f"{NONE} {NONE} 0/1 0/0 ./. 0/1 0/1 0/0 {NONE}", "15 1", frequency="0.01"),
        variant("CFTR", f"0/1 0/1 0/0 {NONE} {NONE} 1/1 0/1 0/1 {NONE}", "7 1"),
    ]
    roles = ("child", "father", "mother")
    samples = " ".join(role + name for name in "ABCDE" for role in roles)
    (tmp_path / "all.vcf").write_text(vcf(records, VEP, samples=samples))
    rows = [row.split() for row in TRIO.format(sex=2).splitlines()]
    people = (
        [name, *(c + name * (c in roles) for c in row[1:])] for name in "ABCDE" for row in rows
    )
    (tmp_path / "all.ped").write_text("".join(" ".join(row) + "\n" for row in people))
    (folder := tmp_path / "packets").mkdir()
    for name in "AB":
        features = [{"type": {"id": term}} for term in PHENOTYPES[name]]
        packet = {"subject": {"id": f"child{name}"}, "phenotypicFeatures": features}
        (folder / f"packet of {name}.json").write_text(json.dumps(packet))
    (folder / "C.txt").write_text("\n".join(PHENOTYPES["C"]))
    (folder / "notes.txt").write_text("to do")
    return {
        "candidates": tmp_path / "all.vcf",
        "pedigree": tmp_path / "all.ped",
        "phenotypes": folder,
    }


@pytest.mark.parametrize("rows", [1, 1000], ids=["on disk", "in memory"])
def test_a_cohort_equals_its_families_alone(files, rows, monkeypatch):
    monkeypatch.setattr(spool, "ROWS", rows)
    monkeypatch.setattr(glance, "_CELLS", rows)
    cohort = genehunch.rank_cohort(**files)
    assert "no patient's, and were not used: notes.txt" in " ".join(cohort.notes)
    assert "no phenotypes: childD, childE" in " ".join(cohort.notes)
    assert cohort.table["family"].unique(maintain_order=True).to_list() == list("ABCD")
    for name in "ABCD":
        own = files | {"phenotypes": PHENOTYPES.get(name), "sample": f"child{name}"}
        shared = ("rank", "gene", "probability", "status", "inheritance", "variants")
        alone = genehunch.rank(**own).table.select(shared)
        assert_frame_equal(cohort.table.filter(family=name).select(shared), alone)


def test_only_families_with_like_phenotypes_make_a_gene_recur(files):
    (found,) = genehunch.rank_cohort(**files).recurrent.to_dicts()
    assert (found["gene"], found["families"]) == ("XPO7", ["A", "B"])
    assert {"Microcephaly", "Seizure"} <= set(found["shared_phenotypes"])
    files.pop("phenotypes")
    assert genehunch.rank_cohort(**files).recurrent["families"].to_list() == [list("ABC")]


@pytest.mark.parametrize("leave_out", ["", "phenotypes"])
def test_the_command(files, leave_out, tmp_path, capsys):
    flags = [f"--{name}={path}" for name, path in files.items() if name != leave_out]
    assert main(["rank", *flags, "--out", str(tmp_path / "genes.parquet")]) == 0
    assert "like phenotypes: XPO7 (A, B" in capsys.readouterr().err
    assert pl.read_parquet(tmp_path / "genes.parquet")["proband"].n_unique() == 4
    assert pl.read_parquet(tmp_path / "genes.recurrent.parquet")["gene"].to_list() == ["XPO7"]
    assert main(["rank", *flags, "--top", "1"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 5


def test_mistakes(files):
    with pytest.raises(genehunch.InputError, match="5 families"):
        genehunch.rank(**files | {"phenotypes": DELAY})
    with pytest.raises(genehunch.InputError, match="needs a VCF"):
        genehunch.rank_cohort("FANCA", files["pedigree"])
    (files["phenotypes"] / "childA.txt").write_text("Seizure")
    with pytest.raises(genehunch.InputError, match="are both childA's"):
        genehunch.rank_cohort(**files)


def test_a_region_confines_every_family_and_pathogenic_variants_are_named(files):
    text = files["candidates"].read_text().replace("7\t1\t.\tA\tG", "7\t117559590\t.\tATCT\tA")
    files["candidates"].write_text(text)
    cohort = genehunch.rank_cohort(**files, region="chr8")
    assert set(cohort.table["gene"]) == {"XPO7"}
    assert "In family D: These pathogenic variants were left out: CFTR" in " ".join(cohort.notes)
