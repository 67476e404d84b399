"""Freedman's inequality for martingales, the inverse of kl, and a betting test of a mean."""

import math

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy import optimize, special

from theory.bernoulli import bernoulli_kl
from theory.errors import representable, require

__all__ = ["freedman_bound", "freedman_tail"]

STAKES = 16


def freedman_exponent(level: sp.Expr, variance: sp.Expr, increment: sp.Expr) -> sp.Expr:
    return level**2 / (2 * (variance + increment * level / 3))


def freedman_level(variance: sp.Expr, increment: sp.Expr, delta: sp.Expr) -> sp.Expr:
    return sp.sqrt(2 * variance * sp.log(1 / delta)) + 2 * increment * sp.log(1 / delta) / 3


def _positive(**numbers: float) -> list[sp.Expr]:
    for name, number in numbers.items():
        require(0 < number < math.inf, f"{name} must be positive and finite, not {number}")
    return [sp.Float(number) for number in numbers.values()]


def freedman_tail(level: float, variance: float, increment: float) -> float:
    """Freedman's inequality.

    Args:
        level: A positive height.
        variance: A bound on the sum of the steps' conditional variances.
        increment: A bound on each step.

    Returns:
        A bound on the probability that the martingale ends at that level or above.

    Example:
        >>> round(freedman_tail(10, 25, 1), 3)
        0.171
    """
    return math.exp(
        -freedman_exponent(*_positive(level=level, variance=variance, increment=increment))
    )


def freedman_bound(variance: float, increment: float, delta: float) -> float:
    """Freedman's inequality, solved for the level.

    Args:
        variance: A bound on the sum of the steps' conditional variances.
        increment: A bound on each step.
        delta: The chance of failure.

    Returns:
        A level that the martingale stays below with probability at least 1 − δ.

    Example:
        >>> round(freedman_bound(25, 1, 0.05), 2)
        14.24
    """
    require(delta < 1, f"delta must be below 1, not {delta}")
    level = freedman_level(*_positive(variance=variance, increment=increment, delta=delta))
    return representable(float(level), "the level")


def largest_mean(observed: float, budget: float) -> float:
    """The largest q with kl(observed, q) ≤ budget, rounded up."""

    def excess(mean: float) -> float:
        return float(bernoulli_kl(observed, mean)) - budget

    top, tolerance = 1 - 1e-12, 1e-14
    if observed >= top or excess(top) <= 0:
        return 1.0
    return float(optimize.brentq(excess, observed, top, xtol=tolerance)) + 2 * tolerance


def betting_evidence(values: ArrayLike, mean: float, count: int | None = None) -> float:
    """The log wealth of a bettor who doubts that independent values ≥ 0 expect at most `mean`.

    Staking the share λ on each value multiplies wealth by 1 − λ + λ·value/mean. If the doubt is
    wrong, wealth expects at most 1, so it reaches 1/α with probability at most α. So does an
    average over λ, and the best λ, which depends on the variance, soon dominates that average.
    With `count`, it is the evidence of that many values distributed as these are.
    """
    ratios = np.asarray(values, float)
    if mean <= 0:
        return math.inf if ratios.max() > mean else 0.0
    count, ratios = count or len(ratios), ratios / max(mean, 1e-200)
    # A stake below 1/√count wins too slowly. Steady values call for the whole stake, 1.
    stakes = np.geomspace(count**-0.5, 1, STAKES)
    weights = np.append(np.full(STAKES - 1, 2 / 3 / (STAKES - 1)), 1 / 3)
    with np.errstate(divide="ignore"):
        wealth = [count * np.log(1 - stake + stake * ratios).mean() for stake in stakes]
    return float(special.logsumexp(wealth, b=weights))


def least_mean(values: ArrayLike, miss: float) -> float:
    """A floor on the expectation of independent values ≥ 0, wrong with chance at most `miss`."""
    low, high = 0.0, float(np.asarray(values, float).mean())
    for _ in range(40):
        middle = (low + high) / 2
        refuted = betting_evidence(values, middle) >= -math.log(miss)
        low, high = (middle, high) if refuted else (low, middle)
    return low
