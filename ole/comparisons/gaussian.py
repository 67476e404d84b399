"""The Gaussian closest to the posterior, whose mean is the score that `fit` reports.

It is the variational one (Opper and Archambeau, 2009): under it the energy's gradient averages 0,
and the Hessian averages to its precision. Unlike the mode, its mean follows a skewed posterior.
The averages are over fixed points in mirrored pairs, so no seed enters, and noise cannot swap
neighbours whose scores differ by a thousandth of their standard error.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ole.comparisons.energy import Energy
from ole.comparisons.precision import Precision
from ole.comparisons.tally import Array

MAX_NEWTON_STEPS, MAX_ROUNDS = 100, 30
WORK = 2**19  # contrasts times pairs of points, in one average
TOLERANCE = 0.02  # of a mean, in standard deviations, and of a precision, relatively


class Gaussian(NamedTuple):
    mean: Array
    precision: Precision
    settled: bool


def laplace(energy: Energy, kind: type[Precision], tolerance: float = TOLERANCE) -> Gaussian:
    """At the mode, with the curvature there."""
    mean, no_offsets = np.zeros(energy.size), np.zeros((energy.size, 1))
    for _ in range(MAX_NEWTON_STEPS):
        precision = kind(energy.contrasts, energy.curvatures(mean[:, None]), energy.prior)
        mean, distance = _newton_step(energy, precision, mean, no_offsets)
        if distance < tolerance:
            break
    return Gaussian(mean, precision, distance < tolerance)


def closest_gaussian(energy: Energy, start: Gaussian, pairs: int | None = None) -> Gaussian:
    mean, precision, _ = start
    for number in range(MAX_ROUNDS):
        half = fixed_offsets(precision, pairs)
        offsets = np.hstack([half, -half])
        # Too wide a Gaussian finds too large a curvature and the reverse, so swings are damped.
        share = min(1.0, 3 / (number + 1))
        curvatures = precision.curvatures + share * (
            energy.curvatures(mean[:, None] + offsets) - precision.curvatures
        )
        before = precision.diagonal
        precision = type(precision)(energy.contrasts, curvatures, energy.prior)
        mean, distance = _newton_step(energy, precision, mean, offsets)
        if max(distance, np.abs(precision.diagonal / before - 1).max()) < TOLERANCE:
            return Gaussian(mean, precision, True)
    return Gaussian(mean, precision, False)


def fixed_offsets(precision: Precision, pairs: int | None = None) -> Array:
    """The same draws each time, as far as the precision is the same."""
    return precision.draw(np.random.default_rng(0), pairs or affordable_pairs(precision.contrasts))


def affordable_pairs(contrasts: sparse.csr_array) -> int:
    return int(np.clip(WORK // sum(contrasts.shape), 16, 1024))


def bends(energy: Energy, gaussian: Gaussian, offsets: Array) -> Array:
    """The steps that answer the gradient's curved part, at each pair of points.

    Their covariance is what the Gaussian lacks of a skewed posterior's, to the next order.
    """
    centre = gaussian.mean[:, None]
    even = sum(energy(centre + sign * offsets, with_value=False)[1] for sign in (1, -1)) / 2
    return gaussian.precision.solve(even - np.mean(even, axis=1, keepdims=True))


def _newton_step(
    energy: Energy, precision: Precision, mean: Array, offsets: Array
) -> tuple[Array, float]:
    """Downhill on the energy averaged over the offsets. Also the full step's largest z-score."""
    _, gradient = energy(mean[:, None] + offsets, with_value=False)
    step = precision.solve(gradient.mean(axis=1, keepdims=True))[:, 0]
    distance = float(np.abs(step * np.sqrt(precision.diagonal)).max())
    # No logit bends much over a short step, and rounding could hide its gain.
    reach = np.abs(energy.contrasts @ step).max()
    value = energy(mean[:, None] + offsets)[0].mean() if reach > 0.5 else 0.0
    while reach > 0.5 and energy((mean - step)[:, None] + offsets)[0].mean() >= value:
        step, reach = step / 2, reach / 2
    return mean - step, distance
