"""The page and the reports, driven in a real headless browser."""

import csv
import re
import shutil
from dataclasses import replace

import planted
import polars as pl
import pytest
from browsing import HOSTILE, PHONE, REGION, VCF, fits, genes, press, saved, suggestions
from playwright.sync_api import expect

import genehunch
from genehunch.knowledge.genes import Genes


def test_from_typing_a_disease_to_a_downloaded_table(page, site):
    page.goto(site)
    page.get_by_role("combobox", name="Disease name").press_sequentially("fanconi an")
    expect(suggestions(page).first).to_contain_text("MONDO:0019391")
    page.keyboard.press("Enter")
    page.get_by_label("Region").fill(REGION)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Fanconi anemia")).to_be_focused()
    expect(page.locator(".notice.pass")).to_contain_text("Trust check")
    right = genehunch.rank(disease="Fanconi anemia", region=REGION).table
    expect(genes(page)).to_have_text(right["gene"][:20].to_list())
    genes(page).first.press("Enter")
    evidence = page.get_by_role("dialog")
    expect(evidence.get_by_role("heading", name="SLX4").first).to_be_visible()
    expect(evidence.get_by_role("link", name="PMID").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(genes(page).first).to_be_focused()
    path = saved(page, page.get_by_role("button", name="TSV"))
    table = pl.read_csv(path, separator="\t", infer_schema_length=None)
    assert table["gene", "rank"].equals(right["gene", "rank"])
    assert saved(page, page.locator("[data-save=png]").first).read_bytes().startswith(b"\x89PNG")


def test_an_upload_through_an_error_on_a_phone(page, site, tmp_path, uploads):
    (exome := tmp_path / "trio.vcf").write_text(VCF)
    page.set_viewport_size(PHONE)
    page.goto(site)
    for words in ("absent thumb", "pancytopenia", "seizure"):
        page.get_by_role("combobox", name="Phenotype names").fill(words)
        suggestions(page).first.click()
    press(page, "Remove Seizure")
    page.get_by_label("Or a list, Excel, BED or VCF file").set_input_files(exome)
    press(page, "Rank genes")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("child, mother"))
    expect(page.get_by_label("Sample", exact=True)).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Sample", exact=True).select_option("child")
    page.get_by_text("Method and evidence").click()
    page.get_by_role("checkbox", name="Reactome pathways").uncheck()
    press(page, "Rank genes")
    expect(genes(page)).to_have_text(["SLX4", "TSC2"])
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#result h1")).to_have_text("Pancytopenia, Absent thumb")
    expect(page.locator("#methods")).not_to_contain_text("pathways")
    assert (uploads(), fits(page)) == ([], True)


def test_a_mixed_query_with_scores_shows_terms_that_add_up(page, site, tmp_path):
    (burden := tmp_path / "burden.csv").write_text("gene,p\nPKD1,1e-12\nTSC2,0.4\n")
    page.goto(site)
    page.get_by_role("combobox", name="Disease name").fill("MONDO:0019391")
    page.get_by_label("Symbols or ids").fill("FAAP100")
    page.get_by_label("Region").fill(REGION)
    page.get_by_label("Known for another").check()
    page.get_by_label("Scores").set_input_files(burden)
    press(page, "Rank genes")
    expect(page.locator("#result h1")).to_contain_text(
        "Fanconi anemia (MONDO:0019391), with FAAP100"
    )
    expect(page.locator("#calibration")).to_contain_text("not calibrated")
    expect(page.locator("td[data-key=probability]").first).to_have_text(">99%")
    assert set(page.locator("td[data-key=status]").all_inner_texts()) == {"other"}
    press(page, "PKD1")
    expect(page.get_by_role("dialog")).to_contain_text("p = 1e-12 in burden.csv")
    *terms, total = map(float, page.locator("dialog .sum td.number").all_inner_texts())
    assert sum(terms) == pytest.approx(total, abs=0.021)


