"""Classical bandit agents. Against a fixed baseline, each arm is a coin with its own win rate."""

from typing import Any, ClassVar, NamedTuple, Self

import jax
import jax.numpy as jnp
from jax import Array
from jax.scipy.special import xlogy

from ole.core.interfaces import Agent
from ole.core.problem import Problem, bandit
from ole.core.pytrees import pytree, traced_settings
from ole.core.settings import NonNegative, Positive, Settings
from ole.inference.beta import beta
from theory import bernoulli
from theory.errors import InputError


def bernoulli_kl(p: Any, q: Any) -> Array:
    return bernoulli.bernoulli_kl(p, q, lambda a, b: xlogy(a, a / b))


def random_argmax(key: Array, values: Array) -> Array:
    return jnp.argmax(jnp.where(values == values.max(), jax.random.uniform(key, values.shape), -1))


class Pulls(NamedTuple):
    pulls: Array
    wins: Array

    @property
    def win_rates(self) -> Array:
        return self.wins / jnp.maximum(self.pulls, 1)


@pytree
class IndexAgent(Agent):
    """Plays the arm with the highest index against the baseline."""

    problem: Problem
    settings: Any

    @classmethod
    def create(cls, problem: object, settings: Settings) -> Self:
        return cls(
            bandit(problem, baseline=True), settings if type(settings).model_fields else None
        )

    def index(self, counts: Pulls, key: Array, t: Array) -> Array:
        raise NotImplementedError

    def with_known_baseline(self, index: Array) -> Array:
        return jnp.where(jnp.arange(self.problem.arms) == self.problem.baseline, 0.5, index)

    def init(self, key: Array) -> Any:
        return Pulls(*jnp.zeros((2, self.problem.arms), jnp.float32))

    def select(self, state: Any, key: Array, t: Array, context: Any) -> Array:
        return self.problem.against_baseline(jnp.argmax(self.index(state, key, t)))

    def update(
        self, state: Any, key: Array, t: Array, context: Any, action: Array, feedback: Array
    ) -> Any:
        hit = jnp.arange(self.problem.arms) == action[0]
        return Pulls(state.pulls + hit, state.wins + hit * feedback)


@traced_settings
class ThompsonSettings(Settings):
    sharpness: Positive = 1.0  # counts are multiplied by this; 1 is the exact posterior


@pytree
class Thompson(IndexAgent):
    """Thompson (1933): Beta(1, 1) posteriors of the win rates, with the baseline's fixed at ½."""

    Options: ClassVar[type[Settings]] = ThompsonSettings

    def index(self, counts: Pulls, key: Array, t: Array) -> Array:
        shapes = self.settings.sharpness * jnp.stack([counts.wins, counts.pulls - counts.wins])
        return self.with_known_baseline(beta(key, *shapes))


@traced_settings
class KlUcbSettings(Settings):
    exploration: NonNegative = 1.0
    plus: bool = False  # KL-UCB+, with ln(t/n) in place of ln t


@pytree
class KlUcb(IndexAgent):
    """Garivier and Cappé (2011): the largest q with n·kl(p̂, q) ≤ ln t. The baseline's is ½."""

    Options: ClassVar[type[Settings]] = KlUcbSettings

    def index(self, counts: Pulls, key: Array, t: Array) -> Array:
        pulls = jnp.maximum(counts.pulls, 1)
        level = self.settings.exploration * jnp.log(t / pulls if self.settings.plus else t) / pulls
        upper = kl_upper_bound(counts.win_rates, level)
        return self.with_known_baseline(jnp.where(counts.pulls == 0, jnp.inf, upper))


def kl_upper_bound(p: Array, level: Array) -> Array:
    """The q ≥ p with kl(p, q) = level, by Newton's method from above, where it is monotone."""
    entropy = -xlogy(p, p) - xlogy(1 - p, 1 - p)
    near_one = 1 - jnp.exp(-(level + entropy) / jnp.maximum(1 - p, 1e-7))
    highest = jnp.clip(jnp.minimum(p + jnp.sqrt(level / 2), near_one), 1e-7, 1 - 1e-7)

    def improve(_: int, q: Array) -> Array:
        slope = jnp.maximum(q - p, 1e-7) / (q * (1 - q))
        return jnp.clip(q - (bernoulli_kl(p, q) - level) / slope, jnp.maximum(p, 1e-7), highest)

    return jax.lax.fori_loop(0, 4, improve, highest)


