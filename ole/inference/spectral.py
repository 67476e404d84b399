"""Matrices held by their eigenvectors, so that a prior of any scale is added at no cost."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

ROWS_AT_ONCE = 4_096


def chunks(count: int) -> list[slice]:
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, count, ROWS_AT_ONCE)]


def principal_axes(rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of Σ weight·row·rowᵀ. Few rows give only those they span."""
    roots = np.sqrt(weights)[:, None].astype(rows.dtype)
    if len(rows) < rows.shape[1]:
        scaled = np.multiply(rows, roots, dtype=float)
        values, vectors = linalg.eigh(scaled @ scaled.T, driver="evd")
        real = values > 1e-10 * values[-1]
        axes = scaled.T @ (vectors[:, real] / np.sqrt(values[real]))
        return values[real], axes.astype(rows.dtype)
    total = np.zeros((rows.shape[1],) * 2)
    for part in chunks(len(rows)):
        scaled = rows[part] * roots[part]
        total += scaled.T @ scaled
    values, axes = linalg.eigh(total, driver="evd", overwrite_a=True)
    return np.maximum(values, 0), axes.astype(rows.dtype)


class Spectral(NamedTuple):
    """Symmetric matrices that share their orthonormal `axes`. As a metric, one is a particle's."""

    axes: np.ndarray
    along: np.ndarray  # (axes, matrices): the eigenvalues
    across: np.ndarray  # (matrices,): that of every direction at right angles to the axes

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """Each column, by its own matrix."""
        seen, rest = self._split(vectors.T.astype(self.axes.dtype))
        return self.axes @ (self.along * seen.T).astype(seen.dtype) + self.across * rest.T

    def quadratic(self, rows: np.ndarray) -> np.ndarray:
        """rowᵀ·matrix·row, for every row and matrix."""
        seen, rest = self._split(rows)
        return seen**2 @ self.along + (rest**2).sum(axis=1, keepdims=True) * self.across

    def root(self) -> "Spectral":
        return Spectral(self.axes, self.along**0.5, self.across**0.5)

    def whiten(self, gradient: np.ndarray) -> np.ndarray:
        return self.times(gradient)

    def colour(self, move: np.ndarray) -> np.ndarray:
        return self.times(move)

    def _split(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        seen = rows @ self.axes
        return seen, rows - seen @ self.axes.T if seen.shape < rows.shape else np.zeros((1, 1))
