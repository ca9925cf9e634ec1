"""HeteSim: how well a gene and a disease meet half-way along a typed path."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from genehunch.knowledge.geometry import reciprocal
from genehunch.knowledge.layers import Floats, Network
from genehunch.methods.base import Query
from genehunch.methods.shared.diffusion import row_means
from genehunch.methods.shared.disease_graph import DiseaseGraph

PATHS = tuple("G" + "".join(via) + "D" for k in (1, 2, 3) for via in product("GD", repeat=k))
"""Every path of two to four steps from a gene, over genes (G) and diseases (D), to a disease."""
_BLOCK_CELLS = 2**23


class HeteSim:
    """Walkers leave both ends of a path; the score is the cosine of where they are at its middle.

    The middle of a path with an odd number of steps is an edge, which either end enters by the
    square root of its weight.
    """

    def __init__(self, network: Network, graph: DiseaseGraph) -> None:
        self.graph = graph
        links = {"GG": network.matrix, "GD": graph.links.T.tocsr()}
        links |= {"DG": graph.links, "DD": graph.similarity}
        self.steps = {kinds: row_means(matrix) for kinds, matrix in links.items()}
        entries = {kinds: row_means(matrix.sqrt()) for kinds, matrix in links.items()}
        self.crossings = {kinds: entries[kinds] * entries[kinds[::-1]].T for kinds in links}
        self.edge_squares = {kinds: _row_squares(entry) for kinds, entry in entries.items()}
        self.gene_lengths = {}
        for half in ("GG", "GD"):
            first = self.steps[half]
            self.gene_lengths[half] = np.sqrt(_row_squares(first))
            for kind in "GD":
                onward = half[1] + kind
                self.gene_lengths[half + kind.lower()] = np.sqrt(
                    first.power(2) @ self.edge_squares[onward]
                )
                make = partial(_product_lengths, first, self.steps[onward])
                label_free = half + kind == "GGG"
                self.gene_lengths[half + kind] = (
                    network.cached("two-step lengths", make) if label_free else make()
                )

    def scores(self, queries: Sequence[Query]) -> Iterator[Floats]:
        """Genes x queries, for each of `PATHS` in turn. The queries are new diseases."""
        new = self.graph.attach(queries)
        starts = {
            "G": row_means(new.links).T.toarray(order="C"),
            "D": row_means(new.similarity).T.toarray(order="C"),
        }

        def arrive(kind: str, block: Floats) -> Floats:
            return block * new.others.T if kind == "D" else block

        for path in PATHS:
            block = starts[path[-2]]
            if len(path) == 3:
                half, squares = path[:2], (block**2).sum(axis=0)
            elif len(path) == 4:
                half, squares = (
                    path[:2] + path[2].lower(),
                    self.edge_squares[path[2:0:-1]] @ block**2,
                )
                block = arrive(path[1], self.crossings[path[1:3]] @ block)
            else:
                block = arrive(path[2], self.steps[path[3:1:-1]].T @ block)
                half, squares = path[:3], (block**2).sum(axis=0)
                block = arrive(path[1], self.steps[path[1:3]] @ block)
            meeting = self.steps[path[:2]] @ (block * reciprocal(np.sqrt(squares)))
            yield meeting * reciprocal(self.gene_lengths[half])[:, None]


def _row_squares(matrix: csr_array) -> Floats:
    return matrix.power(2).sum(axis=1)


def _product_lengths(first: csr_array, second: csr_array) -> Floats:
    """The length of each row of `first @ second`, which is too dense to hold at once."""
    rows = max(1, _BLOCK_CELLS // second.shape[1])
    squares = []
    for start in range(0, first.shape[0], rows):
        block = first[start : start + rows] @ second
        block.data **= 2
        squares.append(block @ np.ones(block.shape[1], np.float32))
    return np.sqrt(np.concatenate(squares))
