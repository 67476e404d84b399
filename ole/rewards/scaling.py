"""The coordinates in which the prior is round, and in which a typical pair has length 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ole.inference.spectral import chunks

LONGEST = 4  # of the rows that are taken as they are
FAIRLY_ROUND = 10  # the widest direction's deviation over the thinnest's
THINNEST = 1e-10  # of a direction's variance; float32 says nothing in a thinner one


def lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float))


def without_outliers(sizes: np.ndarray) -> np.ndarray:
    """None is left above three times the ninth decile."""
    real = sizes[sizes > 0]
    return np.minimum(sizes, 3 * np.quantile(real, 0.9, method="lower")) if len(real) else sizes


@dataclass(frozen=True)
class Scaling:
    centre: np.ndarray  # the average answer
    transform: np.ndarray  # a factor for each column, or a matrix

    @classmethod
    def by_column(cls, first: np.ndarray, second: np.ndarray) -> Self:
        """Embeddings keep their geometry, but no column outweighs all the ordinary ones."""
        parts = chunks(len(first))
        sizes = np.concatenate([lengths(first[part] - second[part]) for part in parts])
        weights = np.divide(without_outliers(sizes), sizes, np.ones_like(sizes), where=sizes > 0)
        weights **= 2
        squares = (weights[p] @ np.square(first[p] - second[p], dtype=float) for p in parts)
        variances = np.sum([*squares], axis=0)
        centre = sum(weights[p] @ (first[p] + second[p]) for p in parts) / (2 * weights.sum())

        ordered = np.sort(variances[variances > 0])
        half = max(len(ordered) // 2, 1)
        below = (np.cumsum(ordered) - ordered)[half:]
        ceiling = below[ordered[half:] > below].min(initial=np.inf)
        kept = np.minimum(variances, ceiling)
        factors = np.divide(kept, variances, np.ones_like(kept), where=variances > 0) ** 0.5
        return cls(centre, factors / (np.sqrt(kept.sum() / len(first)) or 1))

    def whitening(self, answers: np.ndarray) -> "Scaling | None":
        """Under which these have no correlations, whatever the units of their columns.

        None if they are fairly round already. Their differences would not do: asking about close
        pairs makes those thin along the reward.
        """
        rows = self.tamed(answers - self.centre).astype(float)
        if np.linalg.cond(rows) < FAIRLY_ROUND:
            return None
        deviations = np.sqrt((rows**2).sum(axis=0))
        deviations[deviations == 0] = deviations.max()
        values, axes = np.linalg.eigh((rows / deviations).T @ (rows / deviations))
        values[values < THINNEST * values[-1]] = values[-1]
        matrix = (self.transform / deviations)[:, None] * axes / np.sqrt(values)
        return Scaling(self.centre, matrix)

    def to_unit_length(self, differences: np.ndarray) -> "Scaling":
        sizes = [lengths(self.apply(differences[part])) for part in chunks(len(differences))]
        unit = np.sqrt(np.mean(without_outliers(np.concatenate(sizes)) ** 2))
        return Scaling(self.centre, self.transform / (unit or 1))

    def apply(self, differences: np.ndarray) -> np.ndarray:
        if self.transform.ndim == 2:
            return (differences @ self.transform).astype(differences.dtype)
        return np.multiply(differences, self.transform, dtype=differences.dtype)

    def tamed(self, differences: np.ndarray) -> np.ndarray:
        """As they are learnt from: past `LONGEST`, the odder a row the less it counts, down to as
        much as a typical one.
        """
        rows = self.apply(differences).astype(np.float32, copy=False)
        sizes = np.maximum(lengths(rows), LONGEST)
        rows *= (np.maximum(LONGEST**2 / sizes, 1) / sizes)[:, None]
        return rows
