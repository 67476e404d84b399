"""The true smoothed KL of Theorem 3.2, of which the paper's closed form is an upper bound.

Draw a particle, then add Gaussian noise of width h. The closed form exceeds the true KL by the
information that this sample carries about its particle, a number in [0, ln N] that does not depend
on the prior. Only that information is integrated, and only over the span of the particles.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import spatial, special, stats

from theory.errors import InputError
from theory.smoothed_kl import closed_form_kl

__all__ = ["smoothed_kl"]

Array = NDArray[np.float64]

MAX_PARTICLES = 2048
MAX_ENTRIES = 10**7
SCRAMBLES = 16
CONFIDENCE = 0.999
# Particles this many bandwidths apart are confused with probability below exp(-800).
FAR = 80.0


def smoothed_kl(
    particles: ArrayLike, sigma0: float, h: float, prior_mean: ArrayLike = 0
) -> dict[str, float]:
    """The divergence of Theorem 3.2, between the smoothed particles and the smoothed prior.

    Args:
        particles: One a row.
        sigma0: The deviation of the Gaussian prior.
        h: The bandwidth of the Gaussian smoothing.
        prior_mean: The prior's mean.

    Returns:
        `closed_form`, `exact`, and `error`, an estimate of the absolute error of `exact`: the
        change on halving the quadrature step when the particles lie on a line, and otherwise a
        99.9% interval from independently scrambled Sobol sequences.

    Example:
        >>> round(smoothed_kl([[1.0], [-1.0]], sigma0=1, h=0.5)["exact"], 3)
        0.172
    """
    closed_form = closed_form_kl(particles, sigma0, h, prior_mean)
    points = np.asarray(particles, dtype=float)
    points = points.reshape(len(points), -1)
    if len(points) > MAX_PARTICLES or points.size > MAX_ENTRIES:
        raise InputError(
            f"the exact KL takes at most {MAX_PARTICLES:,} particles and {MAX_ENTRIES:,} numbers; "
            f"got {len(points):,} particles of dimension {points.shape[1]:,}"
        )
    information, error = _information(points, float(h))
    rounding = 16 * np.finfo(float).eps * (closed_form + (len(points) > 1))
    return {
        "closed_form": closed_form,
        "exact": max(closed_form - information, 0.0),
        "error": float(error + rounding),
    }


def kl_by_definition(
    particles: Array, sigma0: float, h: float, seed: int = 0
) -> tuple[float, float]:
    """The same divergence from a centred prior, and its standard error, without the closed form.

    It averages the log ratio of the two densities over independent draws about each particle.
    Sobol points would do better, but their errors are too skewed for a test to rely on.
    """
    size, dimension = particles.shape
    noise = np.random.default_rng(seed).standard_normal(
        (size, max(2**21 // size**2, 64), dimension)
    )
    points = (particles[:, None] + h * noise).reshape(-1, dimension)
    components = -spatial.distance.cdist(points, particles, "sqeuclidean") / (2 * h**2)
    mixture = special.logsumexp(components, axis=1, b=1 / size)
    mixture += dimension * stats.norm.logpdf(0, scale=h)
    prior = stats.norm.logpdf(points, scale=np.hypot(sigma0, h)).sum(axis=1)
    ratios = (mixture - prior).reshape(size, -1)
    return float(ratios.mean()), float(np.sqrt(ratios.var(axis=1, ddof=1).mean() / ratios.size))


def _information(points: Array, h: float) -> tuple[float, float]:
    """Mutual information between a particle and its noisy copy, with an error estimate."""
    points, counts = np.unique(points, axis=0, return_counts=True)
    if len(points) == 1:
        return 0.0, 0.0
    weights = counts / counts.sum()
    points = _coordinates_in_span(points, h)
    size, rank = points.shape
    if rank == 1:
        return _information_on_a_line(points[:, 0], weights, h)
    noise = _sobol_noise(rank, size)
    generator = np.random.default_rng(0)

    estimates, low, high = np.zeros(SCRAMBLES), 0.0, 0.0
    for point, weight in zip(points, weights, strict=True):
        with np.errstate(over="ignore"):
            offsets = (points - point) / h
            squares = (offsets**2).sum(axis=1)
        # Pairwise bounds (Kolchinsky and Tracey, 2017): tight when h is tiny.
        low -= weight * special.logsumexp(-squares / 8, b=weights)
        high -= weight * special.logsumexp(-squares / 2, b=weights)
        near = squares < FAR**2
        # Reflecting the noise afresh for each particle lets their errors cancel.
        sign = generator.choice([-1.0, 1.0], size=(SCRAMBLES, 1, rank))
        reflected = (noise * sign).reshape(-1, rank)
        log_ratios = reflected @ offsets[near].T - squares[near] / 2
        divergences = _posterior_kl(log_ratios, weights[near])
        estimates += weight * divergences.reshape(SCRAMBLES, -1).mean(axis=1)

    estimate = estimates.mean()
    error = stats.t.isf((1 - CONFIDENCE) / 2, SCRAMBLES - 1) * stats.sem(estimates)
    # The spread cannot see confusions rarer than one in the sample, so allow for them.
    error += high / len(divergences)
    return float(np.clip(estimate, max(low, 0.0), max(high, 0.0))), min(error, abs(high - low))


def _posterior_kl(log_ratios: Array, weights: Array) -> Array:
    """For each sample (a row), KL from the particles' weights to their posterior weights."""
    log_ratios = log_ratios - log_ratios.max(axis=1, keepdims=True)
    ratios = np.exp(log_ratios)
    evidence = ratios @ weights
    return (ratios * log_ratios) @ weights / evidence - np.log(evidence)


