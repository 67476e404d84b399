"""The negative log posterior of a tally."""

import numpy as np
from scipy import sparse

from ole.comparisons.likelihoods import (
    BradleyTerry,
    Davidson,
    Likelihood,
    PlackettLuce,
    differences,
)
from ole.comparisons.prior import independent
from ole.comparisons.tally import Array, Indices, Tally

EFFECT_SD = 3.0  # in log-odds, for a covariate at its root mean square
TIES = "ties"


class Energy:
    """A point is a column: the scores, then the `effects`.

    Outcomes vary `dispersion` times as much as the likelihood says, which is divided by that.
    `learning` revises the dispersion and the `prior`.
    """

    def __init__(self, tally: Tally, prior_sd: float, davidson: bool = False) -> None:
        self.tally, self.davidson = tally if tally.rankings else tally.without_sides(), davidson
        self.items, self.effects = len(tally.names), [*tally.covariates, *[TIES] * davidson]
        self.size = self.items + len(self.effects)
        typical = [np.average(x**2, weights=tally.games) or 1.0 for x in tally.covariates.values()]
        self.units = np.r_[np.ones(self.items), typical, np.ones(int(davidson))] ** -0.5
        sds = np.where(np.arange(self.size) < self.items, prior_sd, EFFECT_SD)
        self.prior, self.dispersion = independent(sds * self.units), 1.0
        self.likelihoods: list[Likelihood] = [PlackettLuce(r, self.items) for r in tally.rankings]
        if not tally.rankings:
            self.likelihoods.append(_of_pairs(self.tally, davidson))
        # The likelihood's Hessian is Cᵀ·diag(curvatures)·C for these contrasts C.
        self.contrasts = sparse.vstack([part.contrasts for part in self.likelihoods], format="csr")

    def __call__(self, points: Array, with_value: bool = True) -> tuple[Array, Array]:
        """The energy of each point, to be used only `with_value`, and its gradient."""
        gradient = self.prior.times(points)
        value = np.einsum("ij,ij->j", points, gradient) / 2
        for likelihood in self.likelihoods:
            more_value, more_gradient = likelihood(points, with_value)
            value += more_value / self.dispersion
            gradient += more_gradient / self.dispersion
        return value, gradient

    def centred(self, points: Array) -> Array:
        """With scores of mean 0, since comparisons say nothing of their level."""
        scores = points[: self.items]
        return np.concatenate([scores - scores.mean(axis=0), points[self.items :]])

    def curvatures(self, points: Array) -> Array:
        parts = [likelihood.curvatures(points) for likelihood in self.likelihoods]
        return np.concatenate(parts) / self.dispersion

    def slopes(self, point: Array) -> Array:
        parts = [likelihood.slopes(point[:, None]) for likelihood in self.likelihoods]
        return np.concatenate(parts) / self.dispersion

    def of_contrasts(self, labels: Indices) -> Indices:
        """The label of each contrast, from that of each row of the tally, or of each ranking."""
        ends = np.cumsum([part.rows[-1] + 1 for part in self.likelihoods])
        blocks = zip(np.split(labels, ends[:-1]), self.likelihoods, strict=True)
        return np.concatenate([block[part.rows] for block, part in blocks])


def _of_pairs(pairs: Tally, davidson: bool) -> Likelihood:
    columns = [sparse.csr_array(values[:, None]) for values in pairs.covariates.values()]
    scores = differences(pairs.first, pairs.second, len(pairs.names))
    design = sparse.hstack([scores, *columns], format="csr")
    if davidson:
        ties = 0 * pairs.games if pairs.ties is None else pairs.ties
        return Davidson(design, pairs.wins, pairs.games, ties)
    return BradleyTerry(design, pairs.wins, pairs.games)
