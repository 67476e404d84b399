"""Each rule accepts a true use, and rejects a false one that is close to it."""

import pytest
import sympy as sp

from proofs_checks.authoring import (
    OnBox,
    OneTerm,
    Proof,
    Rational,
    Statement,
    Step,
    Taylor,
    Telescope,
    between,
    by,
    chain,
    count,
    eq,
    evaluation,
    exceeds,
    exp,
    family,
    ge,
    gt,
    identity,
    index,
    kl,
    larger,
    le,
    lemma,
    log,
    lt,
    magnitude,
    mean,
    outcome,
    positive,
    reaches,
    real,
    sigmoid,
    sqrt,
    termwise,
    total,
)  # fmt: skip
from proofs_checks.kernel.cited.probability import hoeffding_bounded
from proofs_checks.kernel.cited.symbols import T, t
from proofs_checks.kernel.failures import Malformed, Rejected
from proofs_checks.kernel.steps import Links

x, y, u, h, w, S = real("x"), real("y"), real("u"), positive("h"), outcome("w"), count("S")
s, X, Y = index("s", S), family("X"), family("Y")
half, unit, SUM = Rational(1, 2), between(0, x, 1), total(X(t), t)
[TAIL] = hoeffding_bounded.statement.conclusions


@lemma("A sum of squares is not negative")
def squares():
    goal = ge(total(X(t) ** 2, t), 0)
    steps = [Step(goal, by(termwise(ge(X(t) ** 2, 0), t)))]
    return Proof(Statement([], [goal]), steps, {X: 1, T: 1})


@lemma("The square of a number in [0, 1] is no larger")
def small_square():
    goal = le(x**2, x)
    return Proof(Statement(unit, [goal]), [Step(goal, by())], {x: half})


@lemma("A positive number has a positive cube")
def cube():
    return Proof(Statement([], [gt(h**3, 0)]), [Step(gt(h**3, 0), by())], {h: 1})


# hypotheses, reason, a true relation, a false one
RULES = {
    "identity": ([], identity, eq(sigmoid(-x), 1 - sigmoid(x)), eq(sigmoid(-x), sigmoid(x))),
    "tiny": ([], identity, eq((x + 1) ** 2, x**2 + 2 * x + 1), eq(x, x + Rational(1, 10**99))),
    "logarithm": ([lt(x, 0)], identity, eq(log(x**2), 2 * log(-x)), eq(log(x**2), 2 * log(x))),
    "root": ([], by(), eq(sqrt(x**2), magnitude(x)), eq(sqrt(x**2), x)),
    "evaluation": ([], evaluation, eq(log(6), log(2) + log(3)), lt(log(6), log(2) + log(3))),
    "enclosure": ([], by(), lt(exp(1) * h, 3 * h), lt(exp(1) * h, Rational(2718, 1000) * h)),
    "box": (unit, OnBox({x: (0, 1)}), ge(exp(x), 1 + x), gt(exp(x), 1 + x)),
    "outside the box": (unit, OnBox({x: (0, 1), y: (0, 1)}), None, le(y, 1)),
    "monotone": ([le(x, y)], by(), le(exp(x), exp(y)), lt(exp(x), exp(y))),
    "cases": ([], by(), eq(reaches(x, x), 1), eq(exceeds(x, x), 1)),
    "larger": ([], by(), ge(larger(x, y), x), gt(larger(x, y), x)),
    "floor": ([], by(), gt(sp.floor(x), x - 1), lt(sp.floor(x), x)),
    "index": ([], by(), le(t, T), lt(t, T)),
    "count": ([gt(T, 1)], by(), ge(T, 2), ge(T, 3)),
    "quotient": ([gt(x, 0), gt(y, x)], by(), lt(1 / y, 1 / x), gt(1 / y, 1 / x)),
    "termwise": ([le(X(t), 1)], by(termwise(le(X(t), 1), t)), le(SUM, T), le(SUM, 1)),
    "linearity": ([], identity, eq(mean(x * X(w), w), x * mean(X(w), w)),
                  eq(mean(X(w) * Y(w), w), mean(X(w), w) * mean(Y(w), w))),
    "one term": ([ge(X(t), 0)], by(OneTerm(X(t), t)), le(X(t), SUM), lt(X(t), SUM)),
    "telescope": ([], by(Telescope(X(t), t)), eq(total(X(t) - X(t - 1), t), X(T) - X(0)),
                  eq(total(X(t) - X(t - 1), t), X(T) - X(1))),
    "tangent": (unit, by(Taylor(exp(u), u, 2, 0, x, (0, 1))), ge(exp(x), 1 + x),
                ge(exp(x), 1 + 2 * x)),
    "increase": (unit, by(Taylor(exp(u) - u, u, 1, 0, x, (0, 1))), ge(exp(x) - x, 1),
                 gt(exp(x) - x, 1)),
    "lemma": ([], by(small_square.at({x: sigmoid(y)})), le(sigmoid(y) ** 2, sigmoid(y)),
              le(y**2, y)),
    "citation": (hoeffding_bounded.statement.hypotheses, by(hoeffding_bounded.at()),
                 le(TAIL.lhs, 2 * TAIL.rhs), le(TAIL.lhs, TAIL.rhs / 2)),
    "shifted index": ([ge(X(t), 0)], by(), ge(2 * X(t), 0), ge(X(t + 1), 0)),
    "defined": ([*between(half, x, half)], identity, eq(kl(x, x), 0), eq(kl(y, y), 0)),
}  # fmt: skip


