"""Algorithm 5 as printed, and its discounted form. The manual states the reading.

The value particles make one Langevin step an episode, on that episode's TD loss alone. Their
targets use the ensemble's mean, so uncertainty does not pass from one step to the one before.
"""

from typing import ClassVar, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree, traced_settings
from ole.core.random_keys import normal
from ole.core.settings import NonNegative, Positive, Settings
from ole.inference import ensemble, langevin, schedules
from ole.mdp import rewards
from ole.mdp.agent import MdpAgent
from ole.mdp.problem import Comparison
from ole.mdp.td_ensemble import EnsembleSettings


@traced_settings
class PrintedTdSettings(EnsembleSettings):
    optimism: NonNegative = 1.0  # κ₀, in κ = κ₀·√ln(1 + t)
    value_scale: Positive = 1.0  # the deviation of Π₀
    value_step_size: Positive = 0.1  # η
    temperature: Positive = 1e-4  # β


class PrintedState(NamedTuple):
    rewards: rewards.RewardEnsemble
    values: Array  # the parameters of Q: (stages × parameters, particles)


@pytree
class PrintedOtdle(MdpAgent):
    Options: ClassVar[type[Settings]] = PrintedTdSettings
    discounted: ClassVar[bool | None] = False

    def init(self, key: Array) -> PrintedState:
        p, s = self.problem, self.settings
        reward_key, value_key = jax.random.split(key)
        prior = rewards.prior(p.parameters, s.prior_scale)
        return PrintedState(
            rewards.new_ensemble(reward_key, prior, s.particles, s.window),
            s.value_scale * normal(value_key, (p.stages * p.parameters, s.particles)),
        )

    def action_values(self, parameters: Array) -> Array:
        """Every particle's Q: (stages, pairs, particles)."""
        p = self.problem
        return jax.vmap(p.evaluate)(parameters.reshape(p.stages, p.parameters, -1))

    def select(self, state: PrintedState, key: Array, t: Array, context: None) -> Array:
        p, s = self.problem, self.settings
        q = self.action_values(state.values).reshape(-1, s.particles)
        mean, variance = ensemble.mean_and_variance(q)
        optimism = s.optimism * schedules.log_optimism(t)
        index = ensemble.optimistic_index(mean, variance, optimism)
        return p.policy(jnp.argmax(index.reshape(p.stages, p.states, p.actions), axis=2))

    def td_gradient(self, parameters: Array, pseudo_rewards: Array, told: Comparison) -> Array:
        """Lines 9 and 10: ∇ of the squared TD error, averaged over the steps of each stage."""
        p, steps = self.problem, jnp.arange(self.problem.steps)
        pairs, following = p.pair_numbers(told.trajectories)[0], told.trajectories.states[0, 1:]
        q, pull_back = jax.vjp(self.action_values, parameters)
        best = q.mean(axis=2).reshape(p.stages, p.states, p.actions).max(axis=2)
        if p.discounted:
            stage, later = 0 * steps, best[0, following]
        else:
            stage, later = steps, jnp.pad(best, ((0, 1), (0, 0)))[steps + 1, following]
        errors = q[stage, pairs] - (pseudo_rewards[pairs] + p.discount * later)[:, None]
        return pull_back(jnp.zeros_like(q).at[stage, pairs].add(errors * (p.stages / p.steps)))[0]

    def update(
        self,
        state: PrintedState,
        key: Array,
        t: Array,
        context: None,
        action: Array,
        told: Comparison,
    ) -> PrintedState:
        p, s = self.problem, self.settings
        reward_key, value_key = jax.random.split(key)
        pseudo_rewards = p.evaluate(state.rewards.particles[:, t % s.particles])
        step = s.value_step_size * s.temperature  # the paper's η multiplies β∇U
        # Π_{e−1} is a Gaussian fitted to the ensemble, no narrower than one step can resolve.
        mean, variance = ensemble.mean_and_variance(state.values)
        gradient = self.td_gradient(state.values, pseudo_rewards, told) / s.temperature
        gradient += (state.values - mean[:, None]) / (variance[:, None] + step)
        noise = normal(value_key, state.values.shape)
        contrast = p.contrast(told.trajectories)
        return PrintedState(
            rewards.learn(state.rewards, reward_key, t, contrast, told.won, s.step_size),
            langevin.langevin_step(state.values, gradient, step, noise, langevin.Diagonal(1)),
        )


@pytree
class PrintedOdqle(PrintedOtdle):
    discounted: ClassVar[bool | None] = True
