"""Langevin particles for a linear Bradley–Terry–Luce reward model, in NumPy."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import linalg

from ole.inference import btl
from ole.inference.langevin import Walk
from ole.rollouts.inputs import Floats

LANGEVIN_STEPS = 4


class _InverseOf(NamedTuple):
    """The metric (L·Lᵀ)⁻¹."""

    lower: Floats

    def whiten(self, gradient: Floats) -> Floats:
        return linalg.solve_triangular(self.lower, gradient, lower=True)

    def colour(self, move: Floats) -> Floats:
        return linalg.solve_triangular(self.lower.T, move)


class PreferenceParticles(Walk):
    """Samples of θ given the latest `memory` preferences, under the prior N(0, I).

    Old preferences are forgotten because the policy, and so the meaning of its features, drifts.
    """

    def __init__(
        self, features: int, particles: int, memory: int, rng: np.random.Generator
    ) -> None:
        super().__init__(rng.standard_normal((features, particles)), rng)
        self._wins, self._memory = np.empty((0, features)), memory

    def arrays(self) -> dict[str, Floats]:
        return {"particles": self.particles, "noise": self.last_draw, "wins": self._wins}

    def restore(self, arrays: Mapping[str, Floats]) -> None:
        self.particles, self.last_draw, self._wins = (arrays[name] for name in self.arrays())

    def learn(self, wins: Floats) -> None:
        """Take in preferences, each a row: the winner's features less the loser's."""
        self._wins = wins = np.concatenate([self._wins, wins])[-self._memory :]
        # This bounds the Hessian everywhere, so a preconditioned step of size 1 is stable.
        curvature = np.eye(wins.shape[1]) + btl.MAX_CURVATURE * wins.T @ wins
        metric = _InverseOf(linalg.cholesky(curvature, lower=True))
        for _ in range(LANGEVIN_STEPS):
            self.step(self.particles + wins.T @ btl.gradient(wins @ self.particles, 1), 1, metric)
