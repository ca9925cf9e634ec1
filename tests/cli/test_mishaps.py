"""Full disks, damaged data, odd locales and killed runs end in a message, and lose nothing."""

import os
import resource
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import fastexcel
import planted
import psutil
import pytest

import genehunch
from genehunch import parallel
from genehunch.cli import main
from genehunch.knowledge import store

CASES = Path(__file__).parents[1] / "cases"
RANK = ["rank", "--method", "rwr", "--seeds", "FANCA"]
ASCII = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def run(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-B", "-m", "genehunch", *arguments], **options)


@pytest.mark.parametrize("name", ["o.parquet", "o.xlsx", "o.tsv", "o.json"])
def test_a_full_disk_keeps_the_old_file(tmp_path, name):
    (out := tmp_path / name).write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))

    done = run(*RANK, "--region", "16p13.3", "--out", out, preexec_fn=limit)
    assert done.returncode == 2
    assert done.stderr.startswith(b"Error: Cannot write")
    assert ([path.name for path in tmp_path.iterdir()], out.read_text()) == ([name], "old")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no such device")
def test_full_standard_output():
    with Path("/dev/full").open("w") as full:
        done = run(*RANK, stdout=full)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(b"Error: Cannot write the output")


def test_an_ascii_locale():
    done = run(*RANK, "--candidates", CASES / "accents.csv", env=ASCII)
    assert "Zoë" in done.stdout.decode()
    done = run("diseases", "Sjögren", env=ASCII)
    assert (done.returncode, b"PYTHONUTF8=1" in done.stderr) == (2, True)
    assert "Sj" in run("diseases", "Sjögren", env=ASCII | {"PYTHONUTF8": "1"}).stdout.decode()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("kb-mixed", "layer-0.npz is damaged: it does not match"), ("kb-empty-index", "damaged")],
)
def test_a_damaged_base_is_refused_and_can_be_built_again(tmp_path, capsys, name, cause):
    folder = shutil.copytree(CASES / name, tmp_path / "base")
    rank = ["rank", "--method", "rwr", "--seeds", "A", "--data", str(folder)]
    assert main([*rank, "--out", str(tmp_path / "m.json")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "m.json").exists()
    (edges := tmp_path / "net.tsv").write_text("A\tB\nB\tC\n")
    assert main(["data", "build", "--network", str(edges), "--out", str(folder)]) == 0
    assert main(rank) == 0


def test_overwriting_keeps_the_mode_and_the_link(tmp_path):
    (real := tmp_path / "o.tsv").touch(0o600)
    (link := tmp_path / "link.tsv").symlink_to(real)
    genehunch.rank("G001", data=planted.knowledge(), out=link)
    assert (stat.S_IMODE(real.stat().st_mode), link.is_symlink()) == (0o600, True)
    assert real.read_text().startswith("rank")


def test_a_cell_too_long_for_excel_loses_nothing(tmp_path):
    text = "0123456789" * 4000
    genehunch.rank(
        "FANCA", candidates=f"gene,t,after\nSLX4,{text},KEEPME\n", out=tmp_path / "o.xlsx"
    )
    book = fastexcel.read_excel(tmp_path / "o.xlsx")
    row = book.load_sheet("ranking").to_polars().row(0, named=True)
    assert (row["after"], "long cells" in row["t"]) == ("KEEPME", True)
    assert "".join(book.load_sheet("long cells", header_row=None).to_polars().row(0)[1:]) == text


def test_only_the_drafts_of_dead_runs_are_cleared(tmp_path):
    script = (
        "import sys; from pathlib import Path; from genehunch.files import replacing\n"
        "with replacing(Path(sys.argv[1])) as draft:\n"
        "    draft.write_text('half'); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "a.tsv"], **pipes) as writer:
        writer.stdout.readline()
        genehunch.rank("G001", data=planted.knowledge(), out=tmp_path / "b.json")
        assert len(list(tmp_path.iterdir())) == 2
        writer.kill()
    genehunch.rank("G001", data=planted.knowledge(), out=tmp_path / "b.json")
    assert [path.name for path in tmp_path.iterdir()] == ["b.json"]


def test_workers_end_with_their_parent(tmp_path):
    store.save(planted.knowledge(), tmp_path / "base")
    sets = (f"s{k}\t\t" + "\t".join(planted.symbols(range(k % 300, 390, 9))) for k in range(900))
    (tmp_path / "sets.gmt").write_text("\n".join(sets))
    command = [
        sys.executable,
        "-m",
        "genehunch",
        "evaluate",
        "--sets",
        "sets.gmt",
        "--data",
        "base",
    ]
    command += ["--methods", "rwr", "--split", "loo", "--jobs", "2", "--out", "e"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as parent:
        while not any(tmp_path.glob("e/*/*/[0-9]*.npy")) and parent.poll() is None:
            time.sleep(0.05)
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.send_signal(signal.SIGKILL)

    def running():
        alive = psutil.wait_procs(children, timeout=0.2)[1]
        return [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]

    assert len(children) >= 2
    assert any(not running() for _ in range(300))


def test_a_worker_ends_if_its_parent_goes_while_it_looks(monkeypatch):
    def gone(process):
        raise psutil.NoSuchProcess(process.pid)

    monkeypatch.setattr(psutil.Process, "status", gone)
    monkeypatch.setattr(parallel.os, "_exit", sys.exit)
    with pytest.raises(SystemExit):
        parallel._end_with(psutil.Process().pid)
