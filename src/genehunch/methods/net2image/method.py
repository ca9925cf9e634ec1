"""The registered method. It loads its scorer, and with that torch, only to fit."""

import numpy as np

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.methods.base import Scorer
from genehunch.methods.net2image.options import Net2ImageOptions


class Net2Image(Net2ImageOptions):
    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        from genehunch.methods.net2image.scorer import Net2ImageScorer

        return Net2ImageScorer.of(self, evidence, associations, rng)
