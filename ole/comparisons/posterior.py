"""The posterior of a tally: means that no seed moves, and draws for everything else."""

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, special
from threadpoolctl import threadpool_limits

from ole.comparisons.dependence import cluster_noise, dispersion_of_ties, excess_of_pairs
from ole.comparisons.energy import Energy
from ole.comparisons.gaussian import Gaussian, bends, closest_gaussian, fixed_offsets, laplace
from ole.comparisons.graph import slow_directions
from ole.comparisons.hamiltonian import RHAT_LIMIT, sample
from ole.comparisons.learning import learn_prior, with_directions
from ole.comparisons.precision import Factored, Iterative, Precision
from ole.comparisons.tally import Array, Indices, Tally
from theory.errors import InputError

MAX_SWEEPS = 1024
MAX_EXACT_ITEMS = 2000
FEW_ITEMS, FEW_CONTRASTS = 500, 10_000  # up to which exact draws take a few seconds
WORK = 2**25  # contrasts times pairs of Gaussian draws
Z = float(special.ndtri(0.975))


class Posterior(NamedTuple):
    """Arrays hold the scores, which have mean 0, and then the effects."""

    energy: Energy
    gaussian: Gaussian
    mean: Array
    draws: Array  # one a row
    converged: bool
    sampler: dict[str, Any]
    excess: float = 1.0  # how many times more the pairs vary than independent rows would

    def intervals(self, mean: Array, draws: Array) -> dict[str, Array]:
        """`se`, `low` and `high` of any sums of parameters, from their means and draws."""
        se = draws.std(axis=0)
        if self.sampler["method"] == "gaussian":
            return {"se": se, "low": mean - Z * se, "high": mean + Z * se}
        low, high = np.quantile(draws, [0.025, 0.975], axis=0)
        return {"se": se, "low": low, "high": high}

    def draws_of(self, items: Indices, seed: int) -> Array:
        """Many draws of a few scores: each Gaussian draw, redrawn given all the other items."""
        precision = self.gaussian.precision
        factor = linalg.cholesky(precision.block(items))
        pull = linalg.cho_solve((factor, False), precision.times((self.draws - self.mean).T)[items])
        centres = np.tile(self.draws[:, items].T - pull, 8)
        noise = np.random.default_rng([seed, 1]).standard_normal(centres.shape)
        return (centres + linalg.solve_triangular(factor, noise)).T


# On a busy machine, threads that share these small products double the time.
@threadpool_limits.wrap(limits=1, user_api="blas")
def sample_posterior(
    tally: Tally,
    prior_sd: float | None = None,
    seed: int = 0,
    max_sweeps: int = MAX_SWEEPS,
    method: str = "auto",
    davidson: bool = False,
    independent: bool = False,
) -> Posterior:
    """Without a `prior_sd`, the prior and the dispersion are learned.

    Rows said to be `independent` are not checked for an excess of dispersion.
    """
    if prior_sd is not None and not 0.01 <= prior_sd <= 100:
        raise InputError(f"the prior's sd must be from 0.01 to 100, not {prior_sd}")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}")
    if not 4 <= max_sweeps <= 16_384:
        raise InputError(f"max sweeps must be from 4 to 16,384, not {max_sweeps}")
    if method not in ("auto", "exact", "gaussian"):
        raise InputError(f"the method is auto, exact or gaussian, not {method!r}")
    if len(tally.names) > MAX_EXACT_ITEMS and method == "exact":
        raise InputError(f"the exact method's limit is {MAX_EXACT_ITEMS:,} items")
    kind = Factored if len(tally.names) <= FEW_ITEMS or method == "exact" else Iterative
    energy = Energy(tally.without_clusters(), prior_sd or 1.0, davidson)
    if prior_sd is None:
        gaussian, doubt, excess = _learn(energy, kind, independent)
    else:
        gaussian = laplace(energy, kind, tolerance=0.5)
        doubt, excess = np.zeros((energy.size, 1)), 1.0
    gaussian = closest_gaussian(energy, gaussian)
    is_small = kind is Factored and energy.contrasts.shape[0] <= FEW_CONTRASTS
    if method == "exact" or (method == "auto" and is_small):
        posterior = _exact(energy, gaussian, seed, max_sweeps)
    else:
        posterior = _gaussian(energy, gaussian, seed)
    # What the model leaves out: that its prior is in doubt, and that rows share prompts or judges.
    half, generator = len(posterior.draws) // 2, np.random.default_rng([seed, 2])
    noise = generator.standard_normal((half, doubt.shape[1])) @ doubt.T
    if tally.clusters:
        noise += cluster_noise(tally, energy, posterior.gaussian, generator, half).T
    posterior.draws[:half] += noise
    posterior.draws[half:] -= noise
    return posterior._replace(excess=excess)


