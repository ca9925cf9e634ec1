"""From a patient's phenotypes to the genes known for them, which also seed the search for more."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.ontology import Ontology
from genehunch.knowledge.phenotypes import Phenotypes
from genehunch.query.features import Features, check_count, read_features
from genehunch.query.model import Seeds
from genehunch.query.terms import choose, labelled, offered

KNOWN_SHARE = 1 / 3
"""A gene is known for the phenotypes if its match is at least this share of the best."""
SEED_GENES = 30
"""How many of the best-matching genes lend signal, with any that tie."""
_EXPLAINED = 20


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
    terms, notes = _resolved(ontology, read_features(ontology, given))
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
        syndromic=False,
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
    return offered(ontology, text, pl.col("diseases"))


def _resolved(ontology: Ontology, features: Features) -> tuple[list[int], list[str]]:
    """The terms that count: those observed, less any that a more specific one implies."""
    check_count(len(features.observed) + len(features.excluded))
    terms, notes, problems = _terms(ontology, features.observed)
    for text in features.others[:_EXPLAINED]:
        problems += _terms(ontology, [text])[2] or [f"{text!r} is a comment."]
    if not terms:
        raise InputError(
            "\n".join(problems[:3]) or "No observed phenotype was given. Give HPO ids or names."
        )
    notes += [f"Left out. {problem}" for problem in problems]
    if rest := features.others[_EXPLAINED:]:
        notes.append(f"Also left out: {listing(map(repr, rest))}.")
    if features.excluded:
        notes.append(f"Excluded features do not count: {listing(features.excluded)}.")
    if both := sorted(terms & _terms(ontology, features.excluded)[0]):
        raise InputError(
            f"Given as both present and absent: {listing(labelled(ontology.table[both]))}."
        )
    chosen = np.array(sorted(terms))
    implied = ontology.ancestors(chosen).sum(axis=0)[chosen] > 1
    return chosen[~implied].tolist(), notes


def _terms(ontology: Ontology, texts: list[str]) -> tuple[set[int], list[str], list[str]]:
    """The terms that ids or names stand for, notes on them, and why others stand for none."""
    written = pl.Series(texts, dtype=pl.String)
    plain = ontology.live.filter(pl.col("id").is_in(written.implode()))
    terms, notes, problems = set(plain["term"]), [], []
    for text in dict.fromkeys(written.filter(~written.is_in(plain["id"].implode()))):
        try:
            term, remarks = choose(ontology, _search(ontology, text), text, "phenotype")
        except InputError as error:
            problems.append(str(error))
        else:
            terms.add(term["term"])
            notes += remarks
    return terms, notes, problems
