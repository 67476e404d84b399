"""Each run's matrix factorisations, in float32.

They go one run at a time: jaxlib shares a batch among threads that other blocks of runs hold, and
deadlocks.
"""

import jax.numpy as jnp
from jax import Array
from jax.custom_batching import sequential_vmap
from jax.scipy.linalg import solve_triangular

RESOLUTION = 1e-5  # float32 features say nothing in a direction thinner than this


def definite(matrix: Array) -> Array:
    """Rounding can leave a sum of outer products barely indefinite."""
    return matrix + RESOLUTION * jnp.diag(jnp.diag(matrix))


@sequential_vmap
def inverse_root(matrix: Array) -> Array:
    """An R with R·Rᵀ = matrix⁻¹."""
    lower = jnp.linalg.cholesky(definite(matrix))
    return solve_triangular(lower, jnp.eye(len(matrix), dtype=matrix.dtype), lower=True).T


solve = sequential_vmap(jnp.linalg.solve)
