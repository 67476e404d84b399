"""PAC-Bayes bounds for a loss in [0, 1], from m examples, each failing with probability δ."""

import math

import sympy as sp

from theory.concentration import largest_mean
from theory.errors import require

__all__ = ["mcallester_bound", "pac_bayes_kl_bound", "smoothed_bound"]


def maurer_budget(kl: sp.Expr, m: sp.Expr, delta: sp.Expr) -> sp.Expr:
    """What kl(empirical risk ‖ risk) stays below (Maurer 2004, Theorem 5)."""
    return (kl + sp.log(2 * sp.sqrt(m) / delta)) / m


def smoothed_complexity(kl: sp.Expr, m: sp.Expr, delta: sp.Expr) -> sp.Expr:
    """The square root in Theorem 3.2."""
    return sp.sqrt((kl + sp.log(2 * m / delta)) / (2 * m))


def _checked(empirical_risk: float, kl: float, m: int, delta: float) -> tuple[sp.Expr, ...]:
    require(0 <= empirical_risk <= 1, f"the empirical risk is {empirical_risk}, outside [0, 1]")
    require(0 <= kl < math.inf, f"the divergence must be finite and at least 0, not {kl}")
    require(1 <= m < math.inf, f"the number of examples must be at least 1, not {m}")
    require(0 < delta < 1, f"delta must lie strictly between 0 and 1, not {delta}")
    return sp.Float(kl), sp.Float(m), sp.Float(delta)


def mcallester_bound(empirical_risk: float, kl: float, m: int, delta: float) -> float:
    """Eq. 3.1: the risk of a posterior at divergence `kl` from the prior."""
    return empirical_risk + math.sqrt(maurer_budget(*_checked(empirical_risk, kl, m, delta)) / 2)


def pac_bayes_kl_bound(empirical_risk: float, kl: float, m: int, delta: float) -> float:
    """The largest risk that the PAC-Bayes-kl inequality allows; never above eq. 3.1."""
    budget = float(maurer_budget(*_checked(empirical_risk, kl, m, delta)))
    return largest_mean(empirical_risk, budget)


def smoothed_bound(
    empirical_risk: float,
    kl: float,
    m: int,
    delta: float,
    lipschitz: float,
    h: float,
    dimension: int,
) -> float:
    """The repair of Theorem 3.2 that pays L·h·√(2d) for the smoothing: theorem-3.2/sharp.

    `kl` is the smoothed divergence, or any upper bound on it such as the closed form.
    """
    require(0 <= lipschitz < math.inf, f"the Lipschitz constant must be finite, not {lipschitz}")
    require(0 < h < math.inf, f"h must be positive and finite, not {h}")
    require(dimension >= 1, f"the dimension must be at least 1, not {dimension}")
    complexity = float(smoothed_complexity(*_checked(empirical_risk, kl, m, delta)))
    return empirical_risk + lipschitz * h * math.sqrt(2 * dimension) + complexity
