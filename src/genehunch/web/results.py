"""What can be asked of one ranking: its view, a gene's evidence, a locus, reasons and files."""

from __future__ import annotations

from io import BytesIO
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response

from genehunch.ranking.result import Ranking
from genehunch.report import html, tables, view, wording
from genehunch.report.templating import render

_EXPORTS = [("xlsx", "Excel"), ("csv", "CSV"), ("tsv", "TSV")]


def shown(ranking: Ranking, address: str) -> Response:
    """The part of the page that shows a ranking, which is kept at `address`."""
    values = view.overview(ranking, ranking.table)
    text = render("web/templates/result.html", address=address, exports=_EXPORTS, **values)
    return HTMLResponse(text, headers={"Content-Location": address})


def part(ranking: Ranking, name: str, rows: Any = None) -> Response:
    """A gene's evidence, by its index; `locus` and its row; `reasons`; or a file.

    The reasons and the tables are those of some `rows`, or of all.
    """
    loci = [f"locus{row}" for row in range(0 if ranking.loci is None else len(ranking.loci))]
    if name.isdecimal() and len(name) < 10 and int(name) < ranking.knowledge.genes.table.height:
        (gene,) = view.cases(ranking, [int(name)])
        return HTMLResponse(render("report/templates/evidence.html", gene=gene))
    if name in loci:
        (locus,) = view.locus_cases(ranking, [loci.index(name)])
        return HTMLResponse(render("report/templates/locus.html", locus=locus))
    if rows is not None and not _are_rows(rows, len(ranking.table)):
        raise HTTPException(400, "These are not rows of this ranking.")
    if name == "reasons":
        return JSONResponse(ranking.with_reasons(rows)["reasons"].to_list())
    if name == "report.html":
        content = html.report(ranking)
    elif (suffix := name.removeprefix("ranking")) in tables.SUFFIXES:
        table, record = ranking.with_reasons(rows), dict(ranking.provenance)
        record["rows"] = f"{len(table)} of {len(ranking.table)}"
        tables.write_stream([table], buffer := BytesIO(), suffix, record=record)
        content = buffer.getvalue()
    else:
        raise HTTPException(404)
    disposition = f"attachment; filename*=UTF-8''{quote(f'{wording.file_stem(ranking)}_{name}')}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")


def _are_rows(rows: Any, count: int) -> bool:
    return (
        isinstance(rows, list)
        and len(rows) <= count
        and all(type(row) is int and 0 <= row < count for row in rows)
    )
