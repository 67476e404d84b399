"""What a model believes of some logits, one a row: a mixture of Gaussians, or particles' draws."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ole.inference import btl, gaussian

TAILS = (0.025, 0.975)


class Mixture(NamedTuple):
    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    def mean(self) -> np.ndarray:
        return self.means @ self.weights

    def deviation(self) -> np.ndarray:
        return np.sqrt((self.variances + (self.means - self.mean()[:, None]) ** 2) @ self.weights)

    def log_chance(self) -> np.ndarray:
        """Of a win."""
        log_chances = gaussian.win(self.means, self.variances).log_chance
        return np.minimum(special.logsumexp(log_chances + np.log(self.weights + 1e-300), axis=1), 0)

    def interval(self) -> np.ndarray:
        """The ends of the central 95%, by bisection between those of the components."""
        deviations, tails = np.sqrt(self.variances) + 1e-30, np.array(TAILS)[:, None]
        ends = self.means + special.ndtri(tails)[..., None] * deviations
        low, high = ends.min(axis=2), ends.max(axis=2)
        for _ in range(20):
            middle = (low + high) / 2
            below = special.ndtr((middle[..., None] - self.means) / deviations) @ self.weights
            low, high = np.where(below < tails, (middle, high), (low, middle))
        return (low + high) / 2


class Draws(NamedTuple):
    values: np.ndarray  # a column for each particle

    def mean(self) -> np.ndarray:
        return self.values.mean(axis=1)

    def deviation(self) -> np.ndarray:
        return self.values.std(axis=1, ddof=1)

    def log_chance(self) -> np.ndarray:
        return special.logsumexp(-btl.loss(self.values, 1), axis=1, b=1 / self.values.shape[1])

    def interval(self) -> np.ndarray:
        """These plotting positions hold a further draw with just the stated chance."""
        return np.quantile(self.values, TAILS, axis=1, method="weibull")
