"""Retake docs/figures/page.png. Needs `chromium` on PATH."""

import io
import shutil

from page import DISEASE, REGION, serving
from PIL import Image
from playwright.sync_api import sync_playwright
from publishing import ROOT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

if __name__ == "__main__":
    with serving() as client, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1120, "height": 1900})
        page.goto(str(client.base_url))
        page.fill("#disease", DISEASE)
        page.keyboard.press("Escape")
        page.fill("#region", REGION)
        page.keyboard.press("Enter")
        last = page.locator("#ranking tbody tr").nth(4).bounding_box()
        shot = page.screenshot(
            clip={"x": 0, "y": 0, "width": 1120, "height": last["y"] + last["height"]}
        )
    picture = Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(ROOT / "docs" / "figures" / "page.png", optimize=True)