def test_a_slow_method_shows_progress_and_can_be_cancelled(page, site, slow):
    page.goto(site)
    page.get_by_role("combobox", name="Disease name").fill("MONDO:0019391")
    page.keyboard.press("Escape")
    page.get_by_text("Method and evidence").click()
    page.get_by_label("Ranking method").select_option("heat")
    press(page, "Rank genes")
    expect(page.get_by_role("progressbar", name="Training")).to_have_attribute("value", "0.75")
    press(page, "Cancel")
    assert slow.ended.wait(60)
    expect(page.locator("#task")).to_have_text("Cancelled.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_list_pasted_into_one_line_keeps_its_items_apart(page, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site)
    page.evaluate("text => navigator.clipboard.writeText(text)", "NOT Seizure\r\nAbsent thumb\n")
    page.get_by_role("combobox", name="Phenotype names").press("ControlOrMeta+v")
    page.keyboard.press("Enter")
    expect(page.locator(".chosen li")).to_contain_text(["NOT Seizure", "Absent thumb"])
    page.keyboard.press("Enter")
    expect(page.locator("#result h1")).to_have_text("Absent thumb")


def hostile_knowledge():
    knowledge = planted.knowledge()
    table = knowledge.genes.table.with_columns(
        pl.col("symbol").replace("G001", HOSTILE), name=pl.lit(HOSTILE)
    )
    first, *others = knowledge.evidence.layers
    evidence = replace(knowledge.evidence, layers=(replace(first, name=HOSTILE), *others))
    return replace(knowledge, genes=Genes(table), evidence=evidence, name=HOSTILE)


def check_hostile_names_are_text(page):
    expect(page.get_by_role("columnheader", name=HOSTILE)).to_be_visible()
    expect(page.get_by_role("cell", name=f"={HOSTILE}", exact=True)).to_be_visible()
    genes(page).filter(has_text=HOSTILE).click()
    expect(page.get_by_role("dialog").locator("h3")).to_have_text(f"{HOSTILE} {HOSTILE}")
    press(page, "Close")
    expect(page.locator("img[src=x]")).to_have_count(0)
    with saved(page, page.get_by_role("button", name="CSV")).open(encoding="utf-8-sig") as file:
        assert f"'={HOSTILE}" in [row[HOSTILE] for row in csv.DictReader(file)]


def test_hostile_names_stay_text_on_the_page_and_in_its_report(page, serving, tmp_path):
    with serving(hostile_knowledge()) as address:
        page.goto(address)
        page.get_by_label("Symbols or ids").fill(HOSTILE.replace("alert", "other"))
        press(page, "Rank genes")
        expect(page.get_by_role("alert")).to_contain_text("<img")
        page.get_by_label("Symbols or ids").fill("G002 G003 G004")
        listed = f"gene\t{HOSTILE}\n1001\t={HOSTILE}\n1005\tplain\n"
        upload = {"name": f"{HOSTILE}.tsv", "mimeType": "text/plain", "buffer": listed.encode()}
        page.get_by_label("Or a list, Excel, BED or VCF file").set_input_files(upload)
        press(page, "Rank genes")
        check_hostile_names_are_text(page)
        shutil.copy(saved(page, page.get_by_text("Full report")), tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        check_hostile_names_are_text(page)
        page.goto(address)


def test_the_report_sorts_searches_draws_and_prints_offline(page, tmp_path):
    listed = pl.DataFrame({"gene": planted.symbols(range(200))}).with_columns(
        p=pl.Series(["0.05", "1e-8", "n.s.", None, *["0.5"] * 196])
    )
    seeds = planted.symbols(planted.MODULES["disease-0"][:3])
    ranking = genehunch.rank(
        seeds, candidates=listed, data=planted.knowledge(), out=tmp_path / "report.html"
    )
    order = ranking.table["gene"].to_list()
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    press(page, "Show more")
    expect(genes(page)).to_have_text(order[:120])
    page.get_by_label("Hide known genes").check()
    expect(genes(page)).to_have_text([gene for gene in order if gene not in seeds][:20])
    page.get_by_label("Hide known genes").uncheck()
    page.get_by_role("searchbox").fill("g000, G001,g002, g003")
    press(page, "p")
    expect(genes(page)).to_have_text(["G001", "G000", "G002", "G003"])
    page.locator("[aria-sort=ascending] button").click()
    expect(genes(page)).to_have_text(["G002", "G000", "G001", "G003"])
    assert saved(page, page.locator("[data-save=svg]").first).read_bytes().startswith(b"<svg")
    assert saved(page, page.locator("#network [data-save=png]")).read_bytes().startswith(b"\x89PNG")
    assert b"<graphml" in saved(page, page.get_by_text("Save for Cytoscape")).read_bytes()
    page.set_viewport_size(PHONE)
    assert fits(page)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#evidence details .case").last).to_be_visible()
    expect(page.locator("#network svg")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_the_evaluation_report_sorts_and_keeps_names_as_text(page, tmp_path):
    sets = {f"{HOSTILE}{n}": planted.symbols(range(15 * n, 15 * n + 15)) for n in range(20)}
    data = planted.knowledge()
    genehunch.evaluate(sets, {HOSTILE: "rwr"}, folds=2, data=data, out=tmp_path, jobs=1)
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("rowheader", name=HOSTILE).first).to_be_visible()
    press(page, "Disease")
    names = page.locator("td[data-key=query]")
    expect(names).to_have_text([f"{HOSTILE}{number}" for number in range(20)])
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == 4
    assert fits(page)
