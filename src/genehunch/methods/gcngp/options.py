"""GCNGP's options."""

from dataclasses import dataclass
from typing import Literal

from genehunch.methods.base import Method, Needs


@dataclass(frozen=True)
class GcngpOptions(Method):
    """Trains one graph network per Gene Ontology aspect to tell the seeds from other genes.

    A layer is `H' = ReLU((A* H) W + b)`, where `A* H` is the Boolean OR, or its continuous form
    the maximum, over a gene and its neighbours. A softmax reads the last layer beside a dense
    layer on the gene's own terms. The loss is cross-entropy plus Planetoid's context loss, and
    the aspects' probabilities are averaged.

    Parameters
    ----------
    network
        The layer to propagate over; by default the user's own, else `confident`, else the first.
    aspects
        The annotation layers that get a model each, by name or topic; by default the three GO
        aspects and the user's own annotations.
    vocabulary
        Whose terms are the features: the `training` genes', every gene's (`blind` to labels),
        or those of every gene with a known disease (`published`).
    terms
        The most terms per aspect. The commonest among those genes are kept.
    ancestors
        Whether a gene also has the ancestors of its terms.
    unit_rows
        Whether to scale each gene's propagated terms to length 1. A hub has nearly every term,
        and otherwise swamps the first layer.
    mode
        `or_max`: OR, then maxima. `or_first`: OR, then normalised sums. `or_all`: OR `depth`
        times, then dense layers. `gcn`: normalised sums throughout.
    depth, width, residual
        The number of graph layers, their units, and whether each adds its input to its output.
    edge_features
        Whether to scale messages by a learned gate on each edge's weight, its support in other
        networks and the terms that its genes share.
    node2vec
        Whether to add a node2vec embedding to each gene's own features.
    node2vec_p, node2vec_q, node2vec_walks
        Its return and in-out parameters, and its walks per gene.
    classes
        The most diseases in the softmax: the query's, and others drawn from the associations.
    background
        Unlabelled genes drawn at each step as one more class. 0 needs several `classes`.
    context, laplacian
        The weights of the context loss and of the Laplacian term.
    alternate
        Whether the context loss gets steps of its own instead of joining the supervised loss.
    optimizer, learning_rate, weight_decay, dropout, batch
        How a step is taken, and on how many labelled pairs, context triples and edges.
    epochs, patience, validation
        The most steps; stop after `patience` without a lower loss on the `validation` share of
        the labelled genes.
    combine
        Average the aspects' `probability` or their `rank`.
    device
        `auto` (a CUDA GPU if there is one), `cpu`, `cuda` or `cuda:N`.
    save, load
        A folder to write each fitted model to, or to read them from instead of training.
    """

    name = "gcngp"
    summary = "Graph convolution over Gene Ontology features, with a graph-context loss"
    citation = "Azadifar and Ahmadi 2022, BMC Bioinformatics, doi:10.1186/s12859-022-04954-x"
    fidelity = (
        "Reconstruction: no code was published, and the paper leaves classes, negatives and "
        "widths open. The vocabulary never sees a held-out gene"
    )

    network: str | None = None
    aspects: tuple[str, ...] = ()
    vocabulary: Literal["training", "blind", "published"] = "training"
    terms: int = 1671
    ancestors: bool = False
    unit_rows: bool = True
    mode: Literal["or_max", "or_first", "or_all", "gcn"] = "or_max"
    depth: int = 2
    width: int = 50
    residual: bool = False
    edge_features: bool = False
    node2vec: bool = False
    node2vec_p: float = 1.0
    node2vec_q: float = 1.0
    node2vec_walks: int = 10
    classes: int = 1
    background: int = 400
    context: float = 1.0
    laplacian: float = 0.0
    alternate: bool = False
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: float = 0.003
    weight_decay: float = 0.005
    dropout: float = 0.5
    batch: int = 200
    epochs: int = 20
    patience: int = 10
    validation: float = 0.1
    combine: Literal["probability", "rank"] = "probability"
    device: str = "auto"
    save: str | None = None
    load: str | None = None

    def __post_init__(self) -> None:
        for name in "terms", "classes", "batch", "epochs", "patience", "node2vec_walks":
            self.check(getattr(self, name) >= 1, f"{name} must be at least 1")
        for name in "background", "context", "laplacian", "weight_decay":
            self.check(getattr(self, name) >= 0, f"{name} cannot be negative")
        for name in "dropout", "validation":
            self.check(0 <= getattr(self, name) < 1, f"{name} must be at least 0 and below 1")
        for name in "node2vec_p", "node2vec_q":
            self.check(0.1 <= getattr(self, name) <= 10, f"{name} must be from 0.1 to 10")
        self.check(1 <= self.depth <= 10, "depth must be from 1 to 10")
        self.check(1 <= self.width <= 1024, "width must be from 1 to 1024")
        self.check(self.learning_rate > 0, "learning_rate must be above 0")
        self.check(self.background > 0 or self.classes > 1, "background=0 needs classes above 1")
        self.check(
            not self.edge_features or (self.mode == "or_max" and self.depth > 1),
            "edge_features needs mode=or_max and a depth of at least 2",
        )

    @property
    def needs(self) -> Needs:  # type: ignore[override]
        diseases = self.classes > 1 or self.vocabulary == "published"
        return Needs("one network, GO annotations", diseases=diseases, torch=True)
