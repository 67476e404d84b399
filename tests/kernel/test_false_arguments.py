"""Arguments for false statements, and against true ones, that come close to passing."""

import pytest
import sympy as sp

from proofs_checks.authoring import (
    OnBox,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    Taylor,
    between,
    by,
    count,
    define,
    eq,
    evaluation,
    exceeds,
    exp,
    family,
    ge,
    gt,
    identity,
    index,
    larger,
    le,
    lemma,
    log,
    lt,
    magnitude,
    mean,
    outcome,
    positive,
    real,
    sigmoid,
    sqrt,
    table,
    termwise,
    total,
)  # fmt: skip
from proofs_checks.kernel.cited import probability, widths
from proofs_checks.kernel.cited.symbols import C, T, omega, t
from proofs_checks.kernel.failures import Malformed, Rejected

x, u, v, X, Y = real("x"), real("u"), outcome("v"), family("X"), family("Y")
half = Rational(1, 2)


def test_an_irrational_power_of_zero_is_not_positive(one_step):
    assert one_step(ge(x**sp.pi, 0), by(), [ge(x, 0)]).verdict == "proved"
    assert isinstance(one_step(gt(x**sp.pi, 0), by(), [ge(x, 0)]).failure, Rejected)


@pytest.mark.parametrize("size", [sp.Integer(0), T - 1, t, real("T"), 5])
def test_the_size_of_an_index_is_a_count(size):
    with pytest.raises(Malformed):
        index("s", size)


def test_indices_with_different_sizes_differ():
    assert index("s", count("n", "A")) != index("s", count("n", "B"))


def test_an_exponent_cannot_be_put_in_a_box(one_step):
    box = OnBox({x: (-1, 1), sp.Integer(3): (3, 3)})
    assert one_step(ge(x**3, 0), box, between(-1, x, 1)).verdict == "open"


@pytest.mark.parametrize("false", [le(larger(1, 2, 3), 2), le(sigmoid(0, 9), half)])
def test_no_argument_is_ignored(false, one_step):
    assert isinstance(one_step(false, evaluation).failure, Malformed)


def test_a_name_does_not_cancel_a_zero_denominator(one_step):
    assert isinstance(one_step(eq(define("a", x) / x, 1), identity).failure, Rejected)


def test_a_derivative_is_not_averaged_over_its_moving_interval(one_step):
    at, average = X(v), mean(X(v), v)
    pinned = termwise(eq(u, at), v)
    falling = Taylor((u - 1) * (average - at), u, 1, at, at, (at, at), [pinned])
    assert isinstance(one_step(le(0, 1), by(falling)).failure, Malformed)


def test_a_family_must_be_defined_where_it_is_read(one_step):
    @lemma("A product vanishes with its factor")
    def product():
        goal = le(exceeds(magnitude(X(t - 1) * Y(t - 1)), 0), exceeds(magnitude(Y(t - 1)), 0))
        return Proof(Statement([], [goal]), [Step(goal, by())], {T: 1, X(t): 1, Y(t): 1})

    assert one_step(le(0, 1), by(product.at({X(t): 1 / (t + 1), Y(t): t}))).verdict == "proved"
    cancelled = by(product.at({X(t): 1 / t, Y(t): t}))
    assert isinstance(one_step(gt(magnitude(t - 1), 0), cancelled).failure, Rejected)


def test_a_premise_keeps_its_axes(one_step):
    xi, theorem = probability.xi, probability.orthogonality
    given = theorem.statement.hypotheses
    assert one_step(theorem.statement.conclusions[0], by(theorem.at()), given).verdict == "proved"
    pointwise = eq(total(xi, t) ** 2, total(xi**2, t))
    assert one_step(pointwise, by(theorem.at({omega: v})), given).verdict == "open"
    assert one_step(pointwise, by(theorem.at({omega: v, xi: xi})), given).verdict == "open"
    other = xi.func(t, v)
    pointwise = eq(total(other, t) ** 2, total(other**2, t))
    given = [probability.martingale_differences(other)]
    assert one_step(pointwise, by(theorem.at({xi: other})), given).verdict == "open"


def test_what_a_theorem_introduces_must_be_new(one_step):
    theorem, cut = widths.first_exclusion, widths.cut
    setting = theorem.statement.hypotheses
    assert one_step(le(0, 1), by(theorem.at()), setting).verdict == "proved"
    for given, sources in [
        ([*setting, eq(cut, 0)], [theorem.at()]),
        (setting, [theorem.at({cut: 0})]),
        (setting, [theorem.at(), theorem.at()]),
    ]:
        assert isinstance(one_step(le(0, 1), by(*sources), given).failure, Malformed)


