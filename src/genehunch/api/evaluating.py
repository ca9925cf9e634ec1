"""Benchmarking methods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from genehunch.api.loading import opened
from genehunch.api.parts import EVALUATION
from genehunch.errors import InputError
from genehunch.evaluation.experiment import Experiment, clear_parts
from genehunch.evaluation.loci import SolvedLoci
from genehunch.evaluation.protocol import Comparison, Protocol
from genehunch.evaluation.result import Evaluation
from genehunch.knowledge.base import Knowledge
from genehunch.methods import registry
from genehunch.methods.base import Method, Query
from genehunch.options import filled, taking, words
from genehunch.parallel import Workers
from genehunch.query.genes import resolve_sets
from genehunch.query.gwas.solved import read_leads, read_solved, read_traits
from genehunch.query.patients import resolve_patients
from genehunch.query.request import Data, Tuning
from genehunch.ranking.listing import as_query
from genehunch.report.evaluation_files import write_evaluation

Methods = str | Method | Sequence[str | Method] | Mapping[str, str | Method]


@taking(*EVALUATION)
def evaluate(sets: Any = None, methods: Methods = Comparison.methods, **options: Any) -> Evaluation:
    """Measure how well each method finds hidden genes, later discoveries, or solved cases' genes.

    Any table may also be a data frame, and sets a mapping. Methods may be a list of
    names and `Method` objects, or a mapping from labels to either. With a network of your own,
    targets and decoys are that network's genes.
    """
    asked, protocol = filled(Comparison, options), filled(Protocol, options)
    tuning, workers = filled(Tuning, options), filled(Workers, options)
    if asked.held_out is not None and protocol.split is not None:
        raise InputError("Give `held_out=` or `split=`, not both.")
    if sum(given is not None for given in (sets, asked.patients, asked.loci)) != 1:
        raise InputError("Give one of `sets=`, `patients=` and `loci=`.")
    if sets is None and (asked.held_out is not None or protocol.split is not None):
        raise InputError("`held_out=` and `split=` go only with `sets=`.")
    if asked.loci is None and any(v is not None for v in (asked.leads, asked.studies, asked.train)):
        raise InputError("`leads=`, `studies=` and `train=` go only with `loci=`.")
    folder = None if asked.out is None else Path(asked.out).expanduser()
    made = _methods(methods, tuning)
    knowledge = opened(filled(Data, options))
    notes = list(knowledge.notes)
    located = {label: method.located(knowledge.folder) for label, method in made.items()}
    if asked.loci is not None:
        result = solved_loci(knowledge, asked, protocol.build, tuning.seed, notes).run(
            located, notes
        )
    else:
        known, patients = [] if sets is None else _queries(knowledge, sets, notes), None
        if asked.patients is not None:
            patients, remarks = resolve_patients(knowledge, asked.patients)
            notes += remarks
        found = None if asked.held_out is None else _queries(knowledge, asked.held_out, notes)
        experiment = Experiment(
            knowledge, known, found, protocol, tuning.seed, tuple(notes), patients
        )
        result = experiment.run(located, workers, folder)
    if folder is not None:
        write_evaluation(result, folder, knowledge.sources)
        clear_parts(folder)
    return result


def solved_loci(
    knowledge: Knowledge, asked: Comparison, build: str, seed: int, notes: list[str]
) -> SolvedLoci:
    """Read the tables of a test on GWAS loci. `build` is that of the rows that state none."""
    solved = read_solved(knowledge, asked.loci, build, notes)
    leads = [] if asked.leads is None else read_leads(knowledge, asked.leads, build, notes)
    traits = read_traits(asked.loci) | ({} if asked.studies is None else read_traits(asked.studies))
    return SolvedLoci(knowledge, solved, leads, traits, asked.train, seed)


def _queries(knowledge: Knowledge, sets: Any, notes: list[str]) -> list[Query]:
    resolved, remarks = resolve_sets(knowledge.genes, sets)
    size = knowledge.genes.size
    notes += remarks
    return [as_query(seeds, size) for seeds in resolved if (seeds.table["index"] < size).any()]


def _methods(given: Methods, tuning: Tuning) -> dict[str, Method]:
    if isinstance(given, Mapping):
        made = {label: registry.create(method) for label, method in given.items()}
    else:
        items = [given] if isinstance(given, str | Method) else given
        asked = [m for item in items for m in (words(item) if isinstance(item, str) else [item])]
        made = {}
        for method in map(registry.create, asked):
            if made.setdefault(method.name, method) != method:
                raise InputError(f"Two methods are named {method.name}. Label them in a mapping.")
    chosen: dict[str, dict[str, object]] = {label: {} for label in made}
    for full, value in tuning.settings.items():
        owner, _, key = full.rpartition(".")
        takers = [
            label
            for label, method in made.items()
            if label == owner
            or (not owner and key.replace("-", "_") in registry.options_of(method))
        ]
        if not takers:
            raise InputError(f"No method here has the option {full}. See `genehunch methods NAME`.")
        for label in takers:
            chosen[label][key] = value
    return {
        label: registry.create(method, chosen[label], device=tuning.device)
        for label, method in made.items()
    }