@pytest.mark.parametrize("name", RULES)
def test_a_rule_tells_true_from_false(name, one_step):
    given, reason, true, false = RULES[name]
    if true is not None:
        assert one_step(true, reason, given).failure is None
    assert isinstance(one_step(false, reason, given).failure, Rejected)


MISUSES = {
    "a negative term": ([], OneTerm(X(t), t), Rejected),
    "a false relation as a source": ([], termwise(le(X(t), 1), t), Rejected),
    "a sum that is undefined at 0": ([], Telescope(1 / t, t), Rejected),
    "an outcome as an index": ([], Telescope(X(w), w), Malformed),
    "a concave function": (unit, Taylor(-exp(u), u, 2, 0, x, (0, 1)), Rejected),
    "ends out of order": (unit, Taylor(u, u, 1, x, 0, (0, 1)), Rejected),
    "an end outside the interval": (unit, Taylor(u**3, u, 2, 0, x - 1, (0, 1)), Rejected),
    "a pole in the interval": ([], Taylor(-1 / u, u, 1, -1, 1, (-1, 1)), Rejected),
    "a kink": ([], Taylor(-magnitude(u), u, 2, -1, 1, (-1, 1)), Malformed),
    "a variable in use": ([ge(u, 0)], Taylor(u**2, u, 1, -1, 0, (-1, 0)), Malformed),
    "an unmet hypothesis": ([], small_square.at({x: 2}), Rejected),
    "a value that is not positive": ([], cube.at({h: x}), Rejected),
    "an undefined value": ([], cube.at({h: exp(1 / x)}), Rejected),
    "a size without its index": ([], squares.at({T: S}), Malformed),
    "an outcome for an index": ([], squares.at({t: w}), Malformed),
}


@pytest.mark.parametrize("name", MISUSES)
def test_a_source_is_checked_before_it_is_used(name, one_step):
    given, source, failure = MISUSES[name]
    assert type(one_step(le(0, 1), by(source), given).failure) is failure


def test_a_value_cannot_be_captured_by_a_sum(one_step):
    @lemma("A constant comes out of a sum")
    def constant():
        goal = eq(total(x, t), T * x)
        return Proof(Statement([], [goal]), [Step(goal, identity)], {x: 1, T: 2})

    assert one_step(eq(total(X(s), t), T * X(s)), by(constant.at({x: X(s)}))).failure is None
    assert one_step(eq(SUM, T * X(t)), by(constant.at({x: X(t)}))).verdict == "open"


def test_chains(one_step):
    sound = chain(x, ("<", x + 1, by(), ""), ("<=", x + 2, by(), ""))
    assert one_step(lt(x, x + 2), sound.reason).verdict == "proved"
    gap = Links([Step(le(x, x + 1), by()), Step(le(x - 2, x - 1), by())])
    turn = Links([Step(le(x, x + 1), by()), Step(ge(x + 1, x - 1), by())])
    weak = Links([Step(le(x, x), by())])
    for relation, links in [
        (le(x, x - 1), gap),
        (le(x, x - 1), turn),
        (lt(x, x), weak),
        (lt(x, x - 1), sound.reason),
        (eq(log(x), log(x)), Links([])),
    ]:
        assert isinstance(one_step(relation, links).failure, Malformed)
