"""Look through a family for the instance on which an agent most exceeds a formula.

A spread of instances is screened, the best is improved one axis at a time, and the leaders race on
new runs. The result is only a candidate: the caller tests it on seeds that the search never saw.
"""

import itertools
import json
import math
import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ole import registry
from proofs_checks.bounds.families import search_space
from proofs_checks.bounds.playing import Player
from proofs_checks.bounds.situations import Situation
from proofs_checks.bounds.trials import CellTrial, StatedBound
from theory.errors import InputError

SCREENED, CLIMBED, FINALISTS, LAPS = 18, 18, 3, 2
PLAYS = SCREENED + CLIMBED + FINALISTS * LAPS
Place = tuple[int, ...]


class InstanceSearch:
    """`start` holds the kind of environment, the horizon, and the keys that the user has fixed."""

    def __init__(self, player: Player, start: Situation, seed: int) -> None:
        self.player, self.start = player, start
        self.space = search_space(start.source, dict(start.given), start.horizon)
        if "baseline" not in start.given and self._needs_free_pair():
            fixed = {**start.given, "baseline": None}
            self.space = search_space(start.source, fixed, start.horizon)
        self.random = np.random.default_rng([seed, 1])
        # Above every seed that a user can give.
        self.seeds = [2**63 + int(n) for n in self.random.integers(2**62, size=1 + LAPS)]
        self.sizes = [len(values) for values in self.space.axes.values()]
        self.scores: dict[Place, float] = {}
        self.refusals: list[InputError] = []
        self.tried = 0

    @property
    def example(self) -> Situation:
        return replace(self.start, given=self.space.example())

    def run(self, stated: StatedBound) -> Situation:
        for place in self._spread():
            self._score(place, stated)
        self._climb(stated)
        leaders = sorted(self.scores, key=self.scores.__getitem__, reverse=True)[:FINALISTS]
        finalists = [self._situation(p) for p in leaders if self.scores[p] > -math.inf]
        if not finalists:
            raise self.refusals[0]

        def raced(situation: Situation) -> float:
            laps = [self.player.play(situation, seed).regrets for seed in self.seeds[1:]]
            return stated.excess(situation, np.concatenate(laps))

        winner = max(finalists, key=raced)
        self.player.on_rounds((PLAYS - self.tried - LAPS * len(finalists)) * self.start.horizon)
        return winner

    def _needs_free_pair(self) -> bool:
        example = self.example
        free = replace(example, given={**example.given, "baseline": None})
        return not self._can_play(example) and self._can_play(free)

    def _can_play(self, situation: Situation) -> bool:
        try:
            self.player.agent_for(situation)
        except InputError:
            return False
        return True

    def _situation(self, place: Place) -> Situation:
        axes = self.space.axes
        point = {name: axes[name][n] for name, n in zip(axes, place, strict=True)}
        return replace(self.start, given=self.space.build(point))

    def _score(self, place: Place, stated: StatedBound) -> None:
        """An instance that the agent or the formula refuses is passed over, and so is one on
        which not even the worst possible regret would take the lead.
        """
        if place in self.scores:
            return
        self.scores[place] = -math.inf
        try:
            situation = self._situation(place)
            stated.value(situation)
            if (worst := situation.worst_regret) is not None:
                best = max(self.scores.values())
                if stated.excess(situation, np.array([worst])) < best:
                    return
            regrets = self.player.play(situation, self.seeds[0]).regrets
            self.scores[place] = stated.excess(situation, regrets)
            self.tried += 1
        except InputError as refusal:
            self.refusals.append(refusal)

    def _spread(self) -> Iterator[Place]:
        """The whole grid if it is small, and otherwise a Latin hypercube."""
        if math.prod(self.sizes) <= SCREENED + CLIMBED:
            return itertools.product(*map(range, self.sizes))
        shares = (np.arange(SCREENED) + 0.5) / SCREENED
        columns = [self.random.permutation(shares * size).astype(int) for size in self.sizes]
        return zip(*(column.tolist() for column in columns), strict=True)

    def _climb(self, stated: StatedBound) -> None:
        """Try the untried neighbours of the best instance, and then those of the next best."""
        while len(self.scores) < SCREENED + CLIMBED:
            ranked = sorted(self.scores, key=self.scores.__getitem__, reverse=True)
            nearby = (near for place in ranked for near in self._neighbours(place))
            if (place := next((p for p in nearby if p not in self.scores), None)) is None:
                return
            self._score(place, stated)

    def _neighbours(self, place: Place) -> Iterator[Place]:
        for step, axis in itertools.product((-2, 2, -1, 1), range(len(place))):
            if 0 <= place[axis] + step < self.sizes[axis]:
                yield (*place[:axis], place[axis] + step, *place[axis + 1 :])


def replay_command(trial: CellTrial) -> str | None:
    """It repeats the confirming runs. None if the agent has no name on a command line."""
    entrant, situation, stated = trial.player.entrant, trial.situation, trial.stated
    assert stated is not None
    name, kind = entrant.name, entrant.kind
    if not isinstance(kind, type) or kind.__module__ == "__main__":
        return None
    if name not in registry.AGENTS:
        name = f"{kind.__module__}:{kind.__name__}"
    words = ["ole-check", "bounds", "--env", situation.source]
    for flag, values in (("--env-set", situation.settings), ("--set", entrant.settings)):
        for key, value in values.items():
            if not isinstance(value, str | int | float | list | None):
                return None
            words += [flag, f"{key}={_written(value)}"] * (value is not None)
    words += ["--bound", stated.formula.text, "--agent", name, "--horizon", str(situation.horizon)]
    words += ["--kl-penalty", str(situation.kl_penalty)] * (situation.kl_penalty is not None)
    words += ["--delta", str(stated.delta)] * (stated.delta is not None)
    return shlex.join([*words, "--runs", str(trial.player.runs), "--seed", str(trial.seed)])


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
