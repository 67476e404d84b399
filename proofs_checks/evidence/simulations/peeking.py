"""A control that cheats. Lower bounds hold for learners, so it must break them."""

from typing import Any

import jax.numpy as jnp
from jax import Array

from ole.core.problem import Problem
from ole.core.pytrees import pytree
from ole.interfaces import Agent


@pytree
class Peeking(Agent):
    problem: Problem
    true_gaps: Any

    def init(self, key: Array) -> Array:
        return jnp.argmin(self.true_gaps)

    def select(self, state: Array, key: Array, t: Array, context: None) -> Array:
        return self.problem.against_baseline(state)

    def update(
        self, state: Array, key: Array, t: Array, context: None, action: Array, feedback: Array
    ) -> Array:
        return state
