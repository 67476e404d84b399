"""Preference bandits: from rewards, features, a preference matrix, or random contexts."""

from dataclasses import replace
from typing import Annotated, Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from pydantic import Field
from scipy.special import expit, logit

from ole.core.interfaces import Environment
from ole.core.problem import Problem
from ole.core.pytrees import pytree, static
from ole.core.settings import Settings, added
from ole.inference.factors import RESOLUTION
from theory.errors import InputError, require

MAX_ARMS = 1000
MAX_DIMENSION = 1000
MAX_CONTEXT_ENTRIES = 10**7
LINEARITY = 1e-6  # the most by which rewards that count as linear differ from their best fit
Unit = Annotated[float, Field(ge=0, le=1)]
Row = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(max_length=MAX_DIMENSION)]


def _costs(gaps: Array, pair: Array, baseline: Any) -> dict[str, Array]:
    gaps = jnp.asarray(gaps)
    # An arm that does not exist costs NaN, so that its run counts as diverged.
    chosen = gaps.at[pair[0]].get(mode="fill", wrap_negative_indices=False)
    if baseline is not None:
        return {"regret": chosen}
    return {"regret": chosen, "pair_regret": (chosen + gaps[pair[1]]) / 2}


@pytree
class FixedArms(Environment):
    """The same arms every round. `preferences[i, j]` is the probability that i beats j."""

    preferences: Any
    gaps: Any
    baseline: Any
    features: Any = None
    rewards: Any = None  # only where they are the whole description of a BTL instance
    linear: bool = static(default=False)

    def problem(self, horizon: int) -> Problem:
        dimension = 0 if self.features is None else self.features.shape[1]
        features = jax.device_put(self.features)
        return Problem(
            len(self.gaps), dimension, False, self.baseline, horizon, features, linear=self.linear
        )

    def arm_gaps(self, context: None) -> Array:
        return self.gaps

    def step(self, key: Array, context: None, action: Array) -> tuple[Array, dict[str, Array]]:
        other = action[1] if self.baseline is None else self.baseline
        won = jax.random.uniform(key, dtype=jnp.float32) < self.preferences[action[0], other]
        return won.astype(jnp.float32), _costs(self.gaps, action, self.baseline)

    def lower_bound(self) -> float | None:
        if self.rewards is None or self.baseline is None:
            return None
        from theory.lower_bounds import lai_robbins

        return float(lai_robbins(self.rewards.tolist(), self.baseline, 15)["known_baseline"])


@pytree
class RandomContexts(Environment):
    """Each round, each arm's features are drawn afresh from the unit sphere; or one of a finite
    set of such `contexts` is drawn.
    """

    arms: int = static()
    nonlinear: bool = static()
    direction: Any
    baseline: Any
    contexts: Any = None

    def problem(self, horizon: int) -> Problem:
        shape, contexts = (self.arms, len(self.direction)), jax.device_put(self.contexts)
        problem = Problem(*shape, True, self.baseline, horizon, contexts=contexts)
        if self.nonlinear:
            return problem
        return replace(problem, linear=True, feature_norm=1.0, weight_norm=0.5)

    def reset(self, key: Array) -> Array:
        if self.contexts is not None:
            number = jax.random.randint(key, (), 0, len(self.contexts), jnp.int32)
            return jnp.asarray(self.contexts)[number]
        rows = jax.random.normal(key, (self.arms, len(self.direction)), jnp.float32)
        return rows * jax.lax.rsqrt(jnp.sum(rows**2, axis=1, keepdims=True) + 1e-30)

    def rewards(self, context: Array) -> Array:
        along = context @ self.direction
        return (1 + (jnp.cos(jnp.pi * (along - 0.2)) if self.nonlinear else along)) / 2

    def arm_gaps(self, context: Array) -> Array:
        rewards = self.rewards(context)
        return rewards.max() - rewards

    def step(self, key: Array, context: Array, action: Array) -> tuple[Array, dict[str, Array]]:
        rewards = self.rewards(context)
        other = action[1] if self.baseline is None else self.baseline
        chance = jax.nn.sigmoid(rewards[action[0]] - rewards[other])
        won = jax.random.uniform(key, dtype=jnp.float32) < chance
        return won.astype(jnp.float32), _costs(self.arm_gaps(context), action, self.baseline)


def rectangular(rows: list[list[float]], name: str) -> np.ndarray:
    for number, row in enumerate(rows):
        if not row or len(row) != len(rows[0]):
            raise InputError(f"row {number} of {name} has {len(row)} values; row 0, {len(rows[0])}")
    return np.array(rows)


class WithBaseline(Settings):
    baseline: int | None = Field(None, description="the arm of every comparison; none: a free pair")

    def checked_baseline(self, arms: int) -> int | None:
        if self.baseline is not None and not 0 <= self.baseline < arms:
            raise InputError(f"the baseline must be an arm, 0 to {arms - 1}, not {self.baseline}")
        return self.baseline

    def btl(self, rewards: np.ndarray, /, **more: Any) -> FixedArms:
        preferences = expit(rewards[:, None] - rewards).astype(np.float32)
        gaps = (rewards.max() - rewards).astype(np.float32)
        return FixedArms(preferences, gaps, self.checked_baseline(len(rewards)), **more)


