"""Points of a region, and what they suggest. Floats only steer: Arb confirms each failure."""

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from proofs_checks.kernel.goals import Condition, Goal
from proofs_checks.kernel.piecewise import larger, magnitude, smaller, xlogx
from proofs_checks.kernel.sums import PartialSum
from proofs_checks.prover.points import Point, is_tiny, value_at
from proofs_checks.prover.solving import pinned

Columns = dict[sp.Symbol, np.ndarray]
DRAWS, ENOUGH, CONFIRMATIONS, SAMPLED_TERMS = 1_000, 150, 5, 200
LANDMARKS = (0, 1, -1, 0.5, 2)
_FUNCTIONS: dict[Any, Any] = {
    sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power, sp.exp: np.exp, sp.log: np.log,
    larger: np.maximum, smaller: np.minimum, magnitude: np.abs, sp.floor: np.floor,
    sp.ceiling: np.ceil, xlogx: lambda x: np.where(x == 0, 0, x * np.log(x)),
}  # fmt: skip


def evaluate(f: sp.Expr, columns: Mapping[sp.Symbol, np.ndarray]) -> np.ndarray:
    known: dict[sp.Expr, Any] = dict(columns)

    def value(node: sp.Expr) -> Any:
        if node not in known:
            if not node.args:
                known[node] = np.float64(float(node) if node.is_extended_real else np.nan)
            elif isinstance(node, PartialSum):
                known[node] = _partial_sums(node, *map(value, node.args))
            elif node.func not in _FUNCTIONS:
                known[node] = np.nan
            elif len(node.args) == 1:
                known[node] = _FUNCTIONS[node.func](value(node.args[0]))
            else:
                known[node] = functools.reduce(_FUNCTIONS[node.func], map(value, node.args))
        return known[node]

    with np.errstate(all="ignore"):
        return np.broadcast_to(value(f), max((len(c) for c in columns.values()), default=1))


def _partial_sums(node: PartialSum, *arguments: np.ndarray) -> np.ndarray:
    """Not a number where the sum is long."""
    last, *parameters = (np.atleast_1d(column)[:, None] for column in arguments)
    places = np.arange(node.first, node.first + SAMPLED_TERMS, dtype=float)
    grids = np.broadcast_arrays(places[None], *parameters)
    columns = dict(zip((node.index, *node.slots), (grid.ravel() for grid in grids), strict=True))
    terms = evaluate(node.summand, columns).reshape(grids[0].shape)
    return np.where(last[:, 0] <= places[-1], np.where(places <= last, terms, 0).sum(1), np.nan)


def _draw(lo: float, hi: float, random: np.random.Generator, size: int) -> np.ndarray:
    """Mostly at moderate scales, and some very near an end or a landmark, or far out."""
    kind, side = random.random(size), random.choice([-1, 1], size)
    moderate, wide = 10 ** random.uniform(-1.5, 1.3, size), 10 ** random.uniform(-6, 6, size)
    reach = np.where(kind < 0.7, moderate, wide)
    if math.isfinite(lo) and math.isfinite(hi):
        share = np.where(kind < 0.6, random.random(size), reach / (1 + reach))
        values = lo + (hi - lo) * share
    elif math.isfinite(lo) or math.isfinite(hi):
        end, direction = (lo, 1) if math.isfinite(lo) else (hi, -1)
        values = end + direction * reach * np.where(side > 0, max(abs(end), 1), 1)
    else:
        values = side * reach
    marks = [mark for mark in (lo, hi, *LANDMARKS) if lo <= mark <= hi and math.isfinite(mark)]
    near = random.choice(marks or [0], size) + (kind > 0.97) * side * moderate / 300
    return np.clip(np.where(kind > 0.92, near, values), lo, hi)


