"""Everything that is compared. Each model scores the test genes of one fold."""

from dataclasses import dataclass, replace

import numpy as np

from genehunch.knowledge.layers import Floats, Indices, Mask, mean_network
from genehunch.methods import running
from genehunch.methods.base import Method, Query
from genehunch.methods.net2image.canvas import LINKS
from genehunch.methods.net2image.classical import Classical
from genehunch.methods.net2image.cnn import Cnn
from genehunch.methods.net2image.images import PaperPainter, paint
from genehunch.methods.net2image.ordering import Ordering
from genehunch.methods.net2image.scorer import Net2ImageScorer
from genehunch.methods.shared.similarity import as_network
from net2image_study.data import Fold, Study

SIDE, REACH = 21, 50


@dataclass(frozen=True, eq=False)
class LeakyPainter(PaperPainter):
    """Draws each neighbour as its class nearest to the *centre's* class, which is the answer."""

    truth: Mask

    def class_distances(self, centres: Indices, classes: Mask, target: int) -> Floats:
        centroids = (self.rows.T @ classes.astype(float)) / np.maximum(classes.sum(axis=0), 1)
        products = centroids.T @ centroids
        apart = products.diagonal() + products.diagonal()[:, None] - 2 * products
        np.fill_diagonal(apart, -1)
        own = np.where(self.truth[centres], apart[target], np.inf).argmin(axis=1)
        return apart[np.where(self.truth[centres].any(axis=1), own, target)]


@dataclass(frozen=True)
class Paper:
    """The paper's images and classifiers, trained on the drawn genes alone.

    Attributes
    ----------
    networks
        The first orders the genes, and all are averaged.
    classifier
        `cnn`, one of the five baselines, or `count` for the number of target-class neighbours.
    fixed_class, masked
        The two repairs: codes refer to the target class and not the centre's, and held-out
        genes have no class in any image or centroid.
    environment, diagonal
        Without these, an image holds the next leaves, and no classes.
    """

    networks: tuple[str, ...] = ("InWeb",)
    classifier: str = "cnn"
    fixed_class: bool = True
    masked: bool = True
    environment: bool = True
    diagonal: bool = True

    def __call__(self, study: Study, fold: Fold, device: str) -> Floats:
        rng, training, validation = fold.rng(), fold.training, fold.training[:0]
        if self.classifier == "cnn":
            validation = training[fold.number % 9 :: 9]  # Positives come first: it is stratified.
            training = np.setdiff1d(training, validation)
        hidden = np.concatenate([validation, fold.test])
        learn, check, test = (
            self.draw(study, part, hidden) for part in (training, validation, fold.test)
        )
        if self.classifier == "count":
            code = (study.target + 1) / len(study.names)
            return np.isclose(test.diagonal(axis1=1, axis2=2), code).sum(axis=1)
        positive = study.positive[training]
        if self.classifier != "cnn":
            return Classical.train(learn, positive, rng, kind=self.classifier).predict(test)
        stop = (check, study.positive[validation])
        settings = {"epochs": 100, "rate": 1e-3, "batch": 32, "device": device}
        return Cnn.train(learn, positive, rng, validation=stop, **settings).predict(test)

    def draw(self, study: Study, genes: Indices, hidden: Indices) -> Floats:
        painter = study.evidence.cached(
            (self.networks, self.environment), lambda: self._painter(study)
        )
        if not self.diagonal:
            return paint(painter.adjacency, painter.members[genes], 0)
        if not self.fixed_class:
            painter = LeakyPainter(painter.rows, painter.adjacency, painter.members, study.classes)
        classes = study.without(hidden) if self.masked else study.classes
        return painter.draw_classes(genes, classes, study.target)

    def _painter(self, study: Study) -> PaperPainter:
        networks = [as_network(study.layer(name), LINKS) for name in self.networks]
        rows = networks[0].matrix
        ordering = networks[0].cached("ordering", lambda: Ordering.of(rows, SIDE, REACH))
        members = ordering.members
        if not self.environment:
            places = np.argsort(ordering.leaves)[:, None] + np.arange(SIDE)
            members = ordering.leaves.take(places, mode="wrap")
        return PaperPainter(rows, mean_network([network.matrix for network in networks]), members)


@dataclass(frozen=True)
class Registered:
    """A method of the package, given every class less the fold's test genes.

    Attributes
    ----------
    layers
        The evidence that it gets. A single annotation or profile is made a network.
    """

    method: Method
    layers: tuple[str, ...] = ("InWeb",)

    def __call__(self, study: Study, fold: Fold, device: str) -> Floats:
        method = (
            replace(self.method, device=device) if hasattr(self.method, "device") else self.method
        )
        first, *others = map(study.layer, self.layers)
        evidence = study.evidence.cached(
            self.layers, lambda: replace(study.evidence, layers=(as_network(first, LINKS), *others))
        )
        labels, name = study.associations(fold.test), study.names[study.target]
        query = Query.of(labels.sets[name], name=name)
        seed = int(fold.rng().integers(2**32))
        scorer = running.fit(method, evidence, lambda: labels, seed=seed)
        if not isinstance(scorer, Net2ImageScorer):
            return scorer.score([query])[0, fold.test]
        # Drawing only the test genes saves time. A gene without an edge comes last.
        scores, covered = np.full(len(fold.test), -1e9), scorer.covered[fold.test]
        scores[covered] = scorer.score_genes(query, fold.test[covered])
        return scores


@dataclass(frozen=True)
class Permuted:
    """A control: a model on classes that were dealt out at random."""

    model: Paper | Registered

    def __call__(self, study: Study, fold: Fold, device: str) -> Floats:
        return self.model(study, fold, device)
