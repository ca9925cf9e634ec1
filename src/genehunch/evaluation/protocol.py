"""An evaluation's options. The command's help reads this module, so it imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from genehunch.errors import InputError
from genehunch.options import option

Split = Literal["loo", "kfold", "least-studied"]
Among = Literal["interval", "genome", "status"]


@dataclass(frozen=True)
class Comparison:
    """Which methods are compared on which genes."""

    heading = "Comparison"
    sets: Any = option("Each disease's genes: a GMT file, or a table of sets and genes.", Path)
    held_out: Any = option(
        "The genes found later, given like the sets, instead of a split. The associations then "
        "stay as they are.",
        Path,
    )
    patients: Any = option(
        "Solved patients instead of sets: a table of id, phenotypes, gene and any inheritance.",
        Path,
    )
    loci: Any = option(
        "Solved GWAS loci instead of sets: a table of study, chromosome, position and gene, and "
        "any build, trait and set. Weights are fitted on the other chromosomes.",
        Path,
    )
    leads: Any = option("All lead variants of those studies, as such a table without genes.", Path)
    studies: Any = option("A table of those studies, and each one's disease or phenotype.", Path)
    train: str | None = option("The set of solved loci to fit on. By default all of them.")
    methods: Any = option(
        "Names, separated by commas. The seed-blind baselines are always added. KEY=VALUE sets an "
        "option of every method that has it, and METHOD.KEY=VALUE of one.",
        default="hunch,rwr",
    )
    out: str | Path | None = option(
        "A folder for ranks, tables, plots and a report. An interrupted run resumes from it.", Path
    )


@dataclass(frozen=True)
class Protocol:
    """How genes are hidden and ranked."""

    heading = "Protocol"
    split: Split | None = option(
        "How genes are hidden, from every disease at once; by default kfold.", Split
    )
    folds: int = option("The number of folds of kfold.", int, default=10)
    among: Among = option(
        "Rank each gene in the genome, among its 99 nearest genes, or among those of its status.",
        Among,
        default="genome",
    )
    build: str = option(
        "The genome build of the intervals, or of loci that state none.", default="GRCh38"
    )
    retrain: bool = option(
        "Train afresh in each fold where stored weights saw a target, instead of marking the "
        "result retrospective.",
        bool,
        default=False,
    )
    skip_filed: bool = option(
        "Leave out the held-out genes that a disease with all of the seeds already holds.",
        bool,
        default=False,
    )

    def __post_init__(self) -> None:
        if self.among not in get_args(Among):
            raise InputError(f"`among=` is interval, genome or status, not {self.among!r}.")