class FromRewards(WithBaseline):
    rewards: list[Unit] = Field(min_length=1, max_length=MAX_ARMS)

    def build(self) -> FixedArms:
        return self.btl(np.array(self.rewards), rewards=np.array(self.rewards))


class FromGap(WithBaseline):
    """The last arm has reward ½ + gap/2, and every other ½ − gap/2."""

    gap: Unit
    arms: int = Field(2, ge=2, le=MAX_ARMS)

    def build(self) -> FixedArms:
        rewards = np.append(np.full(self.arms - 1, 0.5 - self.gap / 2), 0.5 + self.gap / 2)
        return self.btl(rewards, rewards=rewards)


class FromFeatures(WithBaseline):
    """Fixed features, one row an arm, with rewards `features @ weights` or any `rewards`."""

    features: list[Row] = Field(min_length=1, max_length=MAX_ARMS)
    weights: Row | None = None
    rewards: list[Unit] | None = None

    def build(self) -> FixedArms:
        features = rectangular(self.features, "features")
        arms, dimension = features.shape
        if (self.weights is None) == (self.rewards is None):
            raise InputError("with features, give either weights or rewards")
        if self.weights is not None and len(self.weights) != dimension:
            raise InputError(f"there are {dimension} features but {len(self.weights)} weights")
        rewards = np.array(self.rewards) if self.weights is None else features @ self.weights
        if len(rewards) != arms:
            raise InputError(f"there are {arms} rows of features but {len(rewards)} rewards")
        rows, logits = features - features[0], rewards - rewards[0]
        misfit = rows @ np.linalg.lstsq(rows, logits, rcond=RESOLUTION)[0] - logits
        is_linear = bool(np.abs(misfit).max() <= LINEARITY)
        return self.btl(rewards, features=features.astype(np.float32), linear=is_linear)


class FromMatrix(WithBaseline):
    """Any preference matrix. An arm's gap is the log odds by which the Condorcet winner beats it,
    which on a BTL matrix is the gap in reward. With no such winner, or one that never loses, it is
    the shortfall in Copeland score: the share of the other arms that an arm beats.
    """

    preferences: list[list[Unit]] = Field(min_length=2, max_length=MAX_ARMS)

    def build(self) -> FixedArms:
        matrix = rectangular(self.preferences, "preferences")
        arms = len(matrix)
        if matrix.shape != (arms, arms):
            raise InputError(f"preferences must be square, not {arms} by {matrix.shape[1]}")
        for i, j in np.argwhere(np.abs(matrix + matrix.T - 1) > 1e-6)[:1]:
            raise InputError(
                f"preferences[{i}][{j}] and preferences[{j}][{i}] must add to 1, "
                f"not {matrix[i, j] + matrix[j, i]:g}"
            )
        best = matrix[matrix.min(axis=1).argmax()]
        if best.min() >= 0.5 - 1e-6 and best.max() < 1:
            gaps = np.maximum(logit(best), 0)
        else:
            beaten = (matrix > 0.5 + 1e-6).sum(axis=1)
            gaps = (beaten.max() - beaten) / (arms - 1)
        baseline = self.checked_baseline(arms)
        return FixedArms(matrix.astype(np.float32), gaps.astype(np.float32), baseline)


class LinearContexts(WithBaseline):
    """The reward is (1 + u·x)/2, for a unit vector u drawn from the number `instance`."""

    arms: int = Field(10, ge=2, le=MAX_ARMS)
    dimension: int = Field(5, ge=1, le=MAX_DIMENSION)
    instance: int = Field(0, ge=0)
    contexts: int | None = added(None, ge=1, description="how many; none: a new one each round")

    def build(self) -> RandomContexts:
        random, contexts = np.random.default_rng(self.instance), None
        direction = random.normal(size=self.dimension)
        direction = (direction / np.linalg.norm(direction)).astype(np.float32)
        if self.contexts:
            require(
                self.contexts * self.arms * self.dimension <= MAX_CONTEXT_ENTRIES,
                f"contexts·arms·dimension may be at most {MAX_CONTEXT_ENTRIES:,}",
            )
            rows = random.normal(size=(self.contexts, self.arms, self.dimension))
            contexts = (rows / np.linalg.norm(rows, axis=2, keepdims=True)).astype(np.float32)
        nonlinear, baseline = isinstance(self, NonlinearContexts), self.checked_baseline(self.arms)
        return RandomContexts(self.arms, nonlinear, direction, baseline, contexts)


class NonlinearContexts(LinearContexts):
    """The reward is (1 + cos π(u·x − 0.2))/2: best on a ridge, and worse on either side of it."""
