"""Optimistic Langevin Ensembles: Algorithms 1 to 4 of the paper.

A chain keeps the particles, and the agent chooses by their rewards, which are an array of shape
(arms, particles, runs).
"""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import jax.numpy as jnp
from jax import Array

from ole.bandits.ole_settings import OleSettings
from ole.core.interfaces import Agent
from ole.core.penalty import soft_policy
from ole.core.problem import Problem, bandit
from ole.core.pytrees import pytree
from ole.core.settings import Settings
from ole.inference import ensemble, layout, linear, schedules
from ole.inference.chain import Chain
from ole.inference.losses import CountedLogits
from ole.inference.samplers import compose_chain
from ole.inference.state import State
from theory.errors import require


def _less_own(by_arm: Array, arm: Array) -> Array:
    """Each run's values, less that of its own `arm`."""
    is_arm = jnp.arange(len(by_arm)).reshape(-1, *[1] * (by_arm.ndim - 1)) == arm
    return by_arm - jnp.where(is_arm, by_arm, 0).sum(axis=0)


@pytree
class Ole(Agent):
    Options: ClassVar[type[Settings]] = OleSettings
    handles_runs: ClassVar[bool] = True

    problem: Problem
    settings: OleSettings
    chain: Chain

    @classmethod
    def create(cls, problem: object, settings: OleSettings) -> Self:
        problem = bandit(problem)
        has_misfit = problem.dimension > 0 and not problem.linear
        require(
            not (settings.prior == "box" and problem.baseline is None and has_misfit),
            "the rewards are not known to be linear in the features, and the theorem for a table "
            "of rewards needs a fixed baseline",
        )
        chain = compose_chain(problem, settings, keep_common_shift=settings.index == "reward")
        s: Any = chain.settings
        require(
            problem.horizon is not None or s.optimism_schedule not in ("union", "ellipsoid"),
            "it needs to know the horizon",
        )
        if s.optimism_schedule == "ellipsoid":
            require(s.prior == "ridge", "optimism_schedule=ellipsoid needs prior=ridge")
            pull = s.pull or s.ridge**0.5 * linear.norm_bounds(problem, chain.loss.model)[1]
            s = s.model_copy(update={"pull": pull})
        else:
            require(not s.pull, "pull needs optimism_schedule=ellipsoid")
        return cls(problem, s, chain)

    def init(self, key: Array) -> State:
        return self.chain.init(key)

    def update(
        self, state: State, key: Array, t: Array, context: Any, action: Array, feedback: Array
    ) -> State:
        return self.chain.update(state, key, t, context, action, feedback)

    def diverged(self, state: State) -> Array:
        return self.chain.diverged(state)

    def select(self, state: State, key: Array, t: Array, context: Array | None) -> Array:
        return self.select_among(state, t, context, True)

    def policy(self, state: State, key: Array, t: Array, context: Array | None) -> Array:
        """The softmax of the index, with runs first."""
        s, rewards = self.settings, self.chain.rewards(state, context)
        if s.index != "reward":
            rewards = _less_own(rewards, self._opponent(rewards, t, layout.argmax))
        index = self._index(rewards, t)
        if s.index == "upside":  # A softmax needs the logits' own scale, and not just their order.
            index = ensemble.logit_of_upside(index)
        if s.prior in ("box", "ridge"):
            index = jnp.clip(index, -1, 1)
        return soft_policy(index, self.problem.kl_penalty).T

    def select_among(self, state: State, t: Array, context: Any, is_available: Any) -> Array:
        def best(by_arm: Array) -> Array:
            return layout.argmax(jnp.where(is_available, by_arm, -jnp.inf))

        s, baseline, rewards = (
            self.settings,
            self.problem.baseline,
            self.chain.rewards(state, context),
        )
        if baseline is None:
            return self._free_pair(rewards, t, best)
        if s.index != "reward" and not isinstance(self.chain.loss, CountedLogits):
            rewards -= rewards[baseline]
        indices = self._index(rewards, t)
        if s.prior == "box":  # It says nothing of an arm that has not been tried.
            is_untried = layout.zero_at(baseline, state.data.pulls[:, None] == 0)[:, 0]
            indices = jnp.where(is_untried, jnp.inf, indices)
        return self.problem.against_baseline(best(indices))

    def _opponent(self, rewards: Array, t: Array, best: Callable[[Array], Array]) -> Array:
        """The baseline, or else the leader: the arm with the highest mean."""
        if self.problem.baseline is not None:
            return self.problem.baseline
        return best(ensemble.mean_of(rewards, self.chain.active(t)))

    def _free_pair(self, rewards: Array, t: Array, best: Callable[[Array], Array]) -> Array:
        s, active, leader = self.settings, self.chain.active(t), self._opponent(rewards, t, best)
        indices = self._index(rewards if s.index == "reward" else _less_own(rewards, leader), t)
        # Under a penalty the first arm is drawn later, so the second cannot depend on it.
        if s.pair == "leader" or self.problem.kl_penalty is not None:
            return jnp.stack([best(indices), leader], axis=1)
        first = leader if s.pair == "plausible" else best(indices)
        # By Lemma D.3, the variance of a pair's logit is its information, up to a constant.
        information = ensemble.mean_and_variance(_less_own(rewards, first), active)[1]
        if s.pair == "plausible":
            information = jnp.where(_less_own(indices, leader) >= 0, information, -1)
        return jnp.stack([first, best(information)], axis=1)

    def _index(self, values: Array, t: Array) -> Array:
        values = ensemble.upside(values) if self.settings.index == "upside" else values
        mean, variance = ensemble.mean_and_variance(values, self.chain.active(t))
        optimism = self.settings.optimism * self._growth(t, mean, variance)
        return ensemble.optimistic_index(mean, variance, optimism)

    def _growth(self, t: Array, mean: Array, variance: Array) -> Array | float:
        """κ / κ₀."""
        s, arms = self.settings, self.problem.arms
        left = s.foresight * self.problem.rounds_left(t)
        match s.optimism_schedule:
            case "constant":
                return 1.0
            case "log":
                return schedules.log_optimism(t)
            case "union":
                return schedules.union_optimism(arms, self.problem.horizon, s.delta)
            case "ellipsoid":
                sizes = self.chain.loss.model.size, self.chain.capacity
                return schedules.ellipsoid_optimism(*sizes, self.problem.horizon, s.delta, s.pull)
            case "horizon":  # with fewer than five arms, a whole share explores too much
                return schedules.lai_optimism(left / max(arms, 5), variance)
        sharers = schedules.SHARERS if self.chain.loss.problem.dimension else 1
        flatness = 1 + mean**2 / 4  # far from the logit 0, a variance stands for more comparisons
        return schedules.lai_optimism(left / sharers / flatness, variance)
