"""The summed BTL loss of a chain: what it keeps of the comparisons, and its gradient."""

from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.problem import Problem
from ole.core.pytrees import pytree, static
from ole.inference import btl, factors, histories, matrices, priors, schedules
from ole.inference.chain_settings import ChainSettings
from ole.inference.histories import BaselineCounts, PairCounts, Replay, each_particle
from ole.inference.layout import product, sum_along
from ole.inference.models import Model
from ole.inference.state import Round, State

# The gradient, less any noisy remainder; and that remainder, which the chain keeps short.
Gradient = tuple[Array, Array | None]


@pytree
class Loss:
    """Of the newest comparison alone."""

    usual_batch: ClassVar[int] = 32

    problem: Problem
    settings: ChainSettings
    model: Model = static()
    buffer: int = static()  # 0 when it needs no replay buffer

    def describe(self, context: Any, pair: Array, won: Array) -> Any:
        """Each run's comparison, as a buffer stores it."""
        features, axis = self._features(context)
        describe = jax.vmap(self.model.describe, (axis, 0))
        return describe(features, pair[:, 0]), describe(features, pair[:, 1]), won

    def rewards(self, state: State, context: Any) -> Array:
        features, axis = self._features(context)
        rewards = each_particle(lambda p, f: self.model.rewards(p, f, self.problem.arms), axis)
        return rewards(state.particles, features)

    def weights(self, state: State) -> Array | None:
        return None

    def no_data(self, runs: int) -> Any:
        return None

    def no_summary(self, runs: int) -> Any:
        return None

    def recorded(self, data: Any, key: Array, now: Round, pair: Array) -> Any:
        return data

    def count(self, t: Array) -> Any:
        """Of its comparisons."""
        return 1

    def gradient(self, state: State, now: Round) -> Gradient:
        batch = jax.tree.map(lambda leaf: leaf[:, None], now.newest)
        return histories.batch_gradient(self.model, state.particles, batch, jnp.ones(1, "f")), None

    def _features(self, context: Any) -> tuple[Any, int | None]:
        """The features, and their axis of runs."""
        return (context, 0) if self.problem.contextual else (self.problem.features, None)


@pytree
class Counted(Loss):
    """Exact, from counts of wins, which suffice where there are no contexts."""

    def no_data(self, runs: int) -> BaselineCounts | PairCounts:
        arms, zeros = self.problem.arms, lambda *shape: jnp.zeros(shape, jnp.float32)
        if self.problem.baseline is None:
            return PairCounts(zeros(arms, arms, runs), zeros(arms, runs))
        return BaselineCounts(zeros(arms, runs), zeros(arms, runs))

    def recorded(self, data: Any, key: Array, now: Round, pair: Array) -> Any:
        return data.add(pair, now.newest[-1])

    def count(self, t: Array) -> Array:
        return t

    def gradient(self, state: State, now: Round) -> Gradient:
        rewards, pull_back = jax.vjp(
            lambda particles: self.rewards(state._replace(particles=particles), None),
            state.particles,
        )
        return pull_back(state.data.reward_gradient(rewards, self.problem.baseline))[0], None

    def absorbed(self, state: State, now: Round) -> tuple[Any, Array, Any]:
        """The summary with the newest comparison, its row, and whether `measured` is now urgent."""
        return None, (now.newest[0] - now.newest[1]).T, False

    def measured(self, state: State, t: Array, mean: Array) -> tuple[Any, Array]:
        """The summary made anew, and the Hessian of a linear model at the ensemble's mean."""
        features = None if self.model.name == "tabular" else self.problem.features

        def of_one_run(counts: Any, mean: Array) -> Array:
            return counts.hessian(mean, features, self.problem.baseline)

        return None, jax.vmap(of_one_run, -1, matrices.runs_axis(len(mean)))(state.data, mean)


@pytree
class CountedLogits(Counted):
    """Each parameter is an arm's logit against the baseline, so the loss is a sum over arms."""

    def gradient(self, state: State, now: Round) -> Gradient:
        pulls, wins = (counts[:, None] for counts in state.data)
        return btl.gradient(state.particles, wins, pulls), None


@pytree
class Minibatched(Loss):
    """Estimated from a minibatch of a replay buffer, which a run's particles share."""

    def no_data(self, runs: int) -> Replay:
        context = jnp.zeros((1, self.problem.arms, self.problem.dimension), jnp.float32)
        example = self.describe(context, jnp.zeros((1, 2), jnp.int32), jnp.zeros(1, jnp.float32))
        slots = (runs, self.buffer)
        return Replay(jax.tree.map(lambda x: jnp.zeros(slots + x.shape[1:], x.dtype), example))

    def recorded(self, data: Replay, key: Array, now: Round, pair: Array) -> Replay:
        return data.add(key, now.t, now.newest)

    def count(self, t: Array) -> Array:
        return jnp.minimum(t, self.buffer)

    def batch_size(self, t: Array) -> Array:
        s = self.settings
        return schedules.size(s.batch_schedule, s.batch, self._slots, s.first_episode, t)

    def gradient(self, state: State, now: Round) -> Gradient:
        return histories.batch_gradient(self.model, state.particles, *self._batch(state, now)), None

    def _batch(self, state: State, now: Round) -> tuple[Any, Array]:
        """Comparisons from the buffer, and weights that make their sum stand for the whole."""
        stored, size = self.count(now.t), self.batch_size(now.t)
        weights = jnp.where(jnp.arange(self._slots) < size, jnp.float32(stored / size), 0)
        return state.data.sample(now.batch_key, stored, self._slots), weights

    @property
    def _slots(self) -> int:
        s = self.settings
        return s.batch if s.batch_schedule == "constant" else s.max_batch


