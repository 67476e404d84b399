"""An ensemble of Langevin chains that follows exp(−loss/β)·prior as comparisons arrive.

`Chain` keeps the data, draws the noise and grows the ensemble. A subclass says how particles move.
Arrays of the state have runs as their last axis.
"""

from typing import Any, ClassVar, Literal, NamedTuple, Self

import jax
import jax.numpy as jnp
from jax import Array
from pydantic import Field, model_validator

from ole.core.problem import Problem
from ole.core.pytrees import pytree, static
from ole.core.random_keys import substream
from ole.core.settings import Positive
from ole.inference import ensemble, langevin, layout, priors, schedules
from ole.inference.histories import BaselineCounts, PairCounts, Replay, each_particle
from ole.inference.layout import Noise
from ole.inference.models import Model, ModelSettings
from ole.inference.schedules import Decay, Growth

Prior = Literal["learned", "gaussian", "box"]
Preconditioner = Literal["curvature", "bound"]
Integrator = Literal["leimkuhler-matthews", "euler"]


class ChainSettings(ModelSettings):
    # The target
    loss: Literal["sum", "mean"] = "sum"
    temperature: Positive = 1.0  # β
    update: Literal["replay", "online"] = "replay"
    radius: Positive = 10.0  # B, in units of σ₀·√parameters
    prior: Prior = "learned"  # "gaussian" given a `prior_scale`, or for a nonlinear model
    first_scale: Positive = 0.4  # the σ₀ that a learned prior starts from, and leans towards

    # The step
    step_size: Positive = 0.7  # η₀
    step_schedule: Decay = "constant"
    preconditioned: bool = True
    preconditioner: Preconditioner = "curvature"  # "bound" for a nonlinear model
    integrator: Integrator = "leimkuhler-matthews"
    noise: Noise = "sign"

    # The ensemble
    particles: int = Field(8, ge=2, le=2**16)  # N₀
    particle_schedule: Growth = "constant"
    max_particles: int = Field(128, ge=2, le=2**16)

    # The data
    gradient: Literal["auto", "exact", "minibatch"] = "auto"
    batch: int = Field(0, ge=0, le=2**14)  # B₀; 0: the chain's own
    batch_schedule: Growth = "constant"
    max_batch: int = Field(256, ge=1, le=2**14)
    buffer: int = Field(2**17, ge=1, le=10**7)
    batch_noise: Positive = 0.25
    first_episode: int = Field(100, ge=1, le=10**7)

    @model_validator(mode="after")
    def _within_capacity(self) -> Self:
        if self.particle_schedule != "constant" and self.particles > self.max_particles:
            raise ValueError("particles must not exceed max_particles")
        if self.batch_schedule != "constant" and self.batch > self.max_batch:
            raise ValueError("batch must not exceed max_batch")
        if self.noise == "balanced" and (
            self.particles % 2 or self.particle_schedule != "constant"
        ):
            raise ValueError("balanced noise needs a constant, even number of particles")
        if self.prior == "box" and (self.update == "online" or self.gradient == "minibatch"):
            raise ValueError("the box prior needs update=replay and an exact gradient")
        return self


class State(NamedTuple):
    """Saved learners hold these arrays in this order."""

    particles: Array  # (parameters, particles, runs)
    last_noise: Array
    data: Any
    tuning: Any  # what the subclass keeps for its preconditioner
    overshooting: Array  # the recent share of steps that were unstable, or far outside the ball


class Round(NamedTuple):
    t: Array
    newest: Any  # the comparison just made
    batch_key: Array
    weight: Any  # of the summed loss in the target's exponent
    step: Array  # ηₜ
    noise: Array