def _needs_horizon(problem: object) -> Problem:
    if bandit(problem, baseline=True).horizon is None:
        raise InputError("it needs to know the horizon")
    return bandit(problem)


@pytree
class Ucb(IndexAgent):
    """Each arm once, then p̂ + √(ln T / 2n). The baseline is an arm like any other."""

    @classmethod
    def create(cls, problem: object, settings: Settings) -> Self:
        return cls(_needs_horizon(problem), None)

    def index(self, counts: Pulls, key: Array, t: Array) -> Array:
        bonus = jnp.sqrt(jnp.log(self.problem.horizon) / (2 * jnp.maximum(counts.pulls, 1)))
        return jnp.where(counts.pulls == 0, jnp.inf, counts.win_rates + bonus)


@pytree
class Exp3(IndexAgent):
    """Exponential weights on importance-weighted losses, at the rate √(2 ln K / TK), unmixed."""

    @classmethod
    def create(cls, problem: object, settings: Settings) -> Self:
        return cls(_needs_horizon(problem), None)

    def init(self, key: Array) -> Array:
        return jnp.zeros(self.problem.arms, jnp.float32)

    def _log_weights(self, losses: Array) -> Array:
        arms = self.problem.arms
        return -jnp.sqrt(2 * jnp.log(arms) / arms / self.problem.horizon) * losses

    def policy(self, state: Array, key: Array, t: Array, context: Any) -> Array:
        return jax.nn.softmax(self._log_weights(state))

    def select(self, state: Array, key: Array, t: Array, context: Any) -> Array:
        return self.problem.against_baseline(jax.random.categorical(key, self._log_weights(state)))

    def update(
        self, state: Array, key: Array, t: Array, context: Any, action: Array, feedback: Array
    ) -> Array:
        hit = jnp.arange(self.problem.arms) == action[0]
        chances = self.policy(state, key, t, context)
        losses = state + jnp.where(hit, (1 - feedback) / chances, 0)
        return losses - losses.min()  # a common shift changes nothing, and float32 stays precise


@pytree
class Greedy(IndexAgent):
    """Each arm once, then the best win rate so far; with a free pair, the best two."""

    @classmethod
    def create(cls, problem: object, settings: Settings) -> Self:
        return cls(bandit(problem), None)

    def select(self, state: Pulls, key: Array, t: Array, context: Any) -> Array:
        rates = jnp.where(state.pulls == 0, jnp.inf, state.win_rates)
        if self.problem.baseline is not None:
            arm = random_argmax(key, self.with_known_baseline(rates))
            return self.problem.against_baseline(arm)
        first = random_argmax(key, rates)
        return jnp.stack([first, random_argmax(key, rates.at[first].set(-1))])

    def update(
        self, state: Pulls, key: Array, t: Array, context: Any, action: Array, feedback: Array
    ) -> Pulls:
        state = super().update(state, key, t, context, action, feedback)
        if self.problem.baseline is not None:
            return state
        return super().update(state, key, t, context, action[::-1], 1 - feedback)


@pytree
class Uniform(IndexAgent):
    """Every arm with the same probability."""

    @classmethod
    def create(cls, problem: object, settings: Settings) -> Self:
        return cls(bandit(problem), None)

    def policy(self, state: Any, key: Array, t: Array, context: Any) -> Array:
        return jnp.full(self.problem.arms, 1 / self.problem.arms, jnp.float32)

    def select(self, state: Any, key: Array, t: Array, context: Any) -> Array:
        pair = jax.random.randint(key, (2,), 0, self.problem.arms)
        return pair if self.problem.baseline is None else self.problem.against_baseline(pair[0])
