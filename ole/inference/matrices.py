"""A square matrix for each run, laid out as suits its size.

Small ones have runs last, like the particles, since a CPU then vectorises along runs. Large ones
have runs first, where each is one block of memory.
"""

import jax
import jax.numpy as jnp
from jax import Array

from ole.inference.layout import LONGEST_SHORT, product


def runs_axis(size: int) -> int:
    return 0 if size > LONGEST_SHORT else -1


def identity(size: int, runs: int) -> Array:
    return jnp.repeat(
        jnp.expand_dims(jnp.eye(size, dtype=jnp.float32), runs_axis(size)), runs, runs_axis(size)
    )


def by_run(values: Array, size: int) -> Array:
    """One number a run, or one for all, in a shape that multiplies the matrices."""
    return jnp.reshape(values, (-1, 1, 1)) if runs_axis(size) == 0 else values


def times(matrices: Array, columns: Array) -> Array:
    """`columns` and the result have the shape (size, count, runs)."""
    if runs_axis(len(columns)) == 0:
        return jnp.moveaxis(matrices @ jnp.moveaxis(columns, -1, 0), 0, -1)
    return product(matrices, columns)


def transposed_times(matrices: Array, columns: Array) -> Array:
    if runs_axis(len(columns)) == 0:
        return (columns.T @ matrices).T
    return product(matrices.swapaxes(0, 1), columns)


def outer(left: Array, right: Array) -> Array:
    """Of two vectors of the shape (size, runs)."""
    axis = runs_axis(len(left))
    if axis == 0:
        left, right = jax.lax.optimization_barrier((left.T, right.T))
        return left[:, :, None] * right[:, None]
    return left[:, None] * right
