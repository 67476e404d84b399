"""A decision process that answers a policy with two trajectories and a preference."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.interfaces import Environment
from ole.core.pytrees import pytree, static
from ole.inference.factors import solve
from ole.mdp.problem import Comparison, MdpProblem, Trajectories


def _draw(cumulative: Array, uniform: Array) -> Array:
    # Scaled by the total, so that rounding never selects an outcome of probability 0.
    return jnp.sum(cumulative[..., :-1] <= uniform[..., None] * cumulative[..., -1:], axis=-1)


@pytree
class DecisionProcess(Environment):
    steps: int = static()
    discounted: bool = static()
    discount: Any
    transitions: Any  # (states, actions, states)
    rewards: Any  # (states, actions)
    initial: Any
    reference: Any  # the stationary policy behind the other trajectory: (states, actions)
    features: Any
    gaps: Any  # V* − Q*: (stages, states, actions)
    optimal_value: Any

    def problem(self, horizon: int) -> MdpProblem:
        states, actions = self.rewards.shape
        return MdpProblem(
            states, actions, self.steps, self.discounted, self.discount, horizon, self.features
        )

    def default_agent(self) -> str:
        return "o-dqle" if self.discounted else "o-tdle"

    def facts(self) -> dict[str, Any]:
        return {"optimal_value": float(self.optimal_value)}

    def step(self, key: Array, context: None, action: Array) -> tuple[Comparison, dict[str, Array]]:
        (trajectories, rewards), costs = self.step_showing_rewards(key, context, action)
        returns = jnp.sum(rewards * self.discount ** jnp.arange(self.steps), axis=1)
        coin = jax.random.uniform(jax.random.fold_in(key, 2), dtype=jnp.float32)
        won = coin < jax.nn.sigmoid(returns[0] - returns[1])
        return Comparison(trajectories, won.astype(jnp.float32)), costs

    def step_showing_rewards(
        self, key: Array, context: None, action: Array
    ) -> tuple[tuple[Trajectories, Array], dict[str, Array]]:
        trajectories = self._roll_out(key, action)
        rewards = jnp.asarray(self.rewards)[trajectories.states[:, :-1], trajectories.actions]
        return (trajectories, rewards), {"regret": self.regret(action)}

    def regret(self, policy: Array) -> Array:
        """V*(ρ) − V^π(ρ), as an expected sum of gaps (eqs. F.3 to F.5), so that nothing cancels."""
        if self.discounted:
            moves = jnp.sum(policy[0, :, :, None] * self.transitions, axis=1)
            system = jnp.eye(len(moves), dtype=moves.dtype) - self.discount * moves
            return self.initial @ solve(system, jnp.sum(policy[0] * self.gaps[0], 1))

        def back(later: Array, stage: tuple[Array, Array]) -> tuple[Array, None]:
            chances, gaps = stage
            return jnp.sum(chances * (gaps + self.transitions @ later), axis=1), None

        start = jnp.zeros_like(self.initial)
        return self.initial @ jax.lax.scan(back, start, (policy, self.gaps), reverse=True)[0]

    def _roll_out(self, key: Array, policy: Array) -> Trajectories:
        """The two trajectories share their first state, and are independent after it."""
        first_key, later_key = (jax.random.fold_in(key, use) for use in range(2))
        first = _draw(jnp.cumsum(self.initial), jax.random.uniform(first_key, dtype=jnp.float32))
        uniforms = jax.random.uniform(later_key, (self.steps, 2, 2), jnp.float32)
        moves, reference = jnp.cumsum(self.transitions, axis=2), jnp.asarray(self.reference)

        def advance(states: Array, step: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
            number, uniform = step
            stage = 0 if self.discounted else number
            chances = jnp.stack([policy[stage, states[0]], reference[states[1]]])
            actions = _draw(jnp.cumsum(chances, axis=1), uniform[0])
            following = _draw(moves[states, actions], uniform[1])
            return following, (following, actions)

        start = jnp.stack([first, first])
        states, actions = jax.lax.scan(advance, start, (jnp.arange(self.steps), uniforms))[1]
        return Trajectories(jnp.concatenate([start[None], states]).T, actions.T)
