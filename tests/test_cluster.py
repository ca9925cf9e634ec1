"""Dask workers on loopback give the ranks of one process."""

import os
import re
import signal
import socket
import subprocess
import sys
import time

import planted
import pytest
from calling import VEP, variant, vcf
from distributed import Client

import genehunch
from genehunch import progress

KNOWLEDGE = planted.knowledge()
SETS = {f"s{k}": planted.symbols(range(k % 300, 400, 31 + k // 300)) for k in range(640)}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    log = folder / "scheduler.log"
    with log.open("w") as file:
        started = [subprocess.Popen([*dask, "scheduler", *local, "--port", "0"], stderr=file)]
    try:
        for _ in range(1200):
            if found := re.search(r"Scheduler at:\s+(tcp://\S+)", log.read_text()):
                break
            time.sleep(0.1)
        worker = [*dask, "worker", found[1], *local, "--nthreads", "1", "--no-nanny"]
        started += [subprocess.Popen(worker, cwd=folder, stderr=subprocess.DEVNULL) for _ in "ab"]
        with Client(found[1], set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield found[1], started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_evaluate_on_a_cluster(cluster):
    sets = {name: planted.symbols(genes) for name, genes in planted.MODULES.items()}
    one, many = (
        genehunch.evaluate(sets, "rwr,hunch", data=KNOWLEDGE, **where).ranks
        for where in ({"jobs": 1}, {"scheduler": cluster[0]})
    )
    assert many.equals(one)


def test_a_cohort_on_a_cluster(cluster):
    records = [
        variant(gene, "0/1 1/1 0/0" if k % 2 else "0/0 0/1 0/1", f"1 {k + 1}")
        for k, gene in enumerate(planted.symbols(range(20)))
    ]
    asked = {"candidates": vcf(records, VEP, samples="a b c"), "seeds": planted.symbols(range(3))}
    asked |= {"pedigree": "".join(f"{name} {name} 0 0 1 2\n" for name in "abc"), "data": KNOWLEDGE}
    one, many = (
        genehunch.rank_cohort(**asked, **where).table
        for where in ({"jobs": 1}, {"scheduler": cluster[0]})
    )
    assert one["family"].n_unique() == 3
    assert one.equals(many)


def test_a_batch_survives_a_killed_worker(cluster):
    address, workers = cluster

    def kill(task, done, total):
        if done == 3:
            os.kill(workers[0].pid, signal.SIGKILL)

    with progress.listening(kill):
        many = genehunch.rank_sets(SETS, data=KNOWLEDGE, scheduler=address).table
    assert workers[0].wait(10) == -signal.SIGKILL
    assert many.equals(genehunch.rank_sets(SETS, data=KNOWLEDGE, jobs=1).table)


def test_an_absent_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("genehunch.parallel.PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(genehunch.InputError, match="No Dask scheduler answers"):
            genehunch.evaluate(SETS, "rwr", data=KNOWLEDGE, scheduler=address)
