"""The bounds that apply to an instance. Nothing here plays, or imports JAX."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from theory import lower_bounds, upper_bounds

Row = dict[str, Any]
EVERY_LEARNER = "every learner"
MOST_RAISED_ARMS = 4


@dataclass(frozen=True)
class BanditInstance:
    rewards: tuple[float, ...]
    baseline: int

    @property
    def gaps(self) -> list[float]:
        best = max(self.rewards)
        return [best - reward for reward in self.rewards]

    def as_data(self) -> dict[str, Any]:
        return {"rewards": list(self.rewards), "baseline": self.baseline}


def _row(claim: str, side: str, agent: str, value: float | None, **more: Any) -> Row:
    row = {"claim": claim, "side": side, "agents": [agent], "value": value}
    return row | {"asymptotic": False, "delta": None, "informative": None} | more


def upper_rows(instance: BanditInstance, horizon: int, delta: float | None) -> Iterator[Row]:
    """A bound is informative if it is below the regret of always playing the worst arm."""
    rewards, baseline, arms = instance.rewards, instance.baseline, len(instance.rewards)
    gap_dependent = upper_bounds.ole_regret_bound(rewards, baseline, horizon, delta)
    gap_free = upper_bounds.ole_gap_free_bound(arms, horizon, delta)
    ucb = upper_bounds.ucb_regret_bound(rewards, baseline, horizon)
    for claim, agent, value, failure in (
        ("theorem-5.1/ole", "ole-proved", gap_dependent, delta),
        ("theorem-5.1/ole-gap-free", "ole-proved", gap_free, delta),
        ("theorem-5.1/gap-dependent", "ucb", ucb, None),
        ("theorem-5.1/gap-free", "exp3", upper_bounds.exp3_regret_bound(arms, horizon), None),
    ):
        informative = value < horizon * max(instance.gaps)
        # Gaps below 10⁻³⁰⁰ make a bound that no float holds.
        value = min(value, 1e308)
        yield _row(claim, "upper", agent, value, delta=failure, informative=informative)


def asymptotic_rows(instance: BanditInstance, horizon: int) -> Iterator[Row]:
    constants = lower_bounds.lai_robbins(instance.rewards, instance.baseline, 15)
    for claim, key, whom in (
        ("prop-I.2", "paper", "uniformly good learners"),
        ("prop-I.2/known-baseline", "known_baseline", "the same, if they know the baseline"),
    ):
        value = min(float(constants[key]) * math.log(horizon), 1e308)
        yield _row(claim, "lower", whom, value, asymptotic=True, informative=False)


@dataclass(frozen=True)
class Pair:
    """Two instances that no learner can do well on at once. In the second, `arm` is raised."""

    claim: str
    first: BanditInstance
    second: BanditInstance
    arm: int | None = None

    def row(self, agent: str = EVERY_LEARNER, value: float | None = None, **more: Any) -> Row:
        instances = [self.first.as_data(), self.second.as_data()]
        return _row(self.claim, "lower", agent, value, instances=instances, arm=self.arm, **more)


def raised_pairs(instance: BanditInstance) -> list[Pair]:
    """For the worse arms nearest the best, which are the hardest to tell from it."""
    rewards, gaps = instance.rewards, instance.gaps
    worse = [arm for arm, gap in enumerate(gaps) if gap > 0 and arm != instance.baseline]
    pairs = []
    for arm in sorted(worse, key=gaps.__getitem__)[:MOST_RAISED_ARMS]:
        raised = min(1.0, round(max(rewards) + gaps[arm], 15))
        second = BanditInstance((*rewards[:arm], raised, *rewards[arm + 1 :]), instance.baseline)
        pairs.append(Pair("prop-I.2/finite-time", instance, second, arm))
    return pairs


def hardest_pair(horizon: int) -> Pair:
    half = 0.5 / math.sqrt(horizon)
    first, second = (BanditInstance((0.5 + shift, 0.5 - shift), 0) for shift in (half, -half))
    return Pair("theorem-5.1/lower-bound", first, second)
