"""`evaluate` and `train`."""

from typing import Any

import genehunch
from genehunch.api.parts import EVALUATION, TRAINING
from genehunch.cli import console
from genehunch.cli.options import with_flags


@with_flags(*EVALUATION)
def evaluate(**given: Any) -> None:
    """Measure how well methods find hidden genes, later discoveries, or solved cases' genes."""
    result = genehunch.evaluate(**given)
    from genehunch.report.wording import verdict

    console.note(verdict(result))
    for text in result.notes:
        console.note(f"Note: {text}")
    summary = result.summary.select(
        "method", "queries", "targets", *result.leading, "retrospective"
    )
    console.show(result.by_set if result.sets else summary)
    if not (parts := result.by_status).is_empty() and result.among != "interval":
        console.note("Among the genes of the same status:")
        console.show(parts.select("status", "method", "queries", "targets", *result.leading))
    if "out" in given:
        console.note(f"Wrote {given['out']}.")


@with_flags(*TRAINING)
def train(**given: Any) -> None:
    """Train the default ranker on a knowledge base's own associations."""
    console.note(f"Wrote {genehunch.train(**given)}.")
