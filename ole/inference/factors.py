"""Each run's matrix factorisations, in float32.

Those of LAPACK go one run at a time: jaxlib shares a batch among threads that other blocks of runs
hold, and deadlocks.
"""

import jax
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


def triangular_root(matrices: Array) -> Array:
    """The lower Cholesky factor of each inverse. Runs are last, and all are eliminated at once."""
    size = len(matrices)
    places = jnp.arange(size)[:, None]

    def eliminate(number: Array, parts: tuple[Array, Array]) -> tuple[Array, Array]:
        (rest, root), last = parts, size - 1 - number
        row, pivot = rest[last], rest[last, last]
        shares = jnp.where(places < last, row / pivot, 0)
        root = root - root[:, last, None] * shares
        root = jnp.where(places == last, root * jax.lax.rsqrt(pivot), root)
        return rest - row[:, None] * shares, root

    identity = jnp.broadcast_to(jnp.eye(size, dtype=matrices.dtype)[..., None], matrices.shape)
    return jax.lax.fori_loop(0, size, eliminate, (matrices, identity), unroll=size <= 3)[1]


solve = sequential_vmap(jnp.linalg.solve)
