"""Finds an ontology's terms by their names as clinicians say them."""

from __future__ import annotations

import re

import polars as pl

from genehunch.knowledge.ontology import Ontology, as_id, key_of

BY_ID, BY_NAME, BY_SYNONYM, FOR_SHORT, LOOSELY, BY_LETTERS, IN_PART = range(7)
"""How a text fits a term, best first. From `BY_LETTERS` on, a term is only offered."""
_HEADS = ("syndrome", "disease", "disorder")
"""Words that are left out, or said for one another."""
_INHERITED = ("familial", "hereditary", "inherited")
_CITED = r"(?i)\b(?:MONDO|O?MIM|ORPHA(?:NET)?|HPO?|DOID|EFO)[\s:_#]*(?:PS)?\d+"


def search(ontology: Ontology, text: str) -> pl.DataFrame:
    """The live terms that fit `text`, as the ontology's table with `term` and `fit`, best first.

    `FOR_SHORT` is a name but for a word such as syndrome, `LOOSELY` an inexact synonym,
    `BY_LETTERS` a name that capitals may stand for, and `IN_PART` one in which every word of the
    text starts a word. Case, punctuation, word order and British spelling do not matter.
    """
    table = ontology.numbered
    if (term := ontology.numbers(pl.Series(_ids(text))).drop_nulls().first()) is not None:
        return table.filter(term=term).with_columns(fit=BY_ID)
    key, keys = key_of(re.sub(r"(?<=\w) \([A-Z]{2,6}\)$", "", text.strip())), pl.col("keys")
    words = [word for word in key.split() if word not in map(key_of, _HEADS)] or key.split()
    short = [" ".join(sorted([*words, *key_of(head).split()])) for head in ("", *_HEADS)]
    inherited = [" ".join(sorted([*key.split(), word])) for word in _INHERITED]
    names = table.select("term", "keys", first=keys.list.first()).explode("keys")
    names = names.filter(bool(key), *(keys.str.contains(f"(^| ){word}") for word in set(words)))
    named = keys == pl.col("first")
    fit = (
        pl.when(keys == key)
        .then(pl.when(named).then(BY_NAME).otherwise(BY_SYNONYM))
        .when(keys.is_in(short))
        .then(pl.when(named).then(FOR_SHORT).otherwise(LOOSELY))
        .when(named, keys.is_in(inherited))
        .then(LOOSELY)
        .otherwise(IN_PART)
    )
    loose = table.filter(ontology.loose_keys.list.contains(key))
    parts = [
        names.select("term", fit=fit, named=named),
        loose.select("term", fit=LOOSELY, named=False),
        _abbreviated(table, text).select("term", fit=BY_LETTERS, named=True),
    ]
    fits = pl.concat(parts).group_by("term").agg(pl.min("fit"), pl.any("named"))
    found = table.join(fits, "term").filter(~pl.col("obsolete"))
    return found.sort("fit", ~pl.col("named"), pl.col("name").str.len_chars(), "id").drop("named")


def is_abbreviation(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]{2,6}", text.strip()))


def has_initials(text: str) -> pl.Expr:
    """Whether the letters of `text` are just the first of each word of a `name`."""
    words = r"[ -]".join(rf"{letter}\w*" for letter in text.strip())
    return pl.col("name").str.contains(f"(?i)^{words}$")


def _ids(text: str) -> list[str]:
    """The ids that a text may be: itself, a bare OMIM number, or the one id beside a name."""
    text, cited = text.strip(), re.findall(_CITED, text)
    bare = [f"OMIM:{number}" for number in re.findall(r"^[#%]?\s*(\d{6})$", text)]
    return [text, as_id(text), *bare, *map(as_id, cited if len(cited) == 1 else ())]


def _abbreviated(table: pl.DataFrame, text: str) -> pl.DataFrame:
    """Each word gives its first letter, and may give more, as cardiomyopathy gives CM to HCM."""
    if not is_abbreviation(text):
        return table.clear()
    letters = r"\w*(\W+(of |and |with |the )*)?".join(text.strip())
    return table.filter(
        pl.col("name").str.contains(rf"(?i)^{letters}\w*( syndrome)?$"),
        pl.col("name").str.contains(r"\W"),
    )
