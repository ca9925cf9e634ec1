"""The prospective benchmark: the league table, `hunch`'s strata and its ablations.

    python benchmarks/prospective.py

Evidence and seeds are from July 2020, and the targets were found later. These are reporting sets:
never choose a setting by them. Finished runs in `--out` are kept, so delete one to repeat it.
The figures in the README and the docs are rewritten from the results.
"""

import argparse
import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import polars as pl
import prospective_tables

import genehunch
from genehunch.formats.gmt import read_gmt
from genehunch.methods import registry
from genehunch.sources.builder import build

SEEDS = (0, 1, 2)
TUNED_LOGISTIC = {"features": "all", "negatives": "random", "balanced": True, "cost": 0.01}


def gene_sets(folder, stage):
    sets = pl.concat(
        read_gmt(folder / f"{kind}-{stage}.gmt") for kind in ("disorders", "few-seeds")
    )
    return dict(sets.group_by("set", maintain_order=True).agg("gene").iter_rows())


def runs(out):
    """Each run's label, and its arguments to `evaluate`."""
    weights = [{"weights": str(out / f"weights-{seed}.npz")} for seed in SEEDS]
    chosen = {f"hunch#{seed}": {"options": weights[seed]} for seed in SEEDS}
    for option in ("borrow", "hindsight"):
        chosen[f"without {option}"] = {"options": weights[0] | {option: False}}
    layers = [layer.name for layer in genehunch.load(out / "data").evidence.layers]
    for part in ("literature", "traits", *layers):
        chosen[f"without {part}"] = {"options": weights[0], "without": part}
    chosen["string alone"] = {"options": weights[0] | {"borrow": False}, "layers": "string"}
    chosen = {label: {"methods": "hunch"} | arguments for label, arguments in chosen.items()}
    chosen["logistic, tuned"] = {"methods": "logistic", "options": TUNED_LOGISTIC}
    return chosen | {name: {"methods": name} for name in registry.names() if name != "hunch"}


def measure(label, arguments, folder, out):
    known, found = gene_sets(folder, "known"), gene_sets(folder, "found")
    start = time.process_time()
    result = genehunch.evaluate(known, held_out=found, data=out / "data", jobs=1, **arguments)
    cost = {
        "seconds": (time.process_time() - start) / len(known),
        "megabytes": int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
        / 1024,
    }
    ranks = result.ranks.filter(method=arguments["methods"]).with_columns(method=pl.lit(label))
    if ranks["retrospective"].any():
        raise SystemExit(f"{label} saw some of the targets.")
    ranks.with_columns(**cost).write_parquet(out / f"{label}.parquet")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, default=Path("results/prospective"))
    parser.add_argument("--only", help="A regular expression for the labels to run.")
    arguments = parser.parse_args()
    folder, out = arguments.data / "prospective-2020", arguments.out
    if not (out / "data").exists():
        build(Path(__file__).with_name("prospective-2020.toml"), folder, out / "data")
    for seed in SEEDS:
        if not (path := out / f"weights-{seed}.npz").exists():
            genehunch.train(out / "data", out=path, seed=seed)
    planned = runs(out)
    for label, options in planned.items():
        wanted = re.search(arguments.only or "", label)
        if wanted and not (out / f"{label}.parquet").exists():
            print(label, flush=True)
            # A process of its own makes the peak memory this method's.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(measure, label, options, folder, out).result()
    paths = [path for label in planned if (path := out / f"{label}.parquet").exists()]
    prospective_tables.publish(pl.concat(map(pl.read_parquet, paths)), folder)


if __name__ == "__main__":
    main()
