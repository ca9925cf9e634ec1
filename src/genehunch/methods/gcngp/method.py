"""The registered method. It loads its scorer, and with that torch, only to fit."""

import numpy as np

from genehunch.errors import require
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.methods.base import Scorer
from genehunch.methods.gcngp.options import GcngpOptions


class Gcngp(GcngpOptions):
    def fit(
        self, evidence: Evidence, associations: Associations, rng: np.random.Generator
    ) -> Scorer:
        from genehunch.methods.gcngp.scorer import GcngpScorer

        if self.node2vec and not self.load:
            require("gensim", "node2vec", "The option node2vec")
        return GcngpScorer.of(self, evidence, associations, rng)