def test_a_checked_statement_cannot_grow(checker, one_step):
    conclusions = [le(0, 1)]
    plain = lemma("plain")(
        lambda: Proof(Statement([], conclusions), [Step(le(0, 1), evaluation)], {})
    )
    assert checker.check(plain).verdict == "proved"
    conclusions.append(le(x, 0))
    assert one_step(le(x, 0), by(plain.at())).verdict == "open"


@pytest.mark.parametrize(
    "twins",
    [
        (real("z"), positive("z")),
        (real("z", "a"), real("z", "b")),
        (real("T"), total(X(t), t)),
        (define("V", 1), define("V", 2)),
    ],
)
def test_two_things_cannot_look_alike(twins, one_step):
    assert "both written" in str(one_step(le(*twins), by(), [le(*twins)]).failure)


def test_a_witness_refutes_only_what_is_false(judge):
    jensen = Statement([], [ge(mean(X(v) ** 2, v), mean(X(v), v) ** 2)])
    reverse = Statement([], [le(mean(X(v) ** 2, v), mean(X(v), v) ** 2)])
    coin = {v: (half, half), X(v): table(v, 0, 1)}
    assert judge(Refutation(reverse, coin)).verdict == "refuted"
    for law in [(half, half), (2, -1), (2, 2)]:
        assert judge(Refutation(jensen, {**coin, v: law})).verdict == "open"


TRUE_STATEMENTS = {
    "a hypothesis is missed": (Statement([ge(x, 1)], [ge(x**2, x)]), {x: half}),
    "a kind is missed": (Statement([], [gt(C, 0)]), {C: -1}),
    "a count is a fraction": (Statement([], [ge(T, 1)]), {T: half}),
    "the conclusion is undefined": (Statement([], [ge(sqrt(x), 0)]), {x: -1}),
    "the constant is chosen": (Statement([], [le(1, C)], [C]), {C: half}),
    "a variable varies": (Statement([], [eq(total(x, t), T * x)]), {T: 2, x: t}),
    "a family varies on another axis": (
        Statement([], [eq(mean(X(t), v), X(t))]),
        {T: 1, v: (half, half), X(index("s", T)): v},
    ),
    "what exists is chosen": (Statement([], [ge(X(v), 0)], introduces=[X(v)]), {X(v): -1}),
}


@pytest.mark.parametrize("name", TRUE_STATEMENTS)
def test_an_illegal_witness_refutes_nothing(name, judge):
    assert judge(Refutation(*TRUE_STATEMENTS[name])).verdict == "open"


def test_a_constant_is_a_variable():
    with pytest.raises(Malformed):
        Statement([], [ge(X(t), 0)], constants=[X(t)])


k = real("k")


@pytest.mark.parametrize(
    ("large", "small", "ratio", "verdict"),
    [
        (sqrt(T), C * log(T), None, "refuted"),
        (log(T), C * sqrt(T), None, "open"),
        (5 * T, C * T, None, "open"),
        (5 * T, C * T, T, "open"),
        (T, T**C, None, "open"),
        (C**T, 2, None, "open"),
        (T ** ((C - 1) ** 2), 2, None, "open"),
        (exp(T * (C - 1) ** 2), 2, None, "open"),
        ((C - 1) ** 2 * T, 2, None, "open"),
        (k**2 * T + log(1 + k**2 * T), 2, None, "open"),
        (log(1 + k**2 * T), 2, None, "open"),
        (log(1 + (C - 1) ** 2 * T), 2, None, "open"),
        (log(1 + log(C) ** 2 * T), 2, None, "open"),
        (log(1 + T**C / T), 2, None, "open"),
        (log(1 + C**T), 2, None, "open"),
        (T / (1 + T * k**2), 2, None, "open"),
        (T**2 / (1 + T**C), 2, None, "open"),
        (T ** (1 + k), T, None, "open"),
        (T + exp(k * T), T + exp(T), None, "open"),
    ],
    ids=str,
)
def test_a_ratio_must_diverge_for_every_constant(large, small, ratio, verdict, judge):
    statement = Statement([], [le(large, small)], constants=[C, k])
    assert judge(Refutation(statement, {}, grows=T, start=2, ratio=ratio)).verdict == verdict


def test_contradictory_hypotheses_have_no_example(judge):
    statement = Statement([lt(x, 0), gt(x, 0)], [lt(x, x)])
    assert judge(Proof(statement, [Step(lt(x, x), by())], {x: 0})).verdict == "open"
