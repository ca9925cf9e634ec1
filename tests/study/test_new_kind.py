"""A new kind of study is one module: Python, the command and the page all take it."""

import subprocess
import sys

TOY = """
from dataclasses import dataclass

from genehunch.options import option
from genehunch.study.base import Study, Term


@dataclass(frozen=True)
class Lucky(Study):
    lucky_gene: str | None = option("A gene that you feel good about.", label="Lucky gene")

    def terms(self, knowledge):
        chosen = (knowledge.genes.table["symbol"] == self.lucky_gene).to_numpy()
        return [Term("luck", 30.0 * chosen, lambda gene: "you felt lucky")]
"""
USE = """
import pydoc, sys
import genehunch.study

genehunch.study.__path__.append(sys.argv[1])

from starlette.datastructures import FormData

from genehunch.cli import main
from genehunch.web import choices, form

assert "A gene that you feel good about." in pydoc.render_doc(genehunch.rank)
case = genehunch.explain("TTN", "FANCA", lucky_gene="TTN")
assert (case.rank, case.terms.row(-1)) == (1, ("luck", 30, "you felt lucky"))
assert "luck" not in genehunch.explain("TTN", "FANCA").terms["term"]

assert 'name="lucky_gene"' in choices.home(genehunch.load())
job = form.as_job(FormData({"seeds": "FANCA", "lucky_gene": "TTN"}), genehunch.load())
assert job.work().table["gene"][0] == "TTN"
job.clean_up()

sys.exit(main(["rank", "--lucky-gene", "TTN", "--top", "1"]))
"""


def test_a_toy_term_needs_one_module_and_no_edit(tmp_path):
    (tmp_path / "lucky.py").write_text(TOY)
    done = subprocess.run([sys.executable, "-c", USE, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[1].split("\t")[:2] == ["1.0", "TTN"]
