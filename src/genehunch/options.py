"""Options, each declared once: as a field of a frozen dataclass, a *part* of a request.

Python's signatures, the command's flags and the page's fields are all made from these.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import wraps
from inspect import Parameter, Signature, cleandoc, signature
from textwrap import fill
from typing import Annotated, Any, TypeVar

P = TypeVar("P")
F = TypeVar("F", bound=Callable[..., Any])
TextOrFile = Annotated[str, "typed out, or a file"]


@dataclass(frozen=True)
class Option:
    """One argument.

    Attributes
    ----------
    typed
        The type of what is typed in the command or the page. Python may take more.
    label
        Its name on the page. The page does not take an option without one.
    flag
        Its name in the command, where that differs.
    heading
        That of its part, under which the command's help lists it.
    """

    help: str
    typed: Any = str
    default: Any = None
    label: str = ""
    flag: str = ""
    name: str = ""
    heading: str = ""
    annotation: Any = Any


def option(help: str, typed: Any = str, **details: Any) -> Any:
    """Declare a field of a part. `details` are `default`, `label` and `flag`, as in `Option`."""
    declared = Option(help, typed, **details)
    return field(default=declared.default, metadata={"option": declared})


def options_in(*parts: Any) -> Iterator[Option]:
    """Every option of some parts. One whose default is a part is followed by that part's."""
    for part in parts:
        for each in fields(part):
            if declared := each.metadata.get("option"):
                yield replace(declared, name=each.name, heading=part.heading, annotation=each.type)
            if is_dataclass(each.default):
                yield from options_in(each.default)


def filled(part: type[P], values: Mapping[str, Any]) -> P:
    """A part with its own options out of `values`. None stands for the default."""
    return _updated(part(), values)


def is_given(part: Any, values: Mapping[str, Any]) -> bool:
    """Whether `values` hold any of a part's options."""
    return any(values.get(each.name) is not None for each in options_in(part))


def _updated(part: Any, values: Mapping[str, Any]) -> Any:
    changes = {f.name: values[f.name] for f in fields(part) if values.get(f.name) is not None}
    for each in fields(part):
        if is_dataclass(each.default):
            changes[each.name] = _updated(changes.get(each.name, each.default), values)
    return replace(part, **changes)


def words(given: str | Iterable[str]) -> list[str]:
    """Names from a list, from text with commas, or from a list of such text."""
    parts = [given] if isinstance(given, str) else given
    return [word.strip() for part in parts for word in part.split(",") if word.strip()]


def extended(function: Callable[..., Any], more: list[Parameter]) -> Signature:
    """A function's signature, with `more` in the place of its `**` argument."""
    whole = signature(function)
    own = {name: p for name, p in whole.parameters.items() if p.kind != p.VAR_KEYWORD}
    return whole.replace(parameters=[*own.values(), *(p for p in more if p.name not in own)])


def taking(*parts: Any) -> Callable[[F], F]:
    """Make a function's `**` argument the parts' options: checked, and shown by `help`."""
    declared = list(options_in(*parts))

    def decorate(function: F) -> F:
        more = [
            Parameter(o.name, Parameter.KEYWORD_ONLY, default=o.default, annotation=o.annotation)
            for o in declared
        ]
        whole = extended(function, more)

        @wraps(function)
        def checked(*positional: Any, **named: Any) -> Any:
            whole.bind(*positional, **named)
            return function(*positional, **named)

        indent = {"initial_indent": "    ", "subsequent_indent": "    "}
        entries = (f"{o.name}\n{fill(o.help, 92, **indent)}" for o in declared)  # type: ignore[arg-type]
        lines = [cleandoc(function.__doc__ or ""), "", "Parameters", "----------", *entries]
        checked.__doc__, checked.__signature__ = "\n".join(lines), whole  # type: ignore[attr-defined]
        return checked  # type: ignore[return-value]

    return decorate
