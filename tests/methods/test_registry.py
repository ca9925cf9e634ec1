import sys
from dataclasses import dataclass
from typing import Literal

import pytest

from genehunch import InputError, Method, errors
from genehunch.methods import registry


@dataclass(frozen=True)
class Knobs(Method):
    name = "knobs"
    depth: int = 1
    rate: float = 0.1
    fast: bool = False
    mode: Literal["a", "b"] = "a"
    layer_name: str | None = None
    sizes: tuple[int, ...] = ()

    def fit(self, evidence, associations, rng):
        raise NotImplementedError


def test_text_options_take_their_declared_types():
    text = {"depth": "3", "rate": "1e-2", "fast": "True", "layer-name": "x", "sizes": "1,2"}
    assert registry.create(Knobs(), text) == Knobs(3, 0.01, True, "a", "x", (1, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depth": "2.5"}, "whole number"),
        ({"rate": "nan"}, "takes a number"),
        ({"mode": "c"}, "one of a, b"),
        ({"speed": "1"}, "no option speed. Choose from depth"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        registry.create(Knobs(), options)


def test_a_torch_method_says_how_to_install_torch(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install torch"):
        registry.create("gcngp")


def test_an_installed_package_adds_a_method(tmp_path, monkeypatch):
    (tmp_path / "my_lab.py").write_text(
        "from genehunch.methods.peers.rwr import Rwr\nclass Mine(Rwr):\n    name = 'mine'\n"
    )
    info = tmp_path / "my_lab-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: my-lab\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[genehunch.methods]\nmine = my_lab:Mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "mine" in registry.names()
    assert registry.create("mine", {"restart": "0.5"}).restart == 0.5
    del sys.modules["my_lab"]
