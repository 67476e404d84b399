"""The closed form that bounds the Gaussian smoothed KL (Theorems 3.2 and C.4)."""

import math

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from theory.errors import InputError, require
from theory.functions import phi

__all__ = ["closed_form_kl"]


def closed_form(
    mean_square_distance: sp.Expr, dimension: sp.Expr, sigma0: sp.Expr, h: sp.Expr
) -> sp.Expr:
    """The bound, given the mean of ‖θᵢ − θ₀‖² over the particles."""
    variance = sigma0**2 + h**2
    return mean_square_distance / (2 * variance) + dimension / 2 * phi(h**2 / variance)


def closed_form_kl(
    particles: ArrayLike, sigma0: float, h: float, prior_mean: ArrayLike = 0.0
) -> float:
    """The closed form for particles in rows, a prior N(prior_mean, sigma0² I) and bandwidth h."""
    require(0 < sigma0 < math.inf, f"sigma0 must be positive and finite, not {sigma0}")
    require(0 < h < math.inf, f"h must be positive and finite, not {h}")
    try:
        rows = np.asarray(particles, dtype=np.float64)
        rows = rows[:, None] if rows.ndim == 1 else rows
        offsets = rows - np.broadcast_to(np.asarray(prior_mean, np.float64), rows.shape[1:])
    except (TypeError, ValueError):
        raise InputError(
            "particles must be rows of numbers of one length, which the prior mean shares"
        ) from None
    require(offsets.ndim == 2 and offsets.size > 0, "there must be at least one particle, in rows")
    require(bool(np.isfinite(offsets).all()), "particles and prior mean must be finite")
    scale = float(np.abs(offsets).max()) or 1.0
    distance = sp.Rational(scale) ** 2 * sp.Rational(np.mean(np.sum((offsets / scale) ** 2, 1)))
    formula = closed_form(distance, sp.Integer(rows.shape[1]), sp.Rational(sigma0), sp.Rational(h))
    value = float(formula.replace(phi, phi.definition).evalf(20, maxn=3000))
    require(math.isfinite(value), "the divergence is too large for floating point")
    return value
