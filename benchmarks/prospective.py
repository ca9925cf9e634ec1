"""The prospective benchmark: every method on genes that were found after its evidence was made.

    python benchmarks/prospective.py

These are reporting sets: never choose a setting by them. Finished runs in `--out` are kept, so
delete one to repeat it. The figures in the README and the docs are rewritten from the results.
"""

import argparse
import re
import time
from pathlib import Path

import polars as pl
import prospective_tables
from cutoffs import base_of, tsv
from patients import read_patients

import genehunch
from genehunch.formats.gmt import read_gmt
from genehunch.methods import registry

PER_GENE = 5
TUNED_LOGISTIC = {"features": "all", "negatives": "random", "balanced": True, "cost": 0.01}
METHODS = {name: {"methods": name} for name in registry.names()} | {
    "logistic, tuned": {"methods": "logistic", "options": TUNED_LOGISTIC}
}
ABLATIONS = {
    "without borrow": {"methods": "hunch", "options": {"borrow": False}},
    "without hindsight": {"methods": "hunch", "options": {"hindsight": False}},
    "string alone": {"methods": "hunch", "options": {"borrow": False}, "layers": "string"},
}
FEW = {name: METHODS[name] for name in ("hunch", "genemania", "rwr", "papers")}


def gene_sets(folder, stage):
    sets = pl.concat(
        read_gmt(folder / f"{kind}-{stage}.gmt") for kind in ("disorders", "few-seeds")
    )
    return dict(sets.group_by("set", maintain_order=True).agg("gene").iter_rows())


def tests(data, out):
    """Each test's name, its arguments to `evaluate`, and its runs."""
    folder, base = data / "prospective-2020", base_of(2020, data, out)
    syndromes = tsv(folder / "syndromes.tsv.gz").filter(status="new", later="1")
    untold = syndromes.select("id", "entrez_id", phenotypes="patient")
    yield "syndromes", {"patients": untold, "data": base}, METHODS | ABLATIONS
    told = untold.with_columns(syndromes["inheritance"])
    yield "told", {"patients": told, "data": base}, FEW
    sets = {"sets": gene_sets(folder, "known"), "held_out": gene_sets(folder, "found")}
    yield "seeds", sets | {"skip_filed": True, "data": base}, METHODS | ABLATIONS
    shipped = genehunch.load()
    real = read_patients(data, shipped, PER_GENE, pl.col("stratum") == "new")
    real = real.select("id", "entrez_id", phenotypes=pl.col("observed").list.join(";"))
    yield "patients", {"patients": real, "data": shipped}, METHODS
    older = base_of(2014, data, out)
    yield "2014", {"patients": older.folder.parent / "patients.tsv", "data": older}, FEW


def measure(label, arguments):
    start = time.process_time()
    result = genehunch.evaluate(jobs=1, **arguments)
    ranks = result.ranks.filter(method=arguments["methods"]).with_columns(method=pl.lit(label))
    if ranks["retrospective"].any():
        raise SystemExit(f"{label} saw some of the targets: {' '.join(result.notes)}")
    return ranks.with_columns(seconds=(time.process_time() - start) / ranks["query"].n_unique())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, default=Path("results"))
    parser.add_argument("--only", default="", help="A regular expression for TEST/LABEL to run.")
    arguments, results = parser.parse_args(), {}
    for test, asked, runs in tests(arguments.data, arguments.out):
        folder = arguments.out / "prospective" / "ranks" / test
        folder.mkdir(parents=True, exist_ok=True)
        paths = {label: folder / f"{label}.parquet" for label in runs}
        for label, path in paths.items():
            if re.search(arguments.only, f"{test}/{label}") and not path.exists():
                print(test, label, flush=True)
                measure(label, asked | runs[label]).write_parquet(path)
        results[test] = list(paths.values())
    if all(path.exists() for paths in results.values() for path in paths):
        ranks = {test: pl.concat(map(pl.read_parquet, paths)) for test, paths in results.items()}
        prospective_tables.publish(ranks)


if __name__ == "__main__":
    main()
