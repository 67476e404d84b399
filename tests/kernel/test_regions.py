"""Each rule for regions proves a true goal, and each side condition stops a false one."""

import pytest

from proofs_checks.authoring import OnBox, Proof, Statement, Step, count, exp, ge, gt, le, log, oo
from proofs_checks.authoring import real as real_variable
from proofs_checks.kernel.certificates import replay, subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.prover.counterexamples import counterexample
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question
from proofs_checks.prover.strategy import find_certificate

REAL, POSITIVE = "(-inf,inf)", "(0,inf)"
LOG, EXP, ROOT, SQUARE = ["log", "x"], ["exp", "x"], ["^", "x", "1/2"], ["^", "x", "2"]


def goal_of(statement, span, *assume, whole=()):
    return read_problem(Question(statement, {"x": span, "y": REAL}, whole, assume)).goals[0]


@pytest.mark.parametrize(
    ("goal", "rule"),
    [
        (("exp(x) >= 1 + x", REAL), ["arithmetic", 1]),
        (("x^2 >= 0", POSITIVE), ["forget"]),
        (("x > 0", POSITIVE, "x < y"), ["keep", [0]]),
        (("x^2 + 1 > x", REAL), ["cases", "x"]),
        (("x^2 >= x", REAL, "x*(x-1) >= 0"), ["around", "x", "1"]),
        (("log(x) <= x - 1", POSITIVE), ["substitute", "x", LOG, EXP, [None, None]]),
        (("x^2 >= x", "[1,inf)"), ["rewrite", "x", ["+", "x", "-1"]]),
        (("exp(x) >= x", POSITIVE), ["logarithms", EXP]),
        (("x^2 + x*y + y^2 >= 0", REAL), ["quadratic", "x"]),
        (("exp(x) > 1 + x", POSITIVE), ["segment", "x", "0", 1, [], 2, 1]),
        (("log(1+1/x) >= 1/(x+1)", POSITIVE), ["limit", "x", None, -1, [0]]),
        (("x*log(x) <= 0", "(0,1/4]"), ["limit", "x", "0", 1, []]),
    ],
    ids=str,
)
def test_a_rule_proves_a_true_goal(goal, rule):
    goal = goal_of(*goal)
    replay(goal, [rule, *(r for part in subgoals(goal, rule) for r in find_certificate(part))])


def is_false(goal):
    return any(counterexample(goal, thorough) is not None for thorough in (False, True))


