"""The constant that each point of a region asks for, and the point that asks most. Only guesses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy as sp
from scipy.optimize import minimize

from proofs_checks.kernel.goals import Goal, longest_number
from proofs_checks.prover import sampling
from proofs_checks.prover.counterexamples import extremes, is_inside, landmarks, on_equations
from proofs_checks.prover.points import Point, value_at
from proofs_checks.prover.solving import linear_parts, zeros

SCATTER, STARTS, CLIMB_STEPS, HALVINGS = 60, 2, 150, 56
HUGE = sp.Integer(10) ** 300


@dataclass(frozen=True)
class GoalFamily:
    """A goal for each value of a constant, which is easier as `direction` times it grows."""

    goal: Goal
    constant: sp.Symbol
    direction: int

    @cached_property
    def region(self) -> Goal:
        box = {x: ends for x, ends in self.goal.box.items() if x != self.constant}
        given = tuple(c for c in self.goal.given if not c.g.has(self.constant))
        return Goal(sp.S.Zero, box, given=given, whole=self.goal.whole)

    @cached_property
    def range(self) -> Goal:
        given = tuple(c for c in self.goal.given if c.g.has(self.constant))
        return Goal(sp.S.Zero, {self.constant: self.goal.box[self.constant]}, given=given)

    def allows(self, value: sp.Rational) -> bool:
        return is_inside(self.range, {self.constant: value})

    @cached_property
    def formula(self) -> sp.Expr | None:
        """The constant at which the two sides meet."""
        if self.goal.f.is_polynomial(self.constant) and (
            parts := linear_parts(self.goal.f, self.constant)
        ):
            return -parts[1] / parts[0]
        roots = zeros(self.goal.f, self.constant)
        return roots[0] if len(roots) == 1 else None

    def asked(self, point: Point) -> sp.Rational:
        """Times `direction`, so that more is always harder."""
        if not is_inside(self.region, point):
            return -HUGE
        bits = 400 + 8 * max(map(longest_number, point.values()), default=0)
        if self.formula is None:
            return self._by_bisection(point, bits)
        low, high = value_at(self.direction * self.formula, point, bits)
        if low > 1e300 or not (high - low < 1e-40 * (1 + abs(low)) and low > -1e300):
            return HUGE if low > 1e300 else -HUGE
        if abs(low) > 1e-300:
            return sp.Rational(low.str(45, radius=False))
        # An enclosure of 0/0 is 0, but there the two sides meet for every constant.
        return sp.S.Zero if is_inside(replace(self.region, f=self.formula), point) else -HUGE

    def _by_bisection(self, point: Point, bits: int) -> sp.Rational:
        ends = sorted(float(self.direction * end) for end in self.goal.box[self.constant])
        low, high = (math.asinh(min(max(end, -1e30), 1e30)) for end in ends)
        asked = -HUGE
        for _ in range(HALVINGS):
            value = sp.Rational(math.sinh(middle := (low + high) / 2))
            if value_at(self.goal.f, point | {self.constant: self.direction * value}, bits)[1] < 0:
                low, asked = middle, value
            else:
                high = middle
        return asked

    def at(self, value: sp.Rational) -> Goal:
        f = self.goal.f.xreplace({self.constant: value})
        return replace(self.region, f=f, strict=self.goal.strict)

    def hardest(self, hints: Iterable[Point] = ()) -> Point | None:
        """The best of a scatter, after a climb, and then a push of each variable to an extreme."""
        points = [*hints, *landmarks(self.region), *self._scatter()]
        ranked = sorted((p for p in points if is_inside(self.region, p)), key=self.asked)
        if not ranked:
            return None
        best = max(map(self._climb, ranked[-STARTS:]), key=self.asked)
        for x in self.region.box:
            values = extremes(self.region, x, best)
            pushed = (on_equations(self.region, best | {x: value}) for value in values)
            best = max([best, *pushed], key=self.asked)
        return best

    def _scatter(self) -> list[Point]:
        columns = sampling.samples(self.region)
        rows = np.arange(sampling.count(columns))
        if self.formula is not None:
            rough = np.argsort(-self.direction * sampling.evaluate(self.formula, columns))
            rows = np.concatenate([rough[: SCATTER * 4 : 4], rows[:SCATTER]])
        return [sampling.point_at(self.region, columns, row) for row in rows[: 2 * SCATTER]]

    def _climb(self, start: Point) -> Point:
        def moved(steps: np.ndarray) -> Point:
            point = {}
            for (x, (lo, hi)), step in zip(self.region.box.items(), steps, strict=True):
                value = start[x] + sp.Rational(float(step)) * (abs(start[x]) or 1)
                point[x] = min(max(sp.floor(value) if x in self.region.whole else value, lo), hi)
            return on_equations(self.region, point)

        def loss(steps: np.ndarray) -> float:
            return float(level - self.asked(moved(steps)))

        if not (size := len(start)):
            return start
        for reach in (0.2, 1e-5):  # Again from the top, where floats resolve more digits.
            level, simplex = self.asked(start), np.vstack([np.zeros(size), reach * np.eye(size)])
            options = {"maxfev": CLIMB_STEPS * size, "xatol": reach * 1e-7, "fatol": np.inf}
            with np.errstate(all="ignore"):
                found = minimize(
                    loss, simplex[0], method="Nelder-Mead",
                    options={**options, "initial_simplex": simplex},
                )  # fmt: skip
            start = moved(found.x)
        return start
