"""One agent in one situation, held to the user's formula and to each bound that covers it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ole.experiments.results import AgentResult
from proofs_checks.bounds import judging
from proofs_checks.bounds.expressions import CONSTANT, NumericFormula
from proofs_checks.bounds.judging import Judgement
from proofs_checks.bounds.playing import Player
from proofs_checks.bounds.proved import Pair
from proofs_checks.bounds.results import BoundRow, CellRow
from proofs_checks.bounds.situations import BanditInstance, Situation
from theory.concentration import least_mean
from theory.lower_bounds import change_of_measure_bound


class StatedBound:
    """A user's formula: a bound on mean regret, or with `delta` one that may fail that often."""

    def __init__(self, text: str, delta: float | None, example: Situation) -> None:
        self.delta = delta
        self.formula = NumericFormula(text, [*self._names(example), CONSTANT], "the bound")

    def _names(self, situation: Situation) -> dict[str, float]:
        risk = {} if self.delta is None else {"delta": self.delta, "δ": self.delta}
        return situation.names | risk

    def value(self, situation: Situation) -> float:
        return self.formula.at(self._names(situation))

    def least_constant(self, situation: Situation, regret: float) -> float | None:
        return self.formula.least_constant(self._names(situation), regret)

    def excess(self, situation: Situation, regrets: np.ndarray) -> float:
        """What the search maximises: the least C, or else the ratio of regret to the formula."""
        measured = judging.measure(regrets, self.delta)
        if not self.formula.has_constant:
            return measured / max(self.value(situation), 1e-200)
        constant = self.least_constant(situation, measured)
        return math.inf if constant is None else constant


@dataclass(frozen=True, eq=False)
class CellTrial:
    """`ceilings` are the proved upper bounds that cover the agent here.

    Each method's `miss` is the chance that one comparison may raise a false alarm.
    """

    player: Player
    situation: Situation
    seed: int
    stated: StatedBound | None
    ceilings: Sequence[BoundRow]
    pairs: Sequence[Pair]

    @property
    def comparisons(self) -> int:
        """A raised pair takes two: one for each of its instances."""
        own = self.stated is not None and not self.stated.formula.has_constant
        return own + len(self.ceilings) + len(self.pairs) + len(self._raised)

    @property
    def _raised(self) -> list[int]:
        return [pair.arm for pair in self.pairs if pair.arm is not None]

    @cached_property
    def home(self) -> AgentResult:
        return self.player.play(self.situation, self.seed, self._raised if self.pairs else None)

    def cell(self, miss: float) -> CellRow:
        stated, situation, regrets = self.stated, self.situation, self.home.regrets
        value = stated.value(situation) if stated else None
        # Some constant fits any finite set of runs, so they contradict no formula with a free one.
        found = Judgement(judging.measure(regrets, self.player.delta), False, False, None)
        if stated and value is not None and not stated.formula.has_constant:
            most = situation.worst_regret
            found = judging.against_ceiling(regrets, value, stated.delta, most, miss)
        row = CellRow(
            agent=self.player.label, horizon=situation.horizon, environment=situation.as_data(),
            variant=situation.variant, value=value, regret_mean=self.home["regret_mean"],
            regret_se=self.home.regret_se, worst_regret=situation.worst_regret,
            measured=found.measured, contradicted=found.contradicted,
            can_contradict=found.can_contradict, runs_needed=found.runs_needed,
        )  # fmt: skip
        if stated and stated.formula.has_constant:
            row["least_constant"] = stated.least_constant(situation, found.measured)
        return row

    def proved_rows(self, miss: float) -> Iterator[BoundRow]:
        for row in self.ceilings:
            assert row["value"] is not None
            most = self.situation.worst_regret
            found = judging.against_ceiling(
                self.home.regrets, row["value"], row["delta"], most, miss
            )
            yield _marked(row, found)
        for slot, pair in enumerate(self.pairs):
            floor, regrets, most = (
                self._hardest(pair) if pair.arm is None else self._one_arm(pair, slot, miss)
            )
            row = pair.row(self.situation, self.player.label, floor) | {"informative": floor > 0}
            yield _marked(row, judging.against_floor(regrets, floor, most, miss))

    def _away(self, instance: BanditInstance, watched: Sequence[int] = ()) -> AgentResult:
        situation = Situation("rewards", instance.as_data(), self.situation.horizon)
        return self.player.play(situation, self.seed, watched)

    def _one_arm(self, pair: Pair, slot: int, miss: float) -> tuple[float, np.ndarray, float]:
        """A floor on the regret from one arm, given how often it is played once it is the best."""
        assert pair.arm is not None
        horizon, first = self.situation.horizon, pair.first
        share = least_mean(self._away(pair.second, [pair.arm]).costs["pulls_0"], miss) / horizon
        floor = change_of_measure_bound(
            first.rewards, first.baseline, horizon, pair.second.rewards[pair.arm], {pair.arm: share}
        )
        gap = first.gaps[pair.arm]
        return floor, gap * self.home.costs[f"pulls_{slot}"], gap * horizon

    def _hardest(self, pair: Pair) -> tuple[float, np.ndarray, float]:
        """A floor on the mean of the regrets on the two instances."""
        regrets = (self._away(pair.first).regrets + self._away(pair.second).regrets) / 2
        most = math.sqrt(self.situation.horizon)
        return most / 4, regrets, most


def _marked(row: Any, found: Judgement) -> BoundRow:
    return row | found._asdict()
