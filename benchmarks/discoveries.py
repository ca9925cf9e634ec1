"""The genes that Orphanet added after July 2020, each in its interval, and methods' scores."""

import numpy as np
import polars as pl
from cutoffs import base_of

from genehunch.evaluation.splits import DECOYS, Intervals
from genehunch.methods import registry
from genehunch.methods.running import BATCH, checked_scores, fit
from genehunch.query.genes import resolve_sets
from genehunch.ranking.listing import as_query

KINDS = ("groups", "disorders", "few-seeds")


class Discoveries:
    """`pairs` and `intervals` have a row for each gene found, which comes first in its interval.

    A pair is `filed` if Orphanet already had it under a wider group, and so is no discovery.
    """

    def __init__(self, data, out):
        folder, self.out = data / "prospective-2020", out
        self.knowledge = base_of(2020, data, out)
        genes = self.knowledge.genes
        self.size, self.queries = genes.size, []
        filed = set(pl.read_csv(folder / "already-filed.tsv", separator="\t").rows())
        near, pairs, lists = Intervals(genes.positions(), np.ones(genes.size, bool)), [], []
        for kind in KINDS:
            known, later = (
                resolve_sets(genes, folder / f"{kind}-{stage}.gmt")[0]
                for stage in ("known", "found")
            )
            targets = {seeds.name: seeds.table["index"].to_numpy() for seeds in later}
            for query in (as_query(seeds, genes.size) for seeds in known):
                for gene in targets[query.name].tolist():
                    decoys = near.decoys(gene, np.r_[query.genes, targets[query.name]])
                    if len(decoys) == DECOYS:
                        was_filed = (kind, query.name, genes.table["entrez_id"][gene]) in filed
                        pairs.append((kind, len(self.queries), was_filed))
                        lists.append(np.r_[gene, decoys])
                self.queries.append(query)
        self.pairs = pl.DataFrame(pairs, ["kind", "row", "filed"], orient="row")
        self.intervals = np.array(lists)

    def scores(self, method):
        """Queries x genes."""
        path, knowledge = self.out / "probability" / f"{method}.npy", self.knowledge
        if not path.exists():
            made = registry.create(method).located(knowledge.folder)
            scorer = fit(made, knowledge.evidence, lambda: knowledge.associations, seed=0)
            batches = (self.queries[at : at + BATCH] for at in range(0, len(self.queries), BATCH))
            scores = np.concatenate([checked_scores(scorer, some, self.size) for some in batches])
            path.parent.mkdir(exist_ok=True)
            np.save(path, scores)
        return np.load(path)
