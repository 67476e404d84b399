"""The agents that O-TDLE and O-DQLE are measured against. Each plays both kinds of process."""

from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike
from pydantic import Field

from ole.core.pytrees import pytree, traced_settings
from ole.core.settings import Positive, Settings
from ole.inference.beta import gamma
from ole.mdp import rewards, values
from ole.mdp.agent import MdpAgent, RewardSettings
from ole.mdp.problem import Comparison, Trajectories


def draw_transitions(key: Array, moves: Array, prior_count: ArrayLike) -> Array:
    """Each row from its Dirichlet posterior. The prior spreads `prior_count` over the states."""
    shapes = moves + prior_count / moves.shape[1]
    gamma_key, uniform_key = jax.random.split(key)
    # Gamma(a) is Gamma(a + 1)·U^(1/a), which underflows for small a unless kept as a logarithm.
    uniform = 1 - jax.random.uniform(uniform_key, shapes.shape, jnp.float32)
    return jax.nn.softmax(jnp.log(gamma(gamma_key, shapes + 1)) + jnp.log(uniform) / shapes)


class Knowledge(NamedTuple):
    rewards: Any
    moves: Array
    values: Array
    choices: Array


@pytree
class Planner(MdpAgent):
    """Follows the optimal policy of one model, chosen afresh each round."""

    def model(self, state: Knowledge, key: Array) -> tuple[Array, Array]:
        """Its transitions and rewards, with one row a pair."""
        raise NotImplementedError

    def prior(self) -> Any:
        return rewards.prior(self.problem.parameters, self.settings.prior_scale)

    def learn(self, known: Any, told: Any) -> Any:
        return rewards.absorb(known, self.problem.contrast(told.trajectories), told.won)[0]

    def init(self, key: Array) -> Knowledge:
        p = self.problem
        choices = jax.random.randint(key, (p.stages, p.states), 0, p.actions)
        return Knowledge(self.prior(), p.no_moves(), jnp.zeros(p.states, jnp.float32), choices)

    def select(self, state: Knowledge, key: Array, t: Array, context: None) -> Array:
        return self.problem.policy(state.choices)

    def update(
        self, state: Knowledge, key: Array, t: Array, context: None, action: Array, told: Any
    ) -> Knowledge:
        moves = self.problem.count_moves(state.moves, told[0])
        state = state._replace(rewards=self.learn(state.rewards, told), moves=moves)
        model_key, tie_key = jax.random.split(key)
        model = self.model(state, model_key)
        plan = values.plan_greedily(self.problem, tie_key, *model, state.values)
        return Knowledge(state.rewards, moves, *plan)


@traced_settings
class PsrlSettings(RewardSettings):
    prior_count: Positive = 1.0


@pytree
class PreferencePsrl(Planner):
    """Posterior sampling from preferences, after Novoseller et al. (2020)."""

    Options: ClassVar[type[Settings]] = PsrlSettings

    def model(self, state: Knowledge, key: Array) -> tuple[Array, Array]:
        move_key, reward_key = jax.random.split(key)
        return (
            draw_transitions(move_key, state.moves, self.settings.prior_count),
            self.problem.evaluate(rewards.draw(state.rewards, reward_key)),
        )


@traced_settings
class GreedySettings(RewardSettings):
    epsilon: float = Field(0.1, ge=0, le=1)
    ridge: Positive = 1.0


@pytree
class EpsilonGreedy(Planner):
    """Plans with the posterior means, and at each step acts uniformly with probability ε."""

    Options: ClassVar[type[Settings]] = GreedySettings

    def model(self, state: Knowledge, key: Array) -> tuple[Array, Array]:
        p = self.problem
        fit = values.regress(p, state.moves, self.settings.ridge, jnp.zeros((p.parameters, 1)))
        return fit.weights, p.evaluate(state.rewards.mean)

    def select(self, state: Knowledge, key: Array, t: Array, context: None) -> Array:
        epsilon = self.settings.epsilon
        return (1 - epsilon) * self.problem.policy(state.choices) + epsilon / self.problem.actions


@traced_settings
class RewardPsrlSettings(Settings):
    prior_count: Positive = 1.0


@pytree
class RewardPsrl(Planner):
    """The floor: PSRL (Osband et al., 2013), shown the exact reward of every step."""

    Options: ClassVar[type[Settings]] = RewardPsrlSettings
    sees_rewards: ClassVar[bool] = True

    def prior(self) -> Array:
        return jnp.zeros(self.problem.pairs, jnp.float32)

    def learn(self, known: Array, told: tuple[Trajectories, Array]) -> Array:
        return known.at[self.problem.pair_numbers(told[0])].set(told[1])

    def model(self, state: Knowledge, key: Array) -> tuple[Array, Array]:
        move_key, reward_key = jax.random.split(key)
        guesses = jax.random.uniform(reward_key, state.rewards.shape, jnp.float32)
        return (
            draw_transitions(move_key, state.moves, self.settings.prior_count),
            jnp.where(state.moves.any(axis=1), state.rewards, guesses),
        )


@pytree
class UniformPolicy(MdpAgent):
    """Every action with the same probability, at every step."""

    def init(self, key: Array) -> Array:
        return jnp.zeros((), jnp.float32)

    def select(self, state: Array, key: Array, t: Array, context: None) -> Array:
        p = self.problem
        return jnp.full((p.stages, p.states, p.actions), 1 / p.actions, jnp.float32)

    def update(
        self, state: Array, key: Array, t: Array, context: None, action: Array, told: Comparison
    ) -> Array:
        return state
