"""`diseases` and `methods`."""

from pathlib import Path

import genehunch
from genehunch.cli import console
from genehunch.errors import InputError


def diseases(*words: str, top: int = 20, data: Path | None = None) -> None:
    """Look diseases up by name, synonym or id.

    Parameters
    ----------
    words
        Part of a name, or an id.
    top
        How many to list.
    data
        The folder of another knowledge base.
    """
    if not words:
        raise InputError("Give part of a name or an id, as in `genehunch diseases fanconi`.")
    found = genehunch.find_diseases(" ".join(words), limit=max(top, 0), data=data)
    if found.is_empty():
        console.note("No disease matches. Try fewer words, or give known genes with --seeds.")
    console.show(found)


def methods(name: str | None = None, /) -> None:
    """List the ranking methods, or describe one.

    Parameters
    ----------
    name
        A method whose source, departures and options to show.
    """
    from inspect import getdoc

    from genehunch.api.catalogue import describe_method
    from genehunch.methods.registry import method_class

    if name is None:
        console.show(genehunch.list_methods().drop("citation", "options"))
        console.note("`genehunch methods NAME` gives a method's source and options.")
        return
    for key, value in describe_method(name).items():
        if value:
            console.say(f"{key.capitalize()}: {value}")
    console.say(f"\n{getdoc(method_class(name))}")
