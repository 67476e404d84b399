"""Outcomes that vary more, or less, than independent wins and losses would.

Each check adds up a parameter's residuals within groups of rows, and sets the squares of those
sums against what the model expects of them.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse, special

from ole.comparisons.energy import Energy
from ole.comparisons.gaussian import Gaussian, affordable_pairs, fixed_offsets
from ole.comparisons.precision import BATCH
from ole.comparisons.tally import Array, Indices, Tally

NOTABLE_EXCESS, FALSE_ALARMS = 1.25, 0.001
LEAST_DISPERSION = 0.1
MAX_VARIANCE = 4.0  # of a shared effect, in log-odds; rows that always agree give about this
POOLING = 30  # the clusters at which an item's own variance counts as much as that of all items


class Sums(NamedTuple):
    """One for each parameter in each group of rows."""

    contrasts: sparse.csr_array  # from the energy's, to these sums
    owners: Indices  # the parameter of each
    observed: Array
    variances: Array  # that independent rows give
    expected: Array  # what the fit leaves of those


class Residuals:
    def __init__(self, energy: Energy, gaussian: Gaussian) -> None:
        self.energy = energy
        self.offsets = fixed_offsets(gaussian.precision, affordable_pairs(energy.contrasts))
        few = self.offsets[:, :16]
        self.slopes = energy.slopes(gaussian.mean)
        self.curvatures = energy.curvatures(gaussian.mean[:, None] + np.hstack([few, -few]))
        # How the slopes answer a step of the parameters.
        self.response = sparse.diags_array(self.curvatures) @ energy.contrasts

    def sums(self, labels: Indices, parameters: slice) -> Sums:
        size, units = self.energy.size, self.energy.units[parameters]
        part = self.energy.contrasts[:, parameters].tocoo()
        labels = self.energy.of_contrasts(labels)[part.row]
        rows, columns, values = (x[labels >= 0] for x in (part.row, part.col, part.data))
        keys, places = np.unique(labels[labels >= 0] * size + columns, return_inverse=True)
        to_sums = sparse.csr_array(
            (values * units[columns], (places, rows)), (len(keys), part.shape[0])
        )
        variances = to_sums.power(2) @ self.curvatures
        absorbed = np.mean((to_sums @ self.response @ self.offsets) ** 2, axis=1)
        observed = (to_sums @ self.slopes) ** 2
        return Sums(to_sums, keys % size, observed, variances, variances - absorbed)


def dispersion_of_ties(energy: Energy, gaussian: Gaussian) -> float:
    """Points with the mean p have the variance p·(1 − p), less a quarter of the chance of a tie."""
    if energy.davidson or energy.tally.ties is None:
        return 1.0
    # The 1 keeps a handful of games from claiming much.
    variance = energy.dispersion * gaussian.precision.curvatures.sum() + 1
    return max(1 - energy.tally.ties.sum() / 4 / variance, LEAST_DISPERSION)


def excess_of_pairs(energy: Energy, gaussian: Gaussian, usual: float) -> float:
    """How many times the `usual` dispersion the pairs show, if that is notable and sure. Else 1."""
    meetings = energy.tally.meetings()
    if energy.tally.games.sum() < NOTABLE_EXCESS * len(np.unique(meetings)):
        return 1.0
    sums = Residuals(energy, gaussian).sums(meetings, slice(energy.items))
    weights = _weights(sums.variances)
    expected, sizes = weights @ sums.expected, weights * sums.variances
    freedom = expected * sizes.sum() / np.sum(sizes**2) / 2  # a pair has two sums
    if freedom < 0.5:
        return 1.0
    excess = weights @ sums.observed / expected * energy.dispersion / usual
    is_sure = special.chdtrc(freedom, freedom * excess) < FALSE_ALARMS
    return float(excess) if is_sure and excess > NOTABLE_EXCESS else 1.0


def cluster_noise(
    tally: Tally, fitted: Energy, gaussian: Gaussian, generator: np.random.Generator, count: int
) -> Array:
    """Draws, one a column, of how far other prompts or judges would have moved the fit.

    Each item, and each effect, is taken to be larger in some clusters and smaller in others.
    Each such variation is sized to explain what those before it leave of the sums' excess.
    """
    energy, solve = Energy(tally, 1.0, fitted.davidson), gaussian.precision.solve
    energy.dispersion = fitted.dispersion
    residuals = Residuals(energy, gaussian)
    curvatures = sparse.diags_array(residuals.curvatures)
    probes = int(np.clip(2**21 // len(residuals.slopes), 8, 256))

    def left_by_fit(loadings: sparse.csr_array) -> Array:
        slopes = loadings @ generator.standard_normal((loadings.shape[1], probes))
        return slopes - residuals.response @ solve(energy.contrasts.T @ slopes)

    roots, so_far = [], np.zeros((len(residuals.slopes), probes))
    kinds = [slice(energy.items), *(slice(k, k + 1) for k in range(energy.items, energy.size))]
    for labels in energy.tally.clusters.values():
        for parameters in kinds:
            sums = residuals.sums(labels, parameters)
            loadings = curvatures @ sums.contrasts.T
            per_unit, explained = (
                np.mean((sums.contrasts @ x) ** 2, axis=1) for x in (left_by_fit(loadings), so_far)
            )
            loadings @= sparse.diags_array(np.sqrt(_variances(sums, explained, per_unit)))
            so_far += left_by_fit(loadings)
            roots.append(energy.contrasts.T @ loadings)
    root = sparse.hstack(roots, format="csr")
    if root.nnz > energy.size**2:  # a square root of the same covariance is then smaller
        values, vectors = linalg.eigh((root @ root.T).toarray())
        root = vectors * np.sqrt(values.clip(0))
    batches = (generator.standard_normal((root.shape[1], BATCH)) for _ in range(0, count, BATCH))
    return energy.centred(np.hstack([solve(root @ noise) for noise in batches])[:, :count])


def _variances(sums: Sums, explained: Array, per_unit: Array) -> Array:
    """Of the effect behind each sum, where a variance of 1 would add `per_unit` to its square."""
    owners, clusters = sums.owners, np.bincount(sums.owners)
    # A parameter that lives in one cluster says nothing of how clusters differ.
    is_telling = clusters[owners] > 1
    if not per_unit[is_telling].any():
        return np.zeros(len(owners))
    weights = _weights(sums.variances) * is_telling
    observed, expected, unit = (
        np.bincount(owners, weights * x)
        for x in (sums.observed, sums.expected + explained, per_unit)
    )
    sizes = weights * sums.variances
    freedoms = np.bincount(owners, sizes) ** 2 / np.bincount(owners, sizes**2).clip(1e-300)
    freedoms = np.maximum(freedoms - 1, 0)
    # Few clusters leave the variance in doubt, so it is raised as Student's t would raise it.
    # Only differences of items count, so one item's worth of freedom is lost.
    freedom = max(freedoms.sum() - (freedoms.max() if np.count_nonzero(freedoms) > 1 else 0), 2)
    observed *= (special.stdtrit(freedom, 0.975) / special.ndtri(0.975)) ** 2
    pooled = np.sum(observed - expected) / unit.sum()
    own = (observed - expected) / unit.clip(1e-300)
    return (pooled + (own - pooled) * freedoms / (freedoms + POOLING)).clip(0, MAX_VARIANCE)[owners]


def _weights(variances: Array) -> Array:
    """So that neither a vast group nor one upset in a lopsided game decides."""
    return 1 / (variances + np.median(variances) + 1e-12)
