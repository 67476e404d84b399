"""All that an agent knows about a decision process, and all that it is told in a round.

An agent's action is a policy: probabilities of shape (stages, states, actions).
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree, static
from theory.errors import InputError


class Trajectories(NamedTuple):
    """Two trajectories from one state. Row 0 followed the agent, and row 1 the reference policy.

    Attributes:
        states: Of shape (2, steps + 1).
        actions: Of shape (2, steps).

    Example:
        >>> import jax.numpy as jnp
        >>> both = Trajectories(jnp.array([[0, 1], [0, 0]]), actions=jnp.array([[1], [0]]))
    """

    states: Array
    actions: Array


class Comparison(NamedTuple):
    """The `feedback` of a round in a decision process.

    Attributes:
        trajectories: The two `Trajectories`.
        won: 1.0 if the agent's was preferred, else 0.0.

    Example:
        >>> import jax.numpy as jnp
        >>> both = Trajectories(jnp.array([[0, 1], [0, 0]]), actions=jnp.array([[1], [0]]))
        >>> feedback = Comparison(both, won=jnp.array(1.0))
    """

    trajectories: Trajectories
    won: Array


@pytree
class MdpProblem:
    """All that an agent knows about a decision process. Its action is a policy.

    Attributes:
        states: Their number.
        actions: Their number, the same in every state.
        steps: The length of a trajectory, H.
        discounted: Whether the policy is stationary, and judged on the whole discounted future.
        discount: γ; 1 for episodes.
        horizon: The number of rounds, T.
        features: One row for each pair of a state and an action, or None.

    Example:
        >>> import jax.numpy as jnp
        >>> class Imitator(Agent):
        ...     # It prefers the actions of the trajectories that won.
        ...     def init(self, key):
        ...         return jnp.zeros(self.problem.pairs)
        ...     def select(self, state, key, t, context):
        ...         best = state.reshape(self.problem.states, -1).argmax(axis=1)
        ...         return self.problem.policy(jnp.tile(best, (self.problem.stages, 1)))
        ...     def update(self, state, key, t, context, action, feedback):
        ...         contrast = self.problem.contrast(feedback.trajectories)
        ...         return state + (feedback.won - 0.5) * contrast
        >>> result = simulate(make_environment("riverswim"), Imitator, horizon=10, runs=2)
    """

    states: int = static()
    actions: int = static()
    steps: int = static()
    discounted: bool = static()
    discount: Any
    horizon: Any
    features: Any

    @property
    def pairs(self) -> int:
        """The number of pairs. That of state s and action a is s·actions + a."""
        return self.states * self.actions

    @property
    def stages(self) -> int:
        """The first axis of a policy: `steps`, or 1 if discounted."""
        return 1 if self.discounted else self.steps

    @property
    def parameters(self) -> int:
        """The number of features, or else of pairs."""
        return self.pairs if self.features is None else self.features.shape[1]

    def pair_numbers(self, trajectories: Trajectories) -> Array:
        """:meta private:"""
        return trajectories.states[:, :-1] * self.actions + trajectories.actions

    def evaluate(self, parameters: Array) -> Array:
        """A linear function at every pair: (parameters, ...) to (pairs, ...).

        :meta private:
        """
        return parameters if self.features is None else self.features @ parameters

    def contrast(self, trajectories: Trajectories) -> Array:
        """The features of a comparison.

        Args:
            trajectories: Those compared.

        Returns:
            The x for which θ·x is the agent's return less the reference's.
        """
        weights = jnp.array([[1.0], [-1.0]], jnp.float32) * self.discount ** jnp.arange(self.steps)
        visits = jnp.zeros(self.pairs, jnp.float32).at[self.pair_numbers(trajectories)].add(weights)
        return visits if self.features is None else visits @ self.features

    def no_moves(self) -> Array:
        """:meta private:"""
        return jnp.zeros((self.pairs, self.states), jnp.float32)

    def count_moves(self, moves: Array, trajectories: Trajectories) -> Array:
        """:meta private:"""
        return moves.at[self.pair_numbers(trajectories), trajectories.states[:, 1:]].add(1)

    def policy(self, choices: Array) -> Array:
        """Make a deterministic policy.

        Args:
            choices: An action for each stage and state.

        Returns:
            Probabilities of shape (stages, states, actions).
        """
        return jax.nn.one_hot(choices, self.actions, dtype=jnp.float32)


def mdp(problem: object, discounted: bool | None = None) -> MdpProblem:
    """Check that this is a decision process, and where it matters that it is of the right kind."""
    if not isinstance(problem, MdpProblem):
        raise InputError("it plays MDPs only, such as --env riverswim")
    if discounted and not problem.discounted:
        raise InputError("it needs a discount (--env-set discount=0.95); for episodes use o-tdle")
    if discounted is False and problem.discounted:
        raise InputError("it plays episodes without a discount; with one, use o-dqle")
    return problem
