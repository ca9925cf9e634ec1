"""A small made-up world in which each disease is one planted module of genes."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genehunch.knowledge.associations import Associations
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import GO_TOPICS, Annotation, Network, Profile
from genehunch.knowledge.ontology import Ontology
from genehunch.sources.forecast import forecast

SIZE, DESCRIBED = 400, 12
ISOLATED = np.arange(SIZE - 5, SIZE)
"""Genes that no layer says anything about."""
_order = np.random.default_rng(0).permutation(SIZE - 5)
MODULES = {f"disease-{k}": np.sort(_order[20 * k : 20 * k + 20]) for k in range(12)}
_module = np.full(SIZE, -1)
for _k, _genes in enumerate(MODULES.values()):
    _module[_genes] = _k


def symbols(indices):
    return [f"G{index:03}" for index in indices]


def sparse(dense):
    return csr_array(np.asarray(dense, np.float32))


def _network(rng, inside, outside):
    together = (_module[:, None] == _module) & (_module >= 0)
    edges = np.triu(rng.random((SIZE, SIZE)) < np.where(together, inside, outside), 1)
    edges[:, ISOLATED] = False
    return sparse(edges | edges.T)


def _annotation(rng, name, topic, rates=(0.5, 0.03)):
    owner = np.arange(72) % 18
    members = rng.random((SIZE, 72)) < np.where(_module[:, None] == owner, *rates)
    members[ISOLATED] = False
    terms = pl.DataFrame({"id": [f"{name}:{k}" for k in range(72)]})
    terms = terms.with_columns(name="term " + pl.col("id"))
    return Annotation(name, sparse(members), topic=topic, columns=terms)


def evidence(seed=0):
    rng = np.random.default_rng(seed)
    centres = np.vstack([rng.normal(size=(12, 16)), np.zeros(16)])
    expression = np.abs(2 + centres[_module] + rng.normal(size=(SIZE, 16))).astype(np.float32)
    expression[ISOLATED] = 0
    tissues = [f"tissue {k}" for k in range(16)]
    layers = (
        Network("interactions", _network(rng, 0.35, 0.01), topic="interaction"),
        Network("complexes", _network(rng, 0.2, 0.008), topic="interaction"),
        *(_annotation(rng, topic, topic) for topic in GO_TOPICS),
        _annotation(rng, "pathways", "pathway"),
        _annotation(rng, "papers", "literature", (0.15, 0.004)),
        Profile(
            "expression",
            expression,
            topic="expression",
            columns=pl.DataFrame({"id": tissues, "name": tissues}),
        ),
    )
    traits = {"papers": rng.geometric(0.02, SIZE), "loeuf": rng.uniform(0, 2, SIZE)}
    return Evidence(SIZE, layers, {k: v.astype(np.float32) for k, v in traits.items()})


def associations():
    return Associations.from_sets(MODULES, SIZE)


def knowledge(seed=0):
    start = np.arange(SIZE) % 200 * 10_000 + 1
    genes = {
        "symbol": symbols(range(SIZE)),
        "entrez_id": np.arange(SIZE) + 1000,
        "chromosome_GRCh38": [str(1 + index // 200) for index in range(SIZE)],
        "start_GRCh38": start,
        "end_GRCh38": start + 4_999,
    }
    return Knowledge(
        Genes.from_table(pl.DataFrame(genes)), evidence(seed), name="planted", labels=associations
    )


def signs(module):
    return [f"HP:00{10_000 + 3 * module + k}" for k in range(3)]


@cache
def described():
    """The first few genes of each module have a disease each, with two of the module's signs.

    Even modules are dominant, and odd ones recessive.
    """
    modes, root = ["HP:0000006", "HP:0000007"], "HP:0000118"
    features = [sign for module in range(len(MODULES)) for sign in signs(module)]
    parents = {root: [], **{mode: [] for mode in modes}, **{sign: [root] for sign in features}}
    ontology = _ontology(parents)
    rows = [
        (f"OMIM:{600_000 + gene}", [gene], [*np.delete(signs(k), at % 3), modes[k % 2]])
        for k, genes in enumerate(MODULES.values())
        for at, gene in enumerate(genes[:DESCRIBED].tolist())
    ]
    ids, genes, terms = map(list, zip(*rows, strict=True))
    numbers = [ontology.numbers(pl.Series(each)).to_list() for each in terms]
    profiles = pl.DataFrame({"id": ids, "name": ids, "genes": genes, "terms": numbers})
    profiles = profiles.with_columns(frequency=pl.lit([1.0] * 3))
    counts = ontology.ancestors(np.ravel(numbers)).sum(axis=0).astype(int).clip(max=len(ids))
    tables = {
        "phenotypes": ontology.table.with_columns(diseases=counts),
        "profiles": profiles,
        "diseases": _ontology({name: [] for name in ids}).table,
    }
    labels = Associations.from_sets(dict(zip(ids, genes, strict=True)), SIZE)
    base = replace(
        knowledge(), labels=lambda: labels, tables={k: v.clone for k, v in tables.items()}
    )
    learnt = replace(labels, source=forecast(base))
    return replace(base, labels=lambda: learnt)


def _ontology(parents):
    terms = pl.DataFrame(
        {"id": list(parents), "parents": pl.Series(parents.values(), dtype=pl.List(pl.String))}
    )
    return Ontology.from_terms(terms.with_columns(name="sign " + pl.col("id").str.slice(-4)))
