"""What holds of the particles of `ole-proved` after every round of every run.

Each function speaks of one arm that is not the baseline and has been pulled. None of it depends on
luck: it holds for any outcomes, any starting particles and any balanced signs.
"""

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

__all__ = ["deviation_range", "estimated_logit", "noise_scale", "tracking_radius"]

CONTRACTION = sp.Rational(214, 1000)  # at least 1 − 4σ′(1)
LOGIT_SLOPE = sp.Rational(51, 10)  # at least 4 / (1 − CONTRACTION)
# These two are root mean squares over the particles, in units of the noise scale.
DRIFTED_SPREAD = sp.Rational(28, 100)  # before the noise, the particles are this near one point
TRACKING = sp.Rational(4, 10)  # and this near the estimated logit

Floats = NDArray[np.float64]


def noise_scale(pulls: ArrayLike) -> Floats:
    """The size of each particle's noise in `ole-proved`.

    Args:
        pulls: How often an arm has been compared, n; a number or an array.

    Returns:
        s = √(8/n).

    Example:
        >>> round(float(noise_scale(100)), 3)
        0.283
    """
    return np.sqrt(8 / np.asarray(pulls, np.float64))


def estimated_logit(wins: ArrayLike, pulls: ArrayLike) -> Floats:
    """Estimate an arm's logit against the baseline.

    Args:
        wins: How often it won.
        pulls: How often an arm has been compared, n; a number or an array.

    Returns:
        The likeliest logit in [−1, 1].

    Example:
        >>> round(float(estimated_logit(60, 100)), 3)
        0.405
    """
    rate = np.asarray(wins, np.float64) / np.asarray(pulls, np.float64)
    rate = np.clip(rate, 1 / (1 + np.e), 1 / (1 + 1 / np.e))
    return np.log(rate / (1 - rate))


def tracking_radius(pulls: ArrayLike) -> Floats:
    """How closely the particles of `ole-proved` follow the data.

    Args:
        pulls: How often an arm has been compared, n; a number or an array.

    Returns:
        The most by which their mean differs from `estimated_logit`.

    Example:
        >>> round(float(tracking_radius(100)), 3)
        0.113
    """
    return float(TRACKING) * noise_scale(pulls)


def deviation_range(pulls: ArrayLike, particles: int) -> tuple[Floats, Floats]:
    """Where `ole-proved` keeps the deviation of an arm's particles.

    Args:
        pulls: How often an arm has been compared, n; a number or an array.
        particles: Their number, N.

    Returns:
        The floor and the cap. The variance divides by N − 1.

    Example:
        >>> [round(float(end), 3) for end in deviation_range(100, 16)]
        [0.21, 0.374]
    """
    scale = noise_scale(pulls) * np.sqrt(particles / (particles - 1))
    return float(1 - DRIFTED_SPREAD) * scale, float(1 + DRIFTED_SPREAD) * scale
