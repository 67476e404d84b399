"""The posterior of a linear reward θ·x under the prior N(0, scale²·I), whose scale is unknown.

It is a mixture, with one Gaussian for each scale of a grid. All of them share their axes.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import interpolate, special

from ole.inference import gaussian
from ole.inference.spectral import Spectral, chunks

# Rows have length 1 on average, so a scale is the deviation of a logit.
SCALES = np.geomspace(0.01, 50, 16)


def scale_prior(scales: np.ndarray) -> np.ndarray:
    """The log density of ln(scale): its median is 1.5, and 95% of it lies from 0.26 to 6.5.

    Where labels are few or close they say little of the scale, and the intervals rest on this.
    """
    return 2 * np.log(scales) - 2.5 * np.log1p((scales / 2) ** 2)


def regridded(values: np.ndarray, old: np.ndarray, new: np.ndarray, degree: int = 1) -> np.ndarray:
    """From the scales `old` to the scales `new`, along the last axis."""
    unit = interpolate.make_interp_spline(np.log(old), np.eye(len(old)), degree)
    return values @ unit(np.log(new)).T


@dataclass(frozen=True)
class ScaleMixture:
    scales: np.ndarray
    evidence: np.ndarray  # for each scale: ln of its prior density times the labels' chance
    means: np.ndarray  # (dimension, scales)
    axes: np.ndarray  # (dimension, axes)
    precisions: np.ndarray  # (axes, scales): what the labels add to the prior's
    narrowings: np.ndarray  # (scales, count, dimension): each v takes v·vᵀ off a covariance

    @classmethod
    def of(cls, *arrays: np.ndarray) -> Self:
        """From the other fields, with no narrowings."""
        scales, evidence, means, axes, precisions = arrays
        none = np.empty((len(scales), 0, len(means)), np.float32)
        return cls(scales, evidence, means, axes, precisions, none)

    @classmethod
    def prior(cls, dimension: int) -> Self:
        means, axes = np.zeros((dimension, len(SCALES))), np.empty((dimension, 0), np.float32)
        return cls.of(SCALES, scale_prior(SCALES), means, axes, means[:0])

    @property
    def weights(self) -> np.ndarray:
        return special.softmax(self.evidence)

    @property
    def total_evidence(self) -> float:
        """With the scale integrated out, so that fits on different grids can be compared."""
        return special.logsumexp(self.evidence) + np.log(np.log(self.scales[1] / self.scales[0]))

    @property
    def median(self) -> int:
        """The place of the scale's median in the grid."""
        return int(np.searchsorted(np.cumsum(self.weights), 0.5))

    @property
    def covariances(self) -> Spectral:
        """Before the narrowings."""
        return Spectral(self.axes, 1 / (self.precisions + self.scales**-2), self.scales**2)

    def on(self, scales: np.ndarray) -> Self:
        """On another grid, which lies within its own."""
        means, precisions = (
            regridded(x, self.scales, scales) for x in (self.means, self.precisions)
        )
        evidence = regridded(self.evidence, self.scales, scales, degree=3)
        return self.of(scales, evidence, means, self.axes, precisions)

    def moments(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of θ·row, for each row and scale."""
        rough = rows.astype(np.float32)
        narrowed = ((self.narrowings @ rough.T) ** 2).sum(axis=1).T
        return rows @ self.means, np.maximum(self.covariances.quadratic(rough) - narrowed, 0)

    def factored(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean of every θ·row under the median scale, and an F with the covariance F·Fᵀ."""
        (axes, along, across), k = self.covariances, self.median
        root = Spectral(axes, along[:, [k]], across[[k]]).root()
        factor = np.concatenate([root.times(rows[part].T).T for part in chunks(len(rows))])
        if self.narrowings.size:  # Rarely asked of more rows than a round's candidates.
            narrowed = rows @ self.narrowings[k].T.astype(float)
            values, vectors = np.linalg.eigh(factor @ factor.T - narrowed @ narrowed.T)
            factor = vectors * np.sqrt(np.maximum(values, 0))
        return rows @ self.means[:, k].astype(np.float32), factor

    def told(self, row: np.ndarray, won: float) -> Self:
        """After one more comparison, by matching the moments under each scale."""
        along = self.covariances.times(row[:, None])
        along -= ((self.narrowings @ row)[:, None] @ self.narrowings)[:, 0].T
        mean, variance = row @ self.means, np.maximum(row @ along, 0)
        first, second = gaussian.win(mean, variance), gaussian.win(-mean, variance)
        curvature = won * first.curvature + (1 - won) * second.curvature
        narrowing = (along * np.sqrt(curvature)).T[:, None].astype(np.float32)
        return replace(
            self,
            evidence=self.evidence + won * first.log_chance + (1 - won) * second.log_chance,
            means=self.means + along * (won * first.slope - (1 - won) * second.slope),
            narrowings=np.concatenate([self.narrowings, narrowing], axis=1),
        )
