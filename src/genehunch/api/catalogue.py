"""What there is to choose from."""

from __future__ import annotations

from pathlib import Path

import polars as pl

from genehunch.api.loading import load
from genehunch.knowledge.base import Knowledge
from genehunch.methods import registry


def list_methods() -> pl.DataFrame:
    """Every registered method: what it does, takes and follows, and its default options."""
    return pl.DataFrame([describe_method(name) for name in registry.names()])


def describe_method(name: str) -> dict[str, str]:
    """One row of `list_methods`."""
    method = registry.method_class(name)()
    needs = method.needs
    takes = [needs.layers] + ["other diseases"] * needs.diseases + ["torch"] * needs.torch
    options = (f"{key}={value}" for key, value in registry.options_of(method).items())
    return {
        "method": name,
        "summary": method.summary,
        "needs": ", ".join(takes),
        "fidelity": method.fidelity,
        "citation": method.citation,
        "options": " ".join(options),
    }


def find_diseases(
    text: str, *, limit: int = 20, data: str | Path | Knowledge | None = None
) -> pl.DataFrame:
    """The diseases whose names, synonyms or ids best match `text`."""
    from genehunch.query.diseases import search_diseases

    return search_diseases(load(data), text, limit)
