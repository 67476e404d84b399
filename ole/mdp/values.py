"""Least-squares temporal differences on all the moves seen so far, and planning with them."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from ole.inference.factors import inverse_root
from ole.mdp.problem import MdpProblem

FEW_STATES = 12  # up to here, launching a matrix product for each run costs more than its sums


class Regression(NamedTuple):
    """Ridge regression of a next state's value on the pair, shrunk towards the states' average."""

    weights: Array  # (pairs, states): the fit at each pair, as a linear function of the values
    noise: Array  # (pairs, draws): draws from the fit's posterior about its mean, for unit noise

    def predict(self, values: Array) -> Array:
        """The fit of each column of `values`, which has one row a state."""
        if len(values) > FEW_STATES:
            return self.weights @ values
        return functools.reduce(jnp.add, map(jnp.outer, self.weights.T, values))


def regress(problem: MdpProblem, moves: Array, ridge: ArrayLike, noise: Array) -> Regression:
    """`noise` has mean 0, variance 1 and shape (parameters, draws)."""
    visits = moves.sum(axis=1, keepdims=True)
    if problem.features is None:
        weights, noise = moves / (visits + ridge), noise * jax.lax.rsqrt(visits + ridge)
    else:
        features = problem.features
        gram = features.T @ (visits * features) + ridge * jnp.eye(features.shape[1], dtype="f")
        whitened = (features @ inverse_root(gram)).T
        weights, noise = whitened.T @ (whitened @ moves), whitened.T @ noise
    return Regression(weights + (1 - weights.sum(axis=1, keepdims=True)) / problem.states, noise)


def plan(
    problem: MdpProblem, back_up: Callable[[Array], tuple[Array, Array]], values: Array
) -> tuple[Array, Array]:
    """Apply `back_up`, from next values to (values, choices), once for each step.

    Episodes start from the zero values after their last step. Discounted plans carry on from
    `values`, the last round's. Returns the values to carry on from, and every stage's choices.
    """
    # A backup outside a loop, or in a loop of one step, is fused with the whole round by XLA,
    # which then takes up to half a minute to compile.
    length = max(problem.steps, 2)
    if problem.discounted:
        start = (values, jnp.zeros(problem.states, int))
        values, choices = jax.lax.fori_loop(0, length, lambda _, last: back_up(last[0]), start)
        return values, choices[None]
    end = jnp.zeros_like(values)
    values, choices = jax.lax.scan(lambda later, _: back_up(later), end, None, length, reverse=True)
    return values, choices[-problem.steps :]


def plan_greedily(
    problem: MdpProblem, key: Array, transitions: Array, rewards: Array, values: Array
) -> tuple[Array, Array]:
    """`plan` for one model, with ties broken at random."""
    ties = jax.random.uniform(key, (problem.states, problem.actions), jnp.float32)

    def back_up(later: Array) -> tuple[Array, Array]:
        expected = jnp.clip(transitions @ later, later.min(), later.max())
        q = (rewards + problem.discount * expected).reshape(ties.shape)
        best = q.max(axis=1)
        return best, jnp.argmax(jnp.where(q == best[:, None], ties, -1), axis=1)

    return plan(problem, back_up, values)
