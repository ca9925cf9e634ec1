"""Ontologies in OBO 1.2 and 1.4."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.source import Source, name_of, read_text

_QUOTED = r'^"((?:[^"\\]|\\.)*)"'


@dataclass(frozen=True, eq=False)
class Obo:
    """An ontology's terms.

    Attributes
    ----------
    terms
        `id`, `name`, `obsolete`, `replaced_by`, and lists: `parents` (by is_a and part_of),
        `alt_ids`, `synonyms` (exact), `loose_synonyms` (the others) and
        `equivalents` (the xrefs that Mondo marks so).
    release
        The file's data-version, or empty.
    """

    terms: pl.DataFrame
    release: str = ""


def read_obo(source: Source) -> Obo:
    """Read the `[Term]` stanzas."""
    line, tag, value = pl.col("line"), pl.col("tag"), pl.col("value")
    lines = pl.read_lines(read_text(source).encode() or b"\n").select(line.str.strip_chars())
    opens = line.str.starts_with("[")
    clauses = lines.select(
        line.str.splitn(":", 2).struct.rename_fields(["tag", "value"]).struct.unnest(),
        stanza=opens.cum_sum(),
        is_term=pl.when(opens).then(line == "[Term]").forward_fill(),
    ).with_columns(value.str.strip_chars_start())
    release = clauses.filter(stanza=0, tag="data-version")["value"].first() or ""
    clauses = clauses.filter("is_term")

    word = value.str.extract(r"^([^\s!{]+)")
    exact = value.str.contains(_QUOTED + r"\s+EXACT")
    synonym = _unescaped(value.str.extract(_QUOTED))
    part_of = value.str.extract(r"^(?:part_of|BFO:0000050)\s+([^\s!{]+)")
    equivalent = value.str.contains('source="MONDO:equivalentTo"', literal=True)
    singles = {
        "id": (["id"], word),
        "name": (["name"], _unescaped(value.str.replace(r'\s+(!\s.*|\{\w+=".*)$', ""))),
        "obsolete": (["is_obsolete"], word == "true"),
        "replaced_by": (["replaced_by"], word),
    }
    lists = {
        "parents": (["is_a", "relationship"], pl.when(tag == "is_a").then(word).otherwise(part_of)),
        "alt_ids": (["alt_id"], word),
        "synonyms": (["synonym"], pl.when(exact).then(synonym)),
        "loose_synonyms": (["synonym"], pl.when(~exact).then(synonym)),
        "equivalents": (["xref"], pl.when(equivalent).then(word)),
    }
    terms = clauses.filter(tag="id").select("stanza").unique(maintain_order=True)
    if terms.is_empty():
        raise InputError(f"{name_of(source)} has no [Term]. Give the ontology in OBO format.")
    for name, (tags, parsed) in (singles | lists).items():
        found = clauses.filter(tag.is_in(tags)).select("stanza", parsed.alias(name)).drop_nulls()
        found = found.group_by("stanza").agg(pl.first(name) if name in singles else pl.col(name))
        terms = terms.join(found, "stanza", "left", maintain_order="left")
    terms = terms.drop("stanza").with_columns(
        pl.col(list(lists)).fill_null([]),
        pl.col("obsolete").fill_null(False),
        pl.col("name").fill_null(pl.col("id")),
    )
    return Obo(terms, str(release))


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"\\[nWt]", " ").str.replace_all(r"\\(.)", "$1")
