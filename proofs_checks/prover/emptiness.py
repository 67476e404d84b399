"""Whether any point meets the conditions. Of no point, everything can be proved."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain

import sympy as sp

from proofs_checks.kernel import arithmetic
from proofs_checks.kernel.certificates import subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.kernel.regions import facts_of
from proofs_checks.prover import sampling
from proofs_checks.prover.counterexamples import is_inside, landmarks
from proofs_checks.prover.problems import Inequality
from proofs_checks.prover.search import Budget, OutOfBudget, Violation
from proofs_checks.prover.strategy import settle
from theory.errors import InputError

CELLS, TRIED_POINTS = 600, 20


def has_a_point(problem: Inequality, budget: Budget) -> bool:
    """False if none is found. Raises InputError if provably there is none."""
    region = problem.region.about(-sp.S.One)
    columns = sampling.samples(region)
    rows = range(min(sampling.count(columns), TRIED_POINTS))
    points = chain((sampling.point_at(region, columns, row) for row in rows), landmarks(region))
    if any(is_inside(region, point) for point in points):
        return True
    try:
        is_empty = _by_arithmetic(region) or _by_one_condition(region, budget)
    except Violation:
        return True
    if is_empty:
        raise InputError("no point meets all the ranges and assumptions")
    return False


def _by_arithmetic(absurd: Goal) -> bool:
    with suppress(Rejected):
        facts, names = facts_of(absurd)
        if arithmetic.has_no_whole_solution(facts, [names[x] for x in absurd.whole]):
            return True
        return not subgoals(absurd, ["arithmetic", 2])
    return False


def _by_one_condition(region: Goal, budget: Budget) -> bool:
    """Whether the others rule it out. Raises Violation at a point where they do not."""
    for condition in reversed(region.given):
        others = replace(region, given=tuple(c for c in region.given if c != condition))
        with suppress(OutOfBudget, Rejected):
            if settle(others.about(-condition.g, not condition.strict), budget.part(CELLS, 0.1)):
                return True
    return False
