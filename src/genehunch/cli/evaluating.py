"""`evaluate` and `train`."""

from typing import Any

import genehunch
from genehunch.api.parts import EVALUATION, TRAINING
from genehunch.cli import console
from genehunch.cli.options import with_flags


@with_flags(*EVALUATION, required="sets")
def evaluate(**given: Any) -> None:
    """Hide genes, and measure how well methods find them."""
    result = genehunch.evaluate(**given)
    for text in result.notes:
        console.note(f"Note: {text}")
    console.show(
        result.summary.select("method", "queries", "targets", *result.leading, "retrospective")
    )
    if "out" in given:
        console.note(f"Wrote {given['out']}.")


@with_flags(*TRAINING)
def train(**given: Any) -> None:
    """Train the default ranker on a knowledge base's own associations."""
    console.note(f"Wrote {genehunch.train(**given)}.")
