"""A low-rank adapter beside the head: Σ v·tanh(a·x + c) over `rank` units.

Its posterior is far from Gaussian, so Langevin particles sample it together with the head's.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ole.inference import btl
from ole.inference.langevin import Diagonal, Walk
from ole.inference.spectral import Spectral, chunks, principal_axes
from ole.rewards.head import Head
from ole.rewards.logits import Draws
from ole.rewards.propagation import Progress
from ole.rewards.scaling import Scaling

OUTPUT_SCALE = 2.0  # of each v; a·x and c have the prior deviation 1
CHAINS, STEPS, DRAWS_A_CHAIN, STEPS_APART = 32, 640, 8, 4
STORED = ("head", "down", "up", "scales")


def _output(active: np.ndarray, up: np.ndarray) -> np.ndarray:
    return np.einsum("nrp,rp->np", active.reshape(len(active), *up.shape), up)


@dataclass(frozen=True)
class Particles:
    """Reward functions, one in each place of the last axis."""

    scaling: Scaling
    head: np.ndarray
    down: np.ndarray  # the (a, c): (dimension + 1, rank, particles)
    up: np.ndarray  # the v: (rank, particles)
    scales: np.ndarray  # of the head's prior

    def logits(self, first: np.ndarray, second: np.ndarray | None = None) -> Draws:
        """Of each row's reward, less that of `second` if it is given."""
        return Draws(self._rewards(first) - (0 if second is None else self._rewards(second)))

    def factored(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logits' means, and an F for which their covariance is F·Fᵀ."""
        draws = self.logits(first, second)
        return draws.mean(), (draws.values - draws.mean()[:, None]) / len(self.scales) ** 0.5

    @property
    def prior_scale(self) -> float:
        return float(np.median(self.scales))

    def arrays(self) -> dict[str, np.ndarray]:
        return vars(self.scaling) | {name: getattr(self, name) for name in STORED}

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        scaling = Scaling(arrays["centre"], arrays["transform"])
        return cls(scaling, *(arrays[name] for name in STORED))

    def _rewards(self, answers: np.ndarray) -> np.ndarray:
        down, parts = self.down.reshape(len(self.down), -1), []
        for part in chunks(len(answers)):
            rows = self.scaling.apply(answers[part] - self.scaling.centre)
            parts.append(rows @ self.head + _output(np.tanh(rows @ down[:-1] + down[-1]), self.up))
        return np.concatenate(parts)


def adapted(
    linear: Head,
    chosen: np.ndarray,
    rejected: np.ndarray,
    counts: np.ndarray,
    rank: int,
    seed: int,
    progress: Progress | None,
) -> Particles:
    """The chains start from the `linear` fit of the same pairs, and keep scales drawn from it."""
    rng, posterior, scaling = np.random.default_rng(seed), linear.posterior, linear.scaling
    wins, weights = scaling.tamed(chosen - rejected), np.float32(counts[:, None])
    answers = scaling.tamed(np.concatenate([chosen, rejected]) - scaling.centre)
    answers = np.c_[answers, np.ones(len(answers), np.float32)]

    picks, units = rng.choice(len(posterior.scales), CHAINS, p=posterior.weights), rank * CHAINS
    scales, head = posterior.scales[picks], Walk(posterior.means[:, picks], rng)
    down = Walk(rng.standard_normal((answers.shape[1], units)), rng)
    up = Walk(np.zeros((rank, CHAINS)), rng)
    # The head's metric bounds its curvature. The adapter's follow the particles, roughly.
    values, axes = principal_axes(wins, btl.MAX_CURVATURE * counts)
    of_head = Spectral(axes, (values[:, None] + scales**-2) ** -0.5, scales)
    values, axes = principal_axes(answers, np.tile(counts, 2))

    size, kept = 0.5 / (1 + rank), []
    for number in range(1, STEPS + 1):
        active, v = np.tanh(answers @ np.float32(down.particles)), up.particles.astype(np.float32)
        contrast, steepness = np.subtract(*np.split(active, 2)), 1 - active**2
        logits = wins @ np.float32(head.particles) + _output(contrast, v)
        if number % STEPS_APART == 1:
            curvatures = btl.curvature(logits).mean(axis=1) + 1e-6
            strength = curvatures.mean() * (v.ravel() ** 2 + 0.25) * (steepness**2).mean(axis=0)
            of_down = Spectral(axes, (strength * values[:, None] + 1) ** -0.5, np.ones(units))
            bend = (counts * curvatures @ contrast**2).reshape(v.shape)
            of_up = Diagonal((bend + OUTPUT_SCALE**-2) ** -0.5)

        slopes = weights * btl.gradient(logits, 1)
        by_unit = np.tile(slopes, rank)
        inward = answers.T @ (np.concatenate([by_unit, -by_unit]) * steepness)
        outward = np.einsum("nu,nu->u", by_unit, contrast).reshape(v.shape)
        head.step(wins.T @ slopes + head.particles / scales**2, size, of_head)
        down.step(v.ravel() * inward + down.particles, size, of_down)
        up.step(outward + up.particles / OUTPUT_SCALE**2, size, of_up)

        if number % STEPS_APART == 0 and number > STEPS - STEPS_APART * DRAWS_A_CHAIN:
            kept.append(
                (head.particles, down.particles.reshape(-1, *v.shape), up.particles, scales)
            )
        if progress is not None:
            progress(number, STEPS)
    return Particles(scaling, *(np.concatenate(each, axis=-1) for each in zip(*kept, strict=True)))
