"""ClinVar's pathogenic and likely pathogenic variants with two review stars or more.

Each reader gives a row for every `variant` (ClinVar's id) and `gene` that it lies in, with
`chromosome`, `position`, `ref` and `alt` on GRCh38, `diseases` as Mondo ids, and ClinVar's
`origin`, a sum of flags in which 2 is somatic.
"""

import json
import re
from pathlib import Path

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import read_batches
from genehunch.formats.databases.dump import gathered
from genehunch.formats.source import read_text

_SITE = {
    0: ("chromosome", pl.String),
    1: ("position", pl.String),
    2: ("variant", pl.String),
    3: ("ref", pl.String),
    4: ("alt", pl.String),
}
_PATHOGENIC = r"^(Pathogenic|Likely_pathogenic)(/(Likely_)?[Pp]athogenic)?($|[|,/])"
_REVIEWED = r"multiple_submitters,_no_conflicts|reviewed_by_expert_panel|practice_guideline"


def read_clinvar(path: Path) -> pl.DataFrame:
    """ClinVar's own VCF for GRCh38."""

    def info(key: str) -> pl.Expr:
        return pl.col("info").str.extract(f"(?:^|;){key}=([^;]*)")

    parts = (
        batch.filter(pl.col("info").str.contains(_REVIEWED))
        .filter(info("CLNSIG").str.contains(_PATHOGENIC))
        .with_columns(
            gene=info("GENEINFO").str.extract_all(r":\d+"),
            diseases=info("CLNDISDB").str.extract_all(r"MONDO:\d+"),
            origin=info("ORIGIN"),
        )
        .explode("gene")
        .with_columns(pl.col("gene").str.replace(":", "NCBIGene:"))
        for batch in read_batches(path, _SITE | {7: ("info", pl.String)})
    )
    return _typed(gathered(parts, path, "ClinVar's VCF"))


def read_ideogram_variants(path: Path, index: Path) -> pl.DataFrame:
    """Ideogram.js's selection of them. Its `index` has the diseases and each gene's bytes."""
    keys = read_text(index)
    if not (listed := re.search(r"(?m)^# disease_mondo_ids_and_names = (.*)", keys)):
        raise InputError(f"{index.name} is not the index of Ideogram's variants. Check the file.")
    ids = [f"MONDO:{entry.partition('|')[0]}" for entry in json.loads(listed[1])]
    text = read_text(path)
    rows = (
        (gene, *line.split("\t")[:6], line.split("\t")[11])
        for gene, start, size in re.findall(r"(?m)^([^#\s]+)\t(\d+)\t(\d+)$", keys)
        for line in text[int(start) : int(start) + int(size)].strip("\n").split("\n")
    )
    names = ["gene", *(name for name, _ in _SITE.values()), "diseases", "origin"]
    table = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
    disease = pl.element().cast(pl.Int32).replace_strict(range(len(ids)), ids)
    numbers = pl.col("diseases").str.extract_all(r"\d+")
    return _typed(table.with_columns(numbers.list.eval(disease)))


def _typed(table: pl.DataFrame) -> pl.DataFrame:
    return table.drop_nulls("gene").select(
        pl.col("variant").cast(pl.Int32),
        "gene",
        "chromosome",
        pl.col("position").cast(pl.Int32),
        "ref",
        "alt",
        pl.col("diseases").fill_null([]),
        pl.col("origin").cast(pl.Int64, strict=False).fill_null(0),
    )