@pytree
class Chain:
    usual_batch: ClassVar[int] = 32

    problem: Problem
    settings: ChainSettings
    model: Model = static()
    buffer: int = static()  # 0 when the gradient needs no replay buffer

    def move(self, state: State, now: Round) -> State:
        """One Langevin step of every particle. The data already hold the newest comparison."""
        raise NotImplementedError

    def first_tuning(self, runs: int) -> Any:
        return None

    def first_particles(self, draws: Array) -> Array:
        """From standard normal draws."""
        scale = self.settings.prior_scale
        return layout.project(scale * draws, self._radius(scale))[0]

    def rewards(self, state: State, context: Any) -> Array:
        """Every particle's reward for every arm: (arms, particles, runs)."""
        features, axis = self._features(context)
        rewards = each_particle(lambda p, f: self.model.rewards(p, f, self.problem.arms), axis)
        return rewards(state.particles, features)

    def advantages(self, state: State, context: Any) -> Array:
        """The rewards less the baseline's."""
        rewards = self.rewards(state, context)
        return rewards - rewards[self.problem.baseline]

    def unknown_arms(self, state: State) -> Array | None:
        """Those of which the particles can say nothing yet."""
        return None

    def describe(self, context: Any, pair: Array, won: Array) -> Any:
        """Each run's comparison, as a buffer stores it."""
        features, axis = self._features(context)
        describe = jax.vmap(self.model.describe, (axis, 0))
        return describe(features, pair[:, 0]), describe(features, pair[:, 1]), won

    @property
    def capacity(self) -> int:
        s = self.settings
        return s.particles if s.particle_schedule == "constant" else s.max_particles

    def active(self, t: Array) -> Array | None:
        """Nₜ, or None when every slot is always in use."""
        s = self.settings
        if s.particle_schedule == "constant":
            return None
        return schedules.size(s.particle_schedule, s.particles, self.capacity, s.first_episode, t)

    def init(self, key: Array) -> State:
        runs, size = len(key), self.model.size
        prior_key, noise_key = jax.vmap(jax.random.split, out_axes=1)(key)
        return State(
            self.first_particles(layout.draw_noise(prior_key, size, self.capacity, "gaussian")),
            layout.draw_noise(noise_key, size, self.capacity, self.settings.noise),
            self._no_data(runs),
            self.first_tuning(runs),
            jnp.zeros(runs, jnp.float32),
        )

    def update(
        self, state: State, key: Array, t: Array, context: Any, pair: Array, won: Array
    ) -> State:
        s, newest = self.settings, self.describe(context, pair, won)
        noise_key, store_key, batch_key, spare_key = (substream(key, use) for use in range(4))
        if self.buffer:
            state = state._replace(data=state.data.add(store_key, t, newest))
        elif s.update == "replay":
            state = state._replace(data=state.data.add(pair, won))

        draw = layout.draw_noise(noise_key, self.model.size, self.capacity, s.noise)
        noise = layout.unpack_noise(draw, self.capacity)
        if s.integrator == "leimkuhler-matthews":
            noise = langevin.averaged(noise, layout.unpack_noise(state.last_noise, self.capacity))
        weight = 1 / (s.temperature * (self.count(t) if s.loss == "mean" else 1))
        step = s.step_size * schedules.decay(s.step_schedule, t)
        # Euler never reads the stored draw, but storing it stops XLA from computing it twice.
        state = state._replace(last_noise=draw)
        state = self.move(state, Round(t, newest, batch_key, weight, step, noise))

        active, upcoming = self.active(t), self.active(t + 1)
        if active is None or upcoming is None:
            return state
        copies = ensemble.resample_spares(spare_key, state.particles, active)
        return state._replace(particles=jnp.where(upcoming > active, copies, state.particles))

    def diverged(self, state: State) -> Array:
        """Projection keeps an unstable chain finite, so look for one that keeps overshooting."""
        return ~jnp.isfinite(state.particles).all(axis=(0, 1)) | (state.overshooting > 0.5)

    def count(self, t: Array) -> Any:
        """Of the comparisons in the loss."""
        if self.settings.update == "online":
            return 1
        return jnp.minimum(t, self.buffer) if self.buffer else t

    def batch_size(self, t: Array) -> Array:
        s = self.settings
        return schedules.size(s.batch_schedule, s.batch, self._batch_slots, s.first_episode, t)

    def minibatch(self, state: State, now: Round) -> tuple[Any, Array]:
        """Comparisons from the buffer, and weights that make their sum stand for the whole."""
        stored, size = self.count(now.t), self.batch_size(now.t)
        weights = jnp.where(jnp.arange(self._batch_slots) < size, stored / size, 0)
        return state.data.sample(now.batch_key, stored, self._batch_slots), weights

    def exact_gradient(self, state: State) -> Array:
        """Of the summed loss, from counts."""
        rewards, pull_back = jax.vjp(
            lambda particles: self.rewards(state._replace(particles=particles), None),
            state.particles,
        )
        return pull_back(state.data.reward_gradient(rewards, self.problem.baseline))[0]

    def prior_scale(self, offsets: Array, t: Array, dimensions: int) -> Any:
        """σ₀, given the particles' offsets from the prior's centre, which span `dimensions`."""
        s = self.settings
        if s.prior == "learned":
            return priors.learned_scale(offsets, self.active(t), dimensions, s.first_scale)
        return s.prior_scale

    def projected(self, state: State, moved: Array, scale: Any, newton_steps: Any = 0) -> State:
        """From 2 `newton_steps` on, a chain swings across the mode, though it may stay bounded."""
        particles, shrink = layout.project(moved, self._radius(scale))
        overshot = (shrink.min(axis=0) < 0.5) | (newton_steps >= 2)
        overshooting = 0.95 * state.overshooting + 0.05 * overshot
        return state._replace(particles=particles, overshooting=overshooting)

    def _radius(self, scale: Any) -> Any:
        return self.settings.radius * scale * self.model.size**0.5

    @property
    def _batch_slots(self) -> int:
        s = self.settings
        return s.batch if s.batch_schedule == "constant" else s.max_batch

    def _features(self, context: Any) -> tuple[Any, int | None]:
        """The features, and their axis of runs."""
        return (context, 0) if self.problem.contextual else (self.problem.features, None)

    def _no_data(self, runs: int) -> Any:
        arms, zeros = self.problem.arms, lambda *shape: jnp.zeros(shape, jnp.float32)
        if self.buffer:
            context, pair = zeros(1, arms, self.problem.dimension), jnp.zeros((1, 2), jnp.int32)
            example, slots = self.describe(context, pair, zeros(1)), (runs, self.buffer)
            return Replay(jax.tree.map(lambda x: jnp.zeros(slots + x.shape[1:], x.dtype), example))
        if self.settings.update == "online":
            return None
        if self.problem.baseline is None:
            return PairCounts(zeros(arms, arms, runs), zeros(arms, runs))
        return BaselineCounts(zeros(arms, runs), zeros(arms, runs))
