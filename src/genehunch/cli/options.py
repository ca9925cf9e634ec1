"""The declared options, as flags."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

from cyclopts import Group, Parameter

from genehunch.options import Option, extended, options_in

F = TypeVar("F", bound=Callable[..., Any])


@cache
def group(heading: str) -> Group:
    """A part of the help. They come in the order of their first use."""
    return Group.create_ordered(heading)


def with_flags(*parts: Any) -> Callable[[F], F]:
    """Make a command's `**` argument the parts' options. It gets only those that were given."""
    flags = {o.name: _flag(o) for o in options_in(*parts) if o.typed}

    def decorate(command: F) -> F:
        whole = extended(command, list(flags.values()))
        command.__signature__ = whole  # type: ignore[attr-defined]
        command.__annotations__ = {name: p.annotation for name, p in whole.parameters.items()}
        return command

    return decorate


def _flag(declared: Option) -> inspect.Parameter:
    details = Parameter(
        name=f"--{declared.flag}" if declared.flag else None,
        help=declared.help,
        group=group(declared.heading),
        show_default=bool(declared.default),
    )
    return inspect.Parameter(
        declared.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=declared.default,
        annotation=Annotated[declared.typed, details],
    )