class Expansion(NamedTuple):
    """Of the summed loss, to second order."""

    about: Array
    gradient: Array
    hessian: Array
    whitening: Any  # of contexts, or None: a reward is context @ whitening @ particle


@pytree
class Expanded(Minibatched):
    """For a linear model. The loss's Taylor expansion is a control variate: a minibatch estimates
    only the remainder, whose noise is far smaller than a whole gradient's.
    """

    usual_batch: ClassVar[int] = 8

    def describe(self, context: Any, pair: Array, won: Array) -> tuple[Array, Array]:
        first, second, _ = super().describe(context, pair, won)
        return first - second, won

    def rewards(self, state: State, context: Any) -> Array:
        if state.summary.whitening is None:
            return super().rewards(state, context)
        if state.weights is not None:
            return (state.weights[:, :, None] * context[:, None]).sum(axis=-1).T
        weights = matrices.times(state.summary.whitening, state.particles)
        return product(jnp.moveaxis(context, 0, -1), weights)

    def weights(self, state: State) -> Array | None:
        if state.summary.whitening is None or self.settings.step_interval == 1:
            return None
        return matrices.times(state.summary.whitening, state.particles).T

    def no_summary(self, runs: int) -> Expansion:
        zeros = jnp.zeros((self.model.size, runs), jnp.float32)
        identity = matrices.identity(self.model.size, runs)
        whitens = self.settings.prior == "learned" and self.model.name == "linear"
        whitening = identity if whitens and self.problem.contextual else None
        return Expansion(zeros, zeros, 0 * identity, whitening)

    def gradient(self, state: State, now: Round) -> Gradient:
        about, gradient, hessian, whitening = state.summary
        (differences, _), weights = self._batch(state, now)
        columns, offsets = _seen(whitening, differences), state.particles - about[:, None]
        logits = sum_along(columns * about[:, None], 0)[:, None]
        shifts = product(columns.swapaxes(0, 1), offsets)
        left_out = btl.chance(logits + shifts) - btl.chance(logits) - btl.curvature(logits) * shifts
        remainder = product(columns, weights[:, None, None] * left_out)
        return gradient[:, None] + matrices.times(hessian, offsets), remainder

    def absorbed(self, state: State, now: Round) -> tuple[Expansion, Array, Any]:
        about, gradient, hessian, whitening = state.summary
        row = _seen(whitening, now.newest[0][:, None])[:, 0]
        logit = sum_along(row * about, 0)
        gradient += btl.gradient(logit, now.newest[1]) * row
        hessian += matrices.outer(btl.curvature(logit) * row, row)
        outweighs_all_before = sum_along(row**2, 0) > 8 + 2 * now.t / len(row)
        is_urgent = self.problem.contextual and outweighs_all_before
        return Expansion(about, gradient, hessian, whitening), row, is_urgent

    def measured(self, state: State, t: Array, mean: Array) -> tuple[Expansion, Array]:
        axis = matrices.runs_axis(len(mean))
        read = jax.vmap(_read_buffer, (0, None, -1, axis), Expansion(-1, -1, axis, axis))  # type: ignore[arg-type]
        summary = read(state.data.comparisons, self.count(t), mean, state.summary.whitening)
        return summary, summary.hessian


def _seen(whitening: Any, features: Array) -> Array:
    """Each run's rows of features, as columns in the particles' coordinates."""
    return features.T if whitening is None else matrices.transposed_times(whitening, features.T)


def _read_buffer(comparisons: Any, stored: Array, mean: Array, whitening: Any) -> Expansion:
    """One run's whitening, made anew, and its expansion about the ensemble's mean."""

    def moments(rows: Array, _: Array) -> Any:
        seen = rows @ whitening
        return seen.T @ seen, (rows**2).sum(axis=0), rows.any(axis=1).sum(dtype=jnp.float32)

    def derivatives(rows: Array, won: Array) -> Any:
        seen = rows if whitening is None else rows @ whitening
        logits = seen @ mean
        return btl.gradient(logits, won) @ seen, seen.T * btl.curvature(logits) @ seen

    if whitening is not None:
        whitening = priors.rewhitened(whitening, *histories.summed(moments, comparisons, stored))
    gradient, hessian = histories.summed(derivatives, comparisons, stored)
    return Expansion(mean, gradient, factors.definite(hessian), whitening)
