"""The loss of theorem-5.1/linear, and what its ridge needs to know of a problem."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ole.core.problem import Problem
from ole.core.pytrees import pytree
from ole.inference import btl, histories
from ole.inference.factors import RESOLUTION
from ole.inference.histories import Replay
from ole.inference.losses import Gradient, Loss
from ole.inference.models import Model
from ole.inference.state import Round, State
from theory.errors import require

MAX_ENTRIES = 2**24  # of a table of questions


class QuestionCounts(NamedTuple):
    """How often each question was asked and won, of shape (runs, questions)."""

    pulls: Array
    wins: Array


@pytree
class Continued(Loss):
    """Exact, for a linear model whose link is continued by its tangents outside [−1, 1].

    A question is an arm's features less its opponent's. Where all `questions` are known beforehand
    they are counted, and a round's cost is constant. Otherwise the buffer keeps every comparison.
    """

    questions: Any = None  # one a column

    def describe(self, context: Any, pair: Array, won: Array) -> tuple[Array, Array]:
        first, second, _ = super().describe(context, pair, won)
        return first - second, won

    def no_data(self, runs: int) -> QuestionCounts | Replay:
        if self.questions is not None:
            return QuestionCounts(*jnp.zeros((2, runs, self.questions.shape[1]), jnp.float32))
        slots = (runs, self.buffer)
        return Replay((jnp.zeros((*slots, self.model.size), "f"), jnp.zeros(slots, "f")))

    def recorded(self, data: Any, key: Array, now: Round, pair: Array) -> Any:
        if self.questions is None:
            return data.add(key, now.t, now.newest)
        row, won = now.newest[0][:, :, None], now.newest[1][:, None]
        # Both sides come from one float32 subtraction, so they match exactly.
        same, swapped = ((self.questions == sign * row).all(axis=1) for sign in (1, -1))
        wins = jnp.where(same, won, 0) + jnp.where(swapped, 1 - won, 0)
        return QuestionCounts(data.pulls + same + swapped, data.wins + wins)

    def count(self, t: Array) -> Array:
        return t if self.questions is not None else jnp.minimum(t, self.buffer)

    def gradient(self, state: State, now: Round) -> Gradient:
        def excess(particles: Array, columns: Array, pulls: Array, wins: Array) -> Array:
            return pulls * btl.continued_chance(particles @ columns) - wins

        return self._summed(excess, state, now.t), None

    def design(self, state: State, t: Array) -> Array:
        """Σ x·xᵀ, with runs last. A running sum would drift in float32."""
        return self._summed(lambda _, columns, pulls, wins: pulls * columns, state, t)

    def _summed(self, weights: Callable[..., Array], state: State, t: Array) -> Array:
        """Σ weight·x over the questions, for each row of weights: (size, rows, runs)."""
        particles = state.particles.T
        if self.questions is not None:  # One product for all runs is twice as fast as one for each.
            counts = (each[:, None] for each in state.data)
            return (weights(particles, self.questions, *counts) @ self.questions.T).T

        def of_one_run(particles: Array, comparisons: Any) -> Array:
            return histories.summed(
                lambda rows, won: weights(particles, rows.T, 1, won) @ rows,
                comparisons,
                self.count(t),
            )

        return jax.vmap(of_one_run)(particles, state.data.comparisons).T


def _tables(problem: Problem, model: Model) -> np.ndarray | None:
    """The model's features in every context, where those are known: (contexts, arms, size)."""
    if model.name == "tabular":
        return np.eye(problem.arms, dtype=np.float32)[None]
    if problem.contextual:
        return None if problem.contexts is None else np.asarray(problem.contexts)
    return np.asarray(problem.features)[None]


def all_questions(problem: Problem, model: Model) -> Array | None:
    """Each once, whichever arm comes first. None if they are unknown, or too many to hold."""
    tables = _tables(problem, model)
    first, second = np.triu_indices(problem.arms, 1)
    if problem.baseline is not None:
        first, second = np.arange(problem.arms), np.full(problem.arms, problem.baseline)
    if tables is None or len(tables) * len(first) * model.size > MAX_ENTRIES:
        return None
    rows = (tables[:, first] - tables[:, second]).reshape(-1, model.size)
    rows = rows[rows.any(axis=1)] if rows.any() else np.zeros((1, model.size), np.float32)
    leading = np.take_along_axis(rows, (rows != 0).argmax(axis=1)[:, None], axis=1)
    return jax.device_put(np.unique(rows * np.sign(leading) + 0, axis=0).T)


def norm_bounds(problem: Problem, model: Model) -> tuple[float, float]:
    """Bounds on a question's length and on ‖θ*‖."""
    if problem.contextual and model.name != "tabular":
        require(
            problem.weight_norm is not None and problem.feature_norm is not None,
            "these contexts are not known to have linear rewards, with bounded features and "
            "weights, as its theorem needs. To play all the same, set ridge and pull",
        )
        return 2 * problem.feature_norm, problem.weight_norm
    rows = np.asarray(_tables(problem, model), float)[0]
    rows = rows - rows[problem.baseline or 0]
    squares = (rows**2).sum(axis=1)
    if problem.baseline is None:
        squares = squares[:, None] + squares - 2 * rows @ rows.T
    sizes = np.linalg.svd(rows, compute_uv=False)
    if not sizes[0]:
        return 1.0, 0.0
    # K − 1 logits lie in [−1, 1], which bounds the shortest weights that give them.
    thinnest = sizes[sizes > RESOLUTION * sizes[0]][-1]
    return float(squares.max() ** 0.5), float((problem.arms - 1) ** 0.5 / thinnest)
