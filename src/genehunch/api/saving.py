"""Results as files, in the format that the name asks for."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from genehunch.errors import InputError, listing
from genehunch.files import is_file
from genehunch.ranking.batch import Batch
from genehunch.ranking.result import Ranking
from genehunch.report import tables

if TYPE_CHECKING:
    from genehunch.ranking.cohort import Cohort

_DOCUMENTS = {
    ".html": "html:write_ranking",
    ".svg": "plots:write_ranking",
    ".png": "plots:write_ranking",
    ".graphml": "subnetwork:write_graphml",
}


def check_destination(path: Path, kind: type, inputs: Iterable[Any] = ()) -> None:
    """Refuse a file name before any work is done for it. `inputs` are the call's arguments."""
    if path.exists() and any(_names(given, path) for given in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Choose another `out=`.")
    allowed = (*tables.SUFFIXES, *(_DOCUMENTS if kind is Ranking else ()))
    if path.suffix.lower() not in allowed or path.is_dir():
        what = "A ranking" if kind is Ranking else "A batch or a cohort"
        raise InputError(f"{what} cannot go to {path}. Name a file ending in {listing(allowed)}.")


def _names(given: Any, path: Path) -> bool:
    if isinstance(given, list | tuple):
        return any(_names(part, path) for part in given)
    return is_file(given) and path.samefile(Path(given).expanduser())


def save(result: Ranking | Batch | Cohort, *paths: str | Path) -> None:
    """Write a result to files: `.tsv`, `.csv`, `.parquet`, `.json` or `.xlsx`.

    One ranking can also be a report (`.html`), a plot (`.svg`, `.png`) or the subnetwork of its
    seeds and top candidates (`.graphml`). A cohort's recurrent genes go beside each file, with
    `.recurrent` before the suffix.
    """
    files = [Path(path).expanduser() for path in paths]
    for path in files:
        check_destination(path, type(result))
    if not isinstance(result, Ranking):
        tables.write_tables(result.tables, files, result.provenance)
        for path in files:
            if not isinstance(result, Batch):
                tables.write_table([result.recurrent], path.with_suffix(f".recurrent{path.suffix}"))
        return
    for path in files:
        if writer := _DOCUMENTS.get(path.suffix.lower()):
            resolve_name(f"genehunch.report.{writer}")(result, path)
        else:
            # A workbook is for reading and filtering, so every gene there has its reasons.
            table = result.with_reasons() if path.suffix.lower() == ".xlsx" else result.table
            tables.write_table([table], path, result.provenance)
