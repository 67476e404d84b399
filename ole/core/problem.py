"""What an agent knows about a preference bandit."""

from typing import Any

import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree, static
from theory.errors import InputError


@pytree
class Problem:
    """What an agent knows about a bandit. An action is a pair of arms: (chosen, other).

    Attributes:
        arms: How many arms there are.
        dimension: How many features an arm has; 0 when there are none.
        contextual: Whether each round brings new features.
        baseline: The other arm of every pair, or None for a free pair.
        horizon: How many rounds there are, or None when unknown.
        features: Fixed features, one row an arm, or None.
        contexts: Every context that can occur, where they are finitely many, or None.
        kl_penalty: B, where the objective is reward − B·KL(policy ‖ uniform), or None.
        linear: Whether the rewards are known to be affine in the features.
        feature_norm: For linear contexts, a bound on the length of a row of features.
        weight_norm: For linear contexts, a bound on the length of the true weights.

    Example:
        >>> problem = Problem(arms=3, baseline=2, horizon=100)
        >>> problem.against_baseline(0).tolist(), int(problem.rounds_left(40))
        ([0, 2], 60)
    """

    arms: int = static()
    dimension: int = static(default=0)
    contextual: bool = static(default=False)
    baseline: Any = None
    horizon: Any = None
    features: Any = None
    contexts: Any = None
    kl_penalty: Any = None
    linear: bool = static(default=False)
    feature_norm: Any = None
    weight_norm: Any = None

    def rounds_left(self, t: Array | int) -> Array:
        """Count the rounds to come.

        Args:
            t: The round, from 1.

        Returns:
            Those after it. With no horizon, as many again as have passed, and at least 100 an arm.
        """
        if self.horizon is None:
            return jnp.maximum(t, 100 * self.arms)
        return jnp.maximum(self.horizon - t, 0)

    def against_baseline(self, arm: Array) -> Array:
        """Make an action from an arm.

        Args:
            arm: The chosen arm.

        Returns:
            The pair of it and the baseline.
        """
        if self.baseline is None:
            raise InputError("it needs a fixed baseline (--baseline)")
        return jnp.stack([arm, jnp.full_like(arm, self.baseline)], axis=-1)


def bandit(problem: object, baseline: bool | None = None) -> Problem:
    """Check that this is a bandit, and where it matters that it has a baseline, or has none."""
    if not isinstance(problem, Problem):
        raise InputError("it plays bandits only; for an MDP use o-tdle, or o-dqle with a discount")
    if baseline and problem.baseline is None:
        raise InputError("it needs a fixed baseline (--baseline); for a free pair try dts")
    if baseline is False and problem.baseline is not None:
        raise InputError("it picks both arms, so leave out the baseline")
    return problem
