"""One environment at one horizon, and the figures of it that a formula may use.

A table of rewards against a baseline is described without JAX.
"""

import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from ole import registry
from ole.core.own_code import blamed
from ole.core.settings import Settings, validate
from theory.errors import InputError, require
from theory.exact import exact_rewards

MAX_ARMS, MAX_DEPTH = 1000, 8
PENALTY = "kl_penalty"


@dataclass(frozen=True)
class BanditInstance:
    """Rewards in [0, 1] with Bradley–Terry–Luce feedback, against a fixed baseline."""

    rewards: tuple[float, ...]
    baseline: int

    @property
    def gaps(self) -> list[float]:
        best = max(self.rewards)
        return [best - reward for reward in self.rewards]

    def as_data(self) -> dict[str, Any]:
        return {"rewards": list(self.rewards), "baseline": self.baseline}


@dataclass(frozen=True, eq=False)
class Situation:
    """`source` is a kind of environment, an environment, or a function from T to one.

    A value of `given` may be the text of a formula in T. Its key `kl_penalty` is for the
    objective, and the rest for the environment. `variant` numbers the values of a sweep.
    """

    source: Any
    given: Mapping[str, Any]
    horizon: int
    variant: int = 0

    @cached_property
    def kl_penalty(self) -> float | None:
        if PENALTY not in self.given:
            return None
        from ole.core.penalty import checked_penalty

        return checked_penalty(self.given[PENALTY], "the objective")

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Every key that has a value, as plain data, with each formula computed."""
        if not isinstance(self.source, str):
            return {}
        if self._listed is not None:
            return self._listed.as_data()
        return {key: _plain(value) for key, value in self._options if value is not None}

    @cached_property
    def world(self) -> Any:
        from ole.core.interfaces import Environment

        world = self.source
        if not isinstance(world, Environment):
            require(callable(world) or isinstance(world, str), f"{world!r:.60} is no environment")
            options = self._options if isinstance(world, str) else None
            with blamed("the environment"):
                world = world(self.horizon) if options is None else options.build()
        require(isinstance(world, Environment), f"{world!r:.60} is no environment")
        return world

    @cached_property
    def problem(self) -> Any:
        from ole.core.penalty import under_penalty

        world = under_penalty(self.world, self.kl_penalty)
        with blamed("the environment"):
            return world.problem(self.horizon)

    @cached_property
    def table(self) -> BanditInstance | None:
        """Its arms, if they have no features, meet a baseline, and are judged by reward alone."""
        if self.kl_penalty is not None:
            return None
        if self._listed is not None:
            return self._listed
        world = self._fixed_arms
        if world is None or world.rewards is None or world.baseline is None:
            return None
        return BanditInstance(tuple(world.rewards.tolist()), world.baseline)

    @cached_property
    def arms(self) -> BanditInstance | None:
        """As `table`, for an agent that ignores features."""
        if self.table is not None or self.kl_penalty is not None:
            return self.table
        world = self._fixed_arms
        if world is None or world.features is None or world.baseline is None:
            return None
        rewards = 1 - world.gaps.astype(float)  # a common shift changes nothing
        return BanditInstance(tuple(rewards), world.baseline) if rewards.min() >= 0 else None

    @cached_property
    def gaps(self) -> np.ndarray | None:
        """Of each arm, where they are the same in every round."""
        if self.table is not None:
            return np.array(self.table.gaps)
        return None if self._fixed_arms is None else self._fixed_arms.gaps.astype(float)

    @cached_property
    def smallest_gap(self) -> float | None:
        """Of the arms, or in an MDP of V* − Q*, where it is known and some gap is positive."""
        import jax

        from ole.mdp.world import DecisionProcess

        gaps = self.gaps
        if self._random_contexts is not None and self.world.contexts is not None:
            gaps = np.asarray(jax.vmap(self.world.arm_gaps)(self.world.contexts))
        if type(self.world) is DecisionProcess:
            gaps = self.world.gaps[self.world.gaps > 1e-12]  # ties come with rounding errors
        return float(gaps[gaps > 0].min()) if gaps is not None and gaps.any() else None

    @property
    def is_our_bandit(self) -> bool:
        """Only there can a theorem's hypotheses be checked."""
        return self._fixed_arms is not None or self._random_contexts is not None

    @cached_property
    def worst_regret(self) -> float | None:
        """No run has more. It is unknown in a user's own environment."""
        # The penalty of playing one arm for certain.
        certain = self.kl_penalty * np.log(self.problem.arms) if self.kl_penalty else 0
        if self.gaps is not None:
            return self.horizon * float(self.gaps.max() + certain + self._best_value(self.gaps))
        from ole.mdp.world import DecisionProcess

        if type(self.world) is DecisionProcess:
            return self.horizon * self.world.optimal_value
        return None if self._random_contexts is None else self.horizon * float(1 + certain)

    @property
    def uniform_regret(self) -> float | None:
        if self.gaps is None:
            return None
        return self.horizon * float(self.gaps.mean() + self._best_value(self.gaps))

    def _best_value(self, gaps: np.ndarray) -> float:
        """What the best policy earns under the objective, less the best reward."""
        penalty = self.kl_penalty
        return penalty * np.log(np.exp(-gaps / penalty).mean()) if penalty else 0.0

    @cached_property
    def names(self) -> dict[str, float]:
        """What a formula may use. An environment's own keys come last, and so prevail."""
        from ole.mdp.problem import MdpProblem

        problem, names = self.problem, {"T": float(self.horizon)}
        if isinstance(problem, MdpProblem):
            names |= {"K": problem.actions, "d": problem.parameters, "H": problem.steps}
            names |= {"S": problem.states, "A": problem.actions}
        else:
            names |= {"K": problem.arms, "d": problem.dimension or problem.arms, "H": 1}
        if self.smallest_gap is not None:
            names |= dict.fromkeys(("gap", "Delta", "Δ"), self.smallest_gap)
        if self.kl_penalty is not None:
            names |= dict.fromkeys((PENALTY, "B"), self.kl_penalty)
        return {name: float(value) for name, value in (names | _numbers(self.settings)).items()}

    def as_data(self) -> dict[str, Any]:
        kind = self.source if isinstance(self.source, str) else type(self.world).__name__
        penalty = {} if self.kl_penalty is None else {PENALTY: self.kl_penalty}
        return {"kind": kind} | self.settings | penalty

    @cached_property
    def _random_contexts(self) -> Any:
        from ole.bandits.environments import RandomContexts

        return self.world if type(self.world) is RandomContexts else None

    @cached_property
    def _fixed_arms(self) -> Any:
        from ole.bandits.environments import FixedArms

        # A subclass may give other feedback, and charge other costs.
        return self.world if type(self.world) is FixedArms else None

    @cached_property
    def _listed(self) -> BanditInstance | None:
        if self.source != "rewards" or set(self.given) - {PENALTY} != {"rewards", "baseline"}:
            return None
        rewards, baseline = self._computed["rewards"], str(self._computed["baseline"])
        if not isinstance(rewards, list) or not baseline.isdecimal():
            return None
        require(len(rewards) <= MAX_ARMS, f"there may be at most {MAX_ARMS:,} arms")
        checked = exact_rewards(rewards, int(baseline))
        return BanditInstance(tuple(map(float, checked)), int(baseline))

    @cached_property
    def _options(self) -> Any:
        kind = registry.environment_class(self.source)
        return validate(kind, self._computed, f"environment {self.source!r}")

    @cached_property
    def _computed(self) -> dict[str, Any]:
        keys = (key for key in self.given if key != PENALTY)
        return {key: self._compute(key, self.given[key]) for key in keys}

    def _compute(self, key: str, value: Any, depth: int = 0) -> Any:
        require(depth <= MAX_DEPTH, f"the lists of {key} are nested more than {MAX_DEPTH} deep")
        if isinstance(value, list | tuple | np.ndarray):
            entries = [self._compute(key, entry, depth + 1) for entry in value]
            # An MDP's arrays convert no text. A table's rewards are read as exact decimals.
            return entries if self.source == "rewards" else list(map(_converted, entries))
        if not isinstance(value, str) or _as_number(value) is not None:
            return value
        if (key, value) == ("baseline", "none"):
            return None
        kind: type[Settings] = registry.environment_class(self.source)
        if key not in kind.model_fields or _takes_text(kind.model_fields[key].annotation):
            return value
        from proofs_checks.bounds.expressions import NumericFormula

        defaults = {name: field.default for name, field in kind.model_fields.items()}
        names = {"T": self.horizon} | _numbers(defaults | dict(self.given))
        names |= {short: names[long] for short, long in _SHORT.items() if long in names}
        number = NumericFormula(value, names, f"the value of {key},").at(names)
        whole = round(number)
        return whole if whole and abs(number / whole - 1) < 1e-12 else number