def _coordinates_in_span(points: Array, h: float) -> Array:
    """The particles on their principal axes. Noise in other directions says nothing about them."""
    centred = points - points[0]
    if points.shape[1] == 1 or np.abs(centred).max() > 1e6 * h:
        # Here a rotation's rounding would show at the scale of h.
        return points[:, np.ptp(points, axis=0) > 0]
    _, lengths, axes = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
    return centred @ axes[lengths > lengths[0] * 1e-14].T


def _information_on_a_line(points: Array, weights: Array, h: float) -> tuple[float, float]:
    """The trapezoid rule at two steps. It converges exponentially on this analytic integrand."""
    order = np.argsort(points)
    with np.errstate(over="ignore"):
        # In bandwidths. Closing gaps to 24 changes the answer by less than exp(-72).
        gaps = np.minimum(np.diff(points[order]) / h, 24)
    centres, weights = np.r_[0, np.cumsum(gaps)], weights[order]
    fine = coarse = 0.0
    for start in np.arange(-12, centres[-1] + 12, 16):
        nodes = start + np.arange(512) / 32
        near = np.abs(centres - start - 8) < 32
        log_densities = -((nodes[:, None] - centres[near]) ** 2) / 2
        density = np.exp(log_densities) @ weights[near] / np.sqrt(2 * np.pi)
        integrand = density * _posterior_kl(log_densities, weights[near])
        fine, coarse = fine + integrand.sum() / 32, coarse + integrand[::2].sum() / 16
    return max(float(fine), 0.0), abs(fine - coarse)


def _sobol_noise(rank: int, size: int) -> Array:
    """Gaussian points from independent scrambles, as many as a few seconds allow."""
    affordable = 2**21 / (size * (size + rank) * (1 + rank / 256))
    count = 2 ** int(np.clip(np.log2(affordable), 1, 12))
    generator = np.random.default_rng(1)
    # Later axes matter least, and scrambling thousands of them is slow: they get plain noise.
    leading = min(rank, 64)
    noise = generator.standard_normal((SCRAMBLES, count, rank))
    for scramble in noise:
        uniform = stats.qmc.Sobol(leading, seed=generator).random(count)
        scramble[:, :leading] = special.ndtri(uniform + 2.0**-31)
    return noise
