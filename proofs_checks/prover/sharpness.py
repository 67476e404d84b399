"""Proofs that no constant better than a given one will do."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import sympy as sp

from proofs_checks.kernel.algebra import guards
from proofs_checks.kernel.certificates import replay
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Condition, Goal, real_valued
from proofs_checks.kernel.piecewise import xlogx
from proofs_checks.kernel.regions import as_conditions, limit_at
from proofs_checks.prover.points import Point, simplest, value_at
from proofs_checks.prover.search import Budget, OutOfBudget, Violation
from proofs_checks.prover.solving import zeros
from proofs_checks.prover.strategy import settle
from proofs_checks.prover.thresholds import GoalFamily

NEAR, FAR = sp.Rational(1, 1000), sp.Integer(1000)
LEMMA_CELLS = 400


def holds(goal: Goal, budget: Budget) -> bool:
    try:
        rules = settle(goal, budget.part(LEMMA_CELLS, share=0.1))
    except (Violation, OutOfBudget):
        return False
    if rules is not None:
        replay(goal, rules)
    return rules is not None


@dataclass(frozen=True)
class Approach:
    """A point; or, with a `variable`, the points on one `side` of its `end`, the rest fixed."""

    fixed: Mapping[sp.Symbol, sp.Expr]
    variable: sp.Symbol | None = None
    end: sp.Expr = field(default=sp.S.Zero)
    side: int = 0

    def __str__(self) -> str:
        at = ", ".join(f"{x} = {value}" for x, value in self.fixed.items())
        towards = f"as {self.variable} → {str(self.end).replace('oo', 'inf')}"
        return " ".join([f"at {at}"] * bool(at) + [towards] * (self.variable is not None))

    def along(self, f: sp.Expr) -> sp.Expr:
        return real_valued(f.xreplace(dict(self.fixed)))

    def path(self) -> Goal:
        if self.variable is None:
            return Goal(sp.S.Zero, {})
        other = -self.side * FAR if self.end.is_infinite else self.end + self.side * NEAR
        apart = [Condition(self.side * (self.variable - self.end), True)] * self.end.is_finite
        return Goal(sp.S.Zero, {self.variable: tuple(sorted((self.end, other)))}).assuming(apart)

    def lies_in(self, region: Goal, budget: Budget) -> bool:
        """For a whole variable that goes to infinity, its whole values do."""
        stays_whole = (
            self.fixed[x].is_Integer if x in self.fixed else self.end.is_infinite
            for x in region.whole
        )
        needed = [bound for x in region.box for bound in region.bounds(x)]
        needed += [c for g, s in region.given for c in (*as_conditions(guards(g)), Condition(g, s))]
        goals = (self.path().about(self.along(g), strict) for g, strict in needed)
        return all(stays_whole) and all(holds(goal, budget) for goal in goals)


def fails_below(
    family: GoalFamily, approach: Approach, bound: sp.Expr | None, budget: Budget
) -> bool:
    """Whether it fails all along the approach for each constant short of the `bound`, if any."""
    constant, goal, path = family.constant, family.goal, approach.path()
    short = [] if bound is None else [Condition(family.direction * (bound - constant), True)]
    wide = replace(path, box={**path.box, **family.range.box})
    wide = wide.assuming([*family.range.given, *short])
    # Where the statement is undefined it does not hold either.
    return holds(wide.about(-approach.along(goal.f), not goal.strict), budget)


def _plain(value: sp.Rational) -> sp.Rational:
    reach = max(abs(value), sp.S.One) / 10**4
    return simplest(value - reach, value + reach)


def _approaches(family: GoalFamily, point: Point) -> Iterator[Approach]:
    """Simple ones near the point."""
    plain = {x: _plain(value) for x, value in point.items()}
    yield Approach(plain)
    for x, y in itertools.combinations(point, 2):  # Where two variables meet, any place may do.
        if abs(point[x] - point[y]) < NEAR:
            for place, side in itertools.product((sp.Rational(round(point[x])), plain[x]), (1, -1)):
                others = {z: at for z, at in plain.items() if z != y}
                yield Approach(others | {x: place}, y, place, side)
    for x, value in point.items():
        others = {y: at for y, at in plain.items() if y != x}
        if abs(value) > FAR:
            yield Approach(others, x, sp.sign(value) * sp.oo, -sp.sign(value))
        yield from (Approach(others, x, plain[x], side) for side in (1, -1))
        slope = sp.S.Zero if family.formula is None else family.formula.xreplace(others).diff(x)
        turns = () if slope.has(sp.nan, sp.zoo, sp.Derivative, sp.Subs) else zeros(slope, x)
        yield from (Approach(others | {x: turn}) for turn in turns)
    # The others may matter little, and have strayed while the point was sought.
    for x, usual in itertools.product(point if len(point) > 1 else (), (sp.S.One, sp.S.Half)):
        others = {y: usual for y in point if y != x}
        for end, side in zip(family.region.box[x], (1, -1), strict=True):
            yield from (Approach(others, x, end, side), Approach(others, x, usual, side))


def _limit(family: GoalFamily, approach: Approach, asked: sp.Expr) -> sp.Expr:
    if approach.variable is None:
        return asked
    where = approach.path().about(asked), approach.variable, approach.end, approach.side
    with contextlib.suppress(Rejected):
        return limit_at(*where)
    if limit_at(replace(where[0], f=1 / asked), *where[1:]) != 0:
        raise Rejected("it has no limit")
    return family.direction * sp.oo


def _agree(bound: sp.Expr, near: sp.Expr) -> bool:
    if bound.is_infinite or near.is_infinite:
        return bool(bound == near)
    return bool(abs(value_at(bound - near, {}, 256)[0]) < 1e-14 * float(abs(near)) + 1e-20)


def exact_bounds(
    family: GoalFamily, point: Point, near: sp.Expr, budget: Budget
) -> Iterator[tuple[sp.Expr, Approach]]:
    """Values close to `near`, which may be infinite, short of which every constant fails."""
    for approach in _approaches(family, point) if family.formula is not None else ():
        with contextlib.suppress(Rejected, ZeroDivisionError):
            asked = approach.along(family.formula).replace(xlogx, lambda g: g * sp.log(g))
            bound = _limit(family, approach, asked)
            if not _agree(bound, near):
                continue
            needed = list(as_conditions(guards(asked)))
            if bound.is_infinite:  # Its inverse tends to 0, and this is from which side.
                needed.append(Condition(family.direction * asked, True))
            if (
                approach.lies_in(family.region, budget)
                and all(holds(approach.path().about(*each), budget) for each in needed)
                and fails_below(family, approach, asked, budget)
            ):
                yield bound, approach
