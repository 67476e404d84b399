"""A Gaussian belief about linear rewards, and what one comparison does to it.

For NumPy's arrays and JAX's alike.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ole.inference import btl

# σ(z) ≈ Σ weight·Φ(steepness·z) to within 5·10⁻⁵ (Monahan and Stefanski, 1992).
PROBITS = ((0.2522016, 0.9079308), (0.5852251, 0.5777873), (0.1625734, 0.3640377))


class Win(NamedTuple):
    """ln E σ(z) for a Gaussian logit z, with its slope and negative curvature in the mean of z."""

    log_chance: Any
    slope: Any
    curvature: Any

    def factor(self, mean: Any, variance: Any) -> tuple[Any, Any]:
        """(precision, shift), where exp(shift·z − precision·z²/2) moves z as the win does."""
        kept = (1 - self.curvature * variance).clip(1e-6)
        return self.curvature / kept, (self.slope + self.curvature * mean) / kept


def win(mean: Any, variance: Any) -> Win:
    """A loss is a win of the opposite logit."""
    xp, erfc = mean.__array_namespace__(), special.erfc
    if xp is not np:
        from jax.scipy.special import erfc
    # The probits' tails are too thin, so a surprise is reflected, by σ(z) = eᶻ·σ(−z).
    is_surprise = mean < -variance / 2
    reflected = xp.where(is_surprise, -mean - variance, mean)
    chance = slope = bend = 0.0
    for weight, steepness in PROBITS:
        scale = 1 / xp.sqrt(steepness**-2 + variance)
        u = xp.clip(reflected * scale, -10, 10)  # float32 would underflow
        density = weight / math.sqrt(2 * math.pi) * scale * xp.exp(-(u**2) / 2)
        chance += weight / 2 * erfc(-u / math.sqrt(2))
        slope, bend = slope + density, bend + density * u * scale
    slope /= chance
    return Win(
        xp.log(chance) + xp.where(is_surprise, mean + variance / 2, 0),
        xp.where(is_surprise, 1 - slope, slope),
        xp.clip(slope**2 + bend / chance, 0, 1 / (1 / btl.MAX_CURVATURE + variance)),
    )


def expected_curvature(mean: Any, variance: Any) -> Any:
    """E σ′(z) for a Gaussian logit z, by one probit: the precision that a label will have."""
    shrink = (1 + math.pi * variance / 8) ** -0.5
    return shrink * btl.curvature(shrink * mean)


def narrowing(precision: Any, variance: Any) -> Any:
    """The k of Potter's update R ← R − k·(R·w)·wᵀ, for a reading of θ·x with w = Rᵀx.

    `variance` is w·w. In this form float32 cannot make the covariance R·Rᵀ indefinite.
    """
    widened = 1 + precision * variance
    return precision / (widened + widened**0.5)


class GaussianBelief(NamedTuple):
    mean: Any
    root: Any  # the covariance is root @ root.T

    def times(self, row: Any, precision: Any, shift: Any) -> "GaussianBelief":
        """Multiplied by exp(shift·z − precision·z²/2), where z = θ·row."""
        whitened = row @ self.root
        direction, variance = self.root @ whitened, whitened @ whitened
        pull = (shift - precision * (row @ self.mean)) / (1 + precision * variance)
        change = narrowing(precision, variance) * direction[:, None] * whitened
        return GaussianBelief(self.mean + pull * direction, self.root - change)
