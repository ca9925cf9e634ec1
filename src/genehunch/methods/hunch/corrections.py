"""How genes found next differ from genes already known.

Training can only hide known genes, and those were studied after they were found. Genes still to
be found are more constrained, more widely expressed and newer to the literature. Evidence that
does not follow discovery, such as expression, also says more of them. A few linear terms make up
the difference.
"""

from __future__ import annotations

import numpy as np

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import LITERATURE, Floats, Layer
from genehunch.methods.base import RELATED
from genehunch.methods.hunch.features import TRAITS, QueryFeatures, standardised, traits

GENE_TRAITS = "gene traits"
"""With `RELATED`, a source of score that is not a layer."""
COEFFICIENTS = {
    "constraint": 0.34,
    "expression": 0.54,
    "recency": 0.24,
    "shared expression": 0.28,
    "shared phenotype": 0.23,
    "related": 0.56,
}
"""Set on the tuning groups by `benchmarks/hunch_corrections.py`."""


def terms(evidence: Evidence, features: QueryFeatures) -> dict[str, tuple[str, Floats]]:
    """Each term that the evidence allows: the source that it rests on, and a value per gene."""
    known = traits(evidence)
    found = {
        "constraint": (GENE_TRAITS, known[TRAITS.index("missense_z")]),
        "expression": (GENE_TRAITS, known[TRAITS.index("expression")]),
    }
    for layer, block in zip(evidence.layers, features.evidence, strict=True):
        if layer.topic in ("expression", "phenotype"):
            found.setdefault(f"shared {layer.topic}", (layer.name, block[0]))
    if evidence.of(Layer, LITERATURE) and "recent_papers" in evidence.traits:
        recent = evidence.traits["recent_papers"]
        found["recency"] = (
            GENE_TRAITS,
            evidence.cached("recency", lambda: standardised(np.log(recent))),
        )
    # The more genes a disease has already, the less its next one is like them.
    lateness = np.float32(min(0.55 + 0.2 * np.log(features.query.weights.sum()), 1.5))
    found = {term: (source, lateness * values) for term, (source, values) in found.items()}
    return found | {"related": (RELATED, _related(features, evidence.size))}


def _related(features: QueryFeatures, size: int) -> Floats:
    """Grows with a gene's borrowed weight. The seeds count as one more disease, which holds all."""
    (genes, weights), query = features.borrowed, features.query
    values = np.zeros(size, np.float32)
    values[genes] = np.log1p(1e4 * weights)
    values[query.genes] = np.log1p(1e4 * query.weights / query.weights.sum() ** 2)
    return values
