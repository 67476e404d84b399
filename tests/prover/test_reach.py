"""Sums, floors, side conditions, and statements that once got no answer or the wrong one."""

import itertools

import pytest

from proofs_checks import best_constant, prove, replay_certificate
from proofs_checks.kernel.certificates import subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question
from theory.errors import InputError

from .lists import read_list


@pytest.mark.parametrize("entry", read_list("reach"), ids=lambda entry: entry.statement)
def test_verdict(entry):
    answer = entry.answer(seconds=60)
    assert answer["verdict"] == entry.verdict and not answer["may_be_vacuous"]
    assert entry.verdict == "refuted" or replay_certificate(answer["certificate"])


def test_a_sum_in_latex_ends_with_its_term():
    source = r"\sum_{t=1}^T \frac{1}{\sqrt t} + 1 \le 2\sqrt{T}"
    answer = prove(source, {"T": "[1,inf)"}, integer=["T"], latex=True)
    assert answer["understood"]["statement"] == "sum(1/sqrt(t), t, 1, T) + 1 <= 2*sqrt(T)"
    assert answer["verdict"] == "proved"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("sum(1/(t-3), t, 1, T) <= 99", "undefined at.*t = 3"),
        ("sum(t, t, 1, x) >= 0", "--integer"),
        ("sum(t, t, x, T) >= 0", "fixed whole number"),
        ("sum(x, x, 1, T) >= 0", "name with no range"),
        ("sum(sum(s, s, 1, t), t, 1, T) >= 0", "within a sum"),
        ("sum(1/(x*t), t, 2 - 1, T - 1) > 0", "undefined"),
        ("sum(t, 1, T) >= 0", "BODY"),
        ("sum(t, t, 1, T) >= t", "t has no range"),
    ],
)
def test_a_bad_sum_is_refused(statement, cause):
    with pytest.raises(InputError, match=cause):
        prove(statement, {"T": "[1,inf)", "x": (0, 1)}, integer=["T"])


@pytest.mark.parametrize(
    ("statement", "integer", "rule"),
    [
        ("x <= 5", [], ["induction", "x", "1", "0"]),
        ("sum(T - t, t, 1, T) <= sum(1/(t + T), t, 1, T)", ["T"], ["induction", "T", "1", "0"]),
        ("sum(t, t, 1, 2*T) <= T", ["T"], ["induction", "T", "1", "0"]),
        ("x >= 2", [], ["whole", None]),
        ("T/2 >= 1", ["T"], ["whole", None]),
        ("exp(T) >= 3", ["T"], ["whole", None]),
        ("sum(1/(t + x), t, 1, T) >= 0", ["T"], ["segment", "x", "1", 1, [], 1, 0]),
        ("floor(x) >= x", [], ["segment", "x", "1", 1, [], 1, 0]),
    ],
)
def test_the_kernel_refuses_a_rule_that_does_not_fit(statement, integer, rule):
    (goal,) = read_problem(Question(statement, dict.fromkeys("xT", "[1,inf)"), integer)).goals
    with pytest.raises(Rejected):
        subgoals(goal, rule)


@pytest.mark.parametrize(
    ("integer", "assume"),
    [
        (["n"], ["n > 1", "n < 2"]),
        (["n", "m"], ["n < m", "m < n + 1"]),
        (["n", "m"], ["2*n = 2*m + 1"]),
        ([], ["exp(n) < 1 + n + n^2/2"]),
    ],
)
def test_conditions_that_no_point_meets_are_an_error(integer, assume):
    with pytest.raises(InputError, match="no point meets"):
        prove("1 <= 0", {"n": (0, 10), "m": "[0,inf)"}, integer=integer, assume=assume)


def test_a_proof_says_when_no_point_was_found():
    answer = prove("x >= 1", {"x": (0, 2)}, assume=["x^2 = 2"])
    assert (answer["verdict"], answer["may_be_vacuous"]) == ("proved", True)


@pytest.mark.parametrize("assume", [*itertools.permutations(["x+1/y < 2", "y/x > 1", "x != 0"])])
def test_the_order_of_the_conditions_does_not_matter(assume):
    answer = prove("x^2/y <= 1-x", {"x": "-2:2", "y": "[-2,0)"}, assume=assume)
    assert answer["understood"]["assume"][assume.index("x != 0")] == "x != 0"
    assert replay_certificate(answer["certificate"])


def test_a_condition_that_no_other_defines_is_an_error():
    with pytest.raises(InputError, match="undefined at x = 0"):
        prove("x <= 5", {"x": (-2, 2)}, assume=["1/x > 1", "x < 1"])


def test_a_constant_in_a_denominator_may_be_best_when_largest():
    answer = best_constant("log(1+x) >= x - x^2/C", "C", {"x": (0, 1)})
    assert (answer["holds_at"], answer["closed_form"]) == ("2", "2")


def test_a_closed_form_is_as_short_as_it_can_be():
    statement = "exp(y) - exp(x) >= C*exp(x)*(y - x)"
    answer = best_constant(statement, "C", {"x": (0.1, 0.9), "y": (0, 1)}, assume=["y > x"])
    assert answer["closed_form"] == "1"
