"""The precision matrix of a Gaussian, Cᵀ·diag(c)·C plus the prior's: solving with it, and draws."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from ole.comparisons.prior import Prior
from ole.comparisons.tally import Array, Indices

MAX_ITERATIONS = 2000
BATCH = 16


class Precision(ABC):
    solved = True  # whether every solve so far reached its accuracy

    def __init__(self, contrasts: sparse.csr_array, curvatures: Array, prior: Prior) -> None:
        self.contrasts, self.curvatures, self.prior = contrasts, curvatures, prior
        self.information = (contrasts.T @ sparse.diags_array(curvatures)).tocsr() @ contrasts
        self.diagonal = self.information.diagonal() + prior.diagonal()

    def times(self, columns: Array) -> Array:
        return self.information @ columns + self.prior.times(columns)

    def block(self, parameters: Indices) -> Array:
        """Those rows and columns, as a dense matrix."""
        own, directions, along = self.prior
        prior = directions[parameters] * (along - own[0]) @ directions[parameters].T
        prior += np.diag(own[parameters])
        return self.information[parameters][:, parameters].toarray() + prior

    @cached_property
    def factor(self) -> Array:
        """Cholesky's, which has the square of the size."""
        return linalg.cholesky(self.block(np.arange(len(self.diagonal))))

    @cached_property
    def slow_covariance(self) -> Array:
        """Of the steps along the prior's directions, with all else held."""
        _, directions, along = self.prior
        return np.linalg.inv(directions.T @ (self.information @ directions) + np.diag(along))

    @abstractmethod
    def solve(self, columns: Array) -> Array: ...

    @abstractmethod
    def draw(self, generator: np.random.Generator, count: int) -> Array:
        """One draw a column, with mean 0."""

    def variances(self, parameters: Indices) -> Array:
        # Scaled so that the variance is at least 1, beside which a solve's error is small.
        units = np.sqrt(self.diagonal)
        columns = (units * (np.arange(len(units)) == k) for k in parameters)
        scaled = [column @ self.solve(column[:, None])[:, 0] for column in columns]
        return scaled / self.diagonal[parameters]


class Factored(Precision):
    """By the `factor`."""

    def solve(self, columns: Array) -> Array:
        return linalg.cho_solve((self.factor, False), columns)

    def draw(self, generator: np.random.Generator, count: int) -> Array:
        noise = generator.standard_normal((len(self.diagonal), count))
        return linalg.solve_triangular(self.factor, noise)


class Iterative(Precision):
    """By conjugate gradients, each step of which costs as much as there are distinct pairs."""

    @cached_property
    def _scaled(self) -> sparse.csr_array:
        """To a unit diagonal, and without the prior's directions."""
        scale = sparse.diags_array(self.diagonal**-0.5)
        matrix = self.information + sparse.diags_array(self.prior.precision)
        return (scale @ matrix @ scale).tocsr()

    @cached_property
    def _least_eigenvalue(self) -> float:
        """Of the scaled matrix, as the prior and its directions bound it."""
        own = np.min(self.prior.precision / self.diagonal)
        widest = self.slow_covariance.diagonal() * (self.diagonal @ self.prior.directions**2)
        return float(1 / widest.sum(initial=1 / own))

    def _solve(self, matrix: sparse.csr_array, columns: Array, error: float) -> Array:
        """No sum of parameters is out by more than `error` of its sd, in the root mean square."""
        units, (own, directions, along) = np.sqrt(self.diagonal)[:, None], self.prior

        def operator(main: Callable[[Array], Array], sides: Array, middle: Array) -> LinearOperator:
            """On all columns as one long system, so that each step reads the matrix once."""

            def times(flat: Array) -> Array:
                x = flat.reshape(columns.shape)
                return main(x) + sides @ (middle @ (sides.T @ x)) if len(along) else main(x)

            return LinearOperator((columns.size,) * 2, times, dtype=matrix.dtype)

        system = operator(matrix.dot, directions / units, np.diag(along - own[0]))
        # The slow directions would take most of the steps, so they are solved outright.
        guess = operator(np.copy, directions * units, self.slow_covariance)
        # A relative tolerance would miss the one loose direction that a weak link leaves.
        residual = error * np.sqrt(columns.shape[1] * self._least_eigenvalue)
        target = (columns / units).ravel().astype(matrix.dtype)
        found, failure = cg(system, target, rtol=0, atol=residual, maxiter=MAX_ITERATIONS, M=guess)
        self.solved &= not failure
        return found.reshape(columns.shape) / units

    def solve(self, columns: Array) -> Array:
        return self._solve(self._scaled, columns, error=1e-2)

    def draw(self, generator: np.random.Generator, count: int) -> Array:
        """Noise with the precision as its covariance is easily drawn, and solving inverts that."""
        # Single precision is three times as fast, and enough unless counts are vast.
        is_easy = self._least_eigenvalue > 1e-6 and not len(self.prior.along)
        kind, (rows, size) = np.float32 if is_easy else np.float64, self.contrasts.shape
        root = (self.contrasts.T @ sparse.diags_array(np.sqrt(self.curvatures))).astype(kind)
        matrix, batches = self._scaled.astype(kind), []
        for start in range(0, count, BATCH):
            noise = generator.standard_normal((rows + size, min(BATCH, count - start)), np.float32)
            pushes = root @ noise[:rows] + self.prior.times(noise[rows:].astype(float), power=0.5)
            batches.append(self._solve(matrix, pushes, error=0.1))
        return np.hstack(batches)
