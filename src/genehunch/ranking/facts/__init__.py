"""The concrete evidence that ties genes to a query, for each source that a method may credit."""

from __future__ import annotations

import polars as pl

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Annotation, Indices, Network, Profile
from genehunch.methods.base import EXPECTED, GENE_TRAITS, ON_RECORD, RELATED, Query
from genehunch.ranking.facts import diseases, layers, traits
from genehunch.ranking.facts.sharing import SCHEMA

MOST = 5
"""Facts kept for each source."""
_TITLES = {GENE_TRAITS: "constraint and other traits"}


def titles(knowledge: Knowledge) -> dict[str, str]:
    """Each source in a few words."""
    others = {name: name for name in (RELATED, EXPECTED, ON_RECORD)} | _TITLES
    return others | {layer.name: layer.title for layer in knowledge.evidence.layers}


def facts(
    knowledge: Knowledge, query: Query, source: str, genes: Indices, most: int = MOST
) -> pl.DataFrame:
    """Each gene's strongest few facts in one source, in `SCHEMA`. No seed is a fact for itself."""
    layer = knowledge.evidence.named(source)
    if isinstance(layer, Network):
        found = layers.links(knowledge, layer, query, genes)
    elif isinstance(layer, Annotation):
        found = layers.terms(knowledge, layer, query, genes, most)
    elif isinstance(layer, Profile):
        found = layers.samples(layer, query, genes, most)
    elif source == GENE_TRAITS:
        found = traits.notable(knowledge.evidence, genes)
    elif source == RELATED:
        found = diseases.related(knowledge, query, genes, most)
    elif source in (EXPECTED, ON_RECORD):
        found = diseases.phenotypes(knowledge, query, genes, most, expected=source == EXPECTED)
    else:
        found = SCHEMA.to_frame()
    found = pl.concat(
        [SCHEMA.to_frame(), found.with_columns(layer=pl.lit(source))], how="diagonal_relaxed"
    )
    found = found.filter(pl.int_range(pl.len()).over("gene") < most)
    return found.select(SCHEMA.names()).cast(SCHEMA).with_columns(pl.col("seeds").fill_null([]))
