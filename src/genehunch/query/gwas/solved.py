"""GWAS loci whose gene is known, and the other leads of their studies."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.cells import read_table
from genehunch.formats.gwas import columns
from genehunch.formats.gwas.variants import as_variants
from genehunch.formats.table import Table
from genehunch.knowledge.base import Knowledge
from genehunch.query.builds import Clues
from genehunch.query.gwas.model import Gwas, in_mhc
from genehunch.query.gwas.reading import located, window_of
from genehunch.query.gwas.surroundings import surrounded
from genehunch.query.names import look_up

_STUDY, _GENE = "study(id)?", "(causal|true)?gene(symbol|name|id)?|entrez(id)?"
_QUERY = ("(mendelian)?query|disease|phenotypes?", "trait")


def read_leads(knowledge: Knowledge, given: Any, build: str, notes: list[str]) -> list[Gwas]:
    """A `Gwas` for each build, in which each lead is a locus and its `trait` is its study."""
    return _by_build(knowledge, _table(given), build, notes)


def read_solved(knowledge: Knowledge, given: Any, build: str, notes: list[str]) -> list[Gwas]:
    """As `read_leads`. Each locus also has its `set`, and a list of its true `genes`."""
    table = _table(given)
    if not (named := table.find(_GENE)):
        raise InputError(f"{table.origin} needs each locus's true gene, under the heading `gene`.")
    index, remarks = look_up(knowledge.genes, table.frame[named[0]].fill_null(""), table.origin)
    notes += remarks
    sets = [table.frame[name] for name in table.find("set|benchmark")]
    frame = table.frame.with_columns(genes=index, set=pl.coalesce(*sets, pl.lit("all")))
    return _by_build(knowledge, replace(table, frame=frame), build, notes)


def read_traits(given: Any) -> dict[str, str]:
    """Each study's disease or phenotype, or else its trait, from a table that has any."""
    table = _table(given)
    if not table.find(_STUDY) or not (named := table.find(*_QUERY)):
        return {}
    return dict(table.frame.select(table.find(_STUDY)[0], pl.coalesce(named)).drop_nulls().rows())


def _table(given: Any) -> Table:
    source = Path(given).expanduser() if isinstance(given, str | PathLike) else given
    return read_table(source, f"{_STUDY}|{columns.WORDS}")


def _by_build(knowledge: Knowledge, table: Table, build: str, notes: list[str]) -> list[Gwas]:
    notes += table.notes
    studies = [table.frame[name] for name in table.find(_STUDY)]
    stated = [table.frame[name] for name in table.find("(genome)?(build|assembly)")]
    builds = table.frame.with_columns(build=pl.coalesce(*stated, pl.lit(build)))["build"]
    frame = table.frame.drop(table.find(*columns.TRAIT)).with_columns(
        trait=pl.coalesce(*studies, pl.lit("study"))
    )
    found = []
    for name in builds.unique(maintain_order=True):
        clues, part = (
            Clues(knowledge.genes, name),
            replace(table, frame=frame, notes=()).filter(builds == name),
        )
        variants = located(knowledge.genes, as_variants(part), clues)
        notes += variants.others.notes
        answers = variants.others.frame.select(
            pl.selectors.by_name("set", "genes", require_all=False)
        )
        rows = variants.frame["trait", "chromosome", "position"].hstack(answers)
        leads = (
            rows.group_by(pl.exclude("genes"), maintain_order=True).all().with_columns(mhc=in_mhc())
        )
        signal = leads.select("position", weight=1.0).with_row_index("number")
        found.append(surrounded(knowledge, leads, signal, clues.build, window_of(None)))
    return found
