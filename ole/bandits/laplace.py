"""Agents that keep a Gaussian (Laplace) approximation of the posterior, for any reward model.

Each comparison updates the mode by a Newton step and the full covariance by its curvature there.
A nonlinear model is linearised at the mode, as in an extended Kalman filter.
"""

from typing import Any, ClassVar, Self

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.interfaces import Agent
from ole.core.problem import Problem, bandit
from ole.core.pytrees import pytree, static, traced_settings
from ole.core.settings import NonNegative, Settings
from ole.inference import btl
from ole.inference.gaussian import GaussianBelief
from ole.inference.models import Model, ModelSettings, choose_model


@traced_settings
class LaplaceSettings(ModelSettings):
    exploration: NonNegative = 1.0  # multiplies the posterior's standard deviation


@pytree
class LaplaceAgent(Agent):
    Options: ClassVar[type[Settings]] = LaplaceSettings

    problem: Problem
    settings: LaplaceSettings
    model: Model = static()

    @classmethod
    def create(cls, problem: object, settings: LaplaceSettings) -> Self:
        problem = bandit(problem)
        model = choose_model(settings, problem.arms, problem.dimension)
        scale = settings.prior_scale or model.prior_scale
        return cls(problem, settings.model_copy(update={"prior_scale": scale}), model)

    def features(self, context: Any) -> Any:
        return context if self.problem.contextual else self.problem.features

    def rewards(self, parameters: Array, context: Any) -> Array:
        return self.model.rewards(parameters, self.features(context), self.problem.arms)

    def init(self, key: Array) -> GaussianBelief:
        root = self.settings.prior_scale * jnp.eye(self.model.size, dtype=jnp.float32)
        # A network's gradient vanishes at the prior's mean, so it starts from a draw.
        draw = root @ jax.random.normal(key, (self.model.size,), jnp.float32)
        return GaussianBelief(jnp.zeros_like(draw) if self.model.linear else draw, root)

    def update(
        self,
        state: GaussianBelief,
        key: Array,
        t: Array,
        context: Any,
        action: Array,
        feedback: Array,
    ) -> GaussianBelief:
        first, second = (self.model.describe(self.features(context), arm) for arm in action)
        logit, gradient = jax.value_and_grad(self.model.logit)(state.mean, first, second)
        precision = btl.curvature(logit)
        shift = precision * (gradient @ state.mean) - btl.gradient(logit, feedback)
        return state.times(gradient, precision, shift)


@pytree
class LaplaceThompson(LaplaceAgent):
    """Thompson sampling from the approximation (Chapelle and Li, 2011), one draw for each arm."""

    def select(self, state: GaussianBelief, key: Array, t: Array, context: Any) -> Array:
        def best(noise: Array) -> Array:
            draw = state.mean + self.settings.exploration * (state.root @ noise)
            return jnp.argmax(self.rewards(draw, context))

        noise = jax.random.normal(key, (2, self.model.size), jnp.float32)
        if self.problem.baseline is None:
            return jax.vmap(best)(noise)
        return self.problem.against_baseline(best(noise[0]))


@pytree
class GlmUcb(LaplaceAgent):
    """GLM-UCB (Filippi, Cappé, Garivier and Szepesvári, 2010), on the logit against the other arm.

    The width is `exploration`·√(ln t) standard deviations. With a free pair, the other arm is the
    estimated best.
    """

    def select(self, state: GaussianBelief, key: Array, t: Array, context: Any) -> Array:
        rewards, linearised = jax.linearize(lambda p: self.rewards(p, context), state.mean)
        spread = jax.vmap(linearised, 1, 1)(state.root)
        other = jnp.argmax(rewards) if self.problem.baseline is None else self.problem.baseline
        deviation = jnp.linalg.norm(spread - spread[other], axis=1)
        arm = jnp.argmax(rewards + self.settings.exploration * jnp.sqrt(jnp.log1p(t)) * deviation)
        if self.problem.baseline is None:
            return jnp.stack([other, arm])
        return self.problem.against_baseline(arm)
