"""The one error that users are meant to see, and how messages name an option.

A message writes an option as Python does, in backticks: `build=` or `build=GRCh37`. The command,
reports and the page put that in their own words with `reworded`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Self


class InputError(ValueError):
    """A mistake that the user can mend. The message gives the cause and the remedy.

    Attributes
    ----------
    field
        The option that is at fault, if that is known.
    choices
        The `id` and `name` of each thing that may have been meant.
    """

    field: str | None = None
    choices: Sequence[Mapping[str, str]] = ()

    def offering(self, choices: Sequence[Mapping[str, str]]) -> Self:
        self.choices = choices
        return self


class SeveralFamiliesError(InputError):
    """One ranking was asked for, but the input is a cohort."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Lay any mistake within to this option, unless it is laid to another already."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise


def reworded(
    message: str, word: Callable[[str], str] = lambda name: f"--{name.replace('_', '-')}"
) -> str:
    """The message with its flag or `word(name)`, and any value, for each option that it names."""
    return re.sub(r"`([a-z_]+)=([^`]*)`", lambda m: f"{word(m[1])} {m[2]}".strip(), message)


def listing(items: Iterable[object], most: int = 10) -> str:
    """Join items for a message, and count those past `most`."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def require(module: str, extra: str, purpose: str) -> None:
    """Say how to install an optional dependency, without importing it."""
    if find_spec(module) is None:
        raise InputError(
            f"{purpose} needs {module}, which is not installed. Run `pip install {module}`, "
            f'or `pip install ".[{extra}]"` in a clone of genehunch.'
        )