def within(goal: Goal, columns: Columns) -> Columns:
    """Those of these points that seem to lie in the region, once whole variables are rounded."""
    columns = {x: np.round(c) if x in goal.whole else c for x, c in columns.items()}
    equal = [g for g, _ in goal.given if Condition(-g) in goal.given]
    for x, formula in pinned(goal).items():
        columns[x] = evaluate(formula, columns)
    tests = [
        evaluate(g, columns) > 0 if strict else evaluate(g, columns) >= -1e-13 * (g in equal)
        for g, strict in (*goal.given, *(bound for x in goal.box for bound in goal.bounds(x)))
    ]
    inside = np.logical_and.reduce([*tests, *map(np.isfinite, columns.values())])
    return {x: column[inside] for x, column in columns.items()}


@functools.lru_cache(maxsize=512)
def _samples(box: tuple[Any, ...], given: tuple[Condition, ...], whole: frozenset) -> Columns:
    region, random = Goal(sp.S.Zero, dict(box), False, given, whole), np.random.default_rng(0)
    for size in (DRAWS * min(len(box), 3) // 2, 30 * DRAWS):
        columns = {x: _draw(float(lo), float(hi), random, size) for x, (lo, hi) in box}
        for x, y in zip(columns, [*columns][1:], strict=False):  # Contact is often on a diagonal.
            close = columns[x] * (1 + random.normal(size=size) / 30)
            columns[y] = np.where(random.random(size) < 0.08, close, columns[y])
        columns = within(region, columns)
        if count(columns) >= ENOUGH:
            break
    return columns


def samples(goal: Goal) -> Columns:
    return _samples(tuple(goal.box.items()), goal.given, goal.whole) if goal.box else {}


def count(columns: Columns) -> int:
    return min(map(len, columns.values()), default=1)


def point_at(goal: Goal, columns: Columns, row: int) -> Point:
    """Exact, in the box, and on any equation among the conditions."""
    point = {x: sp.Rational(Fraction(column[row])) for x, column in columns.items()}
    point = {x: min(max(value, goal.box[x][0]), goal.box[x][1]) for x, value in point.items()}
    return point | {x: formula.xreplace(point) for x, formula in pinned(goal).items()}


def suspects(goal: Goal, columns: Columns) -> Iterator[Point]:
    """A few points where the goal seems false: the clearest, and a scatter in case it is noise."""
    values = evaluate(goal.f, columns)
    rows = np.flatnonzero(values <= 0 if goal.strict else values < 0)
    if len(rows):
        with np.errstate(all="ignore"):
            size = sum(np.abs(evaluate(term, columns)) for term in sp.Add.make_args(goal.f))
            oddness = sum(np.abs(np.log(np.abs(c) + (c == 0))) for c in columns.values())
            clearest = rows[np.argsort((values / size * np.exp(-oddness))[rows])[:2]]
        scatter = rows[:: -(-len(rows) // (CONFIRMATIONS - 2))]
        yield from (point_at(goal, columns, row) for row in dict.fromkeys([*clearest, *scatter]))


def failing_point(goal: Goal) -> Point | None:
    """A sampled point where Arb finds the goal false. It may lie a rounding outside the region."""
    for point in suspects(goal, samples(goal)):
        low, high = value_at(goal.f, point, goal.bits() + 200)
        if high < 0 or (goal.strict and low.is_zero() and high.is_zero()):
            return point
    return None


def seems_true(goal: Goal, g: sp.Expr, strict: bool = False) -> bool:
    return failing_point(replace(goal, f=g, strict=strict)) is None


def sign_on(goal: Goal, g: sp.Expr) -> int:
    """The sign that g seems to keep, zeros aside, or 0."""
    return 1 if seems_true(goal, g) else -1 if seems_true(goal, -g) else 0


def seems_zero(goal: Goal, g: sp.Expr) -> bool:
    if g.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
        return False
    columns = samples(goal)
    rows = np.flatnonzero(np.isfinite(evaluate(g, columns)))[:6]
    ends = (end for row in rows for end in value_at(g, point_at(goal, columns, row), 512))
    return bool(len(rows)) and all(is_tiny(end, 512) for end in ends)
