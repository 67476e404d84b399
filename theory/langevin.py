"""The exact bias of Langevin steps θ ← θ − η·a·θ + √(2ηβ)·ξ, whose target is N(0, β/a)."""

import math

import sympy as sp

from theory.errors import require

__all__ = ["langevin_bias"]


def stationary_variance(curvature: sp.Expr, step: sp.Expr, temperature: sp.Expr) -> sp.Expr:
    return temperature / (curvature * (1 - step * curvature / 2))


def mean_bias(curvature: sp.Expr, step: sp.Expr, rounds: sp.Expr) -> sp.Expr:
    """The diffusion's mean less the chain's, at the same clock time, from a start at 1."""
    return sp.exp(-curvature * step * rounds) - (1 - curvature * step) ** rounds


def langevin_bias(
    curvature: float, step: float, temperature: float, rounds: int
) -> dict[str, float]:
    """`mean`: the bias after `rounds` steps from 1. `variance`: the excess at stationarity."""
    for name, value in (("curvature", curvature), ("step", step), ("temperature", temperature)):
        require(0 < value < math.inf, f"the {name} must be positive and finite, not {value}")
    require(step * curvature < 2, "the chain diverges unless step · curvature is below 2")
    require(0 <= rounds < math.inf, f"the number of rounds must be at least 0, not {rounds}")
    a, eta, beta = (sp.Float(value, 40) for value in (curvature, step, temperature))
    return {
        "mean": float(mean_bias(a, eta, sp.Integer(rounds))),
        "variance": float(stationary_variance(a, eta, beta) - beta / a),
    }
