"""Choosing the one ontology term that a user's words mean."""

from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge import naming
from genehunch.knowledge.naming import BY_ID, BY_LETTERS, BY_NAME, IN_PART
from genehunch.knowledge.ontology import Ontology, as_id

_FIT, _USE = pl.col("fit"), pl.col("use")


def offered(ontology: Ontology, text: str, use: pl.Expr) -> pl.DataFrame:
    """The terms that fit `text`, best first. `use` counts what is on record for each.

    Capitals that are one term's synonym may well be the initials of a commoner one, as ASD is.
    """
    found = naming.search(ontology, text).with_columns(use=use)
    if naming.is_abbreviation(text) and len(found):
        best = found.filter(_FIT.min() == _FIT)
        rival = naming.has_initials(text) & (_USE > 0) & (3 * _USE).ge(best["use"].max())
        found = found.with_columns(fit=pl.when(rival).then(_FIT.min()).otherwise(_FIT))
    # Of the names that the text is only part of, it most likely begins the one that is meant.
    begun = (_FIT == IN_PART) & pl.col("name").str.to_lowercase().str.starts_with(
        text.strip().lower()
    )
    return found.sort("fit", ~begun, -_USE, maintain_order=True)


def choose(
    ontology: Ontology, found: pl.DataFrame, text: str, what: str
) -> tuple[dict[str, Any], list[str]]:
    """The best row of `offered`, and a note unless `text` is its very name or id.

    Words that fit several terms equally, or only part of a name, are never guessed at.
    """
    text = text.strip()
    if found.is_empty():
        near = ontology.similar(text)
        advice = (
            f"Did you mean {' or '.join(map(repr, near))}?"
            if near
            else "Check its spelling, and give an id with its prefix."
        )
        raise InputError(f"There is no {what} {text!r} in this knowledge base. {advice}").offering(
            [{"id": name, "name": name} for name in near]
        )
    best = found.filter(_FIT.min() == _FIT)
    if len(literal := best.filter(pl.col("name").str.to_lowercase() == text.lower())):
        best = literal
    term = best.row(0, named=True)
    if len(best) > 1 or term["fit"] >= BY_LETTERS:
        choices = "".join(f"\n  {label}" for label in labelled(best.head(10)))
        more = f"\n  and {len(best) - 10:,} more" if len(best) > 10 else ""
        problem = "is only part of a name" if term["fit"] == IN_PART else "is ambiguous"
        raise InputError(
            f"The {what} {text!r} {problem}. Give one of these, or its id:{choices}{more}"
        ).offering(best.head(10)["id", "name"].to_dicts())
    if term["obsolete"]:
        raise InputError(
            f"{labelled(best)[0]} is obsolete, with no replacement. Give another {what}."
        )
    if term["fit"] == BY_NAME or (term["fit"] == BY_ID and term["id"] in (text, as_id(text))):
        return term, []
    retired = " is retired, and" if as_id(text) in term["alt_ids"] else ""
    return term, [f"{text}{retired} was read as {listing(labelled(best))}."]


def labelled(terms: pl.DataFrame) -> list[str]:
    """Each term's name and id."""
    return [f"{name} ({term})" for name, term in terms.select("name", "id").iter_rows()]
