"""Freedman's inequality for martingales, and Hoeffding's for means in its kl form."""

import math

import sympy as sp
from scipy import optimize

from theory.bernoulli import bernoulli_kl
from theory.errors import representable, require

__all__ = ["freedman_bound", "freedman_tail"]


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


def mean_interval(observed: float, count: int, miss: float) -> tuple[float, float]:
    """From the mean of independent values in [0, 1]. Each end is wrong with chance ≤ `miss`."""
    budget = -math.log(miss) / count
    return max(0.0, 1 - largest_mean(1 - observed, budget)), largest_mean(observed, budget)
