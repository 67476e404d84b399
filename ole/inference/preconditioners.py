"""How a chain keeps its metric: the inverse of the target's curvature, or of a bound on that."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree
from ole.inference import btl, ensemble, factors, gaussian, histories, layout, matrices
from ole.inference.langevin import Diagonal, Metric
from ole.inference.layout import sum_along
from ole.inference.priors import Pull
from ole.inference.state import Round, State


@pytree
class Preconditioner:
    """None: one step size for all parameters, as printed."""

    def first(self, loss: Any, particles: int, runs: int) -> Any:
        """The state's first `tuning`."""
        return None

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        """This round's metric. The data already hold the newest comparison."""
        return state, Diagonal(loss.settings.temperature**0.5)  # the paper's η multiplies β∇U

    def tamed(self, whitened: Array) -> Array:
        return whitened


@pytree
class ArmCurvature(Preconditioner):
    """For `CountedLogits`: each arm's curvature, at its rate of wins."""

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        pulls, wins = (counts[:, None] for counts in state.data)
        rate = (wins + 1) / (pulls + 2)  # so that a run of wins cannot bring the curvature to 0
        root = jax.lax.rsqrt(now.weight * pulls * rate * (1 - rate) + pull.precision)
        return state, Diagonal(layout.zero_at(loss.problem.baseline, root))


@pytree
class ArmBound(Preconditioner):
    """For `CountedLogits`: the greatest curvature that each arm's loss can have."""

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        pulls = jnp.maximum(state.data.pulls[:, None], 1)
        return state, Diagonal(jax.lax.rsqrt(now.weight * btl.MAX_CURVATURE * pulls))


class Diagonals(NamedTuple):
    bound: Array  # on the Gauss–Newton matrix of the summed loss
    fisher: Array | None  # that matrix's own diagonal, which measures the minibatch noise


@pytree
class DiagonalBound(Preconditioner):
    """For any model. Steps below 2 are stable."""

    def first(self, loss: Any, particles: int, runs: int) -> Diagonals:
        zeros = jnp.zeros((loss.model.size, 1 if loss.model.linear else particles, runs), "f")
        return Diagonals(zeros, zeros if loss.buffer else None)

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        bound, fisher = state.tuning
        # For g = ∇logit, Cauchy–Schwarz gives g gᵀ ≤ diag(|g|)·‖g‖₁.
        g = jnp.abs(histories.logit_gradient(loss.model, state.particles, *now.newest[:2]))
        bound += btl.MAX_CURVATURE * g * g.sum(axis=0)
        curvature = now.weight * bound + pull.precision
        if loss.buffer:
            fisher += btl.MAX_CURVATURE * g**2
            stored = jnp.float32(loss.count(now.t))
            weight = now.weight * stored / now.t  # a full buffer holds only a share of all
            variance = now.weight * weight * stored / loss.batch_size(now.t) * fisher
            noisy = now.step * variance / loss.settings.batch_noise
            curvature = jnp.maximum(weight * bound + pull.precision, noisy)
        return state._replace(tuning=Diagonals(bound, fisher)), Diagonal(jax.lax.rsqrt(curvature))


class Roots(NamedTuple):
    """`langevin.Dense`, for each run."""

    root: Array

    def whiten(self, gradient: Array) -> Array:
        return matrices.transposed_times(self.root, gradient)

    def colour(self, move: Array) -> Array:
        return matrices.times(self.root, move)


@pytree
class WholeBound(Preconditioner):
    """For `Continued`: the greatest Hessian that the target can have, V/4 at temperature 1."""

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        size = loss.model.size
        of_prior = pull.precision * jnp.eye(size, dtype=jnp.float32)[..., None]
        bound = now.weight * btl.MAX_CURVATURE * loss.design(state, now.t) + of_prior
        root = factors.triangular_root(bound)
        return state, Roots(jnp.moveaxis(root, -1, matrices.runs_axis(size)))


@pytree
class WholeCurvature(Preconditioner):
    """For a linear model, `Counted` or `Expanded`. The matrix takes in each comparison, and is
    rebuilt four times each doubling of the rounds; twice, where steps are rarer than rounds.
    """

    def first(self, loss: Any, particles: int, runs: int) -> Array:
        return loss.settings.prior_scale * matrices.identity(loss.model.size, runs)

    def adapted(self, loss: Any, state: State, now: Round, pull: Pull) -> tuple[State, Metric]:
        size, mean = loss.model.size, ensemble.mean_of(state.particles, now.active)
        summary, row, is_urgent = loss.absorbed(state, now)
        whitened = Roots(state.tuning).whiten(row[:, None])
        precision = now.weight * btl.curvature(sum_along(row * mean, 0))
        narrowing = gaussian.narrowing(precision, sum_along(whitened[:, 0] ** 2, 0))
        direction = Roots(state.tuning).colour(whitened)
        root = state.tuning - matrices.outer(narrowing * direction[:, 0], whitened[:, 0])

        period = (2**29 if loss.settings.step_interval == 1 else 2**30) >> jax.lax.clz(
            jnp.int32(now.t)
        )
        # A rebuild costs about as much as one round for every 16 parameters.
        is_due = (now.t % jnp.maximum(period, 1 + size // 16) == 0) | is_urgent
        # However wide the learned prior, a saturated loss turns steep within a logit or so.
        floor = jnp.maximum(pull.precision, 1 if loss.settings.prior == "learned" else 0)

        def rebuilt_where_due(old: Any) -> Any:
            summary, hessian = loss.measured(state._replace(summary=old[1]), now.t, mean)
            of_prior = matrices.by_run(floor, size) * matrices.identity(size, 1)
            axis = matrices.runs_axis(size)
            root = jax.vmap(factors.inverse_root, axis, axis)(now.weight * hessian + of_prior)

            def where_due(new: Array, old: Array) -> Array:
                return jnp.where(
                    matrices.by_run(is_due, size) if new.ndim == 3 else is_due, new, old
                )

            return jax.tree.map(where_due, (root, summary), old)

        root, summary = jax.lax.cond(
            is_due.any(), rebuilt_where_due, lambda old: old, (root, summary)
        )
        return state._replace(tuning=root, summary=summary), Roots(root)

    def tamed(self, whitened: Array) -> Array:
        """Where the loss saturates, its curvature at the mean understates that at a particle."""
        return layout.at_most(4 + 2 * len(whitened) ** 0.5, whitened)
