"""What the simulator asks of an agent and of an environment.

Both are classes of pure JAX functions, written for one run; the simulator adds `vmap`. A plain
class is compiled for each object, and a `pytree` class once for all objects of one shape.
A round is `reset`, `select`, `step`, `update`. The agent is built from the environment's
`problem` alone, so it cannot reach the true rewards.
"""

import copy
import inspect
from typing import Any, ClassVar, Self

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.settings import Settings


class Agent:
    """A learner. `t` counts rounds from 1; states, contexts and actions are any pytrees."""

    Options: ClassVar[type[Settings]] = Settings
    # An agent that lays out many runs itself gets one key a run, and no `vmap`. Its contexts,
    # actions and feedback have runs as their first axis; its state is its own business.
    handles_runs: ClassVar[bool] = False
    # Only for a yardstick: its feedback comes from `Environment.step_showing_rewards`.
    sees_rewards: ClassVar[bool] = False

    problem: Any
    settings: Any

    @classmethod
    def create(cls, problem: Any, settings: Any) -> Self:
        """Build the agent, or raise `InputError` with the reason that it cannot play here."""
        given = {"problem": problem, "settings": settings}
        wanted = inspect.signature(cls).parameters
        return cls(**{key: value for key, value in given.items() if key in wanted}).facing(**given)

    def facing(self, problem: Any, settings: Any) -> Self:
        """A copy that has a `problem` and `settings`, where this agent has none of its own."""
        agent = copy.copy(self)
        for name, value in {"problem": problem, "settings": settings}.items():
            if not hasattr(agent, name):
                object.__setattr__(agent, name, value)
        return agent

    def init(self, key: Array) -> Any:
        """The state before the first round."""
        raise NotImplementedError("the agent needs a method init")

    def select(self, state: Any, key: Array, t: Array, context: Any) -> Any:
        """The action of round t. In a bandit, an array of two arms."""
        raise NotImplementedError("the agent needs a method select")

    def policy(self, state: Any, key: Array, t: Array, context: Any) -> Array | None:
        """Under a KL penalty: each arm's probability, from which the first arm is then drawn.

        It gets the same key as `select`. With None, the first arm of `select` has probability 1.
        """
        return None

    def update(
        self, state: Any, key: Array, t: Array, context: Any, action: Any, feedback: Any
    ) -> Any:
        """The next state. In a bandit, `feedback` is 1.0 if the first arm won, else 0.0."""
        raise NotImplementedError("the agent needs a method update")

    def diverged(self, state: Any) -> Array:
        broken = [~jnp.isfinite(leaf).all() for leaf in jax.tree.leaves(state)]
        return jnp.asarray(broken, dtype=bool).any()


class Environment:
    """The world. It alone knows the truth, and so it does the accounting of regret."""

    def problem(self, horizon: int) -> Any:
        """All that an agent may know."""
        raise NotImplementedError

    def reset(self, key: Array) -> Any:
        """Begin a round: its context, or None."""
        return None

    def step(self, key: Array, context: Any, action: Any) -> tuple[Any, dict[str, Array]]:
        """The feedback, and the round's costs by name. One of them is "regret"."""
        raise NotImplementedError

    def step_showing_rewards(
        self, key: Array, context: Any, action: Any
    ) -> tuple[Any, dict[str, Array]]:
        """`step`, with numeric rewards in place of the preference."""
        raise NotImplementedError

    def arm_gaps(self, context: Any) -> Array:
        """In a bandit: the best reward less each arm's. A KL penalty needs it."""
        raise NotImplementedError("under a KL penalty, the environment needs a method arm_gaps")

    def default_agent(self) -> str:
        return "ole"

    def facts(self) -> dict[str, Any]:
        """Figures of this environment that belong beside a simulation's results."""
        return {}

    def lower_bound(self) -> float | None:
        """The coefficient of ln T in the asymptotic lower bound, where one is known."""
        return None
