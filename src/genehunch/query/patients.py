"""Solved patients, as queries whose answers are known."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from genehunch import progress
from genehunch.errors import InputError, listing
from genehunch.formats.cells import read_table
from genehunch.formats.table import Table
from genehunch.knowledge.base import Knowledge
from genehunch.query.features import read_features
from genehunch.query.genes import look_up
from genehunch.query.model import Seeds
from genehunch.query.phenotypes import phenotype_seeds, phenotypes_of, resolved
from genehunch.sources.features import MODES

_GENE = ("entrez(gene)?(id)?", "(causal)?gene(symbol|name|id)?", "symbol")
_PHENOTYPES = ("phenotypes?", "observed", "hpo(terms?|ids?)?", "features")
_NAME = ("(patient|case|sample)?id", "case", "sample", "patient", "name")
_MODES = {"ad": "dominant", "ar": "recessive"}


def resolve_patients(knowledge: Knowledge, given: Any) -> tuple[list[tuple[Seeds, int]], list[str]]:
    """Each row's query and its gene, from a table of `id`, `phenotypes`, `gene` and `inheritance`.

    The first and the last are optional. Rows that cannot be asked are left out, and noted.
    """
    ontology = phenotypes_of(knowledge).ontology
    source = Path(given).expanduser() if isinstance(given, str | PathLike) else given
    table = read_table(source, "|".join((*_GENE, *_PHENOTYPES)))
    with_ids = (c.name for c in table.frame if c.str.starts_with("HP:").all() and c.count())
    features, genes = [*table.find(*_PHENOTYPES), *with_ids], table.find(*_GENE)
    if not features or not genes:
        raise InputError(
            f"{table.origin} needs a row for each patient, under the headings `phenotypes` and "
            "`gene`."
        )
    labels = [column for column in table.find(*_NAME) if column != features[0]]
    lines = "line " + table.lines.cast(pl.String)
    names = table.frame[labels[0]].fill_null(lines) if labels else lines
    table.refuse(~names.is_first_distinct(), "repeats a patient's id. Give each its own.")
    index, notes = look_up(knowledge.genes, table.frame[genes[0]].fill_null(""), "the patients")
    rows = list(zip(names, table.frame[features[0]], _modes(table, notes), index, strict=True))
    patients, lost = [], dict[str, list[str]]()
    for name, text, mode, gene in progress.track(rows, "Reading patients"):
        if gene is None or gene >= knowledge.genes.size:
            lost.setdefault("their gene is not ranked", []).append(name)
            continue
        try:
            remarks = resolved(ontology, read_features(ontology, [text or ""]))[1]
            seeds = phenotype_seeds(knowledge, [text or "", *mode])
        except InputError:
            lost.setdefault("their phenotypes are unclear or fit no disease", []).append(name)
            continue
        notes += [f"{name}: {remark}" for remark in remarks]
        patients.append((replace(seeds, name=name), gene))
    left_out = (f"{len(v):,} patients are left out, as {k}: {listing(v)}." for k, v in lost.items())
    return patients, [*table.notes, *notes, *left_out]


def _modes(table: Table, notes: list[str]) -> list[list[str]]:
    """For each row, the phenotype term of its mode of inheritance, if that is autosomal."""
    columns = table.find("(modeof)?inheritance", "moi")
    if not columns:
        return [[]] * table.frame.height
    written = table.frame[columns[0]]
    words = written.str.normalize("NFKC").str.to_lowercase().str.replace(r"^autosomal\W*|\.$", "")
    modes = "autosomal " + words.replace(_MODES)
    if len(unused := written.filter(~modes.is_in(list(MODES))).unique(maintain_order=True)):
        notes.append(
            f"Only dominant and recessive inheritance count, not {listing(map(repr, unused))}."
        )
    return [[MODES[mode][0]] if mode in MODES else [] for mode in modes]
