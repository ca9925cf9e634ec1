"""Benchmarking methods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from genehunch.api.loading import opened
from genehunch.api.parts import EVALUATION
from genehunch.errors import InputError
from genehunch.evaluation.experiment import Experiment, clear_parts
from genehunch.evaluation.protocol import Comparison, Protocol
from genehunch.evaluation.result import Evaluation
from genehunch.knowledge.base import Knowledge
from genehunch.methods import registry
from genehunch.methods.base import Method, Query
from genehunch.options import filled, taking, words
from genehunch.parallel import Workers
from genehunch.query.genes import resolve_sets
from genehunch.query.patients import resolve_patients
from genehunch.query.request import Data, Tuning
from genehunch.ranking.listing import as_query
from genehunch.report.evaluation_files import write_evaluation

Methods = str | Method | Sequence[str | Method] | Mapping[str, str | Method]


@taking(*EVALUATION)
def evaluate(sets: Any = None, methods: Methods = Comparison.methods, **options: Any) -> Evaluation:
    """Measure how well each method finds hidden genes, later discoveries or patients' genes.

    Patients may also be a data frame, and sets a data frame or a mapping. Methods may be a list of
    names and `Method` objects, or a mapping from labels to either. With a network of your own,
    targets and decoys are that network's genes.
    """
    asked, protocol = filled(Comparison, options), filled(Protocol, options)
    tuning, workers = filled(Tuning, options), filled(Workers, options)
    if asked.held_out is not None and protocol.split is not None:
        raise InputError("Give `held_out=` or `split=`, not both.")
    if (sets is None) == (asked.patients is None):
        raise InputError("Give `sets=` or `patients=`, one of the two.")
    if sets is None and (asked.held_out is not None or protocol.split is not None):
        raise InputError("`held_out=` and `split=` go with `sets=`, not with `patients=`.")
    folder = None if asked.out is None else Path(asked.out).expanduser()
    made = _methods(methods, tuning)
    knowledge = opened(filled(Data, options))
    notes = list(knowledge.notes)
    known, patients = [] if sets is None else _queries(knowledge, sets, notes), None
    if asked.patients is not None:
        patients, remarks = resolve_patients(knowledge, asked.patients)
        notes += remarks
    found = None if asked.held_out is None else _queries(knowledge, asked.held_out, notes)
    located = {label: method.located(knowledge.folder) for label, method in made.items()}
    experiment = Experiment(knowledge, known, found, protocol, tuning.seed, tuple(notes), patients)
    result = experiment.run(located, workers, folder)
    if folder is not None:
        write_evaluation(result, folder, knowledge.sources)
        clear_parts(folder)
    return result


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
