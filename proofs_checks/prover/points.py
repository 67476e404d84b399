"""Where to look: points to test, places to cut, and points where a function touches zero."""

import itertools
import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp
from flint import arb

from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import HEADS, Goal, formula_from
from proofs_checks.kernel.intervals import EVERYTHING, Box, Interval, ball, enclose, precision
from proofs_checks.kernel.series import coefficients

Point = dict[sp.Symbol, sp.Rational]


def as_tree(node: sp.Expr) -> Any:
    """As `formula_from` reads it."""
    if node is sp.E:
        return ["exp", "1"]
    heads = {function: name for name, function in HEADS.items()}
    return [heads[node.func], *map(as_tree, node.args)] if node.args else str(node)


def simplest(lo: sp.Rational, hi: sp.Rational) -> sp.Rational:
    """The fraction of least denominator in [lo, hi]. Equality is usually met at such a point."""
    if lo <= 0 <= hi:
        return sp.S.Zero
    if hi < 0:
        return -simplest(-hi, -lo)
    a, b = Fraction(lo.p, lo.q), Fraction(hi.p, hi.q)
    p, q, previous_p, previous_q = 1, 0, 0, 1
    while math.ceil(a) > b:
        whole = math.floor(a)
        p, q, previous_p, previous_q = whole * p + previous_p, whole * q + previous_q, p, q
        a, b = 1 / (b - whole), 1 / (a - whole)
    return sp.Rational(math.ceil(a) * p + previous_p, math.ceil(a) * q + previous_q)


def cut_point(lo: sp.Rational, hi: sp.Rational) -> sp.Rational:
    """Near the middle; of the exponents, if the range spans many orders of magnitude."""
    if lo < 0 < hi:
        return sp.S.Zero
    if hi <= 0:
        return -cut_point(-hi, -lo)
    top, bottom = (n.p.bit_length() - n.q.bit_length() for n in (hi, lo))
    if lo > 0 and top - bottom > 6:
        return sp.Integer(2) ** ((top + bottom) // 2)
    if lo == 0 and abs(top) > 12:
        return sp.S.One if top > 0 else sp.Integer(2) ** (top + top // 4)
    quarter = (hi - lo) / 4
    return simplest(lo + quarter, hi - quarter)


def value_at(f: sp.Expr, point: Point, bits: int) -> Interval:
    """A value that an equation pins may be irrational, or none at all."""
    if irrational := {x: value for x, value in point.items() if not value.is_Rational}:
        f = f.xreplace(irrational)
    if f.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
        return EVERYTHING
    with precision(bits):
        return enclose(f, {x: (value, value) for x, value in point.items() if x not in irrational})


def probes(box: Box, thorough: bool) -> Iterator[Point]:
    """The simplest point, the middle and the corners; if `thorough`, a scatter as well."""
    yield {x: simplest(*ends) for x, ends in box.items()}
    yield {x: cut_point(lo, hi) if lo < hi else lo for x, (lo, hi) in box.items()}
    for corner in itertools.product(*box.values()):
        yield dict(zip(box, corner, strict=True))
    scatter = random.Random(0)
    for _ in range(8 * len(box) ** 2 if thorough else 0):
        yield {x: lo + (hi - lo) * scatter.randint(1, 999) / 1000 for x, (lo, hi) in box.items()}


def beside_contacts(goal: Goal) -> Iterator[Point]:
    """Points ever closer to a simple point where f is zero, since slivers hide there."""
    for x, (lo, hi) in goal.box.items() if len(goal.box) == 1 else ():
        for centre in dict.fromkeys([simplest(lo, hi), lo, hi]):
            if is_tiny(value_at(goal.f, {x: centre}, goal.bits())[1], goal.bits()):
                for doublings, side in itertools.product(range(1, 10), (1, -1)):
                    near = centre + side * sp.Rational(1, 10**2**doublings)
                    if lo <= near <= hi:
                        yield {x: near}


def is_tiny(value: arb, bits: int) -> bool:
    return bool(value.abs_upper() < arb(2) ** (-bits // 2))


def contact_order(goal: Goal, x: sp.Symbol, at: dict[sp.Symbol, arb], limit: int) -> int | None:
    """The first power of x with a coefficient that is not zero, to working precision."""
    bits = goal.bits() + 8 * limit
    try:
        with precision(bits):
            series = coefficients(goal.f, at, x, limit + 1)
    except Rejected:
        return 1
    return next((j for j in range(1, limit + 1) if not series[j].contains(0)), None)


def irrational_contact(goal: Goal) -> Any:
    """A closed form for a point of a one-variable box where f touches zero, or None."""
    ((x, (lo, hi)),) = goal.box.items()
    bits = 1024
    with precision(bits):
        point = ball((lo + hi) / 2)
        try:
            # Newton's method on f / f′ converges fast, whatever the order of the contact.
            for _ in range(12):
                f0, f1, f2 = coefficients(goal.f, {x: point}, x, 3)
                if is_tiny(f0, 2 * bits - 200):
                    break
                point = (point - f0 * f1 / (f1 * f1 - 2 * f0 * f2)).mid()
                if not ball(lo) < point < ball(hi):
                    return None
        except Rejected:
            return None
        if not (is_tiny(f0, bits) and is_tiny(f1, bits // 2)):
            return None
        tree = closed_form(point.str(40, radius=False))
        if tree is None:
            return None
        lower, upper = enclose(goal.f.xreplace({x: formula_from(tree, goal)}), {})
        return tree if lower <= 0 <= upper else None


@lru_cache(maxsize=256)
def closed_form(digits: str) -> Any:
    with mpmath.workdps(36):
        x = mpmath.mpf(digits)
        views: list[tuple[Any, Any]] = [
            (x, lambda t: t),
            (mpmath.exp(min(x, 50)), lambda t: ["log", t]),
        ]
        sign = "1" if x > 0 else "-1"
        views.append((mpmath.log(abs(x)), lambda t: ["*", sign, ["exp", t]]))
        views += [(abs(x) ** n, lambda t, n=n: ["*", sign, ["^", t, f"1/{n}"]]) for n in (2, 3, 4)]
        units: list[Any] = [(mpmath.sqrt(n), ["^", str(n), "1/2"]) for n in (2, 3, 5)]
        units += [(+mpmath.pi, "pi"), (+mpmath.e, ["exp", "1"]), (mpmath.log(2), ["log", "2"])]
        for unit, (value, wrap) in itertools.product([None, *units], views):
            basis = [value, 1] if unit is None else [value, 1, unit[0]]
            if abs(value) < 1e-20:
                continue
            found = mpmath.pslq(basis, tol=1e-28, maxcoeff=10**9 if unit is None else 10**4)
            if found and found[0]:
                whole, *part = (str(Fraction(-n, found[0])) for n in found[1:])
                return wrap(whole if unit is None else ["+", whole, ["*", part[0], unit[1]]])
    return None
