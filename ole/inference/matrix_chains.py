"""Chains for a linear model, preconditioned by the inverse of its whole curvature.

That matrix is rebuilt four times each doubling of the rounds, and takes in each comparison between.
"""

from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree
from ole.inference import btl, ensemble, factors, histories, langevin, priors
from ole.inference.chain import Chain, Round, State
from ole.inference.layout import product, sum_along


class Expansion(NamedTuple):
    """Of the summed loss, to second order."""

    about: Array
    gradient: Array
    hessian: Array


class Metric(NamedTuple):
    root: Array  # the preconditioner is root @ root.T
    expansion: Any = None
    whitening: Any = None  # of contexts: a reward is context @ whitening @ particle


def _transposed(matrices: Array) -> Array:
    return matrices.swapaxes(0, 1)


def _at_most(length: Any, vectors: Array) -> Array:
    return vectors * jnp.minimum(1, length * jax.lax.rsqrt(sum_along(vectors**2, 0) + 1e-30))


@pytree
class MatrixChain(Chain):
    """With the exact gradient, from counts."""

    def first_tuning(self, runs: int) -> Metric:
        return Metric(self.settings.prior_scale * self._identity(runs))

    def describe(self, context: Any, pair: Array, won: Array) -> tuple[Array, Array]:
        first, second, _ = super().describe(context, pair, won)
        return first - second, won

    def move(self, state: State, now: Round) -> State:
        scale = self.prior_scale(state.particles, now.t, self.model.size)
        state = state._replace(tuning=self._adapted(state, now, scale))
        whitened = self._whitened_gradient(state, now, state.particles / scale**2)
        shift = product(state.tuning.root, langevin.langevin_step(0, whitened, now.step, now.noise))
        return self.projected(state, state.particles + shift, scale, now.step)

    def _whitened_gradient(self, state: State, now: Round, of_prior: Array) -> Array:
        return self._tamed(state.tuning, now.weight * self.exact_gradient(state) + of_prior)

    def _tamed(self, metric: Metric, gradient: Array) -> Array:
        """Where the loss saturates, its curvature at the mean understates that at a particle."""
        return _at_most(4 + 2 * len(gradient) ** 0.5, product(_transposed(metric.root), gradient))

    def _adapted(self, state: State, now: Round, scale: Any) -> Metric:
        mean = ensemble.mean_of(state.particles, self.active(now.t))
        # However wide the learned prior, a saturated loss turns steep within a logit or so.
        precision = jnp.maximum(1 / scale**2, 1 if self.settings.prior == "learned" else 0)

        def rebuilt_where_due(old: Metric) -> Metric:
            new, hessian = self._measured(old, state.data, now.t, mean)
            curvature = now.weight * hessian + precision * self._identity(1)
            new = new._replace(root=jax.vmap(factors.inverse_root, -1, -1)(curvature))
            return jax.tree.map(lambda a, b: jnp.where(due, a, b), new, old)

        row = self._seen(state.tuning, now.newest[0][:, None])[:, 0]
        due = self._is_due(now.t, row)
        absorbed = self._absorbed(state.tuning, now, row, mean)
        return jax.lax.cond(due.any(), rebuilt_where_due, lambda old: old, absorbed)

    def _is_due(self, t: Array, row: Array) -> Array:
        quarter_octave = 2**29 >> jax.lax.clz(jnp.int32(t))
        # A rebuild costs about as much as one round for every 16 parameters.
        return t % jnp.maximum(quarter_octave, 1 + len(row) // 16) == 0

    def _absorbed(self, metric: Metric, now: Round, row: Array, mean: Array) -> Metric:
        """Potter's square-root form of the rank-one update."""
        slope = now.weight * btl.curvature(sum_along(row * mean, 0))
        whitened = product(row[None], metric.root)
        gain = 1 / (1 + slope * sum_along(whitened**2, 1))
        direction = product(metric.root, _transposed(whitened))
        change = slope * gain / (1 + jnp.sqrt(gain)) * direction * whitened
        return metric._replace(root=metric.root - change)

    def _measured(self, metric: Metric, data: Any, t: Array, mean: Array) -> tuple[Metric, Array]:
        """What else is kept of all the data, and the loss's Hessian at the ensemble's mean."""
        features = None if self.model.name == "tabular" else self.problem.features

        def of_one_run(counts: Any, mean: Array) -> Array:
            return counts.hessian(mean, features, self.problem.baseline)

        return metric, jax.vmap(of_one_run, -1, -1)(data, mean)

    def _seen(self, metric: Metric, features: Array) -> Array:
        """Each run's rows of features, as columns in the particles' coordinates."""
        if metric.whitening is None:
            return features.T
        return product(_transposed(metric.whitening), features.T)

    def _identity(self, runs: int) -> Array:
        return jnp.tile(jnp.eye(self.model.size, dtype=jnp.float32)[..., None], runs)


@pytree
class ReplayChain(MatrixChain):
    """With a buffer. The loss's Taylor expansion is a control variate: a minibatch estimates only
    the remainder, whose noise is far smaller than a whole gradient's.
    """

    usual_batch: ClassVar[int] = 8

    def first_tuning(self, runs: int) -> Metric:
        identity = self._identity(runs)
        expansion = Expansion(0 * identity[0], 0 * identity[0], 0 * identity)
        whitens = self.settings.prior == "learned" and self.model.name == "linear"
        whitening = identity if whitens and self.problem.contextual else None
        return Metric(self.settings.prior_scale * identity, expansion, whitening)

    def rewards(self, state: State, context: Any) -> Array:
        if state.tuning.whitening is None:
            return super().rewards(state, context)
        weights = product(state.tuning.whitening, state.particles)
        return product(jnp.moveaxis(context, 0, -1), weights)

    def _whitened_gradient(self, state: State, now: Round, of_prior: Array) -> Array:
        metric, ((differences, _), weights) = state.tuning, self.minibatch(state, now)
        about, gradient, hessian = metric.expansion
        columns, offsets = self._seen(metric, differences), state.particles - about[:, None]
        logits = sum_along(columns * about[:, None], 0)[:, None]
        shifts = product(_transposed(columns), offsets)
        left_out = btl.chance(logits + shifts) - btl.chance(logits) - btl.curvature(logits) * shifts
        remainder = product(columns, now.weight * weights[:, None, None] * left_out)
        expanded = now.weight * (gradient[:, None] + product(hessian, offsets)) + of_prior
        longest = jnp.sqrt(self.settings.batch_noise / now.step * len(about))
        noisy = _at_most(longest, product(_transposed(metric.root), remainder))
        return self._tamed(metric, expanded) + noisy

    def _is_due(self, t: Array, row: Array) -> Array:
        if not self.problem.contextual:
            return super()._is_due(t, row)
        outweighs_all_before = sum_along(row**2, 0) > 8 + 2 * t / len(row)
        return super()._is_due(t, row) | outweighs_all_before

    def _absorbed(self, metric: Metric, now: Round, row: Array, mean: Array) -> Metric:
        about, gradient, hessian = metric.expansion
        logit = sum_along(row * about, 0)
        gradient += btl.gradient(logit, now.newest[1]) * row
        expansion = Expansion(about, gradient, hessian + btl.curvature(logit) * row[:, None] * row)
        return super()._absorbed(metric, now, row, mean)._replace(expansion=expansion)

    def _measured(self, metric: Metric, data: Any, t: Array, mean: Array) -> tuple[Metric, Array]:
        read = jax.vmap(_read_buffer, (0, None, -1, -1), -1)
        expansion, whitening = read(data.comparisons, self.count(t), mean, metric.whitening)
        return Metric(metric.root, expansion, whitening), expansion.hessian


def _read_buffer(
    comparisons: Any, stored: Array, mean: Array, whitening: Any
) -> tuple[Expansion, Any]:
    """One run's whitening, made anew, and its expansion about the ensemble's mean."""

    def moments(rows: Array, _: Array) -> Any:
        seen = rows @ whitening
        return seen.T @ seen, (rows**2).sum(axis=0), rows.any(axis=1).sum()

    def derivatives(rows: Array, won: Array) -> Any:
        seen = rows if whitening is None else rows @ whitening
        logits = seen @ mean
        return btl.gradient(logits, won) @ seen, seen.T * btl.curvature(logits) @ seen

    if whitening is not None:
        whitening = priors.rewhitened(whitening, *histories.summed(moments, comparisons, stored))
    gradient, hessian = histories.summed(derivatives, comparisons, stored)
    return Expansion(mean, gradient, factors.definite(hessian)), whitening
