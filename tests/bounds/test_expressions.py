"""Formulas, for a bound and for the keys of an environment."""

import math

import pytest

from proofs_checks import regret_bounds
from proofs_checks.bounds.expressions import NumericFormula
from proofs_checks.bounds.situations import Situation
from proofs_checks.prover.syntax import FUNCTIONS
from theory.errors import InputError

VALUES = {"T": 100, "K": 4, "δ": 0.5}


def formula(text):
    return NumericFormula(text, [*VALUES, "C"], "the bound")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2K ln(T/δ)", 8 * math.log(200)),
        ("√(K·T) - T^(1/2) + -2^2", 6),
        ("min(T, K^2, 20) + |1 - K| + ceil(pi)", 23),
        ("sum(K/t, t, 1, 4) + sum(1, t, 1, T)", 4 * 25 / 12 + 100),
        ("kl(δ, 1/K)", math.log(4 / 3) / 2),
    ],
)
def test_values(text, value):
    assert formula(text).at(VALUES) == pytest.approx(value)


def test_every_function_of_the_prover_has_a_value():
    for name in set(FUNCTIONS) - {"kl", "sum"}:
        assert math.isfinite(formula(f"{name}(δ)").at(VALUES))


@pytest.mark.parametrize(
    ("text", "least"),
    [("C*T", 10), ("K*C^2 + T", 15), ("T^C", 1.5), ("C + T^2", 0), ("min(C, T)", None)],
)
def test_the_least_constant(text, least):
    assert formula(text).least_constant(VALUES, 1000) == pytest.approx(least)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n*T", "the known names are T, K, δ, C"),
        ("KT", "K*T"),
        ("__import__('os')", "no function __import__"),
        ("T.real", "cannot read"),
        ("T <= 3", "one side"),
        ("T/2K", "ambiguous"),
        ("9^9^9^9", "no finite value"),
        ("log(K - 4)", "no finite value at K = 4"),
        ("sum(t, t, 1, 10^12)", "at most"),
        ("log(T, 2)", "takes 1"),
        ("T/C", "grow with C"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError) as refusal:
        read = formula(text)
        read.least_constant(VALUES, read.at(VALUES))
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("gap", {"gap": "sqrt(K/T)", "arms": 4}, {"K": 4, "d": 4, "H": 1, "Δ": 0.2}),
        ("rewards", {"rewards": [0, "0.5", "0.5+1/T"], "baseline": 0}, {"K": 3, "gap": 0.01}),
        ("linear", {"dimension": "T^(1/2)"}, {"K": 10, "d": 10, "dimension": 10}),
        ("riverswim", {"steps": "7", "baseline": "uniform"}, {"K": 2, "S": 6, "d": 12, "H": 7}),
    ],
)
def test_the_names_of_an_environment(kind, given, expected):
    names = Situation(kind, given, 100).names
    assert {name: names[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("name", "cause"), [("gap", "no smallest gap"), ("δ", "--delta")])
def test_a_name_with_no_value_here_says_why(name, cause):
    with pytest.raises(InputError, match=cause):
        regret_bounds(environment="linear", bound=f"T*{name}")
