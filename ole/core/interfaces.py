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
    """A learner, as pure JAX functions written for one run. Define `init`, `select` and `update`.

    `self.problem` is a `Problem` in a bandit, and an `MdpProblem` in a decision process.
    `self.settings` is an instance of the class's `Options`, a subclass of `Settings`.

    Each call gets a fresh `key`. It is of a fast kind that `jax.random.poisson` refuses; for that
    function, pass `jax.random.key(jax.random.bits(key))`.

    Example:
        >>> import jax.numpy as jnp
        >>> class Leader(Agent):
        ...     def init(self, key):
        ...         return jnp.zeros(self.problem.arms)
        ...     def select(self, state, key, t, context):
        ...         return self.problem.against_baseline(jnp.argmax(state))
        ...     def update(self, state, key, t, context, action, feedback):
        ...         return state.at[action[0]].add(feedback - 0.5)
        >>> result = simulate([0.9, 0.5], Leader, baseline=1, horizon=100, runs=8)
    """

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
        """Build the agent. Override it to raise `InputError` where the agent cannot play.

        Args:
            problem: All that it may know.
            settings: Its `Options`, validated.

        Returns:
            The agent.
        """
        given = {"problem": problem, "settings": settings}
        wanted = inspect.signature(cls).parameters
        return cls(**{key: value for key, value in given.items() if key in wanted}).facing(**given)

    def facing(self, problem: Any, settings: Any) -> Self:
        """A copy that has a `problem` and `settings`, where this agent has none of its own.

        :meta private:
        """
        agent = copy.copy(self)
        for name, value in {"problem": problem, "settings": settings}.items():
            if not hasattr(agent, name):
                object.__setattr__(agent, name, value)
        return agent

    def init(self, key: Array) -> Any:
        """Begin a run.

        Args:
            key: A JAX random key.

        Returns:
            The state: any pytree of arrays, whose shapes never change.
        """
        raise NotImplementedError("the agent needs a method init")

    def select(self, state: Any, key: Array, t: Array, context: Any) -> Any:
        """Choose a round's action.

        Args:
            state: From `init`, or the last `update`.
            key: A JAX random key.
            t: The round, from 1.
            context: This round's features, one row an arm; None if the rounds bring none.

        Returns:
            In a bandit, an array of two arms: the one that is charged regret, and its opponent. In
            a decision process, a policy: probabilities of shape (stages, states, actions).
        """
        raise NotImplementedError("the agent needs a method select")

    def policy(self, state: Any, key: Array, t: Array, context: Any) -> Array | None:
        """Give the law of a round's first arm. Only a simulation with a KL penalty asks for it.

        Args:
            state: From `init`, or the last `update`.
            key: The same key as `select` gets.
            t: The round, from 1.
            context: This round's features, one row an arm; None if the rounds bring none.

        Returns:
            Each arm's probability. The simulator draws the first arm from these, and takes its
            opponent from `select`. By default None: the first arm of `select` has probability 1.
        """
        return None

    def update(
        self, state: Any, key: Array, t: Array, context: Any, action: Any, feedback: Any
    ) -> Any:
        """Learn from a round.

        Args:
            state: From `init`, or the last `update`.
            key: A JAX random key.
            t: The round, from 1.
            context: This round's features, one row an arm; None if the rounds bring none.
            action: What was played.
            feedback: In a bandit, 1.0 if the first arm won, 0.0 if it lost, and 0.5 for a tie told
                to a `Learner`. In a decision process, a `Comparison`.

        Returns:
            The next state.
        """
        raise NotImplementedError("the agent needs a method update")

    def diverged(self, state: Any) -> Array:
        """Say whether a run is to be set aside and counted as diverged.

        Args:
            state: The run's state.

        Returns:
            A Boolean. By default, whether any number in the state is not finite.
        """
        broken = [~jnp.isfinite(leaf).all() for leaf in jax.tree.leaves(state)]
        return jnp.asarray(broken, dtype=bool).any()


class Environment:
    """The world. It alone knows the truth, and so it counts regret. Define `problem` and `step`.

    Example:
        >>> import jax
        >>> class Coin(Environment):
        ...     def problem(self, horizon):
        ...         return Problem(arms=2, baseline=1, horizon=horizon)
        ...     def step(self, key, context, action):
        ...         won = jax.random.bernoulli(key, 0.7 - 0.2 * action[0])
        ...         return won.astype("float32"), {"regret": 0.8 * action[0]}
        >>> result = simulate(Coin(), "ucb", horizon=100, runs=8)
    """

    def problem(self, horizon: int) -> Any:
        """State all that an agent may know.

        Args:
            horizon: The rounds in a run.

        Returns:
            A `Problem`, or an `MdpProblem`.
        """
        raise NotImplementedError

    def reset(self, key: Array) -> Any:
        """Begin a round.

        Args:
            key: A JAX random key.

        Returns:
            Its context: features, one row an arm. By default None.
        """
        return None

    def step(self, key: Array, context: Any, action: Any) -> tuple[Any, dict[str, Array]]:
        """Play a round.

        Args:
            key: A JAX random key.
            context: From `reset`.
            action: From the agent's `select`.

        Returns:
            The feedback for the agent's `update`, and the round's costs by name. One of them is
            "regret".
        """
        raise NotImplementedError

    def step_showing_rewards(
        self, key: Array, context: Any, action: Any
    ) -> tuple[Any, dict[str, Array]]:
        """Play a round for a yardstick whose class sets `sees_rewards`.

        Args:
            key: A JAX random key.
            context: From `reset`.
            action: From the agent's `select`.

        Returns:
            As `step`, with numeric rewards in place of the preference.
        """
        raise NotImplementedError

    def arm_gaps(self, context: Any) -> Array:
        """State the truth of a bandit's round. Only a simulation with a KL penalty asks for it.

        Args:
            context: From `reset`.

        Returns:
            The best reward less each arm's.
        """
        raise NotImplementedError("under a KL penalty, the environment needs a method arm_gaps")

    def default_agent(self) -> str:
        """Name the agent that plays when none is given.

        Returns:
            By default "ole".
        """
        return "ole"

    def facts(self) -> dict[str, Any]:
        """Give figures that belong beside a simulation's results.

        Returns:
            Further keys of the result. By default none.
        """
        return {}

    def lower_bound(self) -> float | None:
        """Give the asymptotic lower bound on regret.

        Returns:
            Its coefficient of ln T. By default None, for unknown.
        """
        return None
