"""Runs methods on shared trials, in parallel, keeping finished parts for a resumed run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from genehunch import progress
from genehunch.evaluation.splits import Intervals, Trial
from genehunch.files import replacing
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Floats, Indices, Mask, Memo
from genehunch.methods.base import Method, Scorer
from genehunch.methods.running import BATCH, checked_scores, fit
from genehunch.parallel import Workers
from genehunch.query.model import Seeds
from genehunch.ranking.prior import Prior

Task = tuple[str, int, int]
"""A method's label, and the start and end of its trials."""
MEASURES = tuple(
    f"{among}_{measure}"
    for among in ("genome", "interval", "status")
    for measure in ("rank", "candidates")
)
_NOWHERE = (np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class Design(Memo):
    """All that a worker needs.

    Attributes
    ----------
    hidden
        For each fold, the genes to remove from `associations`.
    pool
        The genes that may be decoys.
    priors
        By method, unless the targets are hidden genes, which have no status.
    """

    methods: Mapping[str, Method]
    evidence: Evidence
    associations: Associations
    trials: Sequence[Trial]
    hidden: Sequence[Indices]
    pool: Mask
    intervals: Intervals
    seed: int
    priors: Mapping[str, Prior] = field(default_factory=dict)

    def statuses(self, trial: Trial) -> Indices | None:
        """Each gene's place in `STATUSES`."""
        prior = next(iter(self.priors.values()), None)
        return prior.statuses(trial.patient or Seeds())[: len(self.pool)] if prior else None

    def scorer(self, label: str, fold: int) -> Scorer:
        """The method fitted for a fold. Only the latest fit is kept, to bound memory."""
        method = self.methods[label]
        key = (label, fold if method.needs.diseases else 0)
        visible = partial(self.associations.hiding, self.hidden[fold])
        return self.latest("fit", key, lambda: fit(method, self.evidence, visible, seed=self.seed))

    def decoys(self, number: int) -> list[Indices]:
        """The interval of each target of one trial."""
        trial = self.trials[number]
        return self.cached(
            number, lambda: [self.intervals.decoys(gene, trial.excluded) for gene in trial.targets]
        )


def run(design: Design, workers: Workers, parts: Mapping[str, Path]) -> dict[str, Floats]:
    """Each method's `MEASURES`, one row per target.

    `parts` gives methods a folder for finished tasks, which are then not run again.
    """
    tasks = list(_tasks(design))
    paths = {task: parts[task[0]] / f"{task[1]}-{task[2]}.npy" for task in tasks if parts}
    done = {task: np.load(path) for task, path in paths.items() if path.exists()}
    waiting = [task for task in tasks if task not in done]
    results = progress.track(workers.map(_measure, design, waiting), "Evaluating", len(waiting))
    for task, result in zip(waiting, results, strict=True):
        done[task] = result
        if paths:
            with replacing(paths[task]) as draft:
                np.save(draft, result)
    return {
        label: np.concatenate([done[task] for task in own])
        for label, own in groupby(tasks, lambda task: task[0])
    }


def mean_rank(score: float, decoys: Floats) -> float:
    """The place of `score` among `decoys`, where ties share their mean rank."""
    return 1 + (np.count_nonzero(decoys > score) + np.count_nonzero(decoys >= score)) / 2


def _tasks(design: Design) -> Iterator[Task]:
    folds = np.array([trial.fold for trial in design.trials])
    for label, method in design.methods.items():
        cuts = np.flatnonzero(np.diff(folds) * method.needs.diseases) + 1
        for numbers in np.split(np.arange(len(folds)), cuts):
            for start in numbers[::BATCH].tolist():
                yield label, start, min(start + BATCH, int(numbers[-1]) + 1)


def _measure(design: Design, task: Task) -> Floats:
    label, start, end = task
    trials = design.trials[start:end]
    scorer = design.scorer(label, trials[0].fold)
    batch = checked_scores(scorer, [trial.query for trial in trials], design.evidence.size)
    rows = []
    for number, (trial, scores) in enumerate(zip(trials, batch, strict=True), start):
        if trial.patient and design.methods[label].needs.seeds:
            # As in a ranking, the diseases that fit count beside the method.
            terms = design.priors[label].terms(trial.patient, scores)
            scores = np.sum([term.values for term in terms], axis=0)[: len(scores)]
        others, statuses = design.pool.copy(), design.statuses(trial)
        others[trial.excluded] = False
        for gene, near in zip(trial.targets, design.decoys(number), strict=True):
            place = partial(_placed, scores[gene])
            local = place(scores[near]) if len(near) else _NOWHERE
            of_status = _NOWHERE
            if statuses is not None:
                of_status = place(scores[others & (statuses == statuses[gene])])
            rows.append((*place(scores[others]), *local, *of_status))
    return np.array(rows)


def _placed(score: float, decoys: Floats) -> tuple[float, float]:
    return mean_rank(score, decoys), len(decoys) + 1
