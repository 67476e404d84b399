"""A normal prior with mean 0: a variance for each parameter, but others along a few directions."""

from typing import NamedTuple

import numpy as np

from ole.comparisons.tally import Array


class Prior(NamedTuple):
    """Scores come first, and share one `precision`. The `directions` move scores alone."""

    precision: Array
    directions: Array  # orthonormal columns, each of mean 0
    along: Array  # the precision along each

    def times(self, points: Array, power: float = 1.0) -> Array:
        """A power of the precision matrix, times each column."""
        own = self.precision[:, None] ** power
        if not len(self.along):
            return own * points
        change = self.along[:, None] ** power - own[0]
        return own * points + self.directions @ (change * (self.directions.T @ points))

    def diagonal(self) -> Array:
        return self.precision + self.directions**2 @ (self.along - self.precision[0])

    def weakened(self, share: float) -> "Prior":
        return Prior(share * self.precision, self.directions, share * self.along)


def independent(sds: Array) -> Prior:
    return Prior(sds**-2.0, np.zeros((len(sds), 0)), np.zeros(0))
