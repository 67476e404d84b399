"""Play an agent, and hold it to each bound that covers it.

Regret can be heavy-tailed, so the intervals assume only bounded, independent runs.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

import ole
from ole.bandits.environments import FixedArms
from ole.core.pytrees import pytree
from ole.experiments.results import AgentResult
from ole.registry import Entrant, make_environment
from proofs_checks.bounds.formulas import MOST_RAISED_ARMS, BanditInstance, Pair, Row
from theory.concentration import mean_interval
from theory.errors import require
from theory.lower_bounds import change_of_measure_bound


@pytree
class _WatchedArms(FixedArms):
    """It also counts the pulls of a few arms."""

    watched: Any = None

    def step(self, key: Array, context: None, action: Array) -> tuple[Array, dict[str, Array]]:
        feedback, costs = FixedArms.step(self, key, context, action)
        pulled = (self.watched == action[0]).astype(jnp.float32)
        return feedback, costs | {f"pulls_{n}": pulled[n] for n in range(MOST_RAISED_ARMS)}


@dataclass(frozen=True)
class BoundTest:
    """`miss` is the chance that one end of one interval is wrong."""

    label: str
    entrant: Entrant
    horizon: int
    runs: int
    seed: int
    miss: float
    progress: Callable[[float], None] | None

    def play(self, instance: BanditInstance, watched: Sequence[int | None] = ()) -> AgentResult:
        world: Any = make_environment("rewards", **instance.as_data())
        slots = np.full(MOST_RAISED_ARMS, -1)
        slots[: len(watched)] = watched
        result = ole.simulate(
            _WatchedArms(world.preferences, world.gaps, world.baseline, watched=slots),
            {self.label: self.entrant},
            horizon=self.horizon,
            runs=self.runs,
            seed=self.seed,
            progress=self.progress,
        ).agents[self.label]
        require(
            not result.diverged,
            f"{result.diverged} runs of {self.label} diverged or chose an arm that does not exist, "
            f"on the rewards {list(instance.rewards)}; a bound speaks of all runs",
        )
        return result

    def interval(self, values: np.ndarray, most: float) -> tuple[float, float]:
        """For the expectation of values in [0, most]."""
        share = float(np.clip(values.mean() / most, 0, 1)) if most else 0.0
        low, high = mean_interval(share, len(values), self.miss)
        return most * low, most * high

    def against_upper(self, row: Row, instance: BanditInstance, regrets: np.ndarray) -> Row:
        if row["delta"] is None:
            least, _ = self.interval(regrets, self.horizon * max(instance.gaps))
            return row | _finding(regrets.mean(), least > row["value"])
        least, _ = self.interval(regrets > row["value"], 1)
        return row | _finding(np.quantile(regrets, 1 - row["delta"]), least > row["delta"])

    def against_raised(self, pairs: Sequence[Pair], home: AgentResult) -> Iterator[Row]:
        """A floor on the regret from one arm, given how often it is played once it is the best."""
        for slot, pair in enumerate(pairs):
            assert pair.arm is not None
            away = self.play(pair.second, [pair.arm]).costs["pulls_0"]
            share = self.interval(away, self.horizon)[0] / self.horizon
            first, raised = pair.first, pair.second.rewards[pair.arm]
            floor = change_of_measure_bound(
                first.rewards, first.baseline, self.horizon, raised, {pair.arm: share}
            )
            gap = first.gaps[pair.arm]
            yield self._floor(pair, floor, gap * home.costs[f"pulls_{slot}"], gap * self.horizon)

    def against_hardest(self, pair: Pair) -> Row:
        """A floor on the mean of the regrets on the two instances."""
        regrets = (self.play(pair.first).regrets + self.play(pair.second).regrets) / 2
        return self._floor(pair, math.sqrt(self.horizon) / 4, regrets, math.sqrt(self.horizon))

    def _floor(self, pair: Pair, floor: float, regrets: np.ndarray, most: float) -> Row:
        finding = _finding(regrets.mean(), self.interval(regrets, most)[1] < floor)
        return pair.row(self.label, floor, informative=floor > 0, **finding)


def _finding(measured: Any, contradicted: Any) -> Row:
    return {"measured": float(measured), "contradicted": bool(contradicted)}
