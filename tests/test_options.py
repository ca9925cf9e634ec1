"""An option is declared once, and messages name it in no shell's words."""

import ast
import inspect
import pydoc
import re
from pathlib import Path

import pytest

import genehunch
from genehunch.api import parts
from genehunch.cli import data, main, serve
from genehunch.errors import reworded
from genehunch.options import filled, options_in
from genehunch.query.request import Data, Suspects

SOURCE = Path(genehunch.__file__).parent
FUNCTIONS = {
    "rank": parts.SINGLE,
    "rank_sets": parts.BATCH,
    "explain": parts.EXPLAINED,
    "evaluate": parts.EVALUATION,
    "train": parts.TRAINING,
    "load": [Data],
}


def library_texts():
    for path in SOURCE.rglob("*.py"):
        if path.parent.name != "cli":
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_shows_every_argument(name):
    function = getattr(genehunch, name)
    arguments, text = inspect.signature(function).parameters, pydoc.render_doc(function)
    assert all(each.kind != each.VAR_KEYWORD for each in arguments.values())
    for declared in options_in(*FUNCTIONS[name]):
        assert declared.name in arguments
        assert declared.help in " ".join(text.split())


@pytest.mark.parametrize("name", ["rank", "explain", "evaluate", "train"])
def test_the_command_has_a_flag_for_each(name, capsys):
    assert main([name, "--help"]) == 0
    flags = set(re.findall(r"--([a-z-]+)", capsys.readouterr().out))
    declared = (o.flag or o.name.replace("_", "-") for o in options_in(*FUNCTIONS[name]) if o.typed)
    assert flags >= set(declared)


def test_a_misspelt_argument_is_refused():
    with pytest.raises(TypeError, match="regoin"):
        genehunch.rank("FANCA", regoin="16p13.3")


def test_a_filter_may_be_given_whole_or_in_pieces():
    values = {"variants": genehunch.VariantFilter(sample="child"), "recessive": True}
    assert filled(Suspects, values).variants == genehunch.VariantFilter("child", recessive=True)


def test_no_library_message_names_a_flag():
    assert [text for text in library_texts() if re.search(r"(?<![-\w])--[a-z]", text)] == []


def test_messages_name_only_options_that_exist():
    named = {name for text in library_texts() for name in re.findall(r"`([a-z_]+)=", text)}
    declared = {o.name for some in FUNCTIONS.values() for o in options_in(*some)}
    declared |= {
        n for f in (data.build, data.update, serve.serve) for n in inspect.signature(f).parameters
    }
    assert "build" in named
    assert named <= declared


def test_each_shell_words_an_option_its_own_way():
    message = "Drop `build=`, use `max_frequency=1`, or head it `gene`."
    assert reworded(message, str.upper) == "Drop BUILD, use MAX_FREQUENCY 1, or head it `gene`."
