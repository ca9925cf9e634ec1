"""What can be asked of one ranking: its view, its network, a gene's evidence, and files."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response

from genehunch.ranking.result import Ranking
from genehunch.report import html, tables, view
from genehunch.report.subnetwork import subnetwork
from genehunch.report.templating import render

_FILES: dict[str, Callable[[Ranking], bytes]] = {
    "report.html": html.report,
    "subnetwork.graphml": lambda ranking: subnetwork(ranking).graphml(),
}


def shown(ranking: Ranking, address: str) -> Response:
    """The part of the page that shows a ranking, which is kept at `address`."""
    links = {"graphml": f"{address}/subnetwork.graphml"}
    text = render("web/templates/result.html", address=address, **links, **view.overview(ranking))
    return HTMLResponse(text, headers={"Content-Location": address})


def part(ranking: Ranking, name: str) -> Response:
    """`network`; the evidence for a gene, by its index; `locus` and its row; or a file."""
    suffix = name.removeprefix("ranking")
    if name == "network":
        return JSONResponse(subnetwork(ranking).elements())
    if name.isdecimal() and len(name) < 10 and int(name) < ranking.knowledge.genes.table.height:
        (gene,) = view.cases(ranking, [int(name)])
        return HTMLResponse(render("report/templates/evidence.html", gene=gene))
    if ranking.loci is not None and name in (
        names := [f"locus{k}" for k in range(len(ranking.loci))]
    ):
        (locus,) = view.locus_cases(ranking, [names.index(name)])
        return HTMLResponse(render("report/templates/locus.html", locus=locus))
    if name in _FILES:
        content = _FILES[name](ranking)
    elif suffix in tables.SUFFIXES:
        tables.write_stream([ranking.table], buffer := BytesIO(), suffix, record=ranking.provenance)
        content = buffer.getvalue()
    else:
        raise HTTPException(404)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, 200, headers, "application/octet-stream")
