"""Results as files, in the format that the name asks for."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from genehunch.errors import InputError, listing
from genehunch.ranking.batch import Batch
from genehunch.ranking.result import Ranking
from genehunch.report import tables

_DOCUMENTS = {
    ".html": "html:write_ranking",
    ".svg": "plots:write_ranking",
    ".png": "plots:write_ranking",
    ".graphml": "subnetwork:write_graphml",
}


def check_destination(path: Path, kind: type[Ranking | Batch], inputs: Iterable[Any] = ()) -> None:
    """Refuse a file name before any work is done for it. `inputs` are the call's arguments."""
    if path.exists() and any(_names(given, path) for given in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Choose another `out=`.")
    allowed = (*tables.SUFFIXES, *(_DOCUMENTS if kind is Ranking else ()))
    if path.suffix.lower() not in allowed or path.is_dir():
        what = "A ranking" if kind is Ranking else "A batch"
        raise InputError(f"{what} cannot go to {path}. Name a file ending in {listing(allowed)}.")


def _names(given: Any, path: Path) -> bool:
    if isinstance(given, list | tuple):
        return any(_names(part, path) for part in given)
    try:
        return isinstance(given, str | Path) and path.samefile(Path(given).expanduser())
    except (OSError, ValueError, RuntimeError):  # Typed names are no file.
        return False


def save(result: Ranking | Batch, *paths: str | Path) -> None:
    """Write a ranking or a batch to files: `.tsv`, `.csv`, `.parquet`, `.json` or `.xlsx`.

    One ranking can also be a report (`.html`), a plot (`.svg`, `.png`) or the subnetwork of its
    seeds and top candidates (`.graphml`).
    """
    files = [Path(path).expanduser() for path in paths]
    for path in files:
        check_destination(path, type(result))
    if isinstance(result, Batch):
        tables.write_tables(result.tables, files, result.provenance)
        return
    for path in files:
        if writer := _DOCUMENTS.get(path.suffix.lower()):
            resolve_name(f"genehunch.report.{writer}")(result, path)
        else:
            tables.write_table([result.table], path, result.provenance)
