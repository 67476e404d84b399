"""Chains for tabular rewards against a baseline, where a parameter is an arm's logit against it.

The loss is then a sum over arms, so its curvature is diagonal and needs no matrix.
"""

from typing import Any

import jax.numpy as jnp
from jax import Array

from ole.core.pytrees import pytree
from ole.inference import btl, langevin, layout
from ole.inference.chain import Chain, Round, State


@pytree
class LogitChain(Chain):
    """The rewards have a Gaussian prior, with the shift common to them all integrated out."""

    def first_particles(self, draws: Array) -> Array:
        return super().first_particles(draws - draws[self.problem.baseline])

    def advantages(self, state: State, context: Any) -> Array:
        return self.rewards(state, context)

    def move(self, state: State, now: Round) -> State:
        logits, arms = state.particles, self.problem.arms
        pulls, wins = (counts[:, None] for counts in state.data)
        offsets = logits - layout.sum_along(logits, 0) / arms
        scale = self.prior_scale(offsets, now.t, arms - 1)
        gradient = now.weight * btl.gradient(logits, wins, pulls) + offsets / scale**2
        rate = (wins + 1) / (pulls + 2)  # so that a run of wins cannot bring the curvature to 0
        steps = now.step / (now.weight * pulls * rate * (1 - rate) + 1 / scale**2)
        moved = langevin.langevin_step(logits, gradient, self.anchored(steps), now.noise)
        return self.projected(state, moved, scale, now.step)

    def anchored(self, by_arm: Array) -> Array:
        is_baseline = jnp.arange(len(by_arm))[:, None, None] == self.problem.baseline
        return jnp.where(is_baseline, 0, by_arm)


def _into_box(logits: Array) -> Array:
    return jnp.clip(logits, -1, 1)


@pytree
class BoxChain(LogitChain):
    """A flat prior on [−1, 1] for each logit: the recursion of theorem-5.1/ole."""

    def first_particles(self, draws: Array) -> Array:
        return Chain.first_particles(self, draws)

    def rewards(self, state: State, context: Any) -> Array:
        return self.anchored(state.particles)

    def unknown_arms(self, state: State) -> Array:
        return self.anchored(state.data.pulls[:, None] == 0)[:, 0]

    def move(self, state: State, now: Round) -> State:
        pulls, wins = (counts[:, None] for counts in state.data)
        logits = _into_box(state.particles)
        gradient = now.weight * btl.gradient(logits, wins, pulls)
        steps = now.step / (now.weight * btl.MAX_CURVATURE * jnp.maximum(pulls, 1))
        if not self.settings.preconditioned:
            steps = now.step * self.settings.temperature
        # The noise comes after the projection, which would else squeeze the ensemble at a wall.
        moved = langevin.langevin_step(logits, gradient, steps, now.noise, _into_box)
        return state._replace(particles=moved)
