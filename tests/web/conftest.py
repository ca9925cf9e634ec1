import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from genehunch import Method, progress
from genehunch.methods import registry
from genehunch.web.app import create_app
from genehunch.web.server import address_of, listen, make_server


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
