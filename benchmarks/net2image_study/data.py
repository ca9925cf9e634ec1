"""Seven networks over the genes that at least six of them hold, and 22 disease classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold

from genehunch.formats.edges import read_edges
from genehunch.formats.gmt import read_gmt
from genehunch.formats.matrix import read_matrix
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Indices, Layer, Mask, Network
from genehunch.sources import layers

INTERACTIONS = {
    "InWeb": "net2image/inweb-2016.tsv.gz",
    "HPRD": "gcngp/hprd9.tsv.gz",
    "BioGRID": "net2image/biogrid-2015.tsv.gz",
    "IntAct": "net2image/intact-2018.tsv.gz",
}
PROFILES = {
    "expression": "prospective-2020/gtex-v7-median-tpm.tsv.gz",
    "methylation": "net2image/methylation-gse38873.tsv.gz",
}
NETWORKS = (*INTERACTIONS, "pathways", *PROFILES)
FOLDS = 10


@dataclass(frozen=True, eq=False)
class Fold:
    """One part of one draw. `training` and `test` together hold every drawn gene."""

    draw: int
    number: int
    training: Indices
    test: Indices

    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.draw, self.number])


@dataclass(frozen=True, eq=False)
class Study:
    """The evidence, and which genes are in which class.

    Attributes
    ----------
    classes
        Genes x classes, in the alphabetical order of `names`.
    target
        The class whose genes are the positives.
    """

    symbols: list[str]
    evidence: Evidence
    names: list[str]
    classes: Mask
    target: int

    @property
    def positive(self) -> Mask:
        return self.classes[:, self.target]

    def layer(self, name: str) -> Layer:
        return next(layer for layer in self.evidence.layers if layer.name == name)

    def without(self, genes: Indices) -> Mask:
        """The classes, with those of `genes` emptied."""
        classes = self.classes.copy()
        classes[genes] = False
        return classes

    def associations(self, hidden: Indices) -> Associations:
        sets = zip(self.names, map(np.flatnonzero, self.without(hidden).T), strict=True)
        return Associations.from_sets(dict(sets), self.evidence.size)

    def permuted(self, draw: int) -> "Study":
        """The same study with the disease genes' class sets dealt out at random."""
        genes = np.flatnonzero(self.classes.any(axis=1))
        classes = self.classes.copy()
        classes[genes] = classes[np.random.default_rng([1, draw]).permutation(genes)]
        return replace(self, classes=classes)

    def folds(self, draw: int) -> Iterator[Fold]:
        """The positives and as many genes of other classes, in stratified folds."""
        positives = np.flatnonzero(self.positive)
        others = np.flatnonzero(self.classes.any(axis=1) & ~self.positive)
        negatives = np.random.default_rng(draw).choice(others, len(positives), replace=False)
        genes = np.concatenate([positives, negatives])
        splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=draw)
        for number, (training, test) in enumerate(splitter.split(genes, self.positive[genes])):
            yield Fold(draw, number, genes[training], genes[test])


def read_genes(data: Path) -> Genes:
    table = pl.read_csv(data / "prospective-2020/genes.tsv.gz", separator="\t", infer_schema=False)
    return Genes.from_table(table.with_columns(pl.col("previous_symbols").str.split("|")))


def read_network(data: Path, genes: Genes, name: str) -> Network:
    edges, _ = read_edges(data / INTERACTIONS[name])
    # Of the four, the paper takes only InWeb as weighted.
    return layers.network(name, genes, edges if name == "InWeb" else edges["gene1", "gene2"])[0]


def read_study(data: Path, target: str) -> Study:
    genes = read_genes(data)
    pathways = read_gmt(data / "prospective-2020/ReactomePathways.gmt").select("gene", term="set")
    whole = [
        *(read_network(data, genes, name) for name in INTERACTIONS),
        layers.annotation("pathways", genes, pathways)[0],
        *(layers.profile(k, genes, read_matrix(data / path)[0])[0] for k, path in PROFILES.items()),
    ]
    kept = np.flatnonzero(np.sum([layer.covered for layer in whole], axis=0) >= 6)
    cut = tuple(
        replace(
            layer,
            source=layer.matrix[kept][:, kept]
            if isinstance(layer, Network)
            else layer.matrix[kept],
        )
        for layer in whole
    )
    members = read_gmt(data / "net2image/goh2007-classes.gmt")
    members = members.with_columns(genes.indices(members["gene"])).drop_nulls("index")
    names = sorted(members["set"].unique(), key=str.lower)
    classes = np.column_stack([np.isin(kept, members.filter(set=name)["index"]) for name in names])
    symbols = genes.table["symbol"][kept].to_list()
    return Study(symbols, Evidence(len(kept), cut), names, classes, names.index(target))
