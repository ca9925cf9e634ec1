import re
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from browsing import program
from playwright.sync_api import expect, sync_playwright

import genehunch
from genehunch import Method, progress
from genehunch.methods import registry
from genehunch.web.app import create_app
from genehunch.web.server import address_of, listen, make_server

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def serving():
    """Runs the real server for a knowledge base, and gives its address."""

    @contextmanager
    def serve(knowledge):
        with listen(0) as listener:
            server = make_server(create_app(knowledge))
            thread = threading.Thread(target=server.run, args=[[listener]])
            address = address_of(listener)
            thread.start()
            try:
                yield address
            finally:
                server.should_exit = True
                thread.join()

    return serve


@pytest.fixture
def uploads(tmp_path, monkeypatch):
    """Lists the files that the server holds."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return lambda: [path.name for path in folder.glob(".genehunch-*/*/*")]


@pytest.fixture
def slow(monkeypatch):
    """Makes `heat` report progress until it is `released` or cancelled, and has then `ended`."""

    @dataclass(frozen=True)
    class Slow(Method):
        name = "heat"
        released, ended = threading.Event(), threading.Event()

        def fit(self, evidence, associations, rng):
            try:
                while not self.released.wait(0.01):
                    progress.report("Training", 3, 4)
            finally:
                self.ended.set()
            return usual("rwr")().fit(evidence, associations, rng)

    usual = registry.method_class
    monkeypatch.setattr(registry, "is_stock", lambda method: False)  # Or its fit would be kept.
    monkeypatch.setattr(registry, "method_class", lambda n: Slow if n == "heat" else usual(n))
    yield Slow
    Slow.released.set()


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def site(serving):
    with serving(genehunch.load()) as address:
        yield address


@pytest.fixture
def page(browser):
    """A tab that must end without a script error, an alert or a request to another place."""
    tab, faults, origins = browser.new_page(), [], set()
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    tab.on("request", lambda request: origins.update(re.findall(r"^\w+://[^/]+", request.url)))
    yield tab
    assert origins <= set(re.findall(r"^http://[^/]+", tab.url))
    tab.close()
    assert faults == []
