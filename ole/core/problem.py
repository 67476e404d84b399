"""What an agent knows about a preference bandit."""

from typing import Any

import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree, static
from theory.errors import InputError


@pytree
class Problem:
    """An action is a pair (chosen, other); feedback is 1.0 when the chosen arm wins, else 0.0."""

    arms: int = static()
    dimension: int = static(default=0)  # features of an arm; 0 when there are none
    contextual: bool = static(default=False)  # whether each round brings new features
    baseline: Any = None  # the other arm of every pair, or None for a free pair
    horizon: Any = None  # None when unknown
    features: Any = None  # fixed features, one row an arm, or None
    contexts: Any = None  # every context that can occur, where they are finitely many, or None
    kl_penalty: Any = None  # B, where the objective is reward − B·KL(policy ‖ uniform), or None
    linear: bool = static(default=False)  # whether rewards are known to be affine in the features
    feature_norm: Any = None  # for linear contexts: a bound on the length of a row of features,
    weight_norm: Any = None  # and on that of the true weights

    def rounds_left(self, t: Array | int) -> Array:
        """With no horizon, expect as many rounds again as have passed, and 100 an arm."""
        if self.horizon is None:
            return jnp.maximum(t, 100 * self.arms)
        return jnp.maximum(self.horizon - t, 0)

    def against_baseline(self, arm: Array) -> Array:
        """The action that compares this arm with the baseline."""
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