FALSE = {
    "tangents point the right way": (("exp(x) <= 1 + x", REAL), ["arithmetic", 1]),
    "a closed end is in the region": (("x > 0", "[0,inf)"), ["arithmetic", 0]),
    "a box rule needs a box": (("x <= 9", POSITIVE), ["series", 3]),
    "cases need a defined test": (("x > 0", REAL), ["cases", LOG]),
    "the boundary is a case": (("x^2 > 0", REAL), ["cases", "x"]),
    "the value itself is a case": (("(x-y)^2 > 0", REAL), ["around", "x", "y"]),
    "the value must be defined": (("y > 0", REAL), ["around", "y", ["log", "y"]]),
    "a real variable has no gaps": (("x^2 >= x", POSITIVE), ["around", "x", "1"]),
    "a change must invert": (("x >= 0", REAL), ["substitute", "x", SQUARE, ROOT, ["0", None]]),
    "a change must be defined": (("x > 0", REAL), ["substitute", "x", LOG, EXP, [None, None]]),
    "the new range must hold it": (("x >= 1", REAL), ["substitute", "x", "x", "x", ["1", None]]),
    "the factor is positive": (("x^3 >= 0", REAL), ["rewrite", "x", SQUARE]),
    "a rewrite is an identity": (("x >= 0", REAL), ["rewrite", "1", SQUARE]),
    "logarithms need positive sides": (("x >= 2*x", POSITIVE), ["logarithms", ["*", "-2", "x"]]),
    "a cubic is no quadratic": (("x^3 + x^2 >= 0", REAL), ["quadratic", "x"]),
    "a quadratic may touch zero": (("x^2 > 0", REAL), ["quadratic", "x"]),
    "a quadratic opens upwards": (("-x^2 >= 0", REAL), ["quadratic", "x"]),
    "the side must be right": (("x >= 0", REAL), ["segment", "x", "0", 1, [], 1, 0]),
    "a strict goal at its end": (("x > 0", "[0,1]"), ["segment", "x", "0", 1, [], 1, 1]),
    "no pole within": (("-1/x >= 1", "[-1,inf)", "x != 0"), ["segment", "x", "-1", 1, [], 1, 0]),
    "no kink within": (("-abs(x-1) >= -1", POSITIVE), ["segment", "x", "0", 1, [], 2, 0]),
    "the box must reach the end": (("x^3 >= 3*x", "[1,9]"), ["segment", "x", "0", 1, [], 1, 0]),
    "a kept condition must reach the end": (
        ("x^3 >= 3*x", "[0,9]", "x >= 1"), ["segment", "x", "0", 1, [0], 1, 0],
    ),
    "a kept condition is linear": (
        ("x^3 - 3*x + 1 >= 0", "[0,9]", "x^2 >= x"), ["segment", "x", "0", 1, [0], 1, 0],
    ),
    "the range must reach infinity": (("(x-2)^2 >= 1", "[0,2]"), ["limit", "x", None, -1, []]),
    "a falling f may fall below 0": (("1/x >= 1/9", POSITIVE), ["limit", "x", None, -1, [0]]),
    "however slowly": (("9 >= log(log(x))", "[2,inf)"), ["limit", "x", None, -1, []]),
    "f must fall": (("-1/x >= 0", POSITIVE), ["limit", "x", None, -1, [0]]),
}  # fmt: skip


@pytest.mark.parametrize("name", FALSE)
def test_a_false_goal_leaves_a_false_subgoal(name):
    goal, rule = FALSE[name]
    try:
        parts = subgoals(goal_of(*goal), rule)
    except Rejected:
        return
    assert any(map(is_false, parts))


def test_a_segment_passes_between_whole_numbers():
    goal = goal_of("4*x^3 - 6*x^2 + x >= 0", "[0,inf)", whole=["x"])
    assert any(map(is_false, subgoals(goal, ["segment", "x", "0", 1, [], 1, 0])))


@pytest.mark.parametrize(
    "rule", [["segment", "x", "0", 1.0, [], 1, 0], ["limit", "x", "0", 1.0, []]], ids=str
)
def test_a_float_in_a_rule_cannot_round_a_false_goal_to_a_true_one(rule):
    goal = goal_of("x*(y - 1 - 1e-30) >= 0", POSITIVE, "y >= 1")
    with pytest.raises(Rejected, match="whole numbers"):
        subgoals(goal, rule)


x, n = real_variable("x"), count("n")


@pytest.mark.parametrize(
    ("given", "line", "reason", "example", "verdict"),
    [
        ([], ge(exp(x), 1 + x), OnBox({x: (-oo, oo)}), {x: 0}, "proved"),
        ([gt(x, 0)], le(log(x), x - 1), OnBox({x: (0, oo)}, given=[gt(x, 0)]), {x: 1}, "proved"),
        ([], le(n**3, 3**n), OnBox({n: (1, oo)}), {n: 1}, "proved"),
        ([ge(x, 0)], gt(exp(x), 1), OnBox({x: (0, oo)}, given=[gt(x, 0)]), {x: 1}, "open"),
        ([ge(x, 1)], le(x**3, 3**x), OnBox({x: (1, oo)}), {x: 1}, "open"),
    ],
)
def test_a_step_of_a_claim_may_use_a_region(given, line, reason, example, verdict, judge):
    proof = Proof(Statement(given, [line]), [Step(line, reason)], example)
    assert judge(proof).verdict == verdict
