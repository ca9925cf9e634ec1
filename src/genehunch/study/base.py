"""What every kind of study is: options that give terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from genehunch.knowledge.base import Knowledge
    from genehunch.knowledge.layers import Floats, Indices


@dataclass(frozen=True, eq=False)
class Term:
    """One part of every gene's log odds.

    Attributes
    ----------
    values
        In natural logarithms, for each row of the gene table, ranked or not. 0 is neutral.
    facts
        Says what one gene's value rests on, given its index.
    brief
        The same as a plain clause, for a gene's reasons. By default the facts serve.
    method
        How the term was made, in sentences for the result's notes and its methods paragraph.
    notes
        What else the user should know.
    columns
        Columns for the result, each with a row for each row of the gene table.
    unsolved
        The odds that the study missed the cause altogether, so that it is none of the candidates.
    by_row
        Whether values, facts and columns go by the candidates' rows instead, since a gene may
        stand at several loci.
    fitted
        Whether its weight was fitted on solved cases, and not assumed.
    """

    name: str
    values: Floats
    facts: Callable[[int], str] = lambda gene: ""
    _: KW_ONLY
    brief: Callable[[int], str] | None = None
    method: str = ""
    notes: tuple[str, ...] = ()
    columns: Mapping[str, pl.Series] = field(default_factory=dict)
    unsolved: float = 0
    by_row: bool = False
    fitted: bool = False

    def by_gene(self, rows: Indices) -> Term:
        """The term with each gene's value in one of its rows, which is -1 if it has none."""
        if not self.by_row:
            return self
        return replace(
            self,
            values=self.values[rows] * (rows >= 0),
            facts=lambda gene: (
                self.facts(int(rows[gene])) if rows[gene] >= 0 else "it is at no locus"
            ),
            brief=lambda gene: (self.brief or self.facts)(int(rows[gene])),
            by_row=False,
        )


class Study(ABC):
    """Base of every kind. A subclass is a frozen dataclass whose fields are made by `option`.

    It is asked for its terms when the user gives any of those options.
    """

    heading = "What your study shows"

    @abstractmethod
    def terms(self, knowledge: Knowledge) -> list[Term]:
        """Read the study, and weigh it for every gene."""
