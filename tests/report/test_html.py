"""What the report holds. How it behaves is tested in a browser, with the page."""

import json
import re
from dataclasses import replace

import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genehunch
from genehunch.knowledge.base import Source
from genehunch.report import html, templating, wording

SOURCES = (
    Source("bands", "NCBI, as packed elsewhere", "38", "Public domain"),
    Source("older-bands", "NCBI", "37"),
    Source("lab", release="Not stated"),
)
KNOWLEDGE = replace(planted.knowledge(), sources=SOURCES, checksum="abcdef" * 9)
SEEDS = planted.symbols(planted.MODULES["disease-0"][:10])


@pytest.fixture(scope="module")
def ranking():
    return genehunch.rank(SEEDS, permutations=8, seed=3, data=KNOWLEDGE)


@pytest.fixture(scope="module")
def page(ranking):
    return html.report(ranking).decode()


def test_it_holds_every_row_the_trust_check_and_the_top_genes_evidence(ranking, page):
    keys = re.findall(r'<th scope="col"[^>]* data-key="([\w ]+)"', page)
    data = json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])
    columns = dict(zip(keys, data.values(), strict=True))
    for name in ("gene", "rank", "reasons", "known", "status"):
        assert columns[name] == ranking.with_reasons()[name].to_list()
    assert columns["score"] == pytest.approx(ranking.table["score"].to_list())
    assert ranking.trust.sentence in page
    explained = {int(index) for index in re.findall(r'data-case="(\d+)"', page)}
    assert explained == set(ranking.indices)
    assert None not in columns["reasons"]
    assert "not a diagnostic one" in page


def test_the_methods_paragraph_has_what_a_reader_needs_to_repeat_the_run(ranking):
    paragraph = wording.ranking_methods(ranking)
    for fact in (
        f"400 candidate genes (the whole genome) with genehunch {genehunch.__version__}",
        f"10 seed genes: {', '.join(SEEDS)}.",
        "planted (checksum abcdefabcdef)",
        "Data sources: NCBI (38, 37); lab.",
        "8 random seed sets",
        "The random seed was 3.",
    ):
        assert fact in paragraph


def test_the_same_ranking_gives_the_same_file(ranking, page):
    assert html.report(ranking).decode() == page


def test_a_method_without_reasons_or_a_trust_check_says_so():
    ranking = genehunch.rank(SEEDS[:1], candidates=["G001"], method="degree", data=KNOWLEDGE)
    page = html.report(ranking).decode()
    assert "degree cannot check itself" in page
    assert "not the method's own reasons" in page


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.text() | st.sampled_from(["</script>", "<!--", "\\<", "\u2028"])))
def test_any_text_survives_the_table_and_cannot_close_its_script(texts):
    embedded = templating._as_json([templating.Column(pl.Series("^.*$", texts, pl.String))])
    assert "<" not in embedded
    assert json.loads(embedded) == {"0": texts}
