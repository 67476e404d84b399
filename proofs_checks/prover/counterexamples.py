"""The search for a point of a region at which a goal is false."""

import itertools
from collections.abc import Iterator

import numpy as np
import sympy as sp

from proofs_checks.kernel.algebra import guards, satisfies, sign_of
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal, longest_number
from proofs_checks.prover import sampling
from proofs_checks.prover.points import Point, simplest, value_at
from proofs_checks.prover.search import fails_at
from proofs_checks.prover.solving import pinned

STARTS, ZOOMS, CLOUD = 6, 14, 200
DIGITS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1000)


def _holds_at(g: sp.Expr, op: str, point: Point) -> bool:
    low, high = value_at(g, point, 256)
    if low > 0 or high < 0:
        return satisfies(1 if low > 0 else -1, op)
    try:
        return satisfies(sign_of(g.xreplace(point)), op)
    except Rejected:
        return False


def is_inside(goal: Goal, point: Point) -> bool:
    """Verifiably in the region, with the goal's formula defined."""
    boxed = all(
        x in point and point[x].is_Rational and lo <= point[x] <= hi
        for x, (lo, hi) in goal.box.items()
    )
    needed = [
        pair for g, strict in goal.given for pair in (*guards(g), (g, ">" if strict else ">="))
    ]
    return (
        boxed
        and all(point[x].is_Integer for x in goal.whole)
        and all(_holds_at(g, op, point) for g, op in (*needed, *guards(goal.f)))
    )


def refutes(goal: Goal, point: Point) -> bool:
    if not set(goal.box) <= set(point):
        return False
    # Far out or close in, terms cancel to as many digits as the point has, several times over.
    at = Goal(goal.f, {x: (point[x],) * 2 for x in goal.box}, goal.strict)
    return (
        all(v.is_Rational for v in point.values())
        and fails_at(at, point)
        and is_inside(goal, point)
    )


def on_equations(goal: Goal, point: Point) -> Point:
    return point | {x: formula.xreplace(point) for x, formula in pinned(goal).items()}


def plainest(goal: Goal, point: Point) -> Point:
    """A counterexample near this one, in numbers that are easy to check by hand."""
    for x in (x for x in goal.box if longest_number(point[x]) > 64):
        milder = (on_equations(goal, point | {x: value}) for value in extremes(goal, x, point))
        shortest = sorted([point, *milder], key=lambda near: longest_number(near[x]))
        point = next(near for near in shortest if refutes(goal, near))
    for x in goal.box:
        for digits in (0, *DIGITS[:8]):
            reach = abs(point[x]) / 10**digits * sp.Rational(9, 10)
            size = sp.Integer(10) ** (len(str(int(abs(point[x])))) - 1 - digits)
            rounded = sp.floor(point[x] / size + sp.S.Half) * size
            value = rounded if size >= 1 else simplest(point[x] - reach, point[x] + reach)
            values = (
                value,
                simplest(point[x] - reach, point[x]),
                simplest(point[x], point[x] + reach),
            )
            nearby = (on_equations(goal, point | {x: each}) for each in dict.fromkeys(values))
            if plainer := next((near for near in nearby if refutes(goal, near)), None):
                point = plainer
                break
    return point


def _lowest(goal: Goal, columns: sampling.Columns, how_many: int) -> np.ndarray:
    with np.errstate(all="ignore"):
        size = sum(np.abs(sampling.evaluate(term, columns)) for term in sp.Add.make_args(goal.f))
        return np.argsort(sampling.evaluate(goal.f, columns) / size)[:how_many]


def _in_valleys(goal: Goal) -> Iterator[Point]:
    """Zoom in on the points where the two sides come closest."""
    start, random = sampling.samples(goal), np.random.default_rng(0)
    for row in _lowest(goal, start, 10 * STARTS)[::10]:
        columns, best = start, row
        for zoom in range(ZOOMS):
            shifts = random.normal(size=(len(start), CLOUD)) * (np.arange(CLOUD) > 0) / 2**zoom
            cloud = {
                x: c[best] * (1 + s) for (x, c), s in zip(columns.items(), shifts, strict=True)
            }
            if not sampling.count(cloud := sampling.within(goal, cloud)):
                break
            columns, best = cloud, _lowest(goal, cloud, 1)[0]
        yield sampling.point_at(goal, columns, best)


def extremes(goal: Goal, x: sp.Symbol, point: Point) -> Iterator[sp.Rational]:
    """Values ever nearer to each end, to each landmark and to each other variable."""
    ends, others = goal.box[x], [value for y, value in point.items() if y != x]
    for centre in dict.fromkeys([*ends, *map(sp.Rational, sampling.LANDMARKS), *others[:2]]):
        for digits, side in itertools.product(DIGITS, (1, -1)):
            near = centre + side * sp.Rational(1, 10**digits) if centre.is_finite else None
            value = side * sp.Integer(10) ** digits if near is None else near
            if ends[0] <= value <= ends[1] and (near is not None or side * centre > 0):
                yield value


def _at_extremes(goal: Goal) -> Iterator[Point]:
    columns = sampling.samples(goal)
    rows = range(min(sampling.count(columns), 1 if len(goal.box) == 1 else 2))
    for point in (sampling.point_at(goal, columns, row) for row in rows):
        for x in (x for x in goal.box if goal.f.has(x)):
            yield from (on_equations(goal, point | {x: v}) for v in extremes(goal, x, point))


def landmarks(goal: Goal) -> Iterator[Point]:
    def marks(lo: sp.Expr, hi: sp.Expr) -> list[sp.Expr]:
        values = dict.fromkeys([*map(sp.Rational, sampling.LANDMARKS[:4]), lo, hi])
        return [value for value in values if value.is_finite and lo <= value <= hi]

    grid = itertools.product(*(marks(*ends) for ends in goal.box.values()))
    for values in itertools.islice(grid, 100):
        yield on_equations(goal, dict(zip(goal.box, values, strict=True)))


def counterexample(goal: Goal, thorough: bool) -> Point | None:
    tries = [landmarks(goal), sampling.suspects(goal, sampling.samples(goal))]
    tries = [_in_valleys(goal), _at_extremes(goal)] if thorough and goal.box else tries
    return next((p for p in itertools.chain(*tries) if refutes(goal, p)), None)
