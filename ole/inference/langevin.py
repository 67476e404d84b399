"""The Langevin step of every ensemble in this package, for NumPy's arrays and JAX's alike.

A sampler is a target, which gives the gradient of U for the density exp(−U); a metric, which
shapes the step; and an integrator, which says what noise it takes.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

Integrator = Literal["leimkuhler-matthews", "euler"]


class Metric(Protocol):
    """The preconditioner R·Rᵀ."""

    def whiten(self, gradient: Any) -> Any:
        """Rᵀ times it."""

    def colour(self, move: Any) -> Any:
        """R times it."""


class Diagonal(NamedTuple):
    root: Any

    def whiten(self, gradient: Any) -> Any:
        return self.root * gradient

    def colour(self, move: Any) -> Any:
        return self.root * move


class Dense(NamedTuple):
    root: Any

    def whiten(self, gradient: Any) -> Any:
        return self.root.T @ gradient

    def colour(self, move: Any) -> Any:
        return self.root @ move


def langevin_step(
    particles: Any,
    whitened: Any,
    size: Any,
    noise: Any,
    metric: Metric,
    confine: Callable[[Any], Any] | None = None,
) -> Any:
    """θ − ε·R·Rᵀ∇U + √(2ε)·R·ξ, where `whitened` is Rᵀ∇U. `confine` acts before the noise."""
    drift, kick = -size * whitened, (2 * size) ** 0.5 * noise
    if confine is None:
        return particles + metric.colour(drift + kick)
    return confine(particles + metric.colour(drift)) + metric.colour(kick)


def integrated(integrator: Integrator, draw: Any, last_draw: Any) -> Any:
    """A step's noise. That of Leimkuhler and Matthews (2013) is exact on a Gaussian target."""
    return draw if integrator == "euler" else (draw + last_draw) / 2


class Walk:
    """Columns of particles in NumPy, which take Leimkuhler–Matthews steps with Gaussian noise."""

    def __init__(self, particles: np.ndarray, rng: np.random.Generator) -> None:
        self.particles, self._rng = particles, rng
        self.last_draw = rng.standard_normal(particles.shape)

    def step(self, gradient: np.ndarray, size: float, metric: Metric) -> None:
        draw = self._rng.standard_normal(self.particles.shape)
        noise, self.last_draw = integrated("leimkuhler-matthews", draw, self.last_draw), draw
        self.particles = langevin_step(self.particles, metric.whiten(gradient), size, noise, metric)
