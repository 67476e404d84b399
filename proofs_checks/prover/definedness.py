"""That a statement is defined on its whole region, or the point at which it is not."""

import sympy as sp

from proofs_checks.kernel.algebra import satisfies, sign_of
from proofs_checks.kernel.certificates import Rule
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.prover import sampling
from proofs_checks.prover.formulas import Guard
from proofs_checks.prover.points import Point, probes, simplest, value_at
from proofs_checks.prover.problems import Inequality, read_problem
from proofs_checks.prover.search import Budget, Violation, fails_at
from proofs_checks.prover.strategy import settle
from theory.errors import InputError

Proofs = list[tuple[int, list[Rule]]]


def guard_goal(guard: Guard, sign: int, region: Goal) -> Goal:
    """A denominator is kept from zero by its `sign`, or for the sign 0 by its square."""
    g = guard.expression
    if guard.op == "!=":
        g = g**2 if sign == 0 else g if sign > 0 else -g
    return region.about(g, guard.op != ">=")


def in_a_defined_order(problem: Inequality, budget: Budget) -> tuple[Inequality, Proofs | None]:
    """The problem, with its conditions in an order in which each is defined, and the proofs.

    A condition that is undefined somewhere waits until the others have been taken.
    """
    faults: list[InputError | None] = []
    reached = 0
    while True:
        proofs: Proofs = []
        fault = None
        try:
            for guard, region in problem.guards:
                if (proof := _prove_guard(guard, region, budget)) is None:
                    break
                proofs.append(proof)
            else:
                return problem, proofs
        except InputError as error:
            fault = error
        order, position = list(problem.order), problem.owners[len(proofs)]
        faults, reached = [*faults * (position == reached), fault], position
        if len(faults) >= len(order) - position:  # Each that is left has had its turn.
            if faults[0] is None:
                return problem, None
            raise faults[0]
        order.append(order.pop(position))
        problem = read_problem(problem.question(), order)


def _prove_guard(guard: Guard, region: Goal, budget: Budget) -> tuple[int, list[Rule]] | None:
    goal = guard_goal(guard, 1, region)
    columns = sampling.samples(goal)
    inside = sampling.point_at(goal, columns, 0) if sampling.count(columns) else None
    is_convex = not goal.whole and all(
        g.is_polynomial() and sp.total_degree(g) < 2 for g, _ in goal.given
    )
    sign = 1
    if guard.op == "!=":
        negative = inside is not None and value_at(goal.f, inside, goal.bits())[1] < 0
        sign = (-1 if negative else 1) if is_convex and inside is not None else 0
    goal = guard_goal(guard, sign, region)
    try:
        rules = settle(goal, budget)
    except Violation as violation:
        point, crosses = violation.point, guard.op == "!=" and sign
        place = _root(goal, inside or {}, point, region) if crosses else _at(point, region)
        raise InputError(f"the statement is undefined {place}: {guard.cause}") from None
    return None if rules is None else (sign, rules)


def _root(goal: Goal, good: Point, bad: Point, region: Goal) -> str:
    """Where a continuous denominator that changes sign between two points is zero."""
    for _ in range(60):
        box = {x: (min(good[x], bad[x]), max(good[x], bad[x])) for x in good}
        for point in (bad, *probes(box, thorough=False)):
            if _is_root(goal, point):
                return _at(point, region)
        middle = {x: simplest((2 * a + b) / 3, (a + 2 * b) / 3) for x, (a, b) in box.items()}
        good, bad = (good, middle) if fails_at(goal, middle) else (middle, bad)
    return "near " + ", ".join(f"{x} = {value.evalf(9)}" for x, value in bad.items())


def _is_root(goal: Goal, point: Point) -> bool:
    lo, hi = value_at(goal.f, point, goal.bits())
    try:
        return bool(lo <= 0 <= hi) and satisfies(sign_of(goal.f.xreplace(point)), "=")
    except Rejected:
        return False


def shown(point: Point, region: Goal) -> dict[str, str]:
    """A value for every variable, used or not."""

    def any_value(lo: sp.Expr, hi: sp.Expr) -> sp.Expr:
        return (
            simplest(lo, hi)
            if lo.is_finite and hi.is_finite
            else sp.ceiling(min(max(lo, 0), sp.floor(hi)))
        )

    return {x.name: str(point.get(x, any_value(*ends))) for x, ends in region.box.items()}


def _at(point: Point, region: Goal) -> str:
    return "at " + ", ".join(f"{x} = {value}" for x, value in shown(point, region).items())
