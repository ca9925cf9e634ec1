"""A ranking as one HTML file, which works offline and prints well."""

from __future__ import annotations

from pathlib import Path

from genehunch.files import replacing
from genehunch.ranking.result import Ranking
from genehunch.report import view
from genehunch.report.subnetwork import subnetwork
from genehunch.report.templating import data_address, document

EXPLAINED, EXPLAINED_KNOWN = 100, 25
"""How many new candidates, and how many known genes, have their evidence in the file."""
OPEN = 10
"""How many new candidates have their evidence laid out, and printed."""
PLOTTED = 2000
"""How many loci of a GWAS have their plot in the file, the surest first."""
_SCRIPTS = ("vendor/cytoscape.min.js", "network.js", "ranking.js", "report.js")


def write_ranking(ranking: Ranking, path: Path) -> None:
    """Write the report."""
    with replacing(path) as draft:
        draft.write_bytes(report(ranking))


def report(ranking: Ranking) -> bytes:
    """The report's contents."""
    listed = view.distinct(ranking)
    known, new = (listed.filter(known=flag)["index"].to_list() for flag in (True, False))
    network, values = subnetwork(ranking), view.overview(ranking)
    drawn = network.nodes["id"].to_list()
    genes = dict.fromkeys([*known[:EXPLAINED_KNOWN], *new[:EXPLAINED], *drawn])
    loci = (
        []
        if ranking.loci is None
        else ranking.loci["probability"].arg_sort(descending=True, nulls_last=True).to_list()
    )
    values |= {
        "cases": view.cases(ranking, list(genes)),
        # A few known genes among the candidates are the likeliest answer; many are just the seeds.
        "laid_out": {*known[: OPEN * (len(known) <= OPEN // 2)], *new[:OPEN]},
        "elements": network.elements(),
        "plotted": view.locus_cases(ranking, sorted(loci[:PLOTTED])),
        "plots_laid_out": loci[:OPEN],
        "graphml": data_address(network.graphml(), "application/octet-stream"),
    }
    return document("report/templates/report.html", _SCRIPTS, values)
