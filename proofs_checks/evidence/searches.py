"""A search for counterexamples to a statement, with Hypothesis, apart from any proof of it."""

import tempfile
from collections.abc import Callable, Mapping
from typing import Any

import hypothesis
import sympy as sp
from hypothesis import strategies

from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.instances import axes_in
from proofs_checks.kernel.statements import Assignment, Statement
from proofs_checks.kernel.terms import Axis, table
from proofs_checks.kernel.verdicts import violations

OUTCOMES, GRID = 3, 1000
QUICK_EXAMPLES, FULL_EXAMPLES = 16, 400


class _Counterexample(Exception):
    """Raised within a search, so that Hypothesis shrinks it."""


def search_statement(
    statement: Statement,
    example: Assignment,
    ranges: Mapping[Any, tuple[Any, Any]],
    seed: int,
    full: bool,
) -> tuple[bool, str]:
    """Draw the listed quantities from their ranges, and each law; the rest follow the example."""
    valid = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=FULL_EXAMPLES if full else QUICK_EXAMPLES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.data())
    def attempt(data: strategies.DataObject) -> None:
        model = _model(
            statement, example, ranges, lambda lo, hi: data.draw(strategies.integers(lo, hi))
        )
        try:
            failures = violations(statement, model)
        except Rejected:
            hypothesis.reject()
        valid.append(model)
        if failures:
            raise _Counterexample(model)

    # Hypothesis would otherwise leave a cache in the user's working folder.
    with tempfile.TemporaryDirectory() as scratch:
        hypothesis.configuration.set_hypothesis_home_dir(scratch)
        try:
            attempt()
        except hypothesis.errors.Unsatisfiable:
            return False, "no random instance met the hypotheses"
        except _Counterexample as smallest:
            return False, f"the statement fails at {smallest.args[0]}"
        finally:
            hypothesis.configuration.set_hypothesis_home_dir(None)
    return True, f"no counterexample among {len(valid)} random instances of the hypotheses"


def _model(
    statement: Statement,
    example: Assignment,
    ranges: Mapping[Any, tuple[Any, Any]],
    whole: Callable[[int, int], int],
) -> dict:
    model = dict(example)
    drawn = {axis for key in ranges for axis in key.args}
    for axis in sorted(axes_in(statement.expressions()) & drawn, key=str):
        if axis.size is None:
            weights = [whole(1, 20) for _ in range(OUTCOMES)]
            model[axis] = tuple(sp.Rational(weight, sum(weights)) for weight in weights)
        else:
            model[axis.size] = OUTCOMES

    def value(key: sp.Expr, axes: tuple[Axis, ...]) -> sp.Expr:
        lo, hi = ranges[key]
        if axes:
            return table(axes[0], *(value(key, axes[1:]) for _ in range(OUTCOMES)))
        if getattr(key, "sort", None) == "count":
            return sp.Integer(whole(lo, hi))
        return lo + (hi - lo) * sp.Rational(whole(0, GRID), GRID)

    return {**model, **{key: value(key, key.args) for key in ranges}}
