"""Relations in a world: where they fail, and moving the world until they hold."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .formulas import Node
from .reals import ONE, Real, Undefined, nearby, written
from .worlds import Point, Unknown, World

SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
SWEEPS, MOVES = 4, 3


@dataclass(frozen=True)
class Requirement:
    """`gap op 0`, at every point of its free axes."""

    gap: Node
    op: str
    text: object


@dataclass(frozen=True)
class Failure:
    condition: Requirement
    point: Point
    undefined: bool

    def where(self, world: World) -> str:
        axes = ", ".join(f"{axis.name} = {written(x)}" for axis, x in self.point.items())
        place = "; ".join(filter(None, [str(world), axes]))
        return f"{'undefined' if self.undefined else 'false'}{f' at {place}' if place else ''}"


def _failure_at(world: World, condition: Requirement, point: Point) -> Failure | None:
    try:
        sign = world.reals.sign(world.value(condition.gap, point))
    except Undefined:
        return Failure(condition, point, undefined=True)
    return None if sign in SIGNS[condition.op] else Failure(condition, point, undefined=False)


def failures(world: World, conditions: Sequence[Requirement]) -> Iterator[Failure]:
    for condition in conditions:
        for point in world.points(condition.gap.axes):
            if failure := _failure_at(world, condition, point):
                yield failure


def meet(world: World, conditions: Sequence[Requirement]) -> bool:
    """Move one unknown at a time. True only after a whole sweep in which nothing failed."""
    for _ in range(SWEEPS):
        clean = True
        for failure in failures(world, conditions):
            clean = False
            if not any(_mend(world, failure) for _ in range(MOVES)):
                return False
        if clean:
            return True
    return False


def _mend(world: World, failure: Failure) -> bool:
    condition, point = failure.condition, failure.point
    world.forget()
    _failure_at(world, condition, point)
    if not world.reads:
        return False
    # A variable often bounds a whole family, so an entry of the family is the safer move.
    entries = [unknown for unknown in world.reads if unknown.at]
    unknown = world.rng.choice(entries if entries and world.rng.random() < 0.7 else world.reads)
    try:
        value = _secant(world, condition, point, unknown)
    except Undefined:
        value = world.draw(unknown.symbol)
    world.assign(unknown, value)
    return _failure_at(world, condition, point) is None


def _secant(world: World, condition: Requirement, point: Point, unknown: Unknown) -> Real:
    """The edge of the condition, or beyond it, if it is linear in the unknown. Else a guess."""
    reals, start, kind = world.reals, world.values[unknown], unknown.symbol.kind
    gap = world.value(condition.gap, point)
    world.assign(unknown, reals.add(start, ONE))
    rise = reals.subtract(world.value(condition.gap, point), gap)
    target = reals.subtract(start, reals.divide(gap, rise))
    inward = reals.sign(rise) * sum(SIGNS[condition.op])
    if inward and ("=" not in condition.op or world.rng.random() < 0.6):
        room = abs(nearby(target)) or ONE
        target = nearby(target) + inward * room * Fraction(world.rng.randint(1, 99), 100)
    if kind == "count":
        target = Fraction((math.floor if inward < 0 else math.ceil)(nearby(target)))
    if kind in ("count", "positive") and reals.sign(target) <= 0:
        return world.draw(unknown.symbol)
    return target
