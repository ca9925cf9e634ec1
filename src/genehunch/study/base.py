"""What every kind of study is: options that give terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from genehunch.knowledge.base import Knowledge
    from genehunch.knowledge.layers import Floats


@dataclass(frozen=True, eq=False)
class Term:
    """One part of every gene's log odds.

    Attributes
    ----------
    values
        In natural logarithms, for each row of the gene table, ranked or not. 0 is neutral.
    facts
        Says what one gene's value rests on, given its index.
    method
        How the term was made, in sentences for the result's notes and its methods paragraph.
    notes
        What else the user should know.
    columns
        Columns for the result, each with a row for each row of the gene table.
    unsolved
        The odds that the study missed the cause altogether, so that it is none of the candidates.
    """

    name: str
    values: Floats
    facts: Callable[[int], str] = lambda gene: ""
    _: KW_ONLY
    method: str = ""
    notes: tuple[str, ...] = ()
    columns: Mapping[str, pl.Series] = field(default_factory=dict)
    unsolved: float = 0


class Study(ABC):
    """Base of every kind. A subclass is a frozen dataclass whose fields are made by `option`.

    It is asked for its terms when the user gives any of those options.
    """

    heading = "What your study shows"

    @abstractmethod
    def terms(self, knowledge: Knowledge) -> list[Term]:
        """Read the study, and weigh it for every gene."""
