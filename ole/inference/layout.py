"""Noise, sums and the projection, for an ensemble laid out to be fast.

Particles are an array of shape (parameters, particles), or (parameters, particles, runs) with one
key a run. Runs come last because that is the axis along which a CPU vectorises.
"""

import functools
from collections.abc import Callable
from typing import Literal

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from ole.core.random_keys import normal_from

Noise = Literal["gaussian", "sign", "balanced", "axes"]
WORD_BITS = 32
LONGEST_SHORT = 32  # of an axis; along a longer one XLA vectorises by itself
SMALL_PRODUCT = 8192  # multiplications


def per_run(draw: Callable[[Array], Array], key: Array) -> Array:
    """Draw with one key, or with one key a run into a last axis."""
    return jax.vmap(draw, out_axes=-1)(key) if key.ndim else draw(key)


def sum_along(values: Array, axis: int, piece: int = 16) -> Array:
    """A sum, in pieces. Along a short axis, XLA vectorises only sums short enough to unroll."""
    if values.shape[axis] > LONGEST_SHORT:
        return values.sum(axis)
    pieces = jnp.split(values, list(range(piece, values.shape[axis], piece)), axis)
    return functools.reduce(jnp.add, [part.sum(axis) for part in pieces])


def largest(values: Array) -> Array:
    """Over the first axis. XLA does not vectorise its own, so a short one is unrolled."""
    return (
        values.max(axis=0) if len(values) > LONGEST_SHORT else functools.reduce(jnp.maximum, values)
    )


def argmax(values: Array) -> Array:
    """The first place of the `largest`."""
    if len(values) > LONGEST_SHORT:
        return jnp.argmax(values, axis=0)
    best, where = values[0], jnp.zeros(values.shape[1:], jnp.int32)
    for number in range(1, len(values)):
        where = jnp.where(values[number] > best, number, where)
        best = jnp.maximum(best, values[number])
    return where


def product(left: Array, right: Array) -> Array:
    """Each run's matrix product.

    XLA's own takes most of a microsecond a run however small, so a small one is a loop of outer
    products, which vectorise along runs. Unrolled, it would be fused with transposes, and slow.
    """
    (rows, inner, runs), columns = left.shape, right.shape[1]
    if rows * inner * columns > SMALL_PRODUCT:
        return jnp.einsum("ikr,kjr->ijr", left, right)

    def add(k: Array, total: Array) -> Array:
        return total + left[:, k, None] * right[k]

    zeros = jnp.zeros((rows, columns, runs), right.dtype)
    return jax.lax.fori_loop(0, inner, add, zeros, unroll=min(inner // 2, 10) if inner >= 12 else 1)


def zero_at(arm: Array, by_arm: Array) -> Array:
    return jnp.where(jnp.arange(len(by_arm))[:, None, None] == arm, 0, by_arm)


def at_most(length: ArrayLike, vectors: Array) -> Array:
    """Shortened, where they are longer along the first axis."""
    return vectors * jnp.minimum(1, length * jax.lax.rsqrt(sum_along(vectors**2, 0) + 1e-30))


def axis_noise(parameters: int, particles: int) -> Array:
    """±√d along each axis in turn. Across 2d particles, its mean is 0 and its covariance I."""
    slots = np.arange(particles)
    is_own = np.arange(parameters)[:, None] == slots // 2 % parameters
    return jnp.asarray(is_own * (-1) ** slots * parameters**0.5, jnp.float32)


def draw_noise(key: Array, parameters: int, particles: int, kind: Noise) -> Array:
    """A step's noise in its compact form, for `unpack_noise`.

    Signs cost one random bit each. They have the Gaussian's first three moments, which is all
    that a first-order scheme uses. Balanced signs are opposite in the ensemble's two halves.
    """
    if kind == "axes":
        noise = axis_noise(parameters, particles)
        return per_run(lambda _: noise, key)

    def word(number: Array) -> Array:
        return per_run(lambda k: jax.random.bits(jax.random.fold_in(k, number), (), "uint32"), key)

    # Word by word, so that runs stay last in memory too: a transpose would only relabel them.
    words = jax.vmap(word)
    if kind == "balanced":
        half = unpack_noise(draw_noise(key, parameters, particles // 2, "sign"), particles // 2)
        return jnp.concatenate([half, -half], axis=1)
    if kind == "sign":
        return words(jnp.arange(parameters * -(-particles // WORD_BITS)))
    even = 2 * (particles * jnp.arange(parameters)[:, None] + jnp.arange(particles))
    return normal_from(jax.vmap(words)(even), jax.vmap(words)(even + 1))


def unpack_noise(draw: Array, particles: int) -> Array:
    """Noise of mean 0 and variance 1, in the shape of the particles."""
    if draw.dtype != jnp.uint32:
        return draw
    shifts = jnp.arange(min(particles, WORD_BITS), dtype=jnp.uint32)
    bits = (draw[:, None] >> shifts.reshape(-1, *[1] * (draw.ndim - 1))) & 1
    words = -(-particles // WORD_BITS)
    bits = bits.reshape(len(draw) // words, -1, *draw.shape[1:])[:, :particles]
    return 2 * bits.astype(jnp.int32).astype(jnp.float32) - 1


def project(particles: Array, radius: ArrayLike) -> tuple[Array, Array]:
    """The nearest points of the ball about 0, and the factor by which each particle shrank."""
    # Short pieces, because the whole step is fused into this sum.
    shrink = jnp.minimum(1, radius * jax.lax.rsqrt(sum_along(particles**2, 0, piece=5)))
    return particles * shrink, shrink
