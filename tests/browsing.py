"""What the tests in a browser share."""

import os
import shutil

import pytest

HOSTILE = "</script><img src=x onerror=alert(1)>{{7*7}}"
REGION = "chr16:2,000,000-6,000,000"
PHONE = {"width": 375, "height": 700}
VCF = """\
##fileformat=VCFv4.2
##reference=GRCh38
##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Allele|Consequence|SYMBOL">
#CHROM	POS	ID	REF	ALT	QUAL	FILTER	INFO	FORMAT	child	mother
16	3590000	.	C	T	50	PASS	CSQ=T|stop_gained|SLX4	GT	1/1	0/1
16	2080000	.	C	T	50	PASS	CSQ=T|missense_variant|TSC2	GT	0/1	0/0
"""


def program(*names):
    """Without it, a test is skipped, but CI fails."""
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[0]} on PATH")
    return found


def genes(page):
    return page.locator("#ranking tbody .gene")


def suggestions(page):
    return page.get_by_role("listbox").get_by_role("option")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def saved(page, locator):
    with page.expect_download() as download:
        locator.click()
    return download.value.path()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def ask(page, site, region=REGION, disease="MONDO:0019391"):
    """Rank for a disease, and wait for the result."""
    page.goto(site)
    page.locator("#disease").fill(disease)
    page.keyboard.press("Escape")
    page.get_by_label("Region").fill(region)
    press(page, "Rank genes")
    genes(page).first.wait_for()
