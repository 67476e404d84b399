"""Statistics and growth of an ensemble. Particles lie along axis 1 of every array here."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from ole.inference.layout import per_run, sum_along


def _slots(values: Array) -> Array:
    return jnp.arange(values.shape[1]).reshape(-1, *[1] * (values.ndim - 2))


def mean_of(values: Array, active: Array | None = None, ddof: int = 0) -> Array:
    """Over the first `active` particles (by default, all)."""
    if active is None:
        return sum_along(values, 1) / (values.shape[1] - ddof)
    return sum_along(jnp.where(_slots(values) < active, values, 0), 1) / (active - ddof)


def mean_and_variance(values: Array, active: Array | None = None) -> tuple[Array, Array]:
    """Lines 4 and 5 of Algorithm 4."""
    mean = mean_of(values, active)
    return mean, mean_of((values - mean[:, None]) ** 2, active, ddof=1)


def upside(logits: Array) -> Array:
    """Increasing, like the chance of a win below 0 and like the logit above it.

    After losses alone a logit's posterior has a long lower tail, which is no ground for optimism.
    """
    return logits + jnp.sqrt(logits**2 + 4) - 2


def logit_of_upside(values: Array) -> Array:
    """The inverse of `upside`."""
    shifted = jnp.maximum(values + 2, 1e-6)
    return shifted / 2 - 2 / shifted


def optimistic_index(mean: Array, variance: Array, optimism: ArrayLike) -> Array:
    """Eq. 4.1, with κ = `optimism`."""
    return mean + optimism * jnp.sqrt(variance)


def resample_spares(key: Array, particles: Array, active: Array) -> Array:
    """Remark 4.1: fill each slot beyond the first `active` with a copy of an active particle."""
    sources = per_run(lambda k: jax.random.randint(k, particles.shape[1:2], 0, active), key)
    sources = jnp.where(_slots(particles) < active, _slots(particles), sources)
    return jnp.take_along_axis(particles, sources[None], axis=1)
