"""Imports point against the flow of data, and the quick paths stay light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import genehunch

SOURCE = Path(genehunch.__file__).parent
ORDER = [
    *("version", "errors", "progress", "files", "options", "parallel"),
    *("formats", "knowledge", "sources", "query", "study", "methods", "ranking", "evaluation"),
    *("report", "api", "web", "cli"),
]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports(part):
    for path in [*SOURCE.glob(f"{part}.py"), *(SOURCE / part).rglob("*.py")]:
        yield from imports_of(path)


def loaded(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stderr.splitlines()[-1].split())


def test_every_part_has_its_place():
    parts = {path.stem for path in SOURCE.iterdir() if path.suffix == ".py" or path.is_dir()}
    assert parts - {"__init__", "__main__", "__pycache__", "data"} == set(ORDER)


@pytest.mark.parametrize("part", ORDER)
def test_imports_point_one_way(part):
    ours = {name for name in imports(part) if name.partition(".")[0] == "genehunch"}
    allowed = set(ORDER[: ORDER.index(part) + 1])
    if part in ("web", "cli"):
        allowed |= {"", *genehunch.__all__}
    assert {f"{name}.".split(".")[1] for name in ours} <= allowed


def test_methods_run_on_a_bare_numerical_stack():
    roots = {name.partition(".")[0] for name in imports("methods")} - sys.stdlib_module_names
    assert roots <= {"genehunch", "numpy", "scipy", "sklearn", "torch", "gensim"}
    every = "from genehunch.methods import registry as r; [r.method_class(n) for n in r.names()]"
    assert not loaded(every) & {"polars", "torch", "gensim"}


@pytest.mark.parametrize("command", ["", "rank", "evaluate", "data build", "serve"])
def test_help_imports_nothing_heavy(command):
    modules = loaded(f"from genehunch.cli import main; main({[*command.split(), '--help']})")
    assert "cyclopts" in modules
    assert not modules & {"numpy", "scipy", "polars", "torch", "matplotlib", "starlette"}


def test_the_default_ranking_needs_only_the_light_libraries():
    modules = loaded("from genehunch.cli import main; main(['rank', '--disease', 'ORPHA:84'])")
    assert "genehunch.methods.hunch" in modules
    assert not modules & {"torch", "sklearn", "pandas", "matplotlib", "scipy.stats"}


def test_every_public_name_exists():
    assert all(hasattr(genehunch, name) for name in genehunch.__all__)


def test_every_test_file_is_collected():
    """pytest passes silently over folders with some names, such as `build`."""
    root = Path(__file__).parent.parent
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider"]
    listed = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout
    collected = {line.partition("::")[0] for line in listed.splitlines() if "::" in line}
    files = [path for path in (root / "tests").rglob("*.py") if "def test_" in path.read_text()]
    assert collected == {path.relative_to(root).as_posix() for path in files}


def test_no_modules_import_each_other_in_a_circle():
    files = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): path
        for path in SOURCE.rglob("*.py")
        if path.stem != "__init__"
    }
    graph = {}
    for module, path in files.items():
        names = set(imports_of(path))
        graph[module] = (names | {name.rpartition(".")[0] for name in names}) & files.keys()
    assert len(list(TopologicalSorter(graph).static_order())) == len(files)
