"""The phenotypes that tie a gene to a query: those of its own diseases, or the expected ones."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from genehunch.knowledge.base import Knowledge
from genehunch.methods.base import EXPECTED, ON_RECORD, Query
from genehunch.query.phenotypes import phenotypes_of
from genehunch.ranking.facts import MOST, Fact


def shared_phenotypes(knowledge: Knowledge, gene: int, query: Query) -> Iterator[Fact]:
    """The patient's or the seeds' rarest and most usual features that the gene also has."""
    forecast, phenotypes = knowledge.associations.forecast, phenotypes_of(knowledge)
    if forecast is None:
        return
    ontology, seeds = phenotypes.ontology, query.genes[query.genes != gene]
    shown = phenotypes.of_genes(np.r_[gene, seeds])
    own, holders = shown[[0]].toarray()[0], shown[1:]
    asked = holders.sum(axis=0).astype(float)
    if len(query.terms):
        asked = np.isin(np.arange(len(ontology)), query.terms)
    source = ON_RECORD if own.any() else EXPECTED
    if source == ON_RECORD:
        merit = asked * own * phenotypes.information
    else:
        merit = asked * forecast.expected_terms(gene, len(ontology))
    merit[np.setdiff1d(np.arange(len(ontology)), phenotypes.features)] = 0
    for _ in range(MOST):
        if merit[term := int(merit.argmax())] <= 0:
            break
        identifier, name = ontology.table["id", "name"].row(term)
        members = seeds[holders[:, [term]].toarray()[:, 0]]
        url = f"https://hpo.jax.org/browse/term/{identifier}"
        yield Fact(source, "phenotype", identifier, name, members, url)
        for kin in (ontology.ancestors([term]), ontology.descendants([term])):
            merit[kin.indices] = 0