_SHORT = {"K": "arms", "d": "dimension", "H": "steps"}


def situations(
    source: Any, given: Mapping[str, Any], horizons: list[int], sweep: Mapping[str, Any]
) -> Iterator[Situation]:
    """One for each value of the sweep and each horizon."""
    if not isinstance(source, str) and {*given, *sweep} - {PENALTY}:
        raise InputError(
            "an environment that is already built takes no baseline, settings or sweep; "
            "give its kind instead, such as 'linear'"
        )
    changes = [{key: value} for key, values in sweep.items() for value in values] or [{}]
    for variant, change in enumerate(changes):
        for horizon in horizons:
            yield Situation(source, {**given, **change}, horizon, variant)


def _as_number(value: Any) -> float | None:
    try:
        is_plain = isinstance(value, str | Real) and not isinstance(value, bool)
        return float(value) if is_plain else None
    except (ValueError, OverflowError):
        return None


def _converted(value: Any) -> Any:
    number = _as_number(value) if isinstance(value, str) else None
    return value if number is None else number


def _numbers(settings: Mapping[str, Any]) -> dict[str, float]:
    numbers = {key: _as_number(value) for key, value in settings.items()}
    return {key: number for key, number in numbers.items() if number is not None}


def _takes_text(annotation: Any) -> bool:
    """A key whose value may be a word or a path has no formulas."""
    if typing.get_origin(annotation) is typing.Literal or annotation in (str, Path, bool):
        return True
    return any(map(_takes_text, typing.get_args(annotation)))


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(entry) for entry in value]
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, int | float | str | None) else str(value)
