"""What the form offers, which depends on the knowledge base."""

from __future__ import annotations

from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import polars as pl
from starlette.exceptions import HTTPException

from genehunch.api.parts import STUDIES
from genehunch.api.ranking import rank
from genehunch.errors import InputError
from genehunch.formats.source import MB
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS
from genehunch.knowledge.ontology import key_of, name_key
from genehunch.methods import registry
from genehunch.options import options_in
from genehunch.query.diseases import search_diseases
from genehunch.query.filters import COMMON, GROUPS
from genehunch.query.phenotypes import search_phenotypes
from genehunch.query.request import STATUSES, WINDOW
from genehunch.query.traits import measured_terms
from genehunch.report.templating import render
from genehunch.web import results
from genehunch.web.form import FIELDS, UPLOAD_LIMIT, control
from genehunch.web.uploads import PEEKED

_SUGGESTED, _LONGEST = 10, 200
_STATUSES = ("Known for this disease", "Known for another", "New to any")
_SEARCHES = {"diseases": search_diseases, "phenotypes": search_phenotypes}


def home(knowledge: Knowledge) -> str:
    """The page with its empty form."""
    return render(
        "web/templates/page.html",
        knowledge=knowledge,
        methods={name: registry.method_class(name)() for name in registry.names()},
        torch=find_spec("torch") is not None,
        fields=FIELDS,
        studies=[(o, control(o)) for o in options_in(*STUDIES) if o.label],
        statuses=dict(zip(STATUSES, _STATUSES, strict=True)),
        builds=BUILDS,
        consequences=GROUPS,
        common=COMMON,
        window=WINDOW,
        limit=UPLOAD_LIMIT,
        megabyte=MB,
        peeked=PEEKED,
    )


def suggestions(knowledge: Knowledge, kind: str, text: str) -> list[dict[str, Any]]:
    """The diseases or phenotypes that best match what has been typed so far."""
    if kind not in _SEARCHES:
        raise HTTPException(404)
    found = _SEARCHES[kind](knowledge, text := text[:_LONGEST], _SUGGESTED)
    is_measure = kind == "diseases" and measured_terms(knowledge, text)
    first = [{"id": text, "name": text, "detail": "A measured trait"}] if is_measure else []
    return first + _with_synonyms(found, knowledge.table(f"{kind}-synonyms"), text).to_dicts()


def _with_synonyms(found: pl.DataFrame, others: pl.DataFrame | None, text: str) -> pl.DataFrame:
    """Where the text is not in a name, the `synonym` that it is in. A stored base may have none."""
    if others is None:
        return found
    key, name = key_of(text), name_key(pl.col("name"))
    fits = pl.all_horizontal(
        bool(key), *(name.str.contains(f"(^| ){word}") for word in key.split())
    )
    others = (
        others.join(found.filter(~fits), "id", "semi")
        .filter(fits)
        .sort(name != key, pl.col("name").str.len_chars())
    )
    best = others.unique("id", keep="first").rename({"name": "synonym"})
    return found.join(best, "id", "left", maintain_order="left")


def warm_up(knowledge: Knowledge) -> None:
    """Ask a little of everything, so that its data and code are loaded."""
    for kind in _SEARCHES.keys() & knowledge.tables.keys():
        suggestions(knowledge, kind, "anemia")
    seeds = knowledge.genes.table["symbol"].head(knowledge.genes.size).head(3).to_list()
    with suppress(InputError):  # If it matters, the first query will say so.
        ranking = rank(seeds, data=knowledge)
        results.shown(ranking, "")
        results.part(ranking, "0")
