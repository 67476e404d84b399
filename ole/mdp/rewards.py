"""The posterior over linear rewards, given comparisons of trajectories.

A comparison's logit is θ·x, and its x mixes many coordinates, so the posterior is strongly
correlated. A Gaussian with full covariance summarises the comparisons so far. The Langevin
particles use it as their preconditioner, and in place of all but the newest comparisons.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from ole.core.random_keys import normal
from ole.inference import btl, gaussian, langevin, layout
from ole.inference.gaussian import GaussianBelief


class Site(NamedTuple):
    """A comparison, and the factor exp(shift·z − precision·z²/2) that stands for it."""

    contrast: Array
    won: Array
    precision: Array
    shift: Array


class RewardEnsemble(NamedTuple):
    summary: GaussianBelief
    recent: Site
    particles: Array  # (parameters, particles)
    last_noise: Array


def prior(parameters: int, scale: ArrayLike) -> GaussianBelief:
    identity = jnp.eye(parameters, dtype=jnp.float32)
    return GaussianBelief(jnp.zeros(parameters, jnp.float32), identity * scale)


def draw(summary: GaussianBelief, key: Array) -> Array:
    return summary.mean + summary.root @ normal(key, summary.mean.shape)


def absorb(summary: GaussianBelief, contrast: Array, won: Array) -> tuple[GaussianBelief, Site]:
    """Multiply by one comparison's likelihood, and keep the mean and covariance of the product."""
    sign, variance = 2 * won - 1, jnp.sum((contrast @ summary.root) ** 2)
    mean = sign * (contrast @ summary.mean)
    precision, shift = gaussian.win(mean, variance).factor(mean, variance)
    site = Site(contrast, won, precision, sign * shift)
    return summary.times(contrast, site.precision, site.shift), site


def new_ensemble(
    key: Array, summary: GaussianBelief, particles: int, window: int
) -> RewardEnsemble:
    parameters = len(summary.mean)
    first, second = jax.random.split(key)
    blank = jnp.zeros(window, jnp.float32)
    return RewardEnsemble(
        summary,
        Site(jnp.zeros((window, parameters), jnp.float32), blank, blank, blank),
        summary.root @ normal(first, (parameters, particles)),
        layout.draw_noise(second, parameters, particles, "sign"),
    )


def learn(
    ensemble: RewardEnsemble, key: Array, t: Array, contrast: Array, won: Array, step: ArrayLike
) -> RewardEnsemble:
    """Take in comparison number t, and make one Langevin step."""
    summary, site = absorb(ensemble.summary, contrast, won)
    slot = t % len(ensemble.recent.won)
    recent = jax.tree.map(lambda sites, new: sites.at[slot].set(new), ensemble.recent, site)
    return move(ensemble._replace(summary=summary, recent=recent), key, step)


def move(ensemble: RewardEnsemble, key: Array, step: ArrayLike) -> RewardEnsemble:
    """A Leimkuhler–Matthews step on the summary, with true losses in place of recent sites."""
    summary, recent, particles, last_noise = ensemble
    parameters, count = particles.shape
    logits, whitened = recent.contrast @ particles, recent.contrast @ summary.root
    true_slopes = btl.gradient(logits, recent.won[:, None])
    site_slopes = recent.precision[:, None] * logits - recent.shift[:, None]
    correction = whitened.T @ (true_slopes - site_slopes)
    # The whitened curvature is at most this divisor, so steps below 2 are stable.
    step = step / (1 + jnp.sum((btl.MAX_CURVATURE - recent.precision)[:, None] * whitened**2))

    signs = layout.draw_noise(key, parameters, count, "sign")
    draws = (layout.unpack_noise(each, count) for each in (signs, last_noise))
    noise = langevin.integrated("leimkuhler-matthews", *draws)
    # In the summary's own metric, its part of the drift needs no matrix.
    pulled = particles - step * (particles - summary.mean[:, None])
    particles = langevin.langevin_step(
        pulled, correction, step, noise, langevin.Dense(summary.root)
    )
    return ensemble._replace(particles=particles, last_noise=signs)
