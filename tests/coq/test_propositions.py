"""The generator of statements is trusted, so it is held to SymPy and to worked examples."""

import random

import pytest
import sympy as sp

from proofs_checks.authoring import (
    Proof,
    Refutation,
    Statement,
    claim,
    count,
    define,
    family,
    ge,
    index,
    le,
    mean,
    notion,
    outcome,
    positive,
    real,
    table,
    total,
)
from proofs_checks.coq.propositions import ledger_file, propositions
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.coq.translation import Translator
from theory import functions

x, y, b, T = real("x"), real("y"), positive("b"), count("T")
t, omega = index("t", T), outcome("omega")
POINT = {x: sp.Rational(-3, 7), y: sp.Rational(5, 4), b: sp.Rational(2, 3), T: sp.Integer(3)}


def on_one_line(text):
    return " ".join(text.split())


def random_expression(draw, depth):
    if not depth:
        return draw.choice([*POINT, sp.Integer(-2), sp.Rational(-1, 3), sp.Rational(7, 2), sp.pi])
    u, v = (random_expression(draw, depth - 1) for _ in range(2))
    chances = functions.sigmoid(1 / (1 + u**2)), functions.sigmoid(1 / (1 + v**2))
    return draw.choice(
        [
            *(u + v, u - v, -u * v, u / (1 + v**2), -(u**2), (-u) ** 3, u**T, v * b**-T),
            *(b ** (-u / (1 + u**2)), sp.sqrt(1 + u**2), 1 / sp.sqrt(b + v**2), sp.log(b + u**2)),
            *(sp.exp(-(u**2)), functions.kl(*chances), functions.entropy(chances[0])),
            *(functions.logit(chances[1]), functions.phi(chances[0]), functions.slope(chances[0])),
            functions.softplus(-chances[1]),
        ]
    )


@pytest.mark.xdist_group("coq-scripts")
def test_terms_have_the_value_that_sympy_gives(confirm):
    draw, goals = random.Random(3), []
    for _ in range(60):
        expression = random_expression(draw, draw.randint(1, 3))
        exact = functions.expand_named(expression).subs(POINT).evalf(30)
        value = sp.Rational(int(exact * 10**12), 10**12)
        goals.append(
            "Goal let x := -3/7 in let y := 5/4 in let b := 2/3 in let T := 3%nat in "
            f"Rabs (({Translator().term(expression)}) - ({value})) <= {(1 + abs(value)) / 10**9}. "
            "cbv [kl entropy logit phi sigmoid slope softplus Rpower INR Nat.add Nat.mul]. "
            "interval. Qed."
        )
    confirm(*goals)


def test_quantifiers_ranges_and_finite_means():
    Z, C = family("Z"), positive("C")
    spread = define("V", mean(Z(t, omega) ** 2, omega))
    says, met = propositions(Statement([le(spread, b)], [le(total(spread, t), C * T)], [C]))
    assert on_one_line(says) == on_one_line("""
        exists (C : R), 0 < C /\\
        (forall (T : nat) (b : R) (Omega : Type) (Pr : law Omega) (Z : nat -> Omega -> R),
        let V (t : nat) := mean Pr (fun omega => Z t omega ^ 2) in
        (1 <= T)%nat -> 0 < b ->
        (forall t : nat, (1 <= t <= T)%nat -> V t <= b) ->
        (forall t : nat, (1 <= t <= T)%nat -> has_mean Pr (fun omega => Z t omega ^ 2)) ->
        sum_to T (fun t => V t) <= C * INR T)""")
    assert met.startswith("exists (C : R) (T : nat) (b : R) (Omega : Type)")
    assert "V t <= b" in met and "sum_to" not in met


def test_a_refutation_is_negated_and_a_proof_is_not():
    statement = Statement([], [ge(x, 0)])
    proved = claim("mine", "")(lambda: Proof(statement, [], {}))
    refuted = claim("mine", "")(lambda: Refutation(statement, {}))
    assert "Notation a := (forall (x : R), x >= 0)" in on_one_line(ledger_file({"a": [proved]}))
    assert "Notation a := (~ (forall (x : R), x >= 0))" in on_one_line(
        ledger_file({"a": [refuted]})
    )
    with pytest.raises(Untranslatable, match="one statement"):
        ledger_file({"a": [proved, refuted]})


def test_a_bound_that_a_family_breaks_is_refuted_for_large_values_alone():
    """Else T = 1, where ln T is 0, would do."""
    C = positive("C")
    statement = Statement([], [le(sp.sqrt(T), C * sp.log(T) + x**2)], [C])
    refuted = claim("mine", "")(lambda: Refutation(statement, {x: 0}, grows=T, start=2))
    assert "(~ (exists (C : R), 0 < C /\\ (for_large (fun (T : nat) => forall (x : R)," in (
        on_one_line(ledger_file({"a": [refuted]}))
    )
    with pytest.raises(Untranslatable, match="not a count"):
        propositions(statement, x)


def test_names_capture_nothing():
    says, _ = propositions(Statement([], [le(real("exp") + real("x"), sp.exp(positive("x")))]))
    assert on_one_line(says) == "forall (exp_ : R) (x : R) (x_ : R), 0 < x_ -> exp_ + x <= exp x_"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (notion("<0> is small")(x), "in words"),
        (le(sp.sin(x), 1), "no counterpart"),
        (le(table(t, 1, 2), 1), "no counterpart"),
        (le(x**y, 1), "may not be positive"),
        (le(family("f")(t - 1), 1), "not a sum or product of counts"),
        (le(family("f")(t), family("f")(omega)), "different axes"),
        (le(omega, 1), "used as a number"),
        (le(sp.Symbol("z"), 1), "neither a variable nor an axis"),
    ],
)
def test_what_has_no_counterpart_is_refused(line, message):
    with pytest.raises(Untranslatable, match=message):
        propositions(Statement([line], [le(x, x)]))
