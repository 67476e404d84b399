"""Exact draws from the posterior, by an ensemble of particles under Hamiltonian Monte Carlo.

The particles move in coordinates that make the posterior's closest Gaussian a standard
normal. That part of the dynamics is a rotation, solved exactly; the gradient only corrects for
the rest. So on plentiful data one gradient gives one independent draw, and on sparse data the
rotation is cut into as many steps as it takes. Intervals need exact draws, which the
unadjusted Langevin step of `ole.inference` does not give.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from ole.comparisons.energy import Energy
from ole.comparisons.gaussian import Gaussian
from ole.comparisons.tally import Array

PARTICLES = 32
RHAT_LIMIT = 1.02
MAX_STEPS = 32
FEW_CONTRASTS = 4000  # below which a sweep costs little


class Sample(NamedTuple):
    draws: Array  # one point a row
    rhat: float
    acceptance: float


class Ensemble:
    """Independent particles, started wider than the posterior so that R-hat can tell."""

    def __init__(self, energy: Energy, gaussian: Gaussian, generator: np.random.Generator) -> None:
        self.energy, self.generator = energy, generator
        self.centre = gaussian.mean[:, None]
        self.scale = linalg.solve_triangular(gaussian.precision.factor, np.eye(energy.size))
        self.position = 1.2 * generator.standard_normal((energy.size, PARTICLES))
        self.value, self.force = self._evaluate(self.position, with_value=True)

    def points(self) -> Array:
        return self.energy.centred(self.centre + self.scale @ self.position).T

    def _evaluate(self, position: Array, with_value: bool) -> tuple[Array, Array]:
        value, gradient = self.energy(self.centre + self.scale @ position, with_value)
        return value, position - self.scale.T @ gradient

    def sweep(self, steps: int) -> float:
        """Draw fresh momenta, turn by about a right angle, and return the share accepted."""
        angle = self.generator.uniform(0.8, 1.2, PARTICLES) * np.pi / 2 / steps
        cos, sin = np.cos(angle), np.sin(angle)
        position, force = self.position, self.force
        momentum = self.generator.standard_normal(position.shape)
        before = self.value + (momentum**2).sum(axis=0) / 2
        for step in range(steps):
            momentum = momentum + angle / 2 * force
            position, momentum = cos * position + sin * momentum, cos * momentum - sin * position
            value, force = self._evaluate(position, with_value=step == steps - 1)
            momentum = momentum + angle / 2 * force
        rise = value + (momentum**2).sum(axis=0) / 2 - before
        accepted = self.generator.exponential(size=PARTICLES) > rise
        self.position = np.where(accepted, position, self.position)
        self.value = np.where(accepted, value, self.value)
        self.force = np.where(accepted, force, self.force)
        return float(accepted.mean())


def sample(energy: Energy, gaussian: Gaussian, seed: int, max_sweeps: int) -> Sample:
    """Sweep until the particles agree, doubling the run each time that they do not."""
    ensemble = Ensemble(energy, gaussian, np.random.default_rng(seed))
    is_small = sum(energy.contrasts.shape) < FEW_CONTRASTS
    # Few comparisons leave heavy tails, where a particle that takes long steps can stick.
    steps = 4 if is_small else 1
    for _ in range(2):  # once from the starting points, and again where they settle
        while np.mean([ensemble.sweep(steps) for _ in range(4)]) < 0.85 and steps < MAX_STEPS:
            steps *= 2

    history: list[Array] = []
    accepted = 0.0
    sweeps = min(128 if is_small else 64, max_sweeps)
    while True:
        while len(history) < sweeps:
            accepted += ensemble.sweep(steps)
            history.append(ensemble.points())
        chains = np.array(history)
        rhat = max(split_rhat(chains), split_rhat(np.abs(chains - chains.mean(axis=(0, 1)))))
        if rhat < RHAT_LIMIT or sweeps == max_sweeps:
            return Sample(chains.reshape(-1, energy.size), rhat, accepted / sweeps)
        if rhat > RHAT_LIMIT + 0.01 or sweeps > 64:  # more than a near miss
            steps = min(2 * steps, MAX_STEPS)
        sweeps = min(2 * sweeps, max_sweeps)


def split_rhat(chains: Array) -> float:
    """The worst item's Gelman–Rubin ratio over half chains; axes are sweep, particle, item."""
    half = len(chains) // 2
    halves = np.concatenate([chains[:half], chains[half : 2 * half]], axis=1)
    within = halves.var(axis=0, ddof=1).mean(axis=0)
    between = halves.mean(axis=0).var(axis=0, ddof=1)
    return float(np.sqrt((half - 1) / half + between / np.maximum(within, 1e-100)).max())
