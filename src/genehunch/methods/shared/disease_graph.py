"""The gene-disease graph, the similarity of diseases, and a query's place among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genehunch.errors import InputError
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Mask
from genehunch.methods.base import Query
from genehunch.methods.shared.features import FEATURE_LAYERS, GeneFeatures, gene_features
from genehunch.methods.shared.similarity import cosine_graph, unit_rows

GRAPH_LAYERS = f"one network; {FEATURE_LAYERS}"
"""What a method on the gene-disease graph reads, in words."""
SPLITS = 5


@dataclass(frozen=True, eq=False)
class DiseaseGraph:
    """Diseases, linked to their genes and to their `neighbours` most similar diseases.

    A disease is described by the mean features of its genes, and two are as similar as the cosine
    of those means. That needs no ontology or text, so any list of seeds can join as a disease.
    """

    associations: Associations
    genes: GeneFeatures
    neighbours: int

    @classmethod
    def of(
        cls, evidence: Evidence, associations: Associations, neighbours: int = 10
    ) -> DiseaseGraph:
        return cls(associations, gene_features(evidence), neighbours)

    @property
    def links(self) -> csr_array:
        """Diseases x genes."""
        return self.associations.matrix

    @cached_property
    def covered(self) -> Mask:
        """Which genes have a disease."""
        return self.links.sum(axis=0) > 0

    @cached_property
    def features(self) -> Floats:
        """Diseases x components."""
        return unit_rows(self.links @ self.genes.values)

    @cached_property
    def similarity(self) -> csr_array:
        """Diseases x diseases, symmetric."""
        if not self.associations:
            return csr_array((0, 0), dtype=np.float32)
        return cosine_graph(self.features, self.neighbours)

    def attach(self, queries: Sequence[Query]) -> NewDiseases:
        """Link each query to its seeds and to the most similar diseases other than itself."""
        links = np.zeros((len(queries), self.links.shape[1]), np.float32)
        for row, query in zip(links, queries, strict=True):
            row[query.genes] = query.weights
        seeds = csr_array(links)
        features = unit_rows(seeds @ self.genes.values)
        others = other_diseases(self.associations, queries)
        similarity = np.zeros(others.shape, np.float32)
        for row, own, allowed in zip(similarity, features, others, strict=True):
            cosines = np.maximum(self.features @ own, 0) * allowed
            nearest = np.argsort(-cosines, kind="stable")[: self.neighbours]
            row[nearest] = cosines[nearest]
        return NewDiseases(seeds, features, csr_array(similarity), others)

    def splits(self, rng: np.random.Generator) -> list[Split]:
        """Hide each fifth of the pairs in turn, to be predicted from the rest.

        A model that saw a pair's own edge would only learn to read it back.
        """
        pairs = self.links.tocoo()
        folds = rng.permutation(pairs.nnz) % SPLITS
        names = np.array(self.associations.diseases, object)
        splits = []
        for fold in range(SPLITS):
            hidden = folds == fold
            shown = csr_array((~hidden * pairs.data, pairs.coords), shape=pairs.shape)
            shown.eliminate_zeros()
            kept = np.diff(shown.indptr) > 0
            hidden &= kept[pairs.row]
            if hidden.any():
                graph = replace(self, associations=Associations(tuple(names[kept]), shown[kept]))
                diseases = (np.cumsum(kept) - 1)[pairs.row[hidden]]
                splits.append(Split(graph, diseases, pairs.col[hidden]))
        if not splits:
            raise too_few_diseases()
        return splits


@dataclass(frozen=True)
class NewDiseases:
    """Queries as diseases, one in each row.

    Attributes
    ----------
    links, features, similarity
        As in `DiseaseGraph`; the columns of `similarity` are the graph's diseases.
    others
        Queries x diseases, false at a query's own row of the associations.
    """

    links: csr_array
    features: Floats
    similarity: csr_array
    others: Mask


@dataclass(frozen=True)
class Split:
    """A graph without some pairs, and those pairs' `diseases` (rows of that graph) and `genes`."""

    graph: DiseaseGraph
    diseases: Indices
    genes: Indices


def other_diseases(associations: Associations, queries: Sequence[Query]) -> Mask:
    """Queries x diseases, false at each query's own row: its seeds override that."""
    names = np.array([query.name for query in queries], str)
    return names[:, None] != np.array(associations.diseases, str)


def too_few_diseases() -> InputError:
    """The error of a method that has nothing to train on."""
    return InputError(
        "This method learns from diseases with several known genes, and there are too few. "
        "Use a knowledge base with associations, or a method such as rwr."
    )
