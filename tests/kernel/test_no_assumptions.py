"""SymPy is told nothing of a symbol, and is asked nothing. What is evident, the kernel finds."""

import ast
from pathlib import Path

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.core.assumptions import _assume_defined

from proofs_checks import authoring as a
from proofs_checks import kernel, prove
from proofs_checks.evidence.second_opinion.opinions import Allowance, on_proof
from proofs_checks.kernel.evident import is_even, is_whole, signs
from proofs_checks.kernel.normal import normal

x, y, h, T, K = a.real("x"), a.real("y"), a.positive("h"), a.count("T"), a.count("K")


def test_no_term_carries_an_assumption():
    t, w = a.index("t", T), a.outcome("w")
    terms = [x, h, T, t, w, a.family("X")(t), a.total(t, t), a.define("V", h), a.magnitude(x)]
    for term in terms:
        assert {fact for fact in _assume_defined if getattr(term, f"is_{fact}") is not None} == {
            "commutative"
        }


def test_the_kernel_asks_sympy_for_no_fact():
    """Arb has methods of the same names, which are called."""
    asked = {f"is_{fact}" for fact in _assume_defined} | {
        "is_comparable",
        "evalf",
        "simplify",
        "equals",
    }
    for file in Path(kernel.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        used = {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute)
            and not (id(node) in called and node.attr in ("is_zero", "is_finite"))
        }
        assert not used & asked, file.name


@pytest.mark.parametrize("size", [2, 10**7, 10**13, 10**40])
def test_a_falling_quotient_of_counts_is_not_positive(size, one_step):
    gap = size / (T * K) - 1
    for false in (
        a.gt(gap**T, 0),
        a.le(sp.Abs(gap), gap),
        a.le(a.sqrt(gap**2), gap),
        a.le(sp.Max(gap, 0), gap),
    ):
        assert one_step(false, a.by()).verdict == "open"
        assert on_proof([], [false], None, 0, Allowance()).objection


@pytest.mark.parametrize(
    ("relation", "reason"),
    [
        (a.eq(a.sqrt(h**2), h), a.identity),
        (a.eq(a.sqrt(T * K) / a.sqrt(T), a.sqrt(K)), a.identity),
        (a.eq(a.log(a.exp(x)), x), a.identity),
        (a.eq((h**x) ** y, h ** (x * y)), a.identity),
        (a.eq(h ** (x + y), h**x * h**y), a.identity),
        (a.eq((h * T) ** x, h**x * T**x), a.identity),
        (a.eq(a.log(h * T**2), a.log(h) + 2 * a.log(T)), a.identity),
        (a.eq(a.sqrt(x**2), a.magnitude(x)), a.identity),
        (a.ge(a.sqrt(T - 1), 0), a.by()),
        (a.gt((1 + a.log(T)) ** h, 0), a.by()),
        (a.ge(x ** (2 * T), 0), a.by()),
        (a.gt(a.log(1 + h), 0), a.by()),
    ],
    ids=str,
)
def test_the_sort_of_a_variable_is_a_hypothesis(relation, reason, one_step):
    assert one_step(relation, reason).verdict == "proved"


def test_a_root_keeps_the_points_where_only_the_product_has_a_sign():
    answer = prove("sqrt(x^2*y) > 0", {"x": (0, 1), "y": (-2, -1)}, assume=["x^2*y >= 0"])
    assert answer["verdict"] != "proved"


FORMS = [
    *(sp.Add, sp.Mul, lambda u, v: u - v, lambda u, v: u / v, lambda u, _: u**2, lambda u, _: u**T),
    *(lambda u, _: sp.sqrt(u), lambda u, _: sp.log(u), lambda u, _: sp.exp(u / 9)),
    *(lambda u, _: u ** sp.Rational(3, 2), lambda u, _: sp.floor(u), lambda u, _: u**h),
]
TERMS = st.recursive(
    st.sampled_from([x, h, T, K, *map(sp.S, (1, 2, -1, 0))]),
    lambda inner: st.builds(lambda f, u, v: f(u, v), st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
).filter(lambda term: not term.has(sp.nan, sp.zoo, sp.I))


def value(term, point):
    """None unless each part is real."""
    parts = [part.xreplace(point) for part in sp.postorder_traversal(term)]
    parts = [part.replace(a.magnitude, sp.Abs).evalf(40, chop=1e-30) for part in parts]
    return parts[-1] if all(part.is_Number and part.is_finite for part in parts) else None


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(TERMS, st.sampled_from([-2, 0, 0.5]), st.sampled_from([0.25, 1, 3]), st.integers(1, 3))
def test_what_is_evident_is_true_and_simplifying_keeps_the_value(term, at_x, at_h, count):
    point = {x: sp.Rational(at_x), h: sp.Rational(at_h), T: sp.S(count), K: sp.S(4 - count)}
    before = value(term, point)
    if signs(term) is not None:
        assert before is not None and sp.sign(before) in signs(term)
    if before is not None:
        assert abs(value(normal(term), point) - before) <= 1e-25 * (1 + abs(before))
        assert not is_whole(term) or int(before) == float(before)
        assert not is_even(term) or int(before) % 2 == 0
