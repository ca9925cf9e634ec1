"""Nothing that was typed or ranked is lost, and nothing acts unseen."""

import threading
import time
from types import SimpleNamespace

import planted
import pytest
from browsing import REGION, VCF, ask, genes, press, upload
from playwright.sync_api import expect

from genehunch.methods.gcngp import Gcngp, training

CANDIDATES = "Or a list, Excel, BED or VCF file"


def test_reload_back_and_forward_keep_the_query_and_its_result(page, site):
    ask(page, site)
    page.get_by_label("Region").fill("13q13")
    press(page, "Rank genes")
    expect(genes(page).first).to_have_text("BRCA2")
    for move, region, gene in [
        (page.reload, "13q13", "BRCA2"),
        (page.go_back, REGION, "SLX4"),
        (page.reload, REGION, "SLX4"),
        (page.go_forward, "13q13", "BRCA2"),
    ]:
        move()
        expect(genes(page).first).to_have_text(gene)
        expect(page.get_by_label("Region")).to_have_value(region)
        expect(page.locator("#stale")).to_be_hidden()
    page.goto(f"{site}/static/page.css")
    page.go_back()
    expect(genes(page).first).to_have_text("BRCA2")


def test_a_mistake_marks_its_field_and_leaves_the_last_result_marked_as_old(page, site):
    ask(page, site)
    page.get_by_label("Region").fill("chr16:2 to banana")
    expect(page.locator("#stale")).to_be_visible()
    press(page, "Rank genes")
    expect(page.get_by_role("alert")).to_contain_text("is not a region")
    expect(page.locator("[aria-invalid]")).to_have_id("region")
    genes(page).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("SLX4")
    page.keyboard.press("Escape")
    page.get_by_label("Region").fill(REGION)
    expect(page.locator("#stale")).to_be_hidden()


def test_a_file_that_a_reload_lost_is_asked_for_and_never_skipped(page, site):
    ask(page, site)
    page.get_by_label(CANDIDATES).set_input_files(upload("mine.txt", "TSC2\nPKD1\n"))
    press(page, "Rank genes")
    expect(genes(page)).to_have_count(2)
    page.reload()
    expect(genes(page)).to_have_count(2)
    press(page, "Rank genes")
    expect(page.get_by_role("alert")).to_have_text("Choose mine.txt again, or remove it.")
    page.get_by_role("button", name="Remove").click()
    press(page, "Rank genes")
    expect(genes(page)).to_have_count(20)


def test_a_reload_goes_on_waiting_for_a_slow_method(page, site, slow):
    ask(page, site)
    page.get_by_text("Method and evidence").click()
    page.get_by_label("Ranking method").select_option("heat")
    press(page, "Rank genes")
    expect(page.get_by_role("progressbar", name="Training")).to_be_visible()
    page.reload()
    expect(page.locator("#options summary")).to_have_text("Method and evidence: heat")
    slow.released.set()
    expect(page.locator("#result .facts")).to_contain_text("heat, on")


def test_a_vcfs_filters_go_with_the_vcf(page, site):
    page.goto(site)
    page.get_by_label("Symbols or ids").fill("FANCA")
    page.get_by_label(CANDIDATES).set_input_files(upload("duo.vcf", VCF))
    page.get_by_label("Sample", exact=True).select_option("child")
    page.get_by_label("Recessive only").check()
    press(page, "Rank genes")
    expect(genes(page)).to_have_text(["SLX4"])
    page.get_by_label(CANDIDATES).set_input_files(upload("list.txt", "TTN\n"))
    press(page, "Rank genes")
    expect(genes(page)).to_have_text(["TTN"])
    expect(page.get_by_label("Recessive only")).to_be_hidden()


@pytest.fixture
def endless(monkeypatch):
    """Slows real training, and keeps it from stopping early. Gives its `steps`, and `ended`."""
    seen, run, step = (
        SimpleNamespace(ended=threading.Event(), steps=0),
        training.Trainer.run,
        training.Trainer._step,
    )

    def watched(self, batches):
        try:
            run(self, batches)
        finally:
            seen.ended.set()

    def slowly(self, loss):
        seen.steps += 1
        time.sleep(1)
        step(self, loss)

    monkeypatch.setattr(training.Trainer, "run", watched)
    monkeypatch.setattr(training.Trainer, "_step", slowly)
    monkeypatch.setattr(training.EarlyStopping, "should_stop", lambda *_: False)
    return seen


def test_a_real_training_moves_its_bar_and_ends_when_cancelled(page, serving, endless):
    with serving(planted.knowledge()) as address:
        page.goto(address)
        page.get_by_label("Symbols or ids").fill(" ".join(planted.symbols(range(8))))
        page.get_by_text("Method and evidence").click()
        page.get_by_label("Ranking method").select_option("gcngp")
        press(page, "Rank genes")
        bar = page.get_by_role("progressbar", name="Training GCNGP").element_handle()
        page.wait_for_function("bar => bar.value > 0", arg=bar)
        press(page, "Cancel")
        assert endless.ended.wait(60)
        assert 0 < endless.steps < Gcngp().epochs
