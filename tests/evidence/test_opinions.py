"""The evaluator on its own: it objects to what is false, and only to that."""

import ast
from pathlib import Path

import pytest
import sympy as sp

import proofs_checks.evidence.second_opinion
from proofs_checks.authoring import (
    Rational,
    Refutation,
    Statement,
    between,
    count,
    entropy,
    eq,
    exceeds,
    exp,
    family,
    ge,
    gt,
    index,
    kl,
    le,
    log,
    logit,
    lt,
    mean,
    outcome,
    phi,
    positive,
    reaches,
    real,
    sigmoid,
    slope,
    softplus,
    sqrt,
    table,
    total,
)  # fmt: skip
from proofs_checks.evidence.second_opinion.opinions import Allowance, on_proof, on_refutation
from theory.functions import expand_named

x, y, C, T, w = real("x"), real("y"), positive("C"), count("T"), outcome("w")
t, X, half, tiny = index("t", T), family("X"), Rational(1, 2), Rational(1, 10**70)
SEEDS = range(3)

# hypotheses, a true conclusion, a false one
STATEMENTS = {
    "zero": ([], ge(x**2, 0), gt(x**2, 0)),
    "negative": ([le(x**T, 1)], le(x**T, 2), gt(x, 0)),
    "an edge": ([ge(x, Rational(17, 3))], ge(3 * x, 17), gt(3 * x, 17)),
    "an irrational edge": ([le(x, log(3))], le(exp(x), 3), lt(exp(x), 3)),
    "an equation": ([eq(x + y, 7)], le(4 * x * y, 49), le(x * y, 0)),
    "a convention": ([le(kl(x, half), 1)], ge(x, 0), gt(x, 0)),
    "0 ln 0": ([le((x - 1) * log(1 - x), 1)], le(x, 1), lt(x, 1)),
    "undefined": ([ge(x, 0)], ge(sqrt(x), 0), le(log(x), x)),
    "a tie": ([], eq(reaches(log(6), log(2) + log(3)), 1), eq(exceeds(log(6), log(2) + log(3)), 1)),
    "cancellation": ([], gt(phi(1 + tiny), 0), le(phi(1 + tiny), 0)),
    "a law": ([eq(mean(X(w), w), 0)], ge(mean(exp(X(w)), w), 1), le(mean(X(w) ** 2, w), 0)),
    "an outcome's values": ([], ge(mean(w**2, w), 0), ge(mean(w, w), 1)),
    "a sequence": (between(0, X(t), 1), le(total(X(t), t), T), le(total(X(t), t), 1)),
    "off the axis": ([ge(X(t), 0)], ge(X(T), 0), ge(X(t + 1), 0)),
    "a floor": ([], le(sp.floor(x), sp.ceiling(x)), lt(sp.floor(x), sp.ceiling(x))),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", STATEMENTS)
def test_it_tells_true_from_false(name, seed):
    given, true, false = STATEMENTS[name]
    agreed = on_proof(given, [true], None, seed, Allowance())
    assert agreed.instances > 0 and agreed.objection is None
    assert on_proof(given, [false], None, seed, Allowance()).objection


@pytest.mark.parametrize("f", [sigmoid, slope, logit, softplus, entropy, phi, lambda v: kl(v, y)])
def test_its_own_formulas_are_those_of_theory(f):
    inside = [gt(x, 0), lt(x, 1), gt(y, 0), lt(y, 1)]
    opinion = on_proof(inside, [eq(f(x), expand_named(f(x)))], None, 0, Allowance(tries=20))
    assert opinion.instances >= 10 and opinion.objection is None


def test_it_counts_only_distinct_instances_that_meet_the_hypotheses():
    assert on_proof([lt(x**2, 0)], [gt(x, 0)], None, 0, Allowance()).instances == 0
    assert on_proof([eq(x, 3)], [gt(x, 0)], None, 0, Allowance()).instances == 1


def test_an_example_must_meet_the_hypotheses():
    assert "example" in on_proof([gt(x, 1)], [gt(x, 0)], {x: 1}, 0, Allowance()).objection


def against(conclusion, witness, given=(), **family):
    return Refutation(Statement(given, [conclusion], [C]), witness, **family)


coin = {w: (half, half), X(w): table(w, 0, 1)}
# a sound refutation, and one of a true statement or with an illegal witness
REFUTATIONS = {
    "a point": (against(ge(x**2, x), {x: half}), against(ge(x**2, x), {x: 2})),
    "a hypothesis": (against(gt(x, 1), {x: 1}), against(gt(x, 1), {x: 1}, [gt(x, 1)])),
    "a kind": (against(ge(T, 2), {T: 1}), against(ge(T, 1), {T: half})),
    "every constant": (against(le(x, C), {x: C + 1}), against(le(x, C), {x: 5})),
    "a law": (
        against(le(mean(X(w) ** 2, w), mean(X(w), w) ** 2), coin),
        against(le(mean(X(w), w), 1), {**coin, w: (2, 2)}),
    ),
    "slow growth": (
        against(le(log(log(T + 2)), C), {}, grows=T),
        against(le(5 - 1 / T, C), {}, grows=T),
    ),
    "an exponent": (
        against(le(T ** (1 / C), 10 * log(T + 1)), {}, grows=T),
        against(le(1 + (T + 1) / T ** (1 / C), 10), {}, grows=T, start=2),
    ),
    "a long sum": (
        against(le(total(X(t), t), C * log(T + 1)), {X(t): 1 / sqrt(T)}, grows=T),
        against(le(total(X(t), t), C), {X(t): 1 / T}, grows=T),
    ),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", REFUTATIONS)
def test_it_tells_a_witness_from_a_pretender(name, seed):
    sound, unsound = (on_refutation(argument, seed, Allowance()) for argument in REFUTATIONS[name])
    assert sound.instances > 0 and sound.objection is None
    assert unsound.objection


def test_it_imports_neither_the_kernel_nor_its_libraries():
    for file in Path(proofs_checks.evidence.second_opinion.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            roots = {name.split(".")[0] for name in names}
            assert not roots & {"proofs_checks", "theory", "sympy", "flint", "z3"}, file
