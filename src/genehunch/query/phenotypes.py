"""From a patient's phenotypes to the genes known for them, which also seed the search for more."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.phenopacket import read_phenopacket
from genehunch.formats.source import MB, Pasted, is_workbook, name_of, read_text
from genehunch.formats.table import read_cells
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.ontology import IN_PART, Ontology, as_id
from genehunch.knowledge.phenotypes import Phenotypes
from genehunch.query.model import Seeds
from genehunch.query.terms import choose, labelled

MOST_TERMS = 500
KNOWN_SHARE = 1 / 3
"""A gene is known for the phenotypes if its match is at least this share of the best."""
SEED_GENES = 30
"""How many of the best-matching genes lend signal, with any that tie."""
_ID = re.compile(r"\bHPO?[:_ ]?\d+", re.IGNORECASE)
_NOT = re.compile(r"(?:!|(?:not|no|without|excluded)\b:?)\s*(.+)", re.IGNORECASE)
_STATUS = re.compile(r"(?im)(^|[\t,;])(excluded|negated|absent|observed|present)($|[\t,;])")


def search_phenotypes(knowledge: Knowledge, text: str, limit: int = 20) -> pl.DataFrame:
    """The terms that fit `text`, best first: `id`, `name` and how many `diseases` have it."""
    found = _search(_phenotypes(knowledge).ontology, text)
    return found.head(limit).select("id", "name", "diseases")


def phenotype_seeds(knowledge: Knowledge, given: Any) -> Seeds:
    """The genes of the diseases that fit the phenotypes, each with its best disease's `match`.

    Parameters
    ----------
    given
        HPO ids or names, as a list, text or a file; or a Phenopacket, as a file or a mapping.
        `NOT` before a term excludes it, and excluded terms do not count.
    """
    phenotypes = _phenotypes(knowledge)
    ontology = phenotypes.ontology
    observed, excluded = _features(ontology, given)
    terms, notes = _resolved(ontology, observed, excluded)
    genes = (
        phenotypes.profiles.select("id", "name", index="genes", match=phenotypes.match(terms))
        .filter(pl.col("match") > 0)
        .explode("index")
        .sort("match", "id", "index", descending=[True, False, False])
        .unique("index", keep="first", maintain_order=True)
    )
    named = ontology.table[terms]
    if genes.is_empty():
        raise InputError(
            f"No disease with a known gene stands out for {listing(labelled(named))}. "
            "Give more specific phenotypes, or genes with `seeds=`."
        )
    match = pl.col("match")
    table = genes.select(
        "index",
        weight=pl.when(match >= match.head(SEED_GENES).min(), match >= KNOWN_SHARE * match.max())
        .then(((match - match.max()) / 2).exp())
        .otherwise(0),
        known=match >= KNOWN_SHARE * match.max(),
        established=False,
        source=pl.format("phenotypes of {} ({})", "name", "id"),
    )
    matches = genes.select("index", match.round(4), disease=pl.format("{} ({})", "name", "id"))
    # HPO's licence asks that its version be shown with its terms.
    release = "".join(
        f" ({source.release})" for source in knowledge.sources if source.name == "hpo"
    )
    notes.append(
        f"Matched in the Human Phenotype Ontology{release}: {listing(labelled(named), 30)}. "
        f"The best fit is {labelled(genes.head(1))[0]}; "
        f"known genes: {table['known'].sum():,}."
    )
    return Seeds(
        table,
        matches=matches,
        name="phenotypes",
        title=listing(named["name"], 5),
        notes=tuple(notes),
    )


def _phenotypes(knowledge: Knowledge) -> Phenotypes:
    terms, profiles = knowledge.table("phenotypes"), knowledge.table("profiles")
    if terms is None or profiles is None:
        raise InputError(
            f"The knowledge base {knowledge.name} has no phenotypes. Give genes with `seeds=`."
        )
    return knowledge.cached(Phenotypes, lambda: Phenotypes(Ontology(terms), profiles))


def _search(ontology: Ontology, text: str) -> pl.DataFrame:
    return ontology.search(text).sort("fit", -pl.col("diseases"), maintain_order=True)


def _features(ontology: Ontology, given: Any) -> tuple[list[str], list[str]]:
    """The ids or names of the observed and of the excluded features."""
    if isinstance(given, Mapping):
        return read_phenopacket(given, "the Phenopacket")
    text, origin = _text(given)
    if text.lstrip().startswith("{"):
        return read_phenopacket(text, origin)
    if _STATUS.search(text) or "phenotypicFeatures" in text:
        raise InputError(
            f"It is not clear which features of {origin} are present. List only those, write NOT "
            "before the others, or give a Phenopacket in JSON."
        )
    lines = [line for line in re.split(r"[\n;|]", text.replace('"', "")) if line.strip()]
    _check_count(max(len(lines), text.count(",") // 2))
    features: tuple[list[str], list[str]] = ([], [])
    for line in lines:
        for piece in () if line.startswith("#") else _pieces(ontology, line):
            if (negated := _NOT.match(piece)) and _is_name(ontology, piece):
                negated = None
            words = negated[1] if negated else piece
            features[bool(negated)].extend(_ID.findall(words) or [words])
    return features


def _text(given: Any) -> tuple[str, str]:
    if isinstance(given, str) and not isinstance(given, Pasted):
        named = re.search(r"\.[a-z]{2,4}$", given) and "\n" not in given
        given = Path(given) if named or os.path.isfile(given) else Pasted(given)  # noqa: PTH113
    if isinstance(given, Pasted):
        return given, name_of(given)
    if not isinstance(given, PathLike):
        return "\n".join(map(str, given if isinstance(given, Iterable) else [given])), "the list"
    path = Path(given)
    if is_workbook(path):
        rows = read_cells(path).frame.fill_null("").rows()
        return "\n".join(map("\t".join, rows)), path.name
    return read_text(path, 20 * MB), path.name


def _pieces(ontology: Ontology, line: str) -> list[str]:
    """A line cut at its commas, but for those within a name such as `Tremor, postural`."""
    parts = [part.strip() for part in line.split(",") if part.strip()]
    pieces = []
    while parts:
        runs = (
            n for n in range(min(len(parts), 4), 1, -1) if _is_name(ontology, ", ".join(parts[:n]))
        )
        length = next(runs, 1)
        pieces.append(", ".join(parts[:length]))
        del parts[:length]
    return pieces


def _is_name(ontology: Ontology, text: str) -> bool:
    return not _ID.search(text) and (ontology.search(text)["fit"] < IN_PART).any()


def _resolved(
    ontology: Ontology, observed: list[str], excluded: list[str]
) -> tuple[list[int], list[str]]:
    """The terms that count: those observed, less any that a more specific one implies."""
    _check_count(len(observed) + len(excluded))
    notes, problems = [], []
    ids = pl.Series(map(as_id, observed), dtype=pl.String)
    plain = ontology.table.with_row_index("term").filter(
        pl.col("id").is_in(ids.implode()), ~pl.col("obsolete")
    )
    terms = set(plain["term"])
    for text in dict.fromkeys(
        pl.Series(observed, dtype=pl.String).filter(~ids.is_in(plain["id"].implode()))
    ):
        try:
            term, remarks = choose(ontology, _search(ontology, text), text, "phenotype")
        except InputError as error:
            problems.append(str(error))
        else:
            terms.add(term["term"])
            notes += remarks
    if not terms:
        raise InputError(
            "\n".join(problems[:3]) or "No observed phenotype was given. Give HPO ids or names."
        )
    notes += [f"Left out. {problem}" for problem in problems]
    if excluded:
        notes.append(f"Excluded features do not count: {listing(excluded)}.")
    chosen = np.array(sorted(terms))
    implied = ontology.ancestors(chosen).sum(axis=0)[chosen] > 1
    return chosen[~implied].tolist(), notes


def _check_count(count: int) -> None:
    if count > MOST_TERMS:
        raise InputError(f"A query may have at most {MOST_TERMS} phenotypes. Give one patient's.")
