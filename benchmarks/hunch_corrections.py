"""Fit `hunch`'s corrections on the tuning groups, which hold no reporting target.

    python benchmarks/hunch_corrections.py results/prospective/data

The knowledge base must have been trained. Prints the coefficients of a conditional logit, on
the scale of the model's own score.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import genehunch
from genehunch.methods.hunch import Hunch, corrections
from genehunch.query.genes import resolve_sets

DECOYS = 3000


def gene_sets(knowledge, path):
    sets, _ = resolve_sets(knowledge.genes, path)
    return {seeds.name: seeds.table["index"].to_numpy() for seeds in sets}


def tuning_queries(knowledge, folder, rng):
    """Each group, and for small ones also one and two of its seeds: query, targets and weight."""
    known, found = (gene_sets(knowledge, folder / f"groups-{x}.gmt") for x in ("known", "found"))
    for name, genes in known.items():
        # Disorders have fewer genes than most groups, so small groups count for more.
        yield genehunch.Query.of(genes, name=name), found[name], (20 / max(len(genes), 10)) ** 0.5
        for count in (1, 2) if len(genes) <= 25 else ():
            some = rng.permutation(genes)[:count]
            yield genehunch.Query.of(some, name=name), found[name], 0.3


def design(knowledge, folder):
    """Per query: the targets' mean terms, sampled decoys' terms and log weights, and its weight."""
    rng, evidence = np.random.default_rng(0), knowledge.evidence
    method = Hunch(hindsight=False).located(knowledge.folder)
    scorer = method.fit(evidence, knowledge.associations, rng)
    known = gene_sets(knowledge, folder / "groups-known.gmt")
    for query, targets, weight in tuning_queries(knowledge, folder, rng):
        terms = corrections.terms(evidence, next(scorer.features([query])))
        values = np.array(
            [scorer.score([query])[0], *(terms[t][1] for t in corrections.COEFFICIENTS)]
        )
        order = np.argsort(-values[0])
        order = order[~np.isin(order, np.r_[known[query.name], targets])]
        top, rest = np.split(order, [DECOYS // 2])
        decoys = np.r_[top, rng.choice(rest, len(top), replace=False)]
        stands_for = np.repeat([0, np.log(len(rest) / len(top))], len(top))
        yield values[:, targets].mean(axis=1), values[:, decoys], stands_for, weight


def fit(targets, decoys, stands_for, weights):
    def loss(beta):
        logits = beta @ decoys + stands_for
        expected = (decoys @ softmax(logits, axis=1)[..., None])[..., 0]
        return weights @ (logsumexp(logits, axis=1) - targets @ beta), weights @ (
            expected - targets
        )

    beta = minimize(loss, np.eye(targets.shape[1])[0], jac=True).x
    return dict(zip(corrections.COEFFICIENTS, beta[1:] / beta[0], strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("knowledge", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    rows = design(genehunch.load(arguments.knowledge), arguments.data / "prospective-2020")
    for term, value in fit(*map(np.array, zip(*rows, strict=True))).items():
        print(f"{term}\t{value:.2f}")
