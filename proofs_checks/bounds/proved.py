"""The proved bounds, and where each applies. Nothing here plays."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from proofs_checks.bounds.results import BoundRow
from proofs_checks.bounds.situations import BanditInstance, Situation
from theory import lower_bounds, upper_bounds

EVERY_LEARNER = "every learner"
MOST_RAISED_ARMS = 4
LARGEST = 1e308  # gaps below 10⁻³⁰⁰ make a bound that no float holds


@dataclass(frozen=True)
class ProvedBound:
    """`instance` gives what `value` needs of a situation, or None where the bound does not apply.

    `value` takes that, T and δ. If `takes_delta`, it holds with probability 1 − δ for the agent
    run with that δ, and in expectation without one.
    """

    claim: str
    agent: str
    instance: Callable[[Situation], Any]
    value: Callable[[Any, int, float | None], float]
    takes_delta: bool = False
    asymptotic_floor: bool = False


def _lai_robbins(key: str) -> Callable[[BanditInstance, int, float | None], float]:
    return lambda arms, horizon, _: (
        float(lower_bounds.lai_robbins(arms.rewards, arms.baseline, 15)[key]) * math.log(horizon)
    )


PROVED = (
    ProvedBound(
        "theorem-5.1/ole",
        "ole-proved",
        lambda situation: situation.table,
        lambda arms, T, δ: upper_bounds.ole_regret_bound(arms.rewards, arms.baseline, T, δ),
        takes_delta=True,
    ),
    ProvedBound(
        "theorem-5.1/ole-gap-free",
        "ole-proved",
        lambda situation: situation.table,
        lambda arms, T, δ: upper_bounds.ole_gap_free_bound(len(arms.rewards), T, δ),
        takes_delta=True,
    ),
    ProvedBound(
        "theorem-5.1/gap-dependent",
        "ucb",
        lambda situation: situation.arms,
        lambda arms, T, _: upper_bounds.ucb_regret_bound(arms.rewards, arms.baseline, T),
    ),
    ProvedBound(
        "theorem-5.1/gap-free",
        "exp3",
        lambda situation: situation.arms,
        lambda arms, T, _: upper_bounds.exp3_regret_bound(len(arms.rewards), T),
    ),
    ProvedBound(
        "prop-I.2",
        "uniformly good learners",
        lambda situation: situation.table,
        _lai_robbins("paper"),
        asymptotic_floor=True,
    ),
    ProvedBound(
        "prop-I.2/known-baseline",
        "the same, if they know the baseline",
        lambda situation: situation.table,
        _lai_robbins("known_baseline"),
        asymptotic_floor=True,
    ),
)


def _row(claim: str, side: str, agent: str, value: float | None, where: Situation) -> BoundRow:
    return BoundRow(
        claim=claim, side=side, agents=[agent], value=value, asymptotic=False, delta=None,
        informative=None, horizon=where.horizon, environment=where.as_data(),
        variant=where.variant, uniform_regret=where.uniform_regret,
    )  # fmt: skip


def proved_rows(situation: Situation, delta: float | None) -> Iterator[BoundRow]:
    """An upper bound is informative if it is below the worst possible regret."""
    for bound in PROVED:
        if (instance := bound.instance(situation)) is None:
            continue
        failure, floor = delta if bound.takes_delta else None, bound.asymptotic_floor
        value = min(bound.value(instance, situation.horizon, failure), LARGEST)
        row = _row(bound.claim, "lower" if floor else "upper", bound.agent, value, situation)
        worst = situation.worst_regret
        informative = not floor and (worst is None or value < worst)
        yield row | {"asymptotic": floor, "delta": failure, "informative": informative}


@dataclass(frozen=True)
class Pair:
    """Two instances that no learner can do well on at once. In the second, `arm` is raised."""

    claim: str
    first: BanditInstance
    second: BanditInstance
    arm: int | None = None

    def row(
        self, situation: Situation, agent: str = EVERY_LEARNER, value: float | None = None
    ) -> BoundRow:
        instances = [self.first.as_data(), self.second.as_data()]
        row = _row(self.claim, "lower", agent, value, situation)
        return row | {"instances": instances, "arm": self.arm}


def pairs_for(situation: Situation) -> list[Pair]:
    if situation.table is None:
        return []
    return [*_raised_pairs(situation.table), _hardest_pair(situation.horizon)]


def _raised_pairs(instance: BanditInstance) -> list[Pair]:
    """For the worse arms nearest the best, which are the hardest to tell from it."""
    rewards, gaps = instance.rewards, instance.gaps
    worse = [arm for arm, gap in enumerate(gaps) if gap > 0 and arm != instance.baseline]
    pairs = []
    for arm in sorted(worse, key=gaps.__getitem__)[:MOST_RAISED_ARMS]:
        raised = min(1.0, round(max(rewards) + gaps[arm], 15))
        second = BanditInstance((*rewards[:arm], raised, *rewards[arm + 1 :]), instance.baseline)
        pairs.append(Pair("prop-I.2/finite-time", instance, second, arm))
    return pairs


def _hardest_pair(horizon: int) -> Pair:
    half = 0.5 / math.sqrt(horizon)
    first, second = (BanditInstance((0.5 + shift, 0.5 - shift), 0) for shift in (half, -half))
    return Pair("theorem-5.1/lower-bound", first, second)
