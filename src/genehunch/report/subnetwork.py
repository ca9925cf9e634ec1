"""The network of the top candidates and the seeds behind them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import polars as pl

from genehunch.files import replacing
from genehunch.knowledge.layers import Floats, Indices, Network
from genehunch.methods.base import Explainer
from genehunch.ranking.result import Ranking
from genehunch.report.drawing import BLUE, FAINT, INK, MUTED, ORANGE, Dots, Drawing, Line, Words
from genehunch.report.wording import label

CANDIDATES, SEEDS = 15, 20
_BOLD, _ROW, _COLUMNS = 3, 19, (170, 630)
_TYPES = {pl.String: "string", pl.Boolean: "boolean", pl.Int64: "long", pl.Float64: "double"}


@dataclass(frozen=True, eq=False)
class Subnetwork:
    """Genes and the links among them.

    Attributes
    ----------
    nodes
        `id` (the gene's index), `name`, `role` (seed or candidate), `known`, `entrez_id`, `score`,
        `rank` and `probability`.
    edges
        `source`, `target` and `interaction`. A `link` is in the network `layers`, with their
        highest `weight`. `support` joins a candidate to the seed that adds most to its score,
        where no network does.
    """

    nodes: pl.DataFrame
    edges: pl.DataFrame

    def drawing(self) -> Drawing | None:
        """Candidates on the left and seeds on the right, so that no line runs through a gene."""
        candidates, seeds = (
            self.nodes.filter(role=role)["id", "name"] for role in ("candidate", "seed")
        )
        strength = pl.col("layers").str.count_matches(",") + pl.col("weight")
        edges = self.edges.filter(
            pl.col("source").is_in(candidates["id"].implode()),
            pl.col("target").is_in(seeds["id"].implode()),
        ).with_columns(
            strong=(strength.rank("ordinal", descending=True).over("source") <= _BOLD).fill_null(
                True
            )
        )
        if edges.is_empty():
            return None
        drawing = Drawing(
            "The top candidates, and the seeds that they link to",
            _ROW * max(len(candidates), len(seeds)) + 10,
        )
        heights = dict(zip(candidates["id"], _spread(len(candidates), drawing.height), strict=True))
        pull = (
            edges.filter("strong")
            .group_by("target")
            .agg(pl.col("source").replace_strict(heights).mean())
        )
        seeds = seeds.join(pull, how="left", left_on="id", right_on="target").sort(
            "source", "id", nulls_last=True
        )
        heights |= zip(seeds["id"], _spread(len(seeds), drawing.height), strict=True)
        for one, other, kind, strong in edges.sort("strong")[
            "source", "target", "interaction", "strong"
        ].rows():
            colour = FAINT if not strong else MUTED if kind == "link" else ORANGE
            drawing.marks.append(
                Line(_COLUMNS, (heights[one], heights[other]), colour, ends=(one, other))
            )
        sides: list[tuple[Any, ...]] = [
            (candidates, BLUE, -10, "end"),
            (seeds, ORANGE, 10, "start"),
        ]
        for x, (genes, colour, gap, anchor) in zip(_COLUMNS, sides, strict=True):
            for gene, name in genes["id", "name"].rows():
                y, name = heights[gene], label(name, 18)
                drawing.marks += [
                    Dots(np.array([x]), np.array([y]), colour, 10, [(gene, name)]),
                    Words(x + gap, y, name, anchor, INK, gene),
                ]
        return drawing

    def graphml(self) -> bytes:
        """The form that Cytoscape opens. It names nodes and edges by id, so ids are symbols."""
        ids = {index: label(name, 1000) for index, name in self.nodes["id", "name"].iter_rows()}
        root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
        graph = ElementTree.Element("graph", id="genehunch", edgedefault="undirected")
        parts = (("node", self.nodes, ["id"]), ("edge", self.edges, ["source", "target"]))
        for tag, table, ends in parts:
            for name, dtype in table.drop(ends).schema.items():
                about = {"for": tag, "attr.name": name, "attr.type": _TYPES[type(dtype)]}
                ElementTree.SubElement(root, "key", about, id=name)
            for row in table.iter_rows(named=True):
                element = ElementTree.SubElement(graph, tag, {e: ids[row.pop(e)] for e in ends})
                for name, value in row.items():
                    if value is not None:
                        text = str(value).lower() if isinstance(value, bool) else str(value)
                        ElementTree.SubElement(element, "data", key=name).text = label(text, 1000)
        root.append(graph)
        ElementTree.indent(root)
        return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def write_graphml(ranking: Ranking, path: Path) -> None:
    """Write the subnetwork for Cytoscape."""
    with replacing(path) as draft:
        draft.write_bytes(subnetwork(ranking).graphml())


def subnetwork(ranking: Ranking) -> Subnetwork:
    """The best candidates that are not seeds, and the seeds most closely tied to them."""
    query, networks = ranking.query, ranking.knowledge.evidence.of(Network)
    listed = ranking.indices.unique(maintain_order=True).to_numpy()
    top = listed[(listed < ranking.knowledge.genes.size) & ~np.isin(listed, query.genes)][
        :CANDIDATES
    ]
    ties = np.zeros((len(top), len(query.genes)))
    for layer in networks:
        ties += _among(layer, top, query.genes)
    drivers = {}
    if len(top) and isinstance(ranking.scorer, Explainer):
        credit = ranking.scorer.credit(query, top).seeds
        best = query.genes[credit.argmax(axis=1)]
        drivers = dict(np.c_[top, best][credit.max(axis=1) > 0].tolist())
    drives = np.isin(query.genes, list(drivers.values()))
    seeds = query.genes[np.lexsort((-query.weights, -ties.sum(axis=0), ~drives))[:SEEDS]]
    genes = np.r_[top, seeds]
    return Subnetwork(_nodes(ranking, genes, len(top)), _edges(networks, genes, drivers))


def _spread(count: int, height: float) -> list[float]:
    return ((np.arange(count) + 0.5) * height / count).tolist()


def _among(layer: Network, rows: Indices, columns: Indices) -> Floats:
    return layer.matrix[rows][:, columns].toarray()


def _nodes(ranking: Ranking, genes: Indices, candidates: int) -> pl.DataFrame:
    ranks = ranking.table.select("rank", "probability", id=ranking.indices.cast(pl.Int64))
    scores = ranking.scores
    nodes = ranking.knowledge.genes.table["symbol", "entrez_id"][genes].select(
        id=pl.Series(genes, dtype=pl.Int64),
        name="symbol",
        role=pl.Series(np.where(np.arange(len(genes)) < candidates, "candidate", "seed")),
        known=np.isin(genes, ranking.seeds.table.filter("known")["index"]),
        entrez_id="entrez_id",
        score=pl.lit(None, pl.Float64) if scores is None else scores[genes].astype(float),
    )
    return nodes.join(ranks.unique("id", keep="first"), "id", "left", maintain_order="left")


def _edges(networks: list[Network], genes: Indices, drivers: dict[int, int]) -> pl.DataFrame:
    links: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for layer in networks:
        weights = np.triu(_among(layer, genes, genes))
        for row, column in np.argwhere(weights):
            links[int(genes[row]), int(genes[column])][layer.name] = float(weights[row, column])
    rows: list[tuple[Any, ...]] = [
        (*pair, "link", ", ".join(by_layer), round(max(by_layer.values()), 4))
        for pair, by_layer in links.items()
    ]
    rows += [(*pair, "support", None, None) for pair in drivers.items() if pair not in links]
    schema = {"source": pl.Int64, "target": pl.Int64, "interaction": pl.String, "layers": pl.String}
    return pl.DataFrame(rows, schema | {"weight": pl.Float64}, orient="row")
