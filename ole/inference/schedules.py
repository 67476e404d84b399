"""The schedules of App. G.3, as functions of the round t ≥ 1."""

from typing import Literal

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from ole.inference.btl import A

SHARERS = 4  # with features, other arms teach too, so an arm counts on this part of the rounds left
Decay = Literal["constant", "inverse-sqrt", "inverse"]
Growth = Literal["constant", "log", "doubling"]


def decay(kind: Decay, t: Array) -> Array:
    """ηₜ / η₀."""
    return jnp.asarray(t, jnp.float32) ** {"constant": 0, "inverse-sqrt": -0.5, "inverse": -1}[kind]


def size(kind: Growth, first: int, capacity: int, first_episode: int, t: Array) -> Array:
    """Nₜ or Bₜ: `first`, ⌈first · ln(t + 1)⌉, or doubled in episodes that double in length."""
    if kind == "constant":
        return jnp.asarray(first)
    if kind == "log":
        wanted = jnp.ceil(first * jnp.log1p(t))
    else:
        episode = 31 - jax.lax.clz(jnp.asarray((t - 1) // first_episode + 1, jnp.int32))
        wanted = jnp.ldexp(jnp.float32(first), episode)
    return jnp.clip(wanted, min(first, 2), capacity).astype(jnp.int32)


def _log_confidence(horizon: ArrayLike, delta: ArrayLike) -> Array:
    """ln(1/δ), where a δ of 0 stands for 1/T."""
    return jnp.where(delta, -jnp.log(delta), jnp.log(horizon))


def union_optimism(arms: int, horizon: ArrayLike, delta: ArrayLike) -> Array:
    """κ / κ₀ = √ln(2KT/δ), which pays for a union bound over arms, counts and both sides."""
    return jnp.sqrt(jnp.log(2 * arms) + jnp.log(horizon) + _log_confidence(horizon, delta))


def ellipsoid_optimism(
    dimension: int, particles: int, horizon: ArrayLike, delta: ArrayLike, pull: ArrayLike
) -> Array:
    """κ / κ₀ = E·√((N − 1)/N), for the confidence ellipsoid's radius E in theorem-5.1/linear."""
    potential = dimension * jnp.log1p(horizon / (4 * dimension))
    noise = jnp.sqrt(potential / 4 + _log_confidence(horizon, delta) / 2)
    return (4 / 3 * (4 * noise + pull) + 1 / 4) * (1 - 1 / particles) ** 0.5


def log_optimism(t: Array) -> Array:
    """κₜ / κ₀ = √ln(1 + t)."""
    return jnp.sqrt(jnp.log1p(t))


def lai_optimism(rounds_left: ArrayLike, variance: A) -> A:
    """κ / κ₀, by what is left to gain.

    4/variance is about the number of comparisons behind an estimate, so the logarithm is of the
    rounds left for each comparison made, as in the finite-horizon indices of Lai (1987).
    """
    xp = variance.__array_namespace__()
    return xp.sqrt(xp.log(1 + rounds_left * variance))