def _learn(
    energy: Energy, kind: type[Precision], independent: bool
) -> tuple[Gaussian, Array, float]:
    """Revises the energy's prior and dispersion, which depend on each other, in turn."""
    slow = slow_directions(energy.tally)
    energy.prior = with_directions(energy.prior, slow)
    gaussian = laplace(energy, kind, tolerance=0.5)
    for _ in range(12):
        gaussian, doubt = learn_prior(energy, slow, gaussian)
        usual = dispersion_of_ties(energy, gaussian)
        excess = 1.0 if independent else excess_of_pairs(energy, gaussian, usual)
        change = usual * excess / energy.dispersion
        if abs(change - 1) < 0.02:
            break
        energy.dispersion *= change
        curvatures = gaussian.precision.curvatures / change
        gaussian = Gaussian(gaussian.mean, kind(energy.contrasts, curvatures, energy.prior), False)
    return gaussian, doubt, excess


def _exact(energy: Energy, gaussian: Gaussian, seed: int, max_sweeps: int) -> Posterior:
    guide = gaussian if gaussian.settled else laplace(energy, Factored)
    draws, rhat, acceptance = sample(energy, guide, seed, max_sweeps)
    mean = energy.centred(gaussian.mean)
    if not gaussian.settled:
        # No Gaussian is close, as with an unbeaten item under a vast prior. Seed 0 gives the means.
        mean = (sample(energy, guide, 0, max_sweeps).draws if seed else draws).mean(axis=0)
    sampler = {"method": "exact", "rhat": rhat, "draws": len(draws), "acceptance": acceptance}
    return Posterior(energy, guide, mean, draws, rhat < RHAT_LIMIT, sampler)


def _gaussian(energy: Energy, gaussian: Gaussian, seed: int) -> Posterior:
    """The closest Gaussian stands for the posterior. Nothing here has the square of the items."""
    mean, precision = energy.centred(gaussian.mean), gaussian.precision
    pairs = int(np.clip(WORK // sum(energy.contrasts.shape), 256, 1024))
    offsets = energy.centred(precision.draw(np.random.default_rng(seed), pairs))
    # Most of a score's variance is the one given all other scores, which is known exactly. Only
    # the rest is taken from the draws. The terms in 1/n are for the centring.
    n, diagonal, prior = energy.items, precision.diagonal, precision.prior.precision
    rest = offsets - precision.times(offsets) / diagonal[:, None]
    variance = (rest**2).mean(axis=1) + (1 - (2 - prior / diagonal) / n) / diagonal
    variance[n:] = precision.variances(np.arange(n, energy.size))
    bent = energy.centred(bends(energy, gaussian, fixed_offsets(precision)))
    variance += (bent**2).mean(axis=1)
    offsets = energy.centred(offsets * np.sqrt(variance / (offsets**2).mean(axis=1))[:, None])
    draws = np.vstack([offsets.T, -offsets.T])
    draws += mean
    sampler = {"method": "gaussian", "rhat": None, "draws": len(draws), "acceptance": None}
    return Posterior(energy, gaussian, mean, draws, gaussian.settled and precision.solved, sampler)
