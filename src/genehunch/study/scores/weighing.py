"""From a study's numbers to log likelihood ratios: the disease's gene against any other gene."""

from __future__ import annotations

import numpy as np

from genehunch.formats.scores import Design, Measure
from genehunch.knowledge.layers import Floats

SHAPE = 0.1
"""A p-value with a real signal follows Beta(SHAPE, 1): half of them are below 0.001."""
POWER = {Design.ASSOCIATION: 0.2, Design.GWAS: 0.5, Design.EXPRESSION: 0.2}
"""The chance that the disease's gene shows any signal in such a study."""
BYSTANDERS = {Design.ASSOCIATION: 0.0, Design.GWAS: 0.03, Design.EXPRESSION: 0.05}
"""The least share of other genes that show one too: by linkage, or as a consequence."""
MANY = 500
"""With this many hits, half of them are taken for bystanders."""
POPS = 1.5
"""Log odds for each unit of a PoPS score."""
_LARGEST = 700.0
"""About the logarithm of the largest float, and of one over the smallest p-value."""


def log_bayes_factors(values: Floats, measure: Measure, size: int) -> Floats:
    """How much likelier each value is with a real signal than with none, among `size` genes."""
    with np.errstate(divide="ignore", over="ignore"):
        return _evidence(values, measure, size).clip(-10, _LARGEST)


def hits(factors: Floats, size: int) -> int:
    """The most genes k with a Bayes factor of size / 2k. For one, that is exome-wide significance.

    Genes without a signal do not enter, so it is the same if a file keeps only its best rows.
    """
    counts = np.arange(1, len(factors) + 1)
    passing = np.sort(factors)[::-1] >= np.log(size / counts / 2).clip(min=1)
    return int(counts[passing].max(initial=0))


def log_ratios(factors: Floats, *, power: float, bystanders: float) -> Floats:
    """`log(1 - power + power * B)`, where B is the Bayes factor up to `1 / bystanders`.

    Past that, a gene surely has a signal, but so have the bystanders. The excess then counts
    only enough to keep the genes in order.
    """
    ceiling = -np.log(bystanders) if bystanders else np.inf
    tempered = np.minimum(factors, ceiling) + np.log1p((factors - ceiling).clip(min=0)) / 4
    return tempered if power == 1 else np.logaddexp(np.log1p(-power), np.log(power) + tempered)


def power_of(design: Design, count: int) -> float:
    """The chance that the disease's gene shows a signal. A study without a hit is a weak one."""
    return POWER[design] / (1 if count else 4)


def bystander_share(design: Design, count: int, size: int) -> float:
    """The share of genes that show a signal without being a cause, given `count` hits."""
    others = max(count - 1, 0)
    return max(BYSTANDERS[design], others / size * others / (others + MANY))


def nudges(values: Floats, measure: Measure) -> Floats:
    """Log odds for the scores that are no test of anything."""
    from scipy.special import ndtri

    if measure is Measure.POPS:
        return (POPS * values).clip(-4, 4)
    ordered = np.sort(values)
    below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return ndtri(below / 2 / len(values)) / 2


def _evidence(values: Floats, measure: Measure, size: int) -> Floats:
    match measure:
        case Measure.BAYES:
            return np.log(values)
        case Measure.LOG_BAYES:
            return values
        case Measure.LOG10_BAYES:
            return values * np.log(10)
        case Measure.LOG_FOLD:
            return 2 * (np.abs(values) - 0.5)
        case Measure.FOLD:
            return _evidence(np.log2(np.abs(values)), Measure.LOG_FOLD, size)
    return np.log(SHAPE) - (1 - SHAPE) * _log_p(values, measure, size)


def _log_p(values: Floats, measure: Measure, size: int) -> Floats:
    if measure is Measure.P:
        return np.log(values)
    if measure is Measure.LOG_P:
        return -np.abs(values) * np.log(10)
    if measure is Measure.ADJUSTED_P:
        # Benjamini and Hochberg's adjustment, undone.
        ranks = np.searchsorted(np.sort(values), values, "right")
        return np.log(values * np.minimum(ranks / size, 1))
    from scipy.special import log_ndtr

    return log_ndtr(-values) if measure is Measure.UPPER_Z else log_ndtr(-abs(values)) + np.log(2)
