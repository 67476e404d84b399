"""Prove or refute an inequality, its domain of definition included."""

import contextlib
from collections.abc import Iterator
from typing import Any

from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.prover import worker
from proofs_checks.prover.certificates import certificate_of, checked
from proofs_checks.prover.definedness import in_a_defined_order, shown
from proofs_checks.prover.emptiness import has_a_point
from proofs_checks.prover.problems import READING_SECONDS, Inequality, read_problem
from proofs_checks.prover.questions import Question
from proofs_checks.prover.search import Budget, OutOfBudget, Violation
from proofs_checks.prover.strategy import settle

# The search stops itself at the end of its budget. A step that runs on is stopped this much later.
GRACE_SECONDS = 0.5
UNKNOWN = {"verdict": "unknown", "witness": None, "certificate": None, "may_be_vacuous": False}


@contextlib.contextmanager
def budget_of(cells: int, seconds: float) -> Iterator[Budget]:
    """Its time includes the reading, which `after_reading` ends."""
    worker.allow(min(READING_SECONDS, seconds + 2 * GRACE_SECONDS))
    with no_floats():
        yield Budget(cells, seconds)


def after_reading(budget: Budget) -> None:
    worker.allow(max(budget.seconds_left(), 0) + GRACE_SECONDS)


def findings(question: Question, cells: int, seconds: float) -> Iterator[dict[str, Any]]:
    with budget_of(cells, seconds) as budget:
        problem, limits = read_problem(question), {"cells": cells, "seconds": seconds}
        yield UNKNOWN | {"understood": problem.as_data(), "budget": limits | {"cells_used": None}}
        after_reading(budget)
        yield answer_to(problem, budget) | {"budget": limits | {"cells_used": budget.used}}


def answer_to(problem: Inequality, budget: Budget) -> dict[str, Any]:
    """The verdict and its evidence, checked."""
    try:
        inhabited = has_a_point(problem, budget)
        problem, defined = in_a_defined_order(problem, budget)
        rules = None if defined is None else _rules(problem, budget)
    except OutOfBudget:
        return UNKNOWN
    except Violation as violation:
        return UNKNOWN | {"verdict": "refuted", "witness": shown(violation.point, problem.region)}
    if rules is None:
        return UNKNOWN
    certificate = certificate_of(problem, {"defined": defined, "rules": rules})
    checked(problem, certificate)
    proved = {"verdict": "proved", "certificate": certificate, "may_be_vacuous": not inhabited}
    return UNKNOWN | proved


def _rules(problem: Inequality, budget: Budget) -> list[Any] | None:
    parts = []
    for goal in problem.goals:
        try:
            parts.append(settle(goal, budget.part(budget.cells, 1 / len(problem.goals))))
        except OutOfBudget:  # A later link may still be false.
            parts.append(None)
    return None if None in parts else [rule for part in parts for rule in part or ()]
