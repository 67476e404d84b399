"""`ole-finite`: OLE over a finite table of reward functions.

Exact draws from the posterior stand in for Langevin steps. This is the agent of
theorem-5.1/penalised under a KL penalty, and of theorem-5.1/eluder without one.
"""

import math
from typing import Any, ClassVar, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from pydantic import Field, field_validator

from ole.core.interfaces import Agent
from ole.core.penalty import soft_policy
from ole.core.problem import Problem, bandit
from ole.core.pytrees import pytree, static
from ole.core.settings import Settings
from ole.inference import btl, ensemble
from theory.errors import require

TEMPER = 0.5  # the power of the likelihood, under a penalty
PENALISED_PARTICLES = 16
MAX_PARTICLES = 2**16


class FiniteSettings(Settings):
    functions: Any = Field(
        None, description="rewards in [0, 1], by function and arm; or by function, context and arm"
    )
    optimism: float | None = Field(None, ge=0, le=1e6, description="κ; none: √ln T, or 1")
    particles: int | None = Field(None, ge=2, le=MAX_PARTICLES, description="none: κ² + 1, or 16")

    @field_validator("functions")
    @classmethod
    def _table(cls, functions: Any) -> Any:
        if functions is None:
            return None
        try:
            table = np.array(functions, float)
        except (TypeError, ValueError, OverflowError):
            table = np.zeros(0)
        if table.ndim not in (2, 3) or not table.size:
            raise ValueError(
                "functions must be a table with one row of rewards for each function, "
                "such as [[0.9, 0.1], [0.1, 0.9]]"
            )
        if not ((table >= 0) & (table <= 1)).all():
            raise ValueError("the rewards of the functions must lie in [0, 1]")
        return table.tolist()


@pytree
class FiniteOle(Agent):
    """The state is each function's summed BTL loss, less the least of them."""

    Options: ClassVar[type[Settings]] = FiniteSettings

    problem: Problem
    rewards: Any  # (contexts, arms, functions)
    optimism: Any
    particles: int = static()
    settings: Any = None

    @classmethod
    def create(cls, problem: object, settings: FiniteSettings) -> Self:
        problem = bandit(problem)
        require(
            settings.functions is not None,
            "it needs the setting functions, such as functions=[[0.9,0.1],[0.1,0.9]]",
        )
        require(
            problem.contexts is not None or not problem.contextual,
            "it needs a finite set of contexts, such as the key contexts=8 of linear",
        )
        table = np.array(settings.functions, np.float32)
        shape = problem.contexts.shape[:2] if problem.contextual else (problem.arms,)
        require(
            table.shape[1:] == shape,
            f"each function needs {' by '.join(map(str, shape))} rewards, one for each "
            f"{'context and ' if problem.contextual else ''}arm, "
            f"not {' by '.join(map(str, table.shape[1:]))}",
        )
        rewards = np.moveaxis(table.reshape(len(table), -1, problem.arms), 0, -1)
        return cls(problem, jax.device_put(rewards), *_ensemble_for(problem, settings))

    def init(self, key: Array) -> Array:
        return jnp.zeros(self.rewards.shape[-1], jnp.float32)

    def posterior(self, losses: Array) -> Array:
        return jax.nn.softmax(-(1 if self.problem.kl_penalty is None else TEMPER) * losses)

    def draw(self, losses: Array, key: Array) -> Array:
        """This round's particles, as numbers of functions."""
        return jax.random.choice(key, len(losses), (self.particles,), p=self.posterior(losses))

    def policy(self, state: Array, key: Array, t: Array, context: Any) -> Array:
        index = self._index(state, key, context)[0]
        return soft_policy(jnp.clip(index, -1, 1), self.problem.kl_penalty)

    def select(self, state: Array, key: Array, t: Array, context: Any) -> Array:
        index, opponent = self._index(state, key, context)
        return jnp.stack([jnp.argmax(index), opponent])

    def update(
        self, state: Array, key: Array, t: Array, context: Any, action: Array, feedback: Array
    ) -> Array:
        rewards = self._rewards(context)
        logits = rewards[action[0]] - rewards[action[1]]
        losses = state + btl.loss(logits, feedback)
        return losses - losses.min()  # a common shift changes nothing, and float32 stays precise

    def _index(self, losses: Array, key: Array, context: Any) -> tuple[Array, Array]:
        """Each arm's index, and the opponent, which the theorems fix before the draw."""
        rewards, opponent = self._rewards(context), self.problem.baseline
        if opponent is None:
            opponent = jnp.argmax(rewards @ self.posterior(losses))
        drawn = rewards[:, self.draw(losses, key)]
        moments = ensemble.mean_and_variance(drawn - drawn[opponent])
        return ensemble.optimistic_index(*moments, self.optimism), opponent

    def _rewards(self, context: Any) -> Array:
        if not self.problem.contextual:
            return self.rewards[0]
        return self.rewards[jnp.argmax((self.problem.contexts == context).all(axis=(1, 2)))]


def _ensemble_for(problem: Problem, s: FiniteSettings) -> tuple[float, int]:
    """κ and N."""
    if problem.kl_penalty is not None:
        return 1.0 if s.optimism is None else s.optimism, s.particles or PENALISED_PARTICLES
    optimism = s.optimism
    if optimism is None:
        require(problem.horizon is not None, "it needs to know the horizon, or an optimism")
        optimism = max(1.0, math.log(problem.horizon)) ** 0.5
    most = min(math.floor(optimism**2 + 1), MAX_PARTICLES)
    require(
        2 <= (s.particles or most) <= most,
        "without a KL penalty it needs 2 to optimism² + 1 particles, "
        f"and the optimism is {optimism:.4g}",
    )
    return optimism, s.particles or most
