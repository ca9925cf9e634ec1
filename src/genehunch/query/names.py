"""Gene names to indices, with a note on every name that was changed or not understood."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.kinds import check_field
from genehunch.formats.source import Pasted
from genehunch.knowledge.genes import ALIAS, DATE, MOUSE, PREVIOUS, Genes

NAMED = 500
"""A note names this many genes, and counts the rest."""
SUGGESTED = 20
_CHANGES = {
    MOUSE: "Read mouse symbols as their human orthologs",
    PREVIOUS: "Read former symbols",
    ALIAS: "Read aliases",
    DATE: "Read symbols that a spreadsheet made into dates",
}
_KINDS = {
    r"(ENST|[NX][MR]_|uc\d{3}[a-z]{3}|CCDS)[\d.].*": "a transcript id that is not on record",
    r"(ENSP|[NXY]P_)\d.*": "a protein id that is not on record",
    r"ENS[A-Z]{3}[GTP]\d.*|MGI:\d+": "an id of another species",
    r"rs\d+": "a variant's id: give its gene or a region",
    r".*_at|ILMN_\d+|cg\d{8}": "an array's probe: give its gene",
    r"HP:\d+.*": "a phenotype: give it as `phenotypes=`",
    r"(O?MIM|ORPHA|MONDO):\d+": "perhaps a disease: give it as `disease=`",
}
_FILE_NAME = r"[/\\]|\.[A-Za-z][A-Za-z0-9]{1,7}$"


def as_table_source(genes: Genes, given: Any, field: str) -> Any:
    """Tell a path from typed names, and make any collection something that a reader takes."""
    source = _source(genes, given)
    check_field(source, field)
    return source


def _source(genes: Genes, given: Any) -> Any:
    if isinstance(given, Pasted) or hasattr(given, "columns") or isinstance(given, pl.LazyFrame):
        return given
    if isinstance(given, PathLike):
        return Path(given)
    if isinstance(given, str):
        return _path_or_text(genes, given)
    # A pandas series of weights is indexed by gene; one of names, by row number.
    if isinstance(given, Mapping) or (hasattr(given, "iloc") and _holds_weights(given)):
        rows = [(str(gene), str(weight)) for gene, weight in given.items()]
        return pl.DataFrame(rows, {"gene": pl.String, "weight": pl.String}, orient="row")
    if isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    # Unlike digits in a text, an integer in a list of genes can only be an id.
    numbered = genes.table["entrez_id"].count() > 0
    items = given if isinstance(given, Iterable) else [given]
    return as_lines(f"NCBIGene:{x}" if isinstance(x, Integral) and numbered else x for x in items)


def as_lines(items: Iterable[Any]) -> Pasted:
    """A line for each item, with a cell for each part of a tuple."""
    rows = (item if isinstance(item, tuple) else (item,) for item in items if item is not None)
    return Pasted("\n".join("\t".join(map(str, row)) for row in rows))


def look_up(
    genes: Genes, names: pl.Series, what: str, *, most: int = NAMED
) -> tuple[pl.Series, list[str]]:
    """Each name's index, ranked or not, and the notes. It is an error if no name is a gene."""
    found = genes.match(names).with_columns(name=names.cast(pl.String))
    odd = found.filter(pl.col("index").is_null() | (pl.col("matched_by") >= MOUSE))
    odd = odd.drop_nulls("name").unique("name").sort("name")
    notes = changed_names(genes, odd, most)
    if unclear := odd.filter(pl.col("options").list.len() > 1)["name", "options"].rows():
        choices = (f"{name} ({' or '.join(symbols(genes, options))})" for name, options in unclear)
        notes.append(
            f"Left out of {what}, as each may be several genes: {listing(choices, most)}. "
            "Write the symbol that you mean."
        )
    if lost := odd.filter(pl.col("options").is_null())["name"].to_list():
        first = min(most, SUGGESTED)
        hinted = [_with_hint(genes, name) for name in lost[:first]] + lost[first:]
        most = most if found["index"].count() else first
        notes.append(f"Not found, and left out of {what}: {listing(hinted, most)}.")
    if not found["index"].count():
        cause = " ".join(notes) or "It is empty."
        raise InputError(
            f"No gene was recognised in {what}. {cause} Give gene symbols or identifiers of this "
            "species, or the path of a file that exists."
        )
    return found["index"], notes


def changed_names(genes: Genes, found: pl.DataFrame, most: int) -> list[str]:
    """Notes on the rows of `Genes.match`, with their `name`, that fit under another name."""
    notes = []
    found = found["name", "index", "matched_by"].filter(pl.col("matched_by") >= MOUSE)
    for way, words in _CHANGES.items():
        rows = found.filter(matched_by=way).drop_nulls("index").sort("name")
        pairs = [
            f"{a} as {b}" for a, b in zip(rows["name"], symbols(genes, rows["index"]), strict=True)
        ]
        notes += [f"{words}: {listing(pairs, most)}."] if pairs else []
    return notes


def symbols(genes: Genes, indices: Any) -> list[str]:
    return genes.table["symbol"].gather(indices).to_list()


def _with_hint(genes: Genes, name: str) -> str:
    near = [] if name.isdigit() else genes.resembling(name)[:3]
    shown = name if len(name) <= 60 else f"{name[:57]}..."
    for pattern, kind in _KINDS.items():
        if re.fullmatch(pattern, name):
            return f"{shown} ({kind})"
    return f"{shown} (did you mean {' or '.join(near)}?)" if near else shown


def _holds_weights(series: Any) -> bool:
    return series.dtype.kind in "fiu" and series.index.dtype.kind not in "iu"


def _path_or_text(genes: Genes, text: str) -> Path | Pasted:
    if "\n" in text or not text.strip():
        return Pasted(text)
    if _exists(text):
        return Path(text)
    words = pl.Series(
        [word for word in re.split(r"[,;\s]+", text) if re.search(_FILE_NAME, word)],
        dtype=pl.String,
    )
    if len(words) and not genes.knows(words).all():
        raise InputError(f"There is no file {text}. Give one file that exists, or gene names.")
    return Pasted(text)


def _exists(text: str) -> bool:
    try:
        path = Path(text).expanduser()
        return path.exists() and not path.is_dir()  # A folder may well be named after a gene.
    except (OSError, ValueError, RuntimeError):  # Such as a list too long to be a name.
        return False
