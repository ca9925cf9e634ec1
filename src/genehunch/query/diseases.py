"""From a disease's name or id to its seed genes."""

from __future__ import annotations

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.diseases import ESTABLISHED, TIERS, Diseases
from genehunch.knowledge.ontology import Ontology
from genehunch.query.model import Seeds
from genehunch.query.terms import choose, labelled

_GENES = pl.col("established") + pl.col("other")


def search_diseases(knowledge: Knowledge, text: str, limit: int = 20) -> pl.DataFrame:
    """The diseases that fit `text`, best first.

    Returns
    -------
    polars.DataFrame
        `id`, `name`, the counts of `established` and of all seed `genes`, and `other_ids`.
    """
    found = _search(_diseases(knowledge).ontology, text).head(limit)
    return found.select(
        "id", "name", "established", genes=_GENES, other_ids=pl.col("xrefs").list.join(" ")
    )


def disease_seeds(knowledge: Knowledge, text: str, *, required: bool = True) -> Seeds:
    """The genes on record for a disease and its subtypes, of which some may be `required`."""
    diseases = _diseases(knowledge)
    ontology = diseases.ontology
    disease, notes = choose(ontology, _search(ontology, text), text, "disease")
    genes = diseases.genes([disease["term"]]).sort("tier", -pl.col("weight"), "index")
    if genes.is_empty() and required:
        above = ontology.table[ontology.ancestors([disease["term"]]).indices]
        broader = above.filter(_GENES > 0).sort(_GENES, "id").head(3)
        remedy = f"Try a broader disease, such as {listing(labelled(broader))}, or give"
        raise InputError(
            f"No gene is on record for {disease['name']} ({disease['id']}). "
            f"{remedy if len(broader) else 'Give'} `seeds=` or `phenotypes=` as well."
        )
    tier = pl.col("tier").replace_strict(dict(enumerate(TIERS)), return_dtype=pl.String)
    subtype = pl.when(pl.col("term") != disease["term"]).then(pl.lit(", ") + pl.col("name"))
    table = genes.with_columns(ontology.table["name"].gather(genes["term"])).select(
        "index",
        "weight",
        known=pl.col("tier") == ESTABLISHED,
        established=pl.col("tier") == ESTABLISHED,
        source=tier + ": " + pl.col("source") + subtype.fill_null(""),
    )
    counts = (f"{n:,} {TIERS[t]}" for t, n in genes["tier"].value_counts().sort("tier").rows())
    notes.append(f"Seed genes of {disease['name']}: {listing(counts) or 'none on record'}.")
    title = f"{disease['name']} ({disease['id']})"
    return Seeds(table, name=disease["id"], title=title, notes=tuple(notes))


def _diseases(knowledge: Knowledge) -> Diseases:
    terms, records = knowledge.table("diseases"), knowledge.table("disease-genes")
    if terms is None or records is None:
        raise InputError(
            f"The knowledge base {knowledge.name} has no diseases. Give genes with `seeds=`."
        )
    return knowledge.cached(Diseases, lambda: Diseases(Ontology(terms), records))


def _search(ontology: Ontology, text: str) -> pl.DataFrame:
    """Of the diseases that fit equally well, those without a gene come last."""
    return ontology.search(text).sort("fit", _GENES == 0, maintain_order=True)
