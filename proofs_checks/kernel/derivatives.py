"""Derivatives, valid where every guard on the variable holds strictly."""

from collections.abc import Iterator
from functools import lru_cache

import sympy as sp

from proofs_checks.kernel.algebra import guards
from proofs_checks.kernel.goals import need, real_valued
from proofs_checks.kernel.piecewise import Cased
from proofs_checks.kernel.sums import PartialSum

MAX_ORDER = 48
MAX_OPERATIONS = 4_000


def is_smooth(f: sp.Expr, x: sp.Symbol) -> bool:
    return not any(node.has(x) for node in f.atoms(Cased, PartialSum, sp.floor, sp.ceiling))


@lru_cache(maxsize=4096)
def derivative(f: sp.Expr, x: sp.Symbol, order: int) -> sp.Expr:
    if order == 0:
        return f
    # Multiplied out, like terms collect, and high derivatives stay short.
    lower = derivative(f, x, order - 1)
    need(sp.count_ops(lower) <= MAX_OPERATIONS, "the derivative is too large")
    return sp.Add(*(part for term in sp.Add.make_args(lower) for part in _product_rule(term, x)))


def _product_rule(term: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    factors = sp.Mul.make_args(term)
    for n, varied in enumerate(factors):
        part = sp.Mul(*factors[:n], _slope(varied, x), *factors[n + 1 :])
        sums = [factor for factor in sp.Mul.make_args(part) if factor.is_Add and factor.has(x)]
        rest = [factor for factor in sp.Mul.make_args(part) if factor not in sums[:1]]
        yield from (sp.Mul(*rest, summand) for summand in sums[0].args) if sums else [part]


@lru_cache(maxsize=4096)
def _slope(factor: sp.Expr, x: sp.Symbol) -> sp.Expr:
    return factor.diff(x)


@lru_cache(maxsize=4096)
def derivative_at(f: sp.Expr, x: sp.Symbol, order: int, point: sp.Expr) -> sp.Expr:
    return real_valued(derivative(f, x, order).xreplace({x: point}))


@lru_cache(maxsize=4096)
def guards_on(f: sp.Expr, x: sp.Symbol) -> list[tuple[sp.Expr, str]]:
    return [(g, op) for g, op in dict.fromkeys(guards(f)) if g.has(x)]
